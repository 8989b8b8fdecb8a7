//! Timing a solver so that other work on the machine stays out of its figures.
//! `docs/method.md` says what a reported time means.

mod budget;
mod built_in;
mod instances;
mod outcome;
mod policy;
mod predictor;
mod scheduler;
mod stopwatch;
#[cfg(test)]
mod tests;
mod turn_times;
mod warm_up;

use std::time::{Duration, Instant};

use results::record::Timing;
use solver::Limits;
use solver::grid::{Kind, Puzzle};

pub use budget::Budget;
pub use built_in::BuiltIn;
pub use instances::Instances;
pub use outcome::{Ending, Outcome};
pub use policy::Policy;
pub use predictor::scramble_branch_predictor;
pub use scheduler::{Machine, Measurement, Scheduler, Task};
pub use stopwatch::{SHORTEST_WITH_WAIT, Stopwatch, Usage, WaitClock};
pub use warm_up::warm_up;

/// A solver of any kind, with a way to time it.
pub trait Runner {
    /// Replaces `outcomes` with one for each puzzle, with its time.
    fn run(
        &mut self,
        puzzles: &[Puzzle],
        limits: &Limits,
        outcomes: &mut Vec<Outcome>,
    ) -> RunReport;

    /// How its times come about. For a library user's solver, that shows only once it has run.
    fn timing(&self, kind: Kind) -> Timing;

    /// Whether it reaches its full speed only with hundreds of puzzles at once.
    fn has_lanes(&self, _kind: Kind) -> bool {
        false
    }

    /// Whether a puzzle costs it the same whatever it has solved before. That is known only of our own solvers.
    fn is_pure(&self) -> bool {
        false
    }

    /// For a program, as `run`, but it is started once for all the puzzles, and they share its time equally.
    /// `None` if it cannot be called so, or did not get through them.
    fn call(&mut self, _: &[Puzzle], _: &Limits, _: &mut Vec<Outcome>) -> Option<RunReport> {
        None
    }

    /// The next puzzles are of the block with this number.
    fn begin_block(&mut self, _number: usize) {}

    /// Solves a few puzzles untimed, and more until `time` is up.
    fn warm_up(&mut self, kind: Kind, time: Duration, limits: &Limits) {
        warm_up(kind, time, limits, |puzzles, limits| {
            self.run(puzzles, limits, &mut Vec::new());
            true
        });
    }
}

/// The limits for a search of our own that starts now, and stops like an outside solver's.
pub fn until_timeout(limits: &Limits, timeout: Duration) -> Limits {
    let start = Instant::now();
    limits.clone().with_stop(&limits.stop.or_when(move || start.elapsed() >= timeout))
}

/// What a runner knows of one call, beyond the puzzles' times.
#[derive(Clone, Copy, Debug, Default)]
pub struct RunReport {
    /// Waiting for a core that was measured puzzle by puzzle, and is not in the times.
    pub removed_wait: Duration,
    /// An estimate of the waiting for a core that is still in the times.
    pub suspected_wait: Duration,
    /// By how much the times may be off, because a start-up that varies was taken from them.
    pub uncertainty: Duration,
    /// The time that other processes spent on it, which this thread's clock does not show.
    pub process_time: Duration,
}
