//! Cells, units, puzzles and their solutions.

mod canonical;
mod check;
mod digit_sets;
mod forms;
mod geometry;
mod isomorph;
mod kind;
mod layout;
mod lines;
mod part_set;
mod parts;
mod puzzle;
mod symbols;

pub use canonical::Canoniser;
pub use check::solves_classic;
pub use digit_sets::sets_with_sum;
pub use forms::TextForm;
pub use geometry::{ALL_DIGITS, CELLS, PEER_SETS, UNITS, UNITS_OF, cell_name, members};
pub use kind::{BoxShape, Kind, LARGEST_SIDE, LARGEST_WIDTH};
pub use layout::{CellSet, Home, Layout, MAX_UNITS, MAX_WORDS, UNIT_SLOTS, cell_set, cells_in};
pub use lines::{parse_plain, parse_plain_lines, plain_lines};
pub use part_set::{Part, PartSet};
pub use parts::{Cage, MAX_EXTRA_UNITS, MAX_SIDE_WITH_CAGES, Parts, split_parts};
pub use puzzle::{Puzzle, Solution};
pub use symbols::Symbols;
