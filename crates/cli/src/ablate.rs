//! `dokubench ablate`.

use commands::Observer;
use commands::run::{Lineup, Options};
use messages::error::Result;

use super::config::Config;
use super::run;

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
    pub run: run::Args,
}

impl Args {
    pub fn options(&self, typed: String, observer: &dyn Observer) -> Result<Options> {
        let config = Config::load(observer)?;
        let own = self.run.own.unvaried(&config, observer)?;
        let names_rules =
            !self.run.own.rules.is_empty() || self.base.is_some() || !self.rules.is_empty();
        let ablation = Lineup::Ablation { base: self.base.clone(), rules: self.rules.clone() };
        let lineup = if own.is_given() && !names_rules { Lineup::Switches } else { ablation };
        self.run.with_lineup(lineup, own, &config, typed)
    }
}
