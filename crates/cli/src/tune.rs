//! `dokubench tune`.

use std::path::PathBuf;
use std::time::Duration;

use commands::run::Storage;
use commands::tune::{Goal, Options, tune};
use messages::error::Result;

use super::config::Config;
use super::flags::{self, Details, Force, InputFlags, SearchFlags, Threads, one_of};
use super::own::OwnFlags;
use super::terminal::Terminal;
use super::{Exit, run};

/// Search for the best branching and rules for some puzzles, or the best mix of your own switches
#[derive(clap::Args)]
#[command(after_help = "\
It tunes on half of the puzzles, and then measures the best variants on others, in an ordinary run.

Examples:
  dokubench tune puzzles.txt
  dokubench tune puzzles.txt --for nodes --rule 'sky=./sky.so#prune'
  dokubench tune puzzles.txt --solver 'cmd:./mine {switches}' --switch a=--a --switch b=--b")]
pub struct Args {
    #[command(flatten)]
    input: InputFlags,
    /// The most time to take, with the builds and the final run
    #[arg(long, value_name = "SECONDS", default_value = "30", value_parser = flags::milliseconds)]
    budget: u64,
    /// What to minimise
    #[arg(long = "for", value_name = "GOAL", default_value = "time", value_parser = one_of(&[Goal::Time, Goal::Nodes], describe_goal))]
    goal: Goal,
    #[command(flatten)]
    threads: Threads,
    /// The run folder [default: a new one under reports/]
    #[arg(short, long, value_name = "DIR", help_heading = "Output")]
    out: Option<PathBuf>,
    #[command(flatten)]
    force: Force,
    #[command(flatten)]
    details: Details,
    #[command(flatten)]
    own: OwnFlags,
    #[command(flatten)]
    search: SearchFlags,
}

impl Args {
    pub fn run(self, typed: String) -> Result<Exit> {
        let terminal = Terminal::for_run(false)?;
        let config = &Config::load(&terminal)?;
        let mut workload = self.search.over(config, self.input.workload(config, &self.force))?;
        workload.threads = self.threads.count();
        let options = Options {
            workload,
            own: self.own.over(config, &terminal)?,
            goal: self.goal,
            budget: Duration::from_millis(self.budget),
            storage: Storage { folder: self.out, command: typed, ..Storage::default() },
        };
        let stored = terminal.watch(|observer| tune(&options, observer))?;
        run::present(&stored.run, &stored.folder, &self.details)
    }
}

fn describe_goal(goal: Goal) -> (&'static str, &'static str) {
    match goal {
        Goal::Time => ("time", "The time to solve"),
        Goal::Nodes => ("nodes", "The nodes searched; the result repeats if the budget suffices"),
    }
}
