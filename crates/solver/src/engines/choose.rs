//! Where `lanes` and `band` branch: as the model's `degree` does, on the open cell with the fewest
//! candidates, then the most open peers. The first branch gives the cell its lowest digit, and the
//! second takes that digit away.
//!
//! Each cell has a key, and the least wins:
//!
//! ```text
//! | candidates - 2 (4 bits) | 21 - open cells in its units (5 bits) | its number (7 bits) |
//! ```

use fearless_simd::prelude::*;

use crate::board::{Triads, each_triad};
use crate::simd::{DigitSets, fold, unroll};

/// A search that visits this many nodes without a solution is probably lost, and changes to `weighted`.
pub const NODES_BEFORE_HAND_OVER: u64 = 2048;

/// With one candidate, the top field wraps round: the least key is this large only on a full grid.
pub const SOLVED: u16 = 0xf000;

/// What the keys need to know of one box.
#[derive(Clone, Copy)]
pub struct BoxCounts<V> {
    /// How many candidates each cell has, shifted to the key's top field.
    pub candidates: [V; 9],
    /// For each triad, 2 for an open cell and 1 for any other, shifted to the middle field.
    pub open: Triads<V>,
}

#[inline(always)]
pub fn count_box<S: Simd, V: DigitSets<S>>(cells: &[V; 9]) -> BoxCounts<V> {
    let candidates = unroll!([k in 9] => cells[k].count_ones() << 12);
    let open = Triads::sum(&unroll!([k in 9] => candidates[k].min(2 << 12)));
    BoxCounts { candidates, open: each_triad!(|open| open >> 5) }
}

/// The least key in a box. `in_lines` is `open` summed over the rest of each triad's line, and
/// `corner` is the number of the box's first cell.
#[inline(always)]
pub fn least_key<S: Simd, V: DigitSets<S>>(
    counts: &BoxCounts<V>,
    in_lines: &Triads<V>,
    corner: V,
) -> V {
    let BoxCounts { candidates, open } = counts;
    // The rest of a column has 6 cells, and the box and the rest of a row have 15.
    let base = corner + ((2 * 15) << 7) - fold!(+, 3 of open.rows);
    let rows = unroll!([r in 3] => base + 9 * r as u16 - in_lines.rows[r]);
    let columns =
        unroll!([c in 3] => in_lines.columns[c] + ((2 << 12) - ((2 * 6) << 7) - c as u16));
    fold!(min, 3 of unroll!([r in 3] => {
        fold!(min, 3 of unroll!([c in 3] => candidates[3 * r + c] - columns[c])) + rows[r]
    }))
}

#[inline(always)]
pub fn cell_of(key: u16) -> usize {
    usize::from(key & 127)
}
