//! Text, a line at a time. Each line is a row of a table, some puzzles, a row of a grid, or a title.

mod cells;
mod code;
mod delimited;
mod fields;
mod grids;
mod header;
mod labelled;
mod labels;
mod lines;
pub mod margins;
mod printed;
mod prose;
mod row;
mod runs;
mod shape;
mod spaces;
mod table;
mod words;

use std::io;

use encoding_rs::UTF_8;

pub use fields::{LONGEST_GRID, grid_in_field, puzzle_in_prompt};
pub use lines::PlainRun;
pub use printed::PrintedGrids;
pub use prose::Prose;

use super::collector::Collector;
use super::decode::BINARY;
use super::input::{Input, too_long};
use super::notation::Notation;
use super::{diagnose, foreign};
use crate::words::{counted, grouped};
use grids::GridRows;
use lines::{Line, Lines};
use row::Shape;
use table::Tables;
use words::{Scan, grid_of_word};

pub struct Text {
    lines: Lines,
    parser: Parser,
    terminal: bool,
}

struct Parser {
    notation: Notation,
    tables: Tables,
    grids: GridRows,
    /// The line of a POJ-style `end`.
    end: Option<u64>,
    /// The last number that stood alone on a line.
    count: Option<Count>,
}

#[derive(Clone, Copy)]
struct Count {
    value: u64,
    line: u64,
    puzzles_before: u64,
}

impl Text {
    pub fn new(input: Input, notation: Notation, terminal: bool) -> Self {
        let parser = Parser {
            tables: Tables::new(notation.clone()),
            grids: GridRows::new(notation.clone()),
            notation,
            end: None,
            count: None,
        };
        Self { lines: Lines::new(input), parser, terminal }
    }

    pub fn would_wait(&self) -> bool {
        self.lines.would_wait()
    }

    pub fn plain_run(&self) -> Option<PlainRun> {
        self.lines.plain_run().filter(|_| self.parser.takes_plain_lines())
    }

    pub fn skip_plain_lines(&mut self, count: u64) -> io::Result<()> {
        self.lines.skip_plain(count)
    }

    pub fn step(&mut self, collector: &mut Collector, wanted: usize) -> io::Result<bool> {
        if self.parser.takes_plain_lines() && !collector.may_alternate() && !collector.keeps_rows {
            let room = wanted.saturating_sub(collector.puzzles.len());
            if self.lines.take_plain(room, &mut collector.puzzles)? > 0 {
                return Ok(true);
            }
        }
        let number = self.lines.number + 1;
        match self.lines.next()? {
            Line::Whole(bytes) if bytes.contains(&0) => {
                collector.damaged(number, format!("this line is {BINARY}"))
            }
            Line::Whole(bytes) => match grid_of_word(bytes, &self.parser.notation) {
                Some(grid) if self.parser.is_idle() => collector.lone_grid(number, grid),
                _ => {
                    self.parser.line(number, &UTF_8.decode_without_bom_handling(bytes).0, collector)
                }
            },
            Line::TooLong => collector.unreadable(number, too_long("the line")),
            Line::End => {
                self.parser.finish(collector);
                return Ok(false);
            }
        }
        // At a terminal, `end` is the only sign that no more will come.
        Ok(!(self.terminal && self.parser.end.is_some()))
    }
}

/// The start or end of a block of code in Markdown.
fn is_fence(line: &str) -> bool {
    let language = line.strip_prefix("```").map(|rest| rest.trim_matches(['`', ' ']));
    language.is_some_and(|language| language.chars().all(char::is_alphabetic))
}

impl Parser {
    /// Whether a plain line would be a puzzle, and nothing more.
    fn is_idle(&self) -> bool {
        self.tables.is_idle() && self.grids.is_idle() && self.end.is_none()
    }

    fn takes_plain_lines(&self) -> bool {
        self.is_idle() && self.notation.is_classic() && self.notation.parts.is_empty()
    }

    fn line(&mut self, number: u64, line: &str, collector: &mut Collector) {
        if self.tables.go_on_in_quotes(line, collector) {
            return;
        }
        // Files that were joined together have byte-order marks inside.
        let line = line.trim_start_matches('\u{feff}');
        let text = line.trim();
        if text.eq_ignore_ascii_case("end") {
            self.grids.interrupt(collector);
            self.end = Some(number);
        } else if let Some(end) = self.end {
            if !Scan::of(text, &self.notation).is_empty()
                || matches!(Shape::of(line, &self.notation), Shape::Row(_))
            {
                let cause = format!(
                    "a puzzle comes after the `end` on line {end}; remove one or the other"
                );
                collector.damaged(number, cause);
            }
        } else if is_fence(text) {
            self.grids.interrupt(collector);
            self.tables.close(collector);
        } else if let Some(cause) =
            foreign::hodoku_line(text).or_else(|| foreign::constraint_line(text))
        {
            self.grids.interrupt(collector);
            collector.damaged(number, cause);
        } else if self.tables.line(number, line, collector) {
            self.grids.interrupt(collector);
        } else if let Some(cause) = diagnose::spreadsheet_error(text) {
            match self.grids.is_between_grids() {
                true => collector.damaged(number, cause),
                false => self.grids.bad_row(number, cause, collector),
            }
        } else if let Some(comment) = self.notation.comment(text) {
            if comment.len() + 1 == self.notation.kind.width() && self.notation.is_suspect(comment)
            {
                collector.damaged(number, self.notation.stray_character('#', 1));
            }
        } else {
            self.content(number, line, collector);
        }
    }

    fn content(&mut self, number: u64, line: &str, collector: &mut Collector) {
        let line = margins::trimmed(line, &self.notation);
        let scan = Scan::of(line, &self.notation);
        match scan.flaw.clone() {
            Some(cause) if self.grids.is_between_grids() => {
                return collector.damaged(number, cause);
            }
            Some(cause) => return self.grids.bad_row(number, cause, collector),
            None => {}
        }
        let shape = if scan.has_grids() { Shape::Text } else { self.grids.shape_of(line) };
        match shape {
            Shape::Blank => return self.grids.blank_line(collector),
            Shape::Ruler => return,
            Shape::Row(row) => return self.grids.row(number, row, collector),
            Shape::BadRow(cause) => return self.grids.bad_row(number, cause, collector),
            Shape::Stray(cause) if !self.grids.is_between_grids() => {
                return self.grids.bad_row(number, cause, collector);
            }
            Shape::Few { cells, .. } if !self.grids.is_between_grids() => {
                return self.grids.bad_row(number, self.notation.wrong_row(cells), collector);
            }
            _ => self.grids.interrupt(collector),
        }
        match shape {
            Shape::Whole(grids) => collector.grids_side_by_side(number, &grids),
            _ if !scan.is_empty() => scan.collect_into(number, collector),
            Shape::Damaged(cause) => collector.damaged(number, cause),
            Shape::Few { is_damaged: true, cells, .. } => {
                collector.damaged(number, self.notation.wrong_row(cells))
            }
            Shape::Few { count: Some(value), .. } => {
                self.count = Some(Count { value, line: number, puzzles_before: collector.total() });
                if line.trim().len() + 2 >= self.notation.side() {
                    self.grids
                        .after_doubtful_title(number, self.notation.wrong_row(line.trim().len()));
                }
                return collector.title(number);
            }
            title => {
                if let Shape::Stray(cause) = title {
                    self.grids.after_doubtful_title(number, cause);
                }
                self.grids.after_title(line.trim());
                self.tables.after_title(line);
                return collector.title(number);
            }
        }
        self.tables.forget_title();
    }

    fn finish(&mut self, collector: &mut Collector) {
        self.tables.close(collector);
        self.grids.interrupt(collector);
        let Some(Count { value, line, puzzles_before }) = self.count else { return };
        let total = collector.total();
        let boxes = self.notation.kind.boxes();
        let is_size = [boxes.side(), boxes.rows(), boxes.columns()].contains(&(value as usize));
        if puzzles_before == 0 && line == 1 && value != total && !(is_size && total == 1) {
            let (stated, read) = (grouped(value), counted(total, "puzzle"));
            collector
                .notes
                .push(format!("line 1 looks like a count of {stated}, but the file has {read}"));
        } else if puzzles_before == total && total > 0 && value != total {
            // No puzzle follows it, so it is more likely the start of one that was cut off.
            collector.damaged(line, self.notation.wrong_count(value.to_string().as_bytes()));
        }
    }
}
