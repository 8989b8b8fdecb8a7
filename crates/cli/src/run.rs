//! `dokubench run`, and all that `ablate` shares with it.

use std::path::{Path, PathBuf};

use commands::run::{Lineup, Options, Storage, run};
use commands::{Observer, Workload};
use corpus::Shard;
use harness::variant::OwnSolver;
use messages::error::Result;
use results::analysis::{all_faults, warnings};
use results::record::{Place, Run, Settings};

use super::config::Config;
use super::flags::{Details, Force, InputFlags, SearchFlags, Threads, Warmup};
use super::own::OwnFlags;
use super::terminal::Terminal;
use super::{Exit, console};

pub const MAX_CAUSES: usize = 6;

/// Measure variants: which rules pay, and which solver is fastest?
#[derive(clap::Args)]
#[command(after_help = "\
With no dataset it uses the generated built-in ones, and with no variant the suite `ladder`,
whose rungs depend on the kind of puzzle.

Solvers of your own:
  cmd[,OPTION]...:COMMAND        a program as it is; end, zeros, grids, spaces, count-first, each, batch
  lib[,OPTION]...:PATH#SYMBOL    a C function; flags=N, count-only
  worker[,count-only]:COMMAND    a program that speaks the worker protocol
  sat[,encoding=NAME]:COMMAND    a SAT solver; reduced, extended or minimal
In a cmd: or sat: command, {input} and {output} stand for temporary files.

Examples:
  dokubench run puzzles.txt --sample 2000
  dokubench run puzzles.txt -v mrv+singles -v band -v 'qq=cmd:qqwing --solve --one-line'
  dokubench run puzzles.txt --suite engines --shard 3/8 -o shard-3 --resume
  dokubench run puzzles.txt --build '{cc} -O2 -o {out} s.c' --solver 'cmd:{out}' --with cc=gcc,clang
  dokubench run puzzles.txt -v git:v1..HEAD -v git:. --build make --solver cmd:./mine")]
pub struct Args {
    #[command(flatten)]
    input: InputFlags,
    /// A variant to measure, such as mrv+singles or lanes, or a solver of your own; repeatable
    #[arg(short, long = "variant", value_name = "[LABEL=]SPEC")]
    variants: Vec<String>,
    /// A named list of variants, before any -v: ladder, techniques, textbook, classic or engines
    #[arg(long, value_name = "NAME")]
    suite: Option<String>,
    /// The variant that all others are compared with [default: the last]
    #[arg(long, value_name = "VARIANT")]
    reference: Option<String>,
    #[command(flatten)]
    threads: Threads,
    /// Do part I (from 1) of N, split by puzzle
    #[arg(long, value_name = "I/N", help_heading = "Puzzles")]
    shard: Option<Shard>,
    /// The run folder [default: a new one under reports/]
    #[arg(short, long, value_name = "DIR", help_heading = "Output")]
    out: Option<PathBuf>,
    #[command(flatten)]
    force: Force,
    /// Carry on the stopped run in --out, or start it if there is none
    #[arg(long, requires = "out", help_heading = "Output")]
    resume: bool,
    /// What to call this run in a trend [default: the git commit of the working directory]
    #[arg(long, value_name = "TEXT", help_heading = "Output")]
    tag: Option<String>,
    #[command(flatten)]
    pub details: Details,
    /// Also write puzzles.csv, with a row for each puzzle and variant
    #[arg(long, help_heading = "Output")]
    per_puzzle: bool,
    /// Split every figure by `clues`, `level`, `braid` or a column of the dataset; column:NAME is always a column
    #[arg(long, value_name = "clues|level|braid|COLUMN", help_heading = "Output")]
    by: Option<String>,
    /// Also write rules.csv, from a second, untimed search; ablate always does
    #[arg(long, help_heading = "Output")]
    count_rules: bool,
    /// Make exactly N passes; a built-in variant keeps its least times, and any other solver its mean, from N processes [default: 3 where that is cheap and safe, else 1]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..), help_heading = "Timing")]
    repeat: Option<u32>,
    /// What an outside solver's wrong answer is: a fault, or a miss to count in a success rate
    #[arg(long, value_name = "WHAT", default_value = "fault", help_heading = "Search")]
    on_wrong: OnWrong,
    #[command(flatten)]
    warmup: Warmup,
    #[command(flatten)]
    pub own: OwnFlags,
    #[command(flatten)]
    search: SearchFlags,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum OnWrong {
    Fault,
    Count,
}

impl Args {
    /// `typed` is the whole command.
    pub fn options(&self, typed: String, observer: &dyn Observer) -> Result<Options> {
        let config = Config::load(observer)?;
        let names_variants = !self.variants.is_empty() || self.suite.is_some();
        let mut options =
            self.with_lineup(Lineup::Nothing, self.own.over(&config, observer)?, &config, typed)?;
        let own = &options.own;
        if !names_variants {
            options.variants = own.parse_all(&config.variants)?;
        }
        let has_revision = options.variants.iter().any(|variant| variant.is_revision());
        if has_revision || !self.own.switches.is_empty() {
            self.own.check_unvaried()?;
        }
        let is_typed = self.own.solver.is_some() || !self.own.settings.is_empty();
        options.lineup = match own.is_given() {
            _ if !self.own.switches.is_empty() => Lineup::Switches,
            true if !has_revision && (is_typed || !names_variants) => Lineup::OwnSolver,
            false
                if !names_variants && options.variants.is_empty() && !own.functions.is_empty() =>
            {
                Lineup::EachUserFunction
            }
            _ => Lineup::Nothing,
        };
        Ok(options)
    }

    pub fn with_lineup(
        &self,
        lineup: Lineup,
        own: OwnSolver,
        config: &Config,
        typed: String,
    ) -> Result<Options> {
        let mut workload = self.search.over(config, self.input.workload(config, &self.force))?;
        workload.settings.selection.shard = self.shard;
        let settings = Settings {
            by: self.by.clone(),
            repeat: self.repeat,
            count_misses: self.on_wrong == OnWrong::Count,
            warmup_ms: self.warmup.warmup_ms.unwrap_or(0),
            per_puzzle: self.per_puzzle,
            count_rules: self.count_rules,
            ..workload.settings
        };
        Ok(Options {
            workload: Workload { settings, threads: self.threads.count(), ..workload },
            variants: own.parse_all(&self.variants)?,
            own,
            lineup,
            suite: self.suite.clone(),
            reference: self.reference.clone(),
            storage: Some(Storage {
                folder: self.out.clone(),
                resume: self.resume,
                command: typed,
                tag: self.tag.clone(),
            }),
        })
    }

    pub fn measure(&self, options: &Options) -> Result<Exit> {
        let terminal = Terminal::for_run(options.workload.settings.selection.sample.is_none())?;
        let stored = terminal.watch(|observer| run(options, observer))?;
        let exit = present(&stored.run, &stored.folder, &self.details)?;
        if !stored.run.complete
            && stored.run.all_datasets().all(|dataset| dataset.place != Place::Pipe)
        {
            let out = shell_words::quote(&stored.folder.to_string_lossy()).into_owned();
            let note = format!("to carry on, give the same command with: --resume -o {out}");
            console::say("note", &note);
        }
        Ok(exit)
    }
}

/// Prints a run's doubts and faults, and then its answers. Any fault makes the exit a failure.
pub fn present(run: &Run, folder: &Path, details: &Details) -> Result<Exit> {
    warnings(run).iter().for_each(|warning| console::say("warning", warning));
    all_faults(run, MAX_CAUSES).iter().for_each(|fault| console::say("error", fault));
    console::print_result(&pages::terminal(run, details.details))?;
    console::name_report(folder);
    Ok(if run.has_faults() { Exit::Failed } else { Exit::Done })
}
