//! A classic puzzle and its solution, and their one-line text.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};
use solver::grid::{CELLS, Symbols, parse_plain, solves_classic};

/// The givens of a 9×9 Sudoku. They may clash: such a puzzle has no solution.
///
/// Its text is 81 cells in reading order, with `.` for a blank. Parsing also takes `0`, `-`, `*`,
/// `_` and `?`.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct Puzzle(pub(crate) [u8; CELLS]);

/// A grid that someone offers as a solution. [`Solution::solves`] tells whether it is one.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Solution(pub(crate) [u8; CELLS]);

/// Why some text or digits are not a grid.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ParsePuzzleError {
    /// The number of cells, which is not 81.
    Length(usize),
    /// The position, from 1, of something that cannot stand in a cell.
    Cell(usize),
}

impl fmt::Display for ParsePuzzleError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Length(cells) => write!(f, "{cells} cells where 81 are needed"),
            Self::Cell(column) => write!(f, "column {column} does not hold a cell"),
        }
    }
}

impl std::error::Error for ParsePuzzleError {}

impl Puzzle {
    /// The cells in reading order, with 0 for a blank.
    pub fn digits(&self) -> [u8; 81] {
        self.0
    }

    fn from_text(text: &[u8]) -> Result<Self, ParsePuzzleError> {
        if let Some(&cells) = parse_plain(text).as_ref().and_then(solver::grid::Puzzle::classic) {
            return Ok(Self(cells));
        }
        let cell_value = |byte| Symbols::PLAIN.value(byte).filter(|&value| value <= 9);
        if let Some(stray) = text.iter().position(|&byte| cell_value(byte).is_none()) {
            return Err(ParsePuzzleError::Cell(stray + 1));
        }
        let cells =
            <[u8; CELLS]>::try_from(text).map_err(|_| ParsePuzzleError::Length(text.len()))?;
        Ok(Self(cells.map(|byte| cell_value(byte).unwrap_or(0))))
    }
}

impl Solution {
    /// Whether this grid keeps the puzzle's givens and has each digit once in every unit.
    pub fn solves(&self, puzzle: &Puzzle) -> bool {
        solves_classic(solver::simd::level(), &self.0, &puzzle.0)
    }

    /// A solution from its cells in reading order, if each is a digit from 1 to 9.
    pub fn from_digits(digits: [u8; 81]) -> Result<Self, ParsePuzzleError> {
        match digits.iter().position(|digit| !(1..=9).contains(digit)) {
            Some(stray) => Err(ParsePuzzleError::Cell(stray + 1)),
            None => Ok(Self(digits)),
        }
    }

    /// The cells in reading order.
    pub fn digits(&self) -> [u8; 81] {
        self.0
    }

    fn from_text(text: &[u8]) -> Result<Self, ParsePuzzleError> {
        Self::from_digits(Puzzle::from_text(text)?.0)
    }
}

macro_rules! as_one_line {
    ($($grid:ty),*) => {$(
        impl FromStr for $grid {
            type Err = ParsePuzzleError;

            fn from_str(text: &str) -> Result<Self, Self::Err> {
                Self::from_text(text.as_bytes())
            }
        }

        impl fmt::Display for $grid {
            fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
                f.write_str(&Symbols::PLAIN.text(&self.0))
            }
        }

        impl fmt::Debug for $grid {
            fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
                fmt::Display::fmt(self, f)
            }
        }
    )*};
}
as_one_line!(Puzzle, Solution);

impl From<Puzzle> for String {
    fn from(puzzle: Puzzle) -> Self {
        puzzle.to_string()
    }
}

impl TryFrom<String> for Puzzle {
    type Error = ParsePuzzleError;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        text.parse()
    }
}
