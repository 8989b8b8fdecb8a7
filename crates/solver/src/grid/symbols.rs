//! The characters that stand for a puzzle's digits.

use std::fmt;
use std::str::FromStr;

use super::{BoxShape, LARGEST_SIDE};

/// A letter stands for the same digit in either case. `0` is a blank unless it is a symbol.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Symbols {
    /// By digit, after a `.` for the blank.
    characters: [u8; 32],
    count: u8,
}

impl Symbols {
    pub const BLANKS: &[u8] = b".0-*_?";
    pub const PLAIN: Self = Self::of(b"123456789ABCDEFGHIJKLMNOP");
    pub const LETTERS: Self = Self::of(b"ABCDEFGHIJKLMNOPQRSTUVWXY");
    /// Hexadecimal, and its like for other sides.
    pub const FROM_ZERO: Self = Self::of(b"0123456789ABCDEFGHIJKLMNO");

    const fn of(symbols: &[u8]) -> Self {
        let mut characters = [b'.'; 32];
        characters.split_at_mut(1).1.split_at_mut(symbols.len()).0.copy_from_slice(symbols);
        Self { characters, count: symbols.len() as u8 }
    }

    pub fn first(self, count: usize) -> Self {
        Self::of(&self.characters()[..count])
    }

    pub fn to_lower_case(self) -> Self {
        Self::of(&self.characters().to_ascii_lowercase())
    }

    pub fn characters(&self) -> &[u8] {
        &self.characters[1..=self.count.into()]
    }

    pub fn is_plain(self) -> bool {
        Self::PLAIN.characters().starts_with(self.characters())
    }

    /// Whether they start with `1` to `9`.
    #[inline]
    pub fn are_numerals(&self) -> bool {
        self.characters[1..10] == *b"123456789"
    }

    /// The digit that a character stands for, or 0 for a blank.
    #[inline]
    pub fn value(&self, character: u8) -> Option<u8> {
        // The usual cases need no search.
        match character {
            b'.' => return Some(0),
            b'1'..=b'9' if character - b'0' <= self.count && self.are_numerals() => {
                return Some(character - b'0');
            }
            _ => {}
        }
        let at = self.characters().iter().position(|own| own.eq_ignore_ascii_case(&character));
        at.map(|at| at as u8 + 1).or(Self::BLANKS.contains(&character).then_some(0))
    }

    pub fn write(&self, values: &[u8], text: &mut Vec<u8>) {
        if self.are_numerals() && values.len() == 81 {
            // Arithmetic is vectorised, and a table is not.
            text.extend(values.iter().map(|&value| if value == 0 { b'.' } else { b'0' + value }));
        } else {
            text.extend(values.iter().map(|&value| self.characters[usize::from(value) % 32]));
        }
    }

    pub fn text(&self, values: &[u8]) -> String {
        let mut text = Vec::new();
        self.write(values, &mut text);
        String::from_utf8_lossy(&text).into_owned()
    }
}

impl Default for Symbols {
    fn default() -> Self {
        Self::PLAIN
    }
}

impl FromStr for Symbols {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let upper = text.to_ascii_uppercase();
        if let Some(stray) = text.chars().find(|c| !c.is_ascii_alphanumeric()) {
            Err(format!("{stray:?} is no symbol: a symbol is a digit, or a letter from A to Z"))
        } else if let Some(twice) = upper.chars().find(|&c| upper.matches(c).count() > 1) {
            Err(format!("{twice:?} comes twice"))
        } else if BoxShape::usual(text.len()).is_none() {
            Err(format!(
                "it has {} symbols, and a side is 4 to {LARGEST_SIDE} and not a prime",
                text.len()
            ))
        } else {
            Ok(Self::of(text.as_bytes()))
        }
    }
}

impl fmt::Display for Symbols {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&String::from_utf8_lossy(self.characters()))
    }
}
