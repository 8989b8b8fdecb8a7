//! What a solver says about one puzzle. Nothing here has been checked yet.

use std::sync::Arc;
use std::time::Duration;

use crate::grid::{AnySolution, Solution};

/// What a solver found for one puzzle, and what that cost.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Outcome {
    pub(crate) solutions: u64,
    pub(crate) solution: Option<AnySolution>,
    pub(crate) nodes: Option<u64>,
    pub(crate) guesses: Option<u64>,
    pub(crate) time_ns: Option<u64>,
    /// Whether the time is from a clock around this puzzle alone.
    pub(crate) timed_alone: bool,
    pub(crate) ending: Ending,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Ending {
    Finished,
    Capped,
    /// The solver crashed or broke its protocol, as the text says.
    Failed(Arc<str>),
    /// The solver failed by giving no answer in time. The outcome has the time that it used.
    TimedOut(Arc<str>),
}

impl Outcome {
    /// A finished search that found `solutions` solutions. Unless that is zero, give one of them.
    pub fn new(solutions: u64, solution: Option<Solution>) -> Self {
        let (nodes, guesses, time_ns) = (None, None, None);
        Self {
            solutions,
            solution: solution.map(AnySolution::Classic),
            nodes,
            guesses,
            time_ns,
            timed_alone: false,
            ending: Ending::Finished,
        }
    }

    /// From a solver that stops at its first solution.
    pub(crate) fn of_grid(solution: Option<AnySolution>) -> Self {
        Self { solutions: solution.is_some().into(), solution, ..Self::new(0, None) }
    }

    pub(crate) fn failed(cause: &str) -> Self {
        Self { ending: Ending::Failed(cause.into()), ..Self::new(0, None) }
    }

    /// Records a solution of any size: its digits in reading order, from 1.
    #[must_use]
    pub fn with_digits(self, digits: &[u8]) -> Self {
        Self { solution: Some(AnySolution::new(digits)), ..self }
    }

    /// Records how many nodes the search visited.
    #[must_use]
    pub fn with_nodes(self, nodes: u64) -> Self {
        Self { nodes: Some(nodes), ..self }
    }

    /// Records how many guesses the search made.
    #[must_use]
    pub fn with_guesses(self, guesses: u64) -> Self {
        Self { guesses: Some(guesses), ..self }
    }

    /// Records how long the search took.
    #[must_use]
    pub fn with_time(self, time: Duration) -> Self {
        Self { time_ns: Some(time.as_nanos() as u64), timed_alone: false, ..self }
    }

    /// Records that the search stopped at the node cap.
    #[must_use]
    pub fn capped(self) -> Self {
        Self { ending: Ending::Capped, ..self }
    }

    /// How many solutions were found, up to the solution limit.
    pub fn solutions(&self) -> u64 {
        self.solutions
    }

    /// The first solution found, if it is 9×9.
    pub fn solution(&self) -> Option<&Solution> {
        if let Some(AnySolution::Classic(solution)) = &self.solution {
            Some(solution)
        } else {
            None
        }
    }

    /// The digits of the first solution found, of any size, in reading order.
    pub fn digits(&self) -> Option<&[u8]> {
        self.solution.as_ref().map(AnySolution::digits)
    }

    /// The nodes visited, if the solver counts them.
    pub fn nodes(&self) -> Option<u64> {
        self.nodes
    }

    /// The guesses made, if the solver counts them.
    pub fn guesses(&self) -> Option<u64> {
        self.guesses
    }

    /// Whether the search stopped at the node cap, so that there may be more solutions.
    pub fn is_capped(&self) -> bool {
        matches!(self.ending, Ending::Capped)
    }

    /// Why there is no answer, if there is none.
    pub(crate) fn failure(&self) -> Option<&str> {
        match &self.ending {
            Ending::Failed(cause) | Ending::TimedOut(cause) => Some(cause),
            Ending::Finished | Ending::Capped => None,
        }
    }

    pub(crate) fn has_failed(&self) -> bool {
        self.failure().is_some()
    }

    /// Whether its time is only a lower bound.
    pub(crate) fn was_cut_short(&self) -> bool {
        matches!(self.ending, Ending::Capped | Ending::TimedOut(_))
    }

    pub(crate) fn has_same_answer(&self, other: &Self) -> bool {
        self.solutions == other.solutions
            && self.solution == other.solution
            && self.ending == other.ending
    }
}
