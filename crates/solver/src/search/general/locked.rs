//! Locked candidates: a digit that one unit confines to a segment leaves the other unit of that
//! segment.

use std::ops::Range;

use fearless_simd::{prelude::*, u32x16};

use super::cause::{Claim, Witness};
use super::state::{Changes, PLACED, State};
use crate::grid::members;
use crate::search::state::{Pruned, fail_if};

#[inline(always)]
pub fn pointing<S: Simd>(
    simd: S,
    state: &mut State,
    changes: &Changes,
    why: &mut impl Witness,
) -> Pruned {
    let layout = state.layout;
    lock(simd, state, changes, 2 * layout.side..layout.unit_count(), why)
}

#[inline(always)]
pub fn claiming<S: Simd>(
    simd: S,
    state: &mut State,
    changes: &Changes,
    why: &mut impl Witness,
) -> Pruned {
    lock(simd, state, changes, 0..2 * state.layout.side, why)
}

/// From these units to those that they meet.
#[inline(always)]
fn lock<S: Simd>(
    simd: S,
    state: &mut State,
    changes: &Changes,
    units: Range<usize>,
    why: &mut impl Witness,
) -> Pruned {
    let layout = state.layout;
    let mut changed = 0;
    for first in (0..units.len()).step_by(16) {
        let digits = u32x16::from_slice(simd, &changes[units.start + first..][..16]);
        changed |= digits.simd_ne(0).to_bitmask() << first;
    }
    changed &= (1 << units.len()) - 1;
    for unit in members(changed).map(|at| units.start + at) {
        for digit in members(changes[unit] & confined_digits(simd, state, unit)) {
            let places = state.places_of(unit, digit);
            fail_if(places == 0)?;
            for segment in layout.segments_of(unit).iter().filter(|each| places & each.outside == 0)
            {
                let other = segment.other.into();
                why.note(state, || Claim::OnlyPlaces.at(state, places, &[unit, other], 1 << digit));
                state.remove_places(other, digit, segment.outside_in_other);
            }
        }
    }
    Ok(())
}

/// Locked candidates for any shape: a digit leaves the cells that see all its places in some unit.
pub fn common_peers(state: &mut State, changes: &Changes, why: &mut impl Witness) -> Pruned {
    let layout = state.layout;
    for (unit, &digits) in changes[..layout.unit_count()].iter().enumerate() {
        for digit in members(digits) {
            let places = state.set(state.position_of(unit, digit));
            fail_if(places == 0)?;
            if places & PLACED == 0 {
                why.note(state, || Claim::OnlyPlaces.at(state, places, &[unit], 1 << digit));
                let cells = members(places).map(|place| layout.cell_at(unit, place));
                state.remove_from_common_peers(cells, digit, layout.unit_set(unit));
            }
        }
    }
    Ok(())
}

/// The digits that have no place in a unit, or that it confines to a segment and another unit does
/// not. Bits beyond the side mean nothing.
#[inline(always)]
fn confined_digits<S: Simd>(simd: S, state: &State, unit: usize) -> u32 {
    let mut digits = 0;
    for half in 0..state.layout.side.div_ceil(16) {
        let places = state.sets_from(simd, state.position_of(unit, 16 * half));
        let mut is_found = places.simd_eq(0);
        for segment in state.layout.segments_of(unit) {
            let others = state.sets_from(simd, state.position_of(segment.other.into(), 16 * half));
            is_found |= (places & segment.outside).simd_eq(0)
                & (others & segment.outside_in_other).simd_ne(0);
        }
        digits |= (is_found.to_bitmask() as u32) << (16 * half);
    }
    digits
}
