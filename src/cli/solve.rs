//! `dokubench solve`.

use std::collections::BTreeMap;
use std::io::Write;

use super::flags::{SearchFlags, Threads};
use super::{Exit, console, stream};
use crate::driver::{Job, Referee, Stage};
use crate::error::{Result, bail};
use crate::grid::{AnyPuzzle, Symbols};
use crate::record::{Settings, Status};
use crate::solver::{Limits, Outcome, Stop, Timing};
use crate::timing::Runner;
use crate::variant::Variant;
use crate::words::counted;

/// Print a line for each puzzle: its solution, `no solution` or `capped`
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
    #[arg(short, long, value_name = "[LABEL=]SPEC", default_value = "auto")]
    variant: String,
    /// Print PUZZLE:COUNT, and :SOLUTION after a count of 1
    #[arg(long)]
    count: bool,
    #[command(flatten)]
    threads: Threads,
    #[command(flatten)]
    search: SearchFlags,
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
        if !variant.abilities().gives_grid && !self.count {
            bail!("{} only counts, so it has no solutions to print; add --count", variant.name);
        }
        let (stream, threads) = (self.stream.open()?, self.threads.count());
        let kinds = stream.kinds()?;
        variant.check_takes(&stream.sources, &kinds)?;
        variant.probe(&kinds, settings.timeout(), &Stop::default())?;
        let limits = settings.limits().with_stop(&stream.stop);
        let new_stage = || Answerer {
            runner: variant.runner(settings.timeout()),
            referee: Referee::new(std::slice::from_ref(&variant), &settings, &stream.stop),
            limits: &limits,
            count: self.count,
            threads,
            outcomes: Vec::new(),
        };
        let mut causes: BTreeMap<String, u64> = BTreeMap::new();
        let print = |AnswerLines { lines, faults }| {
            for (place, cause) in faults {
                let count = causes.entry(cause.clone()).or_default();
                *count += 1;
                if *count == 1 {
                    console::say("error", &format!("{}, {place}: {cause}", variant.name));
                }
            }
            console::print(lines)
        };
        stream.feed().with_survey(&kinds)?.run(threads, new_stage, &mut stream.sink(print)?)?;
        for (cause, &count) in causes.iter().filter(|&(_, &count)| count > 1) {
            console::say(
                "error",
                &format!("{}, on {} in all: {cause}", variant.name, counted(count, "puzzle")),
            );
        }
        console::remark_on(&variant)?;
        Ok(if causes.is_empty() { Exit::Done } else { Exit::Failed })
    }
}

struct Answerer<'a> {
    runner: Box<dyn Runner>,
    referee: Referee,
    limits: &'a Limits,
    count: bool,
    threads: usize,
    outcomes: Vec<Outcome>,
}

struct AnswerLines {
    lines: Vec<u8>,
    /// Each with its puzzle, and then its cause.
    faults: Vec<(String, String)>,
}

impl Stage for Answerer<'_> {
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
        self.runner.run(puzzles, self.limits, &mut self.outcomes);
        let (mut lines, mut faults) =
            (Vec::with_capacity(puzzles.len() * (job.kind().cells() + 1)), Vec::new());
        for ((puzzle, outcome), id) in puzzles.iter().zip(&self.outcomes).zip(job.ids()) {
            let truth = self.referee.truth(puzzle, [outcome].into_iter());
            let status = self.referee.status(0, puzzle, outcome, truth);
            if status.is_fault() {
                let fault = self.referee.fault(0, puzzle, outcome, truth).unwrap_or_default();
                faults.push((format!("puzzle {} ({puzzle})", id.index), fault));
            }
            self.write_line(puzzle, outcome, status, &job.batch.symbols, &mut lines);
        }
        AnswerLines { lines, faults }
    }
}

impl Answerer<'_> {
    fn write_line(
        &self,
        puzzle: &AnyPuzzle,
        outcome: &Outcome,
        status: Status,
        symbols: &Symbols,
        line: &mut Vec<u8>,
    ) {
        let limit = self.limits.max_solutions();
        if self.count {
            symbols.write(puzzle.values(), line);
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
                    if status == Status::Solved || outcome.solutions() >= limit { "+" } else { "" };
                // Writing to memory cannot fail.
                let _ = write!(line, "{}{more}", outcome.solutions().min(limit));
            }
        }
        line.push(b'\n');
    }
}
