//! `dokubench rate`.

use std::ops::RangeInclusive;

use clap::value_parser;
use corpus::error::{Result, bail};
use corpus::words::{counted, listed};
use harness::driver::{Rater, Ratings, RatingsCsv};
use harness::variant::Variant;
use results::record::Settings;
use solver::grid::Part;
use solver::search::Difficulty;

use super::flags::Threads;
use super::{Exit, console, stream};

/// Write CSV with each puzzle's clues, solutions, level, nodes and guesses
#[derive(clap::Args)]
#[command(after_help = "\
A table keeps its own columns. With no dataset it reads standard input. Here --isomorphs K keeps one
row for each puzzle, with the geometric mean of K isomorphs' counts.

The levels are naked, hidden, locked, pairs, triples, fish, xy-wing, alldiff, probe and search.
Killers, jigsaws and extra units also have combinations, just before locked, and after it common-peers,
leftovers, permutations and innies.

Examples:
  dokubench rate kaggle.csv > rated.csv
  dokubench rate puzzles.txt --level pairs..probe --canonical")]
pub struct Args {
    #[command(flatten)]
    stream: stream::Args,
    /// Keep only the puzzles of these levels, ends included; either end may be left out
    #[arg(long, value_name = "A..B", value_parser = levels)]
    level: Option<RangeInclusive<Difficulty>>,
    /// Add `canonical`, the least line among all isomorphs
    #[arg(long)]
    canonical: bool,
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
        if stream.sources.len() > 1 {
            bail!(
                "rate takes one dataset, and this is {}; --pool reads a folder or zip file as one",
                stream.sources.len()
            );
        }
        let kinds = stream.kinds()?;
        if self.canonical {
            stream::check_canonical("--canonical", &kinds)?;
        }
        let default = if kinds[0].parts().has(Part::Cages) {
            "mrv+singles+locked+bounds+combinations+required+innies"
        } else if kinds[0].side() <= 9 {
            "mrv+singles+locked"
        } else {
            "degree+singles+locked+alldiff"
        };
        let variant = named.map_or_else(|| Variant::built_in(default), Ok)?;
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
            levels: self.level.unwrap_or(Difficulty::EASIEST..=Difficulty::SEARCH),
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

fn levels(text: &str) -> Result<RangeInclusive<Difficulty>, String> {
    let (low, high) = text.split_once("..").unwrap_or((text, text));
    let level = |name: &str, open: Difficulty| match Difficulty::named(name) {
        None if !name.is_empty() => {
            Err(format!("`{name}` is no level; they are {}", listed(Difficulty::names())))
        }
        found => Ok(found.unwrap_or(open)),
    };
    let range = level(low, Difficulty::EASIEST)?..=level(high, Difficulty::SEARCH)?;
    if range.is_empty() {
        Err(format!("the easier level goes first: {high}..{low}"))
    } else {
        Ok(range)
    }
}
