//! Random symmetries of the grid. They keep a puzzle's logic and scramble a solver's luck.

use std::array::from_fn;

use super::{BoxShape, Kind, LARGEST_SIDE, Part, Puzzle};
use crate::random::Rng;

type Permutation = [u8; LARGEST_SIDE];

impl Puzzle {
    /// This puzzle with its digits, rows, columns, bands and stacks shuffled. If its boxes are
    /// square, it may also be transposed. One with parts is only rotated or reflected, and keeps its digits if it has sums.
    pub fn isomorph(&self, rng: &mut Rng) -> Self {
        // A copy for the classic shape has its loops unrolled.
        match self.kind() {
            Kind::CLASSIC => self.shuffled(BoxShape::CLASSIC, rng),
            Kind::Constrained(..) => {
                let mut turned = self.turned(rng.below(self.turns()));
                if !self.parts().has_sums() {
                    let digits = permutation(self.side(), rng);
                    for value in turned.values_mut().iter_mut().filter(|value| **value != 0) {
                        *value = digits[usize::from(*value) - 1] + 1;
                    }
                }
                turned
            }
            kind => self.shuffled(kind.boxes(), rng),
        }
    }

    /// Turned by half a circle, so that its cells come in the opposite order.
    #[must_use]
    pub fn upside_down(&self) -> Self {
        self.turned(3)
    }

    /// How many rotations and reflections keep its kind. Those from 4 on exchange rows and columns.
    pub(super) fn turns(&self) -> usize {
        let parts = self.kind().parts();
        if self.kind().boxes().is_square()
            || (parts.has(Part::Regions) && !parts.has(Part::Disjoint))
        {
            8
        } else {
            4
        }
    }

    pub(super) fn turned(&self, turn: usize) -> Self {
        let (side, width) = (self.side(), self.values().len() / self.kind().cells());
        let mirrored =
            |line: usize, bit: usize| if turn & bit == 0 { line } else { side - 1 - line };
        let to = |cell: usize| {
            let (row, column) = (mirrored(cell / side, 1), mirrored(cell % side, 2));
            if turn < 4 { row * side + column } else { column * side + row }
        };
        let mut turned =
            self.with_parts(self.parts().moved(to)).expect("a symmetry keeps the parts valid");
        for (cell, values) in self.values().chunks(width).enumerate() {
            turned.values_mut()[to(cell) * width..][..width].copy_from_slice(values);
        }
        turned
    }

    #[inline(always)]
    fn shuffled(&self, boxes: BoxShape, rng: &mut Rng) -> Self {
        let side = boxes.side();
        let digits = permutation(side, rng);
        let rows = shuffled_lines(boxes.columns(), boxes.rows(), rng);
        let columns = shuffled_lines(boxes.rows(), boxes.columns(), rng);
        let is_transposed = rng.below(2) == 1 && boxes.is_square();
        let (row_step, column_step) = if is_transposed { (1, side) } else { (side, 1) };
        let mut relabelled = [0; 32];
        (0..side).for_each(|at| relabelled[at + 1] = digits[at] + 1);

        let (mut isomorph, has_pencilmarks) = (self.clone(), self.kind() == Kind::Pencilmarks);
        let (old, new) = (self.values(), isomorph.values_mut());
        for (row, &old_row) in rows[..side].iter().enumerate() {
            for (column, &old_column) in columns[..side].iter().enumerate() {
                let cell = row * side + column;
                let origin =
                    usize::from(old_row) * row_step + usize::from(old_column) * column_step;
                if has_pencilmarks {
                    for (at, &digit) in old[9 * origin..][..9].iter().enumerate() {
                        new[9 * cell + usize::from(digits[at])] = relabelled[usize::from(digit)];
                    }
                } else {
                    new[cell] = relabelled[usize::from(old[origin]) % 32];
                }
            }
        }
        isomorph
    }
}

#[inline(always)]
fn permutation(count: usize, rng: &mut Rng) -> Permutation {
    let mut order = from_fn(|at| at as u8);
    rng.shuffle(&mut order[..count]);
    order
}

/// An order of the lines that keeps each group of them together.
#[inline(always)]
fn shuffled_lines(groups: usize, lines_each: usize, rng: &mut Rng) -> Permutation {
    let (group_order, mut order) = (permutation(groups, rng), Permutation::default());
    for group in 0..groups {
        let within = permutation(lines_each, rng);
        for line in 0..lines_each {
            order[group * lines_each + line] = group_order[group] * lines_each as u8 + within[line];
        }
    }
    order
}
