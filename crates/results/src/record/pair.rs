//! Two variants that a run compares.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};
use solver::search::{Branching, RuleSet};

use super::text;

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
        matches!(&self.change, Step::Switch(name) if name == super::NO_OP)
    }

    pub fn adds_rules(&self) -> bool {
        matches!(self.change, Step::AddRules(_) | Step::Switch(_))
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Step {
    /// One rule, or the rules of one alias.
    AddRules(RuleSet),
    Branch {
        from: Branching,
        to: Branching,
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
            Self::Branch { from, to } => write!(f, "branch {} to {}", from.word(), to.word()),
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
        let branchings =
            Branching::ALL.map(|from| Branching::ALL.map(|to| Self::Branch { from, to }));
        let mut all =
            [Self::Reference, Self::DropRescan].into_iter().chain(rules).chain(branchings.concat());
        all.find(|step| step.to_string() == text)
            .or_else(|| Some(Self::Switch(text.strip_prefix("add ")?.to_owned())))
            .or_else(|| Some(Self::Set(text.strip_prefix("set ")?.to_owned())))
            .ok_or_else(|| format!("`{text}` is no known change"))
    }
}
