//! The answer checker for classic puzzles. It shares no logic with any solver, and runs on every
//! answer.

use fearless_simd::{dispatch, prelude::*, u8x16, u8x32};

use crate::simd::{self, out_of_line, unroll};

/// Whether the grid keeps the givens and has each digit once in every unit.
pub fn solves_classic(grid: &[u8; 81], givens: &[u8; 81]) -> bool {
    dispatch!(simd::level(), simd => out_of_line!(simd, is_solution(simd, grid, givens)))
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
    match row {
        8 => u8x16::from_slice(simd, &grid[65..]).rotate_elements_left::<7>(),
        _ => u8x16::from_slice(simd, &grid[row * 9..][..16]),
    }
}

#[inline(always)]
fn xor_of_triads<S: Simd>(bits: u8x32<S>) -> u8x32<S> {
    bits ^ bits.slide_within_blocks::<1>(bits) ^ bits.slide_within_blocks::<2>(bits)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::grid::{Puzzle, UNITS};
    use crate::random::{Purpose, Rng};
    use crate::samples;

    fn naive(grid: &[u8; 81], givens: &[u8; 81]) -> bool {
        let has = |unit: &[u8; 9], digit| unit.iter().any(|&cell| grid[cell as usize] == digit);
        UNITS.iter().all(|unit| (1..=9).all(|digit| has(unit, digit)))
            && givens.iter().zip(grid).all(|(&given, &digit)| given == 0 || given == digit)
    }

    #[test]
    fn agrees_with_a_naive_checker_on_spoiled_grids() {
        let text =
            "527389416819426735436751829375692184194538267268174593643217958951843672782965341";
        let solution: Puzzle = text.parse().unwrap();
        let mut rng = Rng::new(Purpose::Generate, 1, [0, 0]);
        let mut verdicts = [0; 2];
        for _ in 0..20_000 {
            let mut grid = *solution.classic().unwrap();
            let (a, b) = (rng.below(9), rng.below(9));
            let unit = UNITS[rng.below(27)].map(usize::from);
            match rng.below(4) {
                0 => grid[rng.below(81)] = rng.below(12) as u8,
                1 => grid.swap(unit[a], unit[b]),
                2 => (0..9).for_each(|i| grid.swap(a * 9 + i, b * 9 + i)),
                _ => (0..9).for_each(|i| grid.swap(i * 9 + a, i * 9 + b)),
            }
            let givens = [[0; 81], *samples::easy().classic().unwrap()][rng.below(2)];
            let expected = naive(&grid, &givens);
            for level in simd::available_levels() {
                assert_eq!(dispatch!(level, simd => is_solution(simd, &grid, &givens)), expected);
            }
            verdicts[usize::from(expected)] += 1;
        }
        assert!(verdicts.iter().all(|&count| count > 1000), "{verdicts:?}");
    }
}
