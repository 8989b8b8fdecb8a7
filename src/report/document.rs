//! A report before it has a format. All of its text is plain: each format does its own escaping.

use crate::grid::Puzzle;

pub struct Document {
    pub title: String,
    pub blocks: Vec<Block>,
}

pub enum Block {
    Heading(String),
    Subheading(String),
    Text(String),
    Warnings(Vec<String>),
    List(Vec<String>),
    Table(Table),
    Charts(Vec<Chart>),
    /// Puzzles, each with a caption.
    Grids(Vec<(String, Puzzle)>),
    /// Closed until the reader opens it.
    Folded(String, Vec<Block>),
}

pub struct Table {
    pub header: Vec<String>,
    pub rows: Vec<Vec<String>>,
    /// How many columns, from the left, hold text. The rest hold numbers.
    pub text_columns: usize,
}

pub struct Chart {
    pub file: String,
    pub title: String,
    pub svg: String,
}

impl Table {
    pub fn new(
        header: &[&str],
        text_columns: usize,
        rows: impl IntoIterator<Item = Vec<String>>,
    ) -> Self {
        let header = header.iter().map(|&name| name.to_owned()).collect();
        Self { header, rows: rows.into_iter().collect(), text_columns }
    }

    /// Drops the columns that have nothing in them.
    pub fn trimmed(mut self) -> Self {
        for column in (0..self.header.len()).rev() {
            if self.rows.iter().all(|row| row[column].is_empty()) {
                self.header.remove(column);
                self.rows.iter_mut().for_each(|row| drop(row.remove(column)));
                self.text_columns -= usize::from(column < self.text_columns);
            }
        }
        self
    }
}
