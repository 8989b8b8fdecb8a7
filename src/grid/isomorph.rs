//! Random symmetries of the grid. They keep a puzzle's logic and scramble a solver's luck.

use std::array::from_fn;

use super::Puzzle;
use crate::random::Rng;

impl Puzzle {
    /// This puzzle with its digits, rows, columns, bands and stacks shuffled, and maybe transposed.
    pub(crate) fn isomorph(&self, rng: &mut Rng) -> Self {
        let digits: [usize; 9] = rng.permutation();
        let (rows, columns) = (shuffled_lines(rng), shuffled_lines(rng));
        let (row_step, column_step) = if rng.below(2) == 0 { (9, 1) } else { (1, 9) };
        let relabelled: [u8; 10] = from_fn(|d| if d == 0 { 0 } else { digits[d - 1] as u8 + 1 });
        Self(from_fn(|cell| {
            let origin = rows[cell / 9] * row_step + columns[cell % 9] * column_step;
            relabelled[usize::from(self.0[origin])]
        }))
    }
}

/// An order of nine lines that keeps each group of three together.
fn shuffled_lines(rng: &mut Rng) -> [usize; 9] {
    let groups: [usize; 3] = rng.permutation();
    let within: [[usize; 3]; 3] = from_fn(|_| rng.permutation());
    from_fn(|line| groups[line / 3] * 3 + within[line / 3][line % 3])
}
