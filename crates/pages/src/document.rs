//! A report before it has a format. All of its text is plain: each format does its own escaping.

use solver::grid::Puzzle;

pub struct Document {
    pub title: String,
    pub elements: Vec<Element>,
}

pub enum Element {
    Heading(String),
    Subheading(String),
    /// The sentence that answers a heading's question.
    Answer(String),
    Text(String),
    /// In these two, backticks mark code, as they do in messages.
    Warnings(Vec<String>),
    Notes(Vec<String>),
    List(Vec<String>),
    /// Words and their meanings.
    Terms(Vec<(String, String)>),
    /// Links to the headings that follow.
    Contents,
    Table(Table),
    Charts(Vec<Chart>),
    /// Puzzles, each with a caption.
    Grids(Vec<(String, Puzzle)>),
    /// Closed until the reader opens it.
    Folded(String, Vec<Element>),
}

pub struct Table {
    pub header: Vec<String>,
    pub rows: Vec<Vec<String>>,
    /// How many columns, from the left, hold text. The rest hold numbers.
    pub text_columns: usize,
    /// How many columns, from the left, say which row it is.
    pub key_columns: usize,
    /// How many rows, at the end, are set apart from the ranking.
    pub unranked: usize,
    /// A column in which backticks mark code.
    pub message_column: Option<usize>,
}

pub struct Chart {
    pub file: String,
    pub title: String,
    pub svg: String,
    /// For a chart as wide as the page: the same, laid out for a phone.
    pub narrow_svg: Option<String>,
}

impl Table {
    pub fn new(
        header: &[&str],
        text_columns: usize,
        rows: impl IntoIterator<Item = Vec<String>>,
    ) -> Self {
        let (header, rows) =
            (header.iter().map(|&name| name.to_owned()).collect(), rows.into_iter().collect());
        Self { header, rows, text_columns, key_columns: 1, unranked: 0, message_column: None }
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

/// The headings from `first` on, each with an anchor that no other has.
pub fn headings(elements: &[Element], first: usize) -> impl Iterator<Item = (String, &str)> {
    elements.iter().enumerate().skip(first).filter_map(|(at, element)| match element {
        Element::Heading(text) => Some((anchor(at), text.as_str())),
        _ => None,
    })
}

pub fn anchor(element: usize) -> String {
    format!("part-{element}")
}

/// The pieces of a message, each with whether it stood between backticks.
pub fn code_spans(message: &str) -> Vec<(&str, bool)> {
    match message.matches('`').count() % 2 {
        0 => message.split('`').zip([false, true].into_iter().cycle()).collect(),
        _ => vec![(message, false)],
    }
}
