//! The learnt clauses, and what follows from them. Each is watched by two of its literals.

use std::ops::Range;

use super::formula::Literal;
use super::trail::{Reason, Trail};
use crate::fixed::FixedArray;

const CLAUSE_SLOTS: usize = 1 << 16;
/// The last use of a clause that blocks a solution, and so is never dropped.
pub const FOREVER: u64 = u64::MAX;
/// A clause that has not been used for so many conflicts is worth half as much.
const AGE_THAT_HALVES: u64 = 300;
/// So many literals are read with no jump between them.
const STRIDE: usize = 6;
/// Watches are sifted until so many clauses need a visit.
const VISITS_AT_ONCE: usize = 16;

#[derive(Clone, Copy)]
#[repr(align(4))]
struct Watch {
    clause: u16,
    /// Another of its literals. While that is true, the clause need not be read.
    blocker: Literal,
}

#[derive(Default)]
pub struct Clauses {
    /// By clause, the number of the conflict that it last helped to explain.
    last_uses: Vec<u64>,
    /// The literals of all clauses, then a stride of padding, and where each clause starts.
    literals: Vec<Literal>,
    starts: FixedArray<u32, CLAUSE_SLOTS>,
    /// By clause, the exclusive or of the literals that watch it, so that each gives the other.
    pairs: FixedArray<u16, CLAUSE_SLOTS>,
    /// By literal, the clauses to look at when it becomes false.
    watches: Vec<Vec<Watch>>,
    /// Clauses that need a new watch, each with the false literal whose list it has left.
    visits: FixedArray<(u16, Literal), { 2 * CLAUSE_SLOTS }>,
}

impl Clauses {
    pub fn clear(&mut self, variables: usize) {
        self.last_uses.clear();
        self.watches.resize(self.watches.len().max(2 * variables), Vec::new());
        self.watches[..2 * variables].iter_mut().for_each(Vec::clear);
    }

    /// It must have two literals or more, of which the first two watch it.
    pub fn add(&mut self, literals: &[Literal], last_use: u64, trail: &mut Trail) -> u16 {
        let clause = self.last_uses.len() as u16;
        self.last_uses.push(last_use);
        self.literals.truncate(self.starts[clause.into()] as usize);
        // A candidate is placed far less often than it is removed, so "is removed" makes the quieter watch.
        for is_placed in [false, true] {
            self.literals
                .extend(literals.iter().filter(|literal| literal.is_placed() == is_placed));
        }
        self.starts[self.last_uses.len()] = self.literals.len() as u32;
        self.literals.extend([Literal::default(); STRIDE]);
        self.watch(clause, literals[0], literals[1], trail);
        self.watch(clause, literals[1], literals[0], trail);
        clause
    }

    #[inline(always)]
    fn watch(&mut self, clause: u16, literal: Literal, other: Literal, trail: &mut Trail) {
        self.pairs[clause.into()] = literal.0 ^ other.0;
        self.watches[literal.index()].push(Watch { clause, blocker: other });
        trail.is_watched[literal.index()] = true;
    }

    #[inline(always)]
    fn other_watch(&self, clause: u16, watch: Literal) -> Literal {
        Literal(self.pairs[clause.into()] ^ watch.0)
    }

    #[inline(always)]
    fn span(&self, clause: u16) -> Range<usize> {
        self.starts[clause.into()] as usize..self.starts[usize::from(clause) + 1] as usize
    }

    #[inline(always)]
    pub fn literals(&self, clause: u16) -> &[Literal] {
        &self.literals[self.span(clause)]
    }

    #[inline(always)]
    pub fn note_use(&mut self, clause: u16, now: u64) {
        let last_use = &mut self.last_uses[usize::from(clause)];
        *last_use = now.max(*last_use);
    }

    /// Follows up some of the literals that have become false. False if there were none. An error is a conflict.
    #[inline(never)]
    pub fn propagate(&mut self, trail: &mut Trail) -> Result<bool, Reason> {
        let mut count = 0;
        while count < VISITS_AT_ONCE
            && let Some(literal) = trail.falsified.pop()
        {
            count = self.sift(Literal(literal as u16), count, trail);
        }
        let mut result = Ok(count > 0);
        for at in 0..count {
            let (clause, falsified) = self.visits[at];
            let other = self.other_watch(clause, falsified);
            let new = self.spare_literal(clause, other, trail).unwrap_or(falsified);
            self.watch(clause, new, other, trail);
            if new == falsified && !trail.is_true(other) {
                match trail.is_true(!other) {
                    true => result = result.and(Err(Reason::Clause(clause))),
                    false => trail.imply(other, Reason::Clause(clause)),
                }
            }
        }
        result
    }

    /// Moves its watches whose blocker is not true to the `end` of `visits`, with no jump that could be mispredicted. It returns the new end.
    #[inline(always)]
    fn sift(&mut self, falsified: Literal, mut end: usize, trail: &mut Trail) -> usize {
        let (watches, mut kept) = (&mut self.watches[falsified.index()][..], 0);
        for at in 0..watches.len() {
            let watch = watches[at];
            (watches[kept], self.visits[end]) = (watch, (watch.clause, falsified));
            let is_blocked = trail.is_true(watch.blocker);
            (kept, end) = (kept + usize::from(is_blocked), end + usize::from(!is_blocked));
        }
        self.watches[falsified.index()].truncate(kept);
        trail.is_watched[falsified.index()] = kept > 0;
        end
    }

    /// Its first literal that is neither false nor `other`.
    #[inline(always)]
    fn spare_literal(&self, clause: u16, other: Literal, trail: &Trail) -> Option<Literal> {
        let Range { mut start, end } = self.span(clause);
        while start < end {
            let spare = self.literals[start..][..STRIDE].iter().rev().fold(0, |spare, &literal| {
                2 * spare + u32::from(!trail.is_true(!literal) & (literal != other))
            });
            if spare != 0 {
                return self.literals[..end].get(start + spare.trailing_zeros() as usize).copied();
            }
            start += STRIDE;
        }
        None
    }

    /// Keeps the `most` best, less what the root has settled. The search must be at the root, where no reason is ever read.
    pub fn reduce(&mut self, most: usize, now: u64, trail: &mut Trail) {
        let is_unsatisfied =
            |&clause: &u16| !self.literals(clause).iter().any(|&literal| trail.is_true(literal));
        let mut best: Vec<u16> = (0..self.last_uses.len() as u16).filter(is_unsatisfied).collect();
        // Length says more of a clause's worth here than the number of its levels does.
        best.sort_by_cached_key(|&clause| {
            let age = now.checked_sub(self.last_uses[usize::from(clause)]);
            age.map(|age| self.span(clause).len().pow(2) as u64 * (AGE_THAT_HALVES + age))
        });
        best.truncate(most);
        let kept: Vec<_> = best
            .into_iter()
            .map(|clause| (self.span(clause), self.last_uses[usize::from(clause)]))
            .collect();
        let (literals, mut open) = (std::mem::take(&mut self.literals), Vec::new());
        self.clear(trail.formula.variables);
        for (span, last_use) in kept {
            open.clear();
            open.extend(literals[span].iter().filter(|&&literal| !trail.is_true(!literal)));
            self.add(&open, last_use, trail);
        }
    }
}
