//! `dokubench convert`.

use super::flags::Threads;
use super::{Exit, console, stream};
use crate::driver::{Job, Stage};
use crate::error::Result;
use crate::grid::plain_lines;

/// Print the puzzles as read: 81 characters a line, with . for a blank
#[derive(clap::Args)]
#[command(after_help = "\
With no dataset it reads standard input.

Examples:
  dokubench convert kaggle.csv.gz > puzzles.txt
  dokubench convert puzzles.txt --sample 100 --isomorphs 10")]
pub struct Args {
    #[command(flatten)]
    stream: stream::Args,
    #[command(flatten)]
    threads: Threads,
}

struct ToLines;

impl Stage for ToLines {
    type Output = Vec<u8>;

    fn work(&mut self, job: Job) -> Vec<u8> {
        plain_lines(job.puzzles())
    }
}

impl Args {
    pub fn run(self) -> Result<Exit> {
        let stream = self.stream.open()?;
        stream.feed().run(self.threads.count(), || ToLines, &mut stream.sink(console::print)?)?;
        Ok(Exit::Done)
    }
}
