//! The driver's side of the worker protocol: one long-lived process, started again after an error.

use std::time::{Duration, Instant};

use super::process::{Process, ProcessError, Program};
use super::protocol::{self, GREETING};
use super::supervisor::Attempt;
use super::usage::waiting_in;
use crate::grid::Puzzle;
use crate::solver::{Limits, Outcome, Stop, Timing};
use crate::words::excerpt;

pub struct Worker {
    program: Program,
    timeout: Duration,
    process: Option<Process>,
}

pub fn greet(program: &Program, timeout: Duration) -> Result<(), ProcessError> {
    start(program, timeout, &Stop::default()).map(drop)
}

fn start(program: &Program, timeout: Duration, stop: &Stop) -> Result<Process, ProcessError> {
    let mut process = program.start()?;
    // Starting up is not a puzzle, so a short timeout must not cut it off.
    match process.next_line(timeout.max(Duration::from_secs(2)), stop) {
        Ok(Some(line)) if line == GREETING => Ok(process),
        Ok(Some(line)) => Err(ProcessError::Broken(format!(
            "it broke the protocol: it began with `{}`, not `{GREETING}`",
            excerpt(&line)
        ))),
        Ok(None) => Err(process.ended("ended before its greeting")),
        Err(ProcessError::Timeout(_)) => Err(ProcessError::Broken(format!(
            "it did not say `{GREETING}` in time; does it flush its output?"
        ))),
        Err(error) => Err(error),
    }
}

impl Worker {
    pub fn new(program: Program, timeout: Duration) -> Self {
        Self { program, timeout, process: None }
    }
}

impl Attempt for Worker {
    const TIMING: Timing = Timing::Each;

    fn attempt(
        &mut self,
        puzzles: &[Puzzle],
        limits: &Limits,
        outcomes: &mut Vec<Outcome>,
    ) -> Result<Duration, ProcessError> {
        let mut process = match self.process.take() {
            Some(process) => process,
            None => start(&self.program, self.timeout, &limits.stop)?,
        };
        let (before, start) = (process.threads(), Instant::now());
        process.resume();
        process.send(protocol::request(puzzles, limits), false);
        let first = outcomes.len();
        for _ in puzzles {
            let line = process
                .next_line(self.timeout, &limits.stop)?
                .ok_or_else(|| process.ended("ended"))?;
            let broken = || {
                ProcessError::Broken(format!(
                    "it broke the protocol with the line `{}`",
                    excerpt(&line)
                ))
            };
            outcomes.push(protocol::parse_reply(&line).ok_or_else(broken)?);
        }
        if process.has_unread_output() {
            outcomes.truncate(first);
            return Err(ProcessError::Broken(
                "it broke the protocol with more lines than puzzles".into(),
            ));
        }
        let wall = start.elapsed();
        process.pause();
        let usage = process.threads().busiest_since(&before);
        self.process = Some(process);
        let said = outcomes[first..].iter().filter_map(|outcome| outcome.time_ns);
        let said = Duration::from_nanos(said.fold(0, u64::saturating_add));
        // Times that add up to more than went by are not from the wall clock.
        Ok(if said <= wall { waiting_in(said, usage) } else { Duration::ZERO })
    }
}
