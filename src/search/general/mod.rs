//! The model on any layout. On 9×9 it walks the same trees as the vector board, more slowly.
//!
//! A large grid changes little from node to node, so each rule looks only where candidates went.

mod alldiff;
mod branch;
mod locked;
mod probe;
mod propagate;
mod singles;
mod state;
mod subsets;
mod trace;
mod xy_wing;

use branch::Alternatives;
use propagate::Propagator;
use state::State;
pub use trace::{Choice, Detail, Failure, Fate, Node, Tree, trace};

use super::{Branching, Rule, RuleCounts, RuleSet};
use crate::grid::{AnyPuzzle, Layout};
use crate::solver::{Halt, Limits, Outcome, Tracker};

/// Sees a search as it goes. The timed search has none.
pub trait Watcher {
    fn before_rule(&mut self, _: &State) {}
    /// `has_changed` includes failing.
    fn after_rule(&mut self, rule: Rule, state: &State, has_changed: bool, removed: u64);
    fn after_node(&mut self, _: &State, _: Fate) {}
    fn chosen(&mut self, _cell: usize, _digit: usize, _is_guess: bool) {}
}

impl Watcher for RuleCounts {
    fn after_rule(&mut self, rule: Rule, _: &State, has_changed: bool, removed: u64) {
        self.add(rule, has_changed, removed);
    }
}

pub struct GeneralSearch {
    branching: Branching,
    state: State,
    propagator: Propagator,
    /// The nodes with untried alternatives, and their states one after another.
    forks: Vec<Alternatives>,
    saved: Vec<u32>,
    solution: Vec<u8>,
}

impl GeneralSearch {
    pub fn new(branching: Branching, rules: RuleSet, layout: &'static Layout) -> Self {
        let (state, propagator) = (State::new(layout), Propagator::new(rules, layout));
        let (forks, saved, solution) = Default::default();
        Self { branching, state, propagator, forks, saved, solution }
    }

    pub fn layout(&self) -> &'static Layout {
        self.state.layout
    }

    pub fn search(
        &mut self,
        puzzle: &AnyPuzzle,
        limits: &Limits,
        mut watcher: Option<&mut dyn Watcher>,
    ) -> Outcome {
        let mut tracker = Tracker::new(limits);
        self.forks.clear();
        self.saved.clear();
        self.propagator.probe.rewind();
        // The tracker knows why a search halted.
        let _ = match self.state.load(|cell| puzzle.candidates(cell)) {
            Ok(()) => self.walk(&mut tracker, &mut watcher),
            Err(_) => tracker.visit(),
        };
        tracker.outcome_with(&self.solution)
    }

    /// What the rules leave of each cell's candidates, unless they fail.
    pub fn pruned(&mut self, cells: &[u32]) -> Option<Vec<u32>> {
        self.state.load(|cell| cells[cell]).ok()?;
        self.propagator.propagate(&mut self.state, &mut None).ok()?;
        Some(self.state.all_candidates())
    }

    fn walk(
        &mut self,
        tracker: &mut Tracker,
        watcher: &mut Option<&mut dyn Watcher>,
    ) -> Result<(), Halt> {
        let Self { branching, state, propagator, forks, saved, solution } = self;
        loop {
            tracker.visit()?;
            let chosen =
                propagator.propagate(state, watcher).map(|()| branch::choose(*branching, state));
            let (mut alternatives, fate) = match chosen {
                Ok(None) => (Alternatives::NONE, Fate::Solution),
                Ok(Some(chosen)) if chosen.count() > 0 => (chosen, Fate::Branch),
                _ => (Alternatives::NONE, Fate::DeadEnd),
            };
            watcher.iter_mut().for_each(|watcher| watcher.after_node(state, fate));
            if fate == Fate::Solution {
                tracker.record_digits(solution, state.digits())?;
            }
            if alternatives.count() > 1 {
                saved.extend_from_slice(state.sets());
            } else if alternatives.count() == 0 {
                let Some(untried) = forks.pop() else { return Ok(()) };
                let start = saved.len() - state.sets().len();
                state.restore(&saved[start..]);
                alternatives = untried;
                if alternatives.count() == 1 {
                    saved.truncate(start);
                }
            }
            let (cell, digit) = alternatives.take(state);
            watcher
                .iter_mut()
                .for_each(|watcher| watcher.chosen(cell, digit, alternatives.count() > 0));
            if alternatives.count() > 0 {
                tracker.guesses += 1;
                forks.push(alternatives);
            }
            state.place(cell, digit);
        }
    }
}
