//! What a solver says about one puzzle.

use std::time::Duration;

use harness::timing::{self, Ending};

use crate::{Error, Solution};

/// What a solver found for one puzzle, and what that cost.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Outcome {
    /// Its solution is kept apart, so that it can be lent as this crate's type.
    pub(crate) inner: timing::Outcome,
    solution: Option<Solution>,
    /// Whether the time is from a clock around this puzzle alone.
    pub(crate) timed_alone: bool,
}

impl Outcome {
    /// A finished search that found `solutions` solutions. Unless that is zero, give one of them.
    #[inline]
    pub fn new(solutions: u64, solution: Option<Solution>) -> Self {
        Self {
            inner: timing::Outcome { solutions, ..Default::default() },
            solution,
            timed_alone: false,
        }
    }

    #[inline]
    pub(crate) fn wrap(mut inner: timing::Outcome, timed_alone: bool) -> Self {
        Self { solution: inner.solution.take().map(Solution), inner, timed_alone }
    }

    pub(crate) fn into_inner(self) -> timing::Outcome {
        timing::Outcome { solution: self.solution.map(|solution| solution.0), ..self.inner }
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

    /// The first solution found.
    pub fn solution(&self) -> Option<&Solution> {
        self.solution.as_ref()
    }

    /// The nodes visited, if the solver counts them.
    pub fn nodes(&self) -> Option<u64> {
        self.inner.nodes
    }

    /// The guesses made, if the solver counts them.
    pub fn guesses(&self) -> Option<u64> {
        self.inner.guesses
    }

    /// Whether the search stopped early, at the node cap or by an [`error`](Self::error), so that there may be more solutions.
    pub fn is_capped(&self) -> bool {
        self.inner.ending != Ending::Finished
    }

    /// Why there is no answer, if the solver does not take this kind of puzzle.
    pub fn error(&self) -> Option<Error> {
        self.inner.failure().map(Error::new)
    }
}
