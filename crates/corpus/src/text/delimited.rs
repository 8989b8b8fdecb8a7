//! A line with a cell in each of its fields.

use super::row::{MAX_CHARACTERS, is_grids};
use super::runs::is_decoration;
use crate::notation::{EMPTY, Notation};
use crate::words::excerpt;

pub const DELIMITERS: [char; 4] = [',', ';', '\t', '|'];
/// A field that is longer than this is no attempt at a cell.
const LONGEST_WORD: usize = 20;

/// Of a row, or of one or two grids.
pub fn marks(line: &str, notation: &Notation) -> Option<Vec<u8>> {
    let side = notation.side();
    let delimiter = delimiter_in(line, side - 1)?;
    let line =
        if delimiter == '|' { line.trim().strip_prefix('|')?.strip_suffix('|')? } else { line };
    let fields = line.split([delimiter]).take(MAX_CHARACTERS);
    let mut marks: Vec<u8> =
        fields.map(|field| mark_in_field(field, notation)).collect::<Option<_>>()?;
    let fits = |count: usize| count == side || is_grids(count, notation);
    if delimiter != '|' && fits(marks.len() - 1) && marks.last() == Some(&EMPTY) {
        marks.pop();
    }
    let is_empty = marks.iter().all(|&mark| mark == EMPTY);
    (marks.len() == side || (fits(marks.len()) && !is_empty)).then_some(marks)
}

/// What is wrong with a line that is nearly a row: a word among its cells, or their number.
pub fn fault(line: &str, notation: &Notation) -> Option<String> {
    let side = notation.side();
    let delimiter = csv_delimiter_in(line, side - 2)?;
    let fields = line.split(delimiter).take(side + 3);
    let fields: Vec<&str> = fields.map(|field| field.trim_matches(is_decoration)).collect();
    let filled = fields.iter().filter(|field| !field.is_empty()).count();
    let words: Vec<&&str> = fields.iter().filter(|field| notation.mark(field).is_none()).collect();
    let Some(word) = words.first() else {
        // With no empty field, its characters alone show what is wrong.
        let is_miscounted = fields.len() != side && fields.len() <= side + 2;
        return (is_miscounted && (2..fields.len()).contains(&filled))
            .then(|| notation.wrong_row(fields.len()));
    };
    let is_mostly_cells =
        fields.len() == side && words.len() * 4 <= side && filled > 2 * words.len();
    let is_word_among_cells = is_mostly_cells && (2..=LONGEST_WORD).contains(&word.chars().count());
    let is_foreign_digit = filled > 1 && !word.is_ascii() && word.chars().all(char::is_numeric);
    (is_word_among_cells || is_foreign_digit)
        .then(|| format!("{} is no cell: {}", excerpt(word), notation.what_a_cell_is()))
}

pub fn mark_in_field(field: &str, notation: &Notation) -> Option<u8> {
    notation.mark(field.trim().trim_matches('"'))
}

/// The first of `DELIMITERS` that comes so often in a line.
pub fn delimiter_in(line: &str, least: usize) -> Option<char> {
    let count = |delimiter: char| line.bytes().filter(|&byte| byte == delimiter as u8).count();
    DELIMITERS.into_iter().find(|&delimiter| count(delimiter) >= least)
}

/// As `delimiter_in`, but not a bar, which may be part of a grid's frame.
pub fn csv_delimiter_in(line: &str, least: usize) -> Option<char> {
    delimiter_in(line, least).filter(|&delimiter| delimiter != '|')
}
