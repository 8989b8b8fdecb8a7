//! A program that is called anew for each batch, or with `each`, for each puzzle.

use std::time::Duration;

use super::matching::Answers;
use super::{CommandSolver, Habit};
use crate::grid::Puzzle;
use crate::outside::call::{Call, Startup};
use crate::outside::has_solution;
use crate::outside::observations::Topic;
use crate::outside::process::ProcessError;
use crate::outside::supervisor::{Attempt, AttemptError, trivial_puzzle};
use crate::solver::{Limits, Outcome, Timing};
use crate::timing::Waits;

/// A batch may take this many time-outs, and this many times what its pace so far suggests.
const SLACK: u32 = 4;

pub struct Batches {
    command: CommandSolver,
    startup: Startup,
    /// The longest mean time for a puzzle in any batch so far.
    pace: Option<Duration>,
}

impl Batches {
    pub fn new(command: CommandSolver, startup: Startup) -> Self {
        Self { command, startup, pace: None }
    }

    /// Silence tells nothing of a program that buffers, so a batch gets time for all its puzzles.
    /// The pace bounds that, so that a hang does not cost a time-out for each of them.
    fn patience(&self, puzzles: usize) -> Duration {
        let (timeout, puzzles) = (self.command.timeout, puzzles as u32);
        let expected = timeout * SLACK + self.pace.unwrap_or(timeout) * puzzles * SLACK;
        self.startup.time * 2 + expected.min(timeout * puzzles)
    }

    fn solve(
        &mut self,
        puzzles: &[Puzzle],
        limits: &Limits,
        outcomes: &mut Vec<Outcome>,
        waits: &mut Waits,
    ) -> Result<(), ProcessError> {
        let CommandSolver { program, options, log, timeout, habit } = &self.command;
        // The start-up was measured with this marker, so its time goes with that.
        let marker =
            (matches!(habit, Habit::Buffered(_)) && !options.each).then(|| trivial_puzzle(0));
        let sent = [puzzles, marker.as_slice()].concat();
        let call =
            program.call(&options.input(&sent), self.patience(puzzles.len()), &limits.stop)?;
        log.used_memory(call.peak_memory_bytes);
        let mut answers = Answers::of(&sent, &call.lines);
        // No time is known for part of a batch, so after an error none of its answers count.
        match &call.ending {
            Err(ProcessError::Timeout(_)) => return Err(ProcessError::Timeout(*timeout)),
            Err(error) => return Err(error.clone()),
            Ok(_) => went_through(&sent, &answers, &call)?,
        }
        if call.ending.as_ref().is_ok_and(|status| !status.success()) {
            log.remark(
                Topic::Exit,
                format!("it answered, and then ended badly{}", call.last_words),
            );
        }
        let share = self.startup.taken_from(&call) / puzzles.len() as u32;
        self.pace = self.pace.max(Some(share));
        waits.suspected += call.waited;
        waits.unsure += self.startup.spread;
        answers.grids.resize(puzzles.len(), None);
        outcomes.extend(
            answers
                .grids
                .into_iter()
                .map(|grid| Outcome::new(grid.is_some().into(), grid).with_time(share)),
        );
        Ok(())
    }
}

/// Whether the puzzles after the last grid were answered with "no solution", or were never reached.
fn went_through(sent: &[Puzzle], answers: &Answers, call: &Call) -> Result<(), ProcessError> {
    let rest = &sent[answers.grids.len()..];
    let (has_spoken, ended_well) = (
        answers.lines_after >= rest.len(),
        call.ending.as_ref().is_ok_and(|status| status.success()),
    );
    let is_right = !rest.iter().any(has_solution);
    if (has_spoken && ended_well) || (is_right && (has_spoken || ended_well)) {
        return Ok(());
    }
    Err(ProcessError::Broken(format!("it ended with no answer{}", call.last_words)))
}

impl Attempt for Batches {
    fn timing(&self) -> Timing {
        self.command.timing()
    }

    fn startup_of_each_call(&self) -> Option<Startup> {
        Some(self.startup)
    }

    fn attempt(
        &mut self,
        mut puzzles: &[Puzzle],
        limits: &Limits,
        outcomes: &mut Vec<Outcome>,
        waits: &mut Waits,
    ) -> Result<(), AttemptError> {
        while !puzzles.is_empty() {
            let length = match self.pace {
                _ if self.command.options.each => 1,
                // A first short batch shows the pace.
                None => SLACK as usize,
                Some(_) => puzzles.len(),
            };
            let (batch, rest) = puzzles.split_at(length.min(puzzles.len()));
            let blame = if batch.len() == 1 { AttemptError::OfNext } else { AttemptError::OfAny };
            self.solve(batch, limits, outcomes, waits).map_err(blame)?;
            puzzles = rest;
        }
        Ok(())
    }
}
