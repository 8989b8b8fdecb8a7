//! One puzzle in each SIMD lane, for throughput.
//!
//! All lanes are pruned together, a round at a time. Between rounds, each lane that has stalled
//! branches, and each that is dead or solved backtracks or takes the next puzzle. When too few are
//! left busy, `band` finishes them: it walks the same tree.

mod branches;
mod frame;
mod grids;
mod traffic;

use fearless_simd::{Level, dispatch, prelude::*};

use super::Band;
use crate::grid::Puzzle;
use crate::simd::{DigitSets, out_of_line};
use crate::{Answer, Limits, Receiver, Solver};
use branches::Branches;
use frame::Frame;
use grids::Grids;
use traffic::Traffic;

/// It has as many lanes as `V`.
pub struct Lanes<S, V> {
    grids: Grids<S, V>,
    frame: Frame<S, V>,
    branches: Branches,
    band: Band,
}

/// The solver for the widest vectors of a level.
pub fn at_level(level: Level) -> Box<dyn Solver> {
    fn at_native_width<S: Simd>(simd: S) -> Box<dyn Solver> {
        Box::new(Lanes::<S, S::u16s>::new(simd))
    }
    dispatch!(level, simd => at_native_width(simd))
}

impl<S: Simd, V: DigitSets<S>> Lanes<S, V> {
    pub fn new(simd: S) -> Self {
        Self {
            grids: Grids::new(simd),
            frame: Frame::new(simd),
            branches: Branches::new(V::LEN),
            band: Band::new(simd.level()),
        }
    }
}

impl<S: Simd, V: DigitSets<S>> Solver for Lanes<S, V> {
    fn solve(&mut self, puzzle: &Puzzle, limits: &Limits) -> Answer {
        self.band.solve(puzzle, limits)
    }

    fn solve_batch(&mut self, puzzles: &[Puzzle], limits: &Limits, receiver: &mut dyn Receiver) {
        if puzzles.iter().any(|puzzle| !puzzle.kind().fits_board()) {
            return (0..puzzles.len()).for_each(|at| receiver.accept(at, 0, Answer::UNSUPPORTED));
        }

        let simd = self.grids.simd;
        out_of_line!(simd, Traffic::new(self, puzzles, limits, receiver).run());
    }
}
