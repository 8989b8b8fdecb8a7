//! An explanation as text, as a picture, as a page and as JSON.

mod json;
mod page;
mod picture;
mod sentences;

pub use json::write_json;
pub use page::page;
pub use picture::picture;

use super::document::{Element, Table};
use crate::explain::Explanation;
use crate::search::Fate;
use crate::words::grouped;

pub fn terminal(explanation: &Explanation) -> String {
    let mut elements = vec![Element::Table(sizes(explanation))];
    elements.extend(sentences::partings(explanation).into_iter().map(Element::Text));
    super::terminal::render(&elements)
}

fn sizes(explanation: &Explanation) -> Table {
    let rows = explanation.searches.iter().map(|search| {
        let outcome = &search.tree.outcome;
        let counts = [
            outcome.nodes().unwrap_or(0),
            outcome.guesses().unwrap_or(0),
            search.count(Fate::DeadEnd),
            outcome.solutions(),
        ];
        let note = if outcome.is_capped() { "stopped at the node cap" } else { "" };
        [search.name.clone()]
            .into_iter()
            .chain(counts.map(grouped))
            .chain([note.to_owned()])
            .collect()
    });
    Table::new(&["variant", "nodes", "guesses", "dead ends", "solutions", ""], 1, rows).trimmed()
}
