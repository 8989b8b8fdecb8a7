//! An explanation as text, as a picture, as a page and as JSON.

mod data;
mod page;
mod picture;
mod sentences;

use messages::words::grouped;
use solver::explain::Explanation;
use solver::search::NodeResult;

pub use page::page;
pub use picture::picture;

use super::document::{Element, Table, row_of};

pub fn terminal(explanation: &Explanation) -> String {
    let mut elements = vec![Element::Table(sizes(explanation))];
    elements.extend(sentences::partings(explanation).into_iter().map(Element::Text));
    super::terminal::render(&elements)
}

fn sizes(explanation: &Explanation) -> Table {
    let rows = explanation.searches.iter().map(|search| {
        let answer = &search.tree.answer;
        let counts =
            [answer.nodes, answer.guesses, search.count(NodeResult::DeadEnd), answer.solutions];
        let note = if answer.is_capped() { "stopped at the node cap" } else { "" };
        row_of([&search.name], counts.map(grouped).into_iter().chain([note.to_owned()]))
    });
    Table::new(&["variant", "nodes", "guesses", "dead ends", "solutions", ""], 1, rows).trimmed()
}
