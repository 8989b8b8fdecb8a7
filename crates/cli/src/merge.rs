//! `dokubench merge`.

use std::path::PathBuf;

use corpus::error::{Result, bail};
use harness::driver::store;
use results::record::{self, Folder, paths, run_file};

use super::flags::{Details, load_runs, open_folder};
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
    /// Replace dokubench's own files in a folder that is not empty
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    details: Details,
}

impl Args {
    pub fn run(self) -> Result<Exit> {
        let shards = load_runs(&self.runs)?;
        let mut merged = record::merge(&shards)?;
        let homes: Vec<PathBuf> =
            self.runs.iter().map(|run| paths::folder_of(&run_file(run)).to_owned()).collect();
        let folder = open_folder(&self.out, self.force)?;
        let is_out = |home: &&PathBuf| home.canonicalize().ok() == self.out.canonicalize().ok();
        if let Some(home) = homes.iter().find(is_out) {
            bail!(
                "the merged run would replace the shard in {}; choose another --out",
                home.display()
            );
        }
        let shards: Vec<_> =
            homes.iter().zip(&shards).map(|(home, (_, run))| (home.as_path(), run)).collect();
        record::check_row_files(&shards)?;
        Folder::remove(&folder.own_files())?;
        merged.move_paths(&homes[0], folder.path())?;
        record::merge_row_files(&mut merged, &shards, &folder)?;
        store(&folder, &merged)?;
        run::present(&merged, folder.path(), &self.details)
    }
}
