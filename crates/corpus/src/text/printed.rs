//! The full grids in what a program prints. All else is passed over, since it is no one's data.

use solver::grid::{BoxShape, Kind, Part, Puzzle, Solution};

use super::row::Shape;
use super::words::Scan;
use crate::notation::Notation;

pub struct PrintedGrids {
    notation: Notation,
    /// The digits of full rows that have come one after another, and are not yet a valid grid.
    rows: Vec<u8>,
    /// A grid that solves this is valid.
    empty: Puzzle,
}

impl PrintedGrids {
    /// For the answers to puzzles of this kind.
    pub fn new(kind: Kind) -> Self {
        // Regions differ from puzzle to puzzle, so only the rows and columns can be checked here.
        let boxes = BoxShape::whole_rows(kind.side())
            .filter(|_| kind.parts().has(Part::Regions))
            .unwrap_or(kind.boxes());
        Self {
            notation: Notation::plain(kind.of_solutions()),
            rows: Vec::new(),
            empty: Puzzle::empty(Kind::Givens(boxes)),
        }
    }

    /// The grids that end on this line, or that it shows to have ended.
    pub fn line(&mut self, line: &str) -> Vec<Solution> {
        let notation = &self.notation;
        let full = |grids: Vec<Puzzle>| -> Vec<Solution> {
            let grids = grids.iter().filter(|grid| grid.is_full());
            grids.map(|grid| Solution::new(grid.values())).collect()
        };
        // A label or a colour code may touch the digits. The map in an echoed jigsaw is no answer.
        let pieces = line
            .split("+regions=")
            .enumerate()
            .map(|(at, piece)| piece.get(at.min(1) * notation.kind.cells()..).unwrap_or(piece));
        let fields = pieces.flat_map(|piece| {
            piece.split(|c: char| !(c == '.' || c.is_alphanumeric() && notation.is_cell(c)))
        });
        let words =
            fields.filter_map(|field| notation.word(field.trim_end_matches('.').as_bytes()));
        let words = full(words.collect());
        if !words.is_empty() || Scan::of(line, notation).has_grids() {
            return [self.finish(), words].concat();
        }
        match Shape::of(line, notation) {
            Shape::Row(row) if row.style.blank.is_none() => self.row(&row.marks),
            Shape::Row(row) if row.doubtful => Vec::new(),
            Shape::Blank | Shape::Ruler => Vec::new(),
            Shape::Whole(grids) => [self.finish(), full(grids)].concat(),
            Shape::Row(_) => self.finish(),
            _ => match self.last_row(line) {
                Some(marks) => self.row(&marks),
                None => self.finish(),
            },
        }
    }

    /// Any invalid grids that the rows so far make up.
    pub fn finish(&mut self) -> Vec<Solution> {
        let rows = std::mem::take(&mut self.rows);
        rows.chunks_exact(self.notation.kind.cells()).map(Solution::new).collect()
    }

    /// A long number, or the end of an echoed puzzle, can pass for a row. So a grid is known by
    /// being valid, and not by where its first row is.
    fn row(&mut self, marks: &[u8]) -> Vec<Solution> {
        let kind = self.notation.kind;
        self.rows.extend(marks.iter().filter_map(|&mark| self.notation.value(mark)));
        match self.rows.len().checked_sub(kind.cells()) {
            Some(start) if self.empty.is_solved_by(&self.rows[start..]) => {
                let grid = Solution::new(&self.rows.split_off(start));
                [self.finish(), vec![grid]].concat()
            }
            _ => Vec::new(),
        }
    }

    /// The row at the end of a line, after a label or the puzzle's own row.
    fn last_row(&self, line: &str) -> Option<Vec<u8>> {
        let (notation, side) = (&self.notation, self.notation.side());
        let is_mark = |&c: &u8| c.is_ascii_alphanumeric() && notation.is_cell(c.into());
        let marks: Vec<u8> = line.bytes().filter(is_mark).collect();
        // An echoed pencilmark puzzle may end in all nine digits.
        let row = &marks[marks.len().checked_sub(side).filter(|&start| start < 81)?..];
        let has = |digit| row.iter().any(|&mark| notation.value(mark) == Some(digit));
        (1..=side as u8).all(has).then(|| row.to_vec())
    }
}
