//! The fields of a CSV or TSV record.

use std::borrow::Cow;

use csv_core::{ReadFieldResult, ReaderBuilder};
use solver::grid::Puzzle;

use super::prose::Prose;
use crate::notation::Notation;

/// A longer text is no grid, and is searched for one only where it is the prompt or the reply.
pub const LONGEST_GRID: usize = 64 << 10;

/// Borrowed from its record, unless that has quotes.
pub type Field<'a> = Cow<'a, str>;

pub struct Splitter {
    pub delimiter: char,
    quoted: Option<csv_core::Reader>,
}

impl Splitter {
    pub fn new(delimiter: char) -> Self {
        Self { delimiter, quoted: None }
    }

    /// The fields, trimmed. `None` if a quote is still open, so that the record goes on.
    pub fn split<'a>(&mut self, record: &'a str) -> Option<Vec<Field<'a>>> {
        self.split_with(record, |field| field.trim().trim_matches('"'))
    }

    pub fn split_as_written(&mut self, record: &str) -> Vec<String> {
        self.split_with(record, |field| field).into_iter().flatten().map(String::from).collect()
    }

    #[inline]
    fn split_with<'a>(
        &mut self,
        record: &'a str,
        trimmed: fn(&str) -> &str,
    ) -> Option<Vec<Field<'a>>> {
        const MAX_FIELDS: usize = 10_000;
        if memchr::memchr(b'"', record.as_bytes()).is_none() {
            let fields = record.splitn(MAX_FIELDS, self.delimiter);
            return Some(fields.map(|field| trimmed(field).into()).collect());
        }
        let delimiter = self.delimiter as u8;
        let reader =
            self.quoted.get_or_insert_with(|| ReaderBuilder::new().delimiter(delimiter).build());
        reader.reset();
        let record = format!("{record}\n");
        let (mut rest, mut field, mut fields) =
            (record.as_bytes(), vec![0; record.len()], Vec::new());
        loop {
            let (ReadFieldResult::Field { record_end }, read, written) =
                reader.read_field(rest, &mut field)
            else {
                return None;
            };
            fields.push(trimmed(&String::from_utf8_lossy(&field[..written])).to_owned().into());
            rest = &rest[read..];
            if record_end || fields.len() == MAX_FIELDS {
                return Some(fields);
            }
        }
    }
}

/// A field without the `'` or `="…"` that keeps a spreadsheet from making a number of it, or
/// Markdown's quotes.
pub fn unguarded(field: &str) -> &str {
    field.trim_matches(['\'', '"', '`', '=', ' '])
}

/// The grid in a field: its cells, perhaps spaced out, in rows, or written as a list.
pub fn grid_in_field(field: &str, notation: &Notation) -> Option<Puzzle> {
    notation.word(field.as_bytes()).or_else(|| decorated_grid(field, notation))
}

/// The puzzle in a text that has more than a grid. `None` if it has no words, or no puzzle.
pub fn puzzle_in_prompt(text: &str, notation: &Notation) -> Option<Result<Puzzle, String>> {
    let prose = Some(Prose::of(text, notation)).filter(|prose| prose.has_words)?;
    let words = text.split_whitespace().map(|word| word.trim_matches(['`', '"', '\'', ',']));
    let with_parts = |word: &str| notation.word_with_parts(word.trim_end_matches('.'));
    let mut words = words.rev().filter(|word| word.len() > notation.kind.cells());
    let whole =
        words.find_map(|word| notation.word(word.as_bytes()).map(Ok).or_else(|| with_parts(word)));
    whole.or_else(|| prose.puzzle())
}

fn decorated_grid(field: &str, notation: &Notation) -> Option<Puzzle> {
    let field =
        &*notation.narrowed(unguarded(Some(field).filter(|field| field.len() <= LONGEST_GRID)?));
    let word = notation.word(field.as_bytes());
    if word.is_some() || field.len() <= notation.kind.cells() {
        return word;
    }
    let groups = || {
        field.split(|c: char| c.is_whitespace() || ",|/[]".contains(c)).filter(|g| !g.is_empty())
    };
    if groups().count() == notation.kind.cells()
        && let Some(marks) = groups().map(|group| notation.mark(group)).collect::<Option<Vec<u8>>>()
    {
        return notation.grid(&marks).ok();
    }
    let length = groups().next()?.len();
    let is_even = groups().all(|group| group.len() == length);
    let joined = is_even.then(|| notation.word(groups().collect::<String>().as_bytes())).flatten();
    // Rows may have a frame, or a line with their size above them.
    joined.or_else(|| {
        let is_rows = field.lines().count() > notation.side();
        let mut prose = is_rows.then(|| Prose::of(field, notation))?;
        (!prose.has_words && prose.grids.len() == 1).then(|| prose.grids.remove(0))?
    })
}
