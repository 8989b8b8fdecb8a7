//! What a file says about one of its puzzles.

use std::borrow::Cow;
use std::sync::Arc;

use solver::grid::{Puzzle, Solution};

use super::columns;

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
        let all = self.names.iter().zip(&self.values).filter(|_| !self.are_columns);
        let within = all.filter(|(own, _)| columns::covers(name, own));
        let texts = Vec::from_iter(within.map(|(_, text)| text.as_str()));
        (!texts.is_empty()).then(|| texts.join("\n").into())
    }
}
