//! A document as Markdown.

use super::document::{Block, Document, Table};
use crate::words::printable;

pub fn render(document: &Document) -> String {
    format!("# {}\n\n{}", escaped(&document.title), blocks(&document.blocks).trim_end()) + "\n"
}

fn blocks(all: &[Block]) -> String {
    let lines = |items: &[String], mark: &str| {
        items.iter().map(|item| format!("{mark}{}\n", escaped(item))).collect::<String>()
    };
    let pieces = all.iter().map(|block| match block {
        Block::Heading(text) => format!("## {}\n", escaped(text)),
        Block::Subheading(text) => format!("### {}\n", escaped(text)),
        Block::Text(text) => format!("{}\n", escaped(text)),
        Block::Warnings(items) => lines(items, "> - "),
        Block::List(items) => lines(items, "- "),
        Block::Table(table) => render_table(table),
        Block::Charts(charts) => {
            charts.iter().map(|c| format!("![{}]({})\n", escaped(&c.title), c.file)).collect()
        }
        Block::Grids(grids) => grids
            .iter()
            .map(|(caption, puzzle)| format!("- {} `{puzzle}`\n", escaped(caption)))
            .collect(),
        Block::Folded(title, inner) => {
            format!("### {}\n\n{}\n", escaped(title), blocks(inner).trim_end())
        }
    });
    pieces.filter(|piece: &String| !piece.trim().is_empty()).map(|piece| piece + "\n").collect()
}

fn render_table(table: &Table) -> String {
    let line = |cells: &[String]| {
        format!("| {} |\n", cells.iter().map(|cell| escaped(cell)).collect::<Vec<_>>().join(" | "))
    };
    let rule: String = (0..table.header.len())
        .map(|at| if at < table.text_columns { "---|" } else { "---:|" })
        .collect();
    format!(
        "{}|{rule}\n{}",
        line(&table.header),
        table.rows.iter().map(|row| line(row)).collect::<String>()
    )
}

/// Text that stays text. An underscore inside a word starts nothing, so it is left readable.
fn escaped(text: &str) -> String {
    let characters: Vec<char> = printable(text.trim()).chars().collect();
    let is_in_word = |at: Option<usize>| {
        at.and_then(|at| characters.get(at)).is_some_and(|c| c.is_alphanumeric())
    };
    let mut out = String::new();
    for (at, &character) in characters.iter().enumerate() {
        let needs_backslash = match character {
            '_' => !(is_in_word(at.checked_sub(1)) && is_in_word(Some(at + 1))),
            '-' | '+' | '=' => at == 0,
            ':' => characters.get(at + 1) == Some(&'/'),
            _ => "\\`*[]|#~$!@".contains(character),
        };
        match character {
            '<' => out.push_str("&lt;"),
            '>' => out.push_str("&gt;"),
            '&' => out.push_str("&amp;"),
            _ => out.extend(needs_backslash.then_some('\\').into_iter().chain([character])),
        }
    }
    out
}
