//! Whether some text was meant as a puzzle, and what is wrong with it.

use solver::grid::{BoxShape, Kind, LARGEST_SIDE, LARGEST_WIDTH, Puzzle, Symbols};

use super::notation::{Flaw, Notation, number_of};
use crate::words::{excerpt, noun_for};

/// A word that is shorter than this, and than three tenths of a grid, is an id or a rating.
const MIN_CELLS: usize = 24;
const LONGEST_IDENTIFIER: usize = 70;

impl Notation {
    /// Whether a word that is not a puzzle is too like one to pass over.
    pub fn is_suspect(&self, word: &str) -> bool {
        if self.word_with_parts(word).is_some() {
            return true;
        }
        // A word processor makes one character of three dots or two dashes.
        if word.contains(['…', '—', '–']) {
            return self.is_suspect(&word.replace('…', "...").replace(['—', '–'], "--"));
        }
        let needed = self.kind.cells();
        let is_near = |length: usize| length.abs_diff(needed) <= 2;
        let length = word.chars().count();
        if length < MIN_CELLS.max(needed * 3 / 10) && !is_near(length) {
            return self.is_rounded_number(word) || self.is_like_other_kind(word);
        }
        let cells = word.chars().filter(|&c| self.is_cell(c)).count();
        let has_given = word.chars().any(|c| self.is_cell(c) && !is_blank(c));
        let is_ruler = !has_given && (!is_near(length) || !word.contains(['.', '0']));
        let mostly_cells =
            cells * 10 >= length * 9 || (length == needed && self.has_one_other_blank(word));
        let is_id = self.is_identifier(word) || (length < MIN_CELLS && self.is_long_number(word));
        (mostly_cells && !is_ruler && !is_id) || self.is_like_other_kind(word)
    }

    /// A puzzle whose blanks are one letter, such as `x`.
    fn has_one_other_blank(&self, word: &str) -> bool {
        let mut others = word.chars().filter(|&c| !self.is_cell(c));
        others.next().is_some_and(|first| others.all(|other| other == first))
    }

    /// A hash or UUID that happens to be nearly all digits. It is too short for a grid, and has few
    /// zeros.
    fn is_identifier(&self, word: &str) -> bool {
        let blanks = word.chars().filter(|&c| c != '-' && is_blank(c)).count();
        word.len() <= LONGEST_IDENTIFIER
            && word.len().abs_diff(self.kind.cells()) > 2
            && word.chars().all(|c| c.is_ascii_hexdigit() || c == '-')
            && word.chars().any(|c| !self.is_cell(c))
            && (blanks * 3 < word.len() || matches!(word.replace('-', "").len(), 32 | 40 | 64))
    }

    /// A time stamp can be as long as a 4×4 puzzle.
    fn is_long_number(&self, word: &str) -> bool {
        word.bytes().filter(|&mark| self.value(mark).is_none()).count() > 1
    }

    /// `3.807E+78`, or the `80700E+78` that is left of it after a decimal comma.
    pub fn is_rounded_number(&self, word: &str) -> bool {
        let exponents = self.kind.cells() * 5 / 8..=self.kind.cells();
        word.split_once(['E', 'e']).is_some_and(|(figures, exponent)| {
            figures.parse::<f64>().is_ok()
                && exponent.starts_with('+')
                && exponent.parse().is_ok_and(|exponent| exponents.contains(&exponent))
        })
    }

    /// The kind, from 9×9 up, that a word of about this length would be, if not this one.
    fn other_kind_near(&self, length: usize) -> Option<Kind> {
        let is_near = |kind: &Kind| kind.side() >= 9 && kind.width().abs_diff(length) <= 3;
        (length + 3 >= Kind::CLASSIC.width())
            .then(|| Kind::all().find(is_near))?
            .filter(|kind| kind.width() != self.kind.width())
    }

    fn is_like_other_kind(&self, word: &str) -> bool {
        (self.other_kind_near(word.len()).is_some() || is_too_large(word.len()))
            && word.chars().all(|c| c.is_ascii_alphanumeric() || is_blank(c))
            && word.chars().filter(|&c| is_blank(c)).count() * 5 >= word.len()
            && word.split(is_blank).filter(|symbols| !symbols.is_empty()).count() >= 8
    }

    /// What is wrong with `word`, which has `offset` characters before it on its line.
    pub fn cause(&self, word: &str, offset: usize) -> String {
        if let Some(Err(cause)) = self.word_with_parts(word) {
            return cause;
        }
        let word = &*self.narrowed(word);
        if self.is_rounded_number(word) {
            return format!(
                "a spreadsheet turned the puzzle into a number ({word}); \
                 import the original again with that column as text"
            );
        }
        let (length, needed) = (word.len(), self.kind.width());
        match self.other_kind_near(length).filter(|_| !self.is_grid_length(length)) {
            Some(other) if Self::usual(other).any(|way| way.word(word.as_bytes()).is_some()) => {
                return self.mixed_with(other);
            }
            Some(other) if self.is_like_other_kind(word) || other == Kind::Pencilmarks => {
                return Self::usual(other).take(1).map(|plain| plain.cause(word, offset)).collect();
            }
            None if length > LARGEST_WIDTH && self.is_like_other_kind(word) => {
                return too_large(length.isqrt());
            }
            _ => {}
        }
        if let Some((column, stray)) = word.chars().enumerate().find(|&(_, c)| !self.is_cell(c)) {
            return self.stray_character(stray, offset + column + 1);
        }
        let only_digits = word.bytes().all(|byte| byte.is_ascii_digit());
        let least = if self.side() < 9 { needed / 2 } else { needed * 2 / 3 + 1 };
        if only_digits && !word.starts_with('0') && (least..needed).contains(&length) {
            return format!(
                "{length} cells where {needed} are needed; with {length} digits, leading zeros were \
                 probably dropped by a spreadsheet: import the original again with that column as text"
            );
        }
        match self.is_grid_length(length).then(|| self.grid(word.as_bytes())) {
            Some(Err(Flaw::Stray(at))) => {
                self.stray_character(word.as_bytes()[at].into(), offset + at + 1)
            }
            Some(Err(flaw)) => self.explain(flaw, word.as_bytes()),
            _ => self.wrong_count(word.as_bytes()),
        }
    }

    /// The grid that some marks make, or what is wrong with them.
    pub fn grid_or_cause(&self, marks: &[u8]) -> Result<Puzzle, String> {
        if !self.is_grid_length(marks.len()) {
            return Err(self.wrong_count(marks));
        }
        self.grid(marks).map_err(|flaw| self.explain(flaw, marks))
    }

    fn explain(&self, flaw: Flaw, marks: &[u8]) -> String {
        match flaw {
            Flaw::Stray(at) => self.stray_mark(marks[at]),
            Flaw::OutOfPlace(at) => format!(
                "pencilmark {} is {}, where only {} or a blank may stand",
                at + 1,
                char::from(marks[at]),
                at % 9 + 1
            ),
            Flaw::TwoBlanks(at) => {
                format!("cell {} has another blank than the rest of its grid", at + 1)
            }
            Flaw::ZeroInDoubt => zero_in_doubt(self.side()),
        }
    }

    pub fn stray_character(&self, stray: char, column: usize) -> String {
        format!("the character {stray:?} in column {column} is no cell: {}", self.what_a_cell_is())
    }

    pub fn stray_mark(&self, mark: u8) -> String {
        let shown =
            number_of(mark).map_or(char::from(mark).to_string(), |number| number.to_string());
        format!("{shown} is no cell: {}", self.what_a_cell_is())
    }

    pub fn what_a_cell_is(&self) -> String {
        let digits = match self.side() {
            side @ ..=9 if self.symbols.is_plain() => format!("1 to {side}"),
            side if self.symbols.is_plain() => format!("1 to {side}, one of {}", self.symbols),
            _ => format!("one of {}", self.symbols),
        };
        let zero = if self.value(b'0') == Some(0) { " 0" } else { "" };
        format!(
            "in a {} puzzle a cell is {digits}, or one of .{zero} - * _ ? for a blank",
            self.kind
        )
    }

    pub fn wrong_count(&self, marks: &[u8]) -> String {
        let (cells, largest) =
            (marks.len(), marks.iter().filter_map(|&mark| number_of(mark)).max());
        let wrong = format!("{cells} cells where {} are needed", self.kind.width());
        match Kind::of_width(cells) {
            Some(other) if other.side() >= 9 => self.mixed_with(other),
            Some(other) if largest <= Some(other.side() as u8) => {
                format!("{wrong}: a cut-off puzzle, or {}", self.mixed_with(other))
            }
            None if is_too_large(cells) => too_large(cells.isqrt()),
            _ => wrong,
        }
    }

    pub fn wrong_row(&self, cells: usize) -> String {
        let (found, needed) = (spelled(cells, "cell"), in_words(self.side()));
        let wrong = format!("a row of {found} where {needed} are needed");
        match Kind::of_side(cells).filter(|_| cells.abs_diff(self.side()) > 1) {
            Some(other) => format!("{wrong}, as if of {}", self.mixed_with(other)),
            None => wrong,
        }
    }

    fn mixed_with(&self, other: Kind) -> String {
        mixed_kinds(other, self.kind)
    }
}

pub fn mixed_kinds(puzzle: Kind, dataset: Kind) -> String {
    format!("a {puzzle} puzzle in a dataset of {dataset} puzzles; a dataset holds one kind")
}

pub fn only_text(text: &str) -> String {
    let text = excerpt(&text.replace(['\r', '\n'], " "));
    format!("this holds no whole puzzle, where one belongs, but the text `{text}`")
}

fn is_too_large(cells: usize) -> bool {
    cells > LARGEST_WIDTH && cells.isqrt().pow(2) == cells
}

pub fn too_large(side: usize) -> String {
    format!("a {side}x{side} puzzle: sizes above {LARGEST_SIDE}x{LARGEST_SIDE} are not supported")
}

/// The cause, if the numbers of a row, with `None` for a blank, are those of too large a grid.
pub fn too_large_row(cells: &[Option<u64>]) -> Option<String> {
    let (side, largest) = (cells.len(), cells.iter().flatten().max().copied()?);
    let is_a_grid = BoxShape::usual(side.isqrt()).is_some() && side.isqrt().pow(2) == side;
    let is_row =
        (10..=side as u64).contains(&largest) && (!is_a_grid || largest > side.isqrt() as u64);
    (is_row && (LARGEST_SIDE + 2..=144).contains(&side) && side != 81).then(|| too_large(side))
}

pub fn zero_in_doubt(side: usize) -> String {
    format!(
        "the digits may run from 0, so `0` could be a blank or a digit; settle it with --symbols {} or --symbols {}",
        Symbols::PLAIN.first(side),
        Symbols::FROM_ZERO.first(side)
    )
}

pub fn is_box_drawing(character: char) -> bool {
    ('\u{2500}'..='\u{257f}').contains(&character)
}

pub fn is_blank(character: char) -> bool {
    u8::try_from(character).is_ok_and(|mark| Symbols::BLANKS.contains(&mark))
}

/// The cause, if a line starts with a spreadsheet's error value, which could pass for a comment.
pub fn spreadsheet_error(line: &str) -> Option<String> {
    let errors = ["#N/A", "#REF!", "#VALUE!", "#DIV/0!", "#NAME?", "#NUM!", "#NULL!"];
    let error = errors.into_iter().find(|error| line.starts_with(error))?;
    Some(format!("a spreadsheet's error, {error}, stands in place of a value"))
}

pub fn in_words(count: usize) -> String {
    let names =
        ["no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"];
    names.get(count).map_or_else(|| count.to_string(), |&name| name.to_owned())
}

pub fn spelled(count: usize, noun: &str) -> String {
    format!("{} {}", in_words(count), noun_for(count as u64, noun))
}
