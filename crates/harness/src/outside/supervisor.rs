//! Finds the puzzle that an outside solver failed on, and carries on with the rest.

use std::time::Duration;

use messages::words::counted;
use results::record::Timing;
use solver::Limits;
use solver::grid::{Kind, Puzzle};

use super::observations::{Log, Topic};
use super::suspension::Suspension;
use crate::process::ProcessError;
use crate::timing::{Ending, Outcome, RunReport, Runner, warm_up};

/// After this many failures in a row, the solver has to show that it can solve anything at all.
const FAILURES_BEFORE_DOUBT: u32 = 3;
const FEW_SUSPECTS: usize = 16;

pub trait Attempt {
    fn timing(&self) -> Timing {
        Timing::Each
    }

    /// If not, it is started anew for each attempt.
    fn stays_alive(&self) -> bool {
        true
    }

    /// As `Runner::call`.
    fn call(&mut self, _: &[Puzzle], _: &Limits, _: &mut Vec<Outcome>) -> Option<RunReport> {
        None
    }

    /// Appends an outcome for each puzzle. After an error, only for those answered before it.
    fn attempt(
        &mut self,
        puzzles: &[Puzzle],
        limits: &Limits,
        outcomes: &mut Vec<Outcome>,
        report: &mut RunReport,
    ) -> Result<(), AttemptError>;
}

pub enum AttemptError {
    /// The first puzzle without an outcome caused it.
    OfNext(ProcessError),
    /// Any of those without one may have, as output can be buffered.
    OfAny(ProcessError),
}

pub struct Supervisor {
    solver: Box<dyn Attempt>,
    is_pure: bool,
    log: Log,
    failures_in_a_row: u32,
    /// How long to warm up each new process, if it is timed and can be warmed up.
    warmup: Option<Duration>,
    /// The kind of the latest puzzles.
    kind: Kind,
    is_cold: bool,
    report: RunReport,
    suspension: Suspension,
}

impl Supervisor {
    pub fn new(solver: Box<dyn Attempt>, is_pure: bool, log: Log) -> Self {
        Self {
            solver,
            is_pure,
            log,
            failures_in_a_row: 0,
            warmup: None,
            kind: Kind::CLASSIC,
            is_cold: true,
            report: RunReport::default(),
            suspension: Suspension::watch(),
        }
    }

    /// An error ends the process, so the one after it is warmed up again.
    fn attempt(
        &mut self,
        puzzles: &[Puzzle],
        limits: &Limits,
        outcomes: &mut Vec<Outcome>,
    ) -> Result<(), AttemptError> {
        self.warm_up_if_cold(limits);
        let (before, report) = (outcomes.len(), self.report);
        self.suspension.happened();
        let result = self.solver.attempt(puzzles, limits, outcomes, &mut self.report);
        self.is_cold = result.is_err();
        // Our clock ran on, so the times and any time-out are false.
        if self.suspension.happened() && !self.is_over(limits) {
            outcomes.truncate(before);
            self.report = report;
            return self.attempt(puzzles, limits, outcomes);
        }
        if outcomes.len() > before {
            self.failures_in_a_row = 0;
        }
        if let Err(AttemptError::OfNext(error) | AttemptError::OfAny(error)) = &result {
            self.stop_if_ours(error, limits);
        }
        result
    }

    fn stop_if_ours(&self, error: &ProcessError, limits: &Limits) {
        if matches!(error, ProcessError::Ours(_)) {
            self.log.give_up(error.clone());
            limits.stop.request();
        }
    }

    /// A failure here is not the dataset's, so it only ends the warming up.
    fn warm_up_if_cold(&mut self, limits: &Limits) {
        let is_cold = std::mem::take(&mut self.is_cold);
        let Some(time) = self.warmup.filter(|_| is_cold && !self.is_over(limits)) else { return };
        warm_up(self.kind, time, limits, |puzzles, limits| {
            let result =
                self.solver.attempt(puzzles, limits, &mut Vec::new(), &mut RunReport::default());
            result.inspect_err(|_| self.warmup = None).is_ok()
        });
    }

    fn is_over(&self, limits: &Limits) -> bool {
        self.log.lock().given_up.is_some() || limits.stop.requested()
    }

    /// False if there was an error. Outcomes then go at least as far as the puzzle that caused it.
    fn attempt_or_blame(
        &mut self,
        puzzles: &[Puzzle],
        limits: &Limits,
        outcomes: &mut Vec<Outcome>,
    ) -> bool {
        let first = outcomes.len();
        match self.attempt(puzzles, limits, outcomes) {
            Ok(()) => return true,
            Err(AttemptError::OfAny(error)) if puzzles.len() > 1 => {
                self.find_culprit(&puzzles[outcomes.len() - first..], error, limits, outcomes);
            }
            Err(AttemptError::OfNext(error) | AttemptError::OfAny(error)) => {
                self.fail(&error, limits, outcomes)
            }
        }
        false
    }

    /// The suspects go in smaller batches, and at last one at a time, until one fails.
    fn find_culprit(
        &mut self,
        suspects: &[Puzzle],
        error: ProcessError,
        limits: &Limits,
        outcomes: &mut Vec<Outcome>,
    ) {
        let first = outcomes.len();
        let length = if suspects.len() <= FEW_SUSPECTS { 1 } else { suspects.len().isqrt() };
        for part in suspects.chunks(length) {
            if self.is_over(limits) || !self.attempt_or_blame(part, limits, outcomes) {
                return;
            }
        }
        // Many slow puzzles can add up to a timeout, but a crash is a failure even if it will not
        // repeat.
        if let ProcessError::Broken(cause) = error {
            outcomes[first] = Outcome::failed(&format!("{cause}, in a batch from this puzzle on"));
        } else if self.solver.timing() == Timing::Batch {
            let puzzles = counted(suspects.len() as u64, "puzzle");
            let remark = format!(
                "it took so long over {puzzles} that it was stopped, and they were timed in smaller batches; raise --timeout"
            );
            self.log.remark(Topic::Retry, remark);
        }
    }

    fn fail(&mut self, error: &ProcessError, limits: &Limits, outcomes: &mut Vec<Outcome>) {
        let cause = error.to_string();
        outcomes.push(match *error {
            ProcessError::Timeout(used) => Outcome {
                ending: Ending::TimedOut(cause.into()),
                ..Outcome::default().with_time(used)
            },
            _ => Outcome::failed(&cause),
        });
        self.failures_in_a_row += 1;
        if self.failures_in_a_row == FAILURES_BEFORE_DOUBT && !self.is_over(limits) {
            self.failures_in_a_row = 0;
            let trivial = [Puzzle::trivial(self.kind, 0)];
            let result =
                self.solver.attempt(&trivial, limits, &mut Vec::new(), &mut RunReport::default());
            if let Err(AttemptError::OfNext(error) | AttemptError::OfAny(error)) = result {
                self.stop_if_ours(&error, limits);
                self.log.give_up(error);
            }
        }
    }
}

impl Runner for Supervisor {
    fn timing(&self, _: Kind) -> Timing {
        self.solver.timing()
    }

    fn is_pure(&self) -> bool {
        self.is_pure
    }

    fn call(
        &mut self,
        puzzles: &[Puzzle],
        limits: &Limits,
        outcomes: &mut Vec<Outcome>,
    ) -> Option<RunReport> {
        while !self.is_over(limits) {
            self.suspension.happened();
            let report = self.solver.call(puzzles, limits, outcomes);
            if !self.suspension.happened() {
                return report;
            }
        }
        None
    }

    fn warm_up(&mut self, kind: Kind, time: Duration, _: &Limits) {
        (self.kind, self.is_cold) = (kind, true);
        // A program that starts anew for each call keeps nothing but its files in the cache.
        self.warmup = Some(time).filter(|_| self.solver.stays_alive());
    }

    fn run(
        &mut self,
        puzzles: &[Puzzle],
        limits: &Limits,
        outcomes: &mut Vec<Outcome>,
    ) -> RunReport {
        outcomes.clear();
        self.kind = puzzles.first().map_or(self.kind, Puzzle::kind);
        while outcomes.len() < puzzles.len() && !self.is_over(limits) {
            self.attempt_or_blame(&puzzles[outcomes.len()..], limits, outcomes);
        }
        if outcomes.len() < puzzles.len() {
            let cause = match &self.log.lock().given_up {
                Some(error) => format!("it was given up on, as it fails on everything: {error}"),
                None => "the run was stopped".to_owned(),
            };
            outcomes.resize(puzzles.len(), Outcome::failed(&cause));
        }
        std::mem::take(&mut self.report)
    }
}
