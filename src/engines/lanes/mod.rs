//! One puzzle in each SIMD lane, for throughput.
//!
//! All lanes are pruned together, a round at a time. Between rounds, each lane that has stalled
//! branches, and each that is dead or solved backtracks or takes the next puzzle. When too few are
//! left busy, `band` finishes them: it walks the same tree.

mod branches;
mod frame;
mod grids;
mod scheduler;

use fearless_simd::{Level, dispatch, prelude::*};

use super::Band;
use crate::grid::AnyPuzzle;
use crate::simd::{DigitSets, out_of_line};
use crate::solver::{AnySolver, Limits, Outcome, solve_as_batch};
use branches::Branches;
use frame::Frame;
use grids::Grids;
use scheduler::Scheduler;

/// It has as many lanes as `V`.
pub struct Lanes<S, V> {
    grids: Grids<S, V>,
    frame: Frame<S, V>,
    /// By lane.
    branches: Vec<Branches>,
    band: Band,
}

/// The solver for the widest vectors of a level.
pub fn at_level(level: Level) -> Box<dyn AnySolver> {
    fn at_native_width<S: Simd>(simd: S) -> Box<dyn AnySolver> {
        Box::new(Lanes::<S, S::u16s>::new(simd))
    }
    dispatch!(level, simd => at_native_width(simd))
}

impl<S: Simd, V: DigitSets<S>> Lanes<S, V> {
    pub fn new(simd: S) -> Self {
        Self {
            grids: Grids::new(simd),
            frame: Frame::new(simd),
            branches: vec![Branches::new(); V::LEN],
            band: Band::new(simd.level()),
        }
    }
}

impl<S: Simd, V: DigitSets<S>> AnySolver for Lanes<S, V> {
    fn solve(&mut self, puzzle: &AnyPuzzle, limits: &Limits) -> Outcome {
        solve_as_batch(self, puzzle, limits)
    }

    fn solve_batch(&mut self, puzzles: &[AnyPuzzle], limits: &Limits, outcomes: &mut Vec<Outcome>) {
        if puzzles.iter().any(|puzzle| puzzle.side() != 9) {
            return outcomes.extend(puzzles.iter().map(|_| super::only_nine_by_nine()));
        }
        let first = outcomes.len();
        outcomes.resize(first + puzzles.len(), Outcome::new(0, None));
        let simd = self.grids.simd;
        out_of_line!(simd, Scheduler::new(self, puzzles, limits, &mut outcomes[first..]).solve());
    }
}
