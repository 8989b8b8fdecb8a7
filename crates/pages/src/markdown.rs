//! A document as Markdown.

use messages::words::printable;

use super::document::{Document, Element, Table, anchor, code_spans, headings};

pub fn render(document: &Document) -> String {
    format!("# {}\n\n{}\n", escaped(&document.title), elements(&document.elements))
}

pub fn elements(all: &[Element]) -> String {
    let contents = all.iter().position(|element| matches!(element, Element::Contents));
    let lines = |items: &[String], mark: &str, write: fn(&str) -> String| {
        items.iter().map(|item| format!("{mark}{}\n", write(item))).collect::<String>()
    };
    let pieces = all.iter().enumerate().map(|(at, element)| match element {
        Element::Heading(text) if contents.is_some_and(|contents| contents < at) => {
            format!("<a id=\"{}\"></a>\n\n## {}", anchor(at), escaped(text))
        }
        Element::Heading(text) => format!("## {}", escaped(text)),
        Element::Subheading(text) => format!("### {}", escaped(text)),
        Element::Answer(text) => format!("**{}**", escaped(text)),
        Element::Text(text) => escaped(text),
        Element::Warnings(items) => lines(items, "> - ", message),
        Element::Notes(items) => lines(items, "- ", message),
        Element::List(items) => lines(items, "- ", escaped),
        Element::Terms(terms) => terms
            .iter()
            .map(|(term, meaning)| format!("- **{}**: {}\n", escaped(term), escaped(meaning)))
            .collect(),
        Element::Contents => {
            let links =
                headings(all, at).map(|(anchor, text)| format!("[{}](#{anchor})", escaped(text)));
            links.collect::<Vec<_>>().join(" · ")
        }
        Element::Table(table) => render_table(table),
        Element::Charts(charts) => {
            charts.iter().map(|c| format!("![{}]({})\n", escaped(&c.title), c.file)).collect()
        }
        Element::Grids(grids) => grids
            .iter()
            .map(|(caption, puzzle)| format!("- {} `{puzzle}`\n", escaped(caption)))
            .collect(),
        Element::Folded(title, inner) => {
            let title = maud::html! { (printable(title)) }.into_string();
            format!("<details><summary>{title}</summary>\n\n{}\n\n</details>", elements(inner))
        }
    });
    let pieces: Vec<String> = pieces
        .map(|piece: String| piece.trim_end().to_owned())
        .filter(|piece| !piece.is_empty())
        .collect();
    pieces.join("\n\n")
}

fn render_table(table: &Table) -> String {
    let cell = |(at, text): (usize, &String)| {
        if table.message_column == Some(at) { message(text) } else { escaped(text) }
    };
    let line = |cells: &[String]| {
        format!("| {} |\n", cells.iter().enumerate().map(cell).collect::<Vec<_>>().join(" | "))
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

/// Code that a table or a lax renderer could misread is written as plain text.
fn message(text: &str) -> String {
    let piece = |(piece, is_code): (&str, bool)| match is_code
        && !piece.is_empty()
        && !piece.contains(['|', '<', '\\'])
    {
        true => format!("`{}`", printable(piece)),
        false => escaped_piece(piece),
    };
    code_spans(text.trim()).into_iter().map(piece).collect()
}

fn escaped(text: &str) -> String {
    escaped_piece(text.trim())
}

/// Text that stays text. An underscore inside a word starts nothing, so it is left readable.
fn escaped_piece(text: &str) -> String {
    let characters: Vec<char> = printable(text).chars().collect();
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
