//! The full grids in what a program prints. All else is passed over, since it is no one's data.

use super::row::Shape;
use super::words::Scan;
use crate::grid::{CELLS, Puzzle, Solution};

#[derive(Default)]
pub struct PrintedGrids {
    /// Full rows that have come one after another, and are not yet a valid grid.
    rows: Vec<[u8; 9]>,
}

impl PrintedGrids {
    /// The grids that end on this line, or that it shows to have ended.
    pub fn line(&mut self, line: &str) -> Vec<Solution> {
        // A label or a colour code may touch the digits.
        let fields = line
            .split(|c: char| !c.is_ascii_digit() && c != '.')
            .map(|field| field.trim_end_matches('.'));
        let words: Vec<Solution> = fields
            .filter(|field| field.len() == CELLS)
            .filter_map(|field| field.parse().ok())
            .collect();
        if !words.is_empty() || Scan::of(line).has_grids() {
            return [self.finish(), words].concat();
        }
        match Shape::of(line) {
            Shape::Row(row) if row.blank.is_none() => self.row(row.cells),
            Shape::Row(row) if row.doubtful => Vec::new(),
            Shape::Blank | Shape::Ruler => Vec::new(),
            Shape::Whole(grids) => {
                let full = grids.into_iter().filter(Puzzle::is_full).map(|grid| Solution(grid.0));
                self.finish().into_iter().chain(full).collect()
            }
            Shape::Row(_) => self.finish(),
            _ => match last_row(line) {
                Some(row) => self.row(row),
                None => self.finish(),
            },
        }
    }

    /// Any invalid grids that the rows so far make up.
    pub fn finish(&mut self) -> Vec<Solution> {
        let rows = std::mem::take(&mut self.rows);
        rows.as_flattened().as_chunks().0.iter().map(|&cells| Solution(cells)).collect()
    }

    /// A number of nine digits, or the end of an echoed puzzle, can pass for a row. So a grid is
    /// known by being valid, and not by where its first row is.
    fn row(&mut self, row: [u8; 9]) -> Vec<Solution> {
        self.rows.push(row);
        match self.rows.as_flattened().last_chunk().map(|&cells| Solution(cells)) {
            Some(grid) if grid.solves(&Puzzle::EMPTY) => {
                self.rows.truncate(self.rows.len() - 9);
                [self.finish(), vec![grid]].concat()
            }
            _ => Vec::new(),
        }
    }
}

/// The row at the end of a line, after a label or the puzzle's own row.
fn last_row(line: &str) -> Option<[u8; 9]> {
    let digits: Vec<u8> =
        line.bytes().filter(u8::is_ascii_digit).map(|digit| digit - b'0').collect();
    digits.last_chunk().copied().filter(|row: &[u8; 9]| (1..=9).all(|digit| row.contains(&digit)))
}
