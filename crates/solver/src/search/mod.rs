//! The search model: a branching and a set of rules fix a search tree, whatever the machine.
//! `docs/search-model.md` defines it. Its node counts never change.
//!
//! A 9×9 puzzle with no parts goes to the vector board, and any other to `general`. So does any variant that has
//! the word `general`, or a rule with no vector form.

mod braid_rating;
mod branch;
mod cause;
mod deep;
mod difficulty;
mod general;
mod name;
mod rescan;
mod rules;
mod state;
mod user;
mod vector;

pub use braid_rating::{BraidRater, BraidRating};
pub use branch::Branching;
pub use cause::{Cause, Claim};
pub use difficulty::{Difficulty, Grader};
pub use general::{Choice, Detail, GeneralSearch, Node, NodeResult, Step, Tree, trace};
pub use name::{Model, NameError};
pub use rules::{MAX_SIDE_FOR_TEMPLATES, Rule, RuleCounts, RuleSet};
pub use user::{Branch, Maker, Prune, Reason, UserBranching, UserCode, fault_in_alternatives};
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
    /// It is lent to whichever search is at work.
    user: Option<UserCode>,
}

impl Search {
    pub fn new(branching: Branching, rules: RuleSet) -> Self {
        let vector = rules.fits_vectors().then(|| VectorSearch::new(branching, rules));
        Self { branching, rules, vector, general: None, user: None }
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
        let lend = |ours: &mut Option<UserCode>, theirs: &mut UserCode| {
            if let Some(ours) = ours {
                ours.branching.iter_mut().for_each(UserBranching::clear);
                std::mem::swap(ours, theirs);
            }
        };
        if let Some(vector) = self.vector.as_mut().filter(|_| puzzle.kind().fits_board()) {
            lend(&mut self.user, &mut vector.user);
            let answer = match counts {
                Some(counts) => vector.count_rules(puzzle, limits, counts),
                None => vector.solve(puzzle, limits),
            };
            lend(&mut self.user, &mut vector.user);
            return answer;
        }

        let general =
            self.general.get_or_insert_with(|| GeneralSearch::new(self.branching, self.rules));
        lend(&mut self.user, general.user_code());
        let answer = general.search(puzzle, limits, counts.map(|counts| counts as _));
        lend(&mut self.user, general.user_code());
        answer
    }

    /// The longest braid that its latest search needed, which was on this puzzle.
    fn longest_braid(&self, puzzle: &Puzzle) -> usize {
        match self.vector.as_ref().filter(|_| puzzle.kind().fits_board()) {
            Some(vector) => vector.deep.longest_braid,
            None => self.general.as_ref().map_or(0, GeneralSearch::longest_braid),
        }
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
            Box::new(self.search(None))
        }
    }

    /// The user's code needs `singles`.
    pub fn search(self, user: Option<UserCode>) -> Search {
        let search = Search::new(self.branching, self.rules);
        Search { vector: search.vector.filter(|_| !self.general), user, ..search }
    }
}
