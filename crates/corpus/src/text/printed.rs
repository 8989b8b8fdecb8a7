//! The full grids in what a program prints. All else is passed over, since it is no one's data.

use solver::grid::{Kind, Part, Puzzle, Solution};

use super::cells::{Piece, pieces};
use crate::notation::Notation;

pub struct PrintedGrids {
    notation: Notation,
    /// The digits of full rows that have come one after another, and are not yet a valid grid.
    rows: Vec<u8>,
    /// A grid that solves this is valid. Regions differ from puzzle to puzzle, so a jigsaw has none.
    empty: Option<Puzzle>,
}

impl PrintedGrids {
    /// For the answers to puzzles of this kind.
    pub fn new(kind: Kind) -> Self {
        let empty = (!kind.parts().has(Part::Regions)).then(|| Puzzle::empty(kind.of_solutions()));
        Self { notation: Notation::plain(kind.of_solutions()), rows: Vec::new(), empty }
    }

    /// The grids that end on this line, or that it shows to have ended.
    pub fn line(&mut self, line: &str) -> Vec<Solution> {
        let notation = &self.notation;
        let full = |grids: Vec<Puzzle>| -> Vec<Solution> {
            let grids = grids.iter().filter(|grid| grid.is_full());
            grids.map(|grid| Solution::new(grid.values())).collect()
        };
        // A label or a colour code may touch the digits. The map in an echoed jigsaw is no answer.
        let texts = line
            .split("+regions=")
            .enumerate()
            .map(|(at, piece)| piece.get(at.min(1) * notation.kind.cells()..).unwrap_or(piece));
        let fields = texts.flat_map(|piece| {
            piece.split(|c: char| !(c == '.' || c.is_alphanumeric() && notation.is_cell(c)))
        });
        let words =
            fields.filter_map(|field| notation.word(field.trim_end_matches('.').as_bytes()));
        let words = full(words.collect());
        let (pieces, mut marks) = (pieces(line, notation), Vec::new());
        if !words.is_empty() || pieces.iter().any(|piece| matches!(piece, Piece::Grid(marks) if marks.iter().any(u8::is_ascii_alphanumeric))) {
            return [self.finish(), words].concat();
        }
        for piece in &pieces {
            if let Piece::Cells(more) = piece {
                marks.extend(more);
            }
        }
        let has_words = pieces.iter().any(|piece| matches!(piece, Piece::Word));
        let is_digit = |&mark: &u8| notation.value(mark) > Some(0);
        let (side, cells) = (notation.side(), notation.kind.cells());
        match marks.len() {
            _ if !line.contains(char::is_alphanumeric) && !marks.contains(&b'.') => Vec::new(),
            length if length == side && !has_words && marks.iter().all(is_digit) => {
                self.row(&marks)
            }
            length if length == cells || length == 2 * cells => {
                let grids = full(
                    marks.chunks(cells).filter_map(|marks| notation.grid(marks).ok()).collect(),
                );
                [self.finish(), grids].concat()
            }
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
            Some(start) if self.is_valid(&self.rows[start..]) => {
                let grid = Solution::new(&self.rows.split_off(start));
                [self.finish(), vec![grid]].concat()
            }
            _ => Vec::new(),
        }
    }

    fn is_valid(&self, digits: &[u8]) -> bool {
        let side = self.notation.side();
        let is_whole = |first: usize, step: usize| {
            (1..=side as u8).all(|digit| (0..side).any(|at| digits[first + at * step] == digit))
        };
        let is_latin = || (0..side).all(|line| is_whole(line * side, 1) && is_whole(line, side));
        self.empty.as_ref().map_or_else(is_latin, |empty| empty.is_solved_by(digits))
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
