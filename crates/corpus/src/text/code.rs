//! Rows as programs write them: literals in source code, and printed arrays.

use std::borrow::Cow;

use crate::notation::Notation;

const OPENERS: [char; 3] = ['[', '{', '('];
const CLOSERS: [char; 3] = [']', '}', ')'];
const MAX_BRACKETS: usize = 8;

/// The words for a missing value, and the tail that NumPy's `savetxt` gives a digit.
const SPELLINGS: [(&str, &str); 6] = [
    ("None", "."),
    ("null", "."),
    ("NaN", "."),
    ("nan", "."),
    ("<NA>", "."),
    (".000000000000000000e+00", ""),
];

pub fn with_plain_cells(line: Cow<str>) -> Cow<str> {
    let has_letters = line.bytes().any(|byte| byte.is_ascii_alphabetic());
    match SPELLINGS.into_iter().find(|(word, _)| has_letters && line.contains(word)) {
        Some((word, plain)) => line.replace(word, plain).into(),
        None => line,
    }
}

/// Each list of cells in a line, without the name before it or the punctuation and comment after it.
pub fn literals<'a>(line: &'a str, notation: &Notation) -> impl Iterator<Item = &'a str> {
    let is_inside =
        move |c: char| notation.is_cell(c) || c.is_whitespace() || "[]{}(),;\"'".contains(c);
    let from = move |start: usize| {
        let rest = &line[start..];
        let run = &rest[..rest.find(|c| !is_inside(c)).unwrap_or(rest.len())];
        let end = run.rfind(CLOSERS).or((run == rest).then_some(run.len()))?;
        let (list, after) = run.split_at(end);
        let cells = list.chars().filter(|&c| notation.is_cell(c)).count();
        let is_whole = !after.contains(|c: char| c.is_ascii_digit());
        (is_whole && cells >= notation.side() && list.contains([',', '"', ' '])).then_some(list)
    };
    line.match_indices(OPENERS).take(MAX_BRACKETS).filter_map(move |(start, _)| from(start))
}
