//! The names that a spreadsheet or a data frame puts above a grid's columns and before its rows.

use std::collections::HashSet;

use super::fields::DELIMITERS;
use super::row::{Row, Shape};
use crate::corpus::diagnose::is_box_drawing;
use crate::corpus::notation::Notation;

const WRONG_LABEL: &str =
    "this grid's rows have labels, and this is not the next label and a row of cells";

/// Those of the grid being read.
#[derive(Default)]
pub struct Labels {
    /// The line before its rows, or the first of them, named the columns.
    columns: Option<ColumnLabels>,
    /// If its rows have labels, the number of the next.
    next_row: Option<usize>,
}

/// How a line that names every column starts.
#[derive(Clone, Copy, PartialEq)]
enum ColumnLabels {
    /// It has a field above the rows' labels.
    WithCorner,
    /// Such a line could also be a row that counts up.
    Bare,
}

impl Labels {
    pub fn are_on_rows(&self) -> bool {
        self.next_row.is_some()
    }

    /// The shape of a line that follows so many rows, less its label. Those of the columns are a ruler.
    pub fn strip(&mut self, line: &str, rows_above: usize, notation: &Notation) -> Shape {
        let shape = Shape::of(line, notation);
        if matches!(shape, Shape::Blank | Shape::Ruler) {
            return shape;
        }
        let labelled = || of_row(line).map(|(number, cells)| (number, Shape::of(cells, notation)));
        if let Some(next) = self.next_row {
            self.next_row = Some(next + 1);
            return match labelled().filter(|&(number, _)| number == next) {
                Some((_, Shape::Row(row))) => Shape::Row(Row { doubtful: false, ..row }),
                Some((_, Shape::BadRow(cause))) => Shape::BadRow(cause),
                _ => Shape::BadRow(WRONG_LABEL.into()),
            };
        }
        let is_row = matches!(shape, Shape::Row(_));
        let may_be_first = rows_above <= usize::from(self.columns.is_some());
        if may_be_first
            && (!is_row || self.columns == Some(ColumnLabels::WithCorner))
            && let Some((number @ 0..=1, Shape::Row(row))) = labelled()
        {
            *self = Self { columns: None, next_row: Some(number + 1) };
            return Shape::Row(Row { doubtful: false, ..row });
        }
        if rows_above > 0 {
            return shape;
        }
        self.columns = of_columns(line, notation.side());
        match self.columns {
            Some(ColumnLabels::Bare) if is_row => shape,
            Some(_) => Shape::Ruler,
            None => shape,
        }
    }

    /// Whether the first row counts up, and clashes with rows that do not clash with each other.
    pub fn are_first_of<'a>(
        &self,
        rows: impl Iterator<Item = &'a Row> + Clone,
        notation: &Notation,
    ) -> bool {
        let clash_after = |skipped: usize| {
            let mut givens =
                rows.clone().skip(skipped).flat_map(|row| row.marks.iter().enumerate());
            let mut seen = HashSet::new();
            givens.any(|given| notation.value(*given.1) != Some(0) && !seen.insert(given))
        };
        self.columns == Some(ColumnLabels::Bare) && clash_after(0) && !clash_after(1)
    }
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

fn of_columns(line: &str, side: usize) -> Option<ColumnLabels> {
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
fn of_row(line: &str) -> Option<(usize, &str)> {
    let (label, cells) = match delimiter(line) {
        Some(delimiter) => line.split_once(delimiter)?,
        None => {
            let line = line.trim_start_matches(is_space);
            line.split_at(line.find(is_space)?)
        }
    };
    Some((number(label)?, cells))
}
