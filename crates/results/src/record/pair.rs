//! Two variants that a run compares.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};
use solver::search::RuleSet;

use super::text;

/// The name of the rule that does nothing, which shows what calling a rule costs.
pub const NO_OP: &str = "no-op";

/// Two variants, by position, and the change that leads from one to the other.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Pair {
    #[serde(with = "text")]
    pub change: Step,
    pub from: usize,
    pub to: usize,
}

/// A switch may have the name of one of our rules, and is read back as that rule.
impl PartialEq for Pair {
    fn eq(&self, other: &Self) -> bool {
        (self.from, self.to) == (other.from, other.to)
            && self.change.to_string() == other.change.to_string()
    }
}

impl Pair {
    /// Whether it shows what calling a rule costs.
    pub fn adds_no_op(&self) -> bool {
        matches!(&self.change, Step::Switch(name) if name == NO_OP)
    }

    pub fn adds_rules(&self) -> bool {
        matches!(self.change, Step::AddRules(_) | Step::Switch(_))
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Step {
    /// One rule, or the rules of one alias.
    AddRules(RuleSet),
    /// By their words, which may be the user's.
    Branch {
        from: String,
        to: String,
    },
    DropRescan,
    /// Turns on a switch of the user's solver, or adds a rule of theirs.
    Switch(String),
    /// Gives a setting of the user's solver another value, as `NAME=VALUE`.
    Set(String),
    /// The second variant is the run's reference, and may differ in anything.
    Reference,
}

/// As `run.json` and `payoff.csv` have it.
impl fmt::Display for Step {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::AddRules(rules) => write!(f, "add {}", rules.words().concat()),
            Self::Branch { from, to } => write!(f, "branch {from} to {to}"),
            Self::DropRescan => f.write_str("drop rescan"),
            Self::Switch(name) => write!(f, "add {name}"),
            Self::Set(setting) => write!(f, "set {setting}"),
            Self::Reference => f.write_str("reference"),
        }
    }
}

impl FromStr for Step {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let rules = RuleSet::vocabulary().map(|(_, rules)| Self::AddRules(rules));
        let branch = || {
            let (from, to) = text.strip_prefix("branch ")?.split_once(" to ")?;
            Some(Self::Branch { from: from.to_owned(), to: to.to_owned() })
        };
        let mut all = [Self::Reference, Self::DropRescan].into_iter().chain(rules);
        all.find(|step| step.to_string() == text)
            .or_else(branch)
            .or_else(|| Some(Self::Switch(text.strip_prefix("add ")?.to_owned())))
            .or_else(|| Some(Self::Set(text.strip_prefix("set ")?.to_owned())))
            .ok_or_else(|| format!("`{text}` is no known change"))
    }
}
