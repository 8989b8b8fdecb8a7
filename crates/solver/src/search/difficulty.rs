//! How much reasoning a puzzle needs. It is the same for all isomorphs, which node counts are not.

use std::collections::HashMap;
use std::ops::RangeInclusive;

use super::{Branching, Rule, RuleSet, Search};
use crate::grid::{Kind, Puzzle};
use crate::{Limits, Solver};

/// Each level's name, and the rules that it adds to those before it. A puzzle skips the rules that cannot help its kind.
const LEVELS: [(&str, &[Rule]); 15] = [
    ("naked", &[Rule::Naked]),
    ("hidden", &[Rule::Hidden]),
    ("combinations", &[Rule::Bounds, Rule::Combinations]),
    ("locked", &[Rule::Pointing, Rule::Claiming]),
    ("common-peers", &[Rule::CommonPeers, Rule::Required]),
    ("leftovers", &[Rule::Leftovers]),
    ("permutations", &[Rule::Permutations]),
    ("innies", &[Rule::Innies]),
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
    pub const SEARCH: Self = Self(LEVELS.len() - 1);

    pub fn name(self) -> &'static str {
        LEVELS[self.0].0
    }

    pub fn names() -> impl Iterator<Item = &'static str> {
        LEVELS.iter().map(|&(name, _)| name)
    }

    /// Reads `A..B`, of which either end may be left out, or one level.
    pub fn range(text: &str) -> Result<RangeInclusive<Self>, String> {
        let (low, high) = text.split_once("..").unwrap_or((text, text));
        let level = |name: &str, open: Self| match Self::named(name) {
            None if !name.is_empty() => Err(format!(
                "`{name}` is no level; they are {}",
                Vec::from_iter(Self::names()).join(", ")
            )),
            found => Ok(found.unwrap_or(open)),
        };
        let range = level(low, Self(0))?..=level(high, Self::SEARCH)?;
        if range.is_empty() {
            Err(format!("the easier level goes first: {high}..{low}"))
        } else {
            Ok(range)
        }
    }

    /// Whether a puzzle of this kind can have it.
    pub fn applies_to(self, kind: Kind) -> bool {
        self == Self::SEARCH || !RuleSet::of(LEVELS[self.0].1).fitted_to(kind).is_empty()
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::names().position(|known| known == name).map(Self)
    }
}

/// By kind, a search for each level that applies, with the rules of all up to it.
#[derive(Default)]
pub struct Grader(HashMap<Kind, Vec<(Difficulty, Search)>>);

impl Grader {
    /// The first level that solves or refutes it in one node.
    pub fn difficulty(&mut self, puzzle: &Puzzle) -> Difficulty {
        let root_only = Limits::default().with_max_nodes(1);
        let searches = self.0.entry(puzzle.kind()).or_insert_with_key(|&kind| searches_for(kind));
        let settling = searches.iter_mut().find_map(|(level, search)| {
            (!search.solve(puzzle, &root_only).is_capped()).then_some(*level)
        });
        settling.unwrap_or(Difficulty::SEARCH)
    }
}

fn searches_for(kind: Kind) -> Vec<(Difficulty, Search)> {
    let (mut rules, mut searches) = (RuleSet::NONE, Vec::new());
    for (level, (_, more)) in LEVELS.iter().enumerate() {
        let more = RuleSet::of(more).fitted_to(kind);
        rules = rules | more;
        if !more.is_empty() {
            searches.push((Difficulty(level), Search::new(Branching::First, rules)));
        }
    }
    searches
}
