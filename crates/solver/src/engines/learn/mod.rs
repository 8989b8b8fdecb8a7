//! Conflict-driven clause learning, made for Sudoku: each dead end leaves a clause that rules out its
//! cause, and the search turns to the candidates that took part in the latest ones.
//!
//! A node is one propagation: at the root, or after a decision, a dead end or a solution.

mod analysis;
mod areas;
mod beliefs;
mod bounds;
mod clauses;
mod formula;
mod order;
mod pieces;
mod splits;
mod state;
mod sums;
mod trail;

use std::ops::Range;

use crate::grid::{Layout, Puzzle};
use crate::tracker::{Halt, Tracker};
use crate::{Answer, Limits, Solver};
use analysis::Analysis;
use clauses::FOREVER;
use formula::Literal;
use order::Order;
use splits::{Patience, best_split};
use state::State;
use trail::Reason;

/// Until there is a `path`, so many solutions are each blocked by a clause, which leaves the search free
/// to restart anywhere. The rest are counted along the path, in fixed memory.
const MAX_BLOCKED: u64 = 16;
/// In conflicts. Restarts come after multiples of the first, along Luby's sequence.
const BETWEEN_RESTARTS: u64 = 300;
const BETWEEN_REDUCTIONS: u64 = 1000;
/// A reduction keeps the first number of clauses, and 25 more for each step of the square root of the conflicts, up to the second.
const MIN_KEPT: usize = 500;
const MAX_KEPT: usize = 6000;
/// During these conflicts, and until there is a solution, decisions follow beliefs. Those find a solution sooner, but
/// slow down a proof that there is none. They know nothing of sums, and mislead where there are any.
const WITH_BELIEFS: Range<u64> = 100..3000;
/// With no more variables than a 9×9 grid has, they cost more than they save.
const TOO_FEW_FOR_BELIEFS: usize = 729;

#[derive(Default)]
pub struct Learn {
    state: State,
    order: Order,
    analysis: Analysis,
    /// Decisions that come before any other. All solutions to the left of it have been counted.
    path: Vec<PathStep>,
    patience: Patience,
    counters: Counters,
    /// By variable. It is empty until it is needed.
    beliefs: Vec<f32>,
}

#[derive(Clone, Copy)]
struct PathStep {
    literal: Literal,
    is_second: bool,
}

#[derive(Default)]
struct Counters {
    conflicts: u64,
    blocked: u64,
    restarts: u64,
    /// The number of conflicts at the latest of each.
    restarted_at: u64,
    reduced_at: u64,
    part_begun_at: u64,
}

/// There are no more solutions.
struct Exhausted;

impl Solver for Learn {
    fn solve(&mut self, puzzle: &Puzzle, limits: &Limits) -> Answer {
        let (mut tracker, mut solution) = (Tracker::new(limits), Vec::new());
        // The tracker knows why a search halted.
        let _ =
            self.search(&puzzle.layout(), &puzzle.all_candidates(), &mut tracker, &mut solution);
        tracker.answer_with(&solution)
    }
}

impl Learn {
    /// Splits each part of a search that takes so many conflicts, which lets tests reach that with small puzzles.
    pub fn splitting_after(mut self, conflicts: u64) -> Self {
        self.patience = Patience(conflicts);
        self
    }

    /// Counts the solutions in which each cell has one of its `cells`.
    pub fn search(
        &mut self,
        layout: &Layout,
        cells: &[u32],
        tracker: &mut Tracker,
        solution: &mut Vec<u8>,
    ) -> Result<(), Halt> {
        if !self.state.load(layout, cells) {
            return tracker.visit();
        }
        self.beliefs.clear();
        self.order.reset(&self.state.trail);
        self.path.clear();
        self.counters = Counters::default();
        loop {
            tracker.visit()?;
            let step = match self.state.propagate().map(|()| self.next_decision()) {
                Err(conflict) => self.resolve(conflict),
                Ok(Some(literal)) => self.decide(literal, tracker),
                Ok(None) => {
                    tracker.record_digits(solution, self.digits(cells))?;
                    self.pass_solution()
                }
            };
            if step.is_err() {
                return Ok(());
            }
        }
    }

    fn resolve(&mut self, conflict: Reason) -> Result<(), Exhausted> {
        let Self { state, order, analysis, counters, .. } = self;
        if state.trail.level() == 0 {
            return Err(Exhausted);
        }
        counters.conflicts += 1;
        let level = analysis.learn_from(conflict, state, order, counters.conflicts);
        order.decay();
        state.trail.backtrack(level);
        state.learn(&analysis.clause, counters.conflicts);
        Ok(())
    }

    /// `None` if the grid is full, and on the path.
    fn next_decision(&mut self) -> Option<Literal> {
        self.split_if_due();
        let Self { state: State { trail, clauses, sums }, counters, path, order, beliefs, .. } =
            self;
        if counters.conflicts - counters.reduced_at >= BETWEEN_REDUCTIONS {
            counters.reduced_at = counters.conflicts;
            let most = MIN_KEPT + 25 * counters.conflicts.isqrt() as usize;
            trail.backtrack(0);
            clauses.reduce(most.min(MAX_KEPT), counters.conflicts, trail);
        } else if counters.conflicts - counters.restarted_at
            >= BETWEEN_RESTARTS * luby(counters.restarts + 1)
        {
            (counters.restarts, counters.restarted_at) =
                (counters.restarts + 1, counters.conflicts);
            trail.backtrack(path.len());
        }
        if let Some(step) = path.get(trail.level()) {
            return Some(step.literal);
        }
        let is_hopeful = counters.blocked == 0
            && sums.pieces.is_empty()
            && trail.formula.variables > TOO_FEW_FOR_BELIEFS
            && WITH_BELIEFS.contains(&counters.conflicts);
        if is_hopeful && beliefs.is_empty() {
            trail.backtrack(0);
            *beliefs = beliefs::beliefs(trail);
        }
        let active = order.choose(trail)?;
        Some(if is_hopeful { order.likeliest_near(active, beliefs, trail) } else { active })
    }

    fn split_if_due(&mut self) {
        let Self { state, order, path, patience, counters, .. } = self;
        // Where there are sums, splitting costs a little more than it saves.
        if patience.has_run_out(counters.conflicts, counters.part_begun_at)
            && state.trail.level() >= path.len()
            && state.sums.pieces.is_empty()
        {
            counters.part_begun_at = counters.conflicts;
            state.trail.backtrack(path.len());
            let split = best_split(state, order);
            path.extend(split.map(|literal| PathStep { literal, is_second: false }));
        }
    }

    fn decide(&mut self, literal: Literal, tracker: &mut Tracker) -> Result<(), Exhausted> {
        if self.state.trail.is_true(!literal) {
            self.path.truncate(self.state.trail.level() + 1);
            return self.turn_right();
        }
        tracker.guesses += u64::from(self.state.trail.level() >= self.path.len());
        self.state.trail.decide(literal);
        Ok(())
    }

    /// Makes sure that the solution on the trail is not found again.
    fn pass_solution(&mut self) -> Result<(), Exhausted> {
        let free = self.state.trail.decisions[self.path.len()..]
            .iter()
            .map(|&at| self.state.trail.literals[at]);
        if self.counters.blocked == MAX_BLOCKED || !self.path.is_empty() {
            self.path.extend(free.map(|literal| PathStep { literal, is_second: false }));
            return self.turn_right();
        }
        let clause: Vec<Literal> = free.rev().map(|literal| !literal).collect();
        self.counters.blocked += 1;
        self.state.trail.backtrack(clause.len().checked_sub(1).ok_or(Exhausted)?);
        self.state.learn(&clause, FOREVER);
        Ok(())
    }

    /// Moves `path` on, once every solution that starts with it has been counted.
    fn turn_right(&mut self) -> Result<(), Exhausted> {
        let last = self.path.iter().rposition(|step| !step.is_second).ok_or(Exhausted)?;
        self.path[last] = PathStep { literal: !self.path[last].literal, is_second: true };
        self.path.truncate(last + 1);
        self.counters.part_begun_at = self.counters.conflicts;
        self.state.trail.backtrack(last);
        Ok(())
    }

    fn digits(&self, cells: &[u32]) -> impl Iterator<Item = u8> {
        let digits = self.state.trail.formula.digits.iter().enumerate();
        let mut placed =
            digits.filter(|&(variable, _)| self.state.trail.is_true(Literal::placed(variable)));
        cells.iter().map(move |set| match set.is_power_of_two() {
            true => set.ilog2() as u8 + 1,
            false => placed.next().map_or(0, |(_, &digit)| digit),
        })
    }
}

/// 1, 1, 2, 1, 1, 2, 4, …, from `n` = 1.
fn luby(mut n: u64) -> u64 {
    while !(n + 1).is_power_of_two() {
        n -= (1 << n.ilog2()) - 1;
    }
    n.div_ceil(2)
}
