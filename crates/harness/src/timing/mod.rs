//! Timing a solver so that other work on the machine stays out of its figures.
//! `docs/method.md` says what a reported time means.

mod budget;
mod built_in;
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
pub use outcome::{Ending, Outcome};
pub use policy::Policy;
pub use predictor::scramble_branch_predictor;
pub use scheduler::{Machine, Measurement, Scheduler, Task, ThisThread};
pub use stopwatch::{Stopwatch, Usage, WaitClock};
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

    /// Whether another pass would start a slow program again.
    fn is_costly_to_repeat(&self) -> bool {
        false
    }

    /// The next puzzles are of a block with this bin.
    fn begin_block(&mut self, _bin: usize) {}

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
