//! What to run.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::UNIX_EPOCH;

use corpus::{Archive, Builtin, Origin, Source};
use messages::error::{Result, bail};
use results::record::{
    Ablation, Dataset, FORMAT_VERSION, Mixes, Place, Results, Run, Settings, Step, StoredPlan,
    Tuning,
};
use solver::Stop;
use solver::grid::Kind;
use solver::search::Model;

use crate::files::paths;
use crate::flow::read_options;
use crate::machine;
use crate::variant::{self, Extended, Implementation, UserFunction, Variant};

/// Datasets and variants to measure.
#[derive(Clone, Default)]
pub struct Plan {
    pub sources: Vec<Source>,
    pub variants: Vec<Variant>,
    pub settings: Settings,
    /// The last variant, unless set.
    pub reference: Option<usize>,
    pub ablation: Option<Ablation>,
    pub mixes: Mixes,
    pub tuning: Option<Tuning>,
    pub duel: Option<String>,
    pub threads: usize,
}

impl Plan {
    /// Puts all variants of the model on one search, and adds one that shows what calling a user's function costs.
    pub fn made_fair(mut self, kinds: &[Kind]) -> Result<Self> {
        variant::put_on_one_search(&mut self.variants, kinds);
        let reference = self.reference.unwrap_or(self.variants.len().saturating_sub(1));
        let calls_user =
            |at: usize| self.variants[at].extended().is_some() && self.tuning.is_none();
        let steps = variant::pairs(&self.variants, reference).into_iter();
        let steps = steps.filter(|pair| pair.change != Step::Reference);
        let ours = steps.flat_map(|pair| [[pair.from, pair.to], [pair.to, pair.from]]);
        let ours =
            ours.filter_map(|[at, other]| self.variants[at].model().filter(|_| calls_user(other)));
        if let Some(model) = ours.min_by_key(Model::to_string) {
            let control = Extended::new(model, vec![UserFunction::no_op()])?;
            Variant::from(Implementation::Extended(control)).add_to(&mut self.variants)?;
            self.reference = Some(reference);
        }
        Ok(self)
    }

    /// The record of some plans before anything is done, for a `run.json` in `folder`. Each is a section.
    pub fn new_run(plans: &[Self], folder: &Path, stop: &Stop) -> Result<Run> {
        let sections = plans.iter().map(|plan| plan.new_section(folder, stop));
        Ok(Run::of_sections(sections.collect::<Result<_>>()?))
    }

    fn new_section(&self, folder: &Path, stop: &Stop) -> Result<Run> {
        let variants = self.variants.iter().map(|variant| variant.to_stored(folder));
        let plan = StoredPlan {
            settings: self.settings.clone(),
            variants: variants.collect::<Result<_>>()?,
            pairs: [
                variant::own_steps(self.ablation.as_ref(), &self.mixes),
                variant::pairs(&self.variants, self.reference.unwrap_or(self.variants.len() - 1)),
            ]
            .concat(),
            ablation: self.ablation.clone(),
            revisions: (0..self.variants.len())
                .filter(|&at| self.variants[at].is_revision())
                .collect(),
            mixes: self.mixes.clone(),
            tuning: self.tuning.clone(),
            duel: self.duel.clone(),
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
        Ok(Run {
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
            more_sections: Vec::new(),
        })
    }

    /// The plan of one section of a run stored in `folder`, less any variant that this build does not have.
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
        let sources = run.datasets.iter().map(|dataset| source_of(dataset, folder, &mut archives));
        Ok(Self {
            sources: sources.collect::<Result<_>>()?,
            variants,
            settings: stored.settings.clone(),
            reference: is_whole.then(|| stored.reference()),
            ablation: stored.ablation.clone().filter(|_| is_whole),
            mixes: if is_whole { stored.mixes.clone() } else { Mixes::default() },
            tuning: stored.tuning.clone().filter(|_| is_whole),
            duel: None,
            threads: 1,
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
