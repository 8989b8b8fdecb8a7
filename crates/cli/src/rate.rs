//! `dokubench rate`.

use std::ffi::OsString;
use std::ops::RangeInclusive;

use clap::value_parser;
use commands::rate::{Options, rate};
use harness::variant::Variant;
use messages::error::Result;
use solver::search::Difficulty;

use super::Exit;
use super::console::Output;
use super::flags::{StreamFlags, milliseconds};
use super::terminal::Terminal;

/// Write CSV with each puzzle's clues, solutions, level, nodes and guesses
#[derive(clap::Args)]
#[command(after_help = "\
A table keeps its own columns. With no dataset it reads standard input. Here --isomorphs K keeps one
row for each puzzle, with the geometric mean of K isomorphs' counts.

The levels are naked, hidden, locked, pairs, triples, fish, xy-wing, alldiff, probe and search.
Killers, jigsaws and extra units also have combinations, just before locked, and after it
common-peers, leftovers, permutations and innies.

Examples:
  dokubench rate kaggle.csv > rated.csv
  dokubench rate puzzles.txt --level pairs..probe --canonical
  dokubench rate test.csv --seen-in train.csv")]
pub struct Args {
    #[command(flatten)]
    stream: StreamFlags,
    /// Keep only the puzzles that have one solution and one of these levels, ends included; either end may be left out
    #[arg(long, value_name = "A..B", value_parser = Difficulty::range)]
    level: Option<RangeInclusive<Difficulty>>,
    /// Add `canonical`, the least line among all isomorphs
    #[arg(long)]
    canonical: bool,
    /// Add `braid` and `trial_depth`: Berthier's B rating, and how deep trials must go
    #[arg(long)]
    braids: bool,
    /// Add `seen_in`, the line of an isomorph in this dataset, such as a training set
    #[arg(long, value_name = "DATASET")]
    seen_in: Option<OsString>,
    /// Whose nodes and guesses [default: mrv+singles+locked; with cages, also the rules for sums; above 9x9, with degree and alldiff]
    #[arg(short, long, value_name = "SPEC")]
    variant: Option<String>,
    /// Stop at N solutions
    #[arg(long, value_name = "N", default_value_t = 2, value_parser = value_parser!(u64).range(1..))]
    max_solutions: u64,
    /// The node cap, past which nodes and guesses stay empty; 0 is none [default: as for run]
    #[arg(long, value_name = "N")]
    max_nodes: Option<u64>,
    /// How long braids and trials may take over one puzzle
    #[arg(long, value_name = "SECONDS", default_value = "60", value_parser = milliseconds)]
    timeout: u64,
}

impl Args {
    pub fn run(self, terminal: &Terminal) -> Result<Exit> {
        let (variant, mut stream) =
            (self.variant.as_deref().map(Variant::built_in).transpose()?, self.stream.options());
        (stream.workload.max_solutions, stream.workload.max_nodes) =
            (Some(self.max_solutions), self.max_nodes);
        stream.workload.settings.timeout_ms = self.timeout;
        let options = Options {
            stream,
            variant,
            levels: self.level,
            canonical: self.canonical,
            braids: self.braids,
            seen_in: self.seen_in,
        };
        rate(&options, &mut Output, terminal).map(|()| Exit::Done)
    }
}
