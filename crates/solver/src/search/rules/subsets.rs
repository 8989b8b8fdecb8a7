//! Naked subsets, hidden subsets and fish: one rule, seen from three sides.
//!
//! Among nine sets, if n have only n members between them, the other sets lose those members. The
//! sets are a unit's cells, a unit's digits or a digit's lines. With fewer than n members, some set
//! is left empty, and `singles` fails. Placed cells need no care: they are sets of one, whose
//! member is in no other.

use fearless_simd::prelude::*;

use crate::board::{
    Board, BoxLanes, swap_bits_and_vectors, swap_columns_and_boxes, swap_rows_and_boxes,
};
use crate::search::state::Pruned;
use crate::simd::{DigitSets, out_of_line, out_of_line_if_narrow, unroll};

type Sets<S> = [BoxLanes<S>; 9];

#[inline(always)]
pub fn naked<S: Simd, const N: usize>(board: &mut Board<S>) -> Pruned {
    let mut units = board.units();
    for cells in &mut units {
        *cells = excluded::<S, N>(*cells);
    }
    board.remove_from_units(&units);
    Ok(())
}

#[inline(always)]
pub fn hidden<S: Simd, const N: usize>(board: &mut Board<S>) -> Pruned {
    let mut units = board.units();
    for cells in &mut units {
        *cells = swap_bits_and_vectors(&excluded::<S, N>(swap_bits_and_vectors(cells)));
    }
    board.remove_from_units(&units);
    Ok(())
}

#[inline(always)]
pub fn fish<S: Simd, const N: usize>(board: &mut Board<S>) -> Pruned {
    let places_by_digit = swap_bits_and_vectors(&swap_rows_and_boxes(&board.candidates()));
    // A digit in each lane, a row in each vector, and a column in each bit.
    let rows = swap_lanes_and_vectors(&places_by_digit);
    let by_rows = excluded::<S, N>(rows);
    let by_columns = swap_bits_and_vectors(&excluded::<S, N>(swap_bits_and_vectors(&rows)));
    let lost = swap_lanes_and_vectors(&unroll!([k in 9] => by_rows[k] | by_columns[k]));
    board.remove(&swap_rows_and_boxes(&swap_bits_and_vectors(&lost)));
    Ok(())
}

#[inline(always)]
fn swap_lanes_and_vectors<S: Simd>(sets: &Sets<S>) -> Sets<S> {
    swap_rows_and_boxes(&swap_columns_and_boxes(sets))
}

/// What each set loses to the subsets of two to `N`.
#[inline(always)]
fn excluded<S: Simd, const N: usize>(sets: Sets<S>) -> Sets<S> {
    if const { N == 4 } {
        // The three rules share one copy, as it is long.
        out_of_line!(sets[0].simd, excluded_by_turning::<S, N>(sets))
    } else {
        out_of_line_if_narrow!(S, sets[0].simd, excluded_by_turning::<S, N>(sets))
    }
}

/// Turning the nine sets round nine times brings every subset to one of a few fixed positions.
#[inline(always)]
fn excluded_by_turning<S: Simd, const N: usize>(mut sets: Sets<S>) -> Sets<S> {
    let mut lost = [sets[0].all(0); 9];
    macro_rules! try_subsets {
        ($([$($member:literal),*])*) => {$({
            let union = $(sets[$member])|*;
            let size = [$($member),*].len() as u16;
            let taken = union.only(union.count_ones().simd_eq(size));
            unroll!(for k in 9 {
                if $(k != $member)&&* {
                    lost[k] |= taken;
                }
            });
        })*};
    }
    for _ in 0..9 {
        try_subsets!([0, 1] [0, 2] [0, 3] [0, 4]);
        if const { N >= 3 } {
            try_subsets!([0, 1, 2] [0, 1, 3] [0, 1, 4] [0, 1, 5] [0, 1, 6] [0, 1, 7]);
            try_subsets!([0, 2, 4] [0, 2, 5] [0, 2, 6] [0, 3, 6]);
        }
        if const { N == 4 } {
            try_subsets!([0, 1, 2, 3] [0, 1, 2, 4] [0, 1, 2, 5] [0, 1, 2, 6] [0, 1, 2, 7]);
            try_subsets!([0, 1, 3, 4] [0, 1, 3, 5] [0, 1, 3, 6] [0, 1, 3, 7] [0, 1, 4, 5]);
            try_subsets!([0, 1, 4, 6] [0, 1, 4, 7] [0, 1, 5, 7] [0, 2, 4, 6]);
        }
        sets = unroll!([k in 9] => sets[(k + 1) % 9]);
        lost = unroll!([k in 9] => lost[(k + 1) % 9]);
    }
    lost
}
