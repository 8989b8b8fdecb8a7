//! `dokubench generate`.

use std::time::Duration;

use corpus::Selection;
use corpus::error::{Result, bail};
use corpus::words::grouped;
use harness::driver::{Adversary, in_parallel};
use results::record::{OnTimeout, Settings};
use solver::Stop;
use solver::generate::{Recipe, generate, has_grid};
use solver::grid::{BoxShape, Kind, MAX_SIDE_WITH_CAGES, Part, PartSet, plain_lines};

use super::config::Config;
use super::flags::{self, Threads, one_of};
use super::own::{OwnFlags, build_all};
use super::{Exit, console};

/// A search of ours stops here, so that one puzzle cannot take the whole budget.
const MAX_NODES_AGAINST: u64 = 100_000_000;

/// Print new puzzles. A kind and a seed always give the same ones
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  dokubench generate --kind hard -n 100 --seed 7 > hard.txt
  dokubench generate --kind hard --against 'lib:./mine.so#solve' --budget 30
  dokubench generate --size 16
  dokubench generate --constraints cages
  dokubench generate --pencilmarks")]
pub struct Args {
    /// What sort of puzzle
    #[arg(long = "kind", value_name = "KIND", default_value = "minimal", value_parser = one_of(&Recipe::ALL, |recipe| (recipe.name(), recipe.summary())))]
    recipe: Recipe,
    /// The side of the grid: 4 to 25; a prime needs --constraints regions [default: 9]
    #[arg(long, value_name = "N", value_parser = kind_of_side)]
    size: Option<Kind>,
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
    /// Fixes every random choice
    #[arg(long, value_name = "S", default_value_t = 0)]
    seed: u64,
    #[command(flatten)]
    threads: Threads,
    /// With --kind hard, search for the puzzles that cost this solver most; the result depends on the clock
    #[arg(long, value_name = "SOLVER")]
    against: Option<String>,
    /// How long that search goes on [default: 30]
    #[arg(long, value_name = "SECONDS", requires = "against", value_parser = flags::milliseconds)]
    budget: Option<u64>,
    #[command(flatten)]
    own: OwnFlags,
}

impl Args {
    pub fn run(self) -> Result<Exit> {
        let kind = self.puzzle_kind()?;
        if kind.side() < self.recipe.min_side() {
            let (name, side) = (self.recipe.name(), self.recipe.min_side());
            let why = match self.recipe {
                Recipe::Unsolvable => format!("singles refute an unsolvable {kind} puzzle"),
                _ => format!("no {kind} puzzle is {name}"),
            };
            bail!("{why}; --kind {name} needs a size of {side} or more");
        }
        if let Some(solver) = &self.against {
            return self.search_against(solver, kind);
        }
        let mut positions = 0..self.n;
        let next = |_: &()| Ok(positions.next());
        let line =
            |_: &mut (), position| plain_lines(&[generate(self.recipe, kind, self.seed, position)]);
        in_parallel(
            self.threads.count(),
            &Stop::default(),
            || (),
            next,
            line,
            &mut console::print,
        )?;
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

    fn puzzle_kind(&self) -> Result<Kind> {
        let kind = self.boxes.map(Kind::Givens).or(self.size).unwrap_or_default();
        let (parts, side) = (self.constraints.unwrap_or_default(), kind.side());
        if !kind.boxes().is_real() && !parts.has(Part::Regions) {
            bail!("a side of {side} is a prime, which has no boxes; add --constraints regions");
        } else if parts.has(Part::Cages) && side > MAX_SIDE_WITH_CAGES {
            bail!("cages are for sides up to {MAX_SIDE_WITH_CAGES}");
        } else if parts.has(Part::Windows) && side != 9 {
            bail!("windows are for 9x9 puzzles");
        } else if !has_grid(kind.with_parts(parts)) {
            bail!("no {side}x{side} grid was found that has {}; there may be none", parts.listed());
        }
        match self.size.filter(|size| size.side() != kind.side()) {
            Some(size) => bail!("--box {} does not fit --size {}", kind.boxes(), size.side()),
            None if self.pencilmarks && !kind.is_classic() => bail!("a pencilmark puzzle is 9x9"),
            None => Ok(if self.pencilmarks { Kind::Pencilmarks } else { kind.with_parts(parts) }),
        }
    }
}

fn kind_of_side(side: &str) -> Result<Kind, &'static str> {
    side.parse().ok().and_then(BoxShape::usual_or_rows).map(Kind::Givens).ok_or("a side is 4 to 25")
}
