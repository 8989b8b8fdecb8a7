//! Making many puzzles, and sifting them for a test set.

use std::collections::HashSet;
use std::ops::RangeInclusive;

use corpus::error::{Result, bail};
use corpus::words::{counted, grouped};
use solver::engines::Auto;
use solver::generate::{Recipe, generate, has_grid};
use solver::grid::{BoxShape, Kind, MAX_SIDE_WITH_CAGES, Part, PartSet, Puzzle, Solution};
use solver::search::{Difficulty, Grader};
use solver::{Limits, Solver, Stop};

use super::{Class, Classes, Classifier, Sink, in_parallel};

/// Above this side, two random puzzles are never isomorphs in practice.
const MAX_SIDE_WITH_REPEATS: usize = 6;

pub struct Generation {
    pub recipe: Recipe,
    pub kind: Kind,
    pub seed: u64,
    pub count: u64,
    /// With either of these two, no puzzle is an isomorph of an earlier one.
    pub levels: Option<RangeInclusive<Difficulty>>,
    pub without: Option<Classes>,
    pub with_solutions: bool,
}

pub struct Generated {
    pub puzzle: Puzzle,
    pub solution: Option<Solution>,
    class: Option<Class>,
}

struct Sieve<'a, S> {
    generation: &'a Generation,
    sink: &'a mut S,
    done: &'a Stop,
    seen: HashSet<Class>,
    kept: u64,
    repeats: u64,
    /// Since the last one that was kept: the puzzles of other levels, and those that were not new.
    misses: [u64; 2],
}

impl Generation {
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

    pub fn check(&self) -> Result<()> {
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
            _ if self.without.is_some() => Classifier::check("finding isomorphs", &[kind]),
            _ => Ok(()),
        }
    }

    /// It returns a warning if some puzzles repeat. If too few can be found, those are delivered, and then it is an error.
    pub fn run(
        &self,
        threads: usize,
        stop: &Stop,
        sink: &mut impl Sink<Generated>,
    ) -> Result<Option<String>> {
        self.check()?;
        let mut positions =
            0..if self.is_sifted() && self.count > 0 { u64::MAX } else { self.count };
        let work = |(grader, classifier, auto): &mut (Grader, Classifier, Auto), position| {
            let puzzle = generate(self.recipe, self.kind, self.seed, position);
            self.levels
                .as_ref()
                .is_none_or(|levels| levels.contains(&grader.difficulty(&puzzle)))
                .then(|| Generated {
                    class: (self.is_sifted() || self.kind.side() <= MAX_SIDE_WITH_REPEATS)
                        .then(|| classifier.class_of(&puzzle))
                        .flatten(),
                    solution: self
                        .with_solutions
                        .then(|| {
                            auto.solve(
                                &puzzle,
                                &Limits::default().with_max_solutions(1).with_stop(stop),
                            )
                            .solution
                        })
                        .flatten(),
                    puzzle,
                })
        };
        let mut sieve = Sieve {
            generation: self,
            sink,
            done: stop,
            seen: HashSet::new(),
            kept: 0,
            repeats: 0,
            misses: [0; 2],
        };
        in_parallel(threads, stop, Default::default, |_| Ok(positions.next()), work, &mut sieve)?;
        let repeats = format!(
            "{} of these {} repeat an earlier one, or are its isomorphs",
            grouped(sieve.repeats),
            grouped(self.count)
        );
        Ok((sieve.repeats > 0).then(|| {
            format!("{repeats}, as there are few {} puzzles; `--level ..` keeps every level, and drops the repeats", self.kind)
        }))
    }

    fn is_sifted(&self) -> bool {
        self.levels.is_some() || self.without.is_some()
    }

    /// How many puzzles in a row may be unfit. It is some seconds' worth.
    fn max_misses(&self) -> u64 {
        match self.kind {
            _ if matches!(self.recipe, Recipe::Hard) || self.kind.side() > 9 => 100,
            Kind::Givens(_) => 20_000,
            Kind::Pencilmarks | Kind::Constrained(..) => 2000,
        }
    }
}

impl<S: Sink<Generated>> Sink<Option<Generated>> for Sieve<'_, S> {
    fn accept(&mut self, generated: Option<Generated>) -> Result<()> {
        let generation = self.generation;
        let is_banned =
            |class| generation.without.as_ref().is_some_and(|banned| banned.contains_key(&class));
        let is_new = generated
            .as_ref()
            .and_then(|generated| generated.class)
            .is_none_or(|class| !is_banned(class) && self.seen.insert(class));
        match generated {
            Some(generated) if is_new || !generation.is_sifted() => {
                (self.kept, self.repeats, self.misses) =
                    (self.kept + 1, self.repeats + u64::from(!is_new), [0; 2]);
                self.sink.accept(generated)?;
            }
            unfit => self.misses[usize::from(unfit.is_some())] += 1,
        }
        let tries: u64 = self.misses.iter().sum();
        if self.kept == generation.count {
            self.done.request();
        } else if tries == generation.max_misses() {
            let why = match self.misses {
                [_, 0] => format!(
                    "that level is too rare among {} {} puzzles; another --kind may have more",
                    generation.recipe.name(),
                    generation.kind
                ),
                _ => format!(
                    "there are too few such {} puzzles that are new, and no isomorphs of one another",
                    generation.kind
                ),
            };
            bail!(
                "only {} of {} could be made, and {} more tries gave none: {why}",
                grouped(self.kept),
                counted(generation.count, "puzzle"),
                grouped(tries)
            );
        }
        Ok(())
    }

    fn tick(&mut self) -> Result<()> {
        self.sink.tick()
    }
}
