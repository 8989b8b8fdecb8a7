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
use crate::grid::{AnyPuzzle, BoxShape};
use crate::search::{Branching, RuleSet, Search};
use crate::simd;
use crate::solver::{AnySolver, Limits, Outcome, Stopwatch, WaitClock, solve_each};

/// The model starts much sooner than `learn` does, and has quicker nodes, but needs more of them.
const NODES_BEFORE_LEARNING: u64 = 500;

pub struct Auto {
    lanes: LazyCell<Box<dyn AnySolver>>,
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

impl AnySolver for Auto {
    /// For one 9×9 puzzle, `band` gives what `lanes` would.
    fn solve(&mut self, puzzle: &AnyPuzzle, limits: &Limits) -> Outcome {
        match puzzle.kind().boxes() {
            BoxShape::CLASSIC => self.band.solve(puzzle, limits),
            boxes if boxes == BoxShape::square(4) => self.sixteen.solve(puzzle, limits),
            _ => self.other.solve(puzzle, limits),
        }
    }

    fn solve_batch(&mut self, puzzles: &[AnyPuzzle], limits: &Limits, outcomes: &mut Vec<Outcome>) {
        if puzzles.iter().all(|puzzle| puzzle.side() == 9) {
            return self.lanes.solve_batch(puzzles, limits, outcomes);
        }
        let watch = &mut Stopwatch::start(WaitClock::OffCore);
        solve_each(watch, puzzles, outcomes, |puzzle| self.solve(puzzle, limits));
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

impl<S: AnySolver> AnySolver for ModelFirst<S> {
    fn solve(&mut self, puzzle: &AnyPuzzle, limits: &Limits) -> Outcome {
        let cap = limits.max_nodes();
        let first = self
            .model
            .solve(puzzle, &limits.clone().with_max_nodes(self.nodes.min(cap.unwrap_or(u64::MAX))));
        if !first.is_capped() || cap.is_some_and(|cap| cap <= self.nodes) {
            return first;
        }
        let rest = limits.clone().with_max_nodes(cap.map_or(0, |cap| cap - self.nodes));
        let second = self.second.solve(puzzle, &rest);
        let sum = |count: fn(&Outcome) -> Option<u64>| {
            count(&first).zip(count(&second)).map(|(a, b)| a + b)
        };
        let (nodes, guesses) = (sum(Outcome::nodes), sum(Outcome::guesses));
        // If the cap stops both, the one that got further says more.
        let answer =
            if second.is_capped() && second.solutions < first.solutions { first } else { second };
        Outcome { nodes, guesses, ..answer }
    }
}
