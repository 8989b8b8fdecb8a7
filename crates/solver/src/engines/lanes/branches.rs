//! The branches that each lane has yet to take.

use fearless_simd::prelude::*;

use super::frame::{Frame, LaneCells};
use super::grids::MAX_LANES;
use crate::grid::{ALL_DIGITS, CELLS};
use crate::simd::DigitSets;

/// A stack for each lane, of the states still to visit. Each settled another cell of the lane's
/// current state, so there are no more of them than cells.
pub struct Branches {
    /// By depth, and then by lane, so that those in use lie in few pages.
    states: Vec<State>,
    lanes: usize,
    depths: [u8; MAX_LANES],
}

#[derive(Clone, Copy)]
#[repr(align(64))]
struct State(LaneCells);

impl Branches {
    pub fn new(lanes: usize) -> Self {
        // Zeros could be left unwritten, and cost page faults while a search is timed.
        let states = vec![State([ALL_DIGITS; _]); CELLS * lanes];
        Self { states, lanes, depths: [0; _] }
    }

    /// Gives a cell its lowest digit, and keeps the branch on which it has the others.
    #[inline(always)]
    pub fn split<S: Simd, V: DigitSets<S>>(
        &mut self,
        frame: &mut Frame<S, V>,
        lane: usize,
        cell: usize,
    ) {
        let at = self.position(lane, self.depths[lane]);
        let State(other) = &mut self.states[at];
        self.depths[lane] += 1;
        frame.read_lane(lane, other);
        let digits = frame.cell(lane, cell);
        let rest = *digits & (*digits - 1);
        *digits ^= rest;
        other[cell] = rest;
    }

    #[inline(always)]
    pub fn pop(&mut self, lane: usize) -> Option<&LaneCells> {
        self.depths[lane] = self.depths[lane].checked_sub(1)?;
        Some(&self.states[self.position(lane, self.depths[lane])].0)
    }

    /// The next one last.
    pub fn pending(&self, lane: usize) -> impl Iterator<Item = &LaneCells> {
        (0..self.depths[lane]).map(move |depth| &self.states[self.position(lane, depth)].0)
    }

    #[inline(always)]
    pub fn clear(&mut self, lane: usize) {
        self.depths[lane] = 0;
    }

    #[inline(always)]
    fn position(&self, lane: usize, depth: u8) -> usize {
        usize::from(depth) * self.lanes + lane
    }
}
