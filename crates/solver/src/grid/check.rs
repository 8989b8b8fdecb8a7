//! The answer checker for classic puzzles. It shares no logic with any solver, and runs on every
//! answer.

use fearless_simd::{Level, dispatch, prelude::*, u8x16, u8x32};

use crate::simd::unroll;

/// Whether the grid keeps the givens and has each digit once in every unit.
pub fn solves_classic(level: Level, grid: &[u8; 81], givens: &[u8; 81]) -> bool {
    dispatch!(level, simd => is_solution(simd, grid, givens))
}

/// Digits 1 to 8 each get a bit, and 9 gets none. Nine cells XOR to all ones only if they hold
/// each of the eight once, which leaves the ninth to be a 9.
const DIGIT_BITS: [u8; 16] = [0, 1, 2, 4, 8, 16, 32, 64, 128, 0, 0, 0, 0, 0, 0, 0];

#[inline(always)]
fn is_solution<S: Simd>(simd: S, grid: &[u8; 81], givens: &[u8; 81]) -> bool {
    let zero = u8x32::splat(simd, 0);
    let mut bad_cells = zero.simd_ne(zero);
    for start in [0, 32, 81 - 32] {
        let digits = u8x32::from_slice(simd, &grid[start..][..32]);
        let given = u8x32::from_slice(simd, &givens[start..][..32]);
        bad_cells |= (digits - 1).simd_gt(8) | (given.simd_ne(0) & given.simd_ne(digits));
    }

    // Each half of a vector has a row in its first nine lanes. The last band fills both halves.
    let table = u8x16::load_array(simd, DIGIT_BITS);
    let (mut whole_rows, mut bands) = (!zero, [zero; 2]);
    unroll!(for row in 3 {
        let last = row_of(simd, grid, 6 + row);
        let pairs =
            [row_of(simd, grid, row).combine(row_of(simd, grid, 3 + row)), last.combine(last)];
        for at in 0..2 {
            let bits = table.combine(table).swizzle_dyn_within_blocks(pairs[at]);
            let triads = xor_of_triads(bits);
            whole_rows &= triads
                ^ triads.slide_within_blocks::<3>(zero)
                ^ triads.slide_within_blocks::<6>(zero);
            bands[at] ^= bits;
        }
    });
    let ((upper, middle), (lower, _)) = (bands[0].split(), bands[1].split());
    let boxes = xor_of_triads(bands[0]) & xor_of_triads(bands[1]);

    const BOTH_HALVES: u64 = 1 | 1 << 16;
    let faults = bad_cells.to_bitmask()
        | (upper ^ middle ^ lower).simd_ne(0xff).to_bitmask() & 0b111_111_111
        | boxes.simd_ne(0xff).to_bitmask() & (0b001_001_001 * BOTH_HALVES)
        | whole_rows.simd_ne(0xff).to_bitmask() & BOTH_HALVES;
    faults == 0
}

#[inline(always)]
fn row_of<S: Simd>(simd: S, grid: &[u8; 81], row: usize) -> u8x16<S> {
    // Otherwise the compiler pieces the row together from earlier loads, which is slower than a load.
    let grid = std::hint::black_box(grid);
    match row {
        8 => u8x16::from_slice(simd, &grid[65..]).rotate_elements_left::<7>(),
        _ => u8x16::from_slice(simd, &grid[row * 9..][..16]),
    }
}

#[inline(always)]
fn xor_of_triads<S: Simd>(bits: u8x32<S>) -> u8x32<S> {
    bits ^ bits.slide_within_blocks::<1>(bits) ^ bits.slide_within_blocks::<2>(bits)
}
