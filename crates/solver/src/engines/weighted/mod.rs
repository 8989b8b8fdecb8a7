//! The search for hard 9×9 puzzles and for 16×16. It prunes as `band` does, and learns from its dead ends
//! where to branch. If the first half of a branch took many nodes, it works harder at choosing how to split the second.
//!
//! | Size | That care is |
//! |---|---|
//! | 9×9 | a better choice of where to branch, for as long as the subtree looks large |
//! | 16×16 | `alldiff` at its first node, which ends most searches that are lost |

mod boxes;
mod choose;
mod scores;

use std::cell::LazyCell;

use fearless_simd::{Level, dispatch, prelude::*};

use super::Learn;
use crate::grid::{BoxShape, Layout, Puzzle};
use crate::search::{Branching, GeneralSearch, RuleSet};
use crate::simd::out_of_line;
use crate::tracker::{Halt, Tracker};
use crate::{Answer, Limits, Solver};
use boxes::StoredCells;

/// A subtree of this many nodes is costly.
const COSTLY: u64 = 160;
/// After so many nodes with no solution, `learn` takes over a 16×16 search.
pub const NODES_BEFORE_LEARNING: u64 = 1 << 18;

/// For boxes of N×N, where N is 3 or 4.
pub struct Weighted<const N: usize> {
    level: Level,
    nodes_before_learning: u64,
    /// The states still to visit, the next one last.
    pending: Vec<Branch<N>>,
    /// By cell, how often it was lately forced on the way to a dead end.
    blame: StoredCells<N>,
    alldiff: LazyCell<GeneralSearch>,
    learn: LazyCell<Learn>,
    solution: Vec<u8>,
}

struct Branch<const N: usize> {
    state: StoredCells<N>,
    /// The node count when its sibling began.
    since: u64,
}

impl<const N: usize> Weighted<N> {
    pub fn new(level: Level) -> Self {
        Self {
            level,
            nodes_before_learning: NODES_BEFORE_LEARNING,
            pending: Vec::new(),
            blame: StoredCells::ZERO,
            alldiff: LazyCell::new(|| GeneralSearch::new(Branching::Mrv, RuleSet::UP_TO_ALLDIFF)),
            learn: LazyCell::new(Learn::default),
            solution: Vec::new(),
        }
    }

    /// With an earlier or later hand-over to `learn`.
    pub fn learning_after(self, nodes_before_learning: u64) -> Self {
        Self { nodes_before_learning, ..self }
    }

    fn layout() -> &'static Layout {
        Layout::of(BoxShape::square(N))
    }

    /// Finishes a search that has these states still to visit, the next one last. Each gives the
    /// candidates of a cell. The digits of any first solution are returned.
    pub fn finish(
        &mut self,
        pending: impl Iterator<Item = impl Fn(usize) -> u32>,
        tracker: &mut Tracker,
    ) -> &[u8] {
        self.blame = StoredCells::ZERO;
        self.solution.clear();
        self.pending.clear();
        self.pending.extend(
            pending.map(|cells| Branch { state: StoredCells::from_cells(cells), since: 0 }),
        );
        // The tracker knows why a search halted.
        let _ = dispatch!(self.level, simd => self.search(simd, tracker));
        &self.solution
    }

    #[inline(always)]
    fn search<S: Simd>(&mut self, simd: S, tracker: &mut Tracker) -> Result<(), Halt> {
        // Once a fresh search proves costly it starts again, as its first choices were made blind.
        let mut root = self.pending.first().map(|root| root.state).filter(|_| tracker.nodes == 0);
        while !self.pending.is_empty() {
            if let Some(state) = root.take_if(|_| tracker.nodes >= COSTLY)
                && self.solution.is_empty()
            {
                self.pending = vec![Branch { state, since: 0 }];
            }
            if N == 4 && tracker.nodes_since_solution() >= self.nodes_before_learning {
                return self.hand_over(tracker);
            }
            self.descend(simd, tracker)?;
        }
        Ok(())
    }

    /// Follows the next pending state to a dead end or a solution.
    #[inline(always)]
    fn descend<S: Simd>(&mut self, simd: S, tracker: &mut Tracker) -> Result<(), Halt> {
        let Some(Branch { mut state, since }) = self.pending.pop() else { return Ok(()) };
        let mut likely_nodes = tracker.nodes - since;
        loop {
            tracker.visit()?;
            let mut cells = state.load(simd);
            if !boxes::propagate(simd, &mut cells) {
                choose::add_blame(&mut self.blame, &state, &cells);
                return Ok(());
            }
            state = StoredCells::of(&cells);
            if N == 4 && std::mem::take(&mut likely_nodes) >= COSTLY {
                let Some(pruned) = self.after_alldiff(&state) else { return Ok(()) };
                state = pruned;
            }
            let choice = match N == 3 && likely_nodes >= COSTLY {
                true => out_of_line!(simd, scores::careful_choice(simd, &state)),
                false => choose::quick_choice(simd, &state, &self.blame),
            };
            let Some(candidate) = choice else {
                let digits = state.cells().map(|set| set.trailing_zeros() as u8 + 1);
                return tracker.record_digits(&mut self.solution, digits);
            };
            likely_nodes -= likely_nodes / 5;
            tracker.guesses += 1;
            // The copy comes first, as reading a vector just after writing one lane is slow.
            let sibling = self.pending.len();
            self.pending.push(Branch { state, since: tracker.nodes });
            self.pending[sibling].state[candidate.slot] ^= candidate.digit;
            state[candidate.slot] = candidate.digit;
        }
    }

    #[inline(never)]
    fn after_alldiff(&mut self, state: &StoredCells<N>) -> Option<StoredCells<N>> {
        let pruned = self.alldiff.pruned(Self::layout(), &state.cells().collect::<Vec<_>>())?;
        Some(StoredCells::from_cells(|cell| pruned[cell]))
    }

    #[cold]
    fn hand_over(&mut self, tracker: &mut Tracker) -> Result<(), Halt> {
        self.pending.iter().rev().try_for_each(|branch| {
            let cells: Vec<u32> = branch.state.cells().collect();
            self.learn.search(Self::layout(), &cells, tracker, &mut self.solution)
        })
    }
}

impl<const N: usize> Solver for Weighted<N> {
    fn solve(&mut self, puzzle: &Puzzle, limits: &Limits) -> Answer {
        let mut tracker = Tracker::new(limits);
        let solution = self.finish([|cell| puzzle.candidates(cell)].into_iter(), &mut tracker);
        tracker.answer_with(solution)
    }
}
