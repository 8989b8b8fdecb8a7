//! `dokubench convert`.

use super::flags::Threads;
use super::{Exit, console, stream};
use crate::corpus::Chunk;
use crate::driver::{Pipeline, Stage};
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
    type Job = Chunk;
    type Output = Vec<u8>;

    fn work(&mut self, chunk: Chunk) -> Vec<u8> {
        plain_lines(chunk.puzzles())
    }
}

impl Args {
    pub fn run(self) -> Result<Exit> {
        let mut stream = self.stream.open()?;
        let options = stream.options.clone();
        let pipeline = Pipeline {
            threads: self.threads.count(),
            stop: &options.stop,
            helper: &options.helper,
        };
        pipeline.run(|| stream.next_chunk(), || ToLines, console::print, || Ok(()))?;
        Ok(Exit::Done)
    }
}
