//! The solver trait, and our own solvers behind it.

use harness::machine;
use harness::timing::{self, Runner, Stopwatch, WaitClock};
use harness::variant::Variant;
use results::record::Timing;
use solver::grid;

use crate::{Error, Limits, Outcome, Puzzle};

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
        let mut watch = Stopwatch::start(WaitClock::RunQueue);
        for puzzle in puzzles {
            let (outcome, time) = watch.time(|| self.solve(puzzle, limits));
            let mut outcome = outcome.with_time(time);
            outcome.timed_alone = true;
            outcomes.push(outcome);
        }
    }
}

/// The built-in solver with this name: an engine such as `auto` or `lanes`, or a variant of the search
/// model such as `mrv+singles+locked`. `auto` and the model take every kind of puzzle. For a kind that another
/// engine does not take, its outcome has an [`error`](Outcome::error).
pub fn solver(name: &str) -> Result<Box<dyn Solver>, Error> {
    machine::apply_simd_variable()?;
    let runner = Variant::built_in(name)?.built_in_runner().expect("it is built in");
    Ok(Box::new(BuiltIn { runner, puzzles: Vec::new(), outcomes: Vec::new() }))
}

struct BuiltIn {
    runner: timing::BuiltIn,
    /// These two keep their room from batch to batch.
    puzzles: Vec<grid::Puzzle>,
    outcomes: Vec<timing::Outcome>,
}

impl Solver for BuiltIn {
    fn solve(&mut self, puzzle: &Puzzle, limits: &Limits) -> Outcome {
        Outcome::wrap(self.runner.solve(&puzzle.0, limits), false)
    }

    fn solve_batch(&mut self, puzzles: &[Puzzle], limits: &Limits, outcomes: &mut Vec<Outcome>) {
        self.puzzles.clear();
        self.puzzles.extend(puzzles.iter().map(|puzzle| puzzle.0.clone()));
        self.runner.run(&self.puzzles, limits, &mut self.outcomes);
        let timed_alone =
            self.puzzles.iter().any(|puzzle| self.runner.timing(puzzle.kind()) == Timing::Each);
        outcomes.extend(
            self.outcomes.iter().map(|outcome| Outcome::wrap(outcome.clone(), timed_alone)),
        );
    }
}
