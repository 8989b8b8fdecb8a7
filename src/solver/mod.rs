//! What every solver has in common: puzzles and limits in, outcomes out.

mod abilities;
mod classic;
mod limits;
mod outcome;
mod stopwatch;
mod tracker;

pub use abilities::{Abilities, Timing};
pub use classic::{Adapter, Solver};
pub use limits::{Limits, Stop};
pub use outcome::{Ending, Outcome};
pub use stopwatch::{Stopwatch, Usage, WaitClock};
pub use tracker::{Halt, Tracker};

use crate::grid::AnyPuzzle;

/// A solver for every size and for pencilmarks. Implement it to measure your own, with
/// [`Plan::any_solver`](crate::Plan::any_solver). Each thread gets an instance of its own.
pub trait AnySolver {
    /// As [`Solver::solve`]. Give the first solution with [`Outcome::with_digits`].
    fn solve(&mut self, puzzle: &AnyPuzzle, limits: &Limits) -> Outcome;

    /// As [`Solver::solve_batch`].
    fn solve_batch(&mut self, puzzles: &[AnyPuzzle], limits: &Limits, outcomes: &mut Vec<Outcome>) {
        let watch = &mut Stopwatch::start(WaitClock::RunQueue);
        solve_each(watch, puzzles, outcomes, |puzzle| self.solve(puzzle, limits));
    }
}

/// Appends each puzzle's outcome, with a time of its own.
pub fn solve_each<P>(
    watch: &mut Stopwatch,
    puzzles: &[P],
    outcomes: &mut Vec<Outcome>,
    mut solve: impl FnMut(&P) -> Outcome,
) {
    for puzzle in puzzles {
        let (outcome, time) = watch.time(|| solve(puzzle));
        outcomes.push(Outcome { timed_alone: true, ..outcome.with_time(time) });
    }
}

/// `solve` for a solver whose real work is in `solve_batch`.
pub fn solve_as_batch(solver: &mut impl AnySolver, puzzle: &AnyPuzzle, limits: &Limits) -> Outcome {
    let mut outcomes = Vec::with_capacity(1);
    solver.solve_batch(std::slice::from_ref(puzzle), limits, &mut outcomes);
    outcomes.pop().unwrap_or_else(|| Outcome::failed("it gave no outcome"))
}
