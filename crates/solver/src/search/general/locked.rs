//! Locked candidates: a digit that one unit confines to a segment leaves the other unit of that
//! segment.

use std::ops::Range;

use fearless_simd::{prelude::*, u32x16};

use super::state::{Changes, PLACED, State};
use crate::grid::members;
use crate::search::state::{Pruned, fail_if};

#[inline(always)]
pub fn pointing<S: Simd>(simd: S, state: &mut State, changes: &Changes) -> Pruned {
    let layout = state.layout;
    lock(simd, state, changes, 2 * layout.side..layout.unit_count(), 0)
}

#[inline(always)]
pub fn claiming<S: Simd>(simd: S, state: &mut State, changes: &Changes) -> Pruned {
    lock(simd, state, changes, 0..2 * state.layout.side, 2)
}

/// From these units to the others of their cells, of which the first `skipped` are left out.
#[inline(always)]
fn lock<S: Simd>(
    simd: S,
    state: &mut State,
    changes: &Changes,
    units: Range<usize>,
    skipped: usize,
) -> Pruned {
    let layout = state.layout;
    for unit in units.filter(|&unit| changes[unit] != 0) {
        for digit in members(changes[unit] & confined_digits(simd, state, unit)) {
            let places = state.places_of(unit, digit);
            fail_if(places == 0)?;
            let cell = layout.cell_at(unit, places.trailing_zeros() as usize);
            layout.homes[cell][skipped..].iter().chain(layout.more_homes(cell)).for_each(|home| {
                let other = home.unit.into();
                if places & !layout.overlap(unit, other) == 0 {
                    state.remove_places(other, digit, !layout.overlap(other, unit));
                }
            });
        }
    }
    Ok(())
}

/// Locked candidates for any shape: a digit leaves the cells that see all its places in some unit.
pub fn common_peers(state: &mut State, changes: &Changes) -> Pruned {
    let layout = state.layout;
    for (unit, &digits) in changes[..layout.unit_count()].iter().enumerate() {
        for digit in members(digits) {
            let places = state.set(state.position_of(unit, digit));
            fail_if(places == 0)?;
            if places & PLACED == 0 {
                let cells = members(places).map(|place| layout.cell_at(unit, place));
                state.remove_from_common_peers(cells, digit, layout.unit_set(unit));
            }
        }
    }
    Ok(())
}

/// The unplaced digits whose places lie in one segment of a unit. Bits beyond the side mean nothing.
#[inline(always)]
fn confined_digits<S: Simd>(simd: S, state: &State, unit: usize) -> u32 {
    let (places, mut digits) = (state.places_in(unit), 0);
    for first in (0..state.layout.side).step_by(16) {
        let places = u32x16::from_slice(simd, &places[first..][..16]);
        let mut least_outside = places;
        for &segment in state.layout.segments_of(unit) {
            least_outside = least_outside.min(places & !segment);
        }
        digits |= (least_outside.simd_eq(0).to_bitmask() as u32) << first;
    }
    digits
}
