//! One page that stands alone: the trees, and the grid at whichever node the reader chooses.

use corpus::words::printable;
use maud::{PreEscaped, html};
use results::explain::{Explanation, Folded, Traced, fold, result_name};
use serde_json::{Value, json};
use solver::grid::Symbols;
use solver::search::{Detail, Rule};

use super::{picture, sentences, sizes};
use crate::document::Element;
use crate::html;

const LARGEST_PAGE: usize = 4_500_000;
/// Of one tree. More would be too dense to tell apart.
const MAX_SHOWN: usize = 4000;

pub fn page(explanation: &Explanation) -> String {
    let mut most = MAX_SHOWN;
    loop {
        let page = with_at_most(explanation, most);
        if page.len() <= LARGEST_PAGE || most == 0 {
            return page;
        }
        most = most * (LARGEST_PAGE / 10 * 9) / page.len();
    }
}

fn with_at_most(explanation: &Explanation, most: usize) -> String {
    let folded: Vec<Folded> =
        explanation.searches.iter().map(|search| fold(search, most)).collect();
    let (puzzle, both) = (&explanation.puzzle, explanation.searches.iter().zip(&folded));
    let data = json!({
        "symbols": Symbols::PLAIN.first(puzzle.side()).to_string(),
        "box": (puzzle.kind().boxes().rows(), puzzle.kind().boxes().columns()),
        "cells": puzzle.all_candidates(),
        "rules": Rule::ALL.iter().map(|rule| rule.phrase()).collect::<Vec<_>>(),
        "trees": both.map(|(search, folded)| tree(explanation, search, folded)).collect::<Vec<_>>(),
    });
    let above = [Element::Notes(sentences::partings(explanation))];
    let below = [
        Element::Heading("The trees in numbers".into()),
        Element::Table(sizes(explanation)),
        Element::Notes(vec![format!("The puzzle: `{puzzle}`")]),
    ];
    let body = html! {
        style { (PreEscaped(include_str!("explain.css"))) }
        h2 { "How each variant searches this puzzle" }
        (html::elements(&above, false))
        p.controls {
            "Click a node to see its grid. "
            label { "Zoom " input #zoom type="range" min="0" max="5" step="0.25" value="0"; }
        }
        div #trees { (picture::trees(explanation, &folded)) }
        section #node {
            div #grid {}
            div {
                h3 #heading {}
                p.controls {
                    @for (key, text) in [("ArrowUp", "↑ parent"), ("ArrowDown", "↓ first child"), ("ArrowLeft", "← node before"), ("ArrowRight", "→ node after")] {
                        button type="button" data-key=(key) { (text) }
                    }
                }
                ol #steps {}
                p { "Bold digits were given, and blue ones placed on the way. Shaded cells were placed at this node, and struck-out candidates removed." }
            }
        }
        (html::elements(&below, false))
        // With no `<`, a user's name cannot end the element.
        script #data type="application/json" { (PreEscaped(data.to_string().replace('<', "\\u003c"))) }
        script type="module" { (PreEscaped(include_str!("explain.js"))) }
    };
    html::whole_page("dokubench explain", &body)
}

/// `explain.js` names the parts of a node.
fn tree(explanation: &Explanation, search: &Traced, Folded { shown }: &Folded) -> Value {
    let node = |(&at, detail): (&usize, Detail)| {
        let own = search.tree.nodes[at];
        let choice = own.choice.map(|choice| {
            json!([
                shown.binary_search(&(choice.parent as usize)).ok(),
                choice.cell,
                choice.digit,
                u8::from(choice.is_guess)
            ])
        });
        let steps = detail.steps.iter().map(|step| {
            let placed: Vec<usize> =
                step.placed.iter().flat_map(|placed| [placed.cell, placed.digit]).collect();
            let removed: Vec<usize> =
                step.removed.iter().flat_map(|&(cell, digits)| [cell, digits as usize]).collect();
            json!([step.rule as u8, placed, removed])
        });
        let failure = detail
            .failure
            .map(|failure| sentences::failure_text(failure, explanation.puzzle.side()));
        json!([
            at + 1,
            search.sizes[at] - 1,
            choice,
            steps.collect::<Vec<_>>(),
            result_name(own.result),
            failure
        ])
    };
    let nodes: Vec<Value> =
        shown.iter().zip(explanation.details(search, shown)).map(node).collect();
    json!({ "name": printable(&search.name), "nodes": nodes })
}
