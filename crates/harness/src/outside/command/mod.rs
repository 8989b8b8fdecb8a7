//! `cmd:` solvers: programs as their authors wrote them.
//!
//! A trial shows whether a program answers line by line. If so it can stay alive, in a `Dialogue`.
//! Any program can be called for a batch. Either way, a trivial puzzle is sent where the end of an
//! answer would not be clear: its solution marks that place in the output.

mod batch;
mod dialogue;
mod matching;
mod trial;

use std::time::Duration;

use solver::grid::Puzzle;

use super::call::Startup;
use super::observations::Log;
use super::spec::CommandOptions;
use super::supervisor::Attempt;
use crate::process::Program;
use dialogue::Dialogue;

#[derive(Clone)]
pub struct CommandSolver {
    program: Program,
    options: CommandOptions,
    timeout: Duration,
    log: Log,
    /// The trial shows these. If it got a whole call wrong, nothing can be marked in its output.
    answers_each_line: bool,
    has_passed_trial: bool,
    startup: Startup,
}

impl CommandSolver {
    pub fn solver(&self) -> Box<dyn Attempt> {
        match self.answers_each_line {
            true => Box::new(Dialogue { command: self.clone(), conversation: None }),
            false => Box::new(self.clone()),
        }
    }
}

impl CommandOptions {
    /// All that one call reads.
    pub(super) fn input(self, puzzles: &[Puzzle]) -> Vec<u8> {
        let count = if self.count_first { format!("{}\n", puzzles.len()) } else { String::new() };
        [count.as_bytes(), &self.text.write(puzzles), self.ending()].concat()
    }

    fn ending(self) -> &'static [u8] {
        if self.end { b"end\n" } else { b"" }
    }
}
