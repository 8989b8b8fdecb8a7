//! Whether some text was meant as a puzzle, and what is wrong with it.

use crate::grid::{CELLS, cell_value};

pub fn is_cell(character: char) -> bool {
    u8::try_from(character).ok().and_then(cell_value).is_some()
}

/// Whether a word that is not a puzzle is too like one to pass over.
pub fn is_suspect(word: &str) -> bool {
    const FEWEST_CELLS: usize = 24;
    if word.len() < FEWEST_CELLS {
        return is_rounded_number(word);
    }
    let (length, cells) = (word.chars().count(), word.chars().filter(|&c| is_cell(c)).count());
    let has_given = word.bytes().any(|byte| matches!(byte, b'1'..=b'9'));
    let is_ruler = !has_given && (length.abs_diff(CELLS) > 2 || !word.contains(['.', '0']));
    let mostly_cells = cells * 10 >= length * 9 || (length == CELLS && is_lettered_puzzle(word));
    (mostly_cells && !is_ruler && !is_hash(word)) || is_other_size(word)
}

/// A puzzle whose blanks are one letter, such as `x`.
fn is_lettered_puzzle(word: &str) -> bool {
    let mut others = word.chars().filter(|&c| !is_cell(c));
    others.next().is_some_and(|first| others.all(|other| other == first))
}

/// An MD5, SHA or UUID that happens to be nearly all digits.
fn is_hash(word: &str) -> bool {
    let figures = || word.chars().filter(|&c| c != '-');
    matches!(figures().count(), 32 | 40 | 64)
        && word.len() < 70
        && figures().all(|c| c.is_ascii_hexdigit())
        && figures().any(|c| c.is_ascii_alphabetic())
}

/// `3.807E+78`, or the `80700E+78` that is left of it after a decimal comma.
fn is_rounded_number(word: &str) -> bool {
    word.split_once(['E', 'e']).is_some_and(|(figures, exponent)| {
        figures.parse::<f64>().is_ok()
            && exponent.starts_with('+')
            && exponent.parse().is_ok_and(|exponent: u32| (50..=81).contains(&exponent))
    })
}

/// The cause, if a line starts with a spreadsheet's error value, which could pass for a comment.
pub fn spreadsheet_error(line: &str) -> Option<String> {
    let errors = ["#N/A", "#REF!", "#VALUE!", "#DIV/0!", "#NAME?", "#NUM!", "#NULL!"];
    let error = errors.into_iter().find(|error| line.starts_with(error))?;
    Some(format!("a spreadsheet's error, {error}, stands in place of a value"))
}

/// A whole puzzle, or one row, of a size that needs letters.
pub fn is_other_size(word: &str) -> bool {
    let blanks = word.bytes().filter(|&byte| byte == b'.' || byte == b'0').count();
    matches!(word.len(), 144 | 256 | 625)
        && blanks * 5 >= word.len()
        && word.bytes().all(|byte| byte == b'.' || byte.is_ascii_alphanumeric())
}

/// What is wrong with `word`, which has `offset` characters before it on its line.
pub fn cause(word: &str, offset: usize) -> String {
    if is_rounded_number(word) {
        return format!(
            "a spreadsheet turned the puzzle into a number ({word}); \
             import the original again with that column as text"
        );
    }
    if is_other_size(word) {
        return wrong_count(word.len(), u8::MAX);
    }
    if let Some((column, stray)) = word.chars().enumerate().find(|&(_, c)| !is_cell(c)) {
        return stray_character(stray, offset + column + 1);
    }
    let only_digits = word.bytes().all(|byte| byte.is_ascii_digit());
    if only_digits && !word.starts_with('0') && (55..CELLS).contains(&word.len()) {
        return format!(
            "{0} cells where 81 are needed; with {0} digits, leading zeros were probably dropped \
             by a spreadsheet: import the original again with that column as text",
            word.len()
        );
    }
    wrong_count(word.len(), word.bytes().filter_map(cell_value).max().unwrap_or(0))
}

pub fn stray_character(stray: char, column: usize) -> String {
    format!(
        "the character {stray:?} in column {column} is no cell: \
         a cell is 1 to 9, or one of . 0 - * _ ? for a blank"
    )
}

pub fn wrong_count(cells: usize, largest_digit: u8) -> String {
    let side = cells.isqrt();
    match (cells, largest_digit) {
        (729, _) => "729 cells: pencilmark puzzles are not supported".to_owned(),
        (16, ..=4) | (36, ..=6) | (144 | 256 | 625, _) => {
            format!("{cells} cells, as in a {side}x{side} puzzle: only 9x9 is supported")
        }
        _ => format!("{cells} cells where 81 are needed"),
    }
}
