//! `dokubench generate`.

use std::ffi::OsString;
use std::ops::RangeInclusive;
use std::time::Duration;

use commands::Workload;
use commands::generate::costly::{self, costliest};
use commands::generate::{Generated, Options, generate, kind_of};
use messages::error::{Result, bail};
use messages::words::grouped;
use results::analysis::Metric;
use solver::generate::Recipe;
use solver::grid::{BoxShape, PartSet, Symbols};
use solver::search::Difficulty;

use super::config::Config;
use super::flags::{self, Threads, one_of};
use super::own::OwnFlags;
use super::terminal::Terminal;
use super::{Exit, console};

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
    pub fn run(self, terminal: &Terminal) -> Result<Exit> {
        let boxes = self.boxes.or(self.size).unwrap_or(BoxShape::CLASSIC);
        if let Some(size) = self.size.filter(|size| size.side() != boxes.side()) {
            bail!("--box {boxes} does not fit --size {}", size.side());
        }
        let (kind, count) =
            (kind_of(boxes, self.constraints.unwrap_or_default(), self.pencilmarks)?, self.n);
        let mut workload = Workload {
            datasets: self.without,
            threads: self.threads.count(),
            ..Workload::default()
        };
        (workload.settings.boxes, workload.settings.selection.seed) = (self.boxes, self.seed);
        if let Some(solver) = &self.against {
            if !matches!(self.recipe, Recipe::Hard) {
                bail!("--against needs --kind hard");
            }
            let variant = self.own.unvaried(&Config::load(terminal)?, terminal)?.parse(solver)?;
            let budget = Duration::from_millis(self.budget.unwrap_or(30_000));
            let options = costly::Options { workload, variant, kind, count, budget };
            return print_costliest(&options, terminal);
        }
        let mut header = if self.solutions { "puzzle,solution\n" } else { "" };
        let mut print = |Generated { puzzle, solution, .. }| {
            let solution =
                solution.map(|solution| Symbols::PLAIN.text(solution.digits())).unwrap_or_default();
            let (header, comma) =
                (std::mem::take(&mut header), if self.solutions { "," } else { "" });
            console::print(format!("{header}{puzzle}{comma}{solution}\n"))
        };
        let options = Options {
            recipe: self.recipe,
            kind,
            workload,
            count,
            levels: self.level,
            without: None,
            with_solutions: self.solutions,
        };
        generate(&options, &mut print, terminal)?;
        console::print(header).map(|()| Exit::Done)
    }
}

fn print_costliest(options: &costly::Options, terminal: &Terminal) -> Result<Exit> {
    let (found, name) = (costliest(options, terminal)?, &options.variant.name);
    console::print(String::from_iter(found.iter().map(|costly| format!("{}\n", costly.puzzle))))?;
    let (faulty, sound): (Vec<_>, Vec<_>) = found.iter().partition(|costly| costly.fault.is_some());
    for costly in &faulty {
        let fault = costly.fault.as_deref().unwrap_or_default();
        console::say("error", &format!("{name} on {}: {fault}", costly.puzzle));
    }
    if let (Some(most), Some(least)) = (sound.first(), sound.last()) {
        let [low, high] = [least.cost, most.cost].map(grouped);
        let unit = if most.unit == Metric::Time { "ns" } else { most.unit.name() };
        console::say(
            "note",
            &format!("each costs {name} {low} to {high} {unit}, and the costliest comes first"),
        );
    }
    Ok(if faulty.is_empty() { Exit::Done } else { Exit::Failed })
}

fn boxes_of_side(side: &str) -> Result<BoxShape, &'static str> {
    side.parse().ok().and_then(BoxShape::usual_or_rows).ok_or("a side is 4 to 25")
}
