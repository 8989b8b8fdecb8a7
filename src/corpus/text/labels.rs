//! The names that a spreadsheet or a data frame puts above a grid's columns and before its rows.

use super::fields::DELIMITERS;
use crate::corpus::diagnose::is_box_drawing;

/// How a line that names every column starts.
#[derive(Clone, Copy, PartialEq)]
pub enum ColumnLabels {
    /// It has a field above the rows' labels.
    WithCorner,
    /// Such a line could also be a row that counts up.
    Bare,
}

/// The `3` of `3`, `c3` or `Row 3`, or the 3 of `C`.
fn number(label: &str) -> Option<usize> {
    match label.trim_matches([' ', '"', ':', ')']) {
        letter if letter.len() == 1 && letter.starts_with(char::is_alphabetic) => {
            Some(usize::from(letter.as_bytes()[0].to_ascii_lowercase() - b'a') + 1)
        }
        label => {
            label.trim_start_matches(|c: char| c.is_alphabetic() || " _".contains(c)).parse().ok()
        }
    }
}

fn is_space(character: char) -> bool {
    character.is_whitespace() || character == '|' || is_box_drawing(character)
}

fn delimiter(line: &str) -> Option<char> {
    DELIMITERS
        .into_iter()
        .find(|&delimiter| delimiter != '|' && line.matches(delimiter).nth(2).is_some())
}

pub fn of_columns(line: &str, side: usize) -> Option<ColumnLabels> {
    let fields: Vec<&str> = match delimiter(line) {
        Some(delimiter) => line.split(delimiter).take(side + 2).collect(),
        None => line.split(is_space).filter(|field| !field.is_empty()).take(side + 2).collect(),
    };
    let (corner, labels) = fields.split_at(fields.len().checked_sub(side)?);
    let first = number(labels[0]).filter(|&first| first <= 1)?;
    let counts_up = (first..).zip(labels).all(|(next, label)| number(label) == Some(next));
    match corner {
        [] if counts_up => Some(ColumnLabels::Bare),
        [corner] if counts_up && corner.parse::<u8>().is_err() => Some(ColumnLabels::WithCorner),
        _ => None,
    }
}

/// The number of a row's label, and the text of its cells.
pub fn of_row(line: &str) -> Option<(usize, &str)> {
    let (label, cells) = match delimiter(line) {
        Some(delimiter) => line.split_once(delimiter)?,
        None => {
            let line = line.trim_start_matches(is_space);
            line.split_at(line.find(is_space)?)
        }
    };
    Some((number(label)?, cells))
}
