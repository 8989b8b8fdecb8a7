//! Cells, units, puzzles and their solutions.

mod check;
mod geometry;
mod isomorph;
mod lines;
mod puzzle;
#[cfg(test)]
pub mod samples;

pub use geometry::{ALL_DIGITS, CELLS, PEER_SETS, PEERS, UNITS, members};
pub use lines::{parse_plain_lines, plain_lines};
pub use puzzle::{ParsePuzzleError, Puzzle, Solution, cell_value};
