//! Failed-literal probing on the cells with two candidates.

use super::cause::{Cause, Claim, Witness, failure_in};
use super::singles;
use super::state::{PLACED, State};
use crate::grid::members;

#[derive(Default)]
pub struct Probe {
    saved: Vec<u32>,
    /// By cell. What a successful probe placed cannot fail a probe of its own.
    cleared: Vec<u32>,
    /// Where the last probe failed. The cells before it have just been tried.
    start: usize,
}

impl Probe {
    /// It stops at the first removal, as the cheaper rules usually take it a long way from there.
    pub fn apply(&mut self, state: &mut State, why: &mut impl Witness) {
        let (cells, totals) = (state.cells().len(), (state.removals, state.placements));
        state.sets().clone_into(&mut self.saved);
        self.cleared.clear();
        self.cleared.resize(cells, 0);
        for cell in (self.start..cells).chain(0..self.start) {
            let digits = if state.has_two(cell) { state.digits_of(cell) } else { 0 };
            for digit in members(digits & !self.cleared[cell]) {
                state.remove_digits(cell, !(1 << digit));
                let has_failed = singles::exhaust(state).is_err();
                if has_failed {
                    why.note(state, || {
                        let failure = failure_in(state, None);
                        Cause { claim: Claim::Trial(failure.claim.into()), ..failure }
                    });
                }
                for (cleared, &set) in self.cleared.iter_mut().zip(state.cells()) {
                    *cleared |= if set & PLACED == 0 { 0 } else { set };
                }
                state.restore(&self.saved);
                (state.removals, state.placements) = totals;
                if has_failed {
                    self.start = cell;
                    return state.remove_digits(cell, 1 << digit);
                }
            }
        }
    }

    /// So that what each rule did on a puzzle does not depend on the puzzles before it.
    pub fn rewind(&mut self) {
        self.start = 0;
    }
}
