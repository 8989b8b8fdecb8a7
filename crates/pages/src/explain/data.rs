//! The trees as the page's script reads them. `explain.js` names the parts.

use std::collections::BTreeMap;

use corpus::words::printable;
use results::explain::{Explanation, Traced, fold};
use serde_json::json;
use solver::grid::Symbols;
use solver::search::Detail;

use super::sentences::failure_text;
use crate::grid::is_shaded;

const MAX_BYTES: usize = 4_500_000;
/// So many nodes show how many bytes a tree's nodes take.
const TRIAL_NODES: usize = 300;
/// Each node's grid is in memory while its tree is written.
const MAX_CELLS: usize = 10_000_000;

pub fn json(explanation: &Explanation) -> String {
    let (puzzle, searches) = (&explanation.puzzle, &explanation.searches);
    // The small trees go first, and leave the rest of their shares to the large ones.
    let mut order: Vec<usize> = (0..searches.len()).collect();
    order.sort_by_key(|&at| searches[at].sizes[0]);
    let (mut trees, mut bytes_left) = (vec![String::new(); searches.len()], MAX_BYTES);
    for (done, at) in order.into_iter().enumerate() {
        trees[at] = tree_within(explanation, &searches[at], bytes_left / (searches.len() - done));
        bytes_left = bytes_left.saturating_sub(trees[at].len());
    }
    let layout = puzzle.layout();
    let cells = || 0..layout.cells();
    let about = json!({
        "symbols": Symbols::PLAIN.first(puzzle.side()).to_string(),
        "peers": Vec::from_iter(cells().map(|cell| layout.peers(cell))),
        "regions": Vec::from_iter(cells().map(|cell| layout.units_of(cell)[2])),
        "shaded": Vec::from_iter(cells().filter(|&cell| is_shaded(puzzle, &layout, cell))),
        "cages": Vec::from_iter(layout.cages.iter().map(|cage| json!({"sum": cage.sum, "cells": Vec::from_iter(cage.cells())}))),
        "cells": puzzle.all_candidates(),
    });
    format!(r#"{{"puzzle":{about},"trees":[{}]}}"#, trees.join(","))
}

/// The failures and the names of rules, each stored once.
#[derive(Default)]
struct Texts(BTreeMap<String, usize>);

impl Texts {
    fn number(&mut self, text: String) -> usize {
        let next = self.0.len();
        *self.0.entry(text).or_insert(next)
    }
}

fn tree_within(explanation: &Explanation, search: &Traced, bytes: usize) -> String {
    let fitting = |nodes: usize, text: &str| nodes * (bytes / 10 * 9) / text.len();
    let trial = fold(search, TRIAL_NODES).shown;
    let mut most = fitting(trial.len(), &tree(explanation, search, &trial));
    loop {
        most = most.min(MAX_CELLS / explanation.puzzle.kind().cells());
        let text = tree(explanation, search, &fold(search, most).shown);
        if text.len() <= bytes || most == 0 {
            return text;
        }
        most = fitting(most, &text);
    }
}

fn tree(explanation: &Explanation, search: &Traced, shown: &[usize]) -> String {
    let mut texts = Texts::default();
    let node = |(&at, detail): (&usize, Detail)| {
        let own = search.tree.nodes[at];
        let (cell, digit, is_guess) =
            own.choice.map_or((0, 0, false), |choice| (choice.cell, choice.digit, choice.is_guess));
        let (below, guess, result) = (search.sizes[at] - 1, u8::from(is_guess), own.result as u8);
        let failure = detail
            .failure
            .map_or(0, |failure| texts.number(failure_text(failure, &explanation.puzzle)));
        let steps = detail.steps.iter().map(|step| {
            let placed: Vec<usize> =
                step.placed.iter().flat_map(|placed| [placed.cell, placed.digit]).collect();
            let removed: Vec<usize> =
                step.removed.iter().flat_map(|&(cell, digits)| [cell, digits as usize]).collect();
            format!(",[{},{placed:?},{removed:?}]", texts.number(search.phrase_of(step.rule)))
                .replace(' ', "")
        });
        format!(
            "[{at},{below},{cell},{digit},{guess},{result},{failure}{}]",
            steps.collect::<String>()
        )
    };
    let nodes: Vec<String> =
        shown.iter().zip(explanation.details(search, shown)).map(node).collect();
    let texts: BTreeMap<usize, String> = texts.0.into_iter().map(|(text, at)| (at, text)).collect();
    let about = json!({
        "name": printable(&search.name),
        "isCapped": search.tree.answer.is_capped(),
        "texts": texts.values().collect::<Vec<_>>(),
    });
    format!(r#"{{"about":{about},"nodes":[{}]}}"#, nodes.join(","))
}
