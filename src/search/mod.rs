//! The search model: a branching and a set of rules fix a search tree, whatever the machine.
//! `docs/search-model.md` defines it. Its node counts never change.

mod branch;
mod depth_first;
mod name;
mod rescan;
mod rules;
mod state;
#[cfg(test)]
mod tests;

pub use branch::Branching;
pub use depth_first::Search;
pub use name::{Model, NameError};
pub use rules::{Rule, RuleCounts, RuleSet};

use crate::solver::Solver;

impl Model {
    pub fn solver(self) -> Box<dyn Solver> {
        if self.rescan {
            Box::new(rescan::Rescan(self.branching))
        } else {
            Box::new(Search::new(self.branching, self.rules))
        }
    }
}
