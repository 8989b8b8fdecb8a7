//! `dokubench score`.

use std::path::PathBuf;

use commands::StreamOptions;
use commands::score::{Options, score};
use messages::error::Result;

use super::config::Config;
use super::flags::{Force, InputFlags, Threads};
use super::terminal::Terminal;
use super::{Exit, console};

/// Judge a model's answers by the rules of the puzzles
#[derive(clap::Args)]
#[command(after_help = "\
An answer is the last grid in a reply. It is right, wrong, malformed or missing. Any solution is
right, whatever the file stores.

Examples:
  dokubench score predictions.csv --answer prediction
  dokubench score samples.jsonl --column doc.prompt --answer resps.0
  dokubench score predictions.jsonl --answer small --answer large --by level -o scores")]
pub struct Args {
    #[command(flatten)]
    input: InputFlags,
    /// The column, key or path of the answers; with several, they are compared row by row
    #[arg(long = "answer", value_name = "COLUMN", required = true)]
    answers: Vec<String>,
    /// Split the scores by clues, by level, or by a column
    #[arg(long, value_name = "WHAT")]
    by: Option<String>,
    /// A folder for a report, and for scores.csv with each row's verdict
    #[arg(short, long, value_name = "DIR")]
    out: Option<PathBuf>,
    #[command(flatten)]
    force: Force,
    #[command(flatten)]
    threads: Threads,
}

impl Args {
    pub fn run(self, terminal: &Terminal) -> Result<Exit> {
        let mut workload = self.input.workload(&Config::default(), &self.force);
        (workload.settings.by, workload.threads) = (self.by, self.threads.count());
        let stream = StreamOptions { workload, folder: self.out.clone() };
        let scored = score(&Options { stream, answers: self.answers }, terminal)?;
        console::print_result(&pages::of_scores(&scored).1)?;
        self.out.iter().for_each(|folder| console::name_report(folder));
        Ok(Exit::Done)
    }
}
