//! One puzzle in each SIMD lane, for throughput.
//!
//! All lanes are pruned together, a round at a time. Between rounds, each lane that has stalled
//! branches, and each that is dead or solved backtracks or takes the next puzzle. No lane waits for
//! another. When too few are left busy, `band` finishes them: it walks the same tree.

pub(super) mod batch;
mod branches;
mod grids;

use fearless_simd::{Level, dispatch};

use super::Band;
use crate::grid::Puzzle;
use crate::solver::{Limits, Outcome, Solver, solve_as_batch};

pub struct Lanes {
    level: Level,
    band: Band,
}

impl Lanes {
    pub fn new(level: Level) -> Self {
        Self { level, band: Band::new(level) }
    }
}

impl Solver for Lanes {
    fn solve(&mut self, puzzle: &Puzzle, limits: &Limits) -> Outcome {
        solve_as_batch(self, puzzle, limits)
    }

    fn solve_batch(&mut self, puzzles: &[Puzzle], limits: &Limits, outcomes: &mut Vec<Outcome>) {
        dispatch!(self.level, simd => batch::solve_at_native_width(simd, &mut self.band, puzzles, limits, outcomes));
    }
}
