//! `cmd:` solvers: programs as their authors wrote them.
//!
//! A trial shows whether a program answers line by line. If so it stays alive, in a `Dialogue`.
//! Otherwise it is called for each batch. Either way, a trivial puzzle is sent where the end of an
//! answer would not be clear: its solution marks that place in the output.

mod batch;
mod dialogue;
mod matching;
mod trial;

use std::time::Duration;

use results::record::Timing;
use solver::grid::Puzzle;

use super::call::Startup;
use super::observations::Log;
use super::process::Program;
use super::spec::CommandOptions;
use super::supervisor::Attempt;
use batch::Batches;
use dialogue::Dialogue;

#[derive(Clone)]
pub struct CommandSolver {
    program: Program,
    options: CommandOptions,
    timeout: Duration,
    log: Log,
    io_mode: IoMode,
}

/// What the trial showed.
#[derive(Clone, Copy)]
enum IoMode {
    LineByLine,
    Buffered(Startup),
    /// It got the trial wrong, so nothing can be marked in its output.
    Unreliable(Startup),
}

impl CommandSolver {
    pub fn timing(&self) -> Timing {
        if self.options.each || matches!(self.io_mode, IoMode::LineByLine) {
            Timing::Each
        } else {
            Timing::Batch
        }
    }

    pub fn solver(&self) -> Box<dyn Attempt> {
        match self.io_mode {
            IoMode::LineByLine => Box::new(Dialogue::new(self.clone())),
            IoMode::Buffered(startup) | IoMode::Unreliable(startup) => {
                Box::new(Batches::new(self.clone(), startup))
            }
        }
    }
}

impl CommandOptions {
    /// All that one call reads.
    fn input(self, puzzles: &[Puzzle]) -> Vec<u8> {
        let count = if self.count_first { format!("{}\n", puzzles.len()) } else { String::new() };
        [count.as_bytes(), &self.text.write(puzzles), self.ending()].concat()
    }

    fn ending(self) -> &'static [u8] {
        if self.end { b"end\n" } else { b"" }
    }
}
