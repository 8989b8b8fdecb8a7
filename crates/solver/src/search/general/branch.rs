//! Where to branch. Each set gets a key that ends in its position, and the least key wins.

use fearless_simd::{dispatch, prelude::*};

use super::state::{PLACED, State};
use crate::grid::{MAX_WORDS, members};
use crate::search::Branching;
use crate::simd;

const POSITION_BITS: u32 = 12;

/// The members of one of the state's sets.
#[derive(Clone, Copy)]
pub struct Alternatives {
    set: usize,
    untried: u32,
}

impl Alternatives {
    pub const NONE: Self = Self { set: 0, untried: 0 };

    /// They only keep count, for a branching that has the alternatives itself.
    pub fn unnamed(count: usize) -> Self {
        Self { set: 0, untried: (1 << count) - 1 }
    }

    /// 0, 1, or 2 for more.
    pub fn count(&self) -> usize {
        usize::from(self.untried != 0)
            + usize::from(self.untried & self.untried.wrapping_sub(1) != 0)
    }

    /// Takes the next cell and digit. There must be one.
    pub fn take(&mut self, state: &State) -> (usize, usize) {
        let member = self.untried.trailing_zeros() as usize;
        self.untried &= self.untried - 1;
        state.candidate(self.set, member)
    }

    /// Takes the first of those whose digit is a candidate of the fewest open peers.
    pub fn take_least_constraining(&mut self, state: &State) -> (usize, usize) {
        let constrained = |&member: &usize| {
            let (cell, digit) = state.candidate(self.set, member);
            let peers = state.layout.peers(cell).iter();
            peers
                .filter(|&&peer| state.set(peer.into()) & (PLACED | 1 << digit) == 1 << digit)
                .count()
        };
        let member = members(self.untried).min_by_key(constrained).unwrap_or(0);
        self.untried ^= 1 << member;
        state.candidate(self.set, member)
    }
}

/// `None` if every cell is placed.
pub fn choose(branching: Branching, state: &State) -> Option<Alternatives> {
    let side = state.layout.side;
    let set = dispatch!(simd::level(), simd => match branching {
        Branching::First => (0..side)
            .find(|&row| state.open_in(row) != 0)
            .map(|row| row * side + state.open_in(row).trailing_zeros() as usize),
        Branching::Mrv => least_open(state.cells(), u32::count_ones),
        Branching::Widest => least_open(state.cells(), u32::count_zeros),
        Branching::Exact => least_open(state.choices(), u32::count_ones),
        Branching::Degree => most_open_peers(simd, state),
    })?;
    Some(Alternatives { set, untried: state.set(set) })
}

/// The first set of least rank that is not placed. The compiler makes vector code of this.
#[inline(always)]
fn least_open(sets: &[u32], rank: impl Fn(u32) -> u32) -> Option<usize> {
    let mut least = u32::MAX;
    for (at, &set) in (0u32..).zip(sets) {
        least = least.min(set & PLACED | rank(set) << POSITION_BITS | at);
    }
    (least < PLACED).then_some(least as usize % (1 << POSITION_BITS))
}

/// Among the open cells with the fewest candidates.
#[inline(always)]
fn most_open_peers<S: Simd>(simd: S, state: &State) -> Option<usize> {
    let first = least_open(state.cells(), u32::count_ones)?;
    let (layout, count) = (state.layout, state.set(first).count_ones());
    let (mut best, mut most, mut open_cells) = (first, 0, [0u64; MAX_WORDS]);
    if layout.has_more {
        for (word, cells) in open_cells.iter_mut().zip(state.cells().chunks(64)) {
            *word = cells
                .iter()
                .enumerate()
                .fold(0, |open, (at, &set)| open | u64::from(set < PLACED) << at);
        }
    }
    for start in (first / 16 * 16..layout.cells()).step_by(16) {
        let sets = state.sets_from(simd, start);
        let tied = (sets.count_ones().simd_eq(count) & sets.simd_lt(PLACED)).to_bitmask();
        for cell in members(tied).map(|at| start + at).take_while(|&cell| cell < layout.cells()) {
            let open = if layout.has_more {
                layout
                    .peer_set(cell)
                    .iter()
                    .zip(open_cells)
                    .map(|(peers, open)| (peers & open).count_ones())
                    .sum()
            } else {
                state.open_around(cell)
            };
            if open > most {
                (best, most) = (cell, open);
            }
        }
    }
    Some(best)
}
