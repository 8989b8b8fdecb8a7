//! OpenSudoku XML: the `data` attribute of each `game`.

use std::io::{self, BufRead, Read};

use quick_xml::events::{BytesStart, Event};

use super::Metadata;
use super::collector::Collector;
use super::input::{Input, LONGEST_LINE, refusal, too_long};
use super::json::DEEPEST_NESTING;
use super::notation::Notation;
use crate::grid::AnyPuzzle;

pub struct Xml {
    reader: quick_xml::Reader<Metered>,
    event: Vec<u8>,
    depth: usize,
    notation: Notation,
}

impl Xml {
    pub fn new(input: Input, notation: Notation) -> Self {
        let reader = quick_xml::Reader::from_reader(Metered { input, line: 1, in_event: 0 });
        Self { reader, event: Vec::new(), depth: 0, notation }
    }

    pub fn step(&mut self, collector: &mut Collector) -> io::Result<bool> {
        self.event.clear();
        self.reader.get_mut().in_event = 0;
        let line = self.reader.get_ref().line;
        let cause = match self.reader.read_event_into(&mut self.event) {
            Ok(Event::Eof) if self.depth == 0 => return Ok(false),
            Ok(Event::Eof) => "the XML ends early".to_owned(),
            Ok(Event::Start(tag) | Event::Empty(tag))
                if self.depth == 0 && !is(&tag, "opensudoku") =>
            {
                "of XML, HTML and workbooks in XML, only OpenSudoku files are supported".to_owned()
            }
            Ok(Event::Start(tag))
                if self.depth == DEEPEST_NESTING || tag.name().as_ref().len() > 1000 =>
            {
                format!(
                    "XML is past the limits of {DEEPEST_NESTING} levels and 1,000 bytes to a name"
                )
            }
            Ok(event) => {
                match &event {
                    Event::Start(_) => self.depth += 1,
                    Event::End(_) => self.depth = self.depth.saturating_sub(1),
                    _ => {}
                }
                if let Event::Start(tag) | Event::Empty(tag) = &event
                    && is(tag, "game")
                {
                    match game(tag, &self.notation) {
                        Ok(puzzle) => collector.puzzle(line, puzzle, Metadata::default()),
                        Err(cause) => collector.damaged(line, cause),
                    }
                }
                return Ok(true);
            }
            Err(quick_xml::Error::Io(cause)) => cause.to_string(),
            Err(cause) => format!("the XML is damaged: {cause}"),
        };
        collector.unreadable(line, cause);
        Ok(false)
    }
}

fn is(tag: &BytesStart, name: &str) -> bool {
    tag.local_name().as_ref().eq_ignore_ascii_case(name)
}

fn game(tag: &BytesStart, notation: &Notation) -> Result<AnyPuzzle, String> {
    let data =
        tag.try_get_attribute("data").map_err(|cause| format!("the XML is damaged: {cause}"))?;
    let data = data.ok_or("a game has no `data` attribute")?.value;
    notation.word(data.trim().as_bytes()).ok_or_else(|| notation.cause(data.trim(), 0))
}

/// Counts lines, and keeps the parser from buffering without end.
struct Metered {
    input: Input,
    line: u64,
    in_event: usize,
}

impl Read for Metered {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.fill_buf()?.read(buffer)?;
        self.consume(length);
        Ok(length)
    }
}

impl BufRead for Metered {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        if self.in_event > LONGEST_LINE {
            return Err(refusal(too_long("a tag or text")));
        }
        self.input.fill_buf()
    }

    fn consume(&mut self, length: usize) {
        self.line += memchr::memchr_iter(b'\n', &self.input.buffered()[..length]).count() as u64;
        self.in_event += length;
        self.input.consume(length);
    }
}
