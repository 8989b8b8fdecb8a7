//! `dokubench explain`.

use std::ffi::OsString;
use std::path::PathBuf;

use clap::value_parser;
use commands::Workload;
use commands::explain::{Explained, Options, explain};
use messages::error::Result;
use results::record::Settings;
use solver::explain::MAX_NODES;

use super::flags::{Force, NotationFlags, milliseconds};
use super::own::RuleFlags;
use super::terminal::Terminal;
use super::{Exit, console};

/// Show how variants search one puzzle, and where they part
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  dokubench explain builtin:hard --index 3 -o trees.html
  dokubench explain 4.....8.5.3..........7......2.....6.....8.4......1.......6.3.7.5..2.....1.4...... -v mrv+singles -v mrv+singles+locked")]
pub struct Args {
    /// The puzzle itself, or a dataset
    #[arg(allow_hyphen_values = true)]
    puzzle: OsString,
    /// Which puzzle of the dataset, from 1
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..))]
    index: Option<u64>,
    /// A variant of the search model; repeatable [default: those of the suite `ladder`]
    #[arg(short, long = "variant", value_name = "[LABEL=]SPEC")]
    variants: Vec<String>,
    /// Write a page on which each node shows its grid; or, if FILE ends in .svg, just the trees
    #[arg(short, long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Write every node of every tree
    #[arg(long, value_name = "FILE")]
    json: Option<PathBuf>,
    #[command(flatten)]
    force: Force,
    /// Stop at N solutions [default: 2]
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..))]
    max_solutions: Option<u64>,
    /// The node cap for each variant, at most 5000000, which 0 also means [default: as for run]
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(..=MAX_NODES))]
    max_nodes: Option<u64>,
    /// How long a variant with braids, trials or code of your own may take
    #[arg(long, value_name = "SECONDS", default_value = "10", value_parser = milliseconds)]
    timeout: u64,
    #[command(flatten)]
    notation: NotationFlags,
    #[command(flatten)]
    rules: RuleFlags,
}

impl Args {
    pub fn run(self, terminal: &Terminal) -> Result<Exit> {
        let (own, mut variants) = (self.rules.alone()?, Vec::new());
        self.variants.iter().try_for_each(|text| own.parse(text)?.add_to(&mut variants))?;
        let workload = Workload {
            datasets: vec![self.puzzle],
            settings: Settings { timeout_ms: self.timeout, ..self.notation.settings() },
            max_solutions: self.max_solutions,
            max_nodes: self.max_nodes,
            force: self.force.force,
            ..Workload::default()
        };
        let options =
            Options { workload, index: self.index, variants, page: self.out, json: self.json };
        match explain(&options, terminal)? {
            Explained::Trees(trees) => {
                console::print_result(&pages::explain::terminal(&trees)).map(|()| Exit::Done)
            }
            Explained::Fault(fault) => {
                console::say("error", &fault);
                Ok(Exit::Failed)
            }
        }
    }
}
