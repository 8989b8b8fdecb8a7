//! Our fastest way for each kind of puzzle. Every change of method depends on counts alone.
//!
//! | Kind | Starts with | Then |
//! |---|---|---|
//! | 9×9, classic or pencilmarks | `lanes` | `weighted` |
//! | 9×9 with parts | `parts` | `learn` |
//! | 16×16 with no parts | `weighted` | `learn` |
//! | any other | the model, with its strong rules | `learn` |

use std::cell::LazyCell;
use std::collections::HashMap;

use super::weighted::{self, Weighted};
use super::{Band, Learn, WithParts, lanes};
use crate::grid::{Kind, Part, Puzzle};
use crate::search::{Branching, RuleSet, Search};
use crate::{Answer, Limits, Receiver, Solver, simd};

/// The model solves an easy puzzle before `learn` would have set it up. Where its nodes are dear, it gets few.
fn nodes_before_learning(kind: Kind) -> u64 {
    if kind.side() > 16 || kind.parts().has(Part::Cages) { 32 } else { 500 }
}

/// A search of up to so many nodes has the counts that it had in the first revision.
pub fn nodes_as_in_revision_one(kind: Kind) -> u64 {
    match kind {
        kind if kind.fits_board() => u64::MAX,
        kind if kind.side() == 9 => 0,
        Kind::Givens(boxes) if boxes.side() == 16 && boxes.is_square() => {
            weighted::NODES_BEFORE_LEARNING
        }
        _ => nodes_before_learning(kind),
    }
}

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
            other: LazyCell::new(|| ModelFirst::new(0)),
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
            kind => {
                self.other.nodes = nodes_before_learning(kind);
                self.other.solve(puzzle, limits)
            }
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

/// The model gets so many nodes. If they are not enough, `S` starts again from the root.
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
