//! `dokubench fuzz`.

use std::path::PathBuf;
use std::time::Duration;

use commands::fuzz::{Options, fuzz};
use messages::error::Result;
use messages::words::counted;

use super::config::Config;
use super::flags::{self, Force, InputFlags, SearchFlags, Threads};
use super::own::OwnFlags;
use super::terminal::Terminal;
use super::{Exit, console};

/// Look for puzzles on which a solver is wrong, crashes or hangs
#[derive(clap::Args)]
#[command(after_help = "\
It tries isomorphs of the datasets' puzzles, and fresh puzzles of their kinds with no, one and many
solutions. With no dataset, those are classic 9x9. It exits 1 if it finds a failure.

Example:
  dokubench fuzz 'lib:./mine.so#solve' --budget 30 -o failures.txt")]
pub struct Args {
    /// The solver, as [LABEL=]SPEC [default: that of --solver or dokubench.toml]
    #[arg(value_name = "SOLVER")]
    variant: Option<String>,
    #[command(flatten)]
    input: InputFlags,
    /// How long to search; shrinking the failures can take half as long again
    #[arg(long, value_name = "SECONDS", default_value = "30", value_parser = flags::milliseconds)]
    budget: u64,
    /// Also write any failures as a dataset, with the right answers
    #[arg(short, long, value_name = "FILE")]
    out: Option<PathBuf>,
    #[command(flatten)]
    force: Force,
    #[command(flatten)]
    threads: Threads,
    #[command(flatten)]
    own: OwnFlags,
    #[command(flatten)]
    search: SearchFlags,
}

impl Args {
    pub fn run(self, terminal: &Terminal) -> Result<Exit> {
        let config = &Config::load(terminal)?;
        let mut workload = self.search.over(config, self.input.workload(config, &self.force))?;
        workload.threads = self.threads.count();
        let own = self.own.unvaried(config, terminal)?;
        let variant =
            self.variant.as_deref().map_or_else(|| own.whole(), |text| own.parse(text))?;
        let budget = Duration::from_millis(self.budget);
        let options = Options { workload, variant, budget, file: self.out };
        let found = fuzz(&options, terminal)?;
        let (name, tried) = (&options.variant.name, counted(found.tried, "puzzle"));
        if found.failures.is_empty() {
            return console::print_result(&format!("{name} made no mistake on {tried}.\n"))
                .map(|()| Exit::Done);
        }
        let (failures, dataset) =
            (counted(found.failures.len() as u64, "failure"), found.dataset());
        console::print_result(&format!(
            "# {name} has at least {failures} in {tried}. Each is shown as PUZZLE:RIGHT COUNT.\n{dataset}"
        ))?;
        Ok(Exit::Failed)
    }
}
