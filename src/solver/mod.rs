//! What every solver has in common: puzzles and limits in, outcomes out.

mod limits;
mod outcome;
mod tracker;

use std::time::Instant;

use serde::{Deserialize, Serialize};

pub use limits::{Limits, Stop};
pub use outcome::{Ending, Outcome};
pub use tracker::{Halt, Tracker};

use crate::grid::Puzzle;

/// A Sudoku solver. Implement it to measure your own beside the built-in ones, with
/// [`Plan::solver`](crate::Plan::solver). Each thread gets an instance of its own.
pub trait Solver {
    /// Searches until it has found `limits.max_solutions()` solutions, or there are no more.
    fn solve(&mut self, puzzle: &Puzzle, limits: &Limits) -> Outcome;

    /// Appends an outcome for each puzzle, in order, with its time.
    ///
    /// The default reads the clock around each call of [`solve`](Self::solve). A solver that works
    /// on many puzzles at once overrides it, and shares out its time with [`Outcome::with_time`].
    fn solve_batch(&mut self, puzzles: &[Puzzle], limits: &Limits, outcomes: &mut Vec<Outcome>) {
        for puzzle in puzzles {
            let start = Instant::now();
            let outcome = self.solve(puzzle, limits);
            outcomes.push(outcome.with_time(start.elapsed()));
        }
    }
}

/// How a variant's time for one puzzle comes about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Timing {
    /// A clock around every puzzle.
    Each,
    /// A batch's time, split by how long each puzzle held a lane.
    Shared,
    /// A batch's time, split evenly. It says nothing about single puzzles.
    Batch,
}

impl Timing {
    pub fn name(self) -> &'static str {
        match self {
            Self::Each => "each",
            Self::Shared => "shared",
            Self::Batch => "batch",
        }
    }
}

/// `solve` for a solver whose real work is in `solve_batch`.
pub fn solve_as_batch(solver: &mut impl Solver, puzzle: &Puzzle, limits: &Limits) -> Outcome {
    let mut outcomes = Vec::with_capacity(1);
    solver.solve_batch(std::slice::from_ref(puzzle), limits, &mut outcomes);
    outcomes.pop().unwrap_or_else(|| Outcome::failed("it gave no outcome"))
}
