//! Cells, units, puzzles and their solutions.

mod check;
mod cnf;
mod forms;
mod geometry;
mod isomorph;
mod lines;
mod puzzle;
#[cfg(test)]
pub mod samples;

pub use cnf::{Encoding, formula, solution_of_model};
pub use forms::TextForm;
pub use geometry::{ALL_DIGITS, CELLS, PEER_SETS, PEERS, UNITS, members};
pub use lines::{parse_plain_lines, plain_lines};
pub use puzzle::{ParsePuzzleError, Puzzle, Solution, cell_value};
