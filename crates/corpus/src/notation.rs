//! How a dataset writes its cells: the one account of them, for every format and every size.
//!
//! A format finds *marks*, a byte for each cell as it was written, and `grid` makes a puzzle of them.

use std::borrow::Cow;

use solver::grid::{Kind, PartSet, Puzzle, Symbols, parse_plain};

use crate::columns::is_named;

/// The mark of an empty field. Any other mark is the cell's own character, or stands for a number.
pub const EMPTY: u8 = b' ';
/// The mark of a number of two figures is this much more than the number.
const NUMBERS: u8 = 0x80;
const NO_VALUE: u8 = u8::MAX;
/// The mark of a blank that is not ASCII.
const WIDE_BLANK: &str = "~";

#[derive(Clone)]
pub struct Notation {
    /// That of the cells alone, and the parts that the first puzzles have.
    pub kind: Kind,
    pub parts: PartSet,
    pub symbols: Symbols,
    /// These three are as in `ReadOptions`.
    pub column: Option<String>,
    pub answers: Vec<String>,
    pub ignored: Vec<String>,
    /// By mark: its digit, or 0 for a blank.
    values: [u8; 256],
    /// Unless the user named the symbols, each grid must show what `0` means.
    may_doubt_zero: bool,
    /// A blank that is not one of the usual. No grid may have both.
    pub other_blank: Option<char>,
    /// Whether a grid with the usual blanks alone is refused too.
    pub needs_other_blank: bool,
    /// How many empty fields come before each row, if its grids lie in a sheet with margins.
    pub left_margin: Option<usize>,
    pub is_margin_in_doubt: bool,
}

/// Why marks of the right number are no grid.
pub enum Flaw {
    /// The position of a mark that is neither a symbol nor a blank.
    Stray(usize),
    /// The position of a pencilmark that is not in its digit's place.
    OutOfPlace(usize),
    /// The position of a usual blank, in a grid that has the file's own too.
    TwoBlanks(usize),
    ZeroInDoubt,
}

impl Notation {
    pub fn stated(kind: Kind, symbols: Symbols) -> Self {
        let symbols = symbols.first(kind.side());
        let mut values = [NO_VALUE; 256];
        Symbols::BLANKS.iter().for_each(|&blank| values[usize::from(blank)] = 0);
        for (digit, symbol) in (1..).zip(symbols.characters()) {
            values[usize::from(symbol.to_ascii_lowercase())] = digit;
            values[usize::from(symbol.to_ascii_uppercase())] = digit;
        }
        values[usize::from(EMPTY)] = 0;
        let counts_from_zero = symbols.characters().starts_with(b"0123456789");
        if symbols.are_numerals() || counts_from_zero {
            let shift = usize::from(counts_from_zero);
            for digit in 10 + shift..=kind.side() {
                values[usize::from(NUMBERS) + digit - shift] = digit as u8;
            }
        }
        Self {
            kind,
            parts: PartSet::NONE,
            symbols,
            column: None,
            answers: Vec::new(),
            ignored: Vec::new(),
            values,
            may_doubt_zero: false,
            other_blank: None,
            needs_other_blank: false,
            left_margin: None,
            is_margin_in_doubt: false,
        }
    }

    pub fn plain(kind: Kind) -> Self {
        Self::stated(kind, Symbols::PLAIN)
    }

    /// The ways in which a kind is commonly written, the plain one first.
    pub fn usual(kind: Kind) -> impl Iterator<Item = Self> {
        let count = if kind == Kind::Pencilmarks { 1 } else { 2 + usize::from(kind.side() > 9) };
        let all = [Symbols::PLAIN, Symbols::LETTERS, Symbols::FROM_ZERO].into_iter().take(count);
        all.map(move |symbols| Self {
            may_doubt_zero: kind != Kind::Pencilmarks && symbols != Symbols::LETTERS,
            ..Self::stated(kind, symbols)
        })
    }

    /// `None` if that character already has a meaning.
    pub fn with_blank(&self, blank: char) -> Option<Self> {
        let mut with = Self { other_blank: Some(blank), ..self.clone() };
        with.values[usize::from(with.other_blank_mark()?)] = 0;
        (!self.is_cell(blank)).then_some(with)
    }

    pub fn with_left_margin(self, fields: usize) -> Self {
        Self { left_margin: Some(fields), ..self }
    }

    fn other_blank_mark(&self) -> Option<u8> {
        self.other_blank
            .map(|blank| if blank.is_ascii() { blank as u8 } else { WIDE_BLANK.as_bytes()[0] })
    }

    /// The text, with one byte for each blank.
    pub fn narrowed<'a>(&self, text: &'a str) -> Cow<'a, str> {
        match self.other_blank {
            Some(blank) if !blank.is_ascii() => text.replace(blank, WIDE_BLANK).into(),
            _ => text.into(),
        }
    }

    /// With no lower case.
    pub fn in_upper_case(&self) -> Self {
        let mut values = self.values;
        let lower_case = &mut values[usize::from(b'a')..=usize::from(b'z')];
        lower_case.iter_mut().filter(|value| **value != 0).for_each(|value| *value = NO_VALUE);
        Self { values, ..self.clone() }
    }

    /// Whether `--column` gives this name.
    pub fn is_wanted(&self, name: &str) -> bool {
        self.column.as_ref().is_some_and(|column| is_named(name, column))
    }

    pub fn is_scoring(&self) -> bool {
        !self.answers.is_empty()
    }

    /// Whether `--answer` gives this name, or a path whose last key it is.
    pub fn is_answer_to_score(&self, name: &str) -> bool {
        self.answers.iter().any(|answer| {
            let key = answer.rsplit('.').find(|key| key.parse::<usize>().is_err());
            is_named(name, answer) || key.is_some_and(|key| is_named(name, key))
        })
    }

    /// Whether a column or key holds neither a part nor a puzzle, whatever it looks like.
    pub fn is_aside(&self, name: &str) -> bool {
        self.is_answer_to_score(name) || self.ignored.iter().any(|ignored| is_named(name, ignored))
    }

    pub fn side(&self) -> usize {
        self.kind.side()
    }

    /// Whether plain lines of 81 cells can take the vector parser.
    pub fn is_classic(&self) -> bool {
        self.kind.is_classic() && self.symbols.are_numerals()
    }

    pub fn has_letters(&self) -> bool {
        self.symbols.characters().iter().any(u8::is_ascii_alphabetic)
    }

    /// Whether a grid has this many marks: a puzzle, or the solution of a pencilmark puzzle.
    pub fn is_grid_length(&self, marks: usize) -> bool {
        marks == self.kind.width() || marks == self.kind.cells()
    }

    pub fn value(&self, mark: u8) -> Option<u8> {
        Some(self.values[usize::from(mark)]).filter(|&value| value != NO_VALUE)
    }

    /// Whether a character was meant as a cell. A digit always was, even if it is too large.
    #[inline]
    pub fn is_cell(&self, character: char) -> bool {
        (character.is_ascii_graphic() && self.values[character as usize] != NO_VALUE)
            || character.is_ascii_digit()
            || Some(character) == self.other_blank
    }

    /// What follows a `#` or `//` at the start of some text, unless `#` is the blank.
    pub fn comment<'a>(&self, text: &'a str) -> Option<&'a str> {
        text.strip_prefix('#').filter(|_| !self.is_cell('#')).or(text.strip_prefix("//"))
    }

    /// The mark of a cell that stands apart from the others: `7`, `7.0`, `7.`, `12`, `-1` or nothing.
    pub fn mark(&self, token: &str) -> Option<u8> {
        let whole = token.strip_suffix(".0").or(token.strip_suffix('.'));
        let whole = whole.filter(|whole| whole.ends_with(char::is_numeric));
        match *whole.unwrap_or(token).as_bytes() {
            [] => Some(EMPTY),
            [cell] => self.is_cell(cell.into()).then_some(cell),
            [b'-', b'1'] => Some(b'-'),
            _ if self.other_blank.is_some_and(|blank| token.chars().eq([blank])) => {
                self.other_blank_mark()
            }
            _ if self.side() <= 9 => None,
            [tens @ b'0'..=b'9', ones @ b'0'..=b'9'] => {
                Some(mark_of_number(u64::from((tens - b'0') * 10 + ones - b'0')))
            }
            [first, second] if first == second && self.value(first) == Some(0) => Some(first),
            _ => None,
        }
    }

    /// The puzzle that a word or a line is, with any parts.
    #[inline]
    pub fn word(&self, word: &[u8]) -> Option<Puzzle> {
        self.plain_word(word).or_else(|| self.word_with_parts(str::from_utf8(word).ok()?)?.ok())
    }

    /// The grid that a word is, with a character for each mark.
    #[inline]
    pub fn plain_word(&self, word: &[u8]) -> Option<Puzzle> {
        if self.is_classic()
            && !self.needs_other_blank
            && let Some(puzzle) = parse_plain(word)
            && (memchr::memchr(b'.', word).is_none() || memchr::memchr(b'0', word).is_none())
        {
            return Some(puzzle);
        }
        let narrowed =
            self.other_blank.and_then(|_| Some(self.narrowed(str::from_utf8(word).ok()?)));
        let word = narrowed.as_deref().map_or(word, str::as_bytes);
        let fits = self.is_grid_length(word.len()) && word.iter().all(u8::is_ascii_graphic);
        fits.then(|| self.grid(word).ok())?
    }

    /// The number of marks must be a grid's.
    pub fn grid(&self, marks: &[u8]) -> Result<Puzzle, Flaw> {
        let kind =
            if marks.len() == self.kind.width() { self.kind } else { self.kind.of_solutions() };
        let mut grid = Puzzle::new(kind, marks);
        grid.values_mut().iter_mut().for_each(|mark| *mark = self.values[usize::from(*mark)]);
        match kind.first_misfit(grid.values()) {
            Some(at) if grid.values()[at] == NO_VALUE => Err(Flaw::Stray(at)),
            Some(at) => Err(Flaw::OutOfPlace(at)),
            None if self.may_doubt_zero && self.doubts_zero(marks, &grid) => Err(Flaw::ZeroInDoubt),
            None => self.second_blank(marks).map_or(Ok(grid), |at| Err(Flaw::TwoBlanks(at))),
        }
    }

    fn second_blank(&self, marks: &[u8]) -> Option<usize> {
        let other = self.other_blank_mark()?;
        let is_usual = |&mark: &u8| mark != other && self.value(mark) == Some(0);
        marks.iter().position(is_usual).filter(|_| self.needs_other_blank || marks.contains(&other))
    }

    /// As a digit, `0` cannot come twice in a row. As a blank, it has no other blank beside it,
    /// unless the grid has the digit that counting from 0 would not reach.
    fn doubts_zero(&self, marks: &[u8], grid: &Puzzle) -> bool {
        let zeros = |row: &[u8]| row.iter().filter(|&&mark| mark == b'0').count();
        let repeats_zero = || marks.chunks(self.side()).any(|row| zeros(row) > 1);
        if self.value(b'0') != Some(0) {
            return repeats_zero();
        }
        marks.contains(&b'0')
            && !grid.values().contains(&(self.side() as u8))
            && marks.iter().zip(grid.values()).any(|(&mark, &value)| value == 0 && mark != b'0')
            && (self.side() != 9 || !repeats_zero())
    }
}

pub fn mark_of_number(number: u64) -> u8 {
    if number < 10 { b'0' + number as u8 } else { NUMBERS + number.min(99) as u8 }
}

/// What a mark is as a number, if it is one.
pub fn number_of(mark: u8) -> Option<u8> {
    mark.checked_sub(NUMBERS).or(mark.is_ascii_digit().then(|| mark - b'0'))
}
