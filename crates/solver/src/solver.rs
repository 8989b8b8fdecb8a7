//! What every solver has in common: puzzles and limits in, answers out.

use crate::Limits;
use crate::grid::{Puzzle, Solution};

pub trait Solver {
    /// Searches until it has found `limits.max_solutions()` solutions, or there are no more.
    fn solve(&mut self, puzzle: &Puzzle, limits: &Limits) -> Answer;

    /// Gives the receiver one answer for each puzzle, in any order.
    fn solve_batch(&mut self, puzzles: &[Puzzle], limits: &Limits, receiver: &mut dyn Receiver) {
        for (at, puzzle) in puzzles.iter().enumerate() {
            receiver.finish_alone(at, 0, &mut || self.solve(puzzle, limits));
        }
    }

    /// The answers of `solve_batch`, in the order of the puzzles.
    fn solve_all(&mut self, puzzles: &[Puzzle], limits: &Limits) -> Vec<Answer> {
        let mut answers = vec![Answer::UNSUPPORTED; puzzles.len()];
        self.solve_batch(puzzles, limits, &mut answers);
        answers
    }
}

/// Takes the answers of a batch, and learns how the work was divided, so that it can time each puzzle.
///
/// `at` is a position in the batch. A *round* is a step of work that several puzzles share.
pub trait Receiver {
    /// The puzzle was answered within so many rounds.
    fn accept(&mut self, at: usize, rounds: u64, answer: Answer);

    /// After so many rounds, `search` works on this puzzle alone. It must be called once.
    fn finish_alone(&mut self, at: usize, rounds: u64, search: &mut dyn FnMut() -> Answer) {
        self.accept(at, rounds, search());
    }
}

impl Receiver for Vec<Answer> {
    fn accept(&mut self, at: usize, _rounds: u64, answer: Answer) {
        self[at] = answer;
    }
}

/// What a search found for one puzzle, and how much searching that took.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Answer {
    /// How many solutions were found, up to the solution limit.
    pub solutions: u64,
    /// The first solution that was found.
    pub solution: Option<Solution>,
    pub nodes: u64,
    pub guesses: u64,
    pub ending: Ending,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    Finished,
    /// The search reached the node cap or was asked to stop, so there may be more solutions.
    Capped,
    /// The solver does not take this kind of puzzle.
    Unsupported,
}

impl Answer {
    pub const UNSUPPORTED: Self =
        Self { solutions: 0, solution: None, nodes: 0, guesses: 0, ending: Ending::Unsupported };

    /// The digits of the first solution, in reading order.
    pub fn digits(&self) -> Option<&[u8]> {
        self.solution.as_ref().map(Solution::digits)
    }

    #[inline]
    pub fn is_capped(&self) -> bool {
        self.ending == Ending::Capped
    }
}
