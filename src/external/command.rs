//! `cmd:` solvers: a new process for each batch, with puzzle lines in and a line for each out.

use std::time::Duration;

use super::process::{Program, Trouble};
use super::supervisor::Attempt;
use crate::grid::{CELLS, Puzzle, Solution, plain_lines};
use crate::solver::{Limits, Outcome, Stop};
use crate::words::{counted, excerpt};

pub struct Command {
    pub program: Program,
    pub timeout: Duration,
}

/// The least time that the program takes with no input, if it ends by itself.
pub fn startup_cost(program: &Program, timeout: Duration) -> Result<Option<Duration>, Trouble> {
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
    fn attempt(
        &mut self,
        puzzles: &[Puzzle],
        limits: &Limits,
        outcomes: &mut Vec<Outcome>,
    ) -> Result<(), Trouble> {
        let input = plain_lines(puzzles);
        let mut process = self.program.start()?;
        // Closing its input is what makes a program that buffers its output let go of it.
        process.send(input, true);
        let (mut lines, mut time) = (Vec::new(), Duration::ZERO);
        let mut result = loop {
            match process.next_line(self.timeout, &limits.stop) {
                Ok(Some(line)) if lines.len() == puzzles.len() => {
                    let extra = excerpt(&line);
                    break Err(Trouble::Broken(format!(
                        "it printed more lines than it was given puzzles: `{extra}`"
                    )));
                }
                Ok(Some(line)) => lines.push(line),
                Ok(None) => break Ok(()),
                Err(trouble) => break Err(trouble),
            }
            time = process.started.elapsed();
        };
        if result.is_ok() {
            time = process.started.elapsed();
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
        result
    }
}

/// The last field of 81 digits. One with zeros is an echo of the puzzle, not an answer.
fn last_solution(line: &str) -> Option<Solution> {
    let fields = line.rsplit(|c: char| !c.is_ascii_digit() && c != '.');
    fields.filter(|field| field.len() == CELLS).find_map(|field| field.parse().ok())
}
