//! The ways of writing puzzles that other programs expect.

use super::{Puzzle, plain_lines};

/// The default is the plain form: a line of cells, with `.` for a blank.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct TextForm {
    /// A blank is `0`.
    pub zeros: bool,
    /// Each row has a line of its own.
    pub grids: bool,
    /// Each cell is a number, with a space between any two.
    pub spaces: bool,
}

impl TextForm {
    pub fn write(self, puzzles: &[Puzzle]) -> Vec<u8> {
        if self != Self::default() && puzzles.iter().any(Puzzle::has_parts) {
            // The parts follow the last cell, whatever the form of the cells.
            let one = |puzzle: &Puzzle| {
                [
                    self.write(&[puzzle.without_parts()]).trim_ascii_end(),
                    format!("{}\n", puzzle.parts()).as_bytes(),
                ]
                .concat()
            };
            return puzzles.iter().flat_map(one).collect();
        } else if self.spaces {
            return puzzles.iter().flat_map(|puzzle| self.spaced(puzzle).into_bytes()).collect();
        }
        let mut text = plain_lines(puzzles);
        if self.zeros {
            text.iter_mut().filter(|cell| **cell == b'.').for_each(|cell| *cell = b'0');
        }
        if self.grids {
            let lines = text.split(|&byte| byte == b'\n').zip(puzzles);
            let rows = lines.flat_map(|(line, puzzle)| line.chunks(line.len() / puzzle.side()));
            text = rows.flat_map(row_of_grid).collect();
        }
        text
    }

    fn spaced(self, puzzle: &Puzzle) -> String {
        let cell = |&value: &u8| {
            if value == 0 && !self.zeros { ".".to_owned() } else { value.to_string() }
        };
        let line = |values: &[u8]| values.iter().map(cell).collect::<Vec<_>>().join(" ") + "\n";
        let rows = if self.grids { puzzle.side() } else { 1 };
        puzzle.values().chunks(puzzle.values().len() / rows).map(line).collect()
    }
}

/// Nine lines of 81 pencilmarks would pass for nine puzzles, so each cell lists its digits.
fn row_of_grid(row: &[u8]) -> Vec<u8> {
    if row.len() != 81 {
        return [row, b"\n"].concat();
    }
    let listed =
        |marks: &[u8]| match marks.iter().copied().filter(|&mark| mark > b'0').collect::<Vec<u8>>()
        {
            none if none.is_empty() => vec![marks[0]],
            digits => digits,
        };
    [row.chunks(9).map(listed).collect::<Vec<_>>().join(&b' '), b"\n".to_vec()].concat()
}
