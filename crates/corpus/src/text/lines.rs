//! Splitting text into lines, with a short cut for runs of plain puzzles.

use std::fs::File;
use std::io::{self, BufRead};
use std::sync::Arc;

use solver::grid::{CELLS, Puzzle, parse_plain_lines};

use crate::BATCH;
use crate::input::{Input, LONGEST_LINE};

/// The place in a file from which plain lines are likely to go on.
#[derive(Clone)]
pub struct PlainRun {
    pub file: Arc<File>,
    pub offset: u64,
    pub line_end: &'static [u8],
}

pub enum Line<'a> {
    Whole(&'a [u8]),
    TooLong,
    End,
}

pub struct Lines {
    input: Input,
    /// The number of the last line read.
    pub number: u64,
    /// The last line ended in CR, so an LF that comes next belongs to it.
    after_cr: bool,
    /// The bytes of the last line, still in the buffer.
    unconsumed: usize,
    /// How the latest plain lines ended, and how many came in a row.
    line_end: &'static [u8],
    streak: usize,
}

impl Lines {
    pub fn new(input: Input) -> Self {
        Self { input, number: 0, after_cr: false, unconsumed: 0, line_end: b"\n", streak: 0 }
    }

    pub fn next(&mut self) -> io::Result<Line<'_>> {
        self.finish_line()?;
        self.number += 1;
        let length = self.input.peek_until(0, |bytes| memchr::memchr2(b'\n', b'\r', bytes))?;
        let bytes = self.input.buffered();
        self.after_cr = bytes.get(length) == Some(&b'\r');
        self.unconsumed = bytes.len().min(length + 1);
        if length != CELLS {
            self.streak = 0;
        }
        Ok(match length {
            _ if bytes.is_empty() => Line::End,
            0..=LONGEST_LINE => Line::Whole(&bytes[..length]),
            _ => Line::TooLong,
        })
    }

    fn finish_line(&mut self) -> io::Result<()> {
        self.input.consume(std::mem::take(&mut self.unconsumed));
        if std::mem::take(&mut self.after_cr) && self.input.fill_buf()?.starts_with(b"\n") {
            self.input.consume(1);
        }
        Ok(())
    }

    /// Whether the next line has yet to arrive.
    pub fn would_wait(&self) -> bool {
        let rest = &self.input.buffered()[self.unconsumed..];
        let rest = rest.strip_prefix(b"\n").filter(|_| self.after_cr).unwrap_or(rest);
        memchr::memchr2(b'\n', b'\r', rest).is_none()
    }

    /// Takes up to `most` plain lines that are already buffered, and says how many.
    pub fn take_plain(&mut self, most: usize, puzzles: &mut Vec<Puzzle>) -> io::Result<usize> {
        self.finish_line()?;
        let bytes = self.input.buffered();
        let line_end: &[u8] = if bytes.get(CELLS) == Some(&b'\r') { b"\r\n" } else { b"\n" };
        puzzles.reserve(most);
        let count = parse_plain_lines(bytes, line_end, most, puzzles);
        self.input.consume(count * (CELLS + line_end.len()));
        self.number += count as u64;
        if count > 0 {
            self.streak = count + if line_end == self.line_end { self.streak } else { 0 };
            self.line_end = line_end;
        }
        Ok(count)
    }

    pub fn plain_run(&self) -> Option<PlainRun> {
        let at_line_start = self.unconsumed == 0 && !self.after_cr;
        let (file, offset) = self.input.place_in_file().filter(|_| at_line_start)?;
        (self.streak >= BATCH / 2).then_some(PlainRun { file, offset, line_end: self.line_end })
    }

    /// Moves past lines of the `plain_run` that were read ahead.
    pub fn skip_plain(&mut self, count: u64) -> io::Result<()> {
        self.number += count;
        self.streak = 0;
        self.input.skip_in_file(count * (CELLS + self.line_end.len()) as u64)
    }
}
