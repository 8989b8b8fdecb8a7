//! Our fastest way for each kind of puzzle. Every change of method depends on counts alone.
//!
//! | Kind | Starts with | Then |
//! |---|---|---|
//! | 9×9, classic or pencilmarks | `lanes` | `weighted` |
//! | 16×16 | `weighted` | `learn` |
//! | any other | the model, with `alldiff` | `learn` |

use std::cell::LazyCell;

use super::weighted::Weighted;
use super::{Band, Learn, lanes};
use crate::grid::{BoxShape, Puzzle};
use crate::search::{Branching, RuleSet, Search};
use crate::{Answer, Limits, Receiver, Solver, simd};

/// The model starts much sooner than `learn` does, and has quicker nodes, but needs more of them.
const NODES_BEFORE_LEARNING: u64 = 500;

pub struct Auto {
    lanes: LazyCell<Box<dyn Solver>>,
    band: LazyCell<Band>,
    sixteen: LazyCell<Weighted<4>>,
    other: LazyCell<ModelFirst<Learn>>,
}

impl Default for Auto {
    fn default() -> Self {
        Self {
            lanes: LazyCell::new(|| lanes::at_level(simd::level())),
            band: LazyCell::new(|| Band::new(simd::level())),
            sixteen: LazyCell::new(|| Weighted::new(simd::level())),
            other: LazyCell::new(|| ModelFirst::new(NODES_BEFORE_LEARNING)),
        }
    }
}

impl Solver for Auto {
    /// For one 9×9 puzzle, `band` gives what `lanes` would.
    fn solve(&mut self, puzzle: &Puzzle, limits: &Limits) -> Answer {
        match puzzle.kind().boxes() {
            BoxShape::CLASSIC => self.band.solve(puzzle, limits),
            boxes if boxes == BoxShape::square(4) => self.sixteen.solve(puzzle, limits),
            _ => self.other.solve(puzzle, limits),
        }
    }

    fn solve_batch(&mut self, puzzles: &[Puzzle], limits: &Limits, receiver: &mut dyn Receiver) {
        if puzzles.iter().all(|puzzle| puzzle.side() == 9) {
            return self.lanes.solve_batch(puzzles, limits, receiver);
        }
        for (at, puzzle) in puzzles.iter().enumerate() {
            receiver.finish_alone(at, 0, &mut || self.solve(puzzle, limits));
        }
    }
}

/// The model gets so many nodes. If they are not enough, `S` starts again from the root.
pub struct ModelFirst<S> {
    model: Search,
    nodes: u64,
    second: LazyCell<S>,
}

impl<S: Default> ModelFirst<S> {
    pub fn new(nodes: u64) -> Self {
        let model = Search::new(Branching::Degree, RuleSet::UP_TO_ALLDIFF);
        Self { model, nodes, second: LazyCell::new(S::default) }
    }
}

impl<S: Solver> Solver for ModelFirst<S> {
    fn solve(&mut self, puzzle: &Puzzle, limits: &Limits) -> Answer {
        let cap = limits.max_nodes();
        let first = self
            .model
            .solve(puzzle, &limits.clone().with_max_nodes(self.nodes.min(cap.unwrap_or(u64::MAX))));
        if !first.is_capped() || cap.is_some_and(|cap| cap <= self.nodes) {
            return first;
        }
        let rest = limits.clone().with_max_nodes(cap.map_or(0, |cap| cap - self.nodes));
        let second = self.second.solve(puzzle, &rest);
        let (nodes, guesses) = (first.nodes + second.nodes, first.guesses + second.guesses);
        // If the cap stops both, the one that got further says more.
        let answer =
            if second.is_capped() && second.solutions < first.solutions { first } else { second };
        Answer { nodes, guesses, ..answer }
    }
}
