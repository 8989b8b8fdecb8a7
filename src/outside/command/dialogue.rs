//! A program that stays alive, and gets each puzzle once it has answered the last.

use std::time::{Duration, Instant};

use super::CommandSolver;
use super::matching::is_echo;
use crate::corpus::PrintedGrids;
use crate::grid::{Puzzle, Solution};
use crate::outside::has_solution;
use crate::outside::observations::Topic;
use crate::outside::process::{Printed, Process, ProcessError, Streams};
use crate::outside::supervisor::{Attempt, AttemptError, trivial_puzzle};
use crate::outside::usage::{WaitMeter, waiting_in};
use crate::solver::{Limits, Outcome, Stop};
use crate::timing::Waits;

/// After this long with no grid, a marker follows, in case the answer was "no solution".
const BEFORE_MARKER: Duration = Duration::from_millis(10);
/// For one puzzle.
const MOST_OUTPUT: usize = 16 << 20;
/// Passing a line there and back is a large part of a mean time under this.
const TOO_QUICK: Duration = Duration::from_micros(50);

pub struct Dialogue {
    command: CommandSolver,
    conversation: Option<Conversation>,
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
    /// `None` unless it answers trivial puzzles one by one, the first within `patience`.
    pub fn start(
        command: &CommandSolver,
        patience: Duration,
        stop: &Stop,
    ) -> Result<Option<Self>, ProcessError> {
        let (process, grids) = (command.program.start(Streams::Terminal)?, PrintedGrids::default());
        let mut conversation = Self {
            process,
            grids,
            previous: trivial_puzzle(0),
            trivial_time: Duration::MAX,
            has_worked: false,
            asked: Instant::now(),
            last_line: Instant::now(),
        };
        let mut startup = None;
        for puzzle in (1..=4).map(trivial_puzzle) {
            let asked = conversation.send(command, &puzzle);
            if !conversation
                .next_grid(&puzzle, asked + patience, stop)?
                .is_some_and(|grid| grid.solves(&puzzle))
            {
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
        self.process.send(&command.options.text.write(&[*puzzle]));
        Instant::now()
    }

    /// The next grid that is neither an echo nor more about the last puzzle. `None` if none comes in time.
    fn next_grid(
        &mut self,
        puzzle: &Puzzle,
        until: Instant,
        stop: &Stop,
    ) -> Result<Option<Solution>, ProcessError> {
        let mut printed = 0;
        while printed < MOST_OUTPUT {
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
                return Ok(Some(*grid));
            }
            if !line.is_empty() {
                self.last_line = Instant::now();
            }
            if Instant::now() > until && !self.process.has_unread_output() {
                return Ok(None);
            }
        }
        Err(ProcessError::Broken("it flooded its output with far more lines than puzzles".into()))
    }

    fn solve(
        &mut self,
        command: &CommandSolver,
        puzzle: &Puzzle,
        stop: &Stop,
    ) -> Result<Outcome, ProcessError> {
        let expects_grid = has_solution(puzzle);
        let asked = self.send(command, puzzle);
        self.asked = asked;
        let answer = |grid: Option<Solution>, time| {
            Outcome::new(grid.is_some().into(), grid).with_time(time)
        };
        let wait = (BEFORE_MARKER + 2 * self.trivial_time).min(command.timeout);
        if expects_grid && let Some(grid) = self.next_grid(puzzle, asked + wait, stop)? {
            self.previous = *puzzle;
            return Ok(answer(Some(grid), asked.elapsed()));
        }

        let marker = self.marker_after(puzzle);
        self.send(command, &marker);
        let (mut found, mut until) = (
            None,
            asked + command.timeout + if expects_grid { Duration::ZERO } else { self.trivial_time },
        );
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
    fn has_said_no_and_ended(&mut self, puzzle: &Puzzle) -> bool {
        let has_exited = self.process.exit_status().is_some_and(|status| status.code().is_some());
        has_exited
            && self.last_line > self.asked
            && !self.process.has_complained()
            && !has_solution(puzzle)
    }

    /// A trivial puzzle whose solution cannot be taken for more about the last puzzle.
    fn marker_after(&self, puzzle: &Puzzle) -> Puzzle {
        let differs = |marker: &Puzzle, other: &Puzzle| {
            marker.0.iter().zip(other.0).any(|(&a, b)| a != 0 && b != 0 && a != b)
        };
        let markers =
            || (0..9).map(trivial_puzzle).filter(|marker| differs(marker, &self.previous));
        markers()
            .find(|marker| differs(marker, puzzle))
            .or_else(|| markers().next())
            .unwrap_or_else(|| trivial_puzzle(0))
    }
}

impl Dialogue {
    pub fn new(command: CommandSolver) -> Self {
        Self { command, conversation: None }
    }

    /// It returns the waiting that is probably in their times.
    fn converse(
        &mut self,
        puzzles: &[Puzzle],
        stop: &Stop,
        outcomes: &mut Vec<Outcome>,
    ) -> Result<Duration, ProcessError> {
        let command = &self.command;
        let mut conversation = match self.conversation.take() {
            Some(conversation) => conversation,
            None => {
                Conversation::start(command, crate::outside::trial_patience(command.timeout), stop)?
                    .ok_or_else(|| {
                        ProcessError::Broken("it no longer answers a trial puzzle".into())
                    })?
            }
        };
        let (meter, mut total) = (WaitMeter::start(conversation.process.tree()), Duration::ZERO);
        conversation.process.resume();
        for (at, puzzle) in puzzles.iter().enumerate() {
            let outcome = match conversation.solve(command, puzzle, stop) {
                Err(ProcessError::Broken(_)) if conversation.has_said_no_and_ended(puzzle) => {
                    let Conversation { process, asked, last_line, .. } = &mut conversation;
                    outcomes.push(
                        Outcome::new(0, None)
                            .with_time(last_line.saturating_duration_since(*asked)),
                    );
                    command.log.remark(
                        Topic::Exit,
                        format!("it ended at a puzzle with no solution{}", process.last_words()),
                    );
                    return self.converse(&puzzles[at + 1..], stop, outcomes);
                }
                // It may be written to take only so many puzzles.
                Err(ProcessError::Broken(_))
                    if conversation.has_worked
                        && conversation
                            .process
                            .exit_status()
                            .is_some_and(|status| status.success()) =>
                {
                    return self.converse(&puzzles[at..], stop, outcomes);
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
        if puzzles.len() >= 32 && total < TOO_QUICK * puzzles.len() as u32 {
            let remark = "it answers in microseconds, so passing lines to and fro is much of its time; the option `batch` measures its throughput";
            command.log.remark(Topic::RoundTrip, remark.to_owned());
        }
        self.conversation = Some(conversation);
        Ok(waiting_in(total, meter.usage(&tree)))
    }
}

impl Attempt for Dialogue {
    fn attempt(
        &mut self,
        puzzles: &[Puzzle],
        limits: &Limits,
        outcomes: &mut Vec<Outcome>,
        waits: &mut Waits,
    ) -> Result<(), AttemptError> {
        waits.suspected +=
            self.converse(puzzles, &limits.stop, outcomes).map_err(AttemptError::OfNext)?;
        Ok(())
    }
}

impl Drop for Dialogue {
    fn drop(&mut self) {
        let Some(Conversation { process, .. }) = &mut self.conversation else { return };
        process.send(self.command.options.ending());
        process.close_input();
        if process.exit_status().is_some_and(|status| !status.success()) {
            self.command.log.remark(
                Topic::Exit,
                format!("it answered, and then ended badly{}", process.last_words()),
            );
        }
    }
}
