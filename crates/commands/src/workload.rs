//! What most commands are told: which puzzles, how to read them, and how far to search.

use std::ffi::OsString;

use corpus::{BUILTINS, Id, Selection, Source};
use harness::files::Permission;
use harness::flow::{Event, Feed, Job, Stage, read_options};
use harness::machine;
use harness::observer::Observer;
use harness::variant::{Variant, build_all};
use messages::error::Result;
use results::record::Settings;
use solver::Stop;
use solver::grid::{Kind, Puzzle};
use solver::random::{Purpose, Rng};

pub const CONFIG_FILE: &str = "dokubench.toml";

#[derive(Clone, Default)]
pub struct Workload {
    /// Each is a path or a `builtin:` name, with any `LABEL=` before it.
    pub datasets: Vec<OsString>,
    /// Whether a folder or a zip file is one dataset.
    pub pool: bool,
    /// Its solution limit and node cap are replaced by the next two, or else by defaults that suit the work.
    pub settings: Settings,
    pub max_solutions: Option<u64>,
    pub max_nodes: Option<u64>,
    /// All cores, unless it is set.
    pub threads: Option<usize>,
    /// Whether a file that dokubench did not write may be replaced.
    pub force: bool,
}

/// Datasets that have been found, each with the kind of its first puzzle.
#[derive(Clone, Default)]
pub(crate) struct Datasets {
    pub sources: Vec<Source>,
    pub kinds: Vec<Kind>,
}

/// The puzzles of a dataset in random order, or a sample if they are very many.
pub(crate) struct HeldPuzzles {
    pub puzzles: Vec<Puzzle>,
    pub ids: Vec<Id>,
    /// How many the settings select.
    pub selected: u64,
}

impl Workload {
    pub fn threads(&self) -> usize {
        self.threads.unwrap_or_else(machine::cores).max(1)
    }

    /// With no dataset, these are the usual built-in ones. It waits for the first puzzle of each.
    pub(crate) fn open(&self, stop: &Stop) -> Result<Datasets> {
        let usual =
            BUILTINS.iter().filter(|builtin| builtin.is_default && self.datasets.is_empty());
        let names =
            Vec::from_iter(usual.map(|builtin| builtin.name.into()).chain(self.datasets.clone()));
        let sources = corpus::resolve(&names, self.pool, stop)?;
        let kinds = corpus::kinds(&sources, &read_options(&self.settings, stop))?;
        Ok(Datasets { sources, kinds })
    }

    /// A program stops at its first solution, so beside one the other variants do too.
    pub(crate) fn settings_for(&self, kinds: &[Kind], variants: &[Variant]) -> Settings {
        let usual = Settings::default().fitted_to(kinds);
        let has_program = variants.iter().any(Variant::is_program);
        self.with_default_limits(if has_program { 1 } else { usual.max_solutions }, usual.max_nodes)
    }

    pub(crate) fn with_default_limits(&self, max_solutions: u64, max_nodes: u64) -> Settings {
        Settings {
            max_solutions: self.max_solutions.unwrap_or(max_solutions),
            max_nodes: self.max_nodes.unwrap_or(max_nodes),
            ..self.settings.clone()
        }
    }

    /// For a command that reads these datasets, and runs these variants.
    pub(crate) fn permission(&self, sources: &[Source], variants: &[Variant]) -> Permission {
        let code = variants.iter().flat_map(Variant::files);
        Permission::new(self.force).reading([CONFIG_FILE]).reading_datasets(sources).reading(code)
    }
}

struct CopyPuzzles;

impl Stage for CopyPuzzles {
    type Output = Vec<(Puzzle, Id)>;

    fn work(&mut self, job: Job) -> Self::Output {
        job.puzzles().iter().cloned().zip(job.ids().iter().copied()).collect()
    }
}

impl Datasets {
    /// As many as a brief command can use, of each dataset.
    pub const FEW_PUZZLES: u64 = 50_000;

    /// Of each dataset, up to `most` classic puzzles, or fewer larger ones.
    pub fn hold(&self, settings: &Settings, most: u64, stop: &Stop) -> Result<Vec<HeldPuzzles>> {
        let (selection, options) = (settings.selection, read_options(settings, stop));
        let hold = |(source, kind): (&Source, &Kind)| {
            let most = most * 81 / kind.width().max(81) as u64;
            let sample = selection.sample.or(Some(most.div_ceil(selection.copies())));
            let sampled = Selection { sample, ..selection };
            let feed = Feed::new(std::slice::from_ref(source), options.clone(), sampled);
            let (mut held, mut selected) = (Vec::new(), 0);
            feed.run(1, || CopyPuzzles, &mut |event| {
                match event {
                    Event::Work(puzzles) => held.extend(puzzles),
                    Event::Finished { contents, .. } => {
                        selected = selection.count(contents.puzzles)
                    }
                    Event::Surveyed { .. } | Event::Skipped { .. } => {}
                }
                Ok(())
            })?;
            Rng::new(Purpose::TimingOrder, selection.seed, [0, 0]).shuffle(&mut held);
            let (puzzles, ids) = held.into_iter().unzip();
            Ok(HeldPuzzles { puzzles, ids, selected })
        };
        self.sources.iter().zip(&self.kinds).map(hold).collect()
    }

    /// Refuses a variant that cannot take them, and builds and tries any other.
    pub fn prepare(
        &self,
        variant: &Variant,
        settings: &Settings,
        observer: &dyn Observer,
    ) -> Result<()> {
        variant.check_takes(&self.sources, &self.kinds)?;
        build_all([variant], observer)?;
        variant.prepare(&self.kinds, settings.timeout(), &observer.stop())
    }
}
