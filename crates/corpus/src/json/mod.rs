//! JSON and JSON Lines. This file follows the syntax; `values` finds the puzzles in it.

mod lexer;

use std::io;

use super::collector::Collector;
use super::input::Input;
use super::notation::Notation;
use super::tree::Tree;
use super::values::{Container, DEEPEST_NESTING, Value, Written};
use lexer::{Lexer, Token};

/// Whether text that starts with `head` is JSON, and not a title such as `[Puzzle]` or `[1] Easy`.
/// `None` if it takes more to tell.
pub fn starts_json(head: &[u8]) -> Option<bool> {
    let (&first, rest) = head.trim_ascii_start().split_first()?;
    let rest = rest.trim_ascii_start();
    Some(match first {
        b'{' => b"\"}".contains(rest.first()?),
        b'[' if *rest.first()? == b'[' => !is_other_array(rest)?,
        b'[' if b"{\"]".contains(rest.first()?) => true,
        b'[' => *rest.iter().find(|byte| !b"0123456789.-nul \t\r\n".contains(byte))? == b',',
        _ => false,
    })
}

/// Whether nested arrays are as NumPy prints them, or as Python or Prolog writes them.
fn is_other_array(head: &[u8]) -> Option<bool> {
    let start = head.iter().position(|byte| *byte != b'[' && !byte.is_ascii_whitespace())?;
    let row = &head[start..][..head[start..].iter().position(|byte| b"]{\"".contains(byte))?];
    let has_spaces_alone = !row.contains(&b',') && row.trim_ascii().contains(&b' ');
    Some(
        has_spaces_alone
            || row.iter().any(|byte| b"'_".contains(byte))
            || row.windows(4).any(|word| word == b"None"),
    )
}

#[derive(Clone, Copy, PartialEq)]
enum Expect {
    Value,
    ValueOrClose,
    Key,
    KeyOrClose,
    Colon,
    CommaOrClose,
}

pub struct Json {
    lexer: Lexer,
    notation: Notation,
    open: Vec<Container>,
    expect: Expect,
    /// Whether a whole record has stood on one line, so that damage can be skipped by line.
    has_line_records: bool,
}

impl Json {
    pub fn new(input: Input, notation: Notation) -> Self {
        let lexer = Lexer::new(input);
        Self { lexer, notation, open: Vec::new(), expect: Expect::Value, has_line_records: false }
    }

    pub fn would_wait(&self) -> bool {
        self.lexer.would_wait()
    }

    pub fn step(&mut self, collector: &mut Collector) -> io::Result<bool> {
        let token = self.lexer.next()?;
        if matches!(token, Token::End) && self.open.is_empty() {
            return Ok(false);
        }
        let Err(cause) = self.accept(token, collector) else { return Ok(true) };
        if self.has_line_records {
            collector
                .damaged(self.open.first().map_or(self.lexer.line, |record| record.line), cause);
            // A record that was cut short has swallowed the start of the next.
            if let Some(record) = self.open.first().filter(|record| record.line < self.lexer.line) {
                collector.damaged(self.lexer.line, format!("it runs on from line {}", record.line));
            }
            (self.open, self.expect) = (Vec::new(), Expect::Value);
            self.lexer.skip_line()?;
        } else {
            collector.unreadable(self.lexer.line, cause);
        }
        Ok(true)
    }

    fn accept(&mut self, token: Token, collector: &mut Collector) -> Result<(), String> {
        use Expect::*;
        let line = self.lexer.line;
        let closer =
            self.open.last().map(|container| if container.is_object { b'}' } else { b']' });
        match (token, self.expect) {
            (Token::Mark(mark @ (b'[' | b'{')), Value | ValueOrClose) => {
                if self.open.len() == DEEPEST_NESTING {
                    return Err(format!(
                        "JSON is nested deeper than the limit of {DEEPEST_NESTING}"
                    ));
                }
                let container =
                    Container::new(mark == b'{', line, self.open.last(), &self.notation);
                self.open.push(container);
                self.expect = if mark == b'{' { KeyOrClose } else { ValueOrClose };
            }
            (Token::Mark(mark), ValueOrClose | KeyOrClose | CommaOrClose)
                if Some(mark) == closer =>
            {
                if let Some(container) = self.open.pop() {
                    let start = container.line;
                    self.has_line_records |= self.open.is_empty() && start == line;
                    let (value, tree) = container.close(&self.notation, collector);
                    self.deliver(value, tree, start, collector);
                }
            }
            (Token::Mark(b','), CommaOrClose) => {
                self.expect = if closer == Some(b'}') { Key } else { Value }
            }
            (Token::Mark(b':'), Colon) => self.expect = Value,
            (Token::Scalar(key, Written::Quoted), Key | KeyOrClose) => {
                if let Some(object) = self.open.last_mut() {
                    object.key.clone_from(&key);
                }
                self.expect = Colon;
            }
            (Token::Scalar(text, written), Value | ValueOrClose) => {
                let value = self::Value::of(&text, written, self.open.last(), &self.notation);
                self.deliver(value, Tree::Text(text), line, collector);
            }
            (Token::Invalid(cause), _) => return Err(cause),
            (Token::End, _) => return Err("the JSON ends early".into()),
            (Token::Mark(mark), _) => {
                return Err(format!("the JSON has a stray `{}`", mark as char));
            }
            _ => return Err("the JSON lacks a comma, colon or quote".into()),
        }
        Ok(())
    }

    fn deliver(&mut self, value: Value, tree: Tree, line: u64, collector: &mut Collector) {
        match self.open.last_mut() {
            Some(container) => container.add(value, tree, line, &self.notation, collector),
            None => value.stand_alone(line, collector),
        }
        self.expect = if self.open.is_empty() { Expect::Value } else { Expect::CommaOrClose };
    }
}
