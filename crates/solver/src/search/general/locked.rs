//! Locked candidates: a digit that one unit confines to a segment leaves the other unit of that
//! segment.

use fearless_simd::{prelude::*, u32x16};

use super::state::{Changes, State};
use crate::grid::members;
use crate::search::state::{Pruned, fail_if};

#[inline(always)]
pub fn pointing<S: Simd>(simd: S, state: &mut State, changes: &Changes) -> Pruned {
    let layout = state.layout;
    for square in (2 * layout.side..3 * layout.side).filter(|&square| changes[square] != 0) {
        for digit in members(changes[square] & confined_digits(simd, state, square)) {
            let places = state.places_of(square, digit);
            fail_if(places == 0)?;
            let cell = layout.cell_at(square, places.trailing_zeros() as usize);
            for (line, segment) in layout.units_of(cell).into_iter().zip(layout.segments[cell]) {
                if places & !segment.in_box == 0 {
                    state.remove_places(line, digit, !segment.in_line);
                }
            }
        }
    }
    Ok(())
}

#[inline(always)]
pub fn claiming<S: Simd>(simd: S, state: &mut State, changes: &Changes) -> Pruned {
    let layout = state.layout;
    for line in (0..2 * layout.side).filter(|&line| changes[line] != 0) {
        for digit in members(changes[line] & confined_digits(simd, state, line)) {
            let places = state.places_of(line, digit);
            fail_if(places == 0)?;
            let cell = layout.cell_at(line, places.trailing_zeros() as usize);
            let segment = layout.segments[cell][usize::from(line >= layout.side)];
            state.remove_places(layout.units_of(cell)[2], digit, !segment.in_box);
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
