//! Hard puzzles, by a walk that swaps clues and keeps the changes that cost more nodes.

use super::Generator;
use super::clues::{any_position, set_random_clue, without_clue};
use crate::grid::Puzzle;
use crate::search::Search;
use crate::{Limits, Solver};

/// The walk ends at a puzzle that costs `mrv+singles+locked` this many nodes.
const TARGET_NODES: u64 = 100;
/// A walk that has not arrived after this many swaps starts again elsewhere.
const STEPS: usize = 30_000;

impl Generator {
    pub(super) fn hard(&mut self) -> Puzzle {
        loop {
            let mut puzzle = self.minimal();
            let mut cost = self.cost(&puzzle);
            // On larger grids, most minimal puzzles are that costly already.
            if cost >= TARGET_NODES && !self.kind.is_classic() {
                return puzzle;
            }
            for _ in 0..STEPS {
                let Some(next) = self.swap_a_clue(&puzzle) else { continue };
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
    pub(super) fn swap_a_clue(&mut self, original: &Puzzle) -> Option<Puzzle> {
        let mut puzzle = without_clue(original, any_position(original, true, &mut self.rng));
        for _ in 0..2 {
            let at = any_position(&puzzle, false, &mut self.rng);
            set_random_clue(&mut puzzle, at, &mut self.rng);
            match self.solutions(&puzzle)? {
                0 => return None,
                1 => return Some(self.minimise(puzzle)).filter(|next| next != original),
                _ => {}
            }
        }
        None
    }

    /// Bad luck alone is not hard: the cost is the least of the nodes as it stands, on an isomorph,
    /// and (doubled) under a branching that breaks ties well.
    fn cost(&mut self, puzzle: &Puzzle) -> u64 {
        let nodes = |search: &mut Search, puzzle| {
            search.solve(puzzle, &Limits::default().with_max_nodes(TARGET_NODES)).nodes
        };
        let isomorph = puzzle.isomorph(&mut self.rng);
        let by_degree = 2 * nodes(&mut self.degree, puzzle);
        by_degree.min(nodes(&mut self.locked, puzzle)).min(nodes(&mut self.locked, &isomorph))
    }
}
