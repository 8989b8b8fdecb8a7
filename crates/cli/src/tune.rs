//! `dokubench tune`.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use corpus::error::{Result, bail};
use corpus::{Reader, Selection, Source};
use harness::driver::{DuelPuzzles, Jury, Plan, Space, Tuner, read_options};
use results::record::Settings;

use super::config::Config;
use super::flags::{self, Details, InputFlags, SearchFlags, Threads};
use super::own::{OwnFlags, build_all};
use super::progress::Bar;
use super::{Exit, console, run};

/// Of each dataset. They are held in memory.
const MAX_PUZZLES: u64 = 10_000;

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
    /// The most time to take, with the final run
    #[arg(long, value_name = "SECONDS", default_value = "30", value_parser = flags::milliseconds)]
    budget: u64,
    /// What to minimise; for nodes, the same command always gives the same result
    #[arg(long = "for", value_name = "GOAL", default_value = "time", value_parser = ["time", "nodes"])]
    goal: String,
    #[command(flatten)]
    threads: Threads,
    /// The run folder [default: a new one under reports/]
    #[arg(short, long, value_name = "DIR", help_heading = "Output")]
    out: Option<PathBuf>,
    /// Replace dokubench's own files in a folder that is not empty
    #[arg(long, help_heading = "Output")]
    force: bool,
    #[command(flatten)]
    details: Details,
    #[command(flatten)]
    own: OwnFlags,
    #[command(flatten)]
    search: SearchFlags,
}

impl Args {
    pub fn run(mut self) -> Result<Exit> {
        let (start, config, stop) =
            (Instant::now(), Config::load()?, console::stop_on_interrupt()?);
        self.input.fill_from(&config);
        self.search.fill_from(&config)?;
        let own = self.own.over(&config)?;
        if own.is_given() && own.switches.is_empty() && own.mixes.count() == 1 {
            bail!("your solver has nothing to tune; give it --switch NAME=TEXT or --with NAME=A,B");
        }
        let folder = run::run_folder(self.out.as_deref(), self.force, false)?;
        let sources = self.input.sources_or_builtins(&stop)?;
        if sources.iter().any(Source::is_pipe) {
            bail!(
                "tune reads its puzzles more than once, so it takes no pipe; save them to a file"
            );
        }
        let options = read_options(&self.input.settings(), &stop);
        let kinds = corpus::kinds(&sources, &options)?;
        let settings = self.search.over(self.input.settings().fitted_to(&kinds));
        let sizes: Vec<u64> = sources
            .iter()
            .map(|source| Ok(Reader::survey(source, &options)?.puzzles))
            .collect::<Result<_>>()?;
        let available = settings.selection.sample.unwrap_or(u64::MAX).min(2 * MAX_PUZZLES);
        let largest = sizes.iter().copied().max().unwrap_or(0);
        let tuned_on = sizes.iter().fold(available, |least, &size| least.min(size)) / 2;
        if tuned_on == 0 {
            bail!(
                "tune needs two puzzles or more in each dataset: some to tune on, and others to measure on"
            );
        }
        let sampled = |sample, tuned_on| Settings {
            selection: Selection { sample: Some(sample), tuned_on, ..settings.selection },
            ..settings.clone()
        };
        let datasets = DuelPuzzles::of_each(&sources, &kinds, &sampled(tuned_on, 0))?;

        let (budget, threads) = (Duration::from_millis(self.budget), self.threads.count());
        console::say(
            "tuning",
            &format!("for up to {}", corpus::words::duration(budget.as_nanos() as f64)),
        );
        let jury = Jury {
            datasets: &datasets,
            settings: &settings,
            is_for_nodes: self.goal == "nodes",
            budget,
            stop: &stop,
        };
        let build = &|variant: &_| build_all([variant], &stop);
        let tuned = Tuner {
            space: Space::new(&own, &kinds, settings.max_solutions),
            jury,
            start,
            threads,
            build,
        }
        .tune()?;

        let settings = sampled(
            available.min(largest).min(tuned_on.saturating_add(tuned.affordable)),
            tuned_on,
        );
        let plan = Plan {
            sources,
            variants: tuned.variants,
            settings,
            reference: Some(0),
            tuning: Some(tuned.tuning),
            threads,
            ..Plan::new()
        };
        let run =
            plan.run_in_folder(&folder, false, run::provenance(None), &Bar::new(false), &stop)?;
        run::present(&run, folder.path(), &self.details)
    }
}
