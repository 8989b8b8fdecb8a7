//! The shape of a line that has no puzzle as one word: cells with decoration, or other text.

use solver::grid::Puzzle;

use crate::notation::Notation;

/// Enough for two pencilmark puzzles.
pub const MAX_CHARACTERS: usize = 1500;

pub enum Shape {
    Blank,
    /// Part of a grid's frame.
    Ruler,
    Row(Row),
    /// Surely meant as a row.
    BadRow(String),
    /// A few cells: a damaged row inside a grid. Outside one it is a count, damage or a title.
    Few {
        cells: usize,
        count: Option<u64>,
        is_damaged: bool,
    },
    /// One or two whole grids, with their cells set apart.
    Whole(Vec<Puzzle>),
    Damaged(String),
    /// Cells and one other character: a damaged row inside a grid, and a title outside one.
    Stray(String),
    Text,
}

#[derive(Clone)]
pub struct Row {
    /// One for each cell, or nine in a row of candidates.
    pub marks: Vec<u8>,
    pub style: Style,
    /// Whether it could as well be a ruler, or a spreadsheet's empty row.
    pub doubtful: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub struct Style {
    pub blank: Option<u8>,
    /// Of its text, or 0 where that varies with the cells.
    pub width: usize,
}

impl Shape {
    /// `marks` is a row, or one or two grids.
    pub fn of_marks(
        marks: Vec<u8>,
        width: usize,
        may_be_doubtful: bool,
        notation: &Notation,
    ) -> Self {
        if marks.len() != notation.side() {
            let length = if marks.len() == notation.kind.width() {
                marks.len()
            } else {
                notation.kind.cells()
            };
            let grids = marks.chunks(length).map(|marks| notation.grid_or_cause(marks));
            return grids.collect::<Result<_, _>>().map_or_else(Self::Damaged, Self::Whole);
        }
        if let Some(&stray) = marks.iter().find(|&&mark| notation.value(mark).is_none()) {
            return Self::BadRow(notation.stray_mark(stray));
        }
        let blank = marks.iter().copied().find(|&mark| notation.value(mark) == Some(0));
        let doubtful = may_be_doubtful && marks.iter().all(|mark| b" -_*".contains(mark));
        Self::Row(Row { marks, style: Style { blank, width }, doubtful })
    }
}

/// The nine marks of a cell that lists these digits.
pub fn candidate_marks(listed: &[u8]) -> [u8; 9] {
    b"123456789".map(|digit| if listed.contains(&digit) { digit } else { b'.' })
}

/// Whether so many cells are one or two grids.
pub fn is_grids(cells: usize, notation: &Notation) -> bool {
    cells == notation.kind.cells() || cells == 2 * notation.kind.cells()
}
