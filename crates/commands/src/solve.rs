//! `solve`: a checked line for each puzzle.

use std::collections::BTreeMap;
use std::io::Write;

use harness::bench::{Bench, Checked};
use harness::flow::{Job, Stage};
use harness::timing::Outcome;
use harness::variant::Variant;
use messages::error::{Result, bail};
use messages::words::counted;
use results::record::{Status, Timing};
use solver::grid::{Puzzle, Symbols};

use crate::stream::{StreamOptions, emit};
use crate::workload::Datasets;
use crate::{Label, Observer};

pub struct Options {
    pub stream: StreamOptions,
    pub variant: Variant,
    /// Whether a line has the puzzle and its number of solutions.
    pub count: bool,
}

pub struct Solved {
    /// How many answers were wrong, or failed to come.
    pub faults: u64,
}

pub fn solve(
    options: &Options,
    out: &mut (dyn Write + Send),
    observer: &dyn Observer,
) -> Result<Solved> {
    let Options { stream, variant: variant @ Variant { name, .. }, count } = options;
    if !variant.abilities().gives_grid && !count {
        bail!("{name} only counts, so it has no solutions to print; add --count");
    }
    let settings = stream.workload.with_default_limits(if *count { 2 } else { 1 }, 0);
    let mut stream = stream.open(&[], observer)?;
    Datasets { sources: stream.sources.clone(), kinds: stream.kinds()? }
        .prepare(variant, &settings, observer)?;
    stream.surveys = true;
    let new_stage = || Solving {
        bench: Bench::single(variant, &settings, &stream.reading.stop),
        count: *count,
        threads: stream.threads,
    };
    let (mut unchecked, mut causes) = (0, BTreeMap::<String, u64>::new());
    stream.run(new_stage, |lines| {
        unchecked += lines.unchecked;
        for (place, cause) in lines.faults {
            if !causes.contains_key(&cause) {
                observer.tell(Label::Error, &format!("{name}, {place}: {cause}"));
            }
            *causes.entry(cause).or_default() += 1;
        }
        emit(out, lines.text)
    })?;
    for (cause, &count) in causes.iter().filter(|&(_, &count)| count > 1) {
        let puzzles = counted(count, "puzzle");
        observer.tell(Label::Error, &format!("{name}, on {puzzles} in all: {cause}"));
    }
    if unchecked > 0 {
        let answers = counted(unchecked, "answer");
        observer.tell(
            Label::Warning,
            &format!("our own search could not check {answers} within --max-nodes and --timeout"),
        );
    }
    variant.remark_to(observer)?;
    Ok(Solved { faults: causes.values().sum() })
}

struct Solving {
    bench: Bench,
    count: bool,
    threads: usize,
}

#[derive(Default)]
struct Lines {
    text: Vec<u8>,
    /// Each with its puzzle, and then its cause.
    faults: Vec<(String, String)>,
    unchecked: u64,
}

impl Stage for Solving {
    type Output = Lines;

    /// Batches are split so that even a short input uses every core.
    fn job_length(&self, rest: &Job) -> usize {
        const SHORT_JOB: usize = 256;
        let share = rest.batch.ids.len().div_ceil(self.threads);
        match self.bench.timings(rest.kind())[0] {
            Timing::Each => share.min(SHORT_JOB),
            // A whole batch of pencilmarks can take minutes.
            Timing::Shared if !rest.kind().is_classic() => share.min(SHORT_JOB),
            _ if rest.batch.first > 0 => rest.range.len(),
            _ => share,
        }
    }

    fn work(&mut self, job: Job) -> Lines {
        let (puzzles, limit) = (job.puzzles(), self.bench.limits.max_solutions());
        let mut lines = Lines {
            text: Vec::with_capacity(puzzles.len() * (job.kind().cells() + 1)),
            ..Lines::default()
        };
        self.bench.solve_each(puzzles, &mut |at, checked| {
            let puzzle = &puzzles[at];
            let shown = self.count.then_some(puzzle);
            write_line(shown, &checked, limit, &job.batch.symbols, &mut lines.text);
            lines.unchecked += u64::from(checked.is_on_trust);
            if let Some(fault) = checked.fault {
                lines.faults.push((format!("puzzle {} ({puzzle})", job.ids()[at].index), fault));
            }
        });
        lines
    }
}

/// With the `puzzle`, the line gives its number of solutions.
fn write_line(
    puzzle: Option<&Puzzle>,
    Checked { outcome, status, .. }: &Checked<&Outcome>,
    limit: u64,
    symbols: &Symbols,
    line: &mut Vec<u8>,
) {
    if let Some(puzzle) = puzzle {
        symbols.write(puzzle.values(), line);
        line.extend_from_slice(puzzle.parts().to_string().as_bytes());
        line.push(b':');
    }
    match (status, outcome.digits(), puzzle) {
        (Status::Capped | Status::Wrong | Status::Failed, ..) => {
            line.extend_from_slice(status.name().as_bytes())
        }
        (Status::Unsolvable, _, None) => line.extend_from_slice(b"no solution"),
        (_, Some(solution), None) => symbols.write(solution, line),
        (Status::Unique, Some(solution), Some(_)) => {
            line.extend_from_slice(b"1:");
            symbols.write(solution, line);
        }
        _ => {
            let more =
                if *status == Status::Solved || outcome.solutions >= limit { "+" } else { "" };
            // Writing to memory cannot fail.
            let _ = write!(line, "{}{more}", outcome.solutions.min(limit));
        }
    }
    line.push(b'\n');
}
