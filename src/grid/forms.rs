//! The ways of writing puzzles that other programs expect.

use super::{CELLS, Puzzle, plain_lines};

/// The default is a line of 81 cells, with `.` for a blank.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct TextForm {
    /// A blank is `0`.
    pub zeros: bool,
    /// Each row has a line of its own.
    pub grids: bool,
}

impl TextForm {
    pub fn write(self, puzzles: &[Puzzle]) -> Vec<u8> {
        let mut text = plain_lines(puzzles);
        if self.zeros {
            text.iter_mut().filter(|cell| **cell == b'.').for_each(|cell| *cell = b'0');
        }
        if self.grids {
            let rows = text.chunks(CELLS + 1).flat_map(|line| line[..CELLS].chunks(9));
            text = rows.flat_map(|row| row.iter().chain(b"\n")).copied().collect();
        }
        text
    }
}
