//! What a file says about one of its puzzles.

use std::borrow::Cow;
use std::sync::Arc;

use solver::grid::{Puzzle, Solution};

use super::columns;
use crate::words::excerpt;

/// In milliseconds.
const DIGITS_OF_A_TIME: usize = 13;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Metadata {
    pub answer: Option<Solution>,
    pub count: Option<StatedCount>,
    /// These two are kept only with `ReadOptions::keeps_rows`, and then every puzzle has metadata.
    pub line: u64,
    pub fields: Option<Fields>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StatedCount {
    Exactly(u64),
    AtLeast(u64),
}

/// The row of a table as it was written, or the values of a JSON record, each named by its path.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fields {
    pub names: Arc<[String]>,
    pub values: Vec<String>,
    pub are_columns: bool,
}

impl Metadata {
    pub fn answer(grid: &Puzzle) -> Self {
        Self { answer: Some(Solution::new(grid.values())), ..Self::default() }
    }

    /// A damaged answer is a wrong one.
    pub fn damaged_answer() -> Self {
        Self { answer: Some(Solution::new(&[])), ..Self::default() }
    }
}

impl Fields {
    /// A row that ends early has empty fields. The path of a list or an object gives all its text.
    pub fn get(&self, name: &str) -> Option<Cow<'_, str>> {
        if let Some(at) = self.names.iter().position(|own| columns::is_named(own, name)) {
            return Some(self.values.get(at).map_or("", String::as_str).into());
        }
        joined(self.within(name))
    }

    /// As `get`, but if only one key within an object has the digits for a grid, the others are left
    /// out. They are then such things as a time stamp. It is an error if several keys have.
    pub fn reply(&self, name: &str, side: usize) -> Result<Option<Cow<'_, str>>, String> {
        fn keys(path: &str) -> impl Iterator<Item = &str> {
            path.split('.').filter(|key| key.parse::<usize>().is_err())
        }
        let has_digits = |text: &str| {
            text.bytes().filter(u8::is_ascii_digit).nth(DIGITS_OF_A_TIME.max(2 * side)).is_some()
        };
        let inner = self.within(name).filter(|(path, _)| !columns::is_named(path, name));
        let mut holders = inner.filter(|(_, text)| has_digits(text)).map(|(path, _)| path);
        let Some(first) = holders.next() else { return Ok(self.get(name)) };
        match holders.find(|other| keys(other).ne(keys(first))) {
            Some(other) => Err(format!(
                "`{}` and `{}` could each hold the answer; give --answer the whole path",
                excerpt(first),
                excerpt(other)
            )),
            None => Ok(joined(self.within(name).filter(|(path, _)| keys(path).eq(keys(first))))),
        }
    }

    fn within(&self, name: &str) -> impl Iterator<Item = (&str, &str)> {
        let all = self.names.iter().zip(&self.values).filter(|_| !self.are_columns);
        let all = all.map(|(path, text)| (path.as_str(), text.as_str()));
        all.filter(move |(path, _)| columns::covers(name, path))
    }
}

fn joined<'a>(fields: impl Iterator<Item = (&'a str, &'a str)>) -> Option<Cow<'a, str>> {
    let texts = Vec::from_iter(fields.map(|(_, text)| text));
    (!texts.is_empty()).then(|| texts.join("\n").into())
}
