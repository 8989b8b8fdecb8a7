//! `dokubench solve`.

use std::io::Write;
use std::ops::Range;
use std::sync::Arc;

use super::flags::{Search, Threads};
use super::stream::{self, Stream};
use super::{Exit, console};
use crate::corpus::Chunk;
use crate::driver::{Judge, Pipeline, Stage, Survey};
use crate::error::Result;
use crate::grid::Puzzle;
use crate::record::{Settings, Status};
use crate::solver::{Limits, Outcome, Solver, Timing};
use crate::variant::Variant;

/// Print a line for each puzzle: 81 digits, `no solution` or `capped`
#[derive(clap::Args)]
#[command(after_help = "\
With no dataset it reads standard input.

Examples:
  dokubench solve < puzzles.txt
  dokubench solve puzzles.txt --count --max-solutions 1000")]
pub struct Args {
    #[command(flatten)]
    stream: stream::Args,
    /// The solver
    #[arg(short, long, value_name = "[LABEL=]SPEC", default_value = "lanes")]
    variant: String,
    /// Print PUZZLE:COUNT, and :SOLUTION after a count of 1
    #[arg(long)]
    count: bool,
    #[command(flatten)]
    threads: Threads,
    #[command(flatten)]
    search: Search,
}

impl Args {
    pub fn run(self) -> Result<Exit> {
        let variant = Variant::parse(&self.variant)?;
        let defaults = Settings {
            max_solutions: if self.count { 2 } else { 1 },
            max_nodes: 0,
            ..Settings::default()
        };
        let settings = self.search.over(defaults);
        if let Some(outside) = variant.outside() {
            outside.probe(settings.timeout())?;
        }
        let stream = self.stream.open()?;
        let (options, threads) = (stream.options.clone(), self.threads.count());
        let limits = settings.limits().with_stop(&options.stop);
        let mut jobs = Jobs {
            survey: Survey::new(&stream.sources),
            stream,
            timing: variant.timing(),
            threads,
            rest: None,
        };
        let new_stage = || Answerer {
            solver: variant.solver(settings.timeout()),
            judge: Judge::new(std::slice::from_ref(&variant), &limits),
            variant: &variant,
            limits: &limits,
            count: self.count,
            outcomes: Vec::new(),
        };
        let mut exit = Exit::Done;
        let deliver = |(lines, faults): (Vec<u8>, Vec<String>)| {
            for fault in faults {
                console::say("error", &fault);
                exit = Exit::Failed;
            }
            console::print(lines)
        };
        Pipeline { threads, stop: &options.stop, helper: &options.helper }.run(
            || jobs.next(),
            new_stage,
            deliver,
            || Ok(()),
        )?;
        Ok(exit)
    }
}

type Job = (Range<usize>, Arc<Chunk>);

struct Jobs {
    stream: Stream,
    survey: Survey,
    timing: Timing,
    threads: usize,
    rest: Option<Job>,
}

impl Jobs {
    /// Chunks are split so that even a short input uses every core.
    fn next(&mut self) -> Result<Option<Job>> {
        self.survey.read_if_due(
            &self.stream.sources,
            self.stream.position,
            &self.stream.options,
        )?;
        if self.rest.is_none() {
            self.rest =
                self.stream.next_chunk()?.map(|chunk| (0..chunk.ids.len(), Arc::new(chunk)));
        }
        let Some((rest, chunk)) = self.rest.take() else { return Ok(None) };
        let share = chunk.ids.len().div_ceil(self.threads);
        let length = match self.timing {
            Timing::Each => share.min(256),
            _ if chunk.first > 0 => rest.len(),
            _ => share,
        };
        let end = rest.end.min(rest.start + length);
        self.rest = (end < rest.end).then(|| (end..rest.end, chunk.clone()));
        Ok(Some((rest.start..end, chunk)))
    }
}

struct Answerer<'a> {
    solver: Box<dyn Solver>,
    judge: Judge,
    variant: &'a Variant,
    limits: &'a Limits,
    count: bool,
    outcomes: Vec<Outcome>,
}

impl Stage for Answerer<'_> {
    type Job = Job;
    /// The lines, and any faults.
    type Output = (Vec<u8>, Vec<String>);

    fn work(&mut self, (range, chunk): Job) -> Self::Output {
        let puzzles = &chunk.puzzles()[range.clone()];
        self.outcomes.clear();
        self.solver.solve_batch(puzzles, self.limits, &mut self.outcomes);
        let (mut lines, mut faults) = (Vec::with_capacity(puzzles.len() * 82), Vec::new());
        for ((puzzle, outcome), id) in puzzles.iter().zip(&self.outcomes).zip(&chunk.ids[range]) {
            let truth = self.judge.truth(puzzle, [outcome].into_iter());
            let status = self.judge.status(0, puzzle, outcome, truth);
            if matches!(status, Status::Wrong | Status::Failed) {
                let fault = self.judge.fault(0, puzzle, outcome, truth).unwrap_or_default();
                faults.push(format!(
                    "{}, puzzle {} ({puzzle}): {fault}",
                    self.variant.name, id.index
                ));
            }
            self.write_line(puzzle, outcome, status, &mut lines);
        }
        (lines, faults)
    }
}

impl Answerer<'_> {
    fn write_line(&self, puzzle: &Puzzle, outcome: &Outcome, status: Status, line: &mut Vec<u8>) {
        let limit = self.limits.max_solutions();
        if self.count {
            line.extend_from_slice(&puzzle.text());
            line.push(b':');
        }
        match (status, outcome.solution(), self.count) {
            (Status::Capped | Status::Wrong | Status::Failed, ..) => {
                line.extend_from_slice(status.name().as_bytes())
            }
            (Status::Unsolvable, _, false) => line.extend_from_slice(b"no solution"),
            (_, Some(solution), false) => line.extend_from_slice(&solution.text()),
            (Status::Unique, Some(solution), true) => {
                line.extend_from_slice(b"1:");
                line.extend_from_slice(&solution.text());
            }
            _ => {
                let more =
                    if status == Status::Solved || outcome.solutions() >= limit { "+" } else { "" };
                // Writing to memory cannot fail.
                let _ = write!(line, "{}{more}", outcome.solutions().min(limit));
            }
        }
        line.push(b'\n');
    }
}
