//! Finding a line's shape, by trying each way in which cells are written.

use super::row::Shape;
use super::{code, delimited, runs, spaces};
use crate::notation::Notation;

impl Shape {
    pub fn of(line: &str, notation: &Notation) -> Self {
        // The commonest row needs none of the search below.
        let is_plain = |mark: u8| mark == b'.' || mark.is_ascii_digit();
        if notation.is_classic() && line.len() == notation.side() && line.bytes().all(is_plain) {
            return Self::of_marks(line.into(), line.len(), false, notation);
        }
        let mut line = notation.narrowed(line);
        if !line.is_ascii() {
            line = line.replace(['│', '┃', '║'], "|").into();
        }
        let line = &*code::with_plain_cells(line);
        let has_comment = line.contains('#') && !notation.is_cell('#');
        let line = if has_comment { line.split(" #").next().unwrap_or_default() } else { line };
        let shape = Self::of_cells(line, notation);
        let has_cells = |shape: &Self| matches!(shape, Self::Row(_) | Self::Whole(_));
        if has_cells(&shape) {
            return shape;
        }
        let mut literals =
            code::literals(line, notation).map(|list| Self::of_cells(list, notation));
        literals
            .find(has_cells)
            .or_else(|| delimited::fault(line, notation).map(Self::BadRow))
            .unwrap_or(shape)
    }

    fn of_cells(line: &str, notation: &Notation) -> Self {
        if let Some(marks) =
            delimited::marks(line, notation).or_else(|| spaces::marks(line, notation))
        {
            // No ruler is drawn with `-1`.
            return Self::of_marks(marks, 0, !line.contains("-1"), notation);
        }
        runs::shape(line, notation)
    }
}
