//! `dokubench rate`.

use std::ffi::OsString;
use std::ops::RangeInclusive;

use clap::value_parser;
use corpus::error::Result;
use corpus::words::counted;
use harness::driver::{Classifier, Rater, Ratings, RatingsCsv};
use harness::variant::Variant;
use results::record::Settings;
use solver::search::Difficulty;

use super::flags::Threads;
use super::{Exit, console, stream};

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
    stream: stream::Args,
    /// Keep only the puzzles that have one solution and one of these levels, ends included; either end may be left out
    #[arg(long, value_name = "A..B", value_parser = Difficulty::range)]
    level: Option<RangeInclusive<Difficulty>>,
    /// Add `canonical`, the least line among all isomorphs
    #[arg(long)]
    canonical: bool,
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
    #[command(flatten)]
    threads: Threads,
}

impl Args {
    pub fn run(self) -> Result<Exit> {
        let named = self.variant.as_deref().map(Variant::built_in).transpose()?;
        let mut stream = self.stream.open()?;
        stream.check_single("rate")?;
        corpus::check_stdin_once(
            &[self.stream.input.datasets_or_stdin(), Vec::from_iter(self.seen_in.clone())].concat(),
        )?;
        let kinds = stream.kinds()?;
        if self.canonical || self.seen_in.is_some() {
            Classifier::check(if self.canonical { "--canonical" } else { "--seen-in" }, &kinds)?;
        }
        let seen_in = self.seen_in.map(|dataset| {
            let other = stream::Stream {
                keeps_rows: true,
                ..stream::Stream::whole(&[dataset], &stream.settings)?
            };
            other.check_single("--seen-in").and_then(|()| other.classes(self.threads.count()))
        });
        let variant =
            named.map_or_else(|| Variant::built_in(Ratings::usual_variant(&kinds)), Ok)?;
        variant.check_takes(&stream.sources, &kinds)?;

        let max_nodes = self.max_nodes.unwrap_or(Settings::default().fitted_to(&kinds).max_nodes);
        let ratings = Ratings {
            variant,
            limits: Settings {
                max_solutions: self.max_solutions,
                max_nodes,
                ..Settings::default()
            }
            .limits(),
            levels: self.level,
            seen_in: seen_in.transpose()?,
            canonical: self.canonical,
            isomorphs: stream.settings.selection.isomorphs.take(),
            seed: stream.settings.selection.seed,
        };
        stream.keeps_rows = true;
        let mut csv = RatingsCsv::new(&ratings, stream.sources[0].location());
        let print = |rated| console::print(csv.text(rated)?);
        stream.feed().run(
            self.threads.count(),
            || Rater::new(&ratings),
            &mut stream.sink(print)?,
        )?;
        if csv.improper > 0 {
            console::say(
                "warning",
                &format!(
                    "--level left out {} with no solution or several; without it, every row is kept",
                    counted(csv.improper, "puzzle")
                ),
            );
        }
        if csv.capped > 0 {
            let puzzles = counted(csv.capped, "puzzle");
            console::say(
                "note",
                &format!(
                    "nodes and guesses are empty for {puzzles} that reached the node cap, and solutions too if it could not be counted within it; --max-nodes 0 lifts it"
                ),
            );
        }
        Ok(Exit::Done)
    }
}
