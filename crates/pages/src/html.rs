//! A document as one HTML file, with no script and nothing to fetch.

use maud::{DOCTYPE, Markup, PreEscaped, html};

use super::chart::dark_mode_css;
use super::document::{Document, Element, Table, anchor, code_spans, headings};
use super::grid::grid;

pub fn render(document: &Document) -> String {
    whole_page(&document.title, &elements(&document.elements, true))
}

pub fn whole_page(title: &str, body: &Markup) -> String {
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                title { (title) }
                style { (PreEscaped(include_str!("report.css"))) (PreEscaped(dark_mode_css())) }
            }
            body { main { h1 { (title) } (body) } }
        }
    };
    page.into_string() + "\n"
}

/// Only the top level has anchors.
pub fn elements(all: &[Element], is_top: bool) -> Markup {
    html! {
        @for (at, element) in all.iter().enumerate() {
            "\n"
            @match element {
                Element::Heading(text) if is_top => h2 id=(anchor(at)) { (text) },
                Element::Heading(text) | Element::Subheading(text) => h3 { (text) },
                Element::Answer(text) => p.answer { (breakable(text, 40)) },
                Element::Text(text) => p { (text) },
                Element::Warnings(items) => @if !items.is_empty() { ul.warnings { @for item in items { li { (message(item)) } } } },
                Element::Notes(items) => ul { @for item in items { li { (message(item)) } } },
                Element::List(items) => ul { @for item in items { li { (item) } } },
                Element::Terms(terms) => dl { @for (term, meaning) in terms { dt { (breakable(term, 14)) } dd { (meaning) } } },
                Element::Contents => nav aria-label="Contents" {
                    ul { @for (anchor, text) in headings(all, at) { li { a href={ "#" (anchor) } { (text) } } } }
                },
                Element::Table(contents) => (table(contents)),
                Element::Charts(charts) => div.charts { @for chart in charts {
                    figure.wide[chart.narrow_svg.is_some()] { (PreEscaped(&chart.svg)) }
                    @if let Some(narrow) = &chart.narrow_svg { figure.narrow { (PreEscaped(narrow)) } }
                } },
                Element::Grids(grids) => div.grids {
                    @for (caption, puzzle) in grids { figure { (grid(puzzle)) figcaption { (caption) } } }
                },
                Element::Folded(title, inner) => details { summary { (title) } (elements(inner, false)) },
            }
        }
    }
}

fn message(text: &str) -> Markup {
    html! { @for (piece, is_code) in code_spans(text) { @if is_code { code { (piece) } } @else { (piece) } } }
}

/// A word of over `most` characters may break after a `+`, and so need not break within a rule's name.
fn breakable(text: &str, most: usize) -> Markup {
    html! { @for word in text.split_inclusive(' ') { @for piece in word.split_inclusive('+') {
        (piece) @if piece.ends_with('+') && word.chars().count() > most { wbr; }
    } } }
}

fn table(table: &Table) -> Markup {
    let is_text = |column: usize| column < table.text_columns;
    let is_name = |column: usize| column == usize::from(table.header[0] == "#");
    let ranked = table.rows.len() - table.unranked;
    html! {
        div.scroll { table {
            thead { tr { @for (at, name) in table.header.iter().enumerate() { th.text[is_text(at)].name[is_name(at)] { (name) } } } }
            tbody { @for (position, row) in table.rows.iter().enumerate() {
                tr.unranked[position >= ranked] { @for (at, cell) in row.iter().enumerate() { td.text[is_text(at)].name[is_name(at)] { (breakable(cell, 14)) } } }
            } }
        } }
    }
}
