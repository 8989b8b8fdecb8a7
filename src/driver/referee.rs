//! Checks every answer: a valid grid that keeps the givens, and the right number of solutions.
//!
//! Built-in variants that agree vouch for each other. An untimed search settles any disagreement,
//! and sees every puzzle if an outside solver takes part.

use crate::grid::Puzzle;
use crate::record::Status;
use crate::search::{Branching, Rule, RuleSet, Search};
use crate::solver::{Abilities, Ending, Limits, Outcome, Solver};
use crate::variant::Variant;
use crate::words::counted;

pub struct Referee {
    search: Search,
    uncapped: Limits,
    has_cap: bool,
    checks_all: bool,
    /// By variant.
    abilities: Vec<Abilities>,
}

impl Referee {
    pub fn new(variants: &[Variant], limits: &Limits) -> Self {
        // The model is checked against independent counts, and `alldiff` spares it a heavy tail.
        let rules = RuleSet::SINGLES | RuleSet::LOCKED | RuleSet::of(&[Rule::Alldiff]);
        Self {
            search: Search::new(Branching::Exact, rules),
            uncapped: limits.clone().with_max_nodes(0),
            has_cap: limits.max_nodes().is_some(),
            checks_all: !variants.iter().all(Variant::is_built_in),
            abilities: variants.iter().map(Variant::abilities).collect(),
        }
    }

    /// The puzzle's solutions up to the limit, given each variant's outcome. `None` if all were capped.
    #[inline]
    pub fn truth<'a>(
        &mut self,
        puzzle: &Puzzle,
        outcomes: impl Iterator<Item = &'a Outcome> + Clone,
    ) -> Option<u64> {
        let finished = outcomes.clone().find(|outcome| outcome.ending == Ending::Finished);
        let count = finished.map(Outcome::solutions);
        let agrees = |outcome: &Outcome| match count {
            Some(count) => {
                outcome.solutions == count || (outcome.is_capped() && outcome.solutions < count)
            }
            None => true,
        };
        if !self.checks_all && outcomes.clone().all(agrees) {
            return count;
        }
        let is_needed = outcomes.clone().any(|outcome| !outcome.has_failed());
        is_needed.then(|| self.search.solve(puzzle, &self.uncapped).solutions)
    }

    #[inline]
    pub fn status(
        &self,
        variant: usize,
        puzzle: &Puzzle,
        outcome: &Outcome,
        truth: Option<u64>,
    ) -> Status {
        match (&outcome.ending, outcome.solutions) {
            (Ending::Failed(_) | Ending::TimedOut(_), _) => Status::Failed,
            _ if self.mistake(variant, puzzle, outcome, truth).is_some() => Status::Wrong,
            (Ending::Capped, _) => Status::Capped,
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
        truth: Option<u64>,
    ) -> Option<String> {
        if let Some(cause) = outcome.failure() {
            return Some(format!("failed: {cause}"));
        }
        let what = match self.mistake(variant, puzzle, outcome, truth)? {
            Mistake::Grid if outcome.solution.is_some_and(|grid| grid.solves(&Puzzle::EMPTY)) => {
                "its grid does not keep the givens".to_owned()
            }
            Mistake::Grid => "its grid is not a valid solution".to_owned(),
            Mistake::NoGrid => "it counted a solution but gave none".to_owned(),
            Mistake::NoCap => "it says it was capped, but there is no cap".to_owned(),
            Mistake::Count(right) => {
                format!(
                    "it found {}, where the right count is {right}",
                    counted(outcome.solutions, "solution")
                )
            }
        };
        Some(format!("wrong answer: {what}"))
    }

    /// As `fault`, for an outcome that no other variant vouches for.
    pub fn fault_alone(
        &mut self,
        variant: usize,
        puzzle: &Puzzle,
        outcome: &Outcome,
    ) -> Option<String> {
        let truth = self.truth(puzzle, std::iter::once(outcome));
        self.fault(variant, puzzle, outcome, truth)
    }

    #[inline]
    fn limit_of(&self, variant: usize) -> u64 {
        if self.abilities[variant].counts_solutions { self.uncapped.max_solutions() } else { 1 }
    }

    #[inline]
    fn mistake(
        &self,
        variant: usize,
        puzzle: &Puzzle,
        outcome: &Outcome,
        truth: Option<u64>,
    ) -> Option<Mistake> {
        let limit = self.limit_of(variant);
        let (found, right) = (outcome.solutions.min(limit), truth.map(|truth| truth.min(limit)));
        match (&outcome.solution, right) {
            (Some(grid), _) if found > 0 && !grid.solves(puzzle) => Some(Mistake::Grid),
            (_, Some(right)) if found > right || (found < right && !outcome.is_capped()) => {
                Some(Mistake::Count(right))
            }
            (None, _) if found > 0 && self.abilities[variant].gives_grid => Some(Mistake::NoGrid),
            _ => (outcome.is_capped() && !self.has_cap).then_some(Mistake::NoCap),
        }
    }
}

enum Mistake {
    Grid,
    NoGrid,
    NoCap,
    Count(u64),
}
