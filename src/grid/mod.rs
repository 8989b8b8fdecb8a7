//! Cells, units, puzzles and their solutions.

mod check;
mod geometry;
mod isomorph;
mod puzzle;

pub use geometry::{ALL_DIGITS, CELLS, PEER_SETS, PEERS, UNITS, members};
pub use puzzle::{ParsePuzzleError, Puzzle, Solution, cell_value};

/// Puzzles for the tests of every layer.
#[cfg(test)]
pub mod samples {
    use super::Puzzle;

    pub fn easy() -> Puzzle {
        let line =
            ".2738..1..1...6735.......293.5692.8...........6.1745.364.......9518...7..8..6534.";
        line.parse().unwrap()
    }

    pub fn hard() -> Puzzle {
        let line =
            "8..........36......7..9.2...5...7.......457.....1...3...1....68..85...1..9....4..";
        line.parse().unwrap()
    }
}
