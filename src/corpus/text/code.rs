//! Rows that are written as literals in source code.

use crate::corpus::notation::Notation;

const OPENERS: [char; 3] = ['[', '{', '('];
const CLOSERS: [char; 3] = [']', '}', ')'];
const MOST_BRACKETS: usize = 8;

/// The list of cells in a line, without the name before it or the punctuation and comment after it.
pub fn literal<'a>(line: &'a str, notation: &Notation) -> Option<&'a str> {
    let is_inside = |c: char| notation.is_cell(c) || c.is_whitespace() || "[]{}(),\"'".contains(c);
    let from = |start: usize| {
        let rest = &line[start..];
        let run = &rest[..rest.find(|c| !is_inside(c)).unwrap_or(rest.len())];
        let end = run.rfind(CLOSERS).or((run == rest).then_some(run.len()))?;
        let (list, after) = run.split_at(end);
        let cells = list.chars().filter(|&c| notation.is_cell(c)).count();
        let is_whole = !after.contains(|c: char| c.is_ascii_digit());
        (is_whole && cells >= notation.side() && list.contains([',', '"'])).then_some(list)
    };
    line.match_indices(OPENERS).take(MOST_BRACKETS).find_map(|(start, _)| from(start))
}
