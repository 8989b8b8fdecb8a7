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

use crate::simd::{DigitSets, Triads, fold, unroll};

/// A search that visits this many nodes without a solution is probably lost in a subtree that
/// branching on cells cannot refute, and changes to a stronger search.
pub const PATIENCE: u64 = 2048;

/// With one candidate, the top field wraps round: the least key is this large only on a full grid.
pub const SOLVED: u16 = 0xf000;

/// The open cells of each triad, in the units of the key's middle field.
#[inline(always)]
pub fn open_cells<S: Simd, V: DigitSets<S>>(cells: &[V; 9]) -> Triads<V> {
    let one = cells[0].all(1 << 7);
    Triads::sum(&unroll!([k in 9] => one.only(cells[k].without_lowest().simd_ne(0))))
}

/// The least key in a box. `in_lines` is `open_cells` summed over the rest of each triad's line, and
/// `corner` is the number of the box's first cell.
#[inline(always)]
pub fn least_key<S: Simd, V: DigitSets<S>>(
    cells: &[V; 9],
    in_box: &Triads<V>,
    in_lines: &Triads<V>,
    corner: V,
) -> V {
    let base = corner + (21 << 7) - (2 << 12) - fold!(+, 3 of in_box.rows);
    let rows = unroll!([r in 3] => base + 9 * r as u16 - in_lines.rows[r]);
    let columns = unroll!([c in 3] => in_lines.columns[c] - c as u16);
    fold!(min, 9 of unroll!([k in 9] => (cells[k].count_ones() << 12) + rows[k / 3] - columns[k % 3]))
}

#[inline(always)]
pub fn cell_of(key: u16) -> usize {
    usize::from(key & 127)
}
