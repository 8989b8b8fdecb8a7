//! The fields of a CSV or TSV record.

use csv_core::{ReadFieldResult, ReaderBuilder};

use crate::corpus::diagnose::is_cell;
use crate::grid::{CELLS, Puzzle, cell_value};

pub const DELIMITERS: [char; 4] = [',', ';', '\t', '|'];

pub struct Splitter {
    delimiter: char,
    quoted: Option<csv_core::Reader>,
}

impl Splitter {
    pub fn new(delimiter: char) -> Self {
        Self { delimiter, quoted: None }
    }

    /// The fields, trimmed. `None` if a quote is still open, so that the record goes on.
    pub fn split(&mut self, record: &str) -> Option<Vec<String>> {
        const MOST_FIELDS: usize = 10_000;
        if !record.contains('"') {
            let fields = record.splitn(MOST_FIELDS, self.delimiter);
            return Some(fields.map(|field| field.trim().to_owned()).collect());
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
            fields.push(
                String::from_utf8_lossy(&field[..written]).trim().trim_matches('"').to_owned(),
            );
            rest = &rest[read..];
            if record_end || fields.len() == MOST_FIELDS {
                return Some(fields);
            }
        }
    }
}

/// A field without the `'` or `="…"` that keeps a spreadsheet from making a number of it.
pub fn unguarded(field: &str) -> &str {
    field.trim_matches(['\'', '"', '=', ' '])
}

/// The grid in a field: 81 cells, perhaps spaced out, in rows, or written as a list.
pub fn grid_in_field(field: &str) -> Option<Puzzle> {
    let field = unguarded(field);
    if field.len() <= CELLS {
        return field.parse().ok();
    }
    let groups = || {
        field.split(|c: char| c.is_whitespace() || ",|/[]".contains(c)).filter(|g| !g.is_empty())
    };
    let length = groups().next()?.len();
    let is_even = groups().all(|group| group.len() == length && group.chars().all(is_cell));
    is_even.then(|| groups().collect::<String>().parse().ok())?
}

/// The character of the one cell in a field. An empty field is a blank, and comes back as a space.
pub fn cell_in_field(field: &str) -> Option<u8> {
    match field.trim().trim_matches('"').as_bytes() {
        [] => Some(b' '),
        [cell] | [cell @ b'0'..=b'9', b'.', b'0'] => cell_value(*cell).map(|_| *cell),
        _ => None,
    }
}
