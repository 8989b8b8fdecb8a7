//! Tables. A title becomes a header when the record after it fits; its rows are then read by column.

use std::sync::Arc;

use super::Scan;
use super::delimited::DELIMITERS;
use super::fields::{Splitter, grid_in_field};
use super::header::{Header, names_cells};
use super::row::Shape;
use crate::collector::Collector;
use crate::input::{LONGEST_LINE, too_long};
use crate::notation::Notation;
use crate::{Fields, Metadata, columns, diagnose};

pub struct Tables {
    notation: Notation,
    table: Option<OpenTable>,
    /// The first line, the text so far and the delimiter of a record whose quote is still open.
    unfinished: Option<(u64, String, char)>,
}

struct OpenTable {
    splitter: Splitter,
    names: Vec<String>,
    written_names: Arc<[String]>,
    /// Whether some name is one that a puzzle's column has.
    is_likely: bool,
    /// `None` until a row has shown that `names` is a header.
    header: Option<Header>,
}

impl Tables {
    pub fn new(notation: Notation) -> Self {
        Self { notation, table: None, unfinished: None }
    }

    pub fn is_idle(&self) -> bool {
        self.table.is_none()
    }

    /// Keeps a title in mind as a header, unless a likelier one came before it.
    pub fn after_title(&mut self, line: &str) {
        let Some(table) = self.as_header(line) else { return };
        if table.is_likely || !self.table.as_ref().is_some_and(|known| known.is_likely) {
            self.table = Some(table);
        }
    }

    pub fn forget_title(&mut self) {
        self.table.take_if(|table| table.header.is_none());
    }

    fn as_header(&self, line: &str) -> Option<OpenTable> {
        let tables = DELIMITERS
            .into_iter()
            .filter(|&delimiter| line.contains(delimiter))
            .filter_map(|delimiter| {
                let mut splitter = Splitter::new(delimiter);
                let names = splitter.split(line).filter(|names| names.len() > 1)?;
                let names: Vec<String> = names.into_iter().map(String::from).collect();
                let is_known = |name: &String| {
                    columns::names_puzzle(name)
                        || self.notation.is_wanted(name)
                        || self.notation.is_answer_to_score(name)
                };
                let is_likely = names.iter().any(is_known) || names_cells(&names, &self.notation);
                let written_names = splitter.split_as_written(line).into();
                Some(OpenTable { splitter, names, written_names, is_likely, header: None })
            });
        tables.max_by_key(|table| (table.is_likely, table.names.len()))
    }

    /// Takes the line if a quoted field is open, whatever the line says.
    pub fn go_on_in_quotes(&mut self, line: &str, collector: &mut Collector) -> bool {
        let Some((first, mut record, delimiter)) = self.unfinished.take() else { return false };
        record.extend(["\n", line]);
        // A quote that was never closed is ended by one in the middle of a later field.
        let unescaped = line.replace("\"\"", "");
        let after_quote = unescaped.split_once('"').map(|(_, rest)| rest.trim_start_matches(' '));
        let goes_on =
            after_quote.is_none() || Splitter::new(delimiter).split(&format!("\"{line}")).is_none();
        let is_stray = !goes_on
            && after_quote.is_some_and(|rest| !rest.is_empty() && !rest.starts_with(delimiter));
        let has_grids = |text: &str| Scan::of(text, &self.notation).has_grids();
        if record.len() > LONGEST_LINE {
            collector.unreadable(first, too_long("a record with a quote that is not closed"));
        } else if is_stray && record.lines().skip(1).any(has_grids) {
            collector.damaged(first, "a quote is not closed, and takes in the rows after it");
        } else if goes_on {
            self.unfinished = Some((first, record, delimiter));
        } else if !self.record(first, &record, collector) {
            // With no header, the puzzle is on the record's first line.
            let scan = Scan::of(record.lines().next().unwrap_or_default(), &self.notation);
            scan.collect_into(first, collector);
        }
        true
    }

    /// Takes the line if it belongs to a table.
    pub fn line(&mut self, number: u64, line: &str, collector: &mut Collector) -> bool {
        let cells = self.notation.kind.cells();
        if line.len() > 2 * cells - 2
            && self.table.as_ref().is_none_or(|table| table.header.is_none())
        {
            // Numbers from 0 to 80 are a header, though they look like cells.
            let is_cell_header = |table: &OpenTable| {
                names_cells(&table.names, &self.notation)
                    && !Scan::of(line, &self.notation).has_grids()
                    && !matches!(Shape::of(line, &self.notation), Shape::Whole(_))
            };
            let has_many_fields =
                DELIMITERS.iter().any(|&d| line.matches(d).nth(cells - 2).is_some());
            if let Some(table) =
                has_many_fields.then(|| self.as_header(line)).flatten().filter(is_cell_header)
            {
                self.table = Some(table);
                collector.title(number);
                return true;
            }
        }
        let text = line.trim_start();
        let is_comment =
            self.comment(text).is_some_and(|rest| rest.starts_with(' ') || text.starts_with('/'));
        !text.is_empty() && !is_comment && self.record(number, line, collector)
    }

    /// An answer in the first column may start in any way, and its row must not drop out.
    fn comment<'a>(&self, text: &'a str) -> Option<&'a str> {
        let starts_with_answer = self
            .table
            .as_ref()
            .is_some_and(|table| self.notation.is_answer_to_score(&table.names[0]));
        self.notation.comment(text).filter(|_| !starts_with_answer)
    }

    fn record(&mut self, number: u64, record: &str, collector: &mut Collector) -> bool {
        let is_comment = record.starts_with('#') && self.comment(record).is_some();
        let has_grids = || Scan::of(record, &self.notation).has_grids();
        let Some(table) = &mut self.table else {
            let opens = |&delimiter: &char| {
                record.matches('"').count() % 2 == 1
                    && record.contains(&format!("{delimiter}\""))
                    && Splitter::new(delimiter).split(record).is_none()
            };
            let delimiter = DELIMITERS.into_iter().find(opens).filter(|_| has_grids());
            self.unfinished = delimiter.map(|delimiter| (number, record.to_owned(), delimiter));
            return self.unfinished.is_some();
        };
        let Some(row) = table.splitter.split(record) else {
            let is_table = table.is_likely || table.header.is_some() || has_grids();
            self.unfinished =
                is_table.then(|| (number, record.to_owned(), table.splitter.delimiter));
            return is_table;
        };
        // A row of dashes is a ruler, as under the header of a Markdown table.
        if row.iter().all(|field| field.trim_matches(['-', ':']).is_empty()) {
            return table.is_likely || table.header.is_some();
        }
        if table.header.is_none() && !is_comment {
            match Header::of(&table.names, &row, &self.notation) {
                Ok(header) => table.header = header,
                Err(cause) => {
                    collector.column_in_doubt(number, cause);
                    return true;
                }
            }
            // The header was counted as a title until now.
            collector.titles -= u64::from(table.header.is_some());
        }
        let Some(header) = &table.header else { return false };
        match header.read(&row) {
            // A commented-out row has its mark on the first of several fields.
            _ if is_comment && Scan::of(&row[0], &self.notation).has_grids() => {}
            Ok((puzzle, stated)) => {
                let fields = collector.keeps_rows.then(|| Fields {
                    names: table.written_names.clone(),
                    values: table.splitter.split_as_written(record),
                    are_columns: true,
                });
                collector.puzzle(number, puzzle, Metadata { fields, ..stated });
                collector.check_fields(
                    number,
                    header.other_fields(&table.names, &row),
                    &self.notation,
                );
            }
            Err(_) if row == table.names => {}
            Err(_) if diagnose::spreadsheet_error(record).is_some() => return false,
            Err(_) if is_comment && !self.notation.is_suspect(&row[0]) => {}
            Err(cause) => {
                let is_title = header.is_title(&row);
                let is_other_shape = !header.is_named && row.len() != header.width;
                let is_header = || {
                    self.as_header(record).is_some_and(|t| t.is_likely)
                        && Scan::of(record, &self.notation).is_empty()
                };
                if is_title {
                    collector.title(number);
                } else if is_other_shape || is_header() {
                    self.table = None;
                    return false;
                } else {
                    // A whole answer shows the size of the damaged puzzle beside it.
                    collector.has_grids_in_doubt |=
                        row.iter().any(|field| grid_in_field(field, &self.notation).is_some());
                    collector.damaged(number, cause);
                }
            }
        }
        true
    }

    pub fn close(&mut self, collector: &mut Collector) {
        self.table = None;
        if let Some((first, ..)) = self.unfinished.take() {
            collector.damaged(first, "a quote is not closed, and takes in the rest of the file");
        }
    }
}
