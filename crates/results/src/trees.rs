//! Every node of every tree, for other programs.

use std::io::Write;

use serde::{Serialize, Serializer};
use serde_json::json;
use solver::search::{Node, NodeResult};

use solver::explain::{Explanation, Traced};

#[derive(Serialize)]
struct Root<'a> {
    puzzle: String,
    variants: Vec<VariantTree<'a>>,
}

#[derive(Serialize)]
struct VariantTree<'a> {
    name: &'a str,
    solutions: u64,
    capped: bool,
    nodes: Nodes<'a>,
}

/// They are written one by one, as there may be millions.
struct Nodes<'a> {
    search: &'a Traced,
    side: usize,
}

impl Serialize for Nodes<'_> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        out.collect_seq(self.search.tree.nodes.iter().map(
            |&Node { choice, result, strongest_rule, .. }| {
                json!({
                    "parent": choice.map(|choice| choice.parent),
                    "choice": choice.map(|choice| json!({
                        "row": usize::from(choice.cell) / self.side + 1,
                        "column": usize::from(choice.cell) % self.side + 1,
                        "digit": choice.digit + 1,
                        "guess": choice.is_guess,
                    })),
                    "result": result_name(result),
                    "rule": strongest_rule.map(|rule| self.search.word_of(rule)),
                })
            },
        ))
    }
}

fn result_name(result: NodeResult) -> &'static str {
    match result {
        NodeResult::Branch => "branch",
        NodeResult::DeadEnd => "dead-end",
        NodeResult::Solution => "solution",
    }
}

pub fn write_json(explanation: &Explanation, mut out: impl Write) -> std::io::Result<()> {
    let variants = explanation.searches.iter().map(|search| VariantTree {
        name: &search.name,
        solutions: search.tree.answer.solutions,
        capped: search.tree.answer.is_capped(),
        nodes: Nodes { search, side: explanation.puzzle.side() },
    });
    serde_json::to_writer(
        &mut out,
        &Root { puzzle: explanation.puzzle.to_string(), variants: variants.collect() },
    )?;
    writeln!(out)?;
    out.flush()
}
