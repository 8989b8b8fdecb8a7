//! Cells, units, puzzles and their solutions.

mod canonical;
mod check;
mod forms;
mod geometry;
mod isomorph;
mod kind;
mod layout;
mod lines;
mod puzzle;
mod symbols;
mod trivial;

pub use canonical::Canoniser;
pub use check::solves_classic;
pub use forms::TextForm;
pub use geometry::{ALL_DIGITS, CELLS, PEER_SETS, UNITS, UNITS_OF, members};
pub use kind::{BoxShape, Kind, LARGEST_SIDE, LARGEST_WIDTH};
pub use layout::{Layout, UNIT_SLOTS};
pub use lines::{parse_plain, parse_plain_lines, plain_lines};
pub use puzzle::{Puzzle, Solution};
pub use symbols::Symbols;
