//! `dokubench generate`.

use super::flags::Threads;
use super::{Exit, console};
use crate::driver::in_parallel;
use crate::error::Result;
use crate::generate::{Recipe, generate};
use crate::grid::plain_lines;
use crate::solver::Stop;

/// Print new puzzles. A kind and a seed always give the same ones
#[derive(clap::Args)]
#[command(after_help = "Example:\n  dokubench generate --kind hard -n 100 --seed 7 > hard.txt")]
pub struct Args {
    /// What sort of puzzle
    #[arg(long, default_value = "minimal")]
    kind: Recipe,
    /// How many
    #[arg(short, value_name = "N", default_value_t = 10)]
    n: u64,
    /// Fixes every random choice
    #[arg(long, value_name = "S", default_value_t = 0)]
    seed: u64,
    #[command(flatten)]
    threads: Threads,
}

impl Args {
    pub fn run(self) -> Result<Exit> {
        let mut positions = 0..self.n;
        let next = |_: &()| Ok(positions.next());
        let line = |_: &mut (), position| plain_lines(&[generate(self.kind, self.seed, position)]);
        in_parallel(
            self.threads.count(),
            &Stop::default(),
            || (),
            next,
            line,
            &mut console::print,
        )?;
        Ok(Exit::Done)
    }
}
