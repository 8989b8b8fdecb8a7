//! `dokubench convert`.

use std::ffi::OsString;

use commands::convert::{Options, OutputForm, convert};
use harness::outside::Encoding;
use messages::error::{Result, bail};
use solver::grid::TextForm;

use super::Exit;
use super::console::Output;
use super::flags::{StreamFlags, one_of};
use super::terminal::Terminal;

/// Print the puzzles as read: one a line, with 1-9 and A-P for digits and . for a blank
#[derive(clap::Args)]
#[command(after_help = "\
With no dataset it reads standard input.

Examples:
  dokubench convert kaggle.csv.gz > puzzles.txt
  dokubench convert puzzles.txt --sample 100 --isomorphs 10
  dokubench convert test.csv --unique --without train.csv
  dokubench convert puzzles.txt --take 1 --to dimacs > first.cnf")]
pub struct Args {
    #[command(flatten)]
    stream: StreamFlags,
    /// Another form, as outside solvers get it; zeros,grids is both
    #[arg(long, value_name = "FORM", value_delimiter = ',')]
    to: Vec<Target>,
    /// The clauses of --to dimacs [default: extended]
    #[arg(long, value_parser = one_of(&Encoding::ALL, |encoding| (encoding.name(), encoding.summary())))]
    encoding: Option<Encoding>,
    /// Keep only the first of each class of isomorphs
    #[arg(long)]
    unique: bool,
    /// Drop the puzzles that have an isomorph in this dataset; repeatable
    #[arg(long, value_name = "DATASET")]
    without: Vec<OsString>,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Target {
    /// 0 for a blank
    Zeros,
    /// Each row on a line of its own
    Grids,
    /// A formula for each puzzle, for a SAT solver
    Dimacs,
}

impl Args {
    pub fn run(self, terminal: &Terminal) -> Result<Exit> {
        let options = Options {
            stream: self.stream.options(),
            form: self.form()?,
            unique: self.unique,
            without: self.without,
        };
        convert(&options, &mut Output, terminal).map(|()| Exit::Done)
    }

    fn form(&self) -> Result<OutputForm> {
        let has = |form| self.to.contains(&form);
        let text = TextForm { zeros: has(Target::Zeros), grids: has(Target::Grids), spaces: false };
        match has(Target::Dimacs) {
            true if text != TextForm::default() => bail!("--to dimacs goes with no other form"),
            true => Ok(OutputForm::Dimacs(self.encoding.unwrap_or(Encoding::Extended))),
            false if self.encoding.is_some() => bail!("--encoding is for --to dimacs"),
            false => Ok(OutputForm::Text(text)),
        }
    }
}
