//! The shape of a line, from the runs of characters that are left when its decoration is taken out.

use solver::grid::{Kind, LARGEST_SIDE};

use super::row::{MAX_CHARACTERS, Row, Shape, Style, candidate_marks, is_grids};
use crate::diagnose::{self, is_blank};
use crate::notation::Notation;
use crate::words::excerpt;

pub fn is_decoration(character: char) -> bool {
    character.is_whitespace()
        || diagnose::is_box_drawing(character)
        || "|!+:=,;/[](){}\"'".contains(character)
}

/// A line, cut at its decoration.
struct Runs<'a> {
    text: &'a str,
    runs: Vec<&'a str>,
    characters: Vec<char>,
    notation: &'a Notation,
}

pub fn shape(line: &str, notation: &Notation) -> Shape {
    let text = line.trim();
    let runs =
        text.split(|c| !notation.is_cell(c) && is_decoration(c)).filter(|run| !run.is_empty());
    let runs: Vec<&str> = runs.take(MAX_CHARACTERS).collect();
    let characters = runs.iter().flat_map(|run| run.chars()).take(MAX_CHARACTERS).collect();
    Runs { text, runs, characters, notation }.shape(line)
}

impl Runs<'_> {
    fn shape(&self, line: &str) -> Shape {
        let Self { text, characters, notation, .. } = self;
        if self.is_prose() {
            return Shape::Text;
        }
        if let Some(stray) = characters.iter().copied().find(|&c| !notation.is_cell(c)) {
            return self.with_strays(stray, line.chars().position(|c| c == stray).unwrap_or(0) + 1);
        }
        if let Some(shape) = self.as_candidates().or_else(|| self.as_too_large()) {
            return shape;
        }
        let (marks, width) = match self.as_numbers() {
            Some(marks) => (marks, 0),
            None => (characters.iter().map(|&cell| cell as u8).collect(), text.len()),
        };
        let is_dashes = characters.iter().all(|&c| "-_*".contains(c));
        let has_symbols = characters.iter().any(char::is_ascii_alphanumeric);
        let is_row = marks.len() == notation.side();
        let is_whole = is_grids(marks.len(), notation) || marks.len() == notation.kind.width();
        match marks.len() {
            0 if text.chars().all(|c| c.is_whitespace() || ",;\"".contains(c)) => Shape::Blank,
            _ if is_row && is_dashes && !text.contains('+') => {
                Shape::of_marks(marks, width, !text.contains(','), notation)
            }
            _ if !has_symbols && (is_dashes || text.contains("--")) => Shape::Ruler,
            _ if is_date(text, notation.side()) => Shape::Text,
            _ if (is_row && notation.side() == 9)
                || ((is_row || is_whole) && (width == 0 || self.is_even())) =>
            {
                Shape::of_marks(marks, width, false, notation)
            }
            _ => self.of_odd_length(&marks),
        }
    }

    fn is_even(&self) -> bool {
        self.runs.iter().all(|run| run.len() == self.runs[0].len())
    }

    /// Where letters are symbols, words can be made of them. But words have few blanks.
    fn is_prose(&self) -> bool {
        let (length, notation) = (self.characters.len(), self.notation);
        notation.has_letters()
            && self.characters.iter().any(|c| c.is_alphabetic())
            && self.characters.iter().filter(|&&c| is_blank(c)).count() * 4 < length
            && length < notation.kind.cells() / 2
            && !(self.is_even() && length.abs_diff(notation.side()) <= 1)
    }

    /// A mark for each run, if the runs are cells, as they are where a cell can be `12` or `-1`.
    fn as_numbers(&self) -> Option<Vec<u8>> {
        let (count, side) = (self.runs.len(), self.notation.side());
        let is_cut_into_boxes = count != side && self.is_even() && self.characters.len() == side;
        let has_long_runs = self.characters.len() > count;
        let may_be = match side {
            ..=9 => has_long_runs && (count == side || is_grids(count, self.notation)),
            _ => !is_cut_into_boxes,
        };
        may_be.then(|| self.runs.iter().map(|run| self.notation.mark(run)).collect())?
    }

    /// A row of a forum's candidate grid, in which each run lists a cell's digits.
    fn as_candidates(&self) -> Option<Shape> {
        let is_list =
            |run: &&str| run.chars().all(|c| matches!(c, '1'..='9') && run.matches(c).count() == 1);
        let is_like_a_row = self.notation.kind == Kind::Pencilmarks
            && (7..=11).contains(&self.runs.len())
            && self.runs.iter().any(|run| run.len() > 1 && is_list(run));
        is_like_a_row.then(|| match self.runs.iter().find(|run| !is_list(run)) {
            _ if self.runs.len() != 9 => Shape::BadRow(self.notation.wrong_row(self.runs.len())),
            Some(run) => Shape::BadRow(format!(
                "`{}` is no cell of a candidate grid, which lists its digits once each",
                excerpt(run)
            )),
            None => Shape::Row(Row {
                marks: self.runs.iter().flat_map(|run| candidate_marks(run.as_bytes())).collect(),
                style: Style { blank: None, width: 0 },
                doubtful: false,
            }),
        })
    }

    fn as_too_large(&self) -> Option<Shape> {
        let number = |run: &&str| match run.parse() {
            Ok(number) => Some(Some(number)),
            Err(_) => (*run == "-1" || run.chars().all(is_blank)).then_some(None),
        };
        let runs = Some(&self.runs).filter(|runs| runs.len() > LARGEST_SIDE)?;
        let numbers: Vec<Option<u64>> = runs.iter().map(number).collect::<Option<_>>()?;
        diagnose::too_large_row(&numbers).map(Shape::Damaged)
    }

    fn of_odd_length(&self, marks: &[u8]) -> Shape {
        let Self { text, runs, notation, .. } = self;
        let (cells, side) = (marks.len(), notation.side());
        if cells == notation.kind.width() || cells == side {
            let cause =
                format!("{cells} cells, but split unevenly: a separator may have replaced a cell");
            return if cells == side { Shape::BadRow(cause) } else { Shape::Damaged(cause) };
        }
        let is_spaced_row =
            Kind::of_side(runs.len()).is_some() && runs.iter().all(|g| g.len() <= 2);
        let number = text.trim_end_matches([',', ';']);
        let is_number =
            number.bytes().all(|byte| byte.is_ascii_digit()) && !number.starts_with('0');
        let count = number.parse().ok().filter(|_| is_number && number.len() < 9);
        if count.is_none() && cells >= side + 2 {
            return Shape::Damaged(match is_spaced_row {
                true => notation.wrong_row(runs.len()),
                false => notation.wrong_count(marks),
            });
        }
        let has_blanks = text.contains("..") || text.contains("00") || text.starts_with('.');
        let has_given = self.characters.iter().any(|&c| !is_blank(c));
        // With no blank, a few small numbers are a heading, such as the sizes `9 9 3 3`.
        let are_cells_apart = cells >= 4
            && runs.len() == cells
            && marks.iter().any(|&mark| notation.value(mark) == Some(0));
        let is_like_a_row = cells >= (side - 1).min(7) || has_blanks || are_cells_apart;
        Shape::Few { cells, count, is_damaged: count.is_none() && has_given && is_like_a_row }
    }

    fn with_strays(&self, first: char, column: usize) -> Shape {
        let Self { characters, notation, .. } = self;
        let strays = || characters.iter().copied().filter(|&c| !notation.is_cell(c));
        let (length, cells) = (characters.len(), notation.kind.cells());
        let has_digits = characters.iter().any(char::is_ascii_digit);
        let is_symbol = |c: char| c.is_ascii_uppercase() && usize::from(c as u8 - b'A') < length;
        let is_larger_row = length > notation.side().max(9)
            && Kind::of_side(length).is_some()
            && strays().all(is_symbol)
            && characters.chunk_by(|&a, &b| is_blank(a) == is_blank(b)).count() > 4;
        let is_near_grids = [cells, 2 * cells, notation.kind.width()]
            .iter()
            .any(|grids| length.abs_diff(*grids) <= 2);
        match strays().count() {
            1 if length == notation.side() || self.runs.len() == notation.side() => {
                Shape::BadRow(notation.stray_character(first, column))
            }
            _ if is_larger_row => Shape::Damaged(notation.wrong_row(length)),
            count @ 1..=3 if is_near_grids && has_digits && count * 10 < length => {
                Shape::Damaged(notation.stray_character(first, column))
            }
            1 if length <= notation.side() + 1
                && (has_digits || self.text.len() > notation.side()) =>
            {
                Shape::Stray(notation.stray_character(first, column))
            }
            _ => Shape::Text,
        }
    }
}

/// `2006-08-03`, `3.8.2006` and the like, with or without a time after it.
fn is_date(text: &str, side: usize) -> bool {
    let date = text.split([' ', ',', ';']).next().unwrap_or_default();
    let parts: Vec<&str> = date.split(['-', '.', '/']).take(4).collect();
    let is_year =
        |part: &str| part.len() == 4 && (part.starts_with("19") || part.starts_with("20"));
    let is_small =
        |part: &str| part.len() <= 2 && part.parse().is_ok_and(|n: u8| (1..=31).contains(&n));
    // With dots for blanks, it could be a row of a grid.
    (text.len() != side || !text.contains('.'))
        && matches!(parts[..], [a, b, c] if is_small(b) && (is_year(a) && is_small(c) || is_small(a) && is_year(c)))
}
