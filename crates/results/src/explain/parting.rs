//! The first node at which two searches differ, and why.

use solver::search::{Choice, Detail, Failure, NodeResult, Reason, Rule};

use super::{Explanation, Traced};

pub struct Parting<'a> {
    pub node: usize,
    /// The search whose rule made the difference, or else the second, and then the other.
    pub searches: [&'a Traced; 2],
    pub difference: Difference,
}

pub enum Difference {
    /// `unit` is where that was the digit's only place, unless it was the cell's only candidate.
    Placed {
        rule: Reason,
        cell: usize,
        digit: usize,
        unit: Option<usize>,
    },
    Removed {
        rule: Reason,
        cell: usize,
        digits: u32,
    },
    Failed {
        rule: Option<Reason>,
        failure: Failure,
    },
    /// They have the same state, and branch in different places.
    Branching,
}

/// What a search does from some node on.
pub struct Move {
    /// Its first guess, which may come after forced choices.
    pub guess: Option<Choice>,
    pub nodes_below: u64,
    pub result: NodeResult,
}

impl Explanation {
    /// `None` if the trees are the same, as far as both go.
    pub fn parting<'a>(&self, first: &'a Traced, second: &'a Traced) -> Option<Parting<'a>> {
        let both = || first.tree.nodes.iter().zip(&second.tree.nodes);
        let at = both()
            .position(|(a, b)| (a.choice, a.state, a.result) != (b.choice, b.state, b.result))?;
        if first.tree.nodes[at].choice != second.tree.nodes[at].choice {
            let node = first.parent(at).max(second.parent(at))?;
            return Some(Parting {
                node,
                searches: [second, first],
                difference: Difference::Branching,
            });
        }
        let (of_first, of_second) =
            (self.details(first, &[at]).pop()?, self.details(second, &[at]).pop()?);
        let ways =
            [([second, first], &of_second, &of_first), ([first, second], &of_first, &of_second)];
        let found = ways
            .iter()
            .find_map(|&(searches, own, other)| Some((searches, advantage(own, other, searches)?)));
        let (searches, difference) = found.unwrap_or(([second, first], Difference::Branching));
        Some(Parting { node: at, searches, difference })
    }
}

/// The first thing that a rule which the other search lacks did, and that the other did not.
fn advantage(
    own: &Detail,
    other: &Detail,
    [search, other_search]: [&Traced; 2],
) -> Option<Difference> {
    let steps =
        || own.steps.iter().filter(|step| !other_search.has_rule(search.word_of(step.rule)));
    let placed_by_other =
        |cell| other.steps.iter().flat_map(|step| &step.placed).any(|p| p.cell == cell);
    let deduction = steps().filter(|_| other.failure.is_none()).find_map(|step| {
        let rule = step.rule;
        let placed =
            step.placed.iter().filter(|placed| !placed_by_other(placed.cell)).find_map(|placed| {
                let unit = if rule == Reason::Rule(Rule::Naked) {
                    placed.was_only_candidate.then_some(None)
                } else {
                    placed.only_place_in.map(Some)
                };
                Some(Difference::Placed {
                    rule,
                    cell: placed.cell,
                    digit: placed.digit,
                    unit: unit?,
                })
            });
        let mut removed =
            step.removed.iter().map(|&(cell, digits)| (cell, digits & other.cells[cell]));
        placed.or(removed
            .find(|&(_, digits)| digits != 0)
            .map(|(cell, digits)| Difference::Removed { rule, cell, digits }))
    });
    let failure = own.failure.filter(|_| other.failure.is_none());
    deduction.or(failure.map(|failure| Difference::Failed {
        rule: steps().next_back().map(|step| step.rule),
        failure,
    }))
}

impl Traced {
    pub fn move_at(&self, node: usize) -> Move {
        let below = &self.tree.nodes[node + 1..node + self.sizes[node] as usize];
        Move {
            guess: below.iter().find_map(|node| node.choice.filter(|choice| choice.is_guess)),
            nodes_below: below.len() as u64,
            result: self.tree.nodes[node].result,
        }
    }
}
