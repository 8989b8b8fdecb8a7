//! Measuring from Rust.

use std::ffi::OsStr;
use std::path::Path;
use std::sync::Arc;

use commands::duel::{Terms, duel};
use commands::run::{Lineup, Options, Storage, run};
use harness::machine;
use harness::variant::{Implementation, UserFunction, Variant, design_ablation};
use messages::error::bail;
use messages::words::printable;

use crate::branching::{Branching, BranchingAdapter};
use crate::custom::CustomRunner;
use crate::rule::Adapter;
use crate::{Error, Limits, Rule, Run, Solver, Verdict};
use solver::search::Maker;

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
pub struct Plan(Options);

impl Plan {
    /// An empty plan, with the defaults of `dokubench run`.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a file, a folder or a `builtin:` dataset, with or without a `LABEL=` before it.
    pub fn dataset(mut self, dataset: impl AsRef<OsStr>) -> Result<Self, Error> {
        // Opening a pipe would use it up.
        if Path::new(&dataset)
            .metadata()
            .map_or(dataset.as_ref() != "-", |file| file.is_file() || file.is_dir())
        {
            corpus::resolve(&[&dataset], false, &Default::default())?;
        }
        self.0.workload.datasets.push(dataset.as_ref().to_owned());
        Ok(self)
    }

    /// Adds a variant as `--variant` takes it: a built-in one, or a `cmd:`, `lib:`, `worker:` or `sat:`
    /// solver, with or without a `LABEL=` before it.
    pub fn variant(mut self, variant: &str) -> Result<Self, Error> {
        self.0.own.parse(variant)?.add_to(&mut self.0.variants)?;
        Ok(self)
    }

    /// Gives a name to a pruning rule of your own, for later calls of [`variant`](Self::variant) and
    /// [`ablate`](Self::ablate). A variant with it needs `singles`. If the rule removes a digit of a
    /// solution, that is a fault of the variant.
    pub fn rule<R: Rule + 'static>(
        mut self,
        name: &str,
        make: impl Fn() -> R + Send + Sync + 'static,
    ) -> Result<Self, Error> {
        let maker = Maker::Rule(Arc::new(move || Box::new(Adapter(make()))));
        self.0.own.add_function(UserFunction::in_process(name, maker)?)?;
        Ok(self)
    }

    /// Gives a name to a branching of your own, which can then start a variant as `mrv` does. A variant
    /// with it needs `singles`.
    pub fn branching<B: Branching + 'static>(
        mut self,
        name: &str,
        make: impl Fn() -> B + Send + Sync + 'static,
    ) -> Result<Self, Error> {
        let adapter = move || BranchingAdapter { branching: make(), copy: Vec::new() };
        let maker = Maker::Branching(Arc::new(move || Box::new(adapter())));
        self.0.own.add_function(UserFunction::in_process(name, maker)?)?;
        Ok(self)
    }

    /// Adds the subsets of some rules to a base, as `dokubench ablate` does. The reports of
    /// [`run_into`](Self::run_into) then credit each rule. A plan can have one ablation.
    pub fn ablate(mut self, base: &str, rules: &[&str]) -> Result<Self, Error> {
        if !matches!(self.0.lineup, Lineup::Nothing) {
            bail!("a plan can have only one ablation");
        }
        let rules = Vec::from_iter(rules.iter().map(|&rule| rule.to_owned()));
        design_ablation(base, &rules, &self.0.own.functions, 0)?;
        self.0.lineup = Lineup::Ablation { base: Some(base.to_owned()), rules };
        Ok(self)
    }

    /// Adds a solver of your own. `make` is called for each dataset and thread. The solver is warmed
    /// up on a few other puzzles, and then gets each puzzle once. A built-in search checks every answer.
    pub fn solver<S: Solver + 'static>(
        mut self,
        name: &str,
        make: impl Fn() -> S + Send + Sync + 'static,
    ) -> Result<Self, Error> {
        let implementation = Implementation::Custom(Arc::new(move || {
            Box::new(CustomRunner { solver: make(), timing: None })
        }));
        Variant { name: printable(name), implementation }.add_to(&mut self.0.variants)?;
        Ok(self)
    }

    /// Takes only so many puzzles of each dataset, drawn uniformly, as `--sample` does. Zero counts as one.
    #[must_use]
    pub fn sample(mut self, puzzles: u64) -> Self {
        self.0.workload.settings.selection.sample = Some(puzzles.max(1));
        self
    }

    /// Sets the solution limit and the node cap.
    #[must_use]
    pub fn limits(mut self, limits: &Limits) -> Self {
        self.0.workload.max_solutions = Some(limits.max_solutions());
        self.0.workload.max_nodes = Some(limits.max_nodes().unwrap_or(0));
        self
    }

    /// Sets the number of threads. Zero counts as one.
    #[must_use]
    pub fn threads(mut self, threads: usize) -> Self {
        self.0.workload.threads = Some(threads);
        self
    }

    /// Measures every variant on every dataset, and writes nothing. A wrong answer is not an
    /// error: see [`Summary::faults`](crate::Summary::faults).
    pub fn run(&self) -> Result<Run, Error> {
        Ok(Run(run(&self.options()?, &())?.run))
    }

    /// As [`run`](Self::run), but it also writes a run folder, with `run.json` and every report.
    /// The folder must be new or empty.
    pub fn run_into(&self, folder: impl AsRef<Path>) -> Result<Run, Error> {
        let storage =
            Some(Storage { folder: Some(folder.as_ref().to_owned()), ..Storage::default() });
        Ok(Run(run(&Options { storage, ..self.options()? }, &())?.run))
    }

    /// Finds out whether the plan's second variant is slower than its first, as `dokubench duel` does.
    ///
    /// ```no_run
    /// let plan = dokubench::Plan::new().dataset("builtin:minimal")?.sample(100);
    /// let verdict = plan.variant("old=lib:old.so#solve")?.variant("new=lib:new.so#solve")?.duel()?;
    /// assert!(!verdict.has_failed(), "{verdict}");
    /// # Ok::<(), dokubench::Error>(())
    /// ```
    pub fn duel(&self) -> Result<Verdict, Error> {
        let Options { workload, variants, lineup, .. } = self.options()?;
        let (Ok(sides), Lineup::Nothing) = (variants.try_into(), lineup) else {
            bail!("a duel needs a plan with two variants: the old one, and then the new one")
        };
        let options = commands::duel::Options {
            workload,
            sides,
            terms: Terms::default(),
            files: Default::default(),
            profile: None,
            storage: None,
        };
        duel(&options, &()).map(Verdict)
    }

    fn options(&self) -> Result<Options, Error> {
        if self.0.workload.datasets.is_empty()
            || (self.0.variants.is_empty() && matches!(self.0.lineup, Lineup::Nothing))
        {
            bail!("a plan needs at least one dataset and one variant");
        }
        machine::apply_simd_variable().map(|()| self.0.clone())
    }
}

/// The harness starts copies of this program, to keep a library's crash or a duel's side apart. This runs
/// before `main`, and in such a copy it never returns.
#[allow(
    unsafe_code,
    reason = "the loader calls each function in this section, with arguments that it may ignore"
)]
#[used]
#[cfg_attr(target_vendor = "apple", unsafe(link_section = "__DATA,__mod_init_func"))]
#[cfg_attr(not(target_vendor = "apple"), unsafe(link_section = ".init_array"))]
static SERVE_IF_ASKED: extern "C" fn() = {
    extern "C" fn serve_if_asked() {
        commands::worker::serve_if_asked();
    }
    serve_if_asked
};
