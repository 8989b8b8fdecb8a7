//! A program that stays alive, and gets each puzzle once it has answered the last.

use std::time::{Duration, Instant};

use corpus::PrintedGrids;
use solver::grid::{Kind, Puzzle, Solution};
use solver::{Limits, Stop};

use super::CommandSolver;
use super::matching::is_echo;
use crate::outside::observations::Topic;
use crate::outside::supervisor::{Attempt, AttemptError};
use crate::outside::{has_solution, trial_time_limit};
use crate::process::usage::{WaitMeter, waiting_in};
use crate::process::{Printed, Process, ProcessError, Streams};
use crate::timing::{Outcome, RunReport};

/// After this long with no grid, a marker follows, in case the answer was "no solution".
const BEFORE_MARKER: Duration = Duration::from_millis(10);
/// For one puzzle.
const MAX_OUTPUT: usize = 16 << 20;

pub struct Dialogue {
    pub command: CommandSolver,
    pub conversation: Option<Conversation>,
}

/// One process, between two answers.
pub struct Conversation {
    process: Process,
    grids: PrintedGrids,
    previous: Puzzle,
    /// The least time that it has taken over a trivial puzzle.
    trivial_time: Duration,
    has_worked: bool,
    /// When it got its latest real puzzle, and when it last printed some text.
    asked: Instant,
    last_line: Instant,
}

impl Conversation {
    /// `None` unless it answers trivial puzzles one by one, the first within `time_limit`.
    pub fn start(
        command: &CommandSolver,
        kind: Kind,
        time_limit: Duration,
        stop: &Stop,
    ) -> Result<Option<Self>, ProcessError> {
        let (process, grids) = (command.program.start(Streams::Terminal)?, PrintedGrids::new(kind));
        let mut conversation = Self {
            process,
            grids,
            previous: Puzzle::trivial(kind, 0),
            trivial_time: Duration::MAX,
            has_worked: false,
            asked: Instant::now(),
            last_line: Instant::now(),
        };
        let mut startup = None;
        for puzzle in (1..=4).map(|number| Puzzle::trivial(kind, number)) {
            let asked = conversation.send(command, &puzzle);
            let mut grid = conversation.next_grid(&puzzle, asked + time_limit, stop)?;
            // A program that buffers is asleep by now. One that is not may only lack a core.
            while grid.is_none()
                && asked.elapsed() < trial_time_limit(command.timeout).min(4 * time_limit)
                && !stop.requested()
                && conversation.process.tree().is_busy()
            {
                grid = conversation.next_grid(&puzzle, Instant::now() + time_limit / 4, stop)?;
            }
            if !grid.is_some_and(|grid| grid.solves(&puzzle)) {
                return Ok(None);
            }
            conversation.trivial_time = conversation.trivial_time.min(asked.elapsed());
            conversation.previous = puzzle;
            startup.get_or_insert(conversation.process.started.elapsed());
        }
        command
            .log
            .started_in(startup.unwrap_or_default().saturating_sub(conversation.trivial_time));
        Ok(Some(conversation))
    }

    fn send(&mut self, command: &CommandSolver, puzzle: &Puzzle) -> Instant {
        self.process.send(&command.options.text.write(std::slice::from_ref(puzzle)));
        Instant::now()
    }

    /// The next grid that is neither an echo nor more about the last puzzle. `None` if none comes
    /// in time.
    fn next_grid(
        &mut self,
        puzzle: &Puzzle,
        until: Instant,
        stop: &Stop,
    ) -> Result<Option<Solution>, ProcessError> {
        let mut printed = 0;
        while printed < MAX_OUTPUT {
            let line = match self.process.next_line(until, stop)? {
                Printed::Line(line) => line,
                Printed::End => return Err(self.process.ended("ended with no answer")),
                Printed::Nothing => return Ok(None),
            };
            printed += line.len() + size_of::<String>();
            let mut grids = self.grids.line(&line);
            grids.retain(|grid| {
                grid.solves(puzzle) || !(grid.solves(&self.previous) || is_echo(grid, puzzle))
            });
            if let Some(grid) = grids.iter().find(|grid| grid.solves(puzzle)).or(grids.last()) {
                return Ok(Some(grid.clone()));
            }
            if !line.is_empty() {
                self.last_line = Instant::now();
            }
            if Instant::now() > until && !self.process.has_unread_output() {
                return Ok(None);
            }
        }
        Err(ProcessError::flood())
    }

    fn solve(
        &mut self,
        command: &CommandSolver,
        puzzle: &Puzzle,
        limits: &Limits,
    ) -> Result<Outcome, ProcessError> {
        let (expects_grid, stop) = (has_solution(puzzle, limits, command.timeout), &limits.stop);
        let asked = self.send(command, puzzle);
        self.asked = asked;
        let answer = |grid, time| Outcome::of_grid(grid).with_time(time);
        let wait = (BEFORE_MARKER + 2 * self.trivial_time).min(command.timeout);
        // Any later grid would pass for one more solution of an empty puzzle, so a marker must follow it.
        let is_empty = puzzle.clues() == 0 && !puzzle.parts().has_sums();
        if expects_grid
            && !is_empty
            && let Some(grid) = self.next_grid(puzzle, asked + wait, stop)?
        {
            self.previous = puzzle.clone();
            return Ok(answer(Some(grid), asked.elapsed()));
        }

        let marker = self.marker_after(puzzle);
        self.send(command, &marker);
        let mut found = None;
        let mut until =
            asked + command.timeout + if expects_grid { Duration::ZERO } else { self.trivial_time };
        loop {
            let grid = self
                .next_grid(puzzle, until, stop)?
                .ok_or(ProcessError::Timeout(command.timeout))?;
            let time = asked.elapsed();
            if grid.solves(&marker) && (found.is_some() || !grid.solves(puzzle)) {
                self.previous = marker;
                let less_marker = time.saturating_sub(self.trivial_time).max(time / 2);
                return Ok(found.unwrap_or_else(|| answer(None, less_marker)));
            }
            if found.is_none() {
                (found, until) = (Some(answer(Some(grid), time)), Instant::now() + command.timeout);
            }
        }
    }

    /// Some programs exit at the first puzzle that has no solution.
    fn has_said_no_and_ended(
        &mut self,
        command: &CommandSolver,
        puzzle: &Puzzle,
        limits: &Limits,
    ) -> bool {
        let has_exited = self.process.exit_status().is_some_and(|status| status.code().is_some());
        has_exited
            && self.last_line > self.asked
            && !self.process.has_stderr()
            && !has_solution(puzzle, limits, command.timeout)
    }

    /// A trivial puzzle whose solution cannot be taken for more about the last puzzle.
    fn marker_after(&self, puzzle: &Puzzle) -> Puzzle {
        let of_solutions = puzzle.kind().of_solutions().with_parts(puzzle.kind().parts());
        let solution = |number| Puzzle::patterned(of_solutions, number, 0);
        let breaks = |number, other: &Puzzle| !other.is_solved_by(solution(number).values());
        let numbers = || (0..puzzle.side()).filter(|&number| breaks(number, &self.previous));
        let best = numbers().find(|&number| breaks(number, puzzle)).or_else(|| numbers().next());
        Puzzle::trivial(puzzle.kind(), best.unwrap_or(0))
    }
}

impl Dialogue {
    /// If the program ends with no fault, some puzzles may be left for its next process.
    fn converse(
        &mut self,
        puzzles: &[Puzzle],
        limits: &Limits,
        outcomes: &mut Vec<Outcome>,
        report: &mut RunReport,
    ) -> Result<(), ProcessError> {
        let kind = puzzles[0].kind();
        // A program may take its first puzzle to fix the kind.
        if self.conversation.as_ref().is_some_and(|old| old.previous.kind() != kind) {
            self.end_conversation();
        }
        let command = &self.command;
        let mut conversation = match self.conversation.take() {
            Some(conversation) => conversation,
            None => {
                Conversation::start(command, kind, trial_time_limit(command.timeout), &limits.stop)?
                    .ok_or_else(|| {
                        ProcessError::Broken("it no longer answers a trial puzzle".into())
                    })?
            }
        };
        let (meter, mut total) = (WaitMeter::start(conversation.process.tree()), Duration::ZERO);
        conversation.process.resume();
        for puzzle in puzzles {
            let outcome = match conversation.solve(command, puzzle, limits) {
                Err(ProcessError::Broken(_))
                    if conversation.has_said_no_and_ended(command, puzzle, limits) =>
                {
                    let Conversation { process, asked, last_line, .. } = &mut conversation;
                    let time = last_line.saturating_duration_since(*asked);
                    outcomes.push(Outcome::default().with_time(time));
                    let remark =
                        format!("it ended at a puzzle with no solution{}", process.exit_summary());
                    command.log.remark(Topic::Exit, remark);
                    return Ok(());
                }
                // It may be written to take only so many puzzles.
                Err(ProcessError::Broken(_))
                    if conversation.has_worked
                        && conversation
                            .process
                            .exit_status()
                            .is_some_and(|status| status.success()) =>
                {
                    return Ok(());
                }
                outcome => outcome?,
            };
            total += Duration::from_nanos(outcome.time_ns.unwrap_or(0));
            conversation.has_worked = true;
            outcomes.push(outcome);
        }
        conversation.process.pause();
        let tree = conversation.process.tree();
        command.log.used_memory(tree.peak_memory());
        self.conversation = Some(conversation);
        let usage = meter.usage(&tree);
        command.log.used_cores(meter.cpu(&tree), total);
        report.suspected_wait += waiting_in(total, usage);
        report.process_time += usage.running.max(total.saturating_sub(usage.waiting));
        Ok(())
    }

    fn end_conversation(&mut self) {
        let Some(Conversation { mut process, .. }) = self.conversation.take() else { return };
        process.send(self.command.options.ending());
        process.close_input();
        if process.exit_status().is_some_and(|status| !status.success()) {
            let remark = format!("it answered, and then ended badly{}", process.exit_summary());
            self.command.log.remark(Topic::Exit, remark);
        }
    }
}

impl Attempt for Dialogue {
    fn call(
        &mut self,
        puzzles: &[Puzzle],
        limits: &Limits,
        outcomes: &mut Vec<Outcome>,
    ) -> Option<RunReport> {
        self.command.call(puzzles, limits, outcomes)
    }

    fn attempt(
        &mut self,
        puzzles: &[Puzzle],
        limits: &Limits,
        outcomes: &mut Vec<Outcome>,
        report: &mut RunReport,
    ) -> Result<(), AttemptError> {
        let first = outcomes.len();
        while let rest @ [_, ..] = &puzzles[outcomes.len() - first..] {
            self.converse(rest, limits, outcomes, report).map_err(AttemptError::OfNext)?;
        }
        Ok(())
    }
}

impl Drop for Dialogue {
    fn drop(&mut self) {
        self.end_conversation();
    }
}
