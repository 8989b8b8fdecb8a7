//! The pruning of `lanes` and `band`, said once for one box.
//!
//! A triad *needs* a digit that one of its cells has as its only candidate, or that the rest of its
//! line or box lacks. The digit then leaves the four triads that share that line or box, and a cell
//! whose two triads both need it takes it. That is singles and locked candidates at once.
//!
//! The code keeps the other digits, those that a triad can *spare*, which saves a negation in each
//! step. Every step only grows stronger as candidates go, so any order stalls in the same state.

use fearless_simd::prelude::*;

use crate::board::{Triads, each_triad};
use crate::simd::{DigitSets, unroll};

/// `held` is the union of `cells`. `elsewhere` is what the rest of each triad's line holds, or any
/// other bound on what it can spare.
#[inline(always)]
pub fn spare<S: Simd, V: DigitSets<S>>(
    cells: &[V; 9],
    held: &Triads<V>,
    elsewhere: &Triads<V>,
) -> Triads<V> {
    let single = Triads::union(&unroll!([k in 9] => cells[k].if_single()));
    let beside = held.rest_of_box();
    each_triad!(|single, beside, elsewhere| beside & elsewhere & !single)
}

/// What both of the triads beside each one can spare.
#[inline(always)]
pub fn spared_in_box<S: Simd, V: DigitSets<S>>(spare: &Triads<V>) -> Triads<V> {
    let [a, b] = spare.beside();
    each_triad!(|a, b| a & b)
}

#[inline(always)]
pub fn keep_only<S: Simd, V: DigitSets<S>>(cells: &mut [V; 9], digits: &Triads<V>) {
    *cells = unroll!([k in 9] => cells[k] & digits.rows[k / 3] & digits.columns[k % 3]);
}

/// Gives each cell the digit that both of its triads need. Of two such digits it takes the lower,
/// and the other is left with no place. Any other cell keeps only the digits that `by_row` gives its row.
#[inline(always)]
pub fn settle<S: Simd, V: DigitSets<S>>(cells: &mut [V; 9], spare: &Triads<V>, by_row: &[V; 3]) {
    // If they can spare all nine digits, the first missing one is a tenth, which is more than any set.
    *cells = unroll!([k in 9] => cells[k] & ((spare.at(k) + 1) & !spare.at(k)).min(by_row[k / 3]));
}
