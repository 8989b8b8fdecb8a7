//! A puzzle of any kind, and its solution.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};
use solver::grid::{self, BoxShape, Symbols};

use crate::Error;

/// It comes between the cells and a box shape that is not the usual one.
const BOXES: &str = "+boxes=";

/// A Sudoku of any size from 4×4 to 25×25, or a 9×9 pencilmark puzzle.
///
/// Its text is a line of cells in reading order: `1` to `9`, then `A` to `P`, and `.` for a blank.
/// In a pencilmark puzzle each cell takes nine characters, with each digit that it may hold in that
/// digit's place, and `.` in the others. Any regions, extra units and cages follow, as in
/// `+diagonal+cages=12:0-1-9/7:2-3`. With serde it is that text, followed by any unusual box
/// shape, as in `+boxes=3x2`.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Puzzle(pub(crate) grid::Puzzle);

/// A grid that someone offers as a solution. Its text is a line of digits, as a puzzle's is.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Solution(pub(crate) grid::Solution);

impl Solution {
    /// From its cells in reading order, each a digit from 1.
    #[inline]
    pub fn from_digits(digits: &[u8]) -> Self {
        Self(grid::Solution::new(digits))
    }

    /// The cells in reading order.
    pub fn digits(&self) -> &[u8] {
        self.0.digits()
    }

    /// Whether its digits are allowed in their cells, come once in each unit, and keep every cage.
    pub fn solves(&self, puzzle: &Puzzle) -> bool {
        self.0.solves(&puzzle.0)
    }
}

impl Puzzle {
    /// The cells in reading order, with 0 for a blank. A pencilmark puzzle has nine places for each cell, as in its text.
    #[inline]
    pub fn digits(&self) -> &[u8] {
        self.0.values()
    }

    /// How many rows, columns and digits it has.
    pub fn side(&self) -> usize {
        self.0.side()
    }

    /// How many rows and columns a box has.
    pub fn box_shape(&self) -> (usize, usize) {
        let boxes = self.0.kind().boxes();
        (boxes.rows(), boxes.columns())
    }

    /// With other boxes than the usual, which are as square as can be and no higher than wide.
    pub fn with_box_shape(self, rows: usize, columns: usize) -> Result<Self, Error> {
        let side = self.side();
        match BoxShape::new(rows, columns).filter(|boxes| boxes.side() == side) {
            None => Err(Error::new(format_args!(
                "boxes of {rows}x{columns} do not fit a side of {side}"
            ))),
            boxes => Ok(Self(self.0.with_boxes(boxes))),
        }
    }

    /// The groups of cells that hold every digit once: the rows, the columns, the boxes or regions, and then any others.
    pub fn units(&self) -> Vec<Vec<usize>> {
        let cells = self.0.parts().unit_cells(self.0.kind().boxes());
        cells
            .chunks(self.side())
            .map(|unit| unit.iter().map(|&cell| cell.into()).collect())
            .collect()
    }

    /// The cages of a killer, each with its sum if it has one, and its cells. A cage's digits differ.
    pub fn cages(&self) -> Vec<(Option<u32>, Vec<usize>)> {
        self.0
            .parts()
            .cages
            .iter()
            .map(|cage| ((cage.sum != 0).then_some(cage.sum.into()), cage.cells().collect()))
            .collect()
    }

    /// The digits that the puzzle allows in a cell, with bit `d - 1` for digit `d`. Cells count
    /// from 0 in reading order. A blank allows every digit, whatever its peers hold.
    ///
    /// # Panics
    ///
    /// If there is no such cell.
    #[inline]
    pub fn candidates(&self, cell: usize) -> u32 {
        self.0.candidates(cell)
    }
}

impl FromStr for Puzzle {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        text.parse().map(Self).map_err(Error::new)
    }
}

impl FromStr for Solution {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let puzzle: Puzzle = text.parse()?;
        match puzzle.digits().iter().position(|&digit| digit == 0) {
            Some(blank) => {
                Err(Error::new(format_args!("cell {} of the solution is blank", blank + 1)))
            }
            None => Ok(Self::from_digits(puzzle.digits())),
        }
    }
}

impl fmt::Display for Solution {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&Symbols::PLAIN.text(self.digits()))
    }
}

impl fmt::Display for Puzzle {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl fmt::Debug for Puzzle {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl Serialize for Puzzle {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        match self.0.kind().boxes() {
            boxes if boxes.is_usual() => out.collect_str(self),
            boxes => out.collect_str(&format_args!("{self}{BOXES}{boxes}")),
        }
    }
}

impl<'a> Deserialize<'a> for Puzzle {
    fn deserialize<D: Deserializer<'a>>(from: D) -> Result<Self, D::Error> {
        let text = String::deserialize(from)?;
        let puzzle = match text.split_once(BOXES) {
            None => text.parse(),
            Some((cells, boxes)) => {
                let boxes: BoxShape = boxes.parse().map_err(de::Error::custom)?;
                cells
                    .parse()
                    .and_then(|puzzle: Self| puzzle.with_box_shape(boxes.rows(), boxes.columns()))
            }
        };
        puzzle.map_err(de::Error::custom)
    }
}
