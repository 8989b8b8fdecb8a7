//! Flags that several commands share.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use clap::value_parser;
use corpus::error::{Result, bail};
use corpus::{BUILTINS, Origin, Selection, Source};
use harness::driver::{machine, read_options};
use results::record::{Folder, OnTimeout, Opening, Run, Settings};
use solver::Stop;
use solver::grid::{BoxShape, Kind, PartSet, Symbols};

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

#[derive(clap::Args)]
pub struct NotationFlags {
    /// The puzzle's column or key, where the file leaves doubt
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
    pub fn over(&self, settings: Settings) -> Settings {
        Settings {
            column: self.column.clone(),
            boxes: self.boxes,
            symbols: self.symbols,
            constraints: self.constraints.unwrap_or_default(),
            ..settings
        }
    }
}

impl InputFlags {
    pub fn fill_from(&mut self, config: &Config) {
        if self.datasets.is_empty() {
            self.datasets = config.datasets.iter().map(OsString::from).collect();
        }
        self.take = self.take.or(config.take.map(Into::into));
        self.sample = self.sample.or(config.sample.map(Into::into));
        self.isomorphs = self.isomorphs.or(config.isomorphs.map(Into::into));
        self.seed = self.seed.or(config.seed);
    }

    pub fn datasets_or_stdin(&self) -> Vec<OsString> {
        self.datasets_or(["-"])
    }

    pub fn sources_or_stdin(&self, stop: &Stop) -> Result<Vec<Source>> {
        corpus::resolve(&self.datasets_or_stdin(), self.pool, stop)
    }

    pub fn sources_or_builtins(&self, stop: &Stop) -> Result<Vec<Source>> {
        let defaults = BUILTINS.iter().filter(|builtin| builtin.is_default);
        corpus::resolve(&self.datasets_or(defaults.map(|builtin| builtin.name)), self.pool, stop)
    }

    fn datasets_or(&self, defaults: impl IntoIterator<Item = &'static str>) -> Vec<OsString> {
        match &self.datasets[..] {
            [] => defaults.into_iter().map(OsString::from).collect(),
            datasets => datasets.to_vec(),
        }
    }

    pub fn settings(&self) -> Settings {
        let &Self { take, sample, isomorphs, seed, skip_bad, .. } = self;
        let selection =
            Selection { take, sample, isomorphs, seed: seed.unwrap_or(0), ..Selection::default() };
        self.notation.over(Settings { selection, skip_bad, ..Settings::default() })
    }

    /// It waits for the first puzzle of each dataset.
    pub fn kinds(&self, sources: &[Source], stop: &Stop) -> Result<Vec<Kind>> {
        corpus::kinds(sources, &read_options(&self.settings(), stop))
    }
}

#[derive(clap::Args)]
#[command(next_help_heading = "Search")]
pub struct SearchFlags {
    /// Stop at N solutions; 2 proves uniqueness [default: 2; for solve, 1 without --count]
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..))]
    max_solutions: Option<u64>,
    /// The node cap for each puzzle; 0 is none [default: 100000; on pencilmarks, 1000000; for solve, none]
    #[arg(long, value_name = "N")]
    max_nodes: Option<u64>,
    /// How long an outside solver may take over one puzzle [default: 10]
    #[arg(long, value_name = "SECONDS", value_parser = milliseconds)]
    timeout: Option<u64>,
    /// What a puzzle counts as if an outside solver times out on it
    #[arg(long, value_name = "STATUS", default_value = "failed", value_parser = one_of(&[OnTimeout::Failed, OnTimeout::Capped], describe_on_timeout))]
    on_timeout: OnTimeout,
}

impl SearchFlags {
    pub fn fill_from(&mut self, config: &Config) -> Result<()> {
        self.max_solutions = self.max_solutions.or(config.max_solutions.map(Into::into));
        self.max_nodes = self.max_nodes.or(config.max_nodes);
        self.timeout = self.timeout.or(as_flag("timeout", config.timeout, milliseconds)?);
        Ok(())
    }

    pub fn over(&self, defaults: Settings) -> Settings {
        Settings {
            max_solutions: self.max_solutions.unwrap_or(defaults.max_solutions),
            max_nodes: self.max_nodes.unwrap_or(defaults.max_nodes),
            timeout_ms: self.timeout.unwrap_or(defaults.timeout_ms),
            on_timeout: self.on_timeout,
            ..defaults
        }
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
    pub fn count(&self) -> usize {
        self.threads.map_or_else(machine::cores, usize::from)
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
    PossibleValuesParser::new(described.map(|(name, help)| PossibleValue::new(name).help(help)))
        .map(move |name| {
            *values
                .iter()
                .find(|&&value| describe(value).0 == name)
                .expect("clap has checked the name")
        })
}

/// An output file must not be one that the command reads.
pub fn check_keeps_datasets(out: &Path, sources: &[Source]) -> Result<()> {
    let is_out = |path: &Path| {
        path.canonicalize().is_ok_and(|own| out.canonicalize().is_ok_and(|out| out == own))
    };
    for source in sources.iter().flat_map(Source::parts) {
        let path = match &source.origin {
            Origin::File(path) => path,
            Origin::Member { archive, .. } => &archive.path,
            _ => continue,
        };
        if is_out(path) {
            bail!(
                "that would replace the dataset {}; choose another file to write",
                path.display()
            );
        }
    }
    Ok(())
}

pub fn open_folder(path: &Path, force: bool) -> Result<Folder> {
    Folder::open(path, if force { Opening::Force } else { Opening::Empty })
}

/// The names to call some runs by: their paths, as typed.
pub fn load_runs(paths: &[PathBuf]) -> Result<Vec<(String, Run)>> {
    paths.iter().map(|path| Ok((path.display().to_string(), Run::load(path)?))).collect()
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
