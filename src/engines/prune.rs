//! The pruning of `lanes` and `band`, said once for one box.
//!
//! A triad *requires* a digit that one of its cells has as its only candidate, or that the rest of
//! its line or box lacks. The digit then leaves the four triads that share that line or box, and a
//! cell whose two triads both require it takes it. That is singles and locked candidates at once.
//!
//! Every step only grows stronger as candidates go, so any order of steps stalls in the same state.

use fearless_simd::prelude::*;

use crate::grid::ALL_DIGITS;
use crate::simd::{DigitSets, Triads, each_triad, fold, unroll};

/// The candidates of a cell that holds each given, or a blank.
pub const CANDIDATES: [u16; 16] = [ALL_DIGITS, 1, 2, 4, 8, 16, 32, 64, 128, 256, 0, 0, 0, 0, 0, 0];

/// `held` is the union of `cells`, and `elsewhere` is what the rest of each triad's line holds.
#[inline(always)]
pub fn required<S: Simd, V: DigitSets<S>>(
    cells: &[V; 9],
    held: &Triads<V>,
    elsewhere: &Triads<V>,
) -> Triads<V> {
    let singles = unroll!([k in 9] => cells[k].only(cells[k].without_lowest().simd_eq(0)));
    let (single, beside) = (Triads::union(&singles), held.rest_of_box());
    each_triad!(|single, beside, elsewhere| single | (!(beside & elsewhere) & ALL_DIGITS))
}

#[inline(always)]
pub fn exclude<S: Simd, V: DigitSets<S>>(cells: &mut [V; 9], digits: &Triads<V>) {
    *cells = unroll!([k in 9] => cells[k] & !digits.at(k));
}

/// What the triads of a box must lose: what the triads beside them require, and if they require
/// three digits themselves, all others. The second part rarely bites, but cuts off heavy tails.
#[inline(always)]
pub fn barred_strictly<S: Simd, V: DigitSets<S>>(required: &Triads<V>) -> Triads<V> {
    let beside = required.rest_of_box();
    each_triad!(|required, beside| required
        .count_ones()
        .simd_gt(2)
        .select(!required | beside, beside))
}

/// Gives each cell the digit that both of its triads require.
#[inline(always)]
pub fn settle<S: Simd, V: DigitSets<S>>(cells: &mut [V; 9], required: &Triads<V>) {
    *cells = unroll!([k in 9] => {
        let (row, column) = (required.rows[k / 3], required.columns[k % 3]);
        (row & column).simd_ne(0).select(cells[k] & row & column, cells[k])
    });
}

/// The lanes where two digits need one cell, or four need one triad. Pruning alone can stall there.
#[inline(always)]
pub fn overfull<S: Simd, V: DigitSets<S>>(required: &Triads<V>) -> V::Mask {
    let Triads { rows, columns } = required;
    let second_digits = unroll!([k in 9] => (rows[k / 3] & columns[k % 3]).without_lowest());
    let counts = each_triad!(|required| required.count_ones());
    let most = fold!(max, 3 of counts.rows).max(fold!(max, 3 of counts.columns));
    fold!(|, 9 of second_digits).simd_ne(0) | most.simd_gt(3)
}
