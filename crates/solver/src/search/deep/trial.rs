//! Trials: placing a candidate, and following singles until they stall or fail.

use fearless_simd::{Simd, dispatch};

use super::copies::Copies;
use super::lanes::Lanes;
use crate::grid::{Cage, Layout};
use crate::{Stop, simd};

/// Adds each candidate whose trial fails. `grid` is the one that was loaded.
pub fn refute(copies: &mut Copies, grid: &[u32], cages: &[Cage], refuted: &mut Vec<usize>) {
    for start in (0..copies.candidates.len()).step_by(Lanes::COUNT) {
        let failed = dispatch!(simd::level(), simd => {
            copies.assume_one_each(simd, start);
            failing_lanes(simd, copies, grid, cages)
        });
        refuted.extend(failed.iter().map(|lane| start + lane));
    }
}

#[inline(always)]
fn failing_lanes<S: Simd>(simd: S, copies: &mut Copies, grid: &[u32], cages: &[Cage]) -> Lanes {
    let mut failed = copies.follow_singles(simd, usize::MAX);
    for cage in cages.iter().filter(|cage| cage.sum != 0) {
        failed.add(copies.with_wrong_sum(cage, grid).load(simd));
    }
    failed
}

#[derive(Default)]
pub struct DoubleTrial {
    /// The cell of the last removal. The cells before it have just been tried.
    pub start: usize,
    /// The grid within a trial, and by cell what a surviving trial placed, which cannot fail one of its own.
    inner: Vec<u32>,
    cleared: Vec<u32>,
    refuted: Vec<usize>,
}

impl DoubleTrial {
    /// The first cell and digit that fails, as cheaper rules may go on from there. `copies` must have the grid.
    pub fn refute_one(
        &mut self,
        copies: &mut Copies,
        grid: &[u32],
        layout: &Layout,
        stop: &Stop,
    ) -> Option<(usize, usize)> {
        let all = Vec::from_iter(copies.candidates.iter().map(|each| each.cell_and_digit()));
        let first = all.partition_point(|&(cell, _)| cell < self.start);
        self.cleared.clear();
        self.cleared.resize(grid.len(), 0);
        for at in (first..all.len()).chain(0..first).take_while(|_| !stop.requested()) {
            let (cell, digit) = all[at];
            if self.cleared[cell] >> digit & 1 == 1 {
                continue;
            } else if !self.survives(copies, at, grid, layout) {
                self.start = cell;
                return Some((cell, digit));
            }
            for (cleared, &digits) in self.cleared.iter_mut().zip(&self.inner) {
                *cleared |= if digits.is_power_of_two() { digits } else { 0 };
            }
        }
        None
    }

    fn survives(
        &mut self,
        copies: &mut Copies,
        candidate: usize,
        grid: &[u32],
        layout: &Layout,
    ) -> bool {
        let Self { inner, refuted, .. } = self;
        grid.clone_into(inner);
        copies.load(inner, layout, layout.side);
        let mut assumed = Some(candidate);
        loop {
            copies.reset();
            let failed = dispatch!(simd::level(), simd => {
                if let Some(candidate) = assumed.take() {
                    copies.assume(candidate, Lanes::ALL.load(simd));
                }
                failing_lanes(simd, copies, inner, &layout.cages)
            });
            if failed.has(0) {
                return false;
            }
            copies.write_first_lane(inner);
            copies.load(inner, layout, layout.side);
            refuted.clear();
            refute(copies, inner, &layout.cages, refuted);
            if refuted.is_empty() {
                return true;
            }
            copies.remove(refuted);
        }
    }
}
