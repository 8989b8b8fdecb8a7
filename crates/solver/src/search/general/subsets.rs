//! Naked subsets, hidden subsets and fish: one rule, seen from three sides, as on the vector board.

use fearless_simd::{prelude::*, u32x16};

use super::cause::{Claim, Witness};
use super::state::{Changes, PLACED, State};
use crate::grid::members;

/// Among fewer open sets, singles do all that a subset could.
const MIN_OPEN: u32 = 4;

#[inline(always)]
pub fn naked<S: Simd, const N: u32>(
    simd: S,
    state: &mut State,
    changes: &Changes,
    why: &mut impl Witness,
) {
    for unit in changed_units(changes, state.layout.unit_count()) {
        if state.open_in(unit).count_ones() < MIN_OPEN {
            continue;
        }
        let mut cells = [PLACED; 32];
        for (digits, &cell) in cells.iter_mut().zip(state.layout.unit(unit)) {
            *digits = state.set(cell.into());
        }
        for_each_subset::<S, N>(simd, &cells, state.layout.side, |places, digits| {
            why.note(state, || Claim::Subset.at(state, places, &[unit], digits));
            members(digits).for_each(|digit| state.remove_places(unit, digit, !places));
        });
    }
}

#[inline(always)]
pub fn hidden<S: Simd, const N: u32>(
    simd: S,
    state: &mut State,
    changes: &Changes,
    why: &mut impl Witness,
) {
    let layout = state.layout;
    for unit in changed_units(changes, state.layout.unit_count()) {
        if state.open_in(unit).count_ones() < MIN_OPEN {
            continue;
        }
        for_each_subset::<S, N>(simd, &state.places_in(unit), layout.side, |digits, places| {
            why.note(state, || Claim::OnlyPlaces.at(state, places, &[unit], digits));
            members(places).for_each(|at| state.remove_digits(layout.cell_at(unit, at), !digits));
        });
    }
}

#[inline(always)]
pub fn fish<S: Simd, const N: u32>(
    simd: S,
    state: &mut State,
    changes: &Changes,
    why: &mut impl Witness,
) {
    let side = state.layout.side;
    for digit in members(changes[..side].iter().fold(0, |all, digits| all | digits)) {
        for (first_line, first_crossing) in [(0, side), (side, 0)] {
            let mut places = [PLACED; 32];
            for (line, places) in places[..side].iter_mut().enumerate() {
                *places = state.set(state.position_of(first_line + line, digit));
            }
            for_each_subset::<S, N>(simd, &places, side, |lines, crossing| {
                why.note(state, || {
                    let own = || members(lines).map(|line| first_line + line);
                    let cells = own().flat_map(|line| {
                        Claim::Fish.at(state, state.places_of(line, digit), &[line], 0).cells
                    });
                    let others = members(crossing).map(|at| first_crossing + at);
                    Claim::Fish.about(cells, own().chain(others), 1 << digit)
                });
                members(crossing)
                    .for_each(|at| state.remove_places(first_crossing + at, digit, !lines));
            });
        }
    }
}

#[inline(always)]
fn changed_units(changes: &Changes, count: usize) -> impl Iterator<Item = usize> {
    (0..count).filter(|&unit| changes[unit] != 0)
}

/// Finds each two, or up to `N`, of the first `count` sets that have only as many members between
/// them. `found` gets which sets they are, and those members.
#[inline(always)]
fn for_each_subset<S: Simd, const N: u32>(
    simd: S,
    sets: &[u32; 32],
    count: usize,
    mut found: impl FnMut(u32, u32),
) {
    let mut small = 0;
    for first in (0..count).step_by(16) {
        let sets = u32x16::from_slice(simd, &sets[first..][..16]);
        let is_small = sets.count_ones().simd_le(N) & sets.simd_lt(PLACED);
        small |= (is_small.to_bitmask() as u32) << first;
    }
    let after = |at: usize| small & ((1 << count) - 1) & !((2 << at) - 1);
    for a in members(small & ((1 << count) - 1)) {
        for b in members(after(a)) {
            let union = sets[a % 32] | sets[b % 32];
            if union.count_ones() == 2 {
                found(1 << a | 1 << b, union);
                continue;
            }
            for c in members(if N > 2 && union.count_ones() <= N { after(b) } else { 0 }) {
                let (three, union) = (1 << a | 1 << b | 1 << c, union | sets[c % 32]);
                if union.count_ones() == 3 {
                    found(three, union);
                } else if N == 4 && union.count_ones() == 4 {
                    for d in members(after(c)).filter(|&d| sets[d % 32] & !union == 0) {
                        found(three | 1 << d, union);
                    }
                }
            }
        }
    }
}
