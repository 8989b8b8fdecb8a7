//! `dokubench ablate`.

use corpus::error::Result;
use harness::variant::design_ablation;

use super::{Exit, run};

#[derive(clap::Args)]
#[group(id = "ablation")]
#[command(about = "Run every subset of some rules, and credit each rule", long_about = None, after_help = "\
Up to 8 rules it is exact; beyond that it samples orders of adding them.

Examples:
  dokubench ablate builtin:hard
  dokubench ablate puzzles.txt --sample 2000 --base mrv --rules naked,hidden,pointing,claiming")]
pub struct Args {
    /// The variant that the rules are added to
    #[arg(long, value_name = "VARIANT", default_value = "mrv+singles")]
    base: String,
    /// The rules to credit; an alias counts as one
    #[arg(
        long,
        value_name = "A,B,C",
        value_delimiter = ',',
        default_value = "locked,naked-pair,hidden-pair,x-wing,xy-wing,probe"
    )]
    rules: Vec<String>,
    #[command(flatten)]
    run: run::Args,
}

impl Args {
    pub fn run(self) -> Result<Exit> {
        let seed = self.run.input.settings().selection.seed;
        let (variants, ablation) = design_ablation(&self.base, &self.rules, seed)?;
        self.run.measure(variants, Some(ablation))
    }
}
