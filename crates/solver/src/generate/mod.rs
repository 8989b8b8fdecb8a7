//! New puzzles. Each depends on its recipe, its kind, the seed and its position alone: every choice is
//! seeded, and every judgement is a solution count or a node count of the model, which never change.

mod clues;
mod hard;
mod parts;
mod trivial;

use crate::engines::Auto;
use crate::grid::{Kind, Puzzle};
use crate::random::{Purpose, Rng};
use crate::search::{Branching, Rule, RuleSet, Search};
use crate::{Limits, Solver};
use clues::{any_position, has_clue, set_random_clue, without_clue};

pub use trivial::has_grid;

/// Above this side, or above 9 with parts, proving a puzzle minimal can take days. A clue then stays if `strong` cannot do
/// without it in `NODES_FOR_PROOF`.
const LARGEST_MINIMAL: usize = 16;
const NODES_FOR_PROOF: u64 = 1000;

#[derive(Clone, Copy, Debug)]
pub enum Recipe {
    Easy,
    Minimal,
    Hard,
    Multi,
    Unsolvable,
}

impl Recipe {
    pub const ALL: [Self; 5] =
        [Self::Easy, Self::Minimal, Self::Hard, Self::Multi, Self::Unsolvable];

    pub fn name(self) -> &'static str {
        match self {
            Self::Easy => "easy",
            Self::Minimal => "minimal",
            Self::Hard => "hard",
            Self::Multi => "multi",
            Self::Unsolvable => "unsolvable",
        }
    }

    pub fn summary(self) -> &'static str {
        match self {
            Self::Easy => "Singles suffice",
            Self::Minimal => {
                "One solution, and no clue can go (above 16x16, or 9x9 with --constraints: none that a short search can do without)"
            }
            Self::Hard => "One solution, and searched for to cost many nodes",
            Self::Multi => "Two or more solutions",
            Self::Unsolvable => "No solution, though no two givens clash",
        }
    }

    /// Smaller grids have no such puzzles, so the search for one would never end.
    pub fn min_side(self) -> usize {
        match self {
            Self::Hard => 9,
            Self::Unsolvable => 6,
            Self::Easy | Self::Minimal | Self::Multi => 4,
        }
    }
}

struct Generator {
    kind: Kind,
    rng: Rng,
    counter: Auto,
    singles: Search,
    locked: Search,
    degree: Search,
    strong: Search,
}

/// The kind must pass `has_grid`.
pub fn generate(recipe: Recipe, kind: Kind, seed: u64, position: u64) -> Puzzle {
    let stream = recipe as u64 + if kind.is_classic() { 0 } else { (kind.width() as u64) << 8 };
    let mut generator = Generator::new(kind, Rng::new(Purpose::Generate, seed, [stream, position]));
    let has_parts = !kind.parts().is_empty();
    match recipe {
        Recipe::Easy => generator.easy(),
        Recipe::Minimal => generator.minimal(),
        Recipe::Hard if has_parts => generator.hard_with_parts(),
        Recipe::Multi if has_parts => generator.multi_with_parts(),
        Recipe::Unsolvable if has_parts => generator.unsolvable_with_parts(),
        Recipe::Hard => generator.hard(),
        Recipe::Multi => generator.multi(),
        Recipe::Unsolvable => generator.unsolvable(),
    }
}

/// A minimal puzzle that differs a little from one with one solution, if a few tries find any.
pub fn neighbour(puzzle: &Puzzle, rng: &mut Rng) -> Option<Puzzle> {
    const TRIES: usize = 20;
    let own = Rng::new(Purpose::Generate, rng.below(usize::MAX) as u64, [u64::MAX, 0]);
    let mut generator = Generator::new(puzzle.kind(), own);
    (0..TRIES).filter(|_| puzzle.clues() > 0).find_map(|_| generator.swap_a_clue(puzzle))
}

/// Less one clue, or if it has none, less one cage.
fn loosened(puzzle: &Puzzle, rng: &mut Rng) -> Puzzle {
    if puzzle.clues() > 0 {
        return without_clue(puzzle, any_position(puzzle, true, rng));
    }
    let mut parts = puzzle.parts().clone();
    if !parts.cages.is_empty() {
        parts.cages.remove(rng.below(parts.cages.len()));
    }
    puzzle.with_parts(parts).expect("fewer cages are valid too")
}

/// With a few clues dropped, and perhaps one changed. It may have any number of solutions.
pub fn spoiled(puzzle: &Puzzle, rng: &mut Rng) -> Puzzle {
    let mut spoiled = puzzle.clone();
    for _ in 0..(1 + rng.below(3)).min(puzzle.clues() + puzzle.parts().cages.len()) {
        spoiled = loosened(&spoiled, rng);
    }
    if rng.below(2) == 0 {
        let at = any_position(&spoiled, false, rng);
        set_random_clue(&mut spoiled, at, rng);
    }
    spoiled
}

impl Generator {
    fn new(kind: Kind, rng: Rng) -> Self {
        let locked = RuleSet::SINGLES | RuleSet::LOCKED;
        let sums = RuleSet::of(&[Rule::Bounds, Rule::Combinations]).fitted_to(kind);
        Self {
            kind,
            rng,
            counter: Auto::default(),
            singles: Search::new(Branching::Mrv, RuleSet::SINGLES | sums),
            locked: Search::new(Branching::Mrv, locked),
            degree: Search::new(Branching::Degree, locked),
            strong: Search::new(Branching::Degree, RuleSet::strong_for(kind)),
        }
    }

    fn easy(&mut self) -> Puzzle {
        let root_only = Limits::default().with_max_nodes(1);
        let grid = self.full_grid();
        self.thin_out(grid, |this, puzzle| this.singles.solve(puzzle, &root_only).solutions == 1)
    }

    fn minimal(&mut self) -> Puzzle {
        // Short proofs run out early, unless the clues that singles can spare go first.
        let is_large = self.kind.side() > LARGEST_MINIMAL && self.kind.parts().is_empty();
        let start = if is_large { self.easy() } else { self.full_grid() };
        self.minimise(start)
    }

    /// A minimal puzzle less one to three clues, or as many more as it takes to be sure.
    fn multi(&mut self) -> Puzzle {
        let (mut puzzle, mut dropped) = (self.minimal(), 0);
        let fewest = self.rng.below(3) + 1;
        while dropped < fewest || self.solutions(&puzzle) != Some(2) {
            if dropped == 10 {
                return self.multi();
            }
            puzzle = without_clue(&puzzle, any_position(&puzzle, true, &mut self.rng));
            dropped += 1;
        }
        puzzle
    }

    /// A minimal puzzle with one clue changed, which singles alone cannot refute.
    fn unsolvable(&mut self) -> Puzzle {
        let root_only = Limits::default().with_max_nodes(1);
        loop {
            let minimal = self.minimal();
            for _ in 0..20 {
                let mut at = any_position(&minimal, true, &mut self.rng);
                let mut puzzle = without_clue(&minimal, at);
                if self.kind == Kind::Pencilmarks {
                    at = any_position(&minimal, false, &mut self.rng);
                }
                if set_random_clue(&mut puzzle, at, &mut self.rng)
                    && self.solutions(&puzzle) == Some(0)
                    && self.singles.solve(&puzzle, &root_only).is_capped()
                {
                    return puzzle;
                }
            }
        }
    }

    /// Random givens, completed by a search, then shuffled to hide that search's habits.
    fn full_grid(&mut self) -> Puzzle {
        if !self.kind.parts().is_empty() {
            return self.grid_with_parts().unwrap_or_else(|| self.full_grid());
        }
        let limits = Limits::default().with_max_solutions(1).with_max_nodes(1000);
        let kind = self.kind.of_solutions();
        loop {
            let mut puzzle = Puzzle::empty(kind);
            for _ in 0..2 * kind.side() - 2 {
                let cell = any_position(&puzzle, false, &mut self.rng);
                set_random_clue(&mut puzzle, cell, &mut self.rng);
            }
            let search = if kind.side() > 9 { &mut self.strong } else { &mut self.locked };
            if let Some(digits) = search.solve(&puzzle, &limits).digits() {
                let grid = Puzzle::new(kind, digits).isomorph(&mut self.rng);
                return if self.kind == kind { grid } else { grid.as_pencilmarks() };
            }
        }
    }

    fn minimise(&mut self, puzzle: Puzzle) -> Puzzle {
        self.thin_out(puzzle, |this, puzzle| this.solutions(puzzle) == Some(1))
    }

    /// Takes out each clue, in random order, that the puzzle `is_good` without.
    fn thin_out(
        &mut self,
        mut puzzle: Puzzle,
        mut is_good: impl FnMut(&mut Self, &Puzzle) -> bool,
    ) -> Puzzle {
        let mut order: Vec<usize> = (0..self.kind.width()).collect();
        self.rng.shuffle(&mut order);
        for at in order {
            let fewer = without_clue(&puzzle, at);
            if has_clue(&puzzle, at) && is_good(self, &fewer) {
                puzzle = fewer;
            }
        }
        puzzle
    }

    /// 0, 1, or 2 for more. `None` if a large puzzle takes too long.
    fn solutions(&mut self, puzzle: &Puzzle) -> Option<u64> {
        let largest = if puzzle.has_parts() { 9 } else { LARGEST_MINIMAL };
        let answer = match self.kind.side() <= largest {
            true => self.counter.solve(puzzle, &Limits::default()),
            false => self.strong.solve(puzzle, &Limits::default().with_max_nodes(NODES_FOR_PROOF)),
        };
        (!answer.is_capped()).then_some(answer.solutions)
    }
}
