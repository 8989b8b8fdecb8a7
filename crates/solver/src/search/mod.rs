//! The search model: a branching and a set of rules fix a search tree, whatever the machine.
//! `docs/search-model.md` defines it. Its node counts never change.
//!
//! A 9×9 puzzle with no parts goes to the vector board, and any other to `general`. So does any variant that has
//! the word `general`, or a rule with no vector form.

mod branch;
mod difficulty;
mod general;
mod name;
mod rescan;
mod rules;
mod state;
mod user;
mod vector;

pub use branch::Branching;
pub use difficulty::{Difficulty, Grader};
pub use general::{Choice, Detail, Failure, GeneralSearch, Node, NodeResult, Tree, trace};
pub use name::{Model, NameError};
pub use rules::{Rule, RuleCounts, RuleSet};
pub use user::{Prune, Reason, UserRules};
pub use vector::VectorSearch;

use crate::grid::Puzzle;
use crate::{Answer, Limits, Solver};

pub struct Search {
    branching: Branching,
    rules: RuleSet,
    /// `None` if every puzzle goes to the general search.
    vector: Option<VectorSearch>,
    /// It is made when a puzzle first needs it.
    general: Option<GeneralSearch>,
    /// They are lent to whichever search is at work.
    user_rules: UserRules,
}

impl Search {
    pub fn new(branching: Branching, rules: RuleSet) -> Self {
        let vector = rules.fits_vectors().then(|| VectorSearch::new(branching, rules));
        Self { branching, rules, vector, general: None, user_rules: Vec::new() }
    }

    /// Searches as `solve` does, but slower, adding what each of our rules does to `counts`.
    pub fn count_rules(&mut self, puzzle: &Puzzle, limits: &Limits, counts: &mut RuleCounts) {
        self.search(puzzle, limits, Some(counts));
    }

    #[inline(always)]
    fn search(
        &mut self,
        puzzle: &Puzzle,
        limits: &Limits,
        counts: Option<&mut RuleCounts>,
    ) -> Answer {
        if let Some(vector) = self.vector.as_mut().filter(|_| puzzle.kind().fits_board()) {
            std::mem::swap(&mut vector.user_rules, &mut self.user_rules);
            let answer = match counts {
                Some(counts) => vector.count_rules(puzzle, limits, counts),
                None => vector.solve(puzzle, limits),
            };
            std::mem::swap(&mut vector.user_rules, &mut self.user_rules);
            return answer;
        }

        let general =
            self.general.get_or_insert_with(|| GeneralSearch::new(self.branching, self.rules));
        std::mem::swap(general.user_rules(), &mut self.user_rules);
        let answer = general.search(puzzle, limits, counts.map(|counts| counts as _));
        std::mem::swap(general.user_rules(), &mut self.user_rules);
        answer
    }
}

impl Solver for Search {
    fn solve(&mut self, puzzle: &Puzzle, limits: &Limits) -> Answer {
        self.search(puzzle, limits, None)
    }
}

impl Model {
    pub fn solver(self) -> Box<dyn Solver> {
        if self.rescan {
            Box::new(rescan::Rescan(self.branching))
        } else {
            Box::new(self.search(Vec::new()))
        }
    }

    /// The user's rules need `singles`.
    pub fn search(self, user_rules: UserRules) -> Search {
        let search = Search::new(self.branching, self.rules);
        Search { vector: search.vector.filter(|_| !self.general), user_rules, ..search }
    }
}
