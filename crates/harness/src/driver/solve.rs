//! The stage of `solve`: a checked line for each puzzle.

use std::io::Write;

use results::record::{Settings, Status, Timing};
use solver::grid::{Puzzle, Symbols};
use solver::{Limits, Stop};

use super::{Job, Referee, Stage};
use crate::timing::{Outcome, Runner};
use crate::variant::Variant;

pub struct Answerer {
    runner: Box<dyn Runner>,
    referee: Referee,
    limits: Limits,
    count: bool,
    threads: usize,
    outcomes: Vec<Outcome>,
}

pub struct AnswerLines {
    pub lines: Vec<u8>,
    /// Each with its puzzle, and then its cause.
    pub faults: Vec<(String, String)>,
    pub unchecked: u64,
}

impl Stage for Answerer {
    type Output = AnswerLines;

    /// Batches are split so that even a short input uses every core.
    fn job_length(&self, rest: &Job) -> usize {
        const SHORT_JOB: usize = 256;
        let share = rest.batch.ids.len().div_ceil(self.threads);
        match self.runner.timing(rest.kind()) {
            Timing::Each => share.min(SHORT_JOB),
            // A whole batch of pencilmarks can take minutes.
            Timing::Shared if !rest.kind().is_classic() => share.min(SHORT_JOB),
            _ if rest.batch.first > 0 => rest.range.len(),
            _ => share,
        }
    }

    fn work(&mut self, job: Job) -> AnswerLines {
        let puzzles = job.puzzles();
        self.runner.run(puzzles, &self.limits, &mut self.outcomes);
        let (mut lines, mut faults) =
            (Vec::with_capacity(puzzles.len() * (job.kind().cells() + 1)), Vec::new());
        let mut unchecked = 0;
        let truths = self.referee.truths(puzzles, &[&self.outcomes]);
        for (((puzzle, outcome), id), truth) in
            puzzles.iter().zip(&self.outcomes).zip(job.ids()).zip(truths)
        {
            unchecked += u64::from(self.referee.is_unchecked(0, outcome, truth));
            let status = self.referee.status(0, puzzle, outcome, truth);
            if status.is_fault() {
                let fault = self.referee.fault(0, puzzle, outcome, truth).unwrap_or_default();
                faults.push((format!("puzzle {} ({puzzle})", id.index), fault));
            }
            self.write_line(puzzle, outcome, status, &job.batch.symbols, &mut lines);
        }
        AnswerLines { lines, faults, unchecked }
    }
}

impl Answerer {
    /// With `count`, a line has the puzzle and its number of solutions.
    pub fn new(
        variant: &Variant,
        settings: &Settings,
        count: bool,
        threads: usize,
        stop: &Stop,
    ) -> Self {
        Self {
            runner: variant.runner(settings.timeout()),
            referee: Referee::new(std::slice::from_ref(variant), settings, stop),
            limits: settings.limits().with_stop(stop),
            count,
            threads,
            outcomes: Vec::new(),
        }
    }

    fn write_line(
        &self,
        puzzle: &Puzzle,
        outcome: &Outcome,
        status: Status,
        symbols: &Symbols,
        line: &mut Vec<u8>,
    ) {
        let limit = self.limits.max_solutions();
        if self.count {
            symbols.write(puzzle.values(), line);
            line.extend_from_slice(puzzle.parts().to_string().as_bytes());
            line.push(b':');
        }
        match (status, outcome.digits(), self.count) {
            (Status::Capped | Status::Wrong | Status::Failed, ..) => {
                line.extend_from_slice(status.name().as_bytes())
            }
            (Status::Unsolvable, _, false) => line.extend_from_slice(b"no solution"),
            (_, Some(solution), false) => symbols.write(solution, line),
            (Status::Unique, Some(solution), true) => {
                line.extend_from_slice(b"1:");
                symbols.write(solution, line);
            }
            _ => {
                let more =
                    if status == Status::Solved || outcome.solutions >= limit { "+" } else { "" };
                // Writing to memory cannot fail.
                let _ = write!(line, "{}{more}", outcome.solutions.min(limit));
            }
        }
        line.push(b'\n');
    }
}
