//! `dokubench generate`.

use super::flags::Threads;
use super::{Exit, console};
use crate::driver::{Pipeline, Stage};
use crate::error::Result;
use crate::generate::{Kind, generate};
use crate::grid::plain_lines;

/// Print new puzzles. A kind and a seed always give the same ones
#[derive(clap::Args)]
#[command(after_help = "Example:\n  dokubench generate --kind hard -n 100 --seed 7 > hard.txt")]
pub struct Args {
    /// What sort of puzzle
    #[arg(long, default_value = "minimal")]
    kind: Kind,
    /// How many
    #[arg(short, value_name = "N", default_value_t = 10)]
    n: u64,
    /// Fixes every random choice
    #[arg(long, value_name = "S", default_value_t = 0)]
    seed: u64,
    #[command(flatten)]
    threads: Threads,
}

impl Stage for &Args {
    type Job = u64;
    type Output = Vec<u8>;

    fn work(&mut self, position: u64) -> Vec<u8> {
        plain_lines(&[generate(self.kind, self.seed, position)])
    }
}

impl Args {
    pub fn run(self) -> Result<Exit> {
        let mut positions = 0..self.n;
        let pipeline = Pipeline {
            threads: self.threads.count(),
            stop: &Default::default(),
            helper: &Default::default(),
        };
        pipeline.run(|| Ok(positions.next()), || &self, console::print, || Ok(()))?;
        Ok(Exit::Done)
    }
}
