//! Hard puzzles, by a walk that swaps clues and keeps the changes that cost more nodes.

use super::Generator;
use crate::grid::Puzzle;
use crate::solver::{Limits, Solver};

/// The walk ends at a puzzle that costs `mrv+singles+locked` this many nodes.
const TARGET_NODES: u64 = 120;
/// A walk that has not arrived after this many swaps starts again elsewhere.
const STEPS: usize = 30_000;

impl Generator {
    pub(super) fn hard(&mut self) -> Puzzle {
        loop {
            let mut puzzle = self.minimal();
            let mut cost = self.cost(&puzzle);
            for _ in 0..STEPS {
                let Some(next) = self.swap_a_clue(puzzle) else { continue };
                let next_cost = self.cost(&next);
                if next_cost >= TARGET_NODES {
                    return next;
                }
                // Small steps down are allowed, or the walk would stop on the first hill.
                if next_cost * 10 >= cost * 8 {
                    (puzzle, cost) = (next, next_cost);
                }
            }
        }
    }

    /// A minimal puzzle with one clue fewer and one or two new ones, if that keeps it unique.
    fn swap_a_clue(&mut self, mut puzzle: Puzzle) -> Option<Puzzle> {
        let original = puzzle;
        let dropped = self.any_cell(&puzzle, true);
        puzzle.0[dropped] = 0;
        for _ in 0..2 {
            let cell = self.any_cell(&puzzle, false);
            self.set_random_digit(&mut puzzle, cell);
            match self.solutions(&puzzle) {
                0 => return None,
                1 => return Some(self.minimise(puzzle)).filter(|next| *next != original),
                _ => {}
            }
        }
        None
    }

    /// The lesser of the nodes as it stands and on an isomorph, so that bad luck alone is not hard.
    fn cost(&mut self, puzzle: &Puzzle) -> u64 {
        let views = [*puzzle, puzzle.isomorph(&mut self.rng)];
        let nodes = views.map(|view| self.locked.solve(&view, &Limits::default()).nodes());
        nodes.into_iter().flatten().min().unwrap_or(0)
    }
}
