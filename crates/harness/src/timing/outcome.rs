//! What a solver says about one puzzle, paired with its time. Nothing here has been checked yet.

use std::sync::Arc;
use std::time::Duration;

use solver::Answer;
use solver::grid::Solution;

/// Unlike a built-in solver's [`Answer`], it may lack counts, or be a failure.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Outcome {
    pub solutions: u64,
    pub solution: Option<Solution>,
    pub nodes: Option<u64>,
    pub guesses: Option<u64>,
    pub time_ns: Option<u64>,
    pub ending: Ending,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Ending {
    #[default]
    Finished,
    Capped,
    /// The solver crashed or broke its protocol, as the text says.
    Failed(Arc<str>),
    /// The solver failed by giving no answer in time. The outcome has the time that it used.
    TimedOut(Arc<str>),
    /// A rule of the user's did what no rule may do, as the text says.
    Unsound(Arc<str>),
}

impl From<Answer> for Outcome {
    #[inline]
    fn from(answer: Answer) -> Self {
        let mut outcome = Self::default();
        outcome.set(answer, None);
        outcome
    }
}

impl Outcome {
    /// It writes in place, because copying a whole outcome shows in the time of a quick solver.
    #[inline(always)]
    pub fn set(
        &mut self,
        Answer { solutions, solution, nodes, guesses, ending }: Answer,
        time_ns: Option<u64>,
    ) {
        (self.solutions, self.nodes, self.guesses) = (solutions, Some(nodes), Some(guesses));
        self.solution = solution;
        self.time_ns = time_ns;
        match ending {
            solver::Ending::Finished => self.ending = Ending::Finished,
            solver::Ending::Capped => self.ending = Ending::Capped,
            solver::Ending::Unsupported => {
                *self = Self::failed("it does not take this kind of puzzle; auto does")
            }
        }
    }

    /// From a solver that stops at its first solution.
    pub fn of_grid(solution: Option<Solution>) -> Self {
        Self { solutions: solution.is_some().into(), solution, ..Self::default() }
    }

    #[cold]
    pub fn failed(cause: &str) -> Self {
        Self { ending: Ending::Failed(cause.into()), ..Self::default() }
    }

    #[inline]
    #[must_use]
    pub fn with_time(self, time: Duration) -> Self {
        Self { time_ns: Some(time.as_nanos() as u64), ..self }
    }

    pub fn digits(&self) -> Option<&[u8]> {
        self.solution.as_ref().map(Solution::digits)
    }

    #[inline]
    pub fn is_capped(&self) -> bool {
        matches!(self.ending, Ending::Capped)
    }

    /// Why there is no answer, if there is none.
    #[inline]
    pub fn failure(&self) -> Option<&str> {
        match &self.ending {
            Ending::Failed(cause) | Ending::TimedOut(cause) | Ending::Unsound(cause) => Some(cause),
            Ending::Finished | Ending::Capped => None,
        }
    }

    #[inline]
    pub fn has_failed(&self) -> bool {
        self.failure().is_some()
    }

    /// Whether its time is only a lower bound.
    #[inline]
    pub fn was_cut_short(&self) -> bool {
        matches!(self.ending, Ending::Capped | Ending::TimedOut(_))
    }

    pub fn has_same_answer(&self, other: &Self) -> bool {
        self.solutions == other.solutions
            && self.solution == other.solution
            && self.ending == other.ending
    }
}
