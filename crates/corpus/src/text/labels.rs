//! The names that a spreadsheet or a data frame puts above a grid's columns and before its rows.

use std::collections::HashSet;

use solver::grid::Puzzle;

use super::delimited::csv_delimiter_in;
use super::row::{Row, Shape};
use crate::diagnose::is_box_drawing;
use crate::notation::{EMPTY, Notation};

const MIN_DELIMITERS: usize = 3;
const WRONG_LABEL: &str =
    "this grid's rows have labels, and this is not the next label and a row of cells";

#[derive(Default)]
pub struct Labels {
    /// The line before this grid's rows, or the first of them, named the columns.
    columns: Option<ColumnLabels>,
    rows: RowLabels,
    /// An earlier grid had a line that counts up above it.
    had_bare_columns: bool,
}

/// Each has the number of the next label.
#[derive(Clone, Copy, Default)]
enum RowLabels {
    #[default]
    None,
    /// So far each row starts with the next number, and ends in a delimiter that may be a blank.
    Possible(usize),
    Sure(usize),
}

/// With their line numbers. A damaged row is `None`.
pub type Rows = Vec<(u64, Option<Row>)>;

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
        matches!(self.rows, RowLabels::Sure(_))
    }

    pub fn end_grid(&mut self) {
        (self.columns, self.rows) = Default::default();
    }

    /// The shape of a line, less its label. Those of the columns are a ruler. If the line shows that
    /// the rows `above` it had labels, it mends them.
    pub fn strip(&mut self, line: &str, above: &mut Rows, notation: &Notation) -> Shape {
        let shape = Shape::of(line, notation);
        if matches!(shape, Shape::Blank | Shape::Ruler) {
            return shape;
        }
        let is_row = matches!(shape, Shape::Row(_));
        let is_first = above.iter().all(|(_, row)| row.as_ref().is_some_and(|row| row.doubtful));
        let may_be_first = is_first || (self.columns.is_some() && above.len() == 1);
        if !may_be_first && matches!(self.rows, RowLabels::None) {
            return shape;
        }
        let is_due = |number: usize| match self.rows {
            RowLabels::None => number <= 1,
            RowLabels::Possible(next) | RowLabels::Sure(next) => number == next,
        };
        let labelled = of_row(line).filter(|&(number, _)| is_due(number));
        let labelled = labelled.map(|(number, cells)| (number + 1, Shape::of(cells, notation)));
        let has_corner = self.columns == Some(ColumnLabels::WithCorner);
        match (self.rows, labelled) {
            (RowLabels::Sure(next), cells) => {
                self.rows = RowLabels::Sure(next + 1);
                as_row(cells.map_or(Shape::Text, |(_, cells)| cells))
            }
            (RowLabels::None, Some((next, cells)))
                if has_corner || (!is_row && matches!(cells, Shape::Row(_))) =>
            {
                above.clear();
                (self.columns, self.rows) = (None, RowLabels::Sure(next));
                as_row(cells)
            }
            (_, Some((next, cells @ Shape::Row(_)))) if is_first || self.columns.is_none() => {
                if is_row && above.len() + 1 < notation.side() {
                    self.rows = RowLabels::Possible(next);
                    return shape;
                }
                for row in above.iter_mut().filter_map(|(_, row)| row.as_mut()) {
                    row.marks.remove(0);
                    row.marks.push(EMPTY);
                }
                self.rows = RowLabels::Sure(next);
                as_row(cells)
            }
            _ if is_first => {
                self.columns = of_columns(line, notation.side());
                let may_be_row =
                    is_row && self.columns == Some(ColumnLabels::Bare) && !self.had_bare_columns;
                if self.columns.is_none() || may_be_row { shape } else { Shape::Ruler }
            }
            _ => {
                self.rows = RowLabels::None;
                shape
            }
        }
    }

    /// Takes out the first row if it counts up, and clashes with rows that do not clash with each
    /// other.
    pub fn remove_from(&mut self, rows: &mut Rows, notation: &Notation) -> bool {
        let clash = |rows: &[(u64, Option<Row>)]| {
            let mut cells =
                rows.iter().flat_map(|(_, row)| row).flat_map(|row| row.marks.iter().enumerate());
            let mut seen = HashSet::new();
            cells.any(|(column, &mark)| {
                notation.value(mark) != Some(0) && !seen.insert((column, mark))
            })
        };
        let may_be = self.columns == Some(ColumnLabels::Bare) && !self.had_bare_columns;
        let are_labels = may_be && clash(rows) && !clash(&rows[1..]);
        if are_labels {
            rows.remove(0);
            self.had_bare_columns = true;
        }
        are_labels
    }
}

/// The cause, if a grid has labels for its first row and column. It is then one of the size below.
pub fn taken_for_cells(grid: &Puzzle) -> Option<&'static str> {
    let (values, side) = (grid.values(), grid.side());
    let counts_up = |step: usize| {
        (2..side).filter(|at| values[at * step] == values[(at - 1) * step] + 1).count() >= side - 3
    };
    // In a real grid, these cells share a box.
    let clashes = values[1] == values[side] || values[2] == values[2 * side];
    (side >= 9 && values.len() == side * side && clashes && counts_up(1) && counts_up(side))
        .then_some("this grid's first row and column look like labels, but a label or a field is missing or extra")
}

/// What follows a label can be nothing but a row.
fn as_row(cells: Shape) -> Shape {
    match cells {
        Shape::Row(row) => Shape::Row(Row { doubtful: false, ..row }),
        Shape::BadRow(cause) | Shape::Stray(cause) => Shape::BadRow(cause),
        _ => Shape::BadRow(WRONG_LABEL.into()),
    }
}

/// The `3` of `3`, `c3` or `Row 3`, or the 3 of `C`.
fn number(label: &str) -> Option<usize> {
    let label = label.trim_matches([' ', '"', ':', ')']);
    match label.strip_suffix(".0").unwrap_or(label) {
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

fn of_columns(line: &str, side: usize) -> Option<ColumnLabels> {
    let fields: Vec<&str> = match csv_delimiter_in(line, MIN_DELIMITERS) {
        Some(delimiter) => {
            line.trim_end_matches(delimiter).split(delimiter).take(side + 2).collect()
        }
        None if line.matches('|').count() == side + 2 => {
            line.split('|').skip(1).take(side + 1).collect()
        }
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
    let (label, cells) = match csv_delimiter_in(line, MIN_DELIMITERS) {
        Some(delimiter) => line.split_once(delimiter)?,
        None => {
            let line = line.trim_start_matches(is_space);
            line.split_at(line.find(is_space)?)
        }
    };
    Some((number(label)?, cells))
}
