//! The careful choice of where to branch on 9×9, for the top of a large tree. It takes about as long
//! as ten nodes, and on hard pencilmark puzzles it saves two thirds of them.
//!
//! A candidate *weighs* more the fewer rivals it has in its cell and units, and its *effect* is the
//! weight of all that placing it removes. Removing it instead leads to its rivals in some small
//! group. The best candidate has the greatest product of its effect and theirs.
//!
//! Here a vector is one cell or unit, with a digit in each lane.

use fearless_simd::{prelude::*, u16x16};

use super::boxes::{Candidate, StoredCells, slot_at, slot_of};
use crate::board::by_count;
use crate::grid::{CELLS, UNITS_OF};
use crate::simd::{DigitSets, unroll};

/// By the size of a group: what it adds to a member's weight, and how much its other members count.
const WEIGHTS: [u8; 16] = [0, 0, 10, 6, 4, 3, 2, 2, 2, 2, 0, 0, 0, 0, 0, 0];
const SHARES: [u8; 16] = [0, 0, 16, 4, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0];

/// `None` if the grid is full.
#[inline(always)]
pub fn careful_choice<S: Simd, const N: usize>(
    simd: S,
    state: &StoredCells<N>,
) -> Option<Candidate> {
    let (zero, digits) = (u16x16::splat(simd, 0), u16x16::from_fn(simd, |digit| 1 << digit));
    let (mut open, mut count) = ([(0, 0); CELLS], 0);
    for row in 0..9 {
        // Unrolled, so that a slot takes no division.
        unroll!(for column in 9 {
            let set = state[slot_at::<N>(row, column)];
            open[count] = (row * 9 + column, set);
            count += usize::from(!set.is_power_of_two());
        });
    }
    let open = &open[..count];
    let units_of = |cell: usize| unroll!([k in 3] => usize::from(UNITS_OF[cell][k]));
    let size_of = |set: u16| set.count_ones() as usize % 16;

    // Works out a value for each candidate, and gives those, and their sums over each unit.
    macro_rules! each_candidate {
        (|$at:pat_param, $set:ident, $units:pat_param| $value:expr) => {{
            let (mut values, mut sums) = ([zero; CELLS], [zero; 27]);
            for (at, &(cell, $set)) in open.iter().enumerate() {
                let ($at, $units) = (at, units_of(cell));
                values[at] = $value.only((digits & $set).simd_ne(0));
                for unit in units_of(cell) {
                    sums[unit] += values[at];
                }
            }
            (values, sums)
        }};
    }
    let (_, sizes) = each_candidate!(|_, set, _| zero + 1);
    let (weights, unit_weights) = each_candidate!(|_, set, [a, b, c]| {
        let of_units =
            by_count(WEIGHTS, sizes[a]) + by_count(WEIGHTS, sizes[b]) + by_count(WEIGHTS, sizes[c]);
        of_units + 2 * u16::from(WEIGHTS[size_of(set)])
    });
    let (effects, unit_effects) = each_candidate!(|at, set, [a, b, c]| {
        let all = unit_weights[a] + unit_weights[b] + unit_weights[c] + weights[at].reduce_sum();
        ((all - (weights[at] << 2)) >> 2).min(zero + 255)
    });

    let (mut best, mut best_cells) = (zero, zero);
    for (&(cell, set), &effect) in open.iter().zip(&effects) {
        let mut of_rivals =
            (effect.all(effect.reduce_sum()) - effect) * u16::from(SHARES[size_of(set)]);
        for unit in units_of(cell) {
            of_rivals =
                of_rivals.max((unit_effects[unit] - effect) * by_count(SHARES, sizes[unit]));
        }
        let score = (effect * (of_rivals >> 5).min(zero + 255) + 1).only((digits & set).simd_ne(0));
        best_cells = score.simd_gt(best).select(zero + cell as u16, best_cells);
        best = best.max(score);
    }
    let digit = best.simd_eq(best.reduce_max()).to_bitmask().trailing_zeros() as usize;
    (count > 0)
        .then(|| Candidate { slot: slot_of::<N>(best_cells[digit].into()), digit: 1 << digit })
}
