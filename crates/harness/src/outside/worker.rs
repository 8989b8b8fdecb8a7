//! The driver's side of the worker protocol: one long-lived process, started again after an error.

use std::time::{Duration, Instant};

use messages::words::{excerpt, grouped};
use solver::grid::Puzzle;
use solver::{Limits, Stop};

use super::observations::{Log, Topic};
use super::protocol::{self, GREETING};
use super::supervisor::{Attempt, AttemptError};
use crate::process::usage::waiting_in;
use crate::process::{Printed, Process, ProcessError, Program, Streams};
use crate::timing::{Outcome, RunReport, SHORTEST_WITH_WAIT, Usage};

pub struct Worker {
    pub program: Program,
    pub timeout: Duration,
    pub count_only: bool,
    /// A library's count is cut to the limit.
    pub is_library: bool,
    pub log: Log,
    pub process: Option<Process>,
    pub failed_starts: u32,
}

impl Worker {
    pub fn start(&self, stop: &Stop) -> Result<Process, ProcessError> {
        let mut process = self.program.start(Streams::Pipes)?;
        // Starting up is not a puzzle, so a short timeout must not cut it off.
        match process.next_line(process.started + super::trial_time_limit(self.timeout), stop)? {
            Printed::Line(line) if line == GREETING => {
                let (time, tree) = (process.started.elapsed(), process.tree());
                self.log
                    .started_in(time - waiting_in(time, tree.busiest_since(&Default::default())));
                Ok(process)
            }
            Printed::Line(line) => Err(ProcessError::Broken(format!(
                "it broke the protocol: it began with `{}`, not `{GREETING}`",
                excerpt(&line)
            ))),
            Printed::End => Err(process.ended("ended before its greeting")),
            Printed::Nothing => Err(ProcessError::Broken(format!(
                "it did not say `{GREETING}` in time; does it flush its output?"
            ))),
        }
    }

    fn request(
        &mut self,
        mut process: Process,
        puzzles: &[Puzzle],
        limits: &Limits,
        outcomes: &mut Vec<Outcome>,
        report: &mut RunReport,
    ) -> Result<(), ProcessError> {
        let (before, start, first) = (process.tree(), Instant::now(), outcomes.len());
        process.resume();
        process.send(&protocol::request(puzzles, limits));
        for _ in puzzles {
            outcomes.push(self.reply(&mut process, limits)?);
        }
        if process.has_unread_output() {
            outcomes.truncate(first);
            return Err(ProcessError::Broken(
                "it broke the protocol with more lines than puzzles".into(),
            ));
        }
        let wall = start.elapsed();
        process.pause();
        let after = process.tree();
        self.log.used_memory(after.peak_memory());
        self.process = Some(process);
        let said = total_time(&outcomes[first..], Duration::ZERO);
        let usage = after.busiest_since(&before);
        self.log.used_cores(after.cpu_since(&before), wall);
        report.process_time += usage.running.max(said.min(wall).saturating_sub(usage.waiting));
        report.suspected_wait += suspected_wait(&outcomes[first..], wall, usage);
        Ok(())
    }

    /// One that has never greeted, and now fails to again, never will.
    fn note_failed_start(&mut self, error: &ProcessError) {
        self.failed_starts += 1;
        if self.failed_starts > 1 && self.log.lock().startup.is_none() {
            self.log.give_up(error.clone());
        }
    }

    fn reply(&self, process: &mut Process, limits: &Limits) -> Result<Outcome, ProcessError> {
        let line = match process.next_line(Instant::now() + self.timeout, &limits.stop)? {
            Printed::Line(line) => line,
            Printed::End => return Err(process.ended("ended")),
            Printed::Nothing => return Err(ProcessError::Timeout(self.timeout)),
        };
        let broken = || {
            ProcessError::Broken(format!(
                "it broke the protocol with the line `{}`",
                excerpt(&line)
            ))
        };
        let outcome = protocol::parse_reply(&line).ok_or_else(broken)?;
        if outcome.solutions > limits.max_solutions() {
            let (claimed, limit) = (grouped(outcome.solutions), grouped(limits.max_solutions()));
            let remark = format!(
                "it claimed {claimed} solutions, more than the limit of {limit}; it must stop at the limit"
            );
            self.log.remark(Topic::OverLimit, remark);
        }
        let solutions = if self.is_library {
            outcome.solutions.min(limits.max_solutions())
        } else {
            outcome.solutions
        };
        Ok(Outcome {
            solutions,
            solution: outcome.solution.filter(|_| !self.count_only),
            ..outcome
        })
    }
}

/// How much of the times that a worker reported is waiting for a core.
fn suspected_wait(outcomes: &[Outcome], wall: Duration, usage: Usage) -> Duration {
    let said = total_time(outcomes, Duration::ZERO);
    // Times that add up to more than went by are not from the wall clock.
    if said > wall {
        return Duration::ZERO;
    }
    waiting_in(said, usage).min(total_time(outcomes, SHORTEST_WITH_WAIT))
}

/// Of the puzzles that took at least `shortest`.
fn total_time(outcomes: &[Outcome], shortest: Duration) -> Duration {
    let times = outcomes.iter().filter_map(|outcome| outcome.time_ns).map(Duration::from_nanos);
    times.filter(|&time| time >= shortest).fold(Duration::ZERO, Duration::saturating_add)
}

impl Attempt for Worker {
    fn attempt(
        &mut self,
        puzzles: &[Puzzle],
        limits: &Limits,
        outcomes: &mut Vec<Outcome>,
        report: &mut RunReport,
    ) -> Result<(), AttemptError> {
        let process = self.process.take().map_or_else(|| self.start(&limits.stop), Ok);
        let process = process
            .inspect_err(|error| self.note_failed_start(error))
            .map_err(AttemptError::OfNext)?;
        self.request(process, puzzles, limits, outcomes, report).map_err(AttemptError::OfAny)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_wait_is_taken_only_from_times_that_could_hold_one() {
        let micros = Duration::from_micros;
        let usage = Usage { running: micros(10), waiting: micros(500) };
        let wait_in = |each| {
            let outcomes = vec![Outcome::default().with_time(micros(each)); 10];
            suspected_wait(&outcomes, micros(2000), usage)
        };
        assert_eq!([2, 100, 300].map(wait_in), [0, 500, 0].map(micros));
    }
}
