//! The trait for solvers of classic puzzles, and the adapters between it and `AnySolver`.

use super::{AnySolver, Limits, Outcome, Stopwatch, WaitClock, solve_each};
use crate::grid::{AnyPuzzle, Puzzle};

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
        let watch = &mut Stopwatch::start(WaitClock::RunQueue);
        solve_each(watch, puzzles, outcomes, |puzzle| self.solve(puzzle, limits));
    }
}

/// A solver of one trait as one of the other. It keeps the room for a batch of the other's puzzles.
pub struct Adapter<S, P> {
    solver: S,
    puzzles: Vec<P>,
}

impl<S, P> Adapter<S, P> {
    pub fn new(solver: S) -> Self {
        Self { solver, puzzles: Vec::new() }
    }
}

impl Solver for Adapter<Box<dyn AnySolver>, AnyPuzzle> {
    fn solve(&mut self, puzzle: &Puzzle, limits: &Limits) -> Outcome {
        self.solver.solve(&(*puzzle).into(), limits)
    }

    fn solve_batch(&mut self, puzzles: &[Puzzle], limits: &Limits, outcomes: &mut Vec<Outcome>) {
        self.puzzles.clear();
        self.puzzles.extend(puzzles.iter().map(|&puzzle| AnyPuzzle::from(puzzle)));
        self.solver.solve_batch(&self.puzzles, limits, outcomes);
    }
}

impl<S: Solver> AnySolver for Adapter<S, Puzzle> {
    fn solve(&mut self, puzzle: &AnyPuzzle, limits: &Limits) -> Outcome {
        super::solve_as_batch(self, puzzle, limits)
    }

    fn solve_batch(&mut self, puzzles: &[AnyPuzzle], limits: &Limits, outcomes: &mut Vec<Outcome>) {
        self.puzzles.clear();
        self.puzzles.extend(puzzles.iter().filter_map(AnyPuzzle::classic));
        if self.puzzles.len() == puzzles.len() {
            self.solver.solve_batch(&self.puzzles, limits, outcomes);
        } else {
            outcomes
                .extend(puzzles.iter().map(|_| Outcome::failed("it takes only classic puzzles")));
        }
    }
}
