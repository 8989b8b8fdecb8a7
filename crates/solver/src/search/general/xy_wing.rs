//! The XY-wing: whichever digit a pivot {x,y} takes, one of its wings {x,z} and {y,z} becomes z.

use super::state::{NO_CHANGES, State};
use crate::grid::members;

pub fn xy_wing(state: &mut State) {
    let (layout, mut pairs_in) = (state.layout, NO_CHANGES);
    for cell in (0..layout.cells()).filter(|&cell| state.has_two(cell)) {
        layout.homes[cell].iter().for_each(|at| pairs_in[usize::from(at.unit)] |= 1 << at.position);
    }
    for (row, column) in (0..layout.side).flat_map(|r| members(pairs_in[r]).map(move |c| (r, c))) {
        let pivot = layout.cell_at(row, column);
        let digits = state.digits_of(pivot);
        if !state.has_two(pivot) {
            continue;
        }
        let (x, y) = (digits.trailing_zeros() as usize, digits.ilog2() as usize);
        let wings = |own: usize, other: usize| {
            layout.units_of(pivot).map(|unit| {
                (unit, pairs_in[unit] & state.places_of(unit, own) & !state.places_of(unit, other))
            })
        };
        let (x_wings, y_wings) = (wings(x, y), wings(y, x));
        let cells = |wings: [(usize, u32); 3]| {
            let of_unit =
                move |(unit, places)| members(places).map(move |at| layout.cell_at(unit, at));
            wings.into_iter().flat_map(of_unit)
        };
        for x_wing in cells(x_wings) {
            let z = state.digits_of(x_wing) & !digits;
            for y_wing in cells(y_wings) {
                if z != 0 && state.digits_of(y_wing) & !digits == z {
                    remove_from_shared_peers(state, x_wing, y_wing, z.trailing_zeros() as usize);
                }
            }
        }
    }
}

fn remove_from_shared_peers(state: &mut State, first: usize, second: usize, digit: usize) {
    let layout = state.layout;
    for unit in layout.units_of(first) {
        for place in members(state.places_of(unit, digit)) {
            let cell = layout.cell_at(unit, place);
            if cell != first && layout.are_peers(cell, second) {
                state.remove_digits(cell, 1 << digit);
            }
        }
    }
}
