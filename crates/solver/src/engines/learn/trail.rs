//! What is placed and removed, with the reasons, and what follows from it.
//!
//! Most removals only follow from a placed rival. They are not on the trail, and are never undone
//! one by one: each level keeps a copy of the values and groups as they were.

use super::clauses::{BLOCKING, CLAUSE_SLOTS, Clauses, Merit, Watch};
use super::formula::{Formula, GROUP_SLOTS, Literal, VARIABLE_SLOTS};
use crate::fixed::{FixedArray, Queue};
use crate::grid::members;

/// A variable's value. The bit `1 << (literal & 1)` is set if that literal is true.
pub const OPEN: u8 = 0;
const PLACED: u8 = 1;
const REMOVED: u8 = 2;
/// Set in a group that has its placed member.
const SATISFIED: u32 = 1 << 31;

/// Why a literal is true: all other literals of this are false. In a conflict, all of them are.
#[derive(Clone, Copy, Default)]
pub enum Reason {
    /// A decision, or a fact at the root.
    #[default]
    None,
    /// A rival is placed. This is the negation of that.
    Rival(Literal),
    Group(u16),
    Clause(u16),
}

#[derive(Clone, Copy, Default)]
#[repr(align(8))]
pub struct Assignment {
    pub reason: Reason,
    pub level: u16,
}

#[derive(Default)]
pub struct Trail {
    pub formula: Formula,
    pub clauses: Clauses,
    /// The true literals whose reason is not a rival, in order, and where each level starts.
    pub literals: Vec<Literal>,
    pub decisions: Vec<usize>,
    /// By variable.
    pub assignments: FixedArray<Assignment, VARIABLE_SLOTS>,
    values: FixedArray<u8, VARIABLE_SLOTS>,
    /// By group, the members that are not removed.
    possible: FixedArray<u32, GROUP_SLOTS>,
    saved_values: Vec<u8>,
    saved_possible: Vec<u32>,
    /// The groups that have come down to one member, and the watched literals that have become false.
    short_groups: Queue<{ 4 * GROUP_SLOTS }>,
    falsified: Queue<{ 2 * VARIABLE_SLOTS }>,
    unsatisfied: FixedArray<u16, CLAUSE_SLOTS>,
}

impl Trail {
    /// Starts on `formula`.
    pub fn reset(&mut self) {
        self.clauses.clear(self.formula.variables());
        self.literals.clear();
        self.decisions.clear();
        self.saved_values.clear();
        self.saved_possible.clear();
        self.values.as_mut_slice()[..self.formula.variables()].fill(OPEN);
        self.short_groups.clear();
        self.falsified.clear();
        for group in 0..self.formula.groups {
            let count = self.formula.group(group).len();
            self.possible[group] = (1 << count) - 1;
            self.short_groups.push_if(count <= 1, group);
        }
    }

    pub fn values(&self) -> &[u8] {
        &self.values.as_slice()[..self.formula.variables()]
    }

    /// The members that are not removed, of a group that has none placed.
    pub fn possible(&self, group: usize) -> u32 {
        self.possible[group]
    }

    #[inline(always)]
    pub fn is_true(&self, literal: Literal) -> bool {
        is_true(&self.values, literal)
    }

    #[inline(always)]
    pub fn level(&self) -> usize {
        self.decisions.len()
    }

    #[inline(always)]
    pub fn level_of(&self, literal: Literal) -> usize {
        self.assignments[literal.variable()].level.into()
    }

    /// Adds clauses that are never dropped, before any propagation. False if they cannot hold.
    pub fn require(&mut self, clauses: Vec<Vec<Literal>>) -> bool {
        let (long, short): (Vec<_>, Vec<_>) =
            clauses.into_iter().partition(|clause| clause.len() > 1);
        for clause in long {
            self.clauses.add(&clause, Merit { glue: BLOCKING, last_used: 0 });
        }
        for clause in short {
            match clause.first().filter(|&&literal| !self.is_true(!literal)) {
                None => return false,
                Some(&literal) if self.is_true(literal) => {}
                Some(&literal) => self.imply(literal, Reason::None),
            }
        }
        true
    }

    /// Adds a clause whose first literal is open, and whose others are false.
    pub fn learn(&mut self, clause: &[Literal], merit: Merit) {
        let reason = if clause.len() > 1 {
            Reason::Clause(self.clauses.add(clause, merit))
        } else {
            Reason::None
        };
        self.imply(clause[0], reason);
    }

    /// Goes back to the root, where no reason is ever read, and keeps only the `most` best clauses.
    pub fn reduce(&mut self, most: usize, now: u64) {
        self.backtrack(0);
        self.clauses.reduce(most, now, |literal| is_true(&self.values, literal));
    }

    /// A literal that is true already still gets a level, which is empty.
    pub fn decide(&mut self, literal: Literal) {
        self.decisions.push(self.literals.len());
        self.saved_values.extend_from_slice(&self.values.as_slice()[..self.formula.variables()]);
        self.saved_possible.extend_from_slice(&self.possible.as_slice()[..self.formula.groups]);
        if !self.is_true(literal) {
            self.imply(literal, Reason::None);
        }
    }

    /// Undoes the levels above `level`.
    pub fn backtrack(&mut self, level: usize) {
        let Some(&length) = self.decisions.get(level) else { return };
        let (variables, groups) = (self.formula.variables(), self.formula.groups);
        self.values.as_mut_slice()[..variables]
            .copy_from_slice(&self.saved_values[level * variables..][..variables]);
        self.possible.as_mut_slice()[..groups]
            .copy_from_slice(&self.saved_possible[level * groups..][..groups]);
        self.saved_values.truncate(level * variables);
        self.saved_possible.truncate(level * groups);
        self.literals.truncate(length);
        self.decisions.truncate(level);
        self.short_groups.clear();
        self.falsified.clear();
    }

    /// The literals of a reason, perhaps with the one that it made true.
    #[inline(always)]
    pub fn literals_of<'a>(&'a self, reason: &'a Reason) -> &'a [Literal] {
        match reason {
            Reason::None => &[],
            Reason::Rival(literal) => std::slice::from_ref(literal),
            &Reason::Group(group) => self.formula.group(group.into()),
            &Reason::Clause(clause) => self.clauses.literals(clause),
        }
    }

    /// Its variable must be open.
    #[inline(never)]
    fn imply(&mut self, literal: Literal, reason: Reason) {
        let (variable, level) = (literal.variable(), self.level() as u16);
        self.literals.push(literal);
        if !literal.is_placed() {
            return self.remove(variable, Assignment { reason, level });
        }
        self.values[variable] = PLACED;
        self.assignments[variable] = Assignment { reason, level };
        self.falsified.push_if(self.clauses.is_watched[(!literal).index()], (!literal).index());
        // One loop over all four groups is mispredicted once, and not four times. A rival that is in
        // two of them is removed twice, which does no harm.
        let (own, mut rivals) = (self.formula.candidates[variable], 0u128);
        for at in 0..4 {
            let possible = &mut self.possible[own.groups[at].into()];
            rivals |= u128::from(*possible ^ 1 << own.positions[at]) << (32 * at);
            *possible |= SATISFIED;
        }
        for at in members(rivals) {
            let rival = self.formula.member(own.groups[at / 32 % 4].into(), at % 32);
            self.remove(rival.variable(), Assignment { reason: Reason::Rival(!literal), level });
        }
    }

    #[inline(always)]
    fn remove(&mut self, variable: usize, assignment: Assignment) {
        let (own, literal) = (self.formula.candidates[variable], Literal::placed(variable).index());
        self.values[variable] = REMOVED;
        self.assignments[variable] = assignment;
        self.falsified.push_if(self.clauses.is_watched[literal], literal);
        for at in 0..4 {
            let possible = &mut self.possible[own.groups[at].into()];
            *possible &= !(1 << own.positions[at]);
            self.short_groups
                .push_if(*possible & possible.wrapping_sub(1) == 0, own.groups[at].into());
        }
    }

    /// The groups go first, as they are cheap and give short reasons. An error is a conflict.
    pub fn propagate(&mut self) -> Result<(), Reason> {
        loop {
            while let Some(group) = self.short_groups.pop() {
                match self.possible[group] {
                    SATISFIED.. => {}
                    0 => return Err(Reason::Group(group as u16)),
                    only => {
                        let member = self.formula.member(group, only.trailing_zeros() as usize);
                        self.imply(member, Reason::Group(group as u16));
                    }
                }
            }
            let Some(literal) = self.falsified.pop() else { return Ok(()) };
            self.visit_watchers(Literal(literal as u16))?;
        }
    }

    #[inline(never)]
    fn visit_watchers(&mut self, falsified: Literal) -> Result<(), Reason> {
        let mut watches = std::mem::take(&mut self.clauses.watches[falsified.index()]);
        let mut result = Ok(());
        for at in (0..self.find_unsatisfied(&mut watches, falsified)).rev() {
            let at = usize::from(self.unsatisfied[at]);
            let (Watch { clause, blocker: other }, values) = (watches[at], &self.values);
            let [first, second, rest @ ..] = self.clauses.literals_mut(clause) else { continue };
            match rest.iter_mut().find(|literal| !is_true(values, !**literal)) {
                Some(&mut new) if is_true(values, new) => watches[at].blocker = new,
                Some(slot) => {
                    let new = std::mem::replace(slot, falsified);
                    (*first, *second) = (other, new);
                    self.clauses.watch(new, watches.swap_remove(at));
                }
                None if is_true(values, other) => {}
                None if is_true(values, !other) => {
                    result = Err(Reason::Clause(clause));
                    break;
                }
                None => self.imply(other, Reason::Clause(clause)),
            }
        }
        self.clauses.is_watched[falsified.index()] = !watches.is_empty();
        self.clauses.watches[falsified.index()] = watches;
        result
    }

    /// Sifts out most of the satisfied clauses, with no jump that could be mispredicted. It lists
    /// the positions of the rest, says how many they are, and makes their other watch their blocker.
    #[inline(always)]
    fn find_unsatisfied(&mut self, watches: &mut [Watch], falsified: Literal) -> usize {
        let mut unblocked = 0;
        for (at, watch) in watches.iter().enumerate() {
            self.unsatisfied[unblocked] = at as u16;
            unblocked += usize::from(!self.is_true(watch.blocker));
        }
        let mut count = 0;
        for at in 0..unblocked {
            let watch = &mut watches[usize::from(self.unsatisfied[at])];
            let [first, second] = self.clauses.watched(watch.clause);
            watch.blocker = Literal(first.0 ^ second.0 ^ falsified.0);
            self.unsatisfied[count] = self.unsatisfied[at];
            count += usize::from(!self.is_true(watch.blocker));
        }
        count
    }
}

#[inline(always)]
fn is_true(values: &FixedArray<u8, VARIABLE_SLOTS>, literal: Literal) -> bool {
    values[literal.variable()] >> (literal.0 & 1) & 1 == 1
}
