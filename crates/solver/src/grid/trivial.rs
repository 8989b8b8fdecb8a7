//! Puzzles that any solver of their kind can do at once.

use super::{Kind, Puzzle};

impl Puzzle {
    /// It lacks one digit in each row and column. Each `number` under its side gives another solution.
    pub fn trivial(kind: Kind, number: usize) -> Self {
        Self::patterned(kind, number, 1)
    }

    /// A regular grid, less so many cells of each row.
    pub fn patterned(kind: Kind, number: usize, blanks: usize) -> Self {
        let (side, boxes) = (kind.side(), kind.boxes());
        let value = |cell: usize| {
            let (row, column) = (cell / side, cell % side);
            let shift = row % boxes.rows() * boxes.columns() + row / boxes.rows();
            let is_blank = (column + side - shift) % side < blanks;
            if is_blank { 0 } else { ((shift + column + number) % side) as u8 + 1 }
        };
        let values: Vec<u8> = (0..kind.cells()).map(value).collect();
        let puzzle = Self::new(kind.of_solutions(), &values);
        if kind == Kind::Pencilmarks { puzzle.as_pencilmarks() } else { puzzle }
    }
}
