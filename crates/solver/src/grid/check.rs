//! The answer checker for classic puzzles. It shares no logic with any solver, and runs on every
//! answer.

use fearless_simd::{Level, dispatch, prelude::*, u8x16, u8x32};

/// Whether the grid keeps the givens and has each digit once in every unit.
#[inline]
pub fn solves_classic(level: Level, grid: &[u8; 81], givens: &[u8; 81]) -> bool {
    dispatch!(level, simd => is_solution(simd, grid, givens))
}

/// Digits 1 to 8 each get a bit, and 9 gets none. Nine cells XOR to all ones only if they hold
/// each of the eight once, which leaves the ninth to be a 9.
const DIGIT_BITS: [u8; 16] = [0, 1, 2, 4, 8, 16, 32, 64, 128, 0, 0, 0, 0, 0, 0, 0];

#[inline(always)]
fn is_solution<S: Simd>(simd: S, grid: &[u8; 81], givens: &[u8; 81]) -> bool {
    let (mut largest, mut changed) = (u8x32::splat(simd, 0), u8x32::splat(simd, 0));
    for start in [0, 32, 81 - 32] {
        let digits = u8x32::from_slice(simd, &grid[start..][..32]);
        let given = u8x32::from_slice(simd, &givens[start..][..32]);
        largest = largest.max(digits - 1);
        changed |= given.min(given ^ digits);
    }

    // Each half of a vector has a row in its first nine lanes.
    let table = u8x16::load_array(simd, DIGIT_BITS);
    let [first, second, third, last_two] = [
        bits_of_rows(table, grid, [0, 3]),
        bits_of_rows(table, grid, [1, 4]),
        bits_of_rows(table, grid, [2, 5]),
        bits_of_rows(table, grid, [7, 8]),
    ];
    // If a band's boxes and two of its rows are right, so is the third row.
    let rows = xor_of_rows(first) & xor_of_rows(second) & xor_of_rows(last_two);

    let (two_bands, (eighth, ninth)) = (first ^ second ^ third, last_two.split());
    let lower = table.swizzle_dyn_within_blocks(row_of(simd, grid, 6)) ^ eighth ^ ninth;
    let boxes = xor_of_triads(two_bands) & xor_of_triads(lower.combine(lower));
    let (upper, middle) = two_bands.split();

    const BOTH_HALVES: u64 = 1 | 1 << 16;
    let faults = (largest.simd_gt(8) | changed.simd_ne(0)).to_bitmask()
        | (upper ^ middle ^ lower).simd_ne(0xff).to_bitmask() & 0b111_111_111
        | boxes.simd_ne(0xff).to_bitmask() & (0b001_001_001 * BOTH_HALVES)
        | rows.simd_ne(0xff).to_bitmask() & BOTH_HALVES;
    faults == 0
}

#[inline(always)]
fn bits_of_rows<S: Simd>(table: u8x16<S>, grid: &[u8; 81], [low, high]: [usize; 2]) -> u8x32<S> {
    let digits = row_of(table.simd, grid, low).combine(row_of(table.simd, grid, high));
    table.combine(table).swizzle_dyn_within_blocks(digits)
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

#[inline(always)]
fn xor_of_rows<S: Simd>(bits: u8x32<S>) -> u8x32<S> {
    let triads = xor_of_triads(bits);
    triads ^ triads.slide_within_blocks::<3>(triads) ^ triads.slide_within_blocks::<6>(triads)
}
