//! `dokubench generate`.

use std::ffi::OsString;
use std::ops::RangeInclusive;
use std::time::Duration;

use corpus::Selection;
use corpus::error::{Result, bail};
use corpus::words::grouped;
use harness::driver::{Adversary, Generated, Generation};
use results::record::{OnTimeout, Settings};
use solver::Stop;
use solver::generate::Recipe;
use solver::grid::{BoxShape, Kind, PartSet, Symbols, plain_lines};
use solver::search::Difficulty;

use super::config::Config;
use super::flags::{self, Threads, one_of};
use super::own::{OwnFlags, build_all};
use super::stream::Stream;
use super::{Exit, console};

/// A search of ours stops here, so that one puzzle cannot take the whole budget.
const MAX_NODES_AGAINST: u64 = 100_000_000;

/// Print new puzzles. A kind and a seed always give the same ones
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  dokubench generate --kind hard -n 100 --seed 7 > hard.txt
  dokubench generate --kind hard --against 'lib:./mine.so#solve' --budget 30
  dokubench generate -n 500 --level pairs..probe --without train.csv --solutions > test.csv
  dokubench generate --size 16
  dokubench generate --constraints cages
  dokubench generate --pencilmarks")]
pub struct Args {
    /// What sort of puzzle
    #[arg(long = "kind", value_name = "KIND", default_value = "minimal", value_parser = one_of(&Recipe::ALL, |recipe| (recipe.name(), recipe.summary())))]
    recipe: Recipe,
    /// The side of the grid: 4 to 25; a prime needs --constraints regions [default: 9]
    #[arg(long, value_name = "N", value_parser = boxes_of_side)]
    size: Option<BoxShape>,
    /// The rows and columns of a box, such as 3x2 [default: the squarest, and wider than high]
    #[arg(long = "box", value_name = "RxC")]
    boxes: Option<BoxShape>,
    /// Make 9x9 pencilmark puzzles, in which a clue rules out one candidate
    #[arg(long)]
    pencilmarks: bool,
    /// Parts that every puzzle gets: regions, diagonal, windows, disjoint, units or cages
    #[arg(long, value_name = "A,B", conflicts_with = "pencilmarks")]
    constraints: Option<PartSet>,
    /// How many
    #[arg(short, value_name = "N", default_value_t = 10)]
    n: u64,
    /// Only puzzles of these levels, as `rate` gives them, and no two that are isomorphs
    #[arg(long, value_name = "A..B", value_parser = Difficulty::range)]
    level: Option<RangeInclusive<Difficulty>>,
    /// Only puzzles with no isomorph in this dataset, or among each other; repeatable
    #[arg(long, value_name = "DATASET")]
    without: Vec<OsString>,
    /// Write CSV, with the columns puzzle and solution
    #[arg(long)]
    solutions: bool,
    /// Fixes every random choice
    #[arg(long, value_name = "S", default_value_t = 0)]
    seed: u64,
    #[command(flatten)]
    threads: Threads,
    /// With --kind hard, search for the puzzles that cost this solver most; the result depends on the clock
    #[arg(long, value_name = "SOLVER", conflicts_with_all = ["level", "without", "solutions"])]
    against: Option<String>,
    /// How long that search goes on [default: 30]
    #[arg(long, value_name = "SECONDS", requires = "against", value_parser = flags::milliseconds)]
    budget: Option<u64>,
    #[command(flatten)]
    own: OwnFlags,
}

impl Args {
    pub fn run(self) -> Result<Exit> {
        let boxes = self.boxes.or(self.size).unwrap_or(BoxShape::CLASSIC);
        if let Some(size) = self.size.filter(|size| size.side() != boxes.side()) {
            bail!("--box {boxes} does not fit --size {}", size.side());
        }
        let kind =
            Generation::kind_of(boxes, self.constraints.unwrap_or_default(), self.pencilmarks)?;
        let reading = Settings { boxes: self.boxes, ..Settings::default() };
        let generation = Generation {
            recipe: self.recipe,
            kind,
            seed: self.seed,
            count: self.n,
            levels: self.level.clone(),
            without: Stream::banned(&self.without, &reading, self.threads.count())?,
            with_solutions: self.solutions,
        };
        generation.check()?;
        if let Some(solver) = &self.against {
            return self.search_against(solver, kind);
        } else if self.solutions {
            console::print("puzzle,solution\n")?;
        }
        let mut print = |Generated { puzzle, solution, .. }| {
            let solution =
                solution.map(|solution| Symbols::PLAIN.text(solution.digits())).unwrap_or_default();
            console::print(format!("{puzzle}{}{solution}\n", if self.solutions { "," } else { "" }))
        };
        if let Some(warning) = generation.run(self.threads.count(), &Stop::default(), &mut print)? {
            console::say("warning", &warning);
        }
        Ok(Exit::Done)
    }

    fn search_against(&self, solver: &str, kind: Kind) -> Result<Exit> {
        const MAX_PUZZLES: u64 = 10_000;
        if !matches!(self.recipe, Recipe::Hard) || self.n > MAX_PUZZLES {
            bail!("--against needs --kind hard, and makes at most 10,000 puzzles");
        }
        let variant = self.own.unvaried(&Config::load()?)?.parse(solver)?;
        let selection = Selection { seed: self.seed, ..Selection::default() };
        let settings = Settings {
            selection,
            max_nodes: MAX_NODES_AGAINST,
            on_timeout: OnTimeout::Capped,
            ..Settings::default()
        };
        variant.check_takes_kind("this search", kind)?;
        build_all([&variant], &Stop::default())?;
        variant.prepare(&[kind], settings.timeout(), &Stop::default())?;
        let (budget, threads) =
            (Duration::from_millis(self.budget.unwrap_or(30_000)), self.threads.count());
        let found = Adversary { variant: &variant, settings: &settings, kind, budget, threads }
            .search(self.n)?;
        console::print(plain_lines(&Vec::from_iter(
            found.iter().map(|costly| costly.puzzle.clone()),
        )))?;
        let (faulty, sound): (Vec<_>, Vec<_>) =
            found.iter().partition(|costly| costly.fault.is_some());
        for costly in &faulty {
            console::say(
                "error",
                &format!(
                    "{} on {}: {}",
                    variant.name,
                    costly.puzzle,
                    costly.fault.as_deref().unwrap_or_default()
                ),
            );
        }
        if let (Some(most), Some(least)) = (sound.first(), sound.last()) {
            let (name, [low, high]) = (&variant.name, [least.cost, most.cost].map(grouped));
            console::say(
                "note",
                &format!(
                    "each costs {name} {low} to {high} {}, and the costliest comes first",
                    most.unit
                ),
            );
        }
        Ok(if faulty.is_empty() { Exit::Done } else { Exit::Failed })
    }
}

fn boxes_of_side(side: &str) -> Result<BoxShape, &'static str> {
    side.parse().ok().and_then(BoxShape::usual_or_rows).ok_or("a side is 4 to 25")
}
