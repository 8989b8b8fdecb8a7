//! The search model: a branching and a set of rules fix a search tree, whatever the machine.
//! `docs/search-model.md` defines it. Its node counts never change.
//!
//! A 9×9 puzzle goes to the vector board, and any other to `general`.

mod branch;
mod difficulty;
mod general;
mod name;
mod rescan;
mod rules;
mod state;
mod vector;

pub use branch::Branching;
pub use difficulty::{Difficulty, Grader};
pub use general::{Choice, Detail, Failure, GeneralSearch, Node, NodeResult, Tree, trace};
pub use name::{Model, NameError};
pub use rules::{Rule, RuleCounts, RuleSet};
pub use vector::VectorSearch;

use crate::grid::Puzzle;
use crate::{Answer, Limits, Solver};

pub struct Search {
    branching: Branching,
    rules: RuleSet,
    vector: VectorSearch,
    /// For the layout of the latest puzzle that was not 9×9.
    general: Option<GeneralSearch>,
}

impl Search {
    pub fn new(branching: Branching, rules: RuleSet) -> Self {
        Self { branching, rules, vector: VectorSearch::new(branching, rules), general: None }
    }

    /// Searches as `solve` does, but slower, adding what each rule does to `counts`.
    pub fn count_rules(&mut self, puzzle: &Puzzle, limits: &Limits, counts: &mut RuleCounts) {
        match puzzle.side() {
            9 => self.vector.count_rules(puzzle, limits, counts),
            _ => drop(self.general_for(puzzle).search(puzzle, limits, Some(counts))),
        }
    }

    fn general_for(&mut self, puzzle: &Puzzle) -> &mut GeneralSearch {
        let layout = puzzle.layout();
        self.general.take_if(|general| general.layout().boxes != layout.boxes);
        self.general.get_or_insert_with(|| GeneralSearch::new(self.branching, self.rules, layout))
    }
}

impl Solver for Search {
    fn solve(&mut self, puzzle: &Puzzle, limits: &Limits) -> Answer {
        match puzzle.side() {
            9 => self.vector.solve(puzzle, limits),
            _ => self.general_for(puzzle).search(puzzle, limits, None),
        }
    }
}

impl Model {
    pub fn solver(self) -> Box<dyn Solver> {
        if self.rescan {
            Box::new(rescan::Rescan(self.branching))
        } else {
            Box::new(Search::new(self.branching, self.rules))
        }
    }
}
