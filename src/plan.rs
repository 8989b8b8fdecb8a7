//! Measuring from Rust.

use std::ffi::OsStr;
use std::path::Path;
use std::sync::Arc;

use corpus::Source;
use harness::driver::{self, Provenance, machine};
use harness::rules::UserRule;
use harness::variant::{Implementation, Variant, design_ablation};
use results::record::{Folder, Opening};
use solver::Stop;

use crate::rule::Adapter;
use crate::solvers::Custom;
use crate::{AnySolver, Error, Limits, Rule, Run, Solver};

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
#[derive(Clone, Default)]
pub struct Plan(driver::Plan, Vec<UserRule>);

impl Plan {
    /// An empty plan with the command's defaults: two solutions, 100,000 nodes, all cores.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a file, a folder or a `builtin:` dataset, with or without a `LABEL=` before it.
    pub fn dataset(self, dataset: impl AsRef<OsStr>) -> Result<Self, Error> {
        Ok(Self(self.0.dataset(dataset.as_ref()).map_err(Error::new)?, self.1))
    }

    /// Adds a built-in variant, with or without a `LABEL=` before it.
    pub fn variant(self, variant: &str) -> Result<Self, Error> {
        let names_rule = self.1.iter().any(|rule| variant.split('+').any(|word| word == rule.name));
        let variant = if names_rule {
            Variant::with_rules(variant, &self.1)
        } else {
            Variant::built_in(variant)
        };
        self.with(variant.map_err(Error::new)?)
    }

    /// Gives a name to a pruning rule of your own, for later calls of [`variant`](Self::variant) and
    /// [`ablate`](Self::ablate). A variant with it needs `singles`. If the rule removes a digit of a
    /// solution, that is a fault of the variant.
    pub fn rule<R: Rule + 'static>(
        mut self,
        name: &str,
        make: impl Fn() -> R + Send + Sync + 'static,
    ) -> Result<Self, Error> {
        if self.1.iter().any(|rule| rule.name == name) {
            return Err(Error::new(format_args!("two rules are named `{name}`")));
        }
        self.1.push(
            UserRule::in_process(name, Arc::new(move || Box::new(Adapter(make()))))
                .map_err(Error::new)?,
        );
        Ok(self)
    }

    /// Adds the subsets of some rules to a base, as `dokubench ablate` does. The reports of
    /// [`run_into`](Self::run_into) then credit each rule. A plan can have one ablation.
    pub fn ablate(mut self, base: &str, rules: &[&str]) -> Result<Self, Error> {
        if self.0.ablation.is_some() {
            return Err(Error::new("a plan can have only one ablation"));
        }
        let words: Vec<String> = rules.iter().map(|&rule| rule.to_owned()).collect();
        let (sets, ablation) = design_ablation(base, &words, &self.1, 0).map_err(Error::new)?;
        (self.0.ablation, self.0.settings.count_rules) = (Some(ablation), true);
        std::mem::replace(&mut self.0.variants, sets).into_iter().try_fold(self, Self::with)
    }

    /// Adds a solver of your own, for classic 9×9 puzzles. `make` is called once on each thread.
    /// The solver is warmed up on a few puzzles, and may get a puzzle several times. A built-in
    /// search checks every answer.
    pub fn solver<S: Solver + 'static>(
        self,
        name: &str,
        make: impl Fn() -> S + Send + Sync + 'static,
    ) -> Result<Self, Error> {
        let make = Arc::new(move || Custom::Classic(Box::new(make())).runner());
        self.with_custom(name, Implementation::Custom { make, takes_any: false })
    }

    /// As [`solver`](Self::solver), for puzzles of every kind.
    pub fn any_solver<S: AnySolver + 'static>(
        self,
        name: &str,
        make: impl Fn() -> S + Send + Sync + 'static,
    ) -> Result<Self, Error> {
        let make = Arc::new(move || Custom::Any(Box::new(make())).runner());
        self.with_custom(name, Implementation::Custom { make, takes_any: true })
    }

    fn with_custom(self, name: &str, implementation: Implementation) -> Result<Self, Error> {
        self.with(Variant { name: corpus::words::printable(name), implementation })
    }

    fn with(mut self, variant: Variant) -> Result<Self, Error> {
        variant.add_to(&mut self.0.variants).map_err(Error::new)?;
        Ok(self)
    }

    /// Sets the solution limit and the node cap.
    #[must_use]
    pub fn limits(mut self, limits: &Limits) -> Self {
        self.0.settings.max_solutions = limits.max_solutions();
        self.0.settings.max_nodes = limits.max_nodes().unwrap_or(0);
        self
    }

    /// Sets the number of threads. Zero counts as one.
    #[must_use]
    pub fn threads(mut self, threads: usize) -> Self {
        self.0.threads = threads.max(1);
        self
    }

    /// Measures every variant on every dataset, and writes nothing. A wrong answer is not an
    /// error: see [`Summary::faults`](crate::Summary::faults).
    pub fn run(&self) -> Result<Run, Error> {
        self.ready()?.run_in_memory(Path::new("."), &()).map(Run).map_err(Error::new)
    }

    /// As [`run`](Self::run), but it also writes a run folder, with `run.json` and every report.
    /// The folder must be new or empty.
    pub fn run_into(&self, folder: impl AsRef<Path>) -> Result<Run, Error> {
        let folder = Folder::open(folder.as_ref(), Opening::Empty).map_err(Error::new)?;
        let run = self.ready()?.run_in_folder(
            &folder,
            false,
            Provenance::default(),
            &(),
            &Stop::default(),
        );
        run.map(Run).map_err(Error::new)
    }

    /// A plan can be run again, and its files may have been replaced by then.
    fn ready(&self) -> Result<driver::Plan, Error> {
        machine::apply_simd_variable().map_err(Error::new)?;
        let sources: Vec<Source> = self.0.sources.iter().map(Source::unopened).collect();
        let kinds = corpus::kinds(
            &sources,
            &driver::read_options(&self.0.settings, &solver::Stop::default()),
        )
        .map_err(Error::new)?;
        driver::Plan { sources, ..self.0.clone() }.made_fair(&kinds).map_err(Error::new)
    }
}
