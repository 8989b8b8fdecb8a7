//! What to run.

use std::collections::HashMap;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::UNIX_EPOCH;

use corpus::error::{Result, bail};
use corpus::{Archive, Builtin, Origin, Source};
use results::record::{
    Ablation, Dataset, FORMAT_VERSION, Mixes, Pair, Place, Results, Run, Settings, Step,
    StoredPlan, Tuning, paths,
};
use solver::Stop;
use solver::grid::Kind;

use super::session::Session;
use super::{ProgressDisplay, machine, read_options};
use crate::rules::{Extended, UserRule};
use crate::variant::{self, Implementation, Variant};

/// Datasets and variants to measure.
#[derive(Clone)]
pub struct Plan {
    pub sources: Vec<Source>,
    pub variants: Vec<Variant>,
    pub settings: Settings,
    /// The last variant, unless set.
    pub reference: Option<usize>,
    pub ablation: Option<Ablation>,
    pub mixes: Mixes,
    pub tuning: Option<Tuning>,
    pub threads: usize,
}

impl Default for Plan {
    fn default() -> Self {
        Self::new()
    }
}

impl Plan {
    /// An empty plan with the command's defaults: two solutions, 100,000 nodes, all cores.
    pub fn new() -> Self {
        Self {
            sources: Vec::new(),
            variants: Vec::new(),
            settings: Settings::default(),
            reference: None,
            ablation: None,
            mixes: Mixes::default(),
            tuning: None,
            threads: machine::cores(),
        }
    }

    /// Adds a file, a folder or a `builtin:` dataset, with or without a `LABEL=` before it.
    pub fn dataset(mut self, dataset: &OsStr) -> Result<Self> {
        for source in corpus::resolve(&[dataset], false, &Stop::default())? {
            if self.sources.iter().any(|known| known.name == source.name) {
                bail!("two datasets are named {}; give one a label, as LABEL=DATASET", source.name);
            }
            self.sources.push(source);
        }
        Ok(self)
    }

    /// Puts all variants of the model on one search, and adds one that shows what calling a user's rule costs.
    pub fn made_fair(mut self, kinds: &[Kind]) -> Result<Self> {
        variant::put_on_one_search(&mut self.variants, kinds);
        let reference = self.reference.unwrap_or(self.variants.len().saturating_sub(1));
        let is_users =
            |pair: &Pair| matches!(pair.change, Step::Switch(_)) && self.tuning.is_none();
        let steps = variant::pairs(&self.variants, reference).into_iter().filter(is_users);
        if let Some(model) = steps.filter_map(|pair| self.variants[pair.from].model()).next() {
            let control = Extended::new(model, vec![UserRule::no_op()])?;
            Variant::from(Implementation::Extended(control)).add_to(&mut self.variants)?;
            self.reference = Some(reference);
        }
        Ok(self)
    }

    /// Measures, and writes nothing. The run's paths are relative to `base`.
    pub fn run_in_memory(&self, base: &Path, display: &dyn ProgressDisplay) -> Result<Run> {
        let mut run = self.new_run(base, &Stop::default())?;
        Session::prepare(self, &mut run, &Stop::default())?.measure(&mut run, None, display)?;
        Ok(run)
    }

    /// The record of this plan before anything is done, for a `run.json` in `folder`.
    pub fn new_run(&self, folder: &Path, stop: &Stop) -> Result<Run> {
        if self.sources.is_empty() || self.variants.is_empty() {
            bail!("a plan needs at least one dataset and one variant");
        }
        let plan = StoredPlan {
            settings: self.settings.clone(),
            variants: self
                .variants
                .iter()
                .map(|variant| variant.to_stored(folder))
                .collect::<Result<_>>()?,
            pairs: [
                variant::own_steps(self.ablation.as_ref(), &self.mixes),
                variant::pairs(&self.variants, self.reference.unwrap_or(self.variants.len() - 1)),
            ]
            .concat(),
            ablation: self.ablation.clone(),
            revisions: (0..self.variants.len())
                .filter(|&at| {
                    self.variants[at].outside().is_some_and(|outside| outside.is_revision)
                })
                .collect(),
            mixes: self.mixes.clone(),
            tuning: self.tuning.clone(),
        };
        let kinds = corpus::kinds(&self.sources, &read_options(&self.settings, stop))?;
        let dataset = |(source, kind): (&Source, Kind)| {
            Ok(Dataset {
                name: source.name.clone(),
                place: place_of(source, folder)?,
                kind,
                contents: Default::default(),
                read_all: false,
                solved_from: None,
                rejected: 0,
                degenerate: None,
                results: Results::empty(plan.variants.len(), plan.pairs.len()),
            })
        };
        let run = Run {
            format_version: FORMAT_VERSION,
            complete: false,
            command: String::new(),
            commit: None,
            tag: None,
            started: UNIX_EPOCH.elapsed().map_or(0, |time| time.as_secs()),
            wall_ns: 0,
            serial_ns: 0,
            waited_ns: 0,
            environments: vec![machine::environment(self.threads)],
            datasets: self.sources.iter().zip(kinds).map(dataset).collect::<Result<_>>()?,
            puzzles_csv_bytes: 0,
            puzzles_csv_has_lines: self.settings.per_puzzle,
            plan,
        };
        Ok(Run { format_version: run.oldest_format(), ..run })
    }

    /// The plan of a run stored in `folder`, less any variant that this build does not have.
    pub fn of_run(run: &Run, folder: &Path) -> Result<Self> {
        let stored = &run.plan;
        let variants =
            stored.variants.iter().filter_map(|variant| Variant::from_stored(variant, folder).ok());
        let mut variants: Vec<Variant> = variants.collect();
        for (at, variant) in variants.iter_mut().enumerate() {
            if let Implementation::Outside(outside) = &mut variant.implementation {
                outside.is_revision = stored.revisions.contains(&at);
            }
        }
        let is_whole = variants.len() == stored.variants.len();
        let mut archives = HashMap::new();
        Ok(Self {
            sources: run
                .datasets
                .iter()
                .map(|dataset| source_of(dataset, folder, &mut archives))
                .collect::<Result<_>>()?,
            variants,
            settings: stored.settings.clone(),
            reference: is_whole.then(|| stored.reference()),
            ablation: stored.ablation.clone().filter(|_| is_whole),
            mixes: if is_whole { stored.mixes.clone() } else { Mixes::default() },
            tuning: stored.tuning.clone().filter(|_| is_whole),
            ..Self::new()
        })
    }
}

fn place_of(source: &Source, folder: &Path) -> Result<Place> {
    Ok(match &source.origin {
        Origin::Builtin(builtin) => Place::Builtin { name: builtin.name.to_owned() },
        Origin::File(path) => Place::File { path: paths::relative(path, folder)? },
        _ if source.came_from_pipe() => Place::Pipe,
        Origin::Member { archive, member } => {
            Place::Zip { path: paths::relative(&archive.path, folder)?, member: member.clone() }
        }
        Origin::Pool { path, .. } => Place::Pool { path: paths::relative(path, folder)? },
        Origin::Pipe { .. } => Place::Pipe,
    })
}

fn source_of(
    dataset: &Dataset,
    folder: &Path,
    archives: &mut HashMap<PathBuf, Arc<Archive>>,
) -> Result<Source> {
    let origin = match &dataset.place {
        Place::Builtin { name } => Origin::Builtin(Builtin::named(name)?),
        Place::File { path } => Origin::File(paths::resolve(folder, path)),
        Place::Zip { path, member } => {
            let archive = archives.entry(paths::resolve(folder, path));
            let archive = archive.or_insert_with_key(|path| Archive::new(path, None));
            Origin::Member { archive: archive.clone(), member: member.clone() }
        }
        Place::Pool { path } => corpus::pool(&paths::resolve(folder, path), &Stop::default())?,
        Place::Pipe => bail!(
            "the dataset {} came from a pipe, which cannot be read again; use a file",
            dataset.name
        ),
    };
    Ok(Source::new(dataset.name.clone(), origin))
}
