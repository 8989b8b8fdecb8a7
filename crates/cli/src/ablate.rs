//! `dokubench ablate`.

use corpus::error::{Result, bail};
use harness::variant::design_ablation;

use solver::grid::{Kind, Part, PartSet};
use solver::search::RuleSet;

use super::{Exit, run};

#[derive(clap::Args)]
#[group(id = "ablation")]
#[command(about = "Run every subset of some rules or switches, and credit each", long_about = None, after_help = "\
Up to 8 rules it is exact; beyond that it samples orders of adding them.

Examples:
  dokubench ablate builtin:hard
  dokubench ablate puzzles.txt --sample 2000 --base mrv --rules naked,hidden,pointing,claiming
  dokubench ablate puzzles.txt --build 'cc -O2 -shared -fPIC {switches} -o {out} s.c' \\
      --solver 'lib:{out}#solve' --switch hidden=-DHIDDEN --switch locked=-DLOCKED")]
pub struct Args {
    /// The variant that the rules are added to [default: mrv+singles; on killers also bounds, unless --rules names a rule for sums]
    #[arg(long, value_name = "VARIANT", conflicts_with_all = ["solver", "switches"])]
    base: Option<String>,
    /// The rules to credit; an alias counts as one [default: locked,naked-pair,hidden-pair,x-wing,xy-wing,probe, or others that fit the puzzles, and any --rule]
    #[arg(long, value_name = "A,B,C", value_delimiter = ',', conflicts_with_all = ["solver", "switches"])]
    rules: Vec<String>,
    #[command(flatten)]
    run: run::Args,
}

/// The rules that are credited unless others are named.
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

impl Args {
    pub fn run(mut self) -> Result<Exit> {
        let config = self.run.fill_from_file()?;
        let (own, seed) = (self.run.own.unvaried(&config)?, self.run.seed());
        let names_rules =
            !self.run.own.rules.rules.is_empty() || self.base.is_some() || !self.rules.is_empty();
        if own.is_given() && !names_rules {
            if own.switches.is_empty() {
                bail!(
                    "your solver has no switches to credit; name each as --switch NAME=TEXT, or credit our rules with --rules"
                );
            }
            let design = run::Design::from(own.ablation(seed)?);
            return self.run.measure(|_| Ok(design.clone()), &own);
        }
        let design = |kinds: &[Kind]| {
            let parts = kinds.iter().fold(PartSet::NONE, |all, kind| all.union(kind.parts()));
            let usual = usual_rules(parts)
                .iter()
                .copied()
                .chain(own.rules.iter().map(|rule| rule.name.as_str()));
            let rules = if self.rules.is_empty() {
                usual.map(String::from).collect()
            } else {
                self.rules.clone()
            };
            // With no rule that reads sums, nearly every killer is capped.
            let reads_sums = |word: &String| {
                RuleSet::from_word(word.trim())
                    .is_some_and(|rules| rules.overlaps(RuleSet::READING_SUMS))
            };
            let base = if parts.has(Part::Cages) && !self.rules.iter().any(reads_sums) {
                "mrv+singles+bounds"
            } else {
                "mrv+singles"
            };
            Ok(design_ablation(self.base.as_deref().unwrap_or(base), &rules, &own.rules, seed)?
                .into())
        };
        self.run.measure(design, &own)
    }
}
