//! One puzzle under several variants of the model: their trees, and where they first part.

mod folding;
mod parting;

pub use folding::fold;
pub use parting::{Difference, Parting};

use crate::Limits;
use crate::grid::Puzzle;
use crate::search::{Detail, Maker, Model, NodeResult, Reason, Tree, UserCode, trace};

/// Of one tree. Every node is held in memory, at about 40 bytes.
pub const MAX_NODES: u64 = 5_000_000;

/// A rule or a branching of the user's, by its name. In a list, the branching is last.
pub type NamedCode = (String, Maker);

pub struct Explanation {
    pub puzzle: Puzzle,
    pub limits: Limits,
    pub searches: Vec<Traced>,
}

pub struct Traced {
    pub name: String,
    pub model: Model,
    pub user_code: Vec<NamedCode>,
    pub tree: Tree,
    /// By node: how many nodes its subtree has, itself included.
    pub sizes: Vec<u32>,
}

impl Explanation {
    pub fn new(
        puzzle: Puzzle,
        variants: Vec<(String, Model, Vec<NamedCode>)>,
        limits: Limits,
    ) -> Self {
        let traced = |(name, model, user_code): (_, _, Vec<NamedCode>)| {
            let (tree, _) = trace(model, made(&user_code), &puzzle, &limits, &[]);
            let mut sizes = vec![1; tree.nodes.len()];
            for (at, node) in tree.nodes.iter().enumerate().rev() {
                if let Some(choice) = node.choice {
                    sizes[choice.parent as usize] += sizes[at];
                }
            }
            Traced { name, model, user_code, tree, sizes }
        };
        let searches = variants.into_iter().map(traced).collect();
        Self { puzzle, limits, searches }
    }

    /// Searches again, as keeping the details of every node would take too much memory.
    pub fn details(&self, search: &Traced, nodes: &[usize]) -> Vec<Detail> {
        let enough = nodes.last().map_or(1, |&last| last as u64 + 1);
        trace(
            search.model,
            made(&search.user_code),
            &self.puzzle,
            &self.limits.clone().with_max_nodes(enough),
            nodes,
        )
        .1
    }
}

fn made(code: &[NamedCode]) -> UserCode {
    UserCode::made_by(code.iter().map(|(_, maker)| maker))
}

impl Traced {
    pub fn word_of(&self, reason: Reason) -> &str {
        match reason {
            Reason::Rule(rule) => rule.word(),
            Reason::User(at) => &self.user_code[usize::from(at)].0,
        }
    }

    /// A rule's name in a sentence, in the plural.
    pub fn phrase_of(&self, reason: Reason) -> String {
        match reason {
            Reason::Rule(rule) => rule.phrase().to_owned(),
            Reason::User(_) => format!("calls of {}", self.word_of(reason)),
        }
    }

    /// The names of the user's rules, and of their branching.
    pub fn user_names(&self) -> (Vec<&str>, Option<&str>) {
        let names = |wants_rules| {
            let all = self.user_code.iter();
            all.filter(move |(_, maker)| matches!(maker, Maker::Rule(_)) == wants_rules)
                .map(|(name, _)| name.as_str())
        };
        (names(true).collect(), names(false).next())
    }

    pub fn has_rule(&self, word: &str) -> bool {
        self.model.rules.iter().any(|rule| rule.word() == word)
            || self.user_code.iter().any(|(name, _)| name == word)
    }

    pub fn children(&self, node: usize) -> impl Iterator<Item = usize> {
        let end = node + self.sizes[node] as usize;
        let first = Some(node + 1).filter(move |&child| child < end);
        std::iter::successors(first, move |&child| {
            Some(child + self.sizes[child] as usize).filter(|&next| next < end)
        })
    }

    pub fn parent(&self, node: usize) -> Option<usize> {
        self.tree.nodes[node].choice.map(|choice| choice.parent as usize)
    }

    pub fn count(&self, result: NodeResult) -> u64 {
        self.tree.nodes.iter().filter(|node| node.result == result).count() as u64
    }

    /// From the first solution up to the root, if there is a solution.
    pub fn path_to_solution(&self) -> impl Iterator<Item = usize> {
        let solution = self.tree.nodes.iter().position(|node| node.result == NodeResult::Solution);
        std::iter::successors(solution, |&node| self.parent(node))
    }
}
