//! `dokubench convert`.

use super::flags::Threads;
use super::{Exit, console, stream};
use crate::driver::{Job, Stage};
use crate::error::{Result, bail};
use crate::grid::{Encoding, TextForm, formula};

/// Print the puzzles as read: one a line, with 1-9 and A-P for digits and . for a blank
#[derive(clap::Args)]
#[command(after_help = "\
With no dataset it reads standard input.

Examples:
  dokubench convert kaggle.csv.gz > puzzles.txt
  dokubench convert puzzles.txt --sample 100 --isomorphs 10
  dokubench convert puzzles.txt --take 1 --to dimacs > first.cnf")]
pub struct Args {
    #[command(flatten)]
    stream: stream::Args,
    /// Another form, as outside solvers get it; zeros,grids is both
    #[arg(long, value_name = "FORM", value_delimiter = ',')]
    to: Vec<Target>,
    /// The clauses of --to dimacs [default: extended]
    #[arg(long)]
    encoding: Option<Encoding>,
    #[command(flatten)]
    threads: Threads,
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

#[derive(Clone, Copy)]
enum Writer {
    Text(TextForm),
    Dimacs(Encoding),
}

impl Stage for Writer {
    type Output = Vec<u8>;

    fn job_length(&self, rest: &Job) -> usize {
        // A formula is thousands of times the size of a line.
        if matches!(self, Self::Dimacs(_)) { 2 } else { rest.range.len() }
    }

    fn work(&mut self, job: Job) -> Vec<u8> {
        match *self {
            Self::Text(form) => form.write(job.puzzles()),
            Self::Dimacs(encoding) => {
                job.puzzles().iter().flat_map(|puzzle| formula(puzzle, encoding, &[])).collect()
            }
        }
    }
}

impl Args {
    pub fn run(self) -> Result<Exit> {
        let has = |form| self.to.contains(&form);
        let text = TextForm { zeros: has(Target::Zeros), grids: has(Target::Grids) };
        let writer = match has(Target::Dimacs) {
            true if text != TextForm::default() => bail!("--to dimacs goes with no other form"),
            true => Writer::Dimacs(self.encoding.unwrap_or_default()),
            false if self.encoding.is_some() => bail!("--encoding is for --to dimacs"),
            false => Writer::Text(text),
        };
        let stream = self.stream.open()?;
        if stream.settings.boxes.is_some() || stream.settings.symbols.is_some() {
            // This refuses a flag that fits no dataset.
            stream.kinds()?;
        }
        stream.feed().run(self.threads.count(), || writer, &mut stream.sink(console::print)?)?;
        Ok(Exit::Done)
    }
}
