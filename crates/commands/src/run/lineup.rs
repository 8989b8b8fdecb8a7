//! Which variants a run starts with.

use harness::recording::Plan;
use harness::variant::{OwnSolver, design_ablation};
use messages::error::{Result, bail};
use results::record::Role;
use solver::grid::{Kind, Part, PartSet};
use solver::search::RuleSet;

/// A rule or a branching of the user's is measured with these, unless they name the variants.
const USUAL_RULES: &str = "singles+locked";

/// The variants that come before any suite, and before those that are named.
#[derive(Clone, Default)]
pub enum Lineup {
    #[default]
    Nothing,
    /// The user's solver, with each mix of its settings.
    OwnSolver,
    /// The user's solver, with each subset of its switches.
    Switches,
    /// A usual variant alone, and with each of the user's rules and branchings.
    EachUserFunction,
    /// A base with each subset of some rules. Whichever is not given is chosen to suit the puzzles.
    Ablation { base: Option<String>, rules: Vec<String> },
}

impl Lineup {
    /// A plan that has only the variants, and how they relate.
    pub(super) fn design(&self, own: &OwnSolver, kinds: &[Kind], seed: u64) -> Result<Plan> {
        let plain = |variants| Plan { variants, ..Plan::default() };
        let ablation = |(variants, ablation)| Plan { ablation: Some(ablation), ..plain(variants) };
        Ok(match self {
            Self::Nothing => Plan::default(),
            Self::OwnSolver if own.mixes.count() > 1 => {
                Plan { mixes: own.mixes.clone(), ..plain(own.every_mix()?) }
            }
            Self::OwnSolver => plain(vec![own.whole()?]),
            Self::Switches if own.switches.is_empty() => bail!(
                "your solver has no switches to credit; name each as --switch NAME=TEXT, or credit our rules with --rules"
            ),
            Self::Switches => ablation(own.ablation(seed)?),
            Self::EachUserFunction => {
                let with_rule =
                    own.names(Role::Rule).map(|rule| format!("mrv+{USUAL_RULES}+{rule}"));
                let branchings = ["mrv"].into_iter().chain(own.names(Role::Branching));
                let names = branchings.map(|word| format!("{word}+{USUAL_RULES}")).chain(with_rule);
                plain(names.map(|name| own.parse(&name)).collect::<Result<_>>()?)
            }
            Self::Ablation { base, rules } => {
                let parts = kinds.iter().fold(PartSet::NONE, |all, kind| all.union(kind.parts()));
                let usual = usual_rules(parts).iter().copied().chain(own.names(Role::Rule));
                let words = if rules.is_empty() {
                    usual.map(String::from).collect()
                } else {
                    rules.clone()
                };
                let base = base.as_deref().unwrap_or(usual_base(parts, rules));
                ablation(design_ablation(base, &words, &own.functions, seed)?)
            }
        })
    }
}

fn usual_rules(parts: PartSet) -> &'static [&'static str] {
    match parts {
        _ if parts.has(Part::Cages) => {
            &["locked", "combinations", "permutations", "required", "innies"]
        }
        _ if parts.has(Part::Regions) => {
            &["locked", "common-peers", "leftovers", "alldiff", "probe"]
        }
        PartSet::NONE => &["locked", "naked-pair", "hidden-pair", "x-wing", "xy-wing", "probe"],
        _ => &["locked", "common-peers", "hidden-pair", "alldiff", "probe"],
    }
}

/// With no rule that reads sums, nearly every killer is capped.
fn usual_base(parts: PartSet, rules: &[String]) -> &'static str {
    let reads_sums = |word: &String| {
        RuleSet::from_word(word.trim()).is_some_and(|rules| rules.overlaps(RuleSet::READING_SUMS))
    };
    if parts.has(Part::Cages) && !rules.iter().any(reads_sums) {
        "mrv+singles+bounds"
    } else {
        "mrv+singles"
    }
}
