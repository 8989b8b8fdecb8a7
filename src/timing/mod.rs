//! Timing a solver so that other work on the machine stays out of its figures.
//! `docs/method.md` says what a reported time means.

mod calm;
mod in_process;
mod predictor;
mod timings;
mod warm_up;

use std::time::Duration;

pub use calm::{Calm, Slowness};
pub use in_process::InProcess;
pub use predictor::scramble_branch_predictor;
pub use timings::Timings;
pub use warm_up::{lead_in, warm_up};

use crate::grid::{AnyPuzzle, Kind};
use crate::solver::{Limits, Outcome, Timing};

/// A solver of any kind, as the driver uses it.
pub trait Runner {
    /// Replaces `outcomes` with one for each puzzle, with its time.
    fn run(&mut self, puzzles: &[AnyPuzzle], limits: &Limits, outcomes: &mut Vec<Outcome>)
    -> Waits;

    /// How its times come about. For a library user's solver, that shows only once it has run.
    fn timing(&self, kind: Kind) -> Timing;

    /// Whether another pass would start a slow program again.
    fn is_costly_to_repeat(&self) -> bool {
        false
    }

    /// The next puzzles are of a block with this bin.
    fn begin_block(&mut self, _bin: usize) {}

    /// Brings the solver back into the caches just before a short turn, where cold ones would count.
    fn lead_in(&mut self, _kind: Kind, _limits: &Limits) {}

    /// Solves a few puzzles untimed, and more until `time` is up.
    fn warm_up(&mut self, kind: Kind, time: Duration, limits: &Limits) {
        warm_up(kind, time, limits, |puzzles, limits| {
            self.run(puzzles, limits, &mut Vec::new());
            true
        });
    }
}

/// How long a solver was kept from a core during one call of [`Runner::run`].
#[derive(Clone, Copy, Debug, Default)]
pub struct Waits {
    /// It was measured puzzle by puzzle, and is not in the times.
    pub removed: Duration,
    /// It is an estimate, and is still in the times.
    pub suspected: Duration,
    /// By how much the times may be off, as a start-up that varies was taken from them.
    pub unsure: Duration,
}
