//! The quick choice of where to branch: of the cells with the fewest candidates, the one whose peers
//! have few too, and that has lately been forced on the way to dead ends.

use fearless_simd::prelude::*;

use super::boxes::{
    BoxCells, Candidate, StoredCells, each_cell, each_segment, further, in_segment, over,
};
use crate::board::{BoxLanes, by_count};
use crate::simd::DigitSets;

/// What a peer adds to a cell's score, by its number of candidates.
const PEER_WEIGHTS: [u8; 16] = [0, 0, 24, 16, 8, 8, 8, 8, 8, 8, 8, 8, 8, 8, 8, 8];
/// At a dead end every cell loses a 64th of its blame, and those that were forced gain this.
const BLAME: u16 = 128;

#[inline(always)]
pub fn add_blame<S: Simd, const N: usize>(
    blame: &mut StoredCells<N>,
    before: &StoredCells<N>,
    dead: &BoxCells<S, N>,
) {
    let simd = dead[0][0].simd;
    let (old, before) = (blame.load(simd), before.load(simd));
    *blame = StoredCells::of(&each_cell!(simd, |row, column| {
        let was_forced = dead[row][column].without_lowest().simd_eq(0)
            & before[row][column].without_lowest().simd_ne(0);
        let old = old[row][column];
        old - (old >> 6) + old.all(BLAME).only(was_forced)
    }));
}

/// The lowest digit of the chosen cell. `None` if the grid is full.
#[inline(always)]
pub fn quick_choice<S: Simd, const N: usize>(
    simd: S,
    state: &StoredCells<N>,
    blame: &StoredCells<N>,
) -> Option<Candidate> {
    let (cells, blame, zero) = (state.load(simd), blame.load(simd), BoxLanes::splat(simd, 0));
    let counts = each_cell!(simd, |row, column| cells[row][column].count_ones());
    let weights = each_cell!(simd, |row, column| by_count(PEER_WEIGHTS, counts[row][column]));
    let sums = each_segment!(simd, |way, at| over!(+=, k => in_segment(&weights, way, at, k)));
    let in_box = over!(+=, row => sums[0][row]);
    let in_lines = each_segment!(
        simd,
        |way, at| over!(+=, step but 0 => further::<S, N>(sums[way][at], way, step))
    );

    // A key is | 9 - candidates (3 bits) | score (11 bits) | row (2 bits) |, and the greatest wins.
    let keys = each_cell!(simd, |row, column| {
        let count = counts[row][column];
        let score = in_box + in_lines[0][row] + in_lines[1][column] + (blame[row][column] >> 4);
        ((zero + 9).saturating_sub(count) << 13 | score << 2 | row as u16).only(count.simd_gt(1))
    });
    let mut by_column = keys[0];
    for line in &keys[1..] {
        for (best, &key) in by_column.iter_mut().zip(line) {
            *best = best.max(key);
        }
    }
    let mut best = zero;
    for &key in &by_column {
        best = best.max(key);
    }
    let best = best.reduce_max();
    let mut places = 0;
    for (column, keys) in by_column.iter().enumerate() {
        places |= keys.simd_eq(best).to_bitmask() << (16 * column);
    }
    let (row, place) = (usize::from(best & 3), places.trailing_zeros() as usize);
    let slot = (row % N, place / 16 % N, place % 16);
    (best != 0).then(|| Candidate { slot, digit: state[slot] & state[slot].wrapping_neg() })
}
