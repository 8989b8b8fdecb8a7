//! A document as one HTML file, with no script and nothing to fetch.

use maud::{DOCTYPE, Markup, PreEscaped, html};

use super::document::{Block, Document, Table};
use crate::grid::Puzzle;

pub fn render(document: &Document) -> String {
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                title { (document.title) }
                style { (PreEscaped(include_str!("report.css"))) }
            }
            body { main { h1 { (document.title) } (blocks(&document.blocks)) } }
        }
    };
    page.into_string() + "\n"
}

fn blocks(all: &[Block]) -> Markup {
    html! {
        @for block in all {
            "\n"
            @match block {
                Block::Heading(text) => h2 { (text) },
                Block::Subheading(text) => h3 { (text) },
                Block::Text(text) => p { (text) },
                Block::Warnings(items) => ul.warnings { @for item in items { li { (item) } } },
                Block::List(items) => ul { @for item in items { li { (item) } } },
                Block::Table(contents) => (table(contents)),
                Block::Charts(charts) => div.charts { @for chart in charts { figure { (PreEscaped(&chart.svg)) } } },
                Block::Grids(grids) => div.grids {
                    @for (caption, puzzle) in grids { figure { (grid(puzzle)) figcaption { (caption) } } }
                },
                Block::Folded(title, inner) => details { summary { (title) } (blocks(inner)) },
            }
        }
    }
}

fn table(table: &Table) -> Markup {
    let is_text = |column: usize| column < table.text_columns;
    html! {
        div.scroll { table {
            thead { tr { @for (at, name) in table.header.iter().enumerate() { th.text[is_text(at)] { (name) } } } }
            tbody { @for row in &table.rows {
                tr { @for (at, cell) in row.iter().enumerate() { td.text[is_text(at)] { (cell) } } }
            } }
        } }
    }
}

fn grid(puzzle: &Puzzle) -> Markup {
    let lines = |step: usize| {
        (0..=9).step_by(step).map(|at| format!("M0 {0}h180M{0} 0v180", at * 20)).collect::<String>()
    };
    html! {
        svg viewBox="-1 -1 182 182" role="img" aria-label=(puzzle) font-size="14" text-anchor="middle" {
            path d=(lines(1)) stroke="#ccd2d8" {}
            path d=(lines(3)) stroke="#222" stroke-width="1.5" stroke-linecap="square" {}
            @for (cell, digit) in puzzle.digits().into_iter().enumerate().filter(|&(_, digit)| digit != 0) {
                text x=(cell % 9 * 20 + 10) y=(cell / 9 * 20 + 15) { (digit) }
            }
        }
    }
}
