//! New puzzles. Each depends on its kind, the seed and its position alone: every choice is seeded,
//! and every judgement is a solution count or a node count of the model, which never change.

mod hard;

use crate::engines::Band;
use crate::grid::{CELLS, PEERS, Puzzle};
use crate::random::{Purpose, Rng};
use crate::search::{Branching, RuleSet, Search};
use crate::solver::{Limits, Outcome, Solver};

#[derive(Clone, Copy, Debug, clap::ValueEnum)]
pub enum Recipe {
    /// Singles suffice
    Easy,
    /// One solution, and no clue can go
    Minimal,
    /// One solution, and searched for to cost many nodes
    Hard,
    /// Two or more solutions
    Multi,
    /// No solution, though no two givens clash
    Unsolvable,
}

pub struct Generator {
    rng: Rng,
    counter: Band,
    singles: Search,
    locked: Search,
    degree: Search,
}

pub fn generate(kind: Recipe, seed: u64, position: u64) -> Puzzle {
    let mut generator = Generator {
        rng: Rng::new(Purpose::Generate, seed, [kind as u64, position]),
        counter: Band::new(crate::simd::level()),
        singles: Search::new(Branching::Mrv, RuleSet::SINGLES),
        locked: Search::new(Branching::Mrv, RuleSet::SINGLES | RuleSet::LOCKED),
        degree: Search::new(Branching::Degree, RuleSet::SINGLES | RuleSet::LOCKED),
    };
    match kind {
        Recipe::Easy => generator.easy(),
        Recipe::Minimal => generator.minimal(),
        Recipe::Hard => generator.hard(),
        Recipe::Multi => generator.multi(),
        Recipe::Unsolvable => generator.unsolvable(),
    }
}

impl Generator {
    fn easy(&mut self) -> Puzzle {
        let root_only = Limits::default().with_max_nodes(1);
        let grid = self.full_grid();
        self.thin_out(grid, |this, puzzle| this.singles.solve(puzzle, &root_only).solutions() == 1)
    }

    fn minimal(&mut self) -> Puzzle {
        let grid = self.full_grid();
        self.minimise(grid)
    }

    /// A minimal puzzle less one to three clues.
    fn multi(&mut self) -> Puzzle {
        let mut puzzle = self.minimal();
        for _ in 0..=self.rng.below(3) {
            let cell = self.any_cell(&puzzle, true);
            puzzle.0[cell] = 0;
        }
        puzzle
    }

    /// A minimal puzzle with one clue changed, which singles alone cannot refute.
    fn unsolvable(&mut self) -> Puzzle {
        let root_only = Limits::default().with_max_nodes(1);
        loop {
            let minimal = self.minimal();
            for _ in 0..20 {
                let mut puzzle = minimal;
                let cell = self.any_cell(&puzzle, true);
                if self.set_random_digit(&mut puzzle, cell)
                    && self.solutions(&puzzle) == 0
                    && self.singles.solve(&puzzle, &root_only).is_capped()
                {
                    return puzzle;
                }
            }
        }
    }

    /// Random givens, completed by a search, then shuffled to hide that search's habits.
    fn full_grid(&mut self) -> Puzzle {
        let limits = Limits::default().with_max_solutions(1).with_max_nodes(1000);
        loop {
            let mut puzzle = Puzzle::EMPTY;
            for _ in 0..16 {
                let cell = self.any_cell(&puzzle, false);
                self.set_random_digit(&mut puzzle, cell);
            }
            if let Outcome { solution: Some(grid), .. } = self.locked.solve(&puzzle, &limits) {
                return Puzzle(grid.0).isomorph(&mut self.rng);
            }
        }
    }

    fn minimise(&mut self, puzzle: Puzzle) -> Puzzle {
        self.thin_out(puzzle, |this, puzzle| this.solutions(puzzle) == 1)
    }

    /// Takes out each clue, in random order, that the puzzle `is_good` without.
    fn thin_out(
        &mut self,
        mut puzzle: Puzzle,
        is_good: impl Fn(&mut Self, &Puzzle) -> bool,
    ) -> Puzzle {
        for cell in self.rng.permutation::<CELLS>() {
            let clue = std::mem::take(&mut puzzle.0[cell]);
            if clue != 0 && !is_good(self, &puzzle) {
                puzzle.0[cell] = clue;
            }
        }
        puzzle
    }

    /// 0, 1, or 2 for more.
    fn solutions(&mut self, puzzle: &Puzzle) -> u64 {
        self.counter.solve(puzzle, &Limits::default()).solutions()
    }

    fn any_cell(&mut self, puzzle: &Puzzle, given: bool) -> usize {
        loop {
            let cell = self.rng.below(CELLS);
            if (puzzle.0[cell] != 0) == given {
                return cell;
            }
        }
    }

    /// Gives the cell a digit that clashes with no peer, if there is one.
    fn set_random_digit(&mut self, puzzle: &mut Puzzle, cell: usize) -> bool {
        let is_free =
            |digit: &u8| PEERS[cell].iter().all(|&peer| puzzle.0[usize::from(peer)] != *digit);
        let digit =
            self.rng.permutation::<9>().map(|digit| digit as u8 + 1).into_iter().find(is_free);
        digit.map(|digit| puzzle.0[cell] = digit).is_some()
    }
}
