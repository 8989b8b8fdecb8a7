//! The branches that each lane has yet to take.

use fearless_simd::prelude::*;

use super::frame::{Frame, LaneCells};
use crate::grid::{ALL_DIGITS, CELLS};
use crate::simd::DigitSets;

/// One lane's states still to visit, the next one last. Each settled another cell of the current
/// state, so there are no more of them than cells.
#[derive(Clone)]
pub struct Branches {
    states: [LaneCells; CELLS],
    count: usize,
}

impl Branches {
    pub fn new() -> Self {
        // Zeros could be left unwritten, and cost page faults while a search is timed.
        Self { states: [[[ALL_DIGITS; _]; _]; _], count: 0 }
    }

    /// Gives a cell its lowest digit, and keeps the branch on which it has the others.
    #[inline(always)]
    pub fn split<S: Simd, V: DigitSets<S>>(
        &mut self,
        frame: &mut Frame<S, V>,
        lane: usize,
        cell: usize,
    ) {
        let other = &mut self.states[self.count];
        self.count += 1;
        frame.read_lane(lane, other);
        let digits = frame.cell(lane, cell);
        let rest = *digits & (*digits - 1);
        *digits ^= rest;
        other.as_flattened_mut()[cell] = rest;
    }

    #[inline(always)]
    pub fn pop(&mut self) -> Option<&LaneCells> {
        self.count = self.count.checked_sub(1)?;
        Some(&self.states[self.count])
    }

    /// The next one last.
    pub fn pending(&self) -> &[LaneCells] {
        &self.states[..self.count]
    }

    #[inline(always)]
    pub fn clear(&mut self) {
        self.count = 0;
    }
}
