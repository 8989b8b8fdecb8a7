//! Checks every answer: a valid grid that keeps the givens, and the right number of solutions.
//!
//! Two solvers that agree vouch for each other, if one of them is built in. Where no built-in variant
//! finished a puzzle, `auto` is the second. The model settles any disagreement. These searches are not
//! timed, count only as far as the claims need, and stop at the run's node cap and time-out.

use std::time::Duration;

use messages::words::{counted, grouped};
use results::record::{Abilities, OnTimeout, Settings, Status};
use solver::engines::{Auto, ModelFirst};
use solver::grid::Puzzle;
use solver::{Answer, Limits, Solver, Stop};

use crate::timing::{Ending, Measurement, Outcome, until_timeout};
use crate::variant::Variant;

/// Even under a lower cap, a search of ours gets this many nodes. They are over in a moment, and are
/// enough for almost any classic puzzle.
pub const MIN_NODES: u64 = 4096;
/// Counting past two solutions ends after this many nodes, and one more for so many nanoseconds that
/// the solver took. So a false claim of billions of solutions costs seconds.
const NODES_FOR_COUNTING: u64 = 3_000_000;
const SOLVER_NS_PER_NODE: u64 = 10;
/// The model goes first, as it is checked against independent counts. `auto` cuts off its heavy tail.
const NODES_OF_MODEL: u64 = 256;

pub struct AnswerChecker {
    quick: Auto,
    thorough: ModelFirst<Auto>,
    limits: Limits,
    timeout: Duration,
    on_timeout: OnTimeout,
    /// These three are by variant.
    may_be_capped: Vec<bool>,
    is_built_in: Vec<bool>,
    abilities: Vec<Abilities>,
}

/// What is known of a puzzle's solutions.
#[derive(Clone, Copy)]
pub struct Truth {
    pub solutions: u64,
    /// Whether that is all of them, up to the solution limit.
    pub is_all: bool,
}

impl Truth {
    /// From a search for up to `needed` solutions, in a run whose solution limit is `limit`.
    fn of(answer: &Answer, needed: u64, limit: u64) -> Self {
        let is_all = !answer.is_capped() && (answer.solutions < needed || needed == limit);
        Self { solutions: answer.solutions, is_all }
    }

    /// What it comes to for a solver that stops at `limit`.
    #[inline]
    fn up_to(self, limit: u64) -> Self {
        Self {
            solutions: self.solutions.min(limit),
            is_all: self.is_all || self.solutions >= limit,
        }
    }
}

enum Mistake {
    Grid,
    NoGrid,
    NoCap,
    Count(Truth),
    /// Many solutions, and more than the search could count.
    Unchecked(u64),
}

impl AnswerChecker {
    pub fn new(variants: &[Variant], settings: &Settings, stop: &Stop) -> Self {
        let may_be_capped = |variant: &Variant| {
            settings.max_nodes > 0
                || variant.outside().is_some_and(|outside| outside.has_own_limits())
        };
        Self {
            quick: Auto::default(),
            thorough: ModelFirst::new(NODES_OF_MODEL),
            timeout: settings.timeout(),
            limits: settings.limits().with_stop(stop),
            on_timeout: settings.on_timeout,
            may_be_capped: variants.iter().map(may_be_capped).collect(),
            is_built_in: variants.iter().map(Variant::is_built_in).collect(),
            abilities: variants.iter().map(Variant::abilities).collect(),
        }
    }

    /// It checks built-in variants as it does any others.
    pub fn trusting_nobody(mut self) -> Self {
        self.is_built_in.fill(false);
        self
    }

    /// `outcomes` is by variant, and then by puzzle. A truth is `None` if no outcome needs checking.
    pub fn truths(&mut self, puzzles: &[Puzzle], outcomes: &[&[Outcome]]) -> Vec<Option<Truth>> {
        let claims = |at: usize| {
            let all = outcomes.iter().map(move |of_variant| &of_variant[at]).enumerate();
            all.filter(|(_, outcome)| !outcome.has_failed())
        };
        let mut unvouched = Vec::new();
        let vouched = |at: usize| {
            let finished = claims(at)
                .find(|&(variant, outcome)| self.is_built_in[variant] && !outcome.is_capped());
            if finished.is_none() && claims(at).any(|(variant, _)| !self.is_built_in[variant]) {
                unvouched.push(at);
            }
            finished.map(|(_, outcome)| Truth { solutions: outcome.solutions, is_all: true })
        };
        let mut truths: Vec<Option<Truth>> = (0..puzzles.len()).map(vouched).collect();

        if let Some(needed) = unvouched.iter().map(|&at| self.needed_for(claims(at))).max() {
            let batch: Vec<Puzzle> = unvouched.iter().map(|&at| puzzles[at].clone()).collect();
            let limits = self.limits.clone().with_max_solutions(needed).with_max_nodes(MIN_NODES);
            for (&at, answer) in unvouched.iter().zip(self.quick.solve_all(&batch, &limits)) {
                truths[at] = Some(Truth::of(&answer, needed, self.limits.max_solutions()));
            }
        }
        if outcomes.len() > 1 || !unvouched.is_empty() {
            for (at, truth) in truths.iter_mut().enumerate() {
                if truth.is_some_and(|truth| !claims(at).all(|claim| self.confirms(truth, claim))) {
                    *truth = Some(self.count(&puzzles[at], claims(at)));
                }
            }
        }
        truths
    }

    #[inline]
    fn confirms(&self, truth: Truth, (variant, outcome): (usize, &Outcome)) -> bool {
        let limit = self.limit_of(variant);
        let (truth, found) = (truth.up_to(limit), outcome.solutions.min(limit));
        if outcome.is_capped() {
            found <= truth.solutions
        } else {
            truth.is_all && found == truth.solutions
        }
    }

    /// One solution more than any claim is enough to show that every claim is too low.
    fn needed_for<'a>(&self, claims: impl Iterator<Item = (usize, &'a Outcome)>) -> u64 {
        let most = claims.map(|(_, outcome)| outcome.solutions).max().unwrap_or(0);
        most.saturating_add(1).max(2).min(self.limits.max_solutions())
    }

    #[cold]
    fn count<'a>(
        &mut self,
        puzzle: &Puzzle,
        claims: impl Iterator<Item = (usize, &'a Outcome)> + Clone,
    ) -> Truth {
        let (needed, limit) = (self.needed_for(claims.clone()), self.limits.max_solutions());
        let limits = until_timeout(&self.limits, self.timeout);
        let cap = limits.max_nodes().map_or(0, |cap| cap.max(MIN_NODES));
        let first_two = self
            .thorough
            .solve(puzzle, &limits.clone().with_max_solutions(needed.min(2)).with_max_nodes(cap));
        if first_two.solutions < 2 || needed == 2 {
            return Truth::of(&first_two, needed.min(2), limit);
        }
        let longest_ns = claims.filter_map(|(_, outcome)| outcome.time_ns).max().unwrap_or(0);
        let cap = NODES_FOR_COUNTING + longest_ns / SOLVER_NS_PER_NODE;
        let all =
            self.thorough.solve(puzzle, &limits.with_max_solutions(needed).with_max_nodes(cap));
        Truth::of(&all, needed, limit)
    }

    /// An answer from a later pass replaces the first if it is a fault. A later time-out says only
    /// that the machine stalled.
    pub fn keep_later_faults(&mut self, puzzles: &[Puzzle], measurements: &mut [Measurement]) {
        for (variant, Measurement { outcomes, changed, .. }) in measurements.iter_mut().enumerate()
        {
            for (at, later) in changed.drain(..) {
                let truth = self.count(&puzzles[at], [(variant, &later)].into_iter());
                let is_fault = self.status(variant, &puzzles[at], &later, Some(truth)).is_fault();
                if is_fault && !matches!(later.ending, Ending::TimedOut(_)) {
                    outcomes[at] = later;
                }
            }
        }
    }

    /// Whether the count of an outcome that is no fault is taken on trust.
    #[inline]
    pub fn is_unchecked(&self, variant: usize, outcome: &Outcome, truth: Option<Truth>) -> bool {
        let Some(truth) = truth.filter(|truth| !truth.is_all) else { return false };
        let limit = self.limit_of(variant);
        let has_proof = limit == 1 && outcome.solution.is_some();
        !(truth.up_to(limit).is_all || outcome.was_cut_short() || has_proof)
    }

    #[inline(always)]
    pub fn status(
        &self,
        variant: usize,
        puzzle: &Puzzle,
        outcome: &Outcome,
        truth: Option<Truth>,
    ) -> Status {
        // This is by far the most common case, and the general way would show in a quick run.
        if let (Ending::Finished, 1, Some(grid), Some(Truth { solutions: 1, .. })) =
            (&outcome.ending, outcome.solutions, &outcome.solution, truth)
            && grid.solves(puzzle)
        {
            return if self.limit_of(variant) == 1 { Status::Solved } else { Status::Unique };
        }
        self.general_status(variant, puzzle, outcome, truth)
    }

    fn general_status(
        &self,
        variant: usize,
        puzzle: &Puzzle,
        outcome: &Outcome,
        truth: Option<Truth>,
    ) -> Status {
        match outcome.ending {
            Ending::TimedOut(_) if self.on_timeout == OnTimeout::Capped => return Status::Capped,
            Ending::Failed(_) | Ending::TimedOut(_) => return Status::Failed,
            Ending::Unsound(_) => return Status::Wrong,
            Ending::Finished | Ending::Capped => {}
        }
        match (self.mistake(variant, puzzle, outcome, truth), outcome.solutions) {
            (Some(Mistake::Unchecked(_)), _) => Status::Failed,
            (Some(_), _) => Status::Wrong,
            _ if outcome.is_capped() => Status::Capped,
            (_, 0) => Status::Unsolvable,
            _ if self.limit_of(variant) == 1 => Status::Solved,
            (_, 1) => Status::Unique,
            _ => Status::Multiple,
        }
    }

    /// What went wrong, in words, if anything did.
    pub fn fault(
        &self,
        variant: usize,
        puzzle: &Puzzle,
        outcome: &Outcome,
        truth: Option<Truth>,
    ) -> Option<String> {
        if !self.status(variant, puzzle, outcome, truth).is_fault() {
            return None;
        }
        if let Ending::Unsound(cause) = &outcome.ending {
            return Some(format!("unsound rule: {cause}"));
        } else if let Some(cause) = outcome.failure() {
            return Some(format!("failed: {cause}"));
        }
        let found = counted(outcome.solutions, "solution");
        let what = match self.mistake(variant, puzzle, outcome, truth)? {
            Mistake::Grid if outcome.digits().is_some_and(|grid| puzzle.cells_changed_in(grid) > 0 && Puzzle::empty(puzzle.kind()).is_solved_by(grid)) => {
                "its grid does not keep the givens".to_owned()
            }
            Mistake::Grid if outcome.digits().is_some_and(|grid| puzzle.without_parts().is_solved_by(grid)) => {
                format!("its grid solves the plain puzzle, and ignores the {}", puzzle.kind().parts().listed())
            }
            Mistake::Grid => "its grid is not a valid solution".to_owned(),
            Mistake::NoGrid => "it counted a solution but gave no grid; if it only counts, add the option `count-only`".to_owned(),
            Mistake::NoCap => "it says it was capped, but there is no cap".to_owned(),
            Mistake::Count(Truth { solutions: 1, .. }) if !self.abilities[variant].counts_solutions => {
                format!("it found {found}, where the right count is 1 or more: no grid could be read in its output")
            }
            Mistake::Count(Truth { solutions, is_all }) => {
                format!("it found {found}, where the right count is {}{solutions}", if is_all { "" } else { "at least " })
            }
            Mistake::Unchecked(reached) => {
                return Some(format!("failed: its {found} could not be checked, as our own search gave up at {}", grouped(reached)));
            }
        };
        Some(format!("wrong answer: {what}"))
    }

    #[inline]
    fn limit_of(&self, variant: usize) -> u64 {
        if self.abilities[variant].counts_solutions { self.limits.max_solutions() } else { 1 }
    }

    #[inline(always)]
    fn mistake(
        &self,
        variant: usize,
        puzzle: &Puzzle,
        outcome: &Outcome,
        truth: Option<Truth>,
    ) -> Option<Mistake> {
        let limit = self.limit_of(variant);
        let found = outcome.solutions.min(limit);
        let truth = truth.map(|truth| truth.up_to(limit));
        match (&outcome.solution, truth) {
            (Some(grid), _) if found > 0 && !grid.solves(puzzle) => Some(Mistake::Grid),
            (_, Some(truth))
                if found > truth.solutions && truth.solutions >= 2 && !truth.is_all =>
            {
                Some(Mistake::Unchecked(truth.solutions))
            }
            (_, Some(truth))
                if (found > truth.solutions && truth.is_all)
                    || (found < truth.solutions && !outcome.is_capped()) =>
            {
                Some(Mistake::Count(truth))
            }
            (None, _) if found > 0 && self.abilities[variant].gives_grid => Some(Mistake::NoGrid),
            _ => (outcome.is_capped() && !self.may_be_capped[variant]).then_some(Mistake::NoCap),
        }
    }
}
