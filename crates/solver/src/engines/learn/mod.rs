//! Conflict-driven clause learning, made for Sudoku: each dead end leaves a clause that rules out its
//! cause, and the search turns to the candidates that took part in the latest ones.
//!
//! A node is one propagation: at the root, or after a decision, a dead end or a solution.

mod analysis;
mod clauses;
mod formula;
mod order;
mod trail;

use super::Engine;
use crate::grid::{Layout, Puzzle};
use crate::tracker::{Halt, Tracker};
use crate::{Answer, Limits, Solver};
use analysis::Analysis;
use clauses::{BLOCKING, CLAUSE_SLOTS, Merit};
use formula::Literal;
use order::Order;
use trail::{Reason, Trail};

/// So many solutions are each blocked by a clause, which leaves the search free to restart anywhere.
/// The rest are counted along `path`, in fixed memory.
const MAX_BLOCKED: u64 = 16;
/// In conflicts. Restarts come after multiples of the first, along Luby's sequence.
const BETWEEN_RESTARTS: u64 = 300;
const BETWEEN_REDUCTIONS: u64 = 2000;
/// A reduction keeps this many clauses, and ten more for each step of the square root of the conflicts.
const MIN_KEPT: usize = 5000;

#[derive(Default)]
pub struct Learn {
    trail: Trail,
    order: Order,
    analysis: Analysis,
    /// Decisions that come before any other. All solutions to the left of it have been counted.
    path: Vec<PathStep>,
    counters: Counters,
    /// How many clauses belong to the puzzle itself.
    lasting: usize,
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
}

/// There are no more solutions.
struct Exhausted;

impl Solver for Learn {
    fn solve(&mut self, puzzle: &Puzzle, limits: &Limits) -> Answer {
        if !Engine::Learn.takes(puzzle.kind()) {
            return Answer::UNSUPPORTED;
        }
        let (mut tracker, mut solution) = (Tracker::new(limits), Vec::new());
        // The tracker knows why a search halted.
        let _ =
            self.search(&puzzle.layout(), &puzzle.all_candidates(), &mut tracker, &mut solution);
        tracker.answer_with(&solution)
    }
}

impl Learn {
    /// Counts the solutions in which each cell has one of its `cells`.
    pub fn search(
        &mut self,
        layout: &Layout,
        cells: &[u32],
        tracker: &mut Tracker,
        solution: &mut Vec<u8>,
    ) -> Result<(), Halt> {
        if !self.trail.formula.build(layout, cells) {
            return tracker.visit();
        }
        self.trail.reset();
        let extra = self.trail.formula.extra_clauses(layout, cells);
        self.lasting = extra.len();
        if !self.trail.require(extra) {
            return tracker.visit();
        }
        self.order.reset(&self.trail);
        self.path.clear();
        self.counters = Counters::default();
        loop {
            tracker.visit()?;
            let step = match self.trail.propagate().map(|()| self.next_decision()) {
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
        let Self { trail, order, analysis, counters, .. } = self;
        if trail.level() == 0 {
            return Err(Exhausted);
        }
        counters.conflicts += 1;
        let level = analysis.learn_from(conflict, trail, order, counters.conflicts);
        order.decay();
        trail.backtrack(level);
        trail.learn(&analysis.clause, Merit { glue: analysis.glue, last_used: counters.conflicts });
        Ok(())
    }

    /// `None` if the grid is full, and on the path.
    fn next_decision(&mut self) -> Option<Literal> {
        let Self { trail, counters, path, .. } = self;
        if counters.conflicts - counters.reduced_at >= BETWEEN_REDUCTIONS {
            counters.reduced_at = counters.conflicts;
            let most = MIN_KEPT + 10 * counters.conflicts.isqrt() as usize;
            trail.reduce((most + self.lasting).min(CLAUSE_SLOTS * 3 / 4), counters.conflicts);
        } else if counters.conflicts - counters.restarted_at
            >= BETWEEN_RESTARTS * luby(counters.restarts + 1)
        {
            (counters.restarts, counters.restarted_at) =
                (counters.restarts + 1, counters.conflicts);
            trail.backtrack(path.len());
        }
        path.get(trail.level()).map(|step| step.literal).or_else(|| self.order.choose(trail))
    }

    fn decide(&mut self, literal: Literal, tracker: &mut Tracker) -> Result<(), Exhausted> {
        if self.trail.is_true(!literal) {
            self.path.truncate(self.trail.level() + 1);
            return self.turn_right();
        }
        tracker.guesses += u64::from(self.trail.level() >= self.path.len());
        self.trail.decide(literal);
        Ok(())
    }

    /// Makes sure that the solution on the trail is not found again.
    fn pass_solution(&mut self) -> Result<(), Exhausted> {
        let free =
            self.trail.decisions[self.path.len()..].iter().map(|&at| self.trail.literals[at]);
        if self.counters.blocked == MAX_BLOCKED {
            self.path.extend(free.map(|literal| PathStep { literal, is_second: false }));
            return self.turn_right();
        }
        let clause: Vec<Literal> = free.rev().map(|literal| !literal).collect();
        self.counters.blocked += 1;
        self.trail.backtrack(clause.len().checked_sub(1).ok_or(Exhausted)?);
        self.trail.learn(&clause, Merit { glue: BLOCKING, last_used: 0 });
        Ok(())
    }

    /// Moves `path` on, once every solution that starts with it has been counted.
    fn turn_right(&mut self) -> Result<(), Exhausted> {
        let last = self.path.iter().rposition(|step| !step.is_second).ok_or(Exhausted)?;
        self.path[last] = PathStep { literal: !self.path[last].literal, is_second: true };
        self.path.truncate(last + 1);
        self.trail.backtrack(last);
        Ok(())
    }

    fn digits(&self, cells: &[u32]) -> impl Iterator<Item = u8> {
        let digits = self.trail.formula.digits.iter().enumerate();
        let mut placed =
            digits.filter(|&(variable, _)| self.trail.is_true(Literal::placed(variable)));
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
