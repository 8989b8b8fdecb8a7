//! Checking a solver's answers, and a user's pruning rules.

mod answers;
mod rules;

pub use answers::{AnswerChecker, MIN_NODES, Truth};
pub use rules::{Findings, PUZZLES_FILLED, RuleChecker, rule_tallies, serve_rule_checks};
