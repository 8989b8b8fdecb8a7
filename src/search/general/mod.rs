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
mod xy_wing;

use branch::Alternatives;
use propagate::Propagator;
use state::State;

use super::{Branching, RuleCounts, RuleSet};
use crate::grid::{AnyPuzzle, Layout};
use crate::solver::{Halt, Limits, Outcome, Tracker};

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

    /// With `counts` it is slower, and adds to them what each rule does.
    pub fn search(
        &mut self,
        puzzle: &AnyPuzzle,
        limits: &Limits,
        counts: Option<&mut RuleCounts>,
    ) -> Outcome {
        let mut tracker = Tracker::new(limits);
        self.forks.clear();
        self.saved.clear();
        self.propagator.probe.rewind();
        // The tracker knows why a search halted.
        let _ = match self.state.load(|cell| puzzle.candidates(cell)) {
            Ok(()) => self.walk(&mut tracker, counts),
            Err(_) => tracker.visit(),
        };
        tracker.outcome_with(&self.solution)
    }

    /// What the rules leave of each cell's candidates, unless they fail.
    pub fn pruned(&mut self, cells: &[u32]) -> Option<Vec<u32>> {
        self.state.load(|cell| cells[cell]).ok()?;
        self.propagator.propagate(&mut self.state, None).ok()?;
        Some(self.state.cells().iter().map(|set| set & !state::PLACED).collect())
    }

    fn walk(
        &mut self,
        tracker: &mut Tracker,
        mut counts: Option<&mut RuleCounts>,
    ) -> Result<(), Halt> {
        let Self { branching, state, propagator, forks, saved, solution } = self;
        loop {
            tracker.visit()?;
            let mut alternatives = Alternatives::NONE;
            if propagator.propagate(state, counts.as_deref_mut()).is_ok() {
                match branch::choose(*branching, state) {
                    Some(chosen) => alternatives = chosen,
                    None => tracker.record_digits(solution, state.digits())?,
                }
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
            if alternatives.count() > 0 {
                tracker.guesses += 1;
                forks.push(alternatives);
            }
            state.place(cell, digit);
        }
    }
}
