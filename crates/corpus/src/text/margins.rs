//! The empty columns that a spreadsheet writes to the left and right of a grid.

use super::delimited::csv_delimiter_in;
use super::fields::unguarded;
use crate::notation::Notation;

pub const IN_DOUBT: &str =
    "an empty column could be a margin or a part of the grid; write its blanks as 0";
/// A line with more fields than this, or with a longer field, is no row of a grid.
const MAX_FIELDS: usize = 50;
const LONGEST_CELL: usize = "12.0".len();
const MIN_DELIMITERS: usize = 4;
const LINES_LOOKED_AT: usize = 100;

/// How many empty fields every row starts with, if the rows at the start of `text` may have margins.
/// One empty field at the end is no margin: many programs write a delimiter after each cell.
pub fn widest_left(text: &[u8]) -> Option<usize> {
    let lines = text.split(|byte| b"\r\n".contains(byte)).take(LINES_LOOKED_AT);
    let margins = Vec::from_iter(lines.filter_map(|line| of_row(&String::from_utf8_lossy(line))));
    // One such line alone is no grid, but perhaps the units under a table's header.
    let margins = Some(margins).filter(|margins| margins.len() > 1)?;
    let (left, right) = margins.into_iter().reduce(|a, b| (a.0.min(b.0), a.1.min(b.1)))?;
    (left > 0 || right > 1).then_some(left)
}

/// The empty fields before a line's first given, and after its last.
fn of_row(line: &str) -> Option<(usize, usize)> {
    let fields = line.split(csv_delimiter_in(line, MIN_DELIMITERS)?).take(MAX_FIELDS + 1);
    let fields: Vec<&str> = fields.map(unguarded).collect();
    let is_cell = |field: &&str| field.len() <= LONGEST_CELL;
    let is_filled = |field: &&str| !field.is_empty();
    let margins = (fields.iter().position(is_filled)?, fields.iter().rev().position(is_filled)?);
    (fields.len() <= MAX_FIELDS && fields.iter().all(is_cell)).then_some(margins)
}

/// The line without its margins. It keeps one field beyond the side, in case the row has a label.
pub fn trimmed<'a>(line: &'a str, notation: &Notation) -> &'a str {
    let trim = |left: usize| {
        let delimiter = csv_delimiter_in(line, MIN_DELIMITERS)?;
        let is_margin = |text: &str| text.split(delimiter).all(|field| unguarded(field).is_empty());
        let row = line.splitn(left + 1, delimiter).nth(left)?;
        let end = row.match_indices(delimiter).nth(notation.side()).map(|(end, _)| end);
        let cells = end.filter(|&end| is_margin(&row[end..])).map_or(row, |end| &row[..end]);
        is_margin(&line[..line.len() - row.len()]).then_some(cells)
    };
    notation.left_margin.and_then(trim).unwrap_or(line)
}
