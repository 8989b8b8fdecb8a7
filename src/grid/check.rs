//! The answer checker for classic puzzles. It shares no logic with any solver, and runs on every
//! answer.

use fearless_simd::{dispatch, prelude::*, u8x16};

use super::{Puzzle, Solution};
use crate::simd::{self, unroll};

impl Solution {
    /// Whether this grid keeps the puzzle's givens and has each digit once in every unit.
    pub fn solves(&self, puzzle: &Puzzle) -> bool {
        dispatch!(simd::level(), simd => is_solution(simd, &self.0, &puzzle.0))
    }
}

/// Digits 1 to 8 each get a bit, and 9 gets none. Nine cells XOR to all ones only if they hold
/// each of the eight once, which leaves the ninth to be a 9.
const DIGIT_BITS: [u8; 16] = [0, 1, 2, 4, 8, 16, 32, 64, 128, 0, 0, 0, 0, 0, 0, 0];

#[inline(always)]
fn is_solution<S: Simd>(simd: S, grid: &[u8; 81], givens: &[u8; 81]) -> bool {
    let table = u8x16::load_array(simd, DIGIT_BITS);
    let zero = u8x16::splat(simd, 0);
    let (rows, givens) = (rows_of(simd, grid), rows_of(simd, givens));

    let mut bad_cells = zero.simd_ne(zero);
    let mut whole_rows = !zero;
    let mut bands = [zero; 3];
    unroll!(for row in 9 {
        let (digits, given) = (rows[row], givens[row]);
        bad_cells |= (digits - 1).simd_gt(8) | (given.simd_ne(0) & given.simd_ne(digits));
        let bits = table.swizzle_dyn_within_blocks(digits);
        let triads = xor_of_triads(bits);
        whole_rows &= triads ^ triads.slide::<3>(zero) ^ triads.slide::<6>(zero);
        bands[row / 3] ^= bits;
    });
    let columns = bands[0] ^ bands[1] ^ bands[2];
    let boxes = xor_of_triads(bands[0]) & xor_of_triads(bands[1]) & xor_of_triads(bands[2]);

    let faults = (bad_cells | columns.simd_ne(0xff)).to_bitmask() & 0b111_111_111
        | boxes.simd_ne(0xff).to_bitmask() & 0b001_001_001
        | whole_rows.simd_ne(0xff).to_bitmask() & 1;
    faults == 0
}

/// Each row in the first nine lanes of a vector.
#[inline(always)]
fn rows_of<S: Simd>(simd: S, grid: &[u8; 81]) -> [u8x16<S>; 9] {
    unroll!([row in 9] => match row {
        8 => u8x16::from_slice(simd, &grid[65..]).rotate_elements_left::<7>(),
        _ => u8x16::from_slice(simd, &grid[row * 9..][..16]),
    })
}

#[inline(always)]
fn xor_of_triads<S: Simd>(bits: u8x16<S>) -> u8x16<S> {
    bits ^ bits.slide::<1>(bits) ^ bits.slide::<2>(bits)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::grid::{UNITS, samples};
    use crate::random::{Purpose, Rng};

    fn naive(grid: &[u8; 81], givens: &[u8; 81]) -> bool {
        let has = |unit: &[u8; 9], digit| unit.iter().any(|&cell| grid[cell as usize] == digit);
        UNITS.iter().all(|unit| (1..=9).all(|digit| has(unit, digit)))
            && givens.iter().zip(grid).all(|(&given, &digit)| given == 0 || given == digit)
    }

    #[test]
    fn agrees_with_a_naive_checker_on_spoiled_grids() {
        let text =
            "527389416819426735436751829375692184194538267268174593643217958951843672782965341";
        let solution: Solution = text.parse().unwrap();
        let mut rng = Rng::new(Purpose::Generate, 1, [0, 0]);
        let mut verdicts = [0; 2];
        for _ in 0..20_000 {
            let mut grid = solution.0;
            let (a, b) = (rng.below(9), rng.below(9));
            let unit = UNITS[rng.below(27)].map(usize::from);
            match rng.below(4) {
                0 => grid[rng.below(81)] = rng.below(12) as u8,
                1 => grid.swap(unit[a], unit[b]),
                2 => (0..9).for_each(|i| grid.swap(a * 9 + i, b * 9 + i)),
                _ => (0..9).for_each(|i| grid.swap(i * 9 + a, i * 9 + b)),
            }
            let givens = [Puzzle::EMPTY, *samples::easy().classic().unwrap()][rng.below(2)].0;
            let expected = naive(&grid, &givens);
            for level in simd::available_levels() {
                assert_eq!(dispatch!(level, simd => is_solution(simd, &grid, &givens)), expected);
            }
            verdicts[usize::from(expected)] += 1;
        }
        assert!(verdicts.iter().all(|&count| count > 1000), "{verdicts:?}");
    }
}
