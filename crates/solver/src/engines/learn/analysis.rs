//! From a conflict to a clause: its first unique implication point, and what led to it from below.

use super::formula::{Literal, VARIABLE_SLOTS};
use super::order::Order;
use super::trail::{Assignment, Reason, Trail};
use crate::fixed::FixedArray;

/// How deep to look for a proof that a literal is not needed.
const DEEPEST_PROOF: u32 = 30;
/// What a variable's activity gains if the conflict needs it placed, or needs it removed, or if it
/// is only in the reason for one of those.
const BUMP_IF_PLACED: f32 = 1.0;
const BUMP_IF_REMOVED: f32 = 0.5;
const BUMP_IF_BEHIND: f32 = 0.3;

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
    pub glue: u16,
    /// By variable, and those that have one.
    marks: FixedArray<Coverage, VARIABLE_SLOTS>,
    marked: Vec<usize>,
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
        trail: &mut Trail,
        order: &mut Order,
        now: u64,
    ) -> usize {
        self.clause.clear();
        let (mut reason, mut unresolved, mut at) = (conflict, 0, trail.literals.len());
        let implied = loop {
            if let Reason::Clause(clause) = reason {
                trail.clauses.merits[usize::from(clause)].last_used = now;
            }
            unresolved += self.add(trail.literals_of(&reason), trail, order);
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
        self.drop_what_follows(trail);
        self.join_removals(trail);
        self.clause.sort_by_key(|literal| std::cmp::Reverse(trail.level_of(*literal)));
        self.clause.insert(0, implied);
        for literal in &self.clause {
            let behind = trail.literals_of(&trail.assignments[literal.variable()].reason);
            behind.iter().for_each(|cause| order.bump(cause.variable(), BUMP_IF_BEHIND));
        }
        self.clause.get(1).map_or(0, |&literal| trail.level_of(literal))
    }

    /// Returns how many of them are new, and of the latest level.
    #[inline(always)]
    fn add(&mut self, literals: &[Literal], trail: &Trail, order: &mut Order) -> usize {
        let mut unresolved = 0;
        for &literal in literals {
            let Assignment { reason, level } = trail.assignments[literal.variable()];
            if level == 0 || !self.cover(literal, order) {
                continue;
            }
            match reason {
                _ if usize::from(level) < trail.level() => self.clause.push(literal),
                // It is not on the trail, so its rival takes its place at once.
                Reason::Rival(rival) => unresolved += usize::from(self.cover(rival, order)),
                _ => unresolved += 1,
            }
        }
        unresolved
    }

    /// False if it was covered already.
    #[inline(always)]
    fn cover(&mut self, literal: Literal, order: &mut Order) -> bool {
        let is_new = self.marks[literal.variable()] == Coverage::Unseen;
        if is_new {
            self.mark(literal.variable(), Coverage::Covered);
            order.bump(
                literal.variable(),
                if literal.is_placed() { BUMP_IF_REMOVED } else { BUMP_IF_PLACED },
            );
        }
        is_new
    }

    #[inline(always)]
    fn mark(&mut self, variable: usize, mark: Coverage) {
        self.marks[variable] = mark;
        self.marked.push(variable);
    }

    fn drop_what_follows(&mut self, trail: &Trail) {
        self.has_level.clear();
        self.has_level.resize(trail.level(), false);
        self.clause.iter().for_each(|&literal| self.has_level[trail.level_of(literal)] = true);
        self.glue = 1 + self.has_level.iter().filter(|&&has| has).count() as u16;
        let mut clause = std::mem::take(&mut self.clause);
        clause.retain(|literal| !self.follows(literal.variable(), trail, 0));
        self.clause = clause;
        self.marked.drain(..).for_each(|variable| self.marks[variable] = Coverage::Unseen);
    }

    fn follows(&mut self, variable: usize, trail: &Trail, depth: u32) -> bool {
        let reason = &trail.assignments[variable].reason;
        !matches!(reason, Reason::None)
            && depth < DEEPEST_PROOF
            && trail.literals_of(reason).iter().all(|&literal| {
                let (cause, level) = (literal.variable(), trail.level_of(literal));
                if cause == variable || level == 0 {
                    return true;
                }
                if self.marks[cause] == Coverage::Unseen {
                    let follows = self.has_level[level] && self.follows(cause, trail, depth + 1);
                    self.mark(cause, if follows { Coverage::Covered } else { Coverage::Uncovered });
                }
                self.marks[cause] == Coverage::Covered
            })
    }

    /// Puts one placement in place of several removals that it caused. The clause says less, but is
    /// under half as long.
    fn join_removals(&mut self, trail: &Trail) {
        let cause = |literal: Literal| match trail.assignments[literal.variable()].reason {
            Reason::Rival(rival) => rival,
            _ => literal,
        };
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
