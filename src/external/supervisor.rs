//! Finds the puzzle that an outside solver failed on, and carries on with the rest.

use std::sync::{Arc, OnceLock};

use super::process::Trouble;
use crate::grid::Puzzle;
use crate::solver::{Limits, Outcome, Solver, solve_as_batch};

/// After this many failures in a row, the solver has to show that it can solve anything at all.
const FAILURES_BEFORE_DOUBT: u32 = 3;

pub trait Attempt {
    /// Appends an outcome for each puzzle. After trouble, only for those answered before it.
    fn attempt(
        &mut self,
        puzzles: &[Puzzle],
        limits: &Limits,
        outcomes: &mut Vec<Outcome>,
    ) -> Result<(), Trouble>;
}

pub struct Supervisor<A> {
    solver: A,
    failures_in_a_row: u32,
    given_up: Arc<OnceLock<Trouble>>,
}

impl<A: Attempt> Supervisor<A> {
    pub fn new(solver: A, given_up: Arc<OnceLock<Trouble>>) -> Self {
        Self { solver, failures_in_a_row: 0, given_up }
    }

    fn is_over(&self, limits: &Limits) -> bool {
        self.given_up.get().is_some() || limits.stop.requested()
    }

    /// Output may have been buffered, so the first puzzle without an answer need not be the culprit.
    /// The suspects go one at a time, until one fails.
    fn find_culprit(
        &mut self,
        suspects: &[Puzzle],
        trouble: Trouble,
        limits: &Limits,
        outcomes: &mut Vec<Outcome>,
    ) {
        let first = outcomes.len();
        for puzzle in suspects.chunks(1) {
            if self.is_over(limits) {
                return;
            }
            if let Err(trouble) = self.solver.attempt(puzzle, limits, outcomes) {
                return self.fail(&trouble, limits, outcomes);
            }
            self.failures_in_a_row = 0;
        }
        // Many slow puzzles can add up to a timeout, but a crash is a failure even if it will not repeat.
        if let Trouble::Broken(cause) = trouble {
            outcomes[first] = Outcome::failed(&format!("{cause}, in a batch from this puzzle on"));
        }
    }

    fn fail(&mut self, trouble: &Trouble, limits: &Limits, outcomes: &mut Vec<Outcome>) {
        outcomes.push(Outcome::failed(&trouble.to_string()));
        self.failures_in_a_row += 1;
        if self.failures_in_a_row == FAILURES_BEFORE_DOUBT && !self.is_over(limits) {
            self.failures_in_a_row = 0;
            if let Err(trouble) = self.solver.attempt(&[easiest_puzzle()], limits, &mut Vec::new())
            {
                self.given_up.get_or_init(|| trouble);
            }
        }
    }
}

impl<A: Attempt> Solver for Supervisor<A> {
    fn solve(&mut self, puzzle: &Puzzle, limits: &Limits) -> Outcome {
        solve_as_batch(self, puzzle, limits)
    }

    fn solve_batch(&mut self, puzzles: &[Puzzle], limits: &Limits, outcomes: &mut Vec<Outcome>) {
        let first = outcomes.len();
        while outcomes.len() - first < puzzles.len() && !self.is_over(limits) {
            let before = outcomes.len();
            let rest = &puzzles[before - first..];
            let result = self.solver.attempt(rest, limits, outcomes);
            if outcomes.len() > before {
                self.failures_in_a_row = 0;
            }
            match result {
                Ok(()) => {}
                Err(trouble) if rest.len() == 1 => self.fail(&trouble, limits, outcomes),
                Err(trouble) => {
                    self.find_culprit(&rest[outcomes.len() - before..], trouble, limits, outcomes)
                }
            }
        }
        outcomes.resize_with(first + puzzles.len(), || match self.given_up.get() {
            Some(trouble) => Outcome::failed(&format!(
                "it was given up on, as it fails on everything: {trouble}"
            )),
            None => Outcome::failed("the run was stopped"),
        });
    }
}

/// A full grid but for its first cell.
fn easiest_puzzle() -> Puzzle {
    let digit = |cell: usize| ((cell / 9 * 3 + cell / 27 + cell) % 9) as u8 + 1;
    Puzzle(std::array::from_fn(|cell| if cell == 0 { 0 } else { digit(cell) }))
}
