//! The three formats of text, told apart by how they start.

use std::io;

use super::collector::Collector;
use super::decode::starts_xml;
use super::input::Input;
use super::json::{self, Json};
use super::notation::Notation;
use super::text::Text;
use super::xml::Xml;

pub enum Format {
    Text(Box<Text>),
    Json(Box<Json>),
    Xml(Box<Xml>),
}

impl Format {
    pub fn of(mut input: Input, notation: &Notation, terminal: bool) -> io::Result<Self> {
        let head = input.peek_while(|head| json::starts_json(head).is_none())?;
        Ok(if json::starts_json(head).unwrap_or(head.trim_ascii_start().starts_with(b"[[")) {
            Self::Json(Box::new(Json::new(input, notation.clone())))
        } else if starts_xml(head) {
            Self::Xml(Box::new(Xml::new(input, notation.clone())))
        } else {
            Self::Text(Box::new(Text::new(input, notation.clone(), terminal)))
        })
    }

    /// Reads a little more. False at the end.
    pub fn step(&mut self, collector: &mut Collector, wanted: usize) -> io::Result<bool> {
        match self {
            Self::Text(text) => text.step(collector, wanted),
            Self::Json(json) => json.step(collector),
            Self::Xml(xml) => xml.step(collector),
        }
    }

    /// What a file has, if it has no puzzles and no titles.
    pub fn without_puzzles(&self) -> &'static str {
        match self {
            Self::Text(_) => "comments, rulers or blank lines",
            Self::Json(_) => "JSON with no grid as a string or an array",
            Self::Xml(_) => "XML with no grid as a text or an attribute",
        }
    }

    pub fn would_wait(&self) -> bool {
        match self {
            Self::Text(text) => text.would_wait(),
            Self::Json(json) => json.would_wait(),
            Self::Xml(_) => false,
        }
    }
}
