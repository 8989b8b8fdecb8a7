//! The driver's side of the worker protocol: one long-lived process, started again after trouble.

use std::time::Duration;

use super::process::{Process, Program, Trouble};
use super::protocol::{self, GREETING};
use super::supervisor::Attempt;
use crate::grid::Puzzle;
use crate::solver::{Limits, Outcome, Stop};
use crate::words::excerpt;

pub struct Worker {
    program: Program,
    timeout: Duration,
    process: Option<Process>,
}

pub fn greet(program: &Program, timeout: Duration) -> Result<(), Trouble> {
    start(program, timeout, &Stop::default()).map(drop)
}

fn start(program: &Program, timeout: Duration, stop: &Stop) -> Result<Process, Trouble> {
    let mut process = program.start()?;
    // Starting up is not a puzzle, so a short timeout must not cut it off.
    match process.next_line(timeout.max(Duration::from_secs(2)), stop) {
        Ok(Some(line)) if line == GREETING => Ok(process),
        Ok(Some(line)) => Err(Trouble::Broken(format!(
            "it broke the protocol: it began with `{}`, not `{GREETING}`",
            excerpt(&line)
        ))),
        Ok(None) => Err(process.ended("ended before its greeting")),
        Err(Trouble::Timeout(_)) => Err(Trouble::Broken(format!(
            "it did not say `{GREETING}` in time; does it flush its output?"
        ))),
        Err(trouble) => Err(trouble),
    }
}

impl Worker {
    pub fn new(program: Program, timeout: Duration) -> Self {
        Self { program, timeout, process: None }
    }
}

impl Attempt for Worker {
    fn attempt(
        &mut self,
        puzzles: &[Puzzle],
        limits: &Limits,
        outcomes: &mut Vec<Outcome>,
    ) -> Result<(), Trouble> {
        let mut process = match self.process.take() {
            Some(process) => process,
            None => start(&self.program, self.timeout, &limits.stop)?,
        };
        process.resume();
        process.send(protocol::request(puzzles, limits), false);
        let first = outcomes.len();
        for _ in puzzles {
            let line = process
                .next_line(self.timeout, &limits.stop)?
                .ok_or_else(|| process.ended("ended"))?;
            let broken = || {
                Trouble::Broken(format!("it broke the protocol with the line `{}`", excerpt(&line)))
            };
            outcomes.push(protocol::parse_reply(&line).ok_or_else(broken)?);
        }
        if process.has_unread_output() {
            outcomes.truncate(first);
            return Err(Trouble::Broken(
                "it broke the protocol with more lines than puzzles".into(),
            ));
        }
        process.pause();
        self.process = Some(process);
        Ok(())
    }
}
