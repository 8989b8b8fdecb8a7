//! The one way to run solvers: timed by the scheduler, bounded by the caps, and checked.

use results::record::{RuleTally, Settings, Status, Timing};
use solver::grid::{Kind, Puzzle};
use solver::random::{Purpose, Rng};
use solver::{Limits, Stop};

use crate::checking::{AnswerChecker, Findings, PUZZLES_FILLED, RuleChecker};
use crate::timing::{Ending, Instances, Measurement, Outcome, Policy, Scheduler, Task};
use crate::variant::Variant;

/// Only a run can afford to fill in many puzzles to check a rule.
const FILLED_OUTSIDE_RUNS: u64 = 4;

pub struct Bench {
    pub limits: Limits,
    pub checker: AnswerChecker,
    /// By variant, for the latest task.
    pub measurements: Vec<Measurement>,
    solvers: Vec<Instances>,
    /// For each variant with a rule or a branching of the user's, its position.
    rule_checkers: Vec<(usize, RuleChecker)>,
    /// How many puzzles `check_user_code_briefly` has had.
    solved: u64,
    scheduler: Scheduler,
    seed: u64,
    rng: Rng,
}

/// What a solver said about one puzzle, and whether that is right.
pub struct Checked<O = Outcome> {
    pub outcome: O,
    pub status: Status,
    /// What went wrong, in words.
    pub fault: Option<String>,
    /// Whether its count went beyond what our own search could check.
    pub is_on_trust: bool,
}

impl Bench {
    /// For one variant, which gets each puzzle once.
    pub fn single(variant: &Variant, settings: &Settings, stop: &Stop) -> Self {
        let scheduler = Scheduler::alone(Policy { fixed_passes: Some(1), ..Policy::default() });
        Self::new(std::slice::from_ref(variant), settings, scheduler, stop)
    }

    /// The variants must have been prepared.
    pub fn new(
        variants: &[Variant],
        settings: &Settings,
        scheduler: Scheduler,
        stop: &Stop,
    ) -> Self {
        let instances = |variant: &Variant| {
            let (variant, timeout) = (variant.clone(), settings.timeout());
            Instances::new(move || variant.runner(timeout), settings.warmup())
        };
        let rule_checkers = variants.iter().enumerate().filter_map(|(at, variant)| {
            Some((at, RuleChecker::new(variant.extended()?, settings.timeout())))
        });
        Self {
            rule_checkers: rule_checkers.collect(),
            solved: 0,
            limits: settings.limits().with_stop(stop),
            checker: AnswerChecker::new(variants, settings, stop),
            measurements: Vec::new(),
            solvers: variants.iter().map(instances).collect(),
            scheduler,
            seed: settings.selection.seed,
            rng: Rng::new(Purpose::TimingOrder, settings.selection.seed, [0, 1]),
        }
    }

    /// Benches with other numbers take their turns in other orders.
    pub fn numbered(self, number: u64) -> Self {
        Self { rng: Rng::new(Purpose::TimingOrder, self.seed, [number, 1]), ..self }
    }

    /// By variant, whether it is timed by the call.
    pub fn called(&self) -> impl Iterator<Item = bool> {
        self.solvers.iter().map(|solver| solver.is_called)
    }

    pub fn calling(mut self, called: impl IntoIterator<Item = bool>) -> Self {
        for (solver, is_called) in self.solvers.iter_mut().zip(called) {
            solver.is_called = is_called;
        }
        self
    }

    pub fn is_pure(&self) -> bool {
        self.solvers.iter().all(|solver| solver.first().is_pure())
    }

    /// From here on, no solver has seen any puzzle.
    pub fn restart(&mut self) {
        self.solvers.iter_mut().for_each(Instances::restart);
    }

    /// Chooses which programs are timed by the call on puzzles like these. If any is, this returns how
    /// many puzzles a task should have.
    pub fn plan_calls(&mut self, puzzles: &[Puzzle]) -> Option<usize> {
        self.solvers.iter_mut().filter_map(|solver| solver.plan_calls(puzzles, &self.limits)).max()
    }

    /// By variant.
    pub fn timings(&self, kind: Kind) -> Vec<Timing> {
        self.solvers.iter().map(|solver| solver.first().timing(kind)).collect()
    }

    pub fn measure(&mut self, task: &Task) {
        let Self { limits, checker, measurements, solvers, scheduler, rng, .. } = self;
        scheduler.measure(solvers, task, limits, rng, measurements);
        checker.keep_later_faults(task.puzzles, measurements);
    }

    /// Marks the outcomes of the latest task on which a user's rule or branching is at fault, and returns
    /// what each variant's rules did. `first` puzzles of the dataset come before these.
    pub fn check_user_code(
        &mut self,
        puzzles: &[Puzzle],
        first: u64,
    ) -> Vec<(usize, Vec<RuleTally>)> {
        let check = |(variant, checker): &mut (usize, RuleChecker)| {
            let mut rules = Vec::new();
            let each =
                puzzles.iter().zip(first + 1..).zip(&mut self.measurements[*variant].outcomes);
            for ((puzzle, position), outcome) in each.filter(|(_, outcome)| !outcome.has_failed()) {
                match checker.check(puzzle, position, &self.limits) {
                    Ok(Findings { unsound: Some(cause), .. }) => {
                        outcome.ending = Ending::Unsound(cause.into())
                    }
                    Ok(findings) => RuleTally::merge(&mut rules, &findings.rules),
                    Err(cause) => outcome.ending = Ending::Failed(cause.into()),
                }
            }
            (*variant, rules)
        };
        self.rule_checkers.iter_mut().map(check).collect()
    }

    /// The same outside a run.
    pub fn check_user_code_briefly(&mut self, puzzles: &[Puzzle]) {
        self.check_user_code(puzzles, PUZZLES_FILLED - FILLED_OUTSIDE_RUNS + self.solved);
        self.solved += puzzles.len() as u64;
    }

    /// It checks a built-in variant as it does any other.
    pub fn strict(self) -> Self {
        Self { checker: self.checker.trusting_nobody(), ..self }
    }

    /// The checked answers of the first variant.
    pub fn solve(&mut self, puzzles: &[Puzzle]) -> Vec<Checked> {
        let mut all = Vec::with_capacity(puzzles.len());
        self.solve_each(puzzles, &mut |_, Checked { outcome, status, fault, is_on_trust }| {
            all.push(Checked { outcome: outcome.clone(), status, fault, is_on_trust });
        });
        all
    }

    /// As `solve`, but it only lends each answer, with its position. Copies would take longer than a quick solver.
    pub fn solve_each(
        &mut self,
        puzzles: &[Puzzle],
        accept: &mut dyn FnMut(usize, Checked<&Outcome>),
    ) {
        self.measure(&Task { wants_latencies: false, ..Task::of(puzzles) });
        self.check_user_code_briefly(puzzles);
        let (checker, outcomes) = (&mut self.checker, &self.measurements[0].outcomes);
        let truths = checker.truths(puzzles, &[outcomes]);
        for (at, ((puzzle, outcome), truth)) in puzzles.iter().zip(outcomes).zip(truths).enumerate()
        {
            let status = checker.status(0, puzzle, outcome, truth);
            let fault =
                status.is_fault().then(|| checker.fault(0, puzzle, outcome, truth)).flatten();
            let is_on_trust = !status.is_fault() && checker.is_unchecked(0, outcome, truth);
            accept(at, Checked { outcome, status, fault, is_on_trust });
        }
    }

    pub fn solve_one(&mut self, puzzle: &Puzzle) -> Checked {
        self.solve(std::slice::from_ref(puzzle)).remove(0)
    }
}
