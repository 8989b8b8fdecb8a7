//! What to run.

use std::collections::HashMap;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::session::Session;
use super::{Monitor, read_options};
use crate::corpus::{self, Archive, Builtin, Origin, Source};
use crate::error::{Result, bail};
use crate::grid::Kind;
use crate::record::{
    Ablation, Dataset, Environment, FORMAT_VERSION, Place, Results, Run, Settings, StoredPlan,
    paths,
};
use crate::solver::{Adapter, AnySolver, Limits, Solver, Stop};
use crate::variant::{self, Implementation, Variant};

/// Datasets and variants to measure, as `dokubench run` does.
///
/// ```
/// let run = dokubench::Plan::new()
///     .dataset("builtin:poj3074")?
///     .variant("mrv+singles")?
///     .variant("lanes")?
///     .run()?;
/// for summary in run.summaries() {
///     println!("{} took {:?}", summary.variant(), summary.time());
///     assert_eq!((summary.puzzles(), summary.faults()), (2, 0));
/// }
/// # Ok::<(), dokubench::Error>(())
/// ```
#[derive(Clone)]
pub struct Plan {
    pub(crate) sources: Vec<Source>,
    pub(crate) variants: Vec<Variant>,
    pub(crate) settings: Settings,
    /// The last variant, unless set.
    pub(crate) reference: Option<usize>,
    pub(crate) ablation: Option<Ablation>,
    pub(crate) threads: usize,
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
            threads: Environment::cores(),
        }
    }

    /// Adds a file, a folder or a `builtin:` dataset, with or without a `LABEL=` before it.
    pub fn dataset(mut self, dataset: impl AsRef<OsStr>) -> Result<Self> {
        for source in corpus::resolve(&[dataset], false, &Stop::default())? {
            if self.sources.iter().any(|known| known.name == source.name) {
                bail!("two datasets are named {}; give one a label, as LABEL=DATASET", source.name);
            }
            self.sources.push(source);
        }
        Ok(self)
    }

    /// Adds a built-in variant, with or without a `LABEL=` before it.
    pub fn variant(mut self, variant: &str) -> Result<Self> {
        Variant::built_in(variant)?.add_to(&mut self.variants)?;
        Ok(self)
    }

    /// Adds a solver of your own, for classic 9×9 puzzles. `make` is called once on each thread.
    /// The solver is warmed up on a few puzzles, and may get a puzzle several times. A built-in
    /// search checks every answer.
    pub fn solver<S: Solver + 'static>(
        self,
        name: &str,
        make: impl Fn() -> S + Send + Sync + 'static,
    ) -> Result<Self> {
        let make = Arc::new(move || Box::new(Adapter::new(make())) as _);
        self.custom(name, Implementation::Custom { make, takes_any: false })
    }

    /// As [`solver`](Self::solver), for puzzles of every size and for pencilmarks.
    pub fn any_solver<S: AnySolver + 'static>(
        self,
        name: &str,
        make: impl Fn() -> S + Send + Sync + 'static,
    ) -> Result<Self> {
        let make = Arc::new(move || Box::new(make()) as _);
        self.custom(name, Implementation::Custom { make, takes_any: true })
    }

    fn custom(mut self, name: &str, implementation: Implementation) -> Result<Self> {
        Variant { name: crate::words::printable(name), implementation }
            .add_to(&mut self.variants)?;
        Ok(self)
    }

    /// Sets the solution limit and the node cap.
    #[must_use]
    pub fn limits(mut self, limits: &Limits) -> Self {
        self.settings.max_solutions = limits.max_solutions();
        self.settings.max_nodes = limits.max_nodes().unwrap_or(0);
        self
    }

    /// Sets the number of threads. Zero counts as one.
    #[must_use]
    pub fn threads(self, threads: usize) -> Self {
        Self { threads: threads.max(1), ..self }
    }

    /// Measures every variant on every dataset, and writes nothing. A wrong answer is not an
    /// error: see [`Summary::faults`](crate::Summary::faults).
    pub fn run(&self) -> Result<Run> {
        self.run_in_memory(Path::new("."), &())
    }

    /// As `run`, with paths that are relative to `base`.
    pub(crate) fn run_in_memory(&self, base: &Path, monitor: &dyn Monitor) -> Result<Run> {
        let mut run = self.new_run(base, &Stop::default())?;
        Session::prepare(self, &mut run, &Stop::default())?.measure(&mut run, None, monitor)?;
        Ok(run)
    }

    /// The record of this plan before anything is done, for a `run.json` in `folder`.
    pub(crate) fn new_run(&self, folder: &Path, stop: &Stop) -> Result<Run> {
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
            pairs: variant::pairs(
                &self.variants,
                self.reference.unwrap_or(self.variants.len() - 1),
            ),
            ablation: self.ablation.clone(),
        };
        let kinds = corpus::kinds(&self.sources, &read_options(&self.settings, stop))?;
        let fits_version_1 = kinds.iter().all(Kind::is_classic)
            && self.settings.symbols.is_none()
            && self.settings.by.is_none();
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
            format_version: if fits_version_1 { 1 } else { FORMAT_VERSION },
            complete: false,
            command: String::new(),
            commit: None,
            tag: None,
            started: jiff::Timestamp::now().as_second().unsigned_abs(),
            wall_ns: 0,
            serial_ns: 0,
            waited_ns: 0,
            environments: vec![Environment::here(self.threads)],
            datasets: self.sources.iter().zip(kinds).map(dataset).collect::<Result<_>>()?,
            puzzles_csv_bytes: 0,
            puzzles_csv_has_lines: self.settings.per_puzzle,
            plan,
        })
    }

    /// The plan of a run stored in `folder`, less any variant that this build does not have.
    pub(crate) fn of_run(run: &Run, folder: &Path) -> Result<Self> {
        let stored = &run.plan;
        let variants =
            stored.variants.iter().filter_map(|variant| Variant::from_stored(variant, folder).ok());
        let variants: Vec<Variant> = variants.collect();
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
    Ok(Source { name: dataset.name.clone(), origin })
}
