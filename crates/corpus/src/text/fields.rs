//! The fields of a CSV or TSV record.

use std::borrow::Cow;

use csv_core::{ReadFieldResult, ReaderBuilder};
use solver::grid::Puzzle;

use crate::notation::Notation;

pub const DELIMITERS: [char; 4] = [',', ';', '\t', '|'];

/// Borrowed from its record, unless that has quotes.
pub type Field<'a> = Cow<'a, str>;

pub struct Splitter {
    delimiter: char,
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

fn decorated_grid(field: &str, notation: &Notation) -> Option<Puzzle> {
    let field = &*notation.narrowed(unguarded(field));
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
    is_even.then(|| notation.word(groups().collect::<String>().as_bytes()))?
}

pub fn mark_in_field(field: &str, notation: &Notation) -> Option<u8> {
    notation.mark(field.trim().trim_matches('"'))
}

/// The first of `DELIMITERS` that comes so often in a line.
pub fn delimiter_in(line: &str, least: usize) -> Option<char> {
    let count = |delimiter: char| line.bytes().filter(|&byte| byte == delimiter as u8).count();
    DELIMITERS.into_iter().find(|&delimiter| count(delimiter) >= least)
}

/// As `delimiter_in`, but not a bar, which may be part of a grid's frame.
pub fn csv_delimiter_in(line: &str, least: usize) -> Option<char> {
    delimiter_in(line, least).filter(|&delimiter| delimiter != '|')
}
