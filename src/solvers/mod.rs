//! The two solver traits: one for classic puzzles, and one for every kind.

mod built_in;
mod custom;

pub use built_in::{any_solver, solver};

pub(crate) use custom::Custom;
use harness::timing::{Stopwatch, WaitClock};

use crate::{AnyPuzzle, Limits, Outcome, Puzzle};

/// A solver of classic 9×9 Sudoku. Implement it to measure your own beside the built-in ones, with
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
        time_each(puzzles, outcomes, |puzzle| self.solve(puzzle, limits));
    }
}

/// A solver for every kind. Implement it to measure your own, with
/// [`Plan::any_solver`](crate::Plan::any_solver). Each thread gets an instance of its own.
pub trait AnySolver {
    /// As [`Solver::solve`]. Give the first solution with [`Outcome::with_digits`].
    fn solve(&mut self, puzzle: &AnyPuzzle, limits: &Limits) -> Outcome;

    /// As [`Solver::solve_batch`].
    fn solve_batch(&mut self, puzzles: &[AnyPuzzle], limits: &Limits, outcomes: &mut Vec<Outcome>) {
        time_each(puzzles, outcomes, |puzzle| self.solve(puzzle, limits));
    }
}

fn time_each<P>(puzzles: &[P], outcomes: &mut Vec<Outcome>, mut solve: impl FnMut(&P) -> Outcome) {
    let mut watch = Stopwatch::start(WaitClock::RunQueue);
    for puzzle in puzzles {
        let (outcome, time) = watch.time(|| solve(puzzle));
        let mut outcome = outcome.with_time(time);
        outcome.timed_alone = true;
        outcomes.push(outcome);
    }
}
