//! JSON tokens, pulled one at a time.
//!
//! `serde_json` can neither pause inside a value nor bound a string. The streaming crates refuse what
//! people's files have: Python's `NaN`, legacy bytes in a note, and a bare puzzle with leading zeros.

use std::io::{self, BufRead};

use crate::input::{Input, LONGEST_LINE, too_long};
use crate::values::Written;
use crate::words::excerpt;

pub enum Token {
    /// One of `[]{}:,`.
    Mark(u8),
    Scalar(String, Written),
    Invalid(String),
    End,
}

pub struct Lexer {
    input: Input,
    pub line: u64,
}

impl Lexer {
    pub fn new(input: Input) -> Self {
        Self { input, line: 1 }
    }

    pub fn would_wait(&self) -> bool {
        self.input.buffered().trim_ascii_start().is_empty()
    }

    pub fn next(&mut self) -> io::Result<Token> {
        loop {
            let Some(&byte) = self.input.fill_buf()?.first() else { return Ok(Token::End) };
            match byte {
                b'[' | b']' | b'{' | b'}' | b':' | b',' => {
                    self.input.consume(1);
                    return Ok(Token::Mark(byte));
                }
                b'"' => return self.text(),
                b' ' | b'\t' | b'\r' | b'\n' => {
                    self.line += u64::from(byte == b'\n');
                    self.input.consume(1);
                }
                _ => return self.word(),
            }
        }
    }

    /// Passes over the rest of the line, to find the next record of JSON Lines.
    pub fn skip_line(&mut self) -> io::Result<()> {
        self.line += 1;
        self.input.skip_until(b'\n').map(drop)
    }

    fn text(&mut self) -> io::Result<Token> {
        let mut escaped = false;
        let length = self.scan(|byte| {
            let ends = byte == b'\n' || (byte == b'"' && !escaped);
            escaped = byte == b'\\' && !escaped;
            ends
        })?;
        let Some(literal) =
            self.input.buffered().get(..=length).filter(|text| text[length] == b'"')
        else {
            let cause = if length > LONGEST_LINE {
                too_long("a string")
            } else {
                "a string is not closed".into()
            };
            return Ok(Token::Invalid(cause));
        };
        let text = serde_json::from_str(&String::from_utf8_lossy(literal));
        self.input.consume(length + 1);
        Ok(text.map_or_else(
            |_| Token::Invalid("a string has a character or escape that JSON forbids".into()),
            |text| Token::Scalar(text, Written::Quoted),
        ))
    }

    fn word(&mut self) -> io::Result<Token> {
        let length = self.scan(|byte| byte.is_ascii_whitespace() || b"[]{}:,\"".contains(&byte))?;
        let word = String::from_utf8_lossy(&self.input.buffered()[..length]).into_owned();
        self.input.consume(length);
        Ok(match word.as_str() {
            _ if length > LONGEST_LINE => Token::Invalid(too_long("a value")),
            "true" | "false" | "null" => Token::Scalar(word, Written::Bare),
            _ if word.parse::<f64>().is_ok() => Token::Scalar(word, Written::Bare),
            _ => Token::Invalid(format!("`{}` is not a JSON value", excerpt(&word))),
        })
    }

    /// The offset of the first byte after this one that `ends` the token, or of where reading stopped.
    fn scan(&mut self, mut ends: impl FnMut(u8) -> bool) -> io::Result<usize> {
        self.input.peek_until(1, |bytes| bytes.iter().position(|&byte| ends(byte)))
    }
}
