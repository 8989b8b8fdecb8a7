//! Finds the puzzle that an outside solver failed on, and carries on with the rest.

use std::sync::{Arc, OnceLock};
use std::time::Duration;

use super::process::ProcessError;
use crate::grid::Puzzle;
use crate::solver::{Ending, Limits, Outcome, Timing};
use crate::timing::{Runner, Waits, warm_up};

/// After this many failures in a row, the solver has to show that it can solve anything at all.
const FAILURES_BEFORE_DOUBT: u32 = 3;

pub trait Attempt {
    const TIMING: Timing;

    /// Appends an outcome for each puzzle, and returns the waiting that is probably in their times.
    /// After an error, it appends only those answered before it.
    fn attempt(
        &mut self,
        puzzles: &[Puzzle],
        limits: &Limits,
        outcomes: &mut Vec<Outcome>,
    ) -> Result<Duration, ProcessError>;
}

pub struct Supervisor<A> {
    solver: A,
    failures_in_a_row: u32,
    given_up: Arc<OnceLock<ProcessError>>,
    /// How long to warm up each new process, if it is timed and can be warmed up.
    warmup: Option<Duration>,
    is_cold: bool,
    suspected: Duration,
}

impl<A: Attempt> Supervisor<A> {
    pub fn new(solver: A, given_up: Arc<OnceLock<ProcessError>>) -> Self {
        Self {
            solver,
            failures_in_a_row: 0,
            given_up,
            warmup: None,
            is_cold: true,
            suspected: Duration::ZERO,
        }
    }

    /// An error ends the process, so the one after it is warmed up again.
    fn attempt(
        &mut self,
        puzzles: &[Puzzle],
        limits: &Limits,
        outcomes: &mut Vec<Outcome>,
    ) -> Result<(), ProcessError> {
        self.warm_up_if_cold(limits);
        let suspected = self.solver.attempt(puzzles, limits, outcomes);
        self.suspected += suspected.inspect_err(|_| self.is_cold = true)?;
        Ok(())
    }

    /// A failure here is not the dataset's, so it only ends the warming up.
    fn warm_up_if_cold(&mut self, limits: &Limits) {
        let is_cold = std::mem::take(&mut self.is_cold);
        let Some(time) = self.warmup.filter(|_| is_cold) else { return };
        warm_up(time, limits, |puzzles, limits| {
            let result = self.solver.attempt(puzzles, limits, &mut Vec::new());
            result.inspect_err(|_| self.warmup = None).is_ok()
        });
    }

    fn is_over(&self, limits: &Limits) -> bool {
        self.given_up.get().is_some() || limits.stop.requested()
    }

    /// Output may have been buffered, so the first puzzle without an answer need not be the culprit.
    /// The suspects go one at a time, until one fails.
    fn find_culprit(
        &mut self,
        suspects: &[Puzzle],
        error: ProcessError,
        limits: &Limits,
        outcomes: &mut Vec<Outcome>,
    ) {
        let first = outcomes.len();
        for puzzle in suspects.chunks(1) {
            if self.is_over(limits) {
                return;
            }
            if let Err(error) = self.attempt(puzzle, limits, outcomes) {
                return self.fail(&error, limits, outcomes);
            }
            self.failures_in_a_row = 0;
        }
        // Many slow puzzles can add up to a timeout, but a crash is a failure even if it will not repeat.
        if let ProcessError::Broken(cause) = error {
            outcomes[first] = Outcome::failed(&format!("{cause}, in a batch from this puzzle on"));
        }
    }

    fn fail(&mut self, error: &ProcessError, limits: &Limits, outcomes: &mut Vec<Outcome>) {
        let cause = error.to_string();
        outcomes.push(match *error {
            ProcessError::Timeout(used) => Outcome {
                ending: Ending::TimedOut(cause.into()),
                ..Outcome::new(0, None).with_time(used)
            },
            ProcessError::Broken(_) => Outcome::failed(&cause),
        });
        self.failures_in_a_row += 1;
        if self.failures_in_a_row == FAILURES_BEFORE_DOUBT && !self.is_over(limits) {
            self.failures_in_a_row = 0;
            if let Err(error) = self.solver.attempt(&[easiest_puzzle()], limits, &mut Vec::new()) {
                self.given_up.get_or_init(|| error);
            }
        }
    }
}

impl<A: Attempt> Runner for Supervisor<A> {
    fn timing(&self) -> Timing {
        A::TIMING
    }

    fn warm_up(&mut self, time: Duration, limits: &Limits) {
        // A program that starts anew for each batch keeps nothing but its files in the cache.
        self.warmup = Some(time).filter(|_| A::TIMING != Timing::Batch);
        self.warm_up_if_cold(limits);
    }

    fn run(&mut self, puzzles: &[Puzzle], limits: &Limits, outcomes: &mut Vec<Outcome>) -> Waits {
        outcomes.clear();
        while outcomes.len() < puzzles.len() && !self.is_over(limits) {
            let before = outcomes.len();
            let rest = &puzzles[before..];
            let result = self.attempt(rest, limits, outcomes);
            if outcomes.len() > before {
                self.failures_in_a_row = 0;
            }
            match result {
                Ok(()) => {}
                Err(error) if rest.len() == 1 => self.fail(&error, limits, outcomes),
                Err(error) => {
                    self.find_culprit(&rest[outcomes.len() - before..], error, limits, outcomes)
                }
            }
        }
        outcomes.resize_with(puzzles.len(), || match self.given_up.get() {
            Some(error) => {
                Outcome::failed(&format!("it was given up on, as it fails on everything: {error}"))
            }
            None => Outcome::failed("the run was stopped"),
        });
        Waits { suspected: std::mem::take(&mut self.suspected), ..Waits::default() }
    }
}

/// A full grid but for its first cell.
fn easiest_puzzle() -> Puzzle {
    let digit = |cell: usize| ((cell / 9 * 3 + cell / 27 + cell) % 9) as u8 + 1;
    Puzzle(std::array::from_fn(|cell| if cell == 0 { 0 } else { digit(cell) }))
}
