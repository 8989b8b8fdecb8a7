//! `dokubench check`.

use std::path::PathBuf;

use commands::Workload;
use commands::check::{Options, check};
use messages::error::Result;

use super::config::Config;
use super::flags::{self, Threads};
use super::terminal::Terminal;
use super::{Exit, verdict};

/// Repeat a stored run's plan, and compare the exact counts
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  dokubench check baseline/run.json
  dokubench check baseline/run.json --allow-external --junit verdict.xml
  dokubench check baseline/run.json --against old/dokubench")]
pub struct Args {
    /// The baseline: a run folder, or its run.json
    #[arg(value_name = "RUN")]
    run: PathBuf,
    /// The growth allowed in total nodes and guesses
    #[arg(long, value_name = "PERCENT", default_value_t = 0.0, value_parser = flags::percent)]
    tolerance: f64,
    /// Store the new counts as the baseline, unless an answer is wrong or a variant is missing
    #[arg(long)]
    update: bool,
    /// Also duel each variant with that of another build of dokubench
    #[arg(long, value_name = "BINARY")]
    against: Option<PathBuf>,
    /// Start the outside solvers that the stored plan names
    #[arg(long)]
    allow_external: bool,
    /// How long an outside solver may take over one puzzle [default: as stored]
    #[arg(long, value_name = "SECONDS", value_parser = flags::milliseconds)]
    timeout: Option<u64>,
    #[command(flatten)]
    threads: Threads,
    #[command(flatten)]
    verdict: verdict::Args,
}

impl Args {
    pub fn run(self, terminal: Terminal) -> Result<Exit> {
        let (threads, force) = (self.threads.count(), self.verdict.force.force);
        let options = Options {
            baseline: self.run,
            tolerance: self.tolerance,
            update: self.update,
            against: self.against,
            allow_external: self.allow_external,
            timeout_ms: self.timeout,
            workload: Workload { threads, force, ..Workload::default() },
            terms: self.verdict.terms(&Config::default())?,
            files: self.verdict.files(),
        };
        verdict::present(terminal.watch(|observer| check(&options, observer))?)
    }
}
