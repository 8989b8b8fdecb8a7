//! Cells, units, puzzles and their solutions.

mod any;
mod canonical;
mod check;
mod cnf;
mod forms;
mod geometry;
mod isomorph;
mod kind;
mod layout;
mod lines;
mod puzzle;
#[cfg(test)]
pub mod samples;
mod symbols;
mod trivial;

pub use any::{AnyPuzzle, AnySolution};
pub use canonical::Canoniser;
pub use cnf::{Encoding, formula, solution_of_model};
pub use forms::TextForm;
pub use geometry::{ALL_DIGITS, CELLS, PEER_SETS, UNITS, UNITS_OF, members};
pub use kind::{BoxShape, Kind, LARGEST_SIDE, LARGEST_WIDTH};
pub use layout::{Layout, UNIT_SLOTS};
pub use lines::{parse_plain, parse_plain_lines, plain_lines};
pub use puzzle::{ParsePuzzleError, Puzzle, Solution};
pub use symbols::Symbols;
