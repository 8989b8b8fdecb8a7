//! `cmd:` solvers: a new process for each batch, with puzzle lines in and a line for each out.

use std::time::Duration;

use super::process::{ProcessError, Program};
use super::supervisor::Attempt;
use super::usage::{Threads, waiting_in};
use crate::grid::{CELLS, Puzzle, Solution, plain_lines};
use crate::solver::{Limits, Outcome, Stop, Timing, Usage};
use crate::words::{counted, excerpt};

pub struct Command {
    pub program: Program,
    pub timeout: Duration,
}

/// The least time that the program takes with no input, if it ends by itself.
pub fn startup_cost(
    program: &Program,
    timeout: Duration,
) -> Result<Option<Duration>, ProcessError> {
    let mut least = None::<Duration>;
    for _ in 0..3 {
        let mut process = program.start()?;
        process.send(Vec::new(), true);
        let patience = timeout.min(Duration::from_secs(2));
        let mut lines = (0..10).map(|_| process.next_line(patience, &Stop::default()));
        if !matches!(lines.find(|line| !matches!(line, Ok(Some(_)))), Some(Ok(None))) {
            break;
        }
        least = least.into_iter().chain([process.started.elapsed()]).min();
    }
    Ok(least)
}

impl Attempt for Command {
    const TIMING: Timing = Timing::Batch;

    fn attempt(
        &mut self,
        puzzles: &[Puzzle],
        limits: &Limits,
        outcomes: &mut Vec<Outcome>,
    ) -> Result<Duration, ProcessError> {
        let input = plain_lines(puzzles);
        let mut process = self.program.start()?;
        let ours = Usage::of_this_thread().unwrap_or_default();
        // Closing its input is what makes a program that buffers its output let go of it.
        process.send(input, true);
        let (mut lines, mut time) = (Vec::new(), Duration::ZERO);
        let mut result = loop {
            match process.next_line(self.timeout, &limits.stop) {
                Ok(Some(line)) if lines.len() == puzzles.len() => {
                    let extra = excerpt(&line);
                    break Err(ProcessError::Broken(format!(
                        "it printed more lines than it was given puzzles: `{extra}`"
                    )));
                }
                Ok(Some(line)) => lines.push(line),
                Ok(None) => break Ok(()),
                Err(error) => break Err(error),
            }
            time = process.started.elapsed();
        };
        let mut waited = Duration::ZERO;
        if result.is_ok() {
            time = process.started.elapsed();
            // Our own wait for a core delays our seeing it end.
            let delay = Usage::of_this_thread().unwrap_or_default().since(ours).waiting;
            let usage = process.threads().busiest_since(&Threads::default());
            waited = waiting_in(time, Usage { waiting: usage.waiting + delay, ..usage });
            // An exit code may only mean "no solution", but a signal is a crash.
            if lines.len() < puzzles.len()
                || process.exit_status().is_some_and(|status| status.code().is_none())
            {
                let printed = counted(lines.len() as u64, "line");
                result = Err(process.ended(&format!(
                    "ended after {printed} for {}",
                    counted(puzzles.len() as u64, "puzzle")
                )));
            }
        }

        let mut solutions: Vec<_> = lines.iter().map(|line| last_solution(line)).collect();
        let share = time / lines.len().max(1) as u32;
        if result.is_err() {
            // The lines may be out of step, so only those that solve their own puzzle are believed.
            let fits = |(solution, puzzle): &(&Option<Solution>, &Puzzle)| {
                solution.is_some_and(|s| s.solves(puzzle))
            };
            let believed = solutions.iter().zip(puzzles).take_while(fits).count();
            solutions.truncate(believed.min(puzzles.len() - 1));
        }
        outcomes.extend(
            solutions
                .into_iter()
                .map(|found| Outcome::new(found.is_some().into(), found).with_time(share)),
        );
        result.map(|()| waited)
    }
}

/// The last field of 81 digits. One with zeros is an echo of the puzzle, not an answer.
fn last_solution(line: &str) -> Option<Solution> {
    let fields = line.rsplit(|c: char| !c.is_ascii_digit() && c != '.');
    fields.filter(|field| field.len() == CELLS).find_map(|field| field.parse().ok())
}
