//! What a solver says about one puzzle.

use std::time::Duration;

use harness::timing::{self, Ending};
use solver::grid;

use crate::Solution;

/// What a solver found for one puzzle, and what that cost.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Outcome {
    pub(crate) inner: timing::Outcome,
    /// A 9×9 solution is here too, so that it can be lent as this crate's type.
    classic: Option<Solution>,
    /// Whether the time is from a clock around this puzzle alone.
    pub(crate) timed_alone: bool,
}

impl Outcome {
    /// A finished search that found `solutions` solutions. Unless that is zero, give one of them.
    #[inline]
    pub fn new(solutions: u64, solution: Option<Solution>) -> Self {
        let solution = solution.map(|solution| grid::Solution::Classic(solution.0));
        Self::wrap(timing::Outcome { solutions, solution, ..timing::Outcome::default() })
    }

    #[inline]
    pub(crate) fn wrap(inner: timing::Outcome) -> Self {
        let classic = match inner.solution {
            Some(grid::Solution::Classic(digits)) => Some(Solution(digits)),
            _ => None,
        };
        Self { inner, classic, timed_alone: false }
    }

    /// Records a solution of any size: its digits in reading order, from 1.
    #[must_use]
    pub fn with_digits(self, digits: &[u8]) -> Self {
        let inner = timing::Outcome { solution: Some(grid::Solution::new(digits)), ..self.inner };
        Self { timed_alone: self.timed_alone, ..Self::wrap(inner) }
    }

    /// Records how many nodes the search visited.
    #[must_use]
    pub fn with_nodes(mut self, nodes: u64) -> Self {
        self.inner.nodes = Some(nodes);
        self
    }

    /// Records how many guesses the search made.
    #[must_use]
    pub fn with_guesses(mut self, guesses: u64) -> Self {
        self.inner.guesses = Some(guesses);
        self
    }

    /// Records how long the search took.
    #[must_use]
    pub fn with_time(self, time: Duration) -> Self {
        Self { inner: self.inner.with_time(time), timed_alone: false, ..self }
    }

    /// Records that the search stopped at the node cap.
    #[must_use]
    pub fn capped(mut self) -> Self {
        self.inner.ending = Ending::Capped;
        self
    }

    /// How many solutions were found, up to the solution limit.
    pub fn solutions(&self) -> u64 {
        self.inner.solutions
    }

    /// The first solution found, if it is 9×9.
    pub fn solution(&self) -> Option<&Solution> {
        self.classic.as_ref()
    }

    /// The digits of the first solution found, of any size, in reading order.
    pub fn digits(&self) -> Option<&[u8]> {
        self.inner.digits()
    }

    /// The nodes visited, if the solver counts them.
    pub fn nodes(&self) -> Option<u64> {
        self.inner.nodes
    }

    /// The guesses made, if the solver counts them.
    pub fn guesses(&self) -> Option<u64> {
        self.inner.guesses
    }

    /// Whether the search stopped at the node cap, so that there may be more solutions.
    pub fn is_capped(&self) -> bool {
        self.inner.is_capped()
    }
}
