//! From a conflict to a clause: its first unique implication point, and what led to it from below.

use std::hint::select_unpredictable;

use super::formula::{Literal, VARIABLE_SLOTS};
use super::order::Order;
use super::state::State;
use super::trail::{Assignment, Reason, Trail};
use crate::fixed::FixedArray;

/// How deep to look for a proof that a literal is not needed.
const DEEPEST_PROOF: u32 = 6;
/// What a variable's activity gains if the conflict needs it placed, or needs it removed, or if it
/// is only in the reason for one of those.
const BUMP_IF_PLACED: f32 = 1.0;
const BUMP_IF_REMOVED: f32 = 0.5;
const BUMP_IF_BEHIND: f32 = 0.4;
/// For each time that the conflict is traced through it to the rival that removed it.
const BUMP_IF_PASSED: f32 = 0.15;

#[derive(Clone, Copy, Default, PartialEq)]
enum Coverage {
    #[default]
    Unseen,
    /// It is in the clause, or follows from what is.
    Covered,
    Uncovered,
}

#[derive(Default)]
pub struct Analysis {
    /// Its first literal is the one that it implies, and its second has the highest level of the rest.
    pub clause: Vec<Literal>,
    /// By variable, and those that have one.
    marks: FixedArray<Coverage, VARIABLE_SLOTS>,
    marked: Vec<usize>,
    /// The literals that the conflict has been traced to.
    covered: FixedArray<Literal, VARIABLE_SLOTS>,
    covered_count: usize,
    /// By level, whether the clause has a literal there.
    has_level: Vec<bool>,
    /// By variable, how many of the clause's literals it made false.
    removals: FixedArray<u16, VARIABLE_SLOTS>,
}

impl Analysis {
    /// Returns the level to go back to. The conflict, which is the `now`th, must be above the root.
    pub fn learn_from(
        &mut self,
        conflict: Reason,
        state: &mut State,
        order: &mut Order,
        now: u64,
    ) -> usize {
        let trail = &state.trail;
        let (mut reason, mut unresolved, mut at) = (conflict, 0, trail.literals.len());
        let implied = loop {
            if let Reason::Clause(clause) = reason {
                state.clauses.note_use(clause, now);
            }
            unresolved += self.add(state.literals_of(&reason), trail, order);
            at -= 1;
            while self.marks[trail.literals[at].variable()] != Coverage::Covered {
                at -= 1;
            }
            unresolved -= 1;
            if unresolved == 0 {
                break !trail.literals[at];
            }
            reason = trail.assignments[trail.literals[at].variable()].reason;
        };
        self.clause.clear();
        for &literal in &self.covered.as_slice()[..std::mem::take(&mut self.covered_count)] {
            order.bump(
                literal.variable(),
                if literal.is_placed() { BUMP_IF_REMOVED } else { BUMP_IF_PLACED },
            );
            self.marked.push(literal.variable());
            if trail.level_of(literal) < trail.level() {
                self.clause.push(literal);
            }
        }
        self.drop_what_follows(state);
        self.join_removals(trail);
        self.clause.sort_by_key(|literal| std::cmp::Reverse(trail.level_of(*literal)));
        self.clause.insert(0, implied);
        for literal in &self.clause {
            let behind = state.literals_of(&trail.assignments[literal.variable()].reason);
            behind.iter().for_each(|cause| order.bump(cause.variable(), BUMP_IF_BEHIND));
        }
        self.clause.get(1).map_or(0, |&literal| trail.level_of(literal))
    }

    /// Returns how many of them are new, and of the latest level. It has no jump that could be mispredicted.
    #[inline(always)]
    fn add(&mut self, literals: &[Literal], trail: &Trail, order: &mut Order) -> usize {
        let (mut unresolved, mut count) = (0, self.covered_count);
        for &own in literals {
            let Assignment { level, proxy, .. } = trail.assignments[own.variable()];
            let is_latest = usize::from(level) == trail.level();
            // A removal by a rival is not on the trail, so at the latest level the rival takes its place.
            let literal = select_unpredictable(is_latest, proxy, own);
            order.bump(
                own.variable(),
                select_unpredictable(is_latest & (proxy != own), BUMP_IF_PASSED, 0.0),
            );
            let mark = &mut self.marks[literal.variable()];
            let is_new = (level != 0) & (*mark == Coverage::Unseen);
            *mark = select_unpredictable(is_new, Coverage::Covered, *mark);
            self.covered[count] = literal;
            count += usize::from(is_new);
            unresolved += usize::from(is_new & is_latest);
        }
        self.covered_count = count;
        unresolved
    }

    #[inline(always)]
    fn mark(&mut self, variable: usize, mark: Coverage) {
        self.marks[variable] = mark;
        self.marked.push(variable);
    }

    fn drop_what_follows(&mut self, state: &State) {
        let trail = &state.trail;
        self.has_level.clear();
        self.has_level.resize(trail.level(), false);
        self.clause.iter().for_each(|&literal| self.has_level[trail.level_of(literal)] = true);
        let mut clause = std::mem::take(&mut self.clause);
        clause.retain(|literal| !self.follows(literal.variable(), state, 0));
        self.clause = clause;
        self.marked.drain(..).for_each(|variable| self.marks[variable] = Coverage::Unseen);
    }

    fn follows(&mut self, variable: usize, state: &State, depth: u32) -> bool {
        let trail = &state.trail;
        let reason = &trail.assignments[variable].reason;
        !matches!(reason, Reason::None)
            && depth < DEEPEST_PROOF
            && state.literals_of(reason).iter().all(|&literal| {
                let (cause, level) = (literal.variable(), trail.level_of(literal));
                if cause == variable || level == 0 {
                    return true;
                }
                if self.marks[cause] == Coverage::Unseen {
                    let follows = self.has_level[level] && self.follows(cause, state, depth + 1);
                    self.mark(cause, if follows { Coverage::Covered } else { Coverage::Uncovered });
                }
                self.marks[cause] == Coverage::Covered
            })
    }

    /// Puts one placement in place of several removals that it caused. The clause says less, but is
    /// under half as long.
    fn join_removals(&mut self, trail: &Trail) {
        let cause = |literal: Literal| trail.assignments[literal.variable()].proxy;
        self.clause.iter().for_each(|&literal| self.removals[cause(literal).variable()] += 1);
        self.clause.retain_mut(|literal| {
            let removals = std::mem::take(&mut self.removals[cause(*literal).variable()]);
            if removals > 1 {
                *literal = cause(*literal);
            }
            removals > 0
        });
    }
}
