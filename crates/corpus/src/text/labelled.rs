//! Rows that each follow some words, as in `Row 1 becomes …` or `Zeile 1: …`.
//!
//! Reasoning has such rows too, so only an unbroken run of them is a grid.

use solver::grid::Puzzle;

use super::cells::counts_up;

/// Rows on a line with one of these words are some other unit.
const OTHER_UNITS: [&str; 5] = ["col", "box", "block", "subgrid", "region"];

#[derive(Default)]
pub struct LabelledRows {
    rows: Vec<Vec<u8>>,
    /// Whether the latest line that was not blank had one of them.
    goes_on: bool,
}

impl LabelledRows {
    pub fn begin_line(&mut self) {
        if !std::mem::take(&mut self.goes_on) {
            self.rows.clear();
        }
    }

    /// It returns the marks of a grid that this row completes.
    pub fn add(&mut self, row: &[u8]) -> Option<Vec<u8>> {
        // Each says only what a row must hold.
        if counts_up(row) && self.rows.iter().any(|earlier| counts_up(earlier)) {
            self.rows.clear();
        }
        self.rows.push(row.into());
        self.goes_on = true;
        (self.rows.len() == row.len()).then(|| std::mem::take(&mut self.rows).concat())
    }

    pub fn has_begun_a_grid(&self) -> bool {
        self.rows.len() > 1
    }
}

pub fn names_other_unit(line: &str) -> bool {
    let starts = |word: &str, unit: &str| {
        word.get(..unit.len()).is_some_and(|start| start.eq_ignore_ascii_case(unit))
    };
    line.split(|c: char| !c.is_alphabetic())
        .any(|word| OTHER_UNITS.iter().any(|unit| starts(word, unit)))
}

/// Whether the rows of `grid` mostly copy the columns or the boxes of `earlier`, and so only check it.
pub fn is_check_of(earlier: &Puzzle, grid: &Puzzle) -> bool {
    let (layout, side) = (earlier.layout(), earlier.side());
    let [in_rows, in_columns, in_boxes] = [0, side, 2 * side].map(|first| {
        let cells = (first..first + side).flat_map(|unit| layout.unit(unit));
        let digits = cells.map(|&cell| earlier.values()[usize::from(cell)]);
        digits.zip(grid.values()).filter(|&(copied, &own)| copied == own).count()
    });
    in_columns.max(in_boxes) > in_rows.max(side * side * 3 / 4)
}
