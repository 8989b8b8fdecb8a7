//! The first node at which two searches differ, and why.

use crate::search::{Cause, Choice, Detail, Reason, Step};

use super::{Explanation, Traced};

pub struct Parting<'a> {
    pub node: usize,
    /// The search whose rule made the difference, or else the second, and then the other.
    pub searches: [&'a Traced; 2],
    pub difference: Difference,
}

pub enum Difference {
    /// It is cut down to one cell.
    Deduced(Step),
    Failed {
        rule: Option<Reason>,
        failure: Cause,
    },
    /// They have the same state, and branch in different places.
    Branching,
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
        |cell| other.steps.iter().flat_map(|step| &step.placed).any(|placed| placed.0 == cell);
    let deduction = steps().filter(|_| other.failure.is_none()).find_map(|step| {
        let placed = step.placed.iter().copied().find(|&(cell, _)| !placed_by_other(cell));
        let mut removed =
            step.removed.iter().map(|&(cell, digits)| (cell, digits & other.cells[cell]));
        let removed = removed.find(|&(_, digits)| digits != 0);
        (placed.is_some() || removed.is_some()).then(|| {
            let (placed, removed) = (Vec::from_iter(placed), Vec::from_iter(removed));
            Difference::Deduced(Step { placed, removed, ..step.clone() })
        })
    });
    let failure = own.failure.clone().filter(|_| other.failure.is_none());
    deduction.or(failure.map(|failure| Difference::Failed {
        rule: steps().next_back().map(|step| step.rule),
        failure,
    }))
}

impl Traced {
    /// The first guess below a node, which may come after forced choices, and the node that it leads to.
    pub fn first_guess_below(&self, node: usize) -> Option<(Choice, usize)> {
        (node + 1..node + self.sizes[node] as usize)
            .find_map(|at| Some((self.tree.nodes[at].choice.filter(|choice| choice.is_guess)?, at)))
    }
}
