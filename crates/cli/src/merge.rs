//! `dokubench merge`.

use std::path::PathBuf;

use commands::merge::{Options, merge};
use messages::error::Result;

use super::flags::{Details, Force};
use super::{Exit, run};

/// Join the shards of one plan
#[derive(clap::Args)]
#[command(after_help = "Example:\n  dokubench merge shard-* -o whole")]
pub struct Args {
    /// The shards: run folders, or their run.json
    #[arg(value_name = "RUN", required = true)]
    runs: Vec<PathBuf>,
    /// The folder for the merged run
    #[arg(short, long, value_name = "DIR")]
    out: PathBuf,
    #[command(flatten)]
    force: Force,
    #[command(flatten)]
    details: Details,
}

impl Args {
    pub fn run(self) -> Result<Exit> {
        let merged =
            merge(&Options { shards: self.runs, folder: self.out, force: self.force.force })?;
        run::present(&merged.run, &merged.folder, &self.details)
    }
}
