//! `sat:` solvers: a call for each formula, and a new formula for each further solution.

use std::time::{Duration, Instant};

use solver::grid::{Kind, Puzzle, Solution};
use solver::{Limits, Stop};

use super::call::{Call, INPUT, OUTPUT, Startup};
use super::cnf::{Encoding, formula, solution_of_model};
use super::observations::{Log, Topic};
use super::supervisor::{Attempt, AttemptError};
use super::transcript;
use crate::process::{ProcessError, Program};
use crate::timing::{Ending, Outcome, RunReport};

const TRIVIAL_FORMULA: &[u8] = b"p cnf 1 1\n1 0\n";

#[derive(Clone)]
pub struct SatSolver {
    program: Program,
    encoding: Encoding,
    timeout: Duration,
    startup: Startup,
    log: Log,
}

impl SatSolver {
    /// Tries it on one puzzle, and measures its start-up.
    pub fn prepare(
        program: Program,
        encoding: Encoding,
        timeout: Duration,
        log: &Log,
        stop: &Stop,
    ) -> Result<Self, ProcessError> {
        let (puzzle, time_limit) =
            (Puzzle::trivial(Kind::CLASSIC, 0), super::trial_time_limit(timeout));
        let sent = formula(&puzzle, encoding, &[]);
        let trial = program.call(&sent, time_limit, stop)?;
        let mut startup = Startup::default();
        match model_in(&trial, puzzle.side()) {
            Ok(Reply::Model(solution)) if solution.solves(&puzzle) => {
                startup = Startup::measure(&program, TRIVIAL_FORMULA, time_limit, stop)?;
                log.started_in(startup.time);
            }
            _ => {
                let missing: Vec<&str> =
                    [INPUT, OUTPUT].into_iter().filter(|file| !program.mentions(file)).collect();
                let cure = match missing.join(" ") {
                    none if none.is_empty() => none,
                    files => format!(
                        " If it wants files, as MiniSat does, add `{files}` to the command."
                    ),
                };
                log.remark(Topic::Trial, format!("{}{cure}", transcript(&sent, &trial)));
            }
        }
        Ok(Self { program, encoding, timeout, startup, log: log.clone() })
    }

    fn solve(
        &self,
        puzzle: &Puzzle,
        limits: &Limits,
        report: &mut RunReport,
    ) -> Result<Outcome, ProcessError> {
        let (mut found, mut time, start) = (Vec::new(), Duration::ZERO, Instant::now());
        let mut ending = Ending::Finished;
        while (found.len() as u64) < limits.max_solutions() {
            let calls = found.len() as u32 + 1;
            let time_limit =
                (self.timeout + self.startup.time * calls).saturating_sub(start.elapsed());
            let sent = formula(puzzle, self.encoding, &found);
            let call = self.program.call(&sent, time_limit, &limits.stop)?;
            self.log.used_memory(call.peak_memory_bytes);
            time += self.startup.taken_from(&call, report);
            let model =
                model_in(&call, puzzle.side()).map_err(|error| error.with_timeout(self.timeout));
            let solution = match model? {
                Reply::Model(solution) => solution,
                Reply::Unsatisfiable => break,
                Reply::Unknown => {
                    ending = Ending::Capped;
                    break;
                }
            };
            if found.contains(&solution) {
                return Err(ProcessError::Broken(
                    "it gave a model that a blocking clause forbids".into(),
                ));
            }
            if !call.ending.is_ok_and(|status| matches!(status.code(), Some(0 | 10 | 20))) {
                let remark = format!("it gave a model, and then ended badly{}", call.exit_summary);
                self.log.remark(Topic::Exit, remark);
            }
            let is_wrong = !solution.solves(puzzle);
            found.push(solution);
            if is_wrong {
                break;
            }
        }
        // The check sees only one grid, so a wrong one goes before the first.
        let shown = found.iter().find(|solution| !solution.solves(puzzle)).or(found.first());
        Ok(Outcome {
            solutions: found.len() as u64,
            ending,
            ..Outcome::of_grid(shown.cloned()).with_time(time)
        })
    }
}

enum Reply {
    Model(Solution),
    Unsatisfiable,
    /// It reached a limit of its own.
    Unknown,
}

/// Reads the competition's exit codes and `s` and `v` lines, or a result file of MiniSat or Glucose.
fn model_in(call: &Call, side: usize) -> Result<Reply, ProcessError> {
    let mut is_satisfiable = match call.ending.clone()?.code() {
        Some(10) => Some(true),
        Some(20) => Some(false),
        _ => None,
    };
    let mut true_variables = Vec::new();
    for line in &call.lines {
        let words: Vec<&str> = line.split_whitespace().collect();
        match words[..] {
            ["s", "SATISFIABLE"] | ["SATISFIABLE" | "SAT"] => is_satisfiable = Some(true),
            ["s", "UNSATISFIABLE"] | ["UNSATISFIABLE" | "UNSAT"] => is_satisfiable = Some(false),
            ["s", "UNKNOWN" | "INDETERMINATE"] | ["UNKNOWN" | "INDETERMINATE" | "INDET"] => {
                return Ok(Reply::Unknown);
            }
            _ => {
                let literals = words
                    .strip_prefix(&["v"])
                    .or(is_satisfiable.and(Some(&words)))
                    .unwrap_or_default();
                let literals: Option<Vec<i64>> =
                    literals.iter().map(|word| word.parse().ok()).collect();
                true_variables
                    .extend(literals.into_iter().flatten().filter(|&literal| literal > 0));
            }
        }
    }
    let broken = |what: &str| ProcessError::Broken(format!("it {what}{}", call.exit_summary));
    match is_satisfiable {
        Some(true) if true_variables.is_empty() => {
            Err(broken("said satisfiable, but printed no model"))
        }
        Some(true) => Ok(Reply::Model(solution_of_model(side, &true_variables))),
        Some(false) => Ok(Reply::Unsatisfiable),
        None => Err(broken("said neither satisfiable nor unsatisfiable")),
    }
}

impl Attempt for SatSolver {
    fn stays_alive(&self) -> bool {
        false
    }

    fn attempt(
        &mut self,
        puzzles: &[Puzzle],
        limits: &Limits,
        outcomes: &mut Vec<Outcome>,
        report: &mut RunReport,
    ) -> Result<(), AttemptError> {
        for puzzle in puzzles {
            outcomes.push(self.solve(puzzle, limits, report).map_err(AttemptError::OfNext)?);
        }
        Ok(())
    }
}
