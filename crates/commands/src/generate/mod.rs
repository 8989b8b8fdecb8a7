//! `generate`: making many puzzles, and sifting them for a test set.

pub mod costly;

use std::collections::HashSet;
use std::ops::RangeInclusive;

use harness::flow::{Sink, in_parallel};
use messages::error::{Result, bail};
use messages::words::{counted, grouped};
use solver::engines::Auto;
use solver::generate::{Recipe, has_grid};
use solver::grid::{BoxShape, Kind, MAX_SIDE_WITH_CAGES, Part, PartSet, Puzzle, Solution};
use solver::search::{Difficulty, Grader};
use solver::{Limits, Solver};

use crate::classes::{Class, Classes, Classifier, classes_in};
use crate::{Label, Observer, Workload};

/// Above this side, two random puzzles are never isomorphs in practice.
const MAX_SIDE_WITH_REPEATS: usize = 6;

pub struct Options {
    pub recipe: Recipe,
    pub kind: Kind,
    /// It gives the seed and the threads. No puzzle is an isomorph of one in its datasets.
    pub workload: Workload,
    pub count: u64,
    /// With these, or with any puzzles to avoid, no puzzle is an isomorph of an earlier one.
    pub levels: Option<RangeInclusive<Difficulty>>,
    /// Further puzzles to avoid.
    pub without: Option<Classes>,
    pub with_solutions: bool,
}

pub struct Generated {
    pub puzzle: Puzzle,
    pub solution: Option<Solution>,
    class: Option<Class>,
}

pub fn kind_of(boxes: BoxShape, parts: PartSet, has_pencilmarks: bool) -> Result<Kind> {
    let (kind, side) = (Kind::Givens(boxes).with_parts(parts), boxes.side());
    if has_pencilmarks && !kind.is_classic() {
        bail!("a pencilmark puzzle is 9x9, with no constraints");
    } else if !boxes.is_real() && !parts.has(Part::Regions) {
        bail!(
            "boxes need a side that is not a prime; for a side of {side}, add --constraints regions"
        );
    } else if parts.has(Part::Cages) && side > MAX_SIDE_WITH_CAGES {
        bail!("cages are for sides up to {MAX_SIDE_WITH_CAGES}");
    } else if parts.has(Part::Windows) && side != 9 {
        bail!("windows are for 9x9 puzzles");
    } else if !has_grid(kind) {
        bail!("no {side}x{side} grid was found that has {}; there may be none", parts.listed());
    }
    Ok(if has_pencilmarks { Kind::Pencilmarks } else { kind })
}

/// If too few puzzles can be found, those are delivered, and then it is an error.
pub fn generate(
    options: &Options,
    sink: &mut dyn Sink<Generated>,
    observer: &dyn Observer,
) -> Result<()> {
    options.check()?;
    let (&Options { recipe, kind, count, ref workload, .. }, stop) = (options, &observer.stop());
    let mut banned = classes_in(&workload.datasets, workload, &[kind], None, observer)?;
    banned.extend(options.without.iter().flatten());
    let positions = 0..if options.is_sifted() && count > 0 { u64::MAX } else { count };
    let needs_class = options.is_sifted() || kind.side() <= MAX_SIDE_WITH_REPEATS;
    let limits = Limits::default().with_max_solutions(1).with_stop(stop);
    let work = |(grader, classifier, auto): &mut (Grader, Classifier, Auto), position| {
        let puzzle =
            solver::generate::generate(recipe, kind, workload.settings.selection.seed, position);
        let levels = options.levels.as_ref();
        if levels.is_some_and(|levels| !levels.contains(&grader.difficulty(&puzzle))) {
            return None;
        }
        let class = needs_class.then(|| classifier.class_of(&puzzle)).flatten();
        let solution =
            options.with_solutions.then(|| auto.solve(&puzzle, &limits).solution).flatten();
        Some(Generated { puzzle, solution, class })
    };
    let (mut seen, mut kept, mut repeats) = (HashSet::<Class>::from_iter(banned.into_keys()), 0, 0);
    // Since the last one that was kept: the puzzles of other levels, and those that were not new.
    let mut misses = [0; 2];
    let mut sieve = |generated: Option<Generated>| {
        let class = generated.as_ref().and_then(|generated| generated.class);
        let is_new = class.is_none_or(|class| seen.insert(class));
        match generated {
            Some(generated) if is_new || !options.is_sifted() => {
                (kept, repeats, misses) = (kept + 1, repeats + u64::from(!is_new), [0; 2]);
                sink.accept(generated)?;
            }
            unfit => misses[usize::from(unfit.is_some())] += 1,
        }
        if kept == count {
            stop.request();
        }
        options.check_misses(kept, misses)
    };
    in_parallel(workload.threads(), stop, Default::default, positions, work, &mut sieve)?;
    if repeats > 0 {
        let (repeats, count) = (grouped(repeats), grouped(count));
        observer.tell(Label::Warning, &format!("{repeats} of these {count} repeat an earlier one, or are its isomorphs, as there are few {kind} puzzles; `--level ..` keeps every level, and drops the repeats"));
    }
    Ok(())
}

impl Options {
    fn check(&self) -> Result<()> {
        let (name, side, kind) = (self.recipe.name(), self.recipe.min_side(), self.kind);
        match self.recipe {
            Recipe::Unsolvable if kind.side() < side => bail!(
                "singles refute an unsolvable {kind} puzzle; --kind {name} needs a size of {side} or more"
            ),
            _ if kind.side() < side => {
                bail!("no {kind} puzzle is {name}; --kind {name} needs a size of {side} or more")
            }
            Recipe::Multi | Recipe::Unsolvable if self.levels.is_some() => {
                bail!("a level is for puzzles with one solution, which --kind {name} does not make")
            }
            _ if self.levels.as_ref().is_some_and(|levels| {
                !Difficulty::names()
                    .filter_map(Difficulty::named)
                    .any(|level| levels.contains(&level) && level.applies_to(kind))
            }) =>
            {
                bail!("no {kind} puzzle has that level, whose rules need other --constraints")
            }
            _ if self.avoids_some() => Classifier::check("finding isomorphs", &[kind]),
            _ => Ok(()),
        }
    }

    fn is_sifted(&self) -> bool {
        self.levels.is_some() || self.avoids_some()
    }

    fn avoids_some(&self) -> bool {
        self.without.is_some() || !self.workload.datasets.is_empty()
    }

    /// Only some seconds' worth of puzzles in a row may be unfit.
    fn check_misses(&self, kept: u64, [other_level, not_new]: [u64; 2]) -> Result<()> {
        let (name, kind, tries) = (self.recipe.name(), self.kind, other_level + not_new);
        let most = match kind {
            _ if matches!(self.recipe, Recipe::Hard) || kind.side() > 9 => 100,
            Kind::Givens(_) => 20_000,
            Kind::Pencilmarks | Kind::Constrained(..) => 2000,
        };
        let why = match not_new {
            _ if tries < most => return Ok(()),
            0 => format!(
                "that level is too rare among {name} {kind} puzzles; another --kind may have more"
            ),
            _ => format!(
                "there are too few such {kind} puzzles that are new, and no isomorphs of one another"
            ),
        };
        let (kept, count, tries) = (grouped(kept), counted(self.count, "puzzle"), grouped(tries));
        bail!("only {kept} of {count} could be made, and {tries} more tries gave none: {why}")
    }
}
