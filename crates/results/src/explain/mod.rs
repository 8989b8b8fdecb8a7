//! One puzzle under several variants of the model: their trees, and where they first part.

mod folding;
mod json;
mod parting;
#[cfg(test)]
mod tests;

pub use folding::{Folded, fold};
pub use json::{result_name, write_json};
pub use parting::{Difference, Move, Parting};

use solver::Limits;
use solver::grid::Puzzle;
use solver::search::{Detail, Model, NodeResult, Prune, Reason, Tree, UserRules, trace};

/// Of one tree. Every node is held in memory, at about 40 bytes.
pub const MAX_NODES: u64 = 5_000_000;

/// A rule of the user's, with a way to make it.
pub type NamedRule = (String, Box<dyn Fn() -> Box<dyn Prune>>);

pub struct Explanation {
    pub puzzle: Puzzle,
    pub limits: Limits,
    pub searches: Vec<Traced>,
}

pub struct Traced {
    pub name: String,
    pub model: Model,
    pub user_rules: Vec<NamedRule>,
    pub tree: Tree,
    /// By node: how many nodes its subtree has, itself included.
    pub sizes: Vec<u32>,
}

impl Explanation {
    pub fn new(
        puzzle: Puzzle,
        variants: Vec<(String, Model, Vec<NamedRule>)>,
        limits: Limits,
    ) -> Self {
        let traced = |(name, model, user_rules): (_, _, Vec<NamedRule>)| {
            let (tree, _) = trace(model, made(&user_rules), &puzzle, &limits, &[]);
            let mut sizes = vec![1; tree.nodes.len()];
            for (at, node) in tree.nodes.iter().enumerate().rev() {
                if let Some(choice) = node.choice {
                    sizes[choice.parent as usize] += sizes[at];
                }
            }
            Traced { name, model, user_rules, tree, sizes }
        };
        let searches = variants.into_iter().map(traced).collect();
        Self { puzzle, limits, searches }
    }

    /// Searches again, as keeping the details of every node would take too much memory.
    pub fn details(&self, search: &Traced, nodes: &[usize]) -> Vec<Detail> {
        let enough = nodes.last().map_or(1, |&last| last as u64 + 1);
        trace(
            search.model,
            made(&search.user_rules),
            &self.puzzle,
            &self.limits.clone().with_max_nodes(enough),
            nodes,
        )
        .1
    }
}

fn made(rules: &[NamedRule]) -> UserRules {
    rules.iter().map(|(_, make)| make()).collect()
}

impl Traced {
    pub fn word_of(&self, reason: Reason) -> &str {
        match reason {
            Reason::Rule(rule) => rule.word(),
            Reason::User(at) => &self.user_rules[usize::from(at)].0,
        }
    }

    /// A rule's name in a sentence, in the plural.
    pub fn phrase_of(&self, reason: Reason) -> String {
        match reason {
            Reason::Rule(rule) => rule.phrase().to_owned(),
            Reason::User(_) => format!("calls of {}", self.word_of(reason)),
        }
    }

    pub fn has_rule(&self, word: &str) -> bool {
        self.model.rules.iter().any(|rule| rule.word() == word)
            || self.user_rules.iter().any(|(name, _)| name == word)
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
