//! `dokubench report`.

use std::path::PathBuf;

use commands::report::{Options, Report, report};
use messages::error::Result;

use super::flags::{Details, Force};
use super::{Exit, console, run};

/// Write a stored run's reports again; for several runs of one plan, show the trend
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  dokubench report reports/example\n  dokubench report reports/example --reference mrv+singles -o against\n  dokubench report history/* -o trend"
)]
pub struct Args {
    /// A run folder, or its run.json
    #[arg(value_name = "RUN", required = true)]
    runs: Vec<PathBuf>,
    /// Where to write; several runs need it [default: beside the run.json]
    #[arg(short, long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// The variant that all others are compared with [default: that of the run]
    #[arg(long, value_name = "VARIANT")]
    reference: Option<String>,
    #[command(flatten)]
    force: Force,
    #[command(flatten)]
    details: Details,
}

impl Args {
    pub fn run(self) -> Result<Exit> {
        let Report { runs, folder } = report(&Options {
            runs: self.runs,
            folder: self.out,
            force: self.force.force,
            reference: self.reference,
        })?;
        if let [(_, run)] = &runs[..] {
            // The faults are the stored run's, not this command's.
            return run::present(run, &folder, &self.details).map(|_| Exit::Done);
        }
        console::print_result(&pages::of_several(&runs, self.details.details).1)?;
        console::name_report(&folder);
        Ok(Exit::Done)
    }
}
