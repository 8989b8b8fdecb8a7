//! Where `lanes` and `band` branch: on the two-candidate cell whose peers weigh most.
//! The first branch gives the cell its lowest digit, and the second takes that digit away.

use fearless_simd::prelude::*;

use crate::grid::CELLS;
use crate::simd::DigitSets;

/// A search that visits this many nodes without a solution is probably lost in a subtree that
/// branching on cells cannot refute, and changes to a stronger search.
pub const PATIENCE: u64 = 2048;

/// A cell's weight by its number of candidates. The fewer it has, the sooner a guess nearby forces it.
const WEIGHTS: [u8; 16] = [0, 0, 8, 4, 3, 3, 3, 3, 3, 3, 0, 0, 0, 0, 0, 0];

#[inline(always)]
pub fn weight<S: Simd, V: DigitSets<S>>(candidate_count: V) -> V {
    let table = V::ByteVector::from_fn(candidate_count.token(), |byte| WEIGHTS[byte % 16]);
    V::from_bytes(table.swizzle_dyn_within_blocks(candidate_count.to_bytes()))
}

/// The cell with the greatest key is chosen. Only a two-candidate cell has one above zero.
#[inline(always)]
pub fn key<S: Simd, V: DigitSets<S>>(weight: V, weight_around: V, cell_number: V) -> V {
    (weight_around << 7 | cell_number).only(weight.simd_eq(u16::from(WEIGHTS[2])))
}

#[inline(always)]
pub fn cell_of(key: u16) -> usize {
    usize::from(key & 127)
}

/// The choice when no cell has two candidates: the first of the open cells with the fewest.
#[inline(always)]
pub fn narrowest_cell(candidates: impl Fn(usize) -> u16) -> usize {
    let mut least = u32::MAX;
    for cell in 0..CELLS {
        least = least.min(candidates(cell).count_ones().wrapping_sub(2) << 7 | cell as u32);
    }
    cell_of(least as u16)
}
