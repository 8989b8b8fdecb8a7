//! `dokubench generate`.

use corpus::error::{Result, bail};
use harness::driver::in_parallel;
use solver::Stop;
use solver::generate::{Recipe, generate};
use solver::grid::{BoxShape, Kind, plain_lines};

use super::flags::{Threads, one_of};
use super::{Exit, console};

/// Print new puzzles. A kind and a seed always give the same ones
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  dokubench generate --kind hard -n 100 --seed 7 > hard.txt
  dokubench generate --size 16
  dokubench generate --pencilmarks")]
pub struct Args {
    /// What sort of puzzle
    #[arg(long = "kind", value_name = "KIND", default_value = "minimal", value_parser = one_of(&Recipe::ALL, |recipe| (recipe.name(), recipe.summary())))]
    recipe: Recipe,
    /// The side of the grid: 4 to 25, and not a prime [default: 9]
    #[arg(long, value_name = "N", value_parser = kind_of_side)]
    size: Option<Kind>,
    /// The rows and columns of a box, such as 3x2 [default: the squarest, and wider than high]
    #[arg(long = "box", value_name = "RxC")]
    boxes: Option<BoxShape>,
    /// Make 9x9 pencilmark puzzles, in which a clue rules out one candidate
    #[arg(long)]
    pencilmarks: bool,
    /// How many
    #[arg(short, value_name = "N", default_value_t = 10)]
    n: u64,
    /// Fixes every random choice
    #[arg(long, value_name = "S", default_value_t = 0)]
    seed: u64,
    #[command(flatten)]
    threads: Threads,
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

    fn puzzle_kind(&self) -> Result<Kind> {
        let kind = self.boxes.map(Kind::Givens).or(self.size).unwrap_or_default();
        match self.size.filter(|size| size.side() != kind.side()) {
            Some(size) => bail!("--box {} does not fit --size {}", kind.boxes(), size.side()),
            None if self.pencilmarks && !kind.is_classic() => bail!("a pencilmark puzzle is 9x9"),
            None => Ok(if self.pencilmarks { Kind::Pencilmarks } else { kind }),
        }
    }
}

fn kind_of_side(side: &str) -> Result<Kind, &'static str> {
    side.parse().ok().and_then(Kind::of_side).ok_or("a side is 4 to 25, and not a prime")
}
