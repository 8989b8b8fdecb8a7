//! A variant of the model as data, and its name.

use std::fmt;
use std::str::FromStr;

use super::{Branching, RuleSet};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Model {
    pub branching: Branching,
    pub rules: RuleSet,
    pub rescan: bool,
    /// Whether 9×9 puzzles too go to the general search. It changes time only.
    pub general: bool,
}

#[derive(Debug, PartialEq, Eq)]
pub enum NameError {
    NoBranching(String),
    NoRule(String),
    TwoBranchings(&'static str, &'static str),
    Rescan,
    NeedsSingles { rule: &'static str, instead: Model },
}

impl fmt::Display for NameError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::NoBranching(word) => write!(f, "`{word}` is not a branching"),
            Self::NoRule(word) if word.starts_with("braid") => {
                write!(
                    f,
                    "`{word}` is not a rule; braids go from `braid-2` to `braid-30`, and `locked` is `braid-1`"
                )
            }
            Self::NoRule(word) => write!(f, "`{word}` is not a rule"),
            Self::TwoBranchings("mrv", "degree") | Self::TwoBranchings("degree", "mrv") => {
                write!(
                    f,
                    "`degree` is `mrv` with the degree heuristic for ties: type `degree` alone"
                )
            }
            Self::TwoBranchings(a, b) => write!(f, "it has two branchings, `{a}` and `{b}`"),
            Self::Rescan => {
                write!(f, "`rescan` goes with no rule: type `first+rescan` or `mrv+rescan`")
            }
            Self::NeedsSingles { rule, instead } => {
                write!(f, "`{rule}` needs `singles`: type `{instead}`")
            }
        }
    }
}

impl Model {
    pub const RESCAN: &str = "rescan";
    pub const GENERAL: &str = "general";

    /// This variant with more rules, if the result is allowed.
    pub fn with(self, rules: RuleSet) -> Result<Self, NameError> {
        let model = Self { rules: self.rules | rules, ..self };
        let plain = matches!(model.branching, Branching::First | Branching::Mrv);
        if model.rescan && !(plain && model.rules.is_empty()) {
            return Err(NameError::Rescan);
        }
        match model.rules.advanced().iter().next() {
            Some(rule) if !model.rules.includes(RuleSet::SINGLES) => {
                let instead = Self { rules: model.rules | RuleSet::SINGLES, ..model };
                Err(NameError::NeedsSingles { rule: rule.word(), instead })
            }
            _ => Ok(model),
        }
    }
}

impl FromStr for Model {
    type Err = NameError;

    fn from_str(name: &str) -> Result<Self, NameError> {
        let mut words = name.split('+');
        let first = words.next().unwrap_or_default();
        let branching =
            Branching::named(first).ok_or_else(|| NameError::NoBranching(first.into()))?;
        let mut model = Self { branching, rules: RuleSet::NONE, rescan: false, general: false };
        for word in words.filter(|&word| word != first) {
            if let Some(rules) = RuleSet::from_word(word) {
                model.rules = model.rules | rules;
            } else if word == Self::RESCAN {
                model.rescan = true;
            } else if word == Self::GENERAL {
                model.general = true;
            } else if let Some(second) = Branching::named(word) {
                return Err(NameError::TwoBranchings(branching.word(), second.word()));
            } else {
                return Err(NameError::NoRule(word.into()));
            }
        }
        model.with(RuleSet::NONE)
    }
}

/// The canonical name.
impl fmt::Display for Model {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let mut words = vec![self.branching.word()];
        words.extend(self.rules.words());
        words.extend(self.rescan.then_some(Self::RESCAN));
        words.extend(self.general.then_some(Self::GENERAL));
        f.write_str(&words.join("+"))
    }
}
