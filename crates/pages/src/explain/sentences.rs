//! Where searches part, and why a node failed, in words.

use corpus::words::{counted, grouped, listed};
use results::explain::{Difference, Explanation, Move, Parting, Traced};
use solver::grid::{Puzzle, Symbols, cell_name, members};
use solver::search::{Failure, NodeResult};

/// One for each variant and the next.
pub fn partings(explanation: &Explanation) -> Vec<String> {
    let puzzle = &explanation.puzzle;
    let sentence = |two: &[Traced]| {
        let names = format!("`{}` and `{}`", two[0].name, two[1].name);
        match explanation.parting(&two[0], &two[1]) {
            None => format!("{names} walk the same tree."),
            Some(parting @ Parting { node: 0, .. }) => {
                format!("{names} part at the start: {}.", why(&parting, puzzle))
            }
            Some(parting) => format!(
                "{names} part at node {}: {}.",
                grouped(parting.node as u64 + 1),
                why(&parting, puzzle)
            ),
        }
    };
    explanation.searches.windows(2).map(sentence).collect()
}

fn why(
    &Parting { node, searches: [own, other], ref difference }: &Parting,
    puzzle: &Puzzle,
) -> String {
    let side = puzzle.side();
    let does = |search: &Traced| format!("`{}` {}", search.name, what_it_does(search, node, side));
    let deduction = match *difference {
        Difference::Branching => return format!("{}, while {}", does(other), does(own)),
        Difference::Placed { rule, cell, digit, unit } => {
            let because = unit.map_or("that cell's only candidate".to_owned(), |unit| {
                format!("its only place in {}", unit_name(unit, puzzle))
            });
            format!(
                "{} put {} in {}, {because}",
                own.phrase_of(rule),
                digit_name(digit),
                cell_name(cell, side)
            )
        }
        Difference::Removed { rule, cell, digits } => {
            format!(
                "{} remove {} from {}",
                own.phrase_of(rule),
                listed(members(digits).map(digit_name)),
                cell_name(cell, side)
            )
        }
        Difference::Failed { rule, failure } => {
            let finder = rule.map_or(format!("`{}` finds", own.name), |rule| {
                format!("{} show", own.phrase_of(rule))
            });
            format!("{finder} that {}", failure_text(failure, puzzle))
        }
    };
    format!("{deduction}; without that, {}", does(other))
}

fn what_it_does(search: &Traced, node: usize, side: usize) -> String {
    let Move { guess, nodes_below, result } = search.move_at(node);
    let is_cut_off = search.tree.answer.is_capped()
        && node + nodes_below as usize + 1 == search.tree.nodes.len();
    let nodes =
        format!("{}{}", if is_cut_off { "at least " } else { "" }, counted(nodes_below, "node"));
    match (guess, result) {
        (Some(guess), _) => {
            format!(
                "guesses {} in {} and spends {nodes} there",
                digit_name(guess.digit.into()),
                cell_name(guess.cell.into(), side)
            )
        }
        (None, NodeResult::Branch) => {
            format!("makes no guess, but spends {nodes} on placing digits one by one")
        }
        (None, NodeResult::DeadEnd) => "is at a dead end".to_owned(),
        (None, NodeResult::Solution) => "has the solution".to_owned(),
    }
}

pub fn failure_text(failure: Failure, puzzle: &Puzzle) -> String {
    let side = puzzle.side();
    match failure {
        Failure::GivensClash => "two givens clash".to_owned(),
        Failure::NoCandidates { cell } => {
            format!("{} has no candidate left", cell_name(cell, side))
        }
        Failure::NoPlace { unit, digit } => {
            format!("{} has no place in {}", digit_name(digit), unit_name(unit, puzzle))
        }
        Failure::WrongSum { cell, sum } => {
            format!("the cage at {} is full, and does not add up to {sum}", cell_name(cell, side))
        }
        Failure::Refuted => "the grid cannot be completed".to_owned(),
    }
}

fn digit_name(digit: usize) -> String {
    Symbols::PLAIN.text(&[digit as u8 + 1])
}

fn unit_name(unit: usize, puzzle: &Puzzle) -> String {
    let (side, layout) = (puzzle.side(), puzzle.layout());
    let cell = |at: usize| cell_name(layout.cell_at(unit, at), side);
    match unit / side {
        2 if layout.has_regions => format!("the region at {}", cell(0)),
        family @ ..3 => format!("{} {}", ["row", "column", "box"][family], unit % side + 1),
        _ => format!("the unit from {} to {}", cell(0), cell(side - 1)),
    }
}
