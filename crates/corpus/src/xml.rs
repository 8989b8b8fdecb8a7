//! XML: the `data` of each `game` in OpenSudoku, and otherwise elements read as JSON's objects are.

use std::borrow::Cow;
use std::io::{self, Read, Take};

use quick_xml::XmlVersion;
use quick_xml::escape::unescape;
use quick_xml::events::attributes::Attribute;
use quick_xml::events::{BytesStart, Event};
use solver::grid::Puzzle;

use super::Metadata;
use super::collector::Collector;
use super::input::{Input, LONGEST_LINE, too_long};
use super::notation::Notation;
use super::text::grid_in_field;
use super::tree::Tree;
use super::values::{Container, DEEPEST_NESTING, Value, Written};

const LONGEST_NAME: usize = 1000;
/// Of an element's text, no more is kept. That is far more than any grid.
const LONGEST_TEXT: usize = 64 << 10;

pub struct Xml {
    /// Its limit is renewed for each event, and keeps the parser from buffering without end.
    reader: quick_xml::Reader<Take<Input>>,
    line: u64,
    notation: Notation,
    is_open_sudoku: bool,
    open: Vec<OpenElement>,
}

struct OpenElement {
    /// Its attributes and children.
    fields: Container,
    text: String,
}

impl Xml {
    pub fn new(input: Input, notation: Notation) -> Self {
        let mut reader = quick_xml::Reader::from_reader(input.take(0));
        reader.config_mut().expand_empty_elements = true;
        Self { reader, line: 1, notation, is_open_sudoku: false, open: Vec::new() }
    }

    pub fn step(&mut self, collector: &mut Collector) -> io::Result<bool> {
        self.reader.get_mut().set_limit(LONGEST_LINE as u64 + 1);
        let (line, mut bytes) = (self.line, Vec::new());
        let step = match self.reader.read_event_into(&mut bytes) {
            _ if self.reader.get_ref().limit() == 0 => Err(too_long("a tag or text")),
            Ok(Event::Eof) if self.open.is_empty() => return Ok(false),
            Ok(Event::Eof) => Err("the XML ends early".to_owned()),
            Ok(Event::Start(tag)) => self.start(&tag, line, collector),
            Ok(event) => {
                match event {
                    Event::End(_) => self.end(collector),
                    Event::Text(text) => self.add_text(&text),
                    Event::CData(text) => self.add_text(&text),
                    Event::GeneralRef(name) => {
                        let written = format!("&{};", &*name);
                        self.add_text(&unescape(&written).unwrap_or(Cow::Borrowed(&written)));
                    }
                    _ => {}
                }
                Ok(())
            }
            Err(quick_xml::Error::Io(cause)) => Err(cause.to_string()),
            Err(cause) => Err(damaged(cause)),
        };
        self.line += memchr::memchr_iter(b'\n', &bytes).count() as u64;
        let Err(cause) = step else { return Ok(true) };
        let why = if collector.total() == 0 {
            "; the file starts with `<`, so it was taken for XML"
        } else {
            ""
        };
        collector.unreadable(line, cause + why);
        Ok(false)
    }

    fn start(
        &mut self,
        tag: &BytesStart,
        line: u64,
        collector: &mut Collector,
    ) -> Result<(), String> {
        if self.open.len() == DEEPEST_NESTING || tag.name().as_ref().len() > LONGEST_NAME {
            return Err(format!(
                "XML is past the limits of {DEEPEST_NESTING} levels and 1,000 bytes to a name"
            ));
        }
        match self.open.last_mut() {
            Some(parent) => parent.fields.key = tag.local_name().as_ref().to_owned(),
            None if is(tag, "html") || is(tag, "workbook") => {
                return Err(
                    "web pages and workbooks are not supported; save the puzzles as text or CSV"
                        .into(),
                );
            }
            None => self.is_open_sudoku = is(tag, "opensudoku"),
        }
        let parent = self.open.last().map(|parent| &parent.fields);
        let mut fields = Container::new(true, line, parent, &self.notation);
        if !self.is_open_sudoku {
            for attribute in tag.attributes() {
                let attribute = attribute.map_err(damaged)?;
                fields.key = attribute.key.local_name().as_ref().to_owned();
                self.add_text_field(&mut fields, &value_of(&attribute), line, collector);
            }
        } else if is(tag, "game") {
            match game(tag, &self.notation) {
                Ok(puzzle) => collector.puzzle(line, puzzle, Metadata::default()),
                Err(cause) => collector.damaged(line, cause),
            }
        }
        self.open.push(OpenElement { fields, text: String::new() });
        Ok(())
    }

    fn add_text(&mut self, text: &str) {
        if let Some(element) =
            self.open.last_mut().filter(|element| element.text.len() < LONGEST_TEXT)
            && !(element.text.is_empty() && text.trim().is_empty())
        {
            element.text.push_str(text);
        }
    }

    fn end(&mut self, collector: &mut Collector) {
        let Some(OpenElement { mut fields, mut text }) =
            self.open.pop().filter(|_| !self.is_open_sudoku)
        else {
            return;
        };
        let line = fields.line;
        if fields.has_fields() && !text.is_empty() {
            fields.key = "text".to_owned();
            self.add_text_field(&mut fields, &std::mem::take(&mut text), line, collector);
        }
        let (value, tree) = fields.close(&self.notation, collector);
        let Some(mut parent) = self.open.pop() else {
            value.stand_alone(line, collector);
            return Value::of(text.trim(), Written::Quoted, None, &self.notation)
                .stand_alone(line, collector);
        };
        match value {
            Value::Other | Value::Raw if !text.is_empty() => {
                self.add_text_field(&mut parent.fields, &text, line, collector)
            }
            value => parent.fields.add(value, tree, line, &self.notation, collector),
        }
        self.open.push(parent);
    }

    fn add_text_field(
        &self,
        fields: &mut Container,
        text: &str,
        line: u64,
        collector: &mut Collector,
    ) {
        let value = Value::of(text.trim(), Written::Quoted, Some(fields), &self.notation);
        fields.add(value, Tree::Text(text.trim().to_owned()), line, &self.notation, collector);
    }
}

fn damaged(cause: impl std::fmt::Display) -> String {
    format!("the XML is damaged: {cause}")
}

/// One with an entity of the document's own stays as it is written.
fn value_of<'a>(attribute: &Attribute<'a>) -> Cow<'a, str> {
    attribute.normalized_value(XmlVersion::Implicit1_0).unwrap_or_else(|_| attribute.value.clone())
}

fn is(tag: &BytesStart, name: &str) -> bool {
    tag.local_name().as_ref().eq_ignore_ascii_case(name)
}

fn game(tag: &BytesStart, notation: &Notation) -> Result<Puzzle, String> {
    let data = tag.try_get_attribute("data").map_err(damaged)?;
    let data = data.ok_or("a game has no `data` attribute")?;
    let data = value_of(&data);
    grid_in_field(data.trim(), notation).ok_or_else(|| notation.cause(data.trim(), 0))
}
