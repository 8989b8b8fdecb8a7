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
        header: &[impl ToString],
        text_columns: usize,
        rows: impl IntoIterator<Item = Vec<String>>,
    ) -> Self {
        let header = header.iter().map(ToString::to_string).collect();
        let rows = rows.into_iter().collect();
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

/// A row or a header: a few cells, and then any number more.
pub fn row_of<const N: usize>(
    first: [impl Into<String>; N],
    rest: impl IntoIterator<Item = impl Into<String>>,
) -> Vec<String> {
    first.into_iter().map(Into::into).chain(rest.into_iter().map(Into::into)).collect()
}

/// Every chart, with those in folds.
pub fn charts(elements: &mut [Element]) -> Vec<&mut Chart> {
    let each = elements.iter_mut().flat_map(|element| match element {
        Element::Charts(own) => own.iter_mut().collect(),
        Element::Folded(_, inner) => charts(inner),
        _ => Vec::new(),
    });
    each.collect()
}

/// One after another. The charts of each but the first get files of their own.
pub fn joined(parts: impl IntoIterator<Item = Vec<Element>>) -> Vec<Element> {
    let mut parts: Vec<_> = parts.into_iter().collect();
    for (elements, part) in parts.iter_mut().zip(1..).skip(1) {
        for chart in charts(elements) {
            chart.file = chart.file.replacen('/', &format!("/{part}-"), 1);
        }
    }
    parts.into_iter().flatten().collect()
}

/// Splits the parts of a page into its top, with what was run and each question with its answer, and the
/// rest. There, what stood below an answer gets a heading of its own.
pub fn answers_and_figures(
    parts: impl IntoIterator<Item = Vec<Element>>,
) -> (Vec<Element>, Vec<Element>) {
    let is_figure = |element: &Element| !matches!(element, Element::Heading(_));
    let mut top = Vec::new();
    let figures = joined(parts.into_iter().map(|part| {
        let (mut part, mut figures) = (part.into_iter().peekable(), Vec::new());
        top.extend(std::iter::from_fn(|| part.next_if(is_figure)));
        while let Some(element) = part.next() {
            match (&element, part.peek()) {
                (Element::Heading(question), Some(Element::Answer(_))) => {
                    let heading = format!("{}: the figures", question.replacen('?', "", 1));
                    top.push(element);
                    top.extend(std::iter::from_fn(|| {
                        part.next_if(|next| matches!(next, Element::Answer(_)))
                    }));
                    figures.extend(
                        part.peek().is_some_and(is_figure).then_some(Element::Heading(heading)),
                    );
                }
                _ => figures.push(element),
            }
        }
        figures
    }));
    (top, figures)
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
