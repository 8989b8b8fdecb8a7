//! Our solvers behind the library's traits.

use harness::driver::machine;
use harness::timing::{self, Runner};
use harness::variant::Variant;
use results::record::Timing;
use solver::grid;

use crate::{AnyPuzzle, AnySolver, Error, Limits, Outcome, Puzzle, Solver};

/// The built-in solver with this name: an engine such as `lanes` or `band`, or a variant of the
/// search model such as `mrv+singles+locked`.
pub fn solver(name: &str) -> Result<Box<dyn Solver>, Error> {
    Ok(Box::new(BuiltIn::named(name)?))
}

/// As [`solver()`], for puzzles of every kind. `lanes` and `band` take only 9×9
/// with no regions, extra units or cages: for others they give an outcome with no solutions and no node count.
pub fn any_solver(name: &str) -> Result<Box<dyn AnySolver>, Error> {
    Ok(Box::new(BuiltIn::named(name)?))
}

struct BuiltIn {
    runner: timing::BuiltIn,
    /// These two keep their room from batch to batch.
    puzzles: Vec<grid::Puzzle>,
    outcomes: Vec<timing::Outcome>,
}

impl BuiltIn {
    fn named(name: &str) -> Result<Self, Error> {
        machine::apply_simd_variable().map_err(Error::new)?;
        let runner = Variant::built_in(name).map_err(Error::new)?.built_in_runner();
        Ok(Self {
            runner: runner.expect("it is built in"),
            puzzles: Vec::new(),
            outcomes: Vec::new(),
        })
    }

    fn run(
        &mut self,
        puzzles: impl Iterator<Item = grid::Puzzle>,
        limits: &Limits,
        outcomes: &mut Vec<Outcome>,
    ) {
        self.puzzles.clear();
        self.puzzles.extend(puzzles);
        self.runner.run(&self.puzzles, &limits.0, &mut self.outcomes);
        let timed_alone =
            self.puzzles.iter().any(|puzzle| self.runner.timing(puzzle.kind()) == Timing::Each);
        outcomes.extend(self.outcomes.iter().map(|outcome| {
            let mut outcome = Outcome::wrap(outcome.clone());
            outcome.timed_alone = timed_alone;
            outcome
        }));
    }
}

impl Solver for BuiltIn {
    fn solve(&mut self, puzzle: &Puzzle, limits: &Limits) -> Outcome {
        Outcome::wrap(self.runner.solve(&puzzle.0.into(), &limits.0))
    }

    fn solve_batch(&mut self, puzzles: &[Puzzle], limits: &Limits, outcomes: &mut Vec<Outcome>) {
        self.run(puzzles.iter().map(|puzzle| puzzle.0.into()), limits, outcomes);
    }
}

impl AnySolver for BuiltIn {
    fn solve(&mut self, puzzle: &AnyPuzzle, limits: &Limits) -> Outcome {
        Outcome::wrap(self.runner.solve(&puzzle.0, &limits.0))
    }

    fn solve_batch(&mut self, puzzles: &[AnyPuzzle], limits: &Limits, outcomes: &mut Vec<Outcome>) {
        self.run(puzzles.iter().map(|puzzle| puzzle.0.clone()), limits, outcomes);
    }
}
