//! The cells in a line of free text, such as a model or a program prints, without their markup.

use std::borrow::Cow;

use super::{code, delimited, spaces};
use crate::notation::{Notation, number_of};

const LONGEST_TAG: usize = 200;
/// Besides those of one or two letters, such as `td`, these tags may stand inside a grid.
const INNER_TAGS: [&str; 3] = ["span", "strong", "cell"];

pub enum Piece {
    /// Marks with only decoration between them.
    Cells(Vec<u8>),
    /// A whole grid, written as one word.
    Grid(Vec<u8>),
    /// Text that may stand inside a grid: a row's label, or a name such as `tensor` or `\hline`.
    Markup,
    Word,
}

struct Pieces<'a> {
    notation: &'a Notation,
    done: Vec<Piece>,
    run: Vec<u8>,
    /// The last token was `Row`, so a number is the rest of that label.
    awaits_number: bool,
}

/// A ruler with no word in it has none.
pub fn pieces(line: &str, notation: &Notation) -> Vec<Piece> {
    if line.contains(['+', '┼']) && !line.contains(char::is_alphanumeric) && !notation.is_cell('+')
    {
        return Vec::new();
    }
    let line = code::with_plain_cells(notation.narrowed(line));
    // Only these can tell where an empty field or a space is a blank.
    if let Some(marks) =
        delimited::marks(&line, notation).or_else(|| spaces::marks(&line, notation))
    {
        return vec![Piece::Cells(marks)];
    }
    let mut pieces = Pieces { notation, done: Vec::new(), run: Vec::new(), awaits_number: false };
    let mut rest = &*line;
    while !rest.is_empty() {
        rest = pieces.take(rest);
    }
    pieces.end_run();
    pieces.done
}

/// From 0 or from 1.
pub fn counts_up(marks: &[u8]) -> bool {
    let from =
        |first| marks.iter().zip(first..=u8::MAX).all(|(&mark, n)| number_of(mark) == Some(n));
    marks.len() > 1 && (from(0) || from(1))
}

/// `Row`, `R3` or `row_3`.
fn is_row_label(word: &str) -> bool {
    let name = word.trim_end_matches(|c: char| c.is_ascii_digit() || c == '_');
    ["row", "r", "line"].iter().any(|label| label.eq_ignore_ascii_case(name))
}

/// The name of the tag that `text` starts with, and what follows the tag.
fn tag(text: &str) -> Option<(&str, &str)> {
    let inside = text.strip_prefix('<')?.trim_start_matches(['/', '|']);
    let end = inside.bytes().take(LONGEST_TAG).position(|byte| byte == b'>')?;
    let name = inside[..end].split([' ', '/']).next()?;
    name.starts_with(char::is_alphabetic).then(|| (name, &inside[end + 1..]))
}

/// What follows the name of a LaTeX command, and any arguments that only lay out a table.
fn after_command(text: &str) -> &str {
    let rest = text.trim_start_matches(|c: char| c.is_ascii_alphabetic());
    if !["begin{array}", "begin{tabular}", "cline{"].iter().any(|start| text.starts_with(start)) {
        return rest;
    }
    let mut depth = 0;
    rest.trim_start_matches(|c| {
        let is_argument = depth > 0 || c == '{';
        depth += i32::from(c == '{') - i32::from(c == '}');
        is_argument
    })
}

impl Pieces<'_> {
    /// Reads a little of `text`, and returns the rest.
    fn take<'t>(&mut self, text: &'t str) -> &'t str {
        let is_in_token = |c: char| c.is_ascii_alphanumeric() || self.notation.is_cell(c);
        let (token, rest) = text.split_at(text.find(|c| !is_in_token(c)).unwrap_or(text.len()));
        if !token.is_empty() {
            self.token(token, rest);
            return rest;
        }
        if let Some((name, rest)) = tag(text) {
            if name.len() > 2 && !INNER_TAGS.contains(&name) && !is_row_label(name) {
                self.push(Piece::Word);
            }
            return rest;
        }
        let mut rest = text.chars();
        let first = rest.next().unwrap_or_default();
        // A full stop right after a row's frame is no blank.
        if !first.is_whitespace()
            && self.run.len() >= self.notation.side()
            && let Some(after) =
                rest.as_str().strip_prefix(". ").or((rest.as_str() == ".").then_some(""))
        {
            self.end_run();
            return after;
        }
        match first {
            '\\' => return after_command(rest.as_str()),
            '=' if !self.run.is_empty() => self.push(Piece::Word),
            '✓' | '✔' | '✅' | '→' if self.run.len() >= self.notation.side() => {
                self.push(Piece::Word)
            }
            ':' | '!' | '[' | ']' | '(' | ')' => self.punctuation(),
            other if other.is_alphabetic() || text.starts_with("```") => self.push(Piece::Word),
            _ => {}
        }
        rest.as_str()
    }

    fn token(&mut self, token: &str, rest: &str) {
        let (notation, kind) = (self.notation, self.notation.kind);
        let fits = |word: &str| word.len() == kind.side() || word.len() == kind.cells();
        let is_cells = |word: &str| word.chars().all(|c| notation.is_cell(c));
        // Stars are blanks, or else Markdown's emphasis.
        let is_row = fits(token) && is_cells(token) && !token.contains('.');
        let is_emphasis = token.len() > 1 && token.contains('*') && !is_row;
        let token: Cow<str> =
            if is_emphasis { token.replace('*', "").into() } else { token.into() };
        let sentence = token.strip_suffix(['.', '?']).filter(|word| {
            let ends_row =
                word.len() == kind.boxes().columns() && self.run.len() + word.len() == kind.side();
            let is_long = word.len() > kind.side() && !fits(&token);
            fits(word)
                || ends_row
                || is_long
                || (word.len() == 1 && word.starts_with(char::is_numeric))
        });
        let word = sentence.unwrap_or(&token);
        let is_number = std::mem::take(&mut self.awaits_number) && word.len() <= 2;
        // A label, a decimal point or a dash may touch a row or a grid.
        let parts = || word.split(|c: char| !c.is_ascii_alphanumeric() || !notation.is_cell(c));
        let dashed =
            || word.split('-').map(|part| part.parse::<u8>().ok().and(notation.mark(part)));
        let is_dashed = dashed().all(|mark| mark.is_some()) && dashed().count() == kind.side();
        let inner = || parts().filter(|part| fits(part) && is_cells(part));
        let is_fraction = word.contains('.') && word.parse::<f64>().is_ok();
        let is_spelled = word.len() < kind.side() && word.chars().all(char::is_lowercase);
        match notation.mark(word) {
            _ if word.is_empty() || is_number => {}
            Some(mark) => self.run.push(mark),
            None if fits(word) && is_cells(word) => self.cells(word),
            None if is_dashed => self.run.extend(dashed().flatten()),
            None if inner().next().is_some() => inner().for_each(|part| self.cells(part)),
            None if is_cells(word) && !is_fraction && !is_spelled => self.cells(word),
            None if is_row_label(word) => {
                self.awaits_number = !word.ends_with(char::is_numeric) && !rest.starts_with(':');
                self.push(Piece::Markup);
            }
            None if word.len() == 1 || rest.starts_with('(') || rest.starts_with("}{") => {
                self.done.push(Piece::Markup)
            }
            None => self.push(Piece::Word),
        }
        if token.len() > 1 && token.ends_with(['.', '?']) {
            self.punctuation();
        }
    }

    fn cells(&mut self, word: &str) {
        if word.len() == self.notation.kind.cells() {
            self.push(Piece::Grid(word.into()));
        } else {
            self.run.extend(word.bytes());
        }
    }

    /// It ends a row, or a number in a sentence, but not a number that labels a row.
    fn punctuation(&mut self) {
        if self.run.len() >= self.notation.side() || matches!(self.done.last(), Some(Piece::Word)) {
            self.end_run();
        }
    }

    fn push(&mut self, piece: Piece) {
        // A dash after a whole row leads to the remark.
        let side = self.notation.side();
        if self.run.len() == side + 1
            && self.run.iter().position(|&mark| mark == b'-') == Some(side)
        {
            self.run.pop();
        }
        self.end_run();
        self.done.push(piece);
    }

    fn end_run(&mut self) {
        if !self.run.is_empty() {
            self.done.push(Piece::Cells(std::mem::take(&mut self.run)));
        }
    }
}
