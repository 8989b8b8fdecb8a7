//! The shape of a line that has no puzzle as one word: cells with decoration, or other text.

use super::fields::{DELIMITERS, mark_in_field};
use super::{code, spaces};
use crate::corpus::diagnose::{self, is_blank};
use crate::corpus::notation::{EMPTY, Notation};
use crate::grid::{AnyPuzzle, Kind, LARGEST_SIDE};
use crate::words::excerpt;

/// Enough for two pencilmark puzzles.
const MOST_CHARACTERS: usize = 1500;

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
        is_damaged: bool,
    },
    /// One or two whole grids, with their cells set apart.
    Whole(Vec<AnyPuzzle>),
    Damaged(String),
    Text,
}

#[derive(Clone)]
pub struct Row {
    /// One for each cell, or nine in a row of candidates.
    pub marks: Vec<u8>,
    pub style: Style,
    /// Whether it could as well be a ruler, or a spreadsheet's empty row.
    pub doubtful: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub struct Style {
    pub blank: Option<u8>,
    /// Of its text, or 0 where that varies with the cells.
    pub width: usize,
}

fn is_decoration(character: char) -> bool {
    character.is_whitespace()
        || diagnose::is_box_drawing(character)
        || "|!+:=,;/[](){}\"'".contains(character)
}

/// A line, cut at its decoration.
struct Groups<'a> {
    text: &'a str,
    groups: Vec<&'a str>,
    characters: Vec<char>,
    notation: &'a Notation,
}

impl Shape {
    pub fn of(line: &str, notation: &Notation) -> Self {
        let line = &*notation.narrowed(line);
        let line =
            if notation.is_cell('#') { line } else { line.split(" #").next().unwrap_or_default() };
        let shape = Self::of_cells(line, notation);
        let has_cells = |shape: &Self| matches!(shape, Self::Row(_) | Self::Whole(_));
        if has_cells(&shape) {
            return shape;
        }
        let literal = code::literal(line, notation).map(|list| Self::of_cells(list, notation));
        literal.filter(has_cells).or_else(|| Self::of_fields(line, notation)).unwrap_or(shape)
    }

    /// A line of delimited cells that is no row, because of a word among them or of their number.
    fn of_fields(line: &str, notation: &Notation) -> Option<Self> {
        const LONGEST_WORD: usize = 20;
        let side = notation.side();
        let delimiter = DELIMITERS
            .into_iter()
            .find(|&d| d != '|' && line.matches(d).nth(side - 3).is_some())?;
        let fields: Vec<&str> = line
            .split(delimiter)
            .take(side + 3)
            .map(|field| field.trim_matches(is_decoration))
            .collect();
        let words: Vec<&&str> =
            fields.iter().filter(|field| notation.mark(field).is_none()).collect();
        let filled = fields.iter().filter(|field| !field.is_empty()).count();
        match words[..] {
            [] if filled >= 2
                && fields.len() != side
                && fields.len() <= side + 2
                && fields.contains(&"") =>
            {
                Some(Self::BadRow(notation.wrong_row(fields.len())))
            }
            [word, ..]
                if fields.len() == side
                    && words.len() * 4 <= side
                    && filled > 2 * words.len()
                    && (2..=LONGEST_WORD).contains(&word.chars().count()) =>
            {
                Some(Self::BadRow(format!(
                    "{} is no cell: {}",
                    excerpt(word),
                    notation.what_a_cell_is()
                )))
            }
            _ => None,
        }
    }

    fn of_cells(line: &str, notation: &Notation) -> Self {
        if let Some(marks) =
            delimited_marks(line, notation).or_else(|| spaces::marks(line, notation))
        {
            return Self::of_marks(marks, 0, true, notation);
        }
        let text = line.trim();
        let groups = text
            .split(|c| is_decoration(c) && !notation.is_cell(c))
            .filter(|group| !group.is_empty());
        let groups: Vec<&str> = groups.take(MOST_CHARACTERS).collect();
        let characters =
            groups.iter().flat_map(|group| group.chars()).take(MOST_CHARACTERS).collect();
        Groups { text, groups, characters, notation }.shape(line)
    }

    /// `marks` is a row, or one or two grids.
    fn of_marks(marks: Vec<u8>, width: usize, may_be_doubtful: bool, notation: &Notation) -> Self {
        if marks.len() != notation.side() {
            let length = if marks.len() == notation.kind.width() {
                marks.len()
            } else {
                notation.kind.cells()
            };
            let grids = marks.chunks(length).map(|marks| notation.grid_or_cause(marks));
            return grids.collect::<Result<_, _>>().map_or_else(Self::Damaged, Self::Whole);
        }
        if let Some(&stray) = marks.iter().find(|&&mark| notation.value(mark).is_none()) {
            return Self::BadRow(notation.stray_mark(stray));
        }
        let blank = marks.iter().copied().find(|&mark| notation.value(mark) == Some(0));
        let doubtful = may_be_doubtful && marks.iter().all(|mark| b" -_*".contains(mark));
        Self::Row(Row { marks, style: Style { blank, width }, doubtful })
    }
}

impl Groups<'_> {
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
        self.groups.iter().all(|group| group.len() == self.groups[0].len())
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

    /// A mark for each group, if the groups are cells, as they are where a cell can be `12` or `-1`.
    fn as_numbers(&self) -> Option<Vec<u8>> {
        let (count, side) = (self.groups.len(), self.notation.side());
        let is_cut_into_boxes = count != side && self.is_even() && self.characters.len() == side;
        let has_long_groups = self.characters.len() > count;
        let may_be = match side {
            ..=9 => has_long_groups && (count == side || is_grids(count, self.notation)),
            _ => !is_cut_into_boxes,
        };
        may_be.then(|| self.groups.iter().map(|group| self.notation.mark(group)).collect())?
    }

    /// A row of a forum's candidate grid, in which each group lists a cell's digits.
    fn as_candidates(&self) -> Option<Shape> {
        let is_list = |group: &&str| {
            group.chars().all(|c| matches!(c, '1'..='9') && group.matches(c).count() == 1)
        };
        let is_like_a_row = self.notation.kind == Kind::Pencilmarks
            && (7..=11).contains(&self.groups.len())
            && self.groups.iter().any(|group| group.len() > 1 && is_list(group));
        let marks = |group: &&str| {
            std::array::from_fn::<u8, 9, _>(|at| b'1' + at as u8)
                .map(|digit| if group.as_bytes().contains(&digit) { digit } else { b'.' })
        };
        is_like_a_row.then(|| match self.groups.iter().find(|group| !is_list(group)) {
            _ if self.groups.len() != 9 => {
                Shape::BadRow(self.notation.wrong_row(self.groups.len()))
            }
            Some(group) => Shape::BadRow(format!(
                "`{}` is no cell of a candidate grid, which lists its digits once each",
                excerpt(group)
            )),
            None => Shape::Row(Row {
                marks: self.groups.iter().flat_map(marks).collect(),
                style: Style { blank: None, width: 0 },
                doubtful: false,
            }),
        })
    }

    fn as_too_large(&self) -> Option<Shape> {
        let number = |group: &&str| match group.parse() {
            Ok(number) => Some(Some(number)),
            Err(_) => (*group == "-1" || group.chars().all(is_blank)).then_some(None),
        };
        let groups = Some(&self.groups).filter(|groups| groups.len() > LARGEST_SIDE)?;
        let numbers: Vec<Option<u64>> = groups.iter().map(number).collect::<Option<_>>()?;
        diagnose::too_large_row(&numbers).map(Shape::Damaged)
    }

    fn of_odd_length(&self, marks: &[u8]) -> Shape {
        let Self { text, groups, notation, .. } = self;
        let (cells, side) = (marks.len(), notation.side());
        if cells == notation.kind.width() || cells == side {
            let cause =
                format!("{cells} cells, but split unevenly: a separator may have replaced a cell");
            return if cells == side { Shape::BadRow(cause) } else { Shape::Damaged(cause) };
        }
        let is_spaced_row =
            Kind::of_side(groups.len()).is_some() && groups.iter().all(|g| g.len() <= 2);
        let number = text.trim_end_matches([',', ';']);
        let is_number =
            number.bytes().all(|byte| byte.is_ascii_digit()) && !number.starts_with('0');
        let count = number.parse().ok().filter(|_| is_number && number.len() < 9);
        if count.is_none() && cells >= side + 2 {
            return Shape::Damaged(match is_spaced_row {
                true => notation.wrong_row(groups.len()),
                false => notation.wrong_count(marks),
            });
        }
        let has_blanks = text.contains("..") || text.contains("00") || text.starts_with('.');
        let has_given = self.characters.iter().any(|&c| !is_blank(c));
        let are_cells_apart = cells >= 4 && groups.len() == cells;
        let is_like_a_row =
            cells >= (side - 1).min(7) || has_blanks || is_spaced_row || are_cells_apart;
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
            1 if length == notation.side() || self.groups.len() == notation.side() => {
                Shape::BadRow(notation.stray_character(first, column))
            }
            _ if is_larger_row => Shape::Damaged(notation.wrong_row(length)),
            count @ 1..=3 if is_near_grids && has_digits && count * 10 < length => {
                Shape::Damaged(notation.stray_character(first, column))
            }
            _ => Shape::Text,
        }
    }
}

/// Whether so many cells are one or two grids.
fn is_grids(cells: usize, notation: &Notation) -> bool {
    cells == notation.kind.cells() || cells == 2 * notation.kind.cells()
}

/// A cell in each field, for a row or for one or two grids.
fn delimited_marks(line: &str, notation: &Notation) -> Option<Vec<u8>> {
    let side = notation.side();
    let delimiter = DELIMITERS.into_iter().find(|&d| line.matches(d).nth(side - 2).is_some())?;
    let line =
        if delimiter == '|' { line.trim().strip_prefix('|')?.strip_suffix('|')? } else { line };
    let fields = line.split(delimiter).take(MOST_CHARACTERS);
    let mut marks: Vec<u8> =
        fields.map(|field| mark_in_field(field, notation)).collect::<Option<_>>()?;
    let fits = |count: usize| count == side || is_grids(count, notation);
    if fits(marks.len() - 1) && marks.last() == Some(&EMPTY) {
        marks.pop();
    }
    let is_empty = marks.iter().all(|&mark| mark == EMPTY);
    (marks.len() == side || (fits(marks.len()) && !is_empty)).then_some(marks)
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
