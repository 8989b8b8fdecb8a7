//! Flags that several commands share.

use std::ffi::OsString;
use std::path::PathBuf;

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use clap::value_parser;
use commands::{StreamOptions, Workload};
use corpus::Selection;
use messages::error::Result;
use results::record::{OnTimeout, Settings};
use solver::grid::{BoxShape, PartSet, Symbols};

use super::config::{Config, as_flag};

#[derive(clap::Args)]
pub struct InputFlags {
    /// A file, a folder, a zip, `-` for standard input, or builtin:NAME; LABEL=DATASET renames it
    #[arg(value_name = "DATASET")]
    datasets: Vec<OsString>,
    /// Only the first N puzzles of each dataset
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..), help_heading = "Puzzles")]
    take: Option<u64>,
    /// Only N puzzles of each dataset, drawn uniformly
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..), help_heading = "Puzzles")]
    sample: Option<u64>,
    /// Replace each puzzle by K random isomorphs
    #[arg(long, value_name = "K", value_parser = value_parser!(u32).range(1..), help_heading = "Puzzles")]
    isomorphs: Option<u32>,
    /// Fixes every random choice [default: 0]
    #[arg(long, value_name = "S", help_heading = "Puzzles")]
    seed: Option<u64>,
    #[command(flatten)]
    notation: NotationFlags,
    /// Read each folder or zip file as one dataset, and not as one for each of its files
    #[arg(long, help_heading = "Puzzles")]
    pool: bool,
    /// Go past damaged lines, and list them
    #[arg(long, help_heading = "Puzzles")]
    skip_bad: bool,
}

/// For the commands that work as they read.
#[derive(clap::Args)]
pub struct StreamFlags {
    #[command(flatten)]
    input: InputFlags,
    /// A folder for the rejected.csv of --skip-bad
    #[arg(short, long, value_name = "DIR", requires = "skip_bad", help_heading = "Puzzles")]
    out: Option<PathBuf>,
    #[command(flatten)]
    force: Force,
    #[command(flatten)]
    threads: Threads,
}

impl StreamFlags {
    pub fn options(&self) -> StreamOptions {
        let workload = Workload {
            threads: self.threads.count(),
            ..self.input.workload(&Config::default(), &self.force)
        };
        StreamOptions { workload, folder: self.out.clone() }
    }
}

#[derive(clap::Args)]
pub struct NotationFlags {
    /// The puzzle's column or key, or a path such as doc.puzzle; it may hold a prompt around the puzzle
    #[arg(long, value_name = "NAME", help_heading = "Puzzles")]
    column: Option<String>,
    /// The rows and columns of a box, such as 3x2 [default: the squarest, and wider than high]
    #[arg(long = "box", value_name = "RxC", help_heading = "Puzzles")]
    boxes: Option<BoxShape>,
    /// The character for each digit, such as 0123456789ABCDEF, where the file leaves doubt
    #[arg(long, value_name = "STRING", help_heading = "Puzzles")]
    symbols: Option<Symbols>,
    /// Extra units that every puzzle has, though its file does not say so: diagonal, windows or disjoint
    #[arg(long, value_name = "A,B", value_parser = named_parts, help_heading = "Puzzles")]
    constraints: Option<PartSet>,
    /// Columns or keys that seem to hold a constraint, and do not
    #[arg(long, value_name = "A,B", value_delimiter = ',', help_heading = "Puzzles")]
    ignore: Vec<String>,
}

fn named_parts(text: &str) -> Result<PartSet, String> {
    let parts: PartSet = text.parse()?;
    match parts.iter().find(|&part| !PartSet::NAMED.has(part)) {
        Some(part) => Err(format!(
            "{} differ from puzzle to puzzle, so the file must give them; this flag takes {}",
            part.word(),
            PartSet::NAMED
        )),
        None => Ok(parts),
    }
}

impl NotationFlags {
    pub fn settings(&self) -> Settings {
        Settings {
            column: self.column.clone(),
            boxes: self.boxes,
            symbols: self.symbols,
            constraints: self.constraints.unwrap_or_default(),
            ignored: self.ignore.clone(),
            ..Settings::default()
        }
    }
}

impl InputFlags {
    pub fn workload(&self, config: &Config, force: &Force) -> Workload {
        let selection = Selection {
            take: self.take.or(config.take.map(Into::into)),
            sample: self.sample.or(config.sample.map(Into::into)),
            isomorphs: self.isomorphs.or(config.isomorphs.map(Into::into)),
            seed: self.seed.or(config.seed).unwrap_or(0),
            ..Selection::default()
        };
        let of_file = || config.datasets.iter().map(OsString::from).collect();
        Workload {
            datasets: if self.datasets.is_empty() { of_file() } else { self.datasets.clone() },
            pool: self.pool,
            settings: Settings { selection, skip_bad: self.skip_bad, ..self.notation.settings() },
            force: force.force,
            ..Workload::default()
        }
    }
}

#[derive(clap::Args)]
#[command(next_help_heading = "Search")]
pub struct SearchFlags {
    /// Stop at N solutions; 2 proves uniqueness [default: 2, or 1 beside a cmd: solver; for solve, 1 without --count]
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..))]
    max_solutions: Option<u64>,
    /// The node cap for each puzzle; 0 is none [default: 100000; on pencilmarks, 1000000; for solve, none]
    #[arg(long, value_name = "N")]
    max_nodes: Option<u64>,
    /// How long an outside solver, or a variant with braids or trials, may take over one puzzle [default: 10]
    #[arg(long, value_name = "SECONDS", value_parser = milliseconds)]
    timeout: Option<u64>,
    /// What a puzzle counts as if a solver times out on it
    #[arg(long, value_name = "STATUS", default_value = "failed", value_parser = one_of(&[OnTimeout::Failed, OnTimeout::Capped], describe_on_timeout))]
    on_timeout: OnTimeout,
}

impl SearchFlags {
    pub fn over(&self, config: &Config, mut workload: Workload) -> Result<Workload> {
        workload.max_solutions = self.max_solutions.or(config.max_solutions.map(Into::into));
        workload.max_nodes = self.max_nodes.or(config.max_nodes);
        let timeout = self.timeout.or(as_flag("timeout", config.timeout, milliseconds)?);
        workload.settings.timeout_ms = timeout.unwrap_or(workload.settings.timeout_ms);
        workload.settings.on_timeout = self.on_timeout;
        Ok(workload)
    }
}

#[derive(clap::Args)]
pub struct Warmup {
    /// Warm each solver up for this long on other puzzles, as a JIT needs [default: three puzzles]
    #[arg(long = "warmup", value_name = "SECONDS", value_parser = milliseconds_or_zero, help_heading = "Timing")]
    pub warmup_ms: Option<u64>,
}

#[derive(clap::Args)]
pub struct Threads {
    /// How many threads to use [default: all cores]
    #[arg(short = 'j', long, value_name = "N", value_parser = value_parser!(u16).range(1..=4096))]
    threads: Option<u16>,
}

impl Threads {
    pub fn count(&self) -> Option<usize> {
        self.threads.map(usize::from)
    }
}

#[derive(clap::Args)]
pub struct Details {
    /// Also print the tables for each dataset
    #[arg(long, help_heading = "Output")]
    pub details: bool,
}

fn describe_on_timeout(status: OnTimeout) -> (&'static str, &'static str) {
    match status {
        OnTimeout::Failed => ("failed", "A fault, so that the exit is 1"),
        OnTimeout::Capped => ("capped", "A result, as at the node cap"),
    }
}

/// For a flag whose values are of a type that knows nothing of clap. `describe` gives a value's name
/// and its help.
pub fn one_of<T: Copy + Send + Sync + 'static>(
    values: &'static [T],
    describe: fn(T) -> (&'static str, &'static str),
) -> impl TypedValueParser<Value = T> {
    let described = values.iter().map(|&value| describe(value));
    let possible = described.map(|(name, help)| PossibleValue::new(name).help(help));
    PossibleValuesParser::new(possible).map(move |name| {
        *values.iter().find(|&&value| describe(value).0 == name).expect("clap has checked the name")
    })
}

#[derive(clap::Args)]
pub struct Force {
    /// Write into a folder that is not empty, or over a file that dokubench did not write; never over an input
    #[arg(long, help_heading = "Output")]
    pub force: bool,
}

pub fn milliseconds(seconds: &str) -> Result<u64, &'static str> {
    let seconds =
        seconds.parse().ok().filter(|seconds: &f64| *seconds > 0.0 && seconds.is_finite());
    seconds
        .map(|seconds| (seconds.min(1e9) * 1000.0).ceil() as u64)
        .ok_or("it must be a number of seconds above 0")
}

pub fn milliseconds_or_zero(seconds: &str) -> Result<u64, &'static str> {
    if seconds.parse() == Ok(0.0) {
        return Ok(0);
    }
    milliseconds(seconds).map_err(|_| "it must be a number of seconds, 0 or more")
}

pub fn percent(text: &str) -> Result<f64, &'static str> {
    let percent = text.trim_end_matches('%').parse().ok();
    percent
        .filter(|percent: &f64| *percent >= 0.0 && percent.is_finite())
        .ok_or("it must be a percentage of 0 or more")
}
