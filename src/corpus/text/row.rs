//! The shape of a line that has no puzzle as one word: cells with decoration, or other text.

use crate::corpus::diagnose::{self, is_cell};
use crate::grid::{CELLS, Puzzle, cell_value};
use crate::words::noun_for;

pub enum Shape {
    Blank,
    /// Part of a grid's frame.
    Ruler,
    Row(Row),
    /// Surely meant as a row.
    BadRow(String),
    /// A few cells: a damaged row inside a grid. Outside one it is a count, damage or a title.
    Few {
        cells: usize,
        count: Option<u64>,
        damage: Option<String>,
    },
    /// One or two whole grids, with their cells set apart.
    Whole(Vec<Puzzle>),
    Damaged(String),
    Text,
}

#[derive(Clone, Copy)]
pub struct Row {
    pub cells: [u8; 9],
    /// How its blanks are written: a space stands for an empty field.
    pub blank: Option<u8>,
    pub width: usize,
    /// Whether it could as well be a ruler, or a spreadsheet's empty row.
    pub doubtful: bool,
}

pub fn wrong_length(cells: usize) -> String {
    let other_size = if matches!(cells, 4 | 6 | 16) { " (only 9x9 is supported)" } else { "" };
    format!("a row of {} where nine are needed{other_size}", spelled(cells, "cell"))
}

pub fn spelled(count: usize, noun: &str) -> String {
    let names =
        ["no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"];
    let number = names.get(count).map_or_else(|| count.to_string(), |&name| name.to_owned());
    format!("{number} {}", noun_for(count as u64, noun))
}

fn is_decoration(character: char) -> bool {
    let is_box_drawing = ('\u{2500}'..='\u{257f}').contains(&character);
    character.is_whitespace() || is_box_drawing || "|!+:=,;/[](){}\"'".contains(character)
}

impl Shape {
    pub fn of(line: &str) -> Self {
        let line = line.split(" #").next().unwrap_or_default();
        if let Some(cells) = delimited_cells(line) {
            return Self::of_cells(&cells, 0, true);
        }
        let text = line.trim();
        let groups = || text.split(is_decoration).filter(|group| !group.is_empty());
        let characters: Vec<char> = groups().flat_map(str::chars).take(1000).collect();
        let strays: Vec<char> = characters.iter().copied().filter(|&c| !is_cell(c)).collect();
        if !strays.is_empty() {
            return Self::with_strays(line, &characters, &strays);
        }
        let cells: Vec<u8> = characters.iter().map(|&cell| cell as u8).collect();
        let is_dashes = cells.iter().all(|cell| b"-_*".contains(cell));
        let is_frame = !cells.iter().any(u8::is_ascii_digit) && (is_dashes || text.contains("--"));
        let evenly_grouped =
            groups().all(|group| Some(group.len()) == groups().next().map(str::len));
        match cells.len() {
            0 if text.chars().all(|c| c.is_whitespace() || ",;\"".contains(c)) => Self::Blank,
            9 if is_dashes && !text.contains('+') => Self::of_cells(&cells, text.len(), true),
            _ if is_frame => Self::Ruler,
            _ if is_date(text) => Self::Text,
            9 => Self::of_cells(&cells, text.len(), false),
            CELLS | 162 if evenly_grouped => Self::of_cells(&cells, 0, false),
            _ => Self::of_odd_length(text, &cells),
        }
    }

    /// `cells` is a row, or one or two grids.
    fn of_cells(cells: &[u8], width: usize, may_be_doubtful: bool) -> Self {
        let values: Vec<u8> = cells.iter().map(|&cell| cell_value(cell).unwrap_or(0)).collect();
        let Ok(row) = <[u8; 9]>::try_from(&values[..]) else {
            return Self::Whole(values.as_chunks().0.iter().map(|&grid| Puzzle(grid)).collect());
        };
        let blank = cells.iter().copied().find(|cell| !matches!(cell, b'1'..=b'9'));
        let doubtful = may_be_doubtful && cells.iter().all(|cell| b" -_*".contains(cell));
        Self::Row(Row { cells: row, blank, width, doubtful })
    }

    fn of_odd_length(text: &str, cells: &[u8]) -> Self {
        let largest = cells.iter().copied().filter_map(cell_value).max().unwrap_or(0);
        let number = text.trim_end_matches([',', ';']);
        let is_number = number.bytes().all(|byte| byte.is_ascii_digit());
        let has_blanks = text.contains("..") || text.contains("00") || text.starts_with('.');
        match cells.len() {
            81 => Self::Damaged(
                "81 cells, but split unevenly: a separator may have replaced a cell".into(),
            ),
            length @ 11.. => Self::Damaged(diagnose::wrong_count(length, largest)),
            length => {
                let count = number
                    .parse()
                    .ok()
                    .filter(|_| is_number && length < 9 && !number.starts_with('0'));
                let is_damaged = count.is_none() && largest > 0 && (length >= 7 || has_blanks);
                Self::Few { cells: length, count, damage: is_damaged.then(|| wrong_length(length)) }
            }
        }
    }

    fn with_strays(line: &str, characters: &[char], strays: &[char]) -> Self {
        let column = line.chars().position(|c| c == strays[0]).unwrap_or(0) + 1;
        let dots = characters.iter().filter(|&&c| c == '.').count();
        let is_hex = |c: &char| c.is_ascii_uppercase() && *c <= 'G';
        match (characters.len(), strays.len()) {
            (9, 1) => Self::BadRow(diagnose::stray_character(strays[0], column)),
            (16, _) if dots >= 3 && strays.iter().all(is_hex) => Self::Damaged(wrong_length(16)),
            (79..=83 | 160..=164, 1..=3) if characters.iter().any(char::is_ascii_digit) => {
                Self::Damaged(diagnose::stray_character(strays[0], column))
            }
            _ => Self::Text,
        }
    }
}

/// A cell in each field, for a row or for one or two grids. An empty field comes back as a space.
fn delimited_cells(line: &str) -> Option<Vec<u8>> {
    let delimiter =
        [',', ';', '\t', '|'].into_iter().find(|&d| line.matches(d).nth(7).is_some())?;
    let line =
        if delimiter == '|' { line.trim().strip_prefix('|')?.strip_suffix('|')? } else { line };
    let cells = line.split(delimiter).take(200).map(super::fields::cell_in_field);
    let mut cells: Vec<u8> = cells.collect::<Option<_>>()?;
    if matches!(cells.len(), 10 | 82 | 163) && cells.last() == Some(&b' ') {
        cells.pop();
    }
    let is_empty = cells.iter().all(|&cell| cell == b' ');
    (cells.len() == 9 || (matches!(cells.len(), CELLS | 162) && !is_empty)).then_some(cells)
}

/// `2006-08-03`, `3.8.2006` and the like, with or without a time after it.
fn is_date(text: &str) -> bool {
    let date = text.split([' ', ',', ';']).next().unwrap_or_default();
    let parts: Vec<&str> = date.split(['-', '.', '/']).take(4).collect();
    let is_year =
        |part: &str| part.len() == 4 && (part.starts_with("19") || part.starts_with("20"));
    let is_small =
        |part: &str| part.len() <= 2 && part.parse().is_ok_and(|n: u8| (1..=31).contains(&n));
    // Nine characters with dots for blanks could be a row of a grid.
    text.len() != 9
        && matches!(parts[..], [a, b, c] if is_small(b) && (is_year(a) && is_small(c) || is_small(a) && is_year(c)))
}
