//! What every solver has in common: puzzles and limits in, outcomes out.

mod abilities;
mod limits;
mod outcome;
mod stopwatch;
mod tracker;

pub use abilities::{Abilities, Timing};
pub use limits::{Limits, Stop};
pub use outcome::{Ending, Outcome};
pub use stopwatch::{Stopwatch, Usage, WaitClock};
pub use tracker::{Halt, Tracker};

use crate::grid::Puzzle;

/// A Sudoku solver. Implement it to measure your own beside the built-in ones, with
/// [`Plan::solver`](crate::Plan::solver). Each thread gets an instance of its own.
pub trait Solver {
    /// Searches until it has found `limits.max_solutions()` solutions, or there are no more.
    fn solve(&mut self, puzzle: &Puzzle, limits: &Limits) -> Outcome;

    /// Appends an outcome for each puzzle, in order, with its time.
    ///
    /// The default times each call of [`solve`](Self::solve), less any wait for a core. A solver that
    /// works on many puzzles at once overrides it, and may share out its time with
    /// [`Outcome::with_time`]; otherwise each puzzle gets an equal share.
    fn solve_batch(&mut self, puzzles: &[Puzzle], limits: &Limits, outcomes: &mut Vec<Outcome>) {
        solve_each(self, &mut Stopwatch::start(WaitClock::RunQueue), puzzles, limits, outcomes);
    }
}

/// Appends each puzzle's outcome, with a time of its own.
pub fn solve_each(
    solver: &mut (impl Solver + ?Sized),
    watch: &mut Stopwatch,
    puzzles: &[Puzzle],
    limits: &Limits,
    outcomes: &mut Vec<Outcome>,
) {
    for puzzle in puzzles {
        let (outcome, time) = watch.time(|| solver.solve(puzzle, limits));
        outcomes.push(Outcome { timed_alone: true, ..outcome.with_time(time) });
    }
}

/// `solve` for a solver whose real work is in `solve_batch`.
pub fn solve_as_batch(solver: &mut impl Solver, puzzle: &Puzzle, limits: &Limits) -> Outcome {
    let mut outcomes = Vec::with_capacity(1);
    solver.solve_batch(std::slice::from_ref(puzzle), limits, &mut outcomes);
    outcomes.pop().unwrap_or_else(|| Outcome::failed("it gave no outcome"))
}
