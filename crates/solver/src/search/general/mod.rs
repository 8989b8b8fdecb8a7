//! The model on any layout. On 9×9 it walks the same trees as the vector board, more slowly.
//!
//! A large grid changes little from node to node, so each rule looks only where candidates went.

mod alldiff;
mod branch;
mod cause;
mod innies;
mod leftovers;
mod locked;
mod probe;
mod propagate;
mod singles;
mod state;
mod subsets;
mod sums;
mod trace;
mod xy_wing;

pub use trace::{Choice, Detail, Node, NodeResult, Step, Tree, trace};

use super::{Branching, Cause, Reason, Rule, RuleCounts, RuleSet, UserCode};
use crate::grid::{Layout, Puzzle};
use crate::tracker::{Halt, Tracker};
use crate::{Answer, Limits, Stop};
use branch::Alternatives;
use cause::Witness;
use propagate::Propagator;
use state::{Buffers, State};

/// Sees a search as it goes. The timed search has none.
pub trait Observer {
    fn before_rule(&mut self, _: Reason, _: &State) {}
    fn wants_causes(&self) -> bool {
        false
    }
    /// The cause of whatever the rule does next.
    fn before_pruning(&mut self, _: &State, _: Cause) {}
    /// `has_changed` includes failing.
    fn after_rule(&mut self, rule: Reason, state: &State, has_changed: bool, removed: u64);
    fn after_node(&mut self, _: &State, _: NodeResult) {}
    fn givens_clash(&mut self) {}
    fn chosen(&mut self, _cell: usize, _digit: usize, _is_guess: bool) {}
}

impl Witness for &mut dyn Observer {
    fn note(&mut self, state: &State, cause: impl FnOnce() -> Cause) {
        if self.wants_causes() {
            self.before_pruning(state, cause());
        }
    }
}

impl Observer for RuleCounts {
    fn after_rule(&mut self, rule: Reason, _: &State, has_changed: bool, removed: u64) {
        if let Reason::Rule(rule) = rule {
            self.add(rule, has_changed, removed);
        }
    }

    fn after_node(&mut self, _: &State, result: NodeResult) {
        self.dead_ends += u64::from(result == NodeResult::DeadEnd);
    }

    fn givens_clash(&mut self) {
        self.dead_ends += 1;
    }
}

pub struct GeneralSearch {
    branching: Branching,
    has_lcv: bool,
    buffers: Option<Box<Buffers>>,
    propagator: Propagator,
    /// The nodes with untried alternatives, and their states one after another.
    forks: Vec<Alternatives>,
    saved: Vec<u32>,
    solution: Vec<u8>,
}

impl GeneralSearch {
    pub fn new(branching: Branching, rules: RuleSet) -> Self {
        Self {
            branching,
            has_lcv: rules.contains(Rule::Lcv),
            buffers: None,
            propagator: Propagator::new(rules),
            forks: Vec::new(),
            saved: Vec::new(),
            solution: Vec::new(),
        }
    }

    pub(super) fn user_code(&mut self) -> &mut UserCode {
        &mut self.propagator.user
    }

    pub(super) fn longest_braid(&self) -> usize {
        self.propagator.deep.longest_braid
    }

    fn state_for<'a>(&mut self, layout: &'a Layout, stop: &Stop) -> State<'a> {
        self.propagator.prepare(layout, stop);
        State::new(layout, self.buffers.take().unwrap_or_else(Buffers::new))
    }

    pub fn search(
        &mut self,
        puzzle: &Puzzle,
        limits: &Limits,
        mut observer: Option<&mut dyn Observer>,
    ) -> Answer {
        let mut tracker = Tracker::new(limits);
        self.forks.clear();
        self.saved.clear();
        let layout = puzzle.layout();
        let mut state = self.state_for(&layout, &limits.stop);
        // The tracker knows why a search halted.
        let _ = match state.load(|cell| puzzle.candidates(cell)) {
            Ok(()) => self.walk(&mut state, &mut tracker, &mut observer),
            Err(_) => tracker.visit().map(|()| observer.map_or((), Observer::givens_clash)),
        };
        self.buffers = Some(state.into_buffers());
        tracker.answer_with(&self.solution)
    }

    /// What the rules leave of each cell's candidates, unless they fail.
    pub fn pruned(&mut self, layout: &Layout, cells: &[u32]) -> Option<Vec<u32>> {
        let mut state = self.state_for(layout, &Stop::default());
        let result = state
            .load(|cell| cells[cell])
            .and_then(|()| self.propagator.propagate(&mut state, &mut None));
        let left = result.ok().map(|()| state.all_candidates());
        self.buffers = Some(state.into_buffers());
        left
    }

    fn walk(
        &mut self,
        state: &mut State,
        tracker: &mut Tracker,
        observer: &mut Option<&mut dyn Observer>,
    ) -> Result<(), Halt> {
        let Self { branching, has_lcv, propagator, forks, saved, solution, .. } = self;
        // They are quicker at it.
        let leaves_placing_to_singles = propagator.exhausts_singles(observer);
        loop {
            tracker.visit()?;
            let is_alive = propagator.propagate(state, observer).is_ok();
            if propagator.deep.was_stopped {
                return Err(tracker.give_up());
            }
            let chosen = match &mut propagator.user.branching {
                _ if !is_alive => Some(Alternatives::NONE),
                None => branch::choose(*branching, state),
                Some(theirs) => {
                    state.write_candidates(theirs.grid());
                    theirs.choose(state.layout, *has_lcv, tracker)?.map(Alternatives::unnamed)
                }
            };
            let (mut alternatives, result) = match chosen {
                None => (Alternatives::NONE, NodeResult::Solution),
                Some(chosen) if chosen.count() > 0 => (chosen, NodeResult::Branch),
                _ => (Alternatives::NONE, NodeResult::DeadEnd),
            };
            if let Some(observer) = observer {
                observer.after_node(state, result);
            }
            if result == NodeResult::Solution {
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
            let (cell, digit) = if let Some(theirs) = &mut propagator.user.branching {
                alternatives.take(state);
                theirs.take()
            } else if *has_lcv {
                alternatives.take_least_constraining(state)
            } else {
                alternatives.take(state)
            };
            if let Some(observer) = observer {
                observer.chosen(cell, digit, alternatives.count() > 0);
            }
            if alternatives.count() > 0 {
                tracker.guesses += 1;
                forks.push(alternatives);
            }
            if leaves_placing_to_singles {
                state.remove_digits(cell, !(1 << digit));
            } else {
                state.place(cell, digit);
            }
        }
    }
}
