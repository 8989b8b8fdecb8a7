//! Our fastest way for each kind of puzzle. Every change of method depends on counts alone.
//!
//! | Kind | Starts with | Then |
//! |---|---|---|
//! | 9×9, classic or pencilmarks | `lanes` | `weighted` |
//! | 9×9 with parts | `parts` | |
//! | 16×16 with no parts | `weighted` | `learn` |
//! | any other | the model, with its strong rules | `learn`, if that takes the kind |

use std::cell::LazyCell;
use std::collections::HashMap;

use super::weighted::Weighted;
use super::{Band, Engine, Learn, WithParts, lanes};
use crate::grid::{Kind, Puzzle};
use crate::search::{Branching, RuleSet, Search};
use crate::{Answer, Limits, Receiver, Solver, simd};

/// The model starts much sooner than `learn` does, and has quicker nodes, but needs more of them.
const NODES_BEFORE_LEARNING: u64 = 500;

pub struct Auto {
    lanes: LazyCell<Box<dyn Solver>>,
    band: LazyCell<Band>,
    sixteen: LazyCell<Weighted<4>>,
    with_parts: LazyCell<WithParts>,
    other: LazyCell<ModelFirst<Learn>>,
}

impl Default for Auto {
    fn default() -> Self {
        Self {
            lanes: LazyCell::new(|| lanes::at_level(simd::level())),
            band: LazyCell::new(|| Band::new(simd::level())),
            sixteen: LazyCell::new(|| Weighted::new(simd::level())),
            with_parts: LazyCell::new(|| WithParts::new(simd::level())),
            other: LazyCell::new(|| ModelFirst::new(NODES_BEFORE_LEARNING)),
        }
    }
}

impl Solver for Auto {
    /// For one 9×9 puzzle, `band` gives what `lanes` would.
    fn solve(&mut self, puzzle: &Puzzle, limits: &Limits) -> Answer {
        match puzzle.kind() {
            kind if kind.fits_board() => self.band.solve(puzzle, limits),
            kind if kind.side() == 9 => self.with_parts.solve(puzzle, limits),
            Kind::Givens(boxes) if boxes.side() == 16 && boxes.is_square() => {
                self.sixteen.solve(puzzle, limits)
            }
            _ => self.other.solve(puzzle, limits),
        }
    }

    fn solve_batch(&mut self, puzzles: &[Puzzle], limits: &Limits, receiver: &mut dyn Receiver) {
        if puzzles.iter().all(|puzzle| puzzle.kind().fits_board()) {
            return self.lanes.solve_batch(puzzles, limits, receiver);
        }
        for (at, puzzle) in puzzles.iter().enumerate() {
            receiver.finish_alone(at, 0, &mut || self.solve(puzzle, limits));
        }
    }
}

/// The model gets so many nodes. If they are not enough, `S` starts again from the root, unless the kind is beyond it.
pub struct ModelFirst<S> {
    models: HashMap<Kind, Search>,
    nodes: u64,
    second: LazyCell<S>,
}

impl<S: Default> ModelFirst<S> {
    pub fn new(nodes: u64) -> Self {
        Self { models: HashMap::new(), nodes, second: LazyCell::new(S::default) }
    }
}

impl<S: Solver> Solver for ModelFirst<S> {
    fn solve(&mut self, puzzle: &Puzzle, limits: &Limits) -> Answer {
        let (cap, kind) = (limits.max_nodes(), puzzle.kind());
        let model = self
            .models
            .entry(kind)
            .or_insert_with(|| Search::new(Branching::Degree, RuleSet::strong_for(kind)));
        if !Engine::Learn.takes(kind) {
            return model.solve(puzzle, limits);
        }
        let first = model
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
