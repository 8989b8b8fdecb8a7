//! How every CSV file is written, and the rows of those that grow during a run.

use std::borrow::Cow;

use corpus::{Damage, Id};
use solver::grid::Puzzle;

use crate::record::Status;

/// For an added column whose name the table has already.
const PREFIX: &str = "dokubench_";

/// One variant on one puzzle.
pub struct PuzzleRow<'a> {
    pub id: Id,
    pub line: u64,
    pub puzzle: &'a Puzzle,
    pub variant: &'a str,
    pub status: Status,
    /// Solutions, nodes, guesses and nanoseconds.
    pub figures: [Option<u64>; 4],
}

pub fn puzzles_header() -> Vec<u8> {
    header("dataset,index,isomorph,puzzle,variant,status,solutions,nodes,guesses,time_ns,line")
}

pub fn puzzles<'a>(dataset: &str, rows: impl Iterator<Item = PuzzleRow<'a>>) -> Vec<u8> {
    let dataset = text(dataset);
    to_csv(rows.map(|PuzzleRow { id, line, puzzle, variant, status, figures }| {
        (
            &dataset,
            id.index,
            id.isomorph,
            puzzle.to_string(),
            text(variant),
            status.name(),
            figures,
            line,
        )
    }))
}

pub fn rejected_header() -> Vec<u8> {
    header("dataset,line,cause")
}

pub fn rejected(dataset: &str, lines: &[Damage]) -> Vec<u8> {
    to_csv(lines.iter().map(|Damage { line, cause }| (text(dataset), line, text(cause))))
}

pub fn header(columns: &str) -> Vec<u8> {
    to_csv([columns.split(',').collect::<Vec<_>>()])
}

pub fn to_csv(rows: impl IntoIterator<Item = impl serde::Serialize>) -> Vec<u8> {
    const FLAT: &str = "rows of text and numbers can be written to memory";
    // Some spreadsheets split at semicolons. The writer quotes any cell that has its comment mark.
    let mut writer = csv::WriterBuilder::new()
        .has_headers(false)
        .flexible(true)
        .comment(Some(b';'))
        .from_writer(Vec::new());
    rows.into_iter().try_for_each(|row| writer.serialize(row)).expect(FLAT);
    writer.into_inner().expect(FLAT)
}

/// A user's text as a cell: never the start of a spreadsheet formula, and with no tab to split it at.
pub fn text(text: &str) -> Cow<'_, str> {
    if text.trim_start().starts_with(['=', '+', '-', '@']) {
        format!("'{}", messages::words::printable(text)).into()
    } else if text.contains(char::is_control) {
        messages::words::printable(text).into()
    } else {
        text.into()
    }
}

/// As `text`, for a cell that is carried over from a user's table. It keeps its line breaks, and a number or a grid stays as it is.
pub fn defuse(cell: &mut String) {
    let is_formula = |part: &str| part.trim_start().starts_with(['=', '+', '-', '@']);
    let is_plain = || {
        cell.parse::<f64>().is_ok()
            || cell.chars().all(|c| c.is_ascii_digit() || c.is_whitespace() || ".-+|".contains(c))
    };
    if cell.split('\t').any(is_formula) && !is_plain() {
        *cell = format!("{}{}", if is_formula(cell) { "'" } else { "" }, cell.replace('\t', " "));
    }
}

/// Fields beyond the header's `width` go last, where they shift no column.
pub fn with_columns(
    mut row: Vec<String>,
    width: usize,
    added: impl IntoIterator<Item = String>,
) -> Vec<String> {
    row.iter_mut().for_each(defuse);
    row.resize(row.len().max(width), String::new());
    while row.len() > width && row.last().is_some_and(String::is_empty) {
        row.pop();
    }
    row.splice(width..width, added);
    row
}

pub fn unused_name(mut name: String, header: &[String]) -> String {
    while header.iter().any(|taken| taken.trim().eq_ignore_ascii_case(&name)) {
        name.insert_str(0, PREFIX);
    }
    name
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_spreadsheet_finds_a_formula_in_a_name() {
        let row = to_csv([["=1", "a;=2", "b\t=3", "c,\"d\""].map(text)]);
        assert_eq!(String::from_utf8(row).unwrap(), "'=1,\"a;=2\",b\u{fffd}=3,\"c,\"\"d\"\"\"\n");
    }
}
