//! Checks every answer: a valid grid that keeps the givens, and the right number of solutions.
//!
//! Built-in variants that agree vouch for each other. An untimed search settles any disagreement,
//! and sees every puzzle if an outside solver takes part. It counts only as far as the claims need.

use crate::engines::{Auto, ModelFirst};
use crate::grid::AnyPuzzle;
use crate::record::{OnTimeout, Settings, Status};
use crate::solver::{Abilities, AnySolver, Ending, Limits, Outcome, Stop};
use crate::variant::Variant;
use crate::words::{counted, grouped};

/// The search gives up on a claim after this many nodes, and one more for so many nanoseconds that
/// the solver took. So a false claim of billions of solutions costs seconds.
const FEWEST_NODES: u64 = 3_000_000;
const SOLVER_NS_PER_NODE: u64 = 10;
/// The model goes first, as it is checked against independent counts. `auto` cuts off its heavy tail.
const NODES_OF_MODEL: u64 = 256;

pub struct Referee {
    search: ModelFirst<Auto>,
    limits: Limits,
    on_timeout: OnTimeout,
    checks_all: bool,
    /// By variant.
    abilities: Vec<Abilities>,
}

/// What is known of a puzzle's solutions.
#[derive(Clone, Copy)]
pub struct Truth {
    pub solutions: u64,
    /// Whether that is all of them, up to the solution limit.
    pub is_all: bool,
}

enum Mistake {
    Grid,
    NoGrid,
    NoCap,
    Count(Truth),
    /// More solutions than the search could count.
    Unchecked(u64),
}

impl Referee {
    pub fn new(variants: &[Variant], settings: &Settings, stop: &Stop) -> Self {
        Self {
            search: ModelFirst::new(NODES_OF_MODEL),
            limits: settings.limits().with_stop(stop),
            on_timeout: settings.on_timeout,
            checks_all: !variants.iter().all(Variant::is_built_in),
            abilities: variants.iter().map(Variant::abilities).collect(),
        }
    }

    /// Given each variant's outcome. `None` if none of them says anything that can be checked.
    #[inline]
    pub fn truth<'a>(
        &mut self,
        puzzle: &AnyPuzzle,
        outcomes: impl Iterator<Item = &'a Outcome> + Clone,
    ) -> Option<Truth> {
        let finished = outcomes.clone().find(|outcome| matches!(outcome.ending, Ending::Finished));
        let count = finished.map(Outcome::solutions);
        let agrees = |outcome: &Outcome| {
            count.is_none_or(|count| {
                outcome.solutions == count || (outcome.is_capped() && outcome.solutions < count)
            })
        };
        if !self.checks_all && outcomes.clone().all(agrees) {
            return count.map(|solutions| Truth { solutions, is_all: true });
        }
        let answers = outcomes.filter(|outcome| !outcome.has_failed());
        let most_claimed = answers.clone().map(Outcome::solutions).max()?;
        let longest = answers.filter_map(|outcome| outcome.time_ns).max().unwrap_or(0);
        Some(self.count(puzzle, most_claimed, longest))
    }

    /// One solution more than any claim is enough to show that every claim is too low.
    fn count(&mut self, puzzle: &AnyPuzzle, most_claimed: u64, longest_ns: u64) -> Truth {
        let limit = self.limits.max_solutions();
        let needed = most_claimed.saturating_add(1).max(2).min(limit);
        // Small counts are always settled, so that every puzzle's status is known.
        let cap = if needed <= 2 { 0 } else { FEWEST_NODES + longest_ns / SOLVER_NS_PER_NODE };
        let found = self
            .search
            .solve(puzzle, &self.limits.clone().with_max_solutions(needed).with_max_nodes(cap));
        let is_all = !found.is_capped() && (found.solutions < needed || needed == limit);
        Truth { solutions: found.solutions, is_all }
    }

    #[inline]
    pub fn status(
        &self,
        variant: usize,
        puzzle: &AnyPuzzle,
        outcome: &Outcome,
        truth: Option<Truth>,
    ) -> Status {
        match outcome.ending {
            Ending::TimedOut(_) if self.on_timeout == OnTimeout::Capped => return Status::Capped,
            Ending::Failed(_) | Ending::TimedOut(_) => return Status::Failed,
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
        puzzle: &AnyPuzzle,
        outcome: &Outcome,
        truth: Option<Truth>,
    ) -> Option<String> {
        if !self.status(variant, puzzle, outcome, truth).is_fault() {
            return None;
        }
        if let Some(cause) = outcome.failure() {
            return Some(format!("failed: {cause}"));
        }
        let found = counted(outcome.solutions, "solution");
        let what = match self.mistake(variant, puzzle, outcome, truth)? {
            Mistake::Grid if outcome.digits().is_some_and(|grid| AnyPuzzle::empty(puzzle.kind()).is_solved_by(grid)) => {
                "its grid does not keep the givens".to_owned()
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
                return Some(format!("failed: its {found} could not be checked, as the referee gave up at {}", grouped(reached)));
            }
        };
        Some(format!("wrong answer: {what}"))
    }

    /// As `fault`, for an outcome that no other variant vouches for.
    pub fn fault_alone(
        &mut self,
        variant: usize,
        puzzle: &AnyPuzzle,
        outcome: &Outcome,
    ) -> Option<String> {
        let truth = self.truth(puzzle, std::iter::once(outcome));
        self.fault(variant, puzzle, outcome, truth)
    }

    #[inline]
    fn limit_of(&self, variant: usize) -> u64 {
        if self.abilities[variant].counts_solutions { self.limits.max_solutions() } else { 1 }
    }

    #[inline]
    fn mistake(
        &self,
        variant: usize,
        puzzle: &AnyPuzzle,
        outcome: &Outcome,
        truth: Option<Truth>,
    ) -> Option<Mistake> {
        let limit = self.limit_of(variant);
        let found = outcome.solutions.min(limit);
        let truth = truth.map(|truth| Truth {
            solutions: truth.solutions.min(limit),
            is_all: truth.is_all || truth.solutions >= limit,
        });
        match (&outcome.solution, truth) {
            (Some(grid), _) if found > 0 && !grid.solves(puzzle) => Some(Mistake::Grid),
            (_, Some(truth)) if found > truth.solutions && !truth.is_all => {
                Some(Mistake::Unchecked(truth.solutions))
            }
            (_, Some(truth))
                if found > truth.solutions || (found < truth.solutions && !outcome.is_capped()) =>
            {
                Some(Mistake::Count(truth))
            }
            (None, _) if found > 0 && self.abilities[variant].gives_grid => Some(Mistake::NoGrid),
            _ => {
                (outcome.is_capped() && self.limits.max_nodes().is_none()).then_some(Mistake::NoCap)
            }
        }
    }
}
