//! One page that stands alone: the size of each tree, one tree, and the grid at one of its nodes.

use maud::{Markup, PreEscaped, html};
use messages::words::{counted, printable, shortened};
use solver::explain::{Explanation, Traced};
use solver::search::{NodeResult, Rule};

use super::{data, sentences};
use crate::document::Element;
use crate::{html, phrases};

/// The page starts on the first tree that is whole, and small enough to take in.
const MAX_NODES_AT_START: usize = 500;

const JUMPS: [(&str, &str); 6] = [
    ("start", "Start"),
    ("guess", "First guess"),
    ("dead-end", "Next dead end"),
    ("solution", "Solution"),
    ("before", "← Node before"),
    ("after", "Node after →"),
];

const TERMS: [(&str, &str); 8] = [
    (
        "variant",
        "One way to search. Its name says where it branches, such as mrv, and then adds a word for each rule. The word singles stands for naked and hidden, and locked for pointing and claiming.",
    ),
    (
        "candidate",
        "A digit that a cell may still hold. Candidates are the small digits in the grid.",
    ),
    (
        "node",
        "One state of the grid that the search visits. At each node the rules work until they stall, and then the search places a digit.",
    ),
    (
        "guess",
        "A digit that is placed while another choice is left to try. The last choice is no guess.",
    ),
    (
        "dead end",
        "A node at which the grid cannot be finished, so that the search goes back to its latest guess.",
    ),
    (
        "fold",
        "A node whose subtree is hidden. It is drawn as a triangle, and a click or the Enter key opens it.",
    ),
    ("node cap", "The limit at which a search is stopped before its end. --max-nodes sets it."),
    ("r2c7", "The cell in row 2 and column 7."),
];

pub fn page(explanation: &Explanation) -> String {
    let below = [
        Element::Heading("Where the searches part".into()),
        Element::Notes(sentences::partings(explanation)),
        Element::Heading("Terms".into()),
        Element::Terms(terms(explanation)),
        Element::Notes(vec![format!("The puzzle: `{}`", explanation.puzzle)]),
    ];
    let script = [include_str!("grid.js"), include_str!("tree.js"), include_str!("explain.js")];
    let body = html! {
        style { (PreEscaped(include_str!("explain.css"))) }
        (overview(&explanation.searches))
        p #meaning {}
        div #jumps { @for (jump, text) in JUMPS { button type="button" data-jump=(jump) { (text) } } }
        h2 #heading aria-live="polite" {}
        div #viewer {
            div {
                div #tree tabindex="0" role="application" aria-label="The search tree" aria-describedby="keys" {}
                p #keys {
                    span.branch { "●" } " node " span.dead-end { "✕" } " dead end " span.solution { "★" } " solution "
                    span.fold { "▲" } " fold. Click a node, or use the arrow keys; Enter opens or closes a fold."
                }
            }
            div {
                div #grid tabindex="0" role="application" aria-label="The grid" aria-describedby="cell" {}
                p #cell aria-live="polite" {}
            }
            div {
                p #steps-title { "The steps at this node. Choose one to see its reason in the grid." }
                ol #steps aria-labelledby="steps-title" {}
            }
        }
        p { "In the grid, bold digits were given and blue ones were placed on the way. Yellow cells were placed at this node or step, and struck-out candidates were removed there. The framed cell is the one that was chosen. Any cages have dashed outlines, and any extra units are grey." }
        p { "Green cells are the reason for the chosen step, and pale green marks the row, column or box that it is about. Red marks a dead end: a cell with no candidate left, a unit in which a digit has no place, or a sum that cannot be made." }
        (html::elements(&below[if explanation.searches.len() > 1 { 0 } else { 2 }..], false))
        // With no `<`, a user's name cannot end the element.
        script #data type="application/json" { (PreEscaped(data::json(explanation).replace('<', "\\u003c"))) }
        script type="module" { (PreEscaped(script.concat())) }
    };
    html::whole_page(
        &format!("dokubench explain {}", shortened(&explanation.puzzle.to_string(), 40)),
        &body,
    )
}

/// Trees differ by factors of thousands, so the bars share a logarithmic scale.
fn overview(searches: &[Traced]) -> Markup {
    let size = |search: &Traced| search.tree.nodes.len();
    let largest = searches.iter().map(size).max().unwrap_or(1);
    let decades = (largest as f64).log10().ceil().max(1.0);
    let is_inviting =
        |search: &Traced| !search.tree.answer.is_capped() && size(search) <= MAX_NODES_AT_START;
    let first = searches.iter().position(is_inviting).unwrap_or(searches.len() - 1);
    html! {
        fieldset #overview style={ "--decades: " (decades) } {
            legend { "Choose a search tree. The bars show its nodes, with a line at each tenfold step." }
            @for (at, search) in searches.iter().enumerate() {
                @let share = 100.0 * (size(search) as f64).log10() / decades;
                label {
                    span { input type="radio" name="tree" value=(at) checked[at == first]; (printable(&search.name)) }
                    span.track { span.bar style=(format!("width: {share:.1}%")) {} }
                    span.size { (size_in_words(search)) }
                }
            }
        }
    }
}

fn size_in_words(search: &Traced) -> String {
    let (answer, dead_ends) = (&search.tree.answer, search.count(NodeResult::DeadEnd));
    let nodes = counted(search.tree.nodes.len() as u64, "node");
    if answer.is_capped() {
        return format!("{nodes}, stopped at the node cap");
    }
    format!("{nodes}, {}, {}", phrases::guesses(answer.guesses), counted(dead_ends, "dead end"))
}

fn terms(explanation: &Explanation) -> Vec<(String, String)> {
    let is_used = |rule: &&Rule| {
        explanation.searches.iter().any(|search| search.model.rules.contains(**rule))
    };
    let rules = Rule::ALL.iter().filter(is_used).map(|rule| {
        (format!("{} ({})", rule.phrase(), rule.word()), phrases::sentence(rule.summary()))
    });
    TERMS
        .iter()
        .map(|&(term, meaning)| (term.to_owned(), meaning.to_owned()))
        .chain(rules)
        .collect()
}
