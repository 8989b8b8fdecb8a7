//! `run` and `ablate`: measuring variants on datasets.

mod lineup;
pub(crate) mod store;

use std::collections::BTreeMap;
use std::path::Path;

use corpus::Source;
use harness::files::load_run;
use harness::recording::Plan;
use harness::variant::{OwnSolver, TEXTBOOK, Variant, build_all, suite};
use messages::error::{Result, bail, suggestion};
use results::record::{RUN_JSON, Run};
use solver::grid::Kind;

use crate::workload::Datasets;
use crate::{Observer, Workload};
pub use lineup::Lineup;
pub use store::{Storage, StoredRun};

/// At the first solution, `backtracking` needs up to 10 million nodes for a puzzle of `builtin:minimal`.
const TEXTBOOK_CAP: u64 = 20_000_000;

/// The variants are those of the lineup, then of the suite, then those named. With none, the suite is `ladder`.
#[derive(Clone, Default)]
pub struct Options {
    pub workload: Workload,
    pub own: OwnSolver,
    pub lineup: Lineup,
    pub suite: Option<String>,
    pub variants: Vec<Variant>,
    /// The last variant, unless it is set.
    pub reference: Option<String>,
    /// With none, nothing is written.
    pub storage: Option<Storage>,
}

pub fn run(options: &Options, observer: &dyn Observer) -> Result<StoredRun> {
    // A mistyped name must not wait for a pipe.
    options.plan(&[], None)?;
    let datasets = options.workload.open(&observer.stop())?;
    let Some(storage) = &options.storage else {
        let plans = options.built_plans(datasets, None, observer)?;
        let run = store::measure_in_memory(&plans, Path::new("."), observer)?;
        return Ok(StoredRun { run, folder: Default::default() });
    };
    if storage.resume && datasets.sources.iter().any(Source::is_pipe) {
        bail!(
            "--resume cannot be used with a pipe, which cannot be read again; save the puzzles to a file"
        );
    }
    let folder = storage.open(options.workload.permission(&datasets.sources, &options.variants))?;
    let is_resumed = storage.resume && folder.file(RUN_JSON).exists();
    let stored = is_resumed.then(|| load_run(folder.path())).transpose()?;
    let plans = options.built_plans(datasets, stored.as_ref(), observer)?;
    storage.measure(&plans, &folder, stored, observer)
}

impl Options {
    /// A plan for each group of datasets that get the same variants, or that a stored run has together.
    fn built_plans(
        &self,
        datasets: Datasets,
        stored: Option<&Run>,
        observer: &dyn Observer,
    ) -> Result<Vec<Plan>> {
        let kinds = Kind::distinct(datasets.kinds.iter().copied());
        let names_for = |&kind: &Kind| {
            Ok(self.plan(&[kind], None)?.variants.into_iter().map(|variant| variant.name).collect())
        };
        let names: Vec<Vec<String>> = kinds.iter().map(names_for).collect::<Result<_>>()?;
        let mut groups = BTreeMap::<_, Datasets>::new();
        for (source, kind) in datasets.sources.into_iter().zip(datasets.kinds) {
            let own = kinds.iter().position(|&each| each == kind).map(|at| &names[at]);
            let section = match stored {
                Some(run) => run
                    .plans()
                    .position(|(_, datasets)| datasets.iter().any(|each| each.name == source.name)),
                None => names.iter().position(|each| Some(each) == own),
            };
            let group = groups.entry(section).or_default();
            group.sources.push(source);
            group.kinds.push(kind);
        }
        let plans = groups
            .into_values()
            .map(|Datasets { sources, kinds }| Ok(Plan { sources, ..self.plan(&kinds, stored)? }));
        let plans: Vec<Plan> = plans.collect::<Result<_>>()?;
        let variants = Vec::from_iter(plans.iter().flat_map(|plan| plan.variants.clone()));
        if let Some(name) =
            self.reference.as_deref().filter(|name| position_of(name, &variants).is_none())
        {
            let instead = suggestion(name, variants.iter().map(|variant| variant.name.as_str()));
            bail!("--reference `{name}` is not a variant of this run; {instead}");
        }
        build_all(&variants, observer)?;
        Ok(plans)
    }

    /// It has no datasets yet. What the options leave open is as in `stored`, if there is one.
    fn plan(&self, kinds: &[Kind], stored: Option<&Run>) -> Result<Plan> {
        let workload = &self.workload;
        let mut plan = self.lineup.design(&self.own, kinds, workload.settings.selection.seed)?;
        let Plan { variants, ablation, .. } = &mut plan;
        let default = (variants.is_empty() && self.variants.is_empty()).then_some("ladder");
        let of_suite =
            self.suite.as_deref().or(default).map(|name| suite(name, kinds)).transpose()?;
        for variant in of_suite.into_iter().flatten().chain(self.variants.clone()) {
            variant.add_to(variants)?;
        }
        let is_textbook = self.suite.as_deref() == Some(TEXTBOOK);
        let mut settings = if is_textbook {
            workload.with_default_limits(1, TEXTBOOK_CAP)
        } else {
            workload.settings_for(kinds, variants)
        };
        settings.count_dead_ends = is_textbook;
        settings.count_rules |= ablation.as_ref().is_some_and(|ablation| !ablation.has_switches);
        for (before, _) in stored.iter().flat_map(|run| run.plans()) {
            settings.max_solutions =
                workload.max_solutions.unwrap_or(before.settings.max_solutions);
            for (variant, before) in variants.iter_mut().zip(&before.variants) {
                variant.keep_encoding_of(before)?;
            }
        }
        let reference = self.reference.as_deref().and_then(|name| position_of(name, variants));
        Plan { settings, reference, threads: workload.threads(), ..plan }.made_fair(kinds)
    }
}

fn position_of(name: &str, variants: &[Variant]) -> Option<usize> {
    let canonical = Variant::parse(name)
        .map_or_else(|_| name.to_owned(), |variant| variant.implementation.spec());
    let by_name = variants.iter().position(|variant| variant.name == name);
    by_name
        .or_else(|| variants.iter().position(|variant| variant.implementation.spec() == canonical))
}
