//! How much reasoning a puzzle needs. It is the same for all isomorphs, which node counts are not.

use super::{Branching, Rule, RuleSet, Search};
use crate::grid::Puzzle;
use crate::{Limits, Solver};

/// Each level's name, and the rules that it adds to those before it.
const LEVELS: [(&str, &[Rule]); 10] = [
    ("naked", &[Rule::Naked]),
    ("hidden", &[Rule::Hidden]),
    ("locked", &[Rule::Pointing, Rule::Claiming]),
    ("pairs", &[Rule::NakedPair, Rule::HiddenPair]),
    ("triples", &[Rule::NakedTriple, Rule::HiddenTriple]),
    ("fish", &[Rule::XWing, Rule::Swordfish]),
    ("xy-wing", &[Rule::XyWing]),
    ("alldiff", &[Rule::Alldiff]),
    ("probe", &[Rule::Probe]),
    ("search", &[]),
];

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Difficulty(usize);

impl Difficulty {
    pub const EASIEST: Self = Self(0);
    pub const SEARCH: Self = Self(LEVELS.len() - 1);

    pub fn name(self) -> &'static str {
        LEVELS[self.0].0
    }

    pub fn names() -> impl Iterator<Item = &'static str> {
        LEVELS.iter().map(|&(name, _)| name)
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::names().position(|known| known == name).map(Self)
    }
}

/// A search for each level, with the rules of all up to it.
pub struct Grader(Vec<Search>);

impl Default for Grader {
    fn default() -> Self {
        let searches =
            LEVELS[..Difficulty::SEARCH.0].iter().scan(RuleSet::NONE, |rules, (_, more)| {
                *rules = *rules | RuleSet::of(more);
                Some(Search::new(Branching::First, *rules))
            });
        Self(searches.collect())
    }
}

impl Grader {
    /// The first level that solves or refutes it in one node.
    pub fn difficulty(&mut self, puzzle: &Puzzle) -> Difficulty {
        let root_only = Limits::default().with_max_nodes(1);
        let level =
            self.0.iter_mut().position(|search| !search.solve(puzzle, &root_only).is_capped());
        level.map_or(Difficulty::SEARCH, Difficulty)
    }
}
