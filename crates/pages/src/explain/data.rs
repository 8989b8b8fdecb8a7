//! The trees as the page's script reads them. `explain.js` names the parts.

use std::collections::BTreeMap;

use messages::words::printable;
use serde_json::json;
use solver::explain::{Explanation, Traced, fold};
use solver::grid::Symbols;
use solver::search::{Cause, Detail};

use super::sentences::{because, claim_text, meaning};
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
        "units": Vec::from_iter((0..layout.unit_count()).map(|unit| layout.unit(unit))),
        "regions": Vec::from_iter(cells().map(|cell| layout.units_of(cell)[2])),
        "shaded": Vec::from_iter(cells().filter(|&cell| is_shaded(puzzle, &layout, cell))),
        "cages": Vec::from_iter(layout.cages.iter().map(|cage| json!({"sum": cage.sum, "cells": Vec::from_iter(cage.cells())}))),
        "cells": puzzle.all_candidates(),
    });
    format!(r#"{{"puzzle":{about},"trees":[{}]}}"#, trees.join(","))
}

/// The reasons for steps and for dead ends as JSON, each stored once.
#[derive(Default)]
struct Reasons(BTreeMap<String, usize>);

impl Reasons {
    fn number(&mut self, rule: &str, text: &str, cause: Option<&Cause>) -> usize {
        let [cells, units] = cause.map_or([&[][..]; 2], |cause| [&cause.cells, &cause.units]);
        let next = self.0.len();
        *self.0.entry(json!([rule, text, cells, units]).to_string()).or_insert(next)
    }
}

fn tree_within(explanation: &Explanation, search: &Traced, bytes: usize) -> String {
    let fitting = |nodes: usize, text: &str| nodes * (bytes / 10 * 9) / text.len();
    let trial = fold(search, TRIAL_NODES);
    let mut most = fitting(trial.len(), &tree(explanation, search, &trial));
    loop {
        most = most.min(MAX_CELLS / explanation.puzzle.kind().cells());
        let text = tree(explanation, search, &fold(search, most));
        if text.len() <= bytes || most == 0 {
            return text;
        }
        most = fitting(most, &text);
    }
}

fn tree(explanation: &Explanation, search: &Traced, shown: &[usize]) -> String {
    let (puzzle, mut reasons) = (&explanation.puzzle, Reasons::default());
    let node = |(&at, detail): (&usize, Detail)| {
        let own = search.tree.nodes[at];
        let (cell, digit, is_guess) =
            own.choice.map_or((0, 0, false), |choice| (choice.cell, choice.digit, choice.is_guess));
        let (below, guess, result) = (search.sizes[at] - 1, u8::from(is_guess), own.result as u8);
        let failure = detail
            .failure
            .map_or(0, |failure| reasons.number("", &claim_text(&failure, puzzle), Some(&failure)));
        let steps = detail.steps.iter().map(|step| {
            let placed: Vec<usize> =
                step.placed.iter().flat_map(|&(cell, digit)| [cell, digit]).collect();
            let removed: Vec<usize> =
                step.removed.iter().flat_map(|&(cell, digits)| [cell, digits as usize]).collect();
            let (rule, text) = (search.phrase_of(step.rule), because(step, puzzle));
            let reason = reasons.number(&rule, &text, step.cause.as_ref());
            format!(",[{reason},{placed:?},{removed:?}]").replace(' ', "")
        });
        format!(
            "[{at},{below},{cell},{digit},{guess},{result},{failure}{}]",
            steps.collect::<String>()
        )
    };
    let nodes: Vec<String> =
        shown.iter().zip(explanation.details(search, shown)).map(node).collect();
    let reasons: BTreeMap<usize, String> =
        reasons.0.into_iter().map(|(text, at)| (at, text)).collect();
    let reasons = Vec::from_iter(reasons.into_values()).join(",");
    let about = json!({
        "name": printable(&search.name),
        "isCapped": search.tree.answer.is_capped(),
        "meaning": printable(&meaning(search)),
    });
    format!(r#"{{"about":{about},"reasons":[{reasons}],"nodes":[{}]}}"#, nodes.join(","))
}
