//! Elements as plain text, 100 columns wide.

use comfy_table::{CellAlignment, presets};
use messages::words::{printable, shortened};

use super::document::{Element, Table};

const WIDTH: usize = 100;
const LONGEST_CELL: usize = 60;

pub fn render(elements: &[Element]) -> String {
    let mut text = String::new();
    for (at, element) in elements.iter().enumerate() {
        let after_heading = at > 0 && matches!(elements[at - 1], Element::Heading(_));
        let gap = if after_heading { "" } else { "\n" };
        text += &match element {
            Element::Heading(text) | Element::Subheading(text) => {
                format!("\n{}", wrapped(text, "", ""))
            }
            Element::Answer(text) | Element::Text(text) if !text.is_empty() => {
                format!("{gap}{}", wrapped(text, "", ""))
            }
            Element::Warnings(items) => {
                items.iter().map(|item| wrapped(item, "warning: ", "  ")).collect()
            }
            Element::List(items) | Element::Notes(items) => {
                items.iter().map(|item| wrapped(item, "- ", "  ")).collect()
            }
            Element::Table(table) => format!("{gap}{}", in_panels(table)),
            _ => String::new(),
        };
    }
    text.trim_start().to_owned()
}

fn wrapped(text: &str, first: &str, rest: &str) -> String {
    let options = textwrap::Options::new(WIDTH).initial_indent(first).subsequent_indent(rest);
    let options = options.break_words(false).word_splitter(textwrap::WordSplitter::NoHyphenation);
    textwrap::fill(&printable(text), options) + "\n"
}

/// Columns that do not fit go on below, beside the key columns again.
fn in_panels(table: &Table) -> String {
    let fits = |text: &str| text.lines().all(|line| line.chars().count() <= WIDTH);
    let keys = table.key_columns.min(table.header.len());
    let (mut panels, mut start) = (Vec::new(), keys);
    loop {
        let panel = |end: usize| panel(table, &(0..keys).chain(start..end).collect::<Vec<_>>());
        let least = table.header.len().min(start + 1);
        let end = (least..=table.header.len())
            .take_while(|&end| fits(&panel(end)))
            .last()
            .unwrap_or(least);
        panels.push(panel(end));
        if end == table.header.len() {
            return panels.join("\n");
        }
        start = end;
    }
}

fn panel(table: &Table, columns: &[usize]) -> String {
    let cells = |row: &[String]| -> Vec<String> {
        columns.iter().map(|&at| shortened(&row[at], LONGEST_CELL)).collect()
    };
    let mut out = comfy_table::Table::new();
    out.load_style(presets::NOTHING).set_header(cells(&table.header));
    out.add_rows(table.rows.iter().map(|row| cells(row)));
    for (column, &at) in out.column_iter_mut().zip(columns) {
        column.set_cell_alignment(if at < table.text_columns {
            CellAlignment::Left
        } else {
            CellAlignment::Right
        });
    }
    out.trim_fmt() + "\n"
}
