//! `dokubench ablate`.

use corpus::error::{Result, bail};
use harness::variant::design_ablation;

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
    /// The variant that the rules are added to [default: mrv+singles]
    #[arg(long, value_name = "VARIANT", conflicts_with_all = ["solver", "switches"])]
    base: Option<String>,
    /// The rules to credit; an alias counts as one [default: locked,naked-pair,hidden-pair,x-wing,xy-wing,probe, and any --rule]
    #[arg(long, value_name = "A,B,C", value_delimiter = ',', conflicts_with_all = ["solver", "switches"])]
    rules: Vec<String>,
    #[command(flatten)]
    run: run::Args,
}

const RULES: [&str; 6] = ["locked", "naked-pair", "hidden-pair", "x-wing", "xy-wing", "probe"];

impl Args {
    pub fn run(mut self) -> Result<Exit> {
        let config = self.run.fill_from_file()?;
        let (own, seed) = (self.run.own.unvaried(&config)?, self.run.seed());
        let design = if !own.is_given()
            || !self.run.own.rules.rules.is_empty()
            || self.base.is_some()
            || !self.rules.is_empty()
        {
            let rules = if self.rules.is_empty() {
                RULES
                    .into_iter()
                    .chain(own.rules.iter().map(|rule| rule.name.as_str()))
                    .map(String::from)
                    .collect()
            } else {
                self.rules
            };
            design_ablation(
                self.base.as_deref().unwrap_or("mrv+singles"),
                &rules,
                &own.rules,
                seed,
            )?
        } else if own.switches.is_empty() {
            bail!(
                "your solver has no switches to credit; name each as --switch NAME=TEXT, or credit our rules with --rules"
            );
        } else {
            own.ablation(seed)?
        };
        self.run.measure(design.into(), &own)
    }
}
