//! A program that is called anew for each batch, or with `each`, for each puzzle.

use std::process::ExitStatus;
use std::time::Duration;

use messages::words::counted;
use results::record::Timing;
use solver::Limits;
use solver::grid::Puzzle;

use super::CommandSolver;
use super::matching::Answers;
use crate::outside::call::Call;
use crate::outside::has_solution;
use crate::outside::observations::Topic;
use crate::outside::supervisor::{Attempt, AttemptError};
use crate::process::ProcessError;
use crate::timing::{Outcome, RunReport};

/// A batch may take this many time-outs, and this many times what its pace so far suggests.
const SLACK: u32 = 4;

impl CommandSolver {
    fn pace(&self) -> Option<Duration> {
        self.log.lock().pace
    }

    /// Silence tells nothing of a program that buffers, so a batch gets time for all its puzzles.
    /// The pace bounds that, so that a hang does not cost a time-out for each of them.
    fn time_limit(&self, puzzles: usize) -> Duration {
        let (timeout, puzzles) = (self.timeout, puzzles as u32);
        let expected = timeout * SLACK + self.pace().unwrap_or(timeout) * puzzles * SLACK;
        self.startup.time * 2 + expected.min(timeout * puzzles)
    }

    /// Returns how many of the puzzles got an outcome, which is at least one.
    fn solve(
        &self,
        puzzles: &[Puzzle],
        limits: &Limits,
        outcomes: &mut Vec<Outcome>,
        report: &mut RunReport,
    ) -> Result<usize, ProcessError> {
        let Self { program, options, log, timeout, startup, has_passed_trial, .. } = self;
        // The start-up was measured with this marker, so its time goes with that.
        let marker =
            (*has_passed_trial && !options.each).then(|| Puzzle::trivial(puzzles[0].kind(), 0));
        let sent = [puzzles, marker.as_slice()].concat();
        let call =
            program.call(&options.input(&sent), self.time_limit(puzzles.len()), &limits.stop)?;
        log.used_memory(call.peak_memory_bytes);
        let mut answers = Answers::of(&sent, &call.lines);
        // A call that did not end by itself has no time, so none of its answers count.
        let status = call.ending.clone().map_err(|error| error.with_timeout(*timeout))?;
        let has_solution = |puzzle: &Puzzle| has_solution(puzzle, limits, *timeout);
        let reached = reached(puzzles, marker.is_some(), &answers, status, &call, has_solution);
        let exit = &call.exit_summary;
        if reached == 0 {
            return Err(ProcessError::Broken(format!("it ended with no answer{exit}")));
        } else if !status.success() {
            log.remark(Topic::Exit, format!("it answered, and then ended badly{exit}"));
        } else if reached < puzzles.len() {
            let sent = counted(puzzles.len() as u64, "puzzle");
            let remark =
                format!("it ended after {reached} of {sent}, and was started again for the rest");
            log.remark(Topic::Exit, remark);
        }
        let share = startup.taken_from(&call, report) / reached as u32;
        log.took(share);
        log.used_cores(call.cpu, call.whole.time);
        answers.grids.resize(reached, None);
        outcomes
            .extend(answers.grids.into_iter().map(|grid| Outcome::of_grid(grid).with_time(share)));
        Ok(reached)
    }
}

/// How many puzzles it surely answered. Those after the last grid may have got "no solution", or
/// may never have been reached.
fn reached(
    puzzles: &[Puzzle],
    has_marker: bool,
    answers: &Answers,
    status: ExitStatus,
    call: &Call,
    has_solution: impl Fn(&Puzzle) -> bool,
) -> usize {
    let with_grid = answers.grids.len().min(puzzles.len());
    let rest = &puzzles[with_grid..];
    // A program with threads may have printed later grids before it broke off.
    let is_left_out = |(grid, puzzle): (&Option<_>, _)| grid.is_none() && has_solution(puzzle);
    if !status.success() && answers.grids.iter().zip(puzzles).any(is_left_out) {
        return 0;
    }
    let Some(next) = rest.first() else { return with_grid };
    let (has_spoken, ended_well) = (answers.lines_after >= rest.len(), status.success());
    let went_through = (has_spoken && ended_well)
        || ((has_spoken || ended_well) && !rest.iter().any(&has_solution));
    if went_through && (!has_marker || puzzles.len() == 1) {
        puzzles.len()
    } else if answers.lines_after > 0 && !call.has_stderr && !has_solution(next) {
        // Some programs exit at the first puzzle that has no solution.
        with_grid + 1
    } else if ended_well {
        with_grid
    } else {
        0
    }
}

impl Attempt for CommandSolver {
    fn timing(&self) -> Timing {
        if self.options.each || self.answers_each_line { Timing::Each } else { Timing::Batch }
    }

    fn stays_alive(&self) -> bool {
        false
    }

    fn call(
        &mut self,
        puzzles: &[Puzzle],
        limits: &Limits,
        outcomes: &mut Vec<Outcome>,
    ) -> Option<RunReport> {
        if self.options.each || !self.has_passed_trial {
            return None;
        }
        let mut report = RunReport::default();
        outcomes.clear();
        let reached = self.solve(puzzles, limits, outcomes, &mut report).ok()?;
        (reached == puzzles.len()).then_some(report)
    }

    fn attempt(
        &mut self,
        mut puzzles: &[Puzzle],
        limits: &Limits,
        outcomes: &mut Vec<Outcome>,
        report: &mut RunReport,
    ) -> Result<(), AttemptError> {
        while !puzzles.is_empty() {
            let length = match self.pace() {
                _ if self.options.each => 1,
                // A first short batch shows the pace.
                None if !self.has_passed_trial => 1,
                None => SLACK as usize,
                Some(_) => puzzles.len(),
            };
            let batch = &puzzles[..length.min(puzzles.len())];
            let blame = if batch.len() == 1 { AttemptError::OfNext } else { AttemptError::OfAny };
            puzzles = &puzzles[self.solve(batch, limits, outcomes, report).map_err(blame)?..];
        }
        Ok(())
    }
}
