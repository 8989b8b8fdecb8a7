//! The learnt clauses. Each is watched by its first two literals.

use std::ops::Range;

use super::formula::{Literal, VARIABLE_SLOTS};
use crate::fixed::FixedArray;

pub const CLAUSE_SLOTS: usize = 1 << 16;
/// A clause with this glue blocks a solution or stands for an extra unit, and is never dropped.
pub const BLOCKING: u16 = 0;
/// A clause that has not been used for so many conflicts is worth half as much.
const AGE_THAT_HALVES: u64 = 5000;

#[derive(Clone, Copy)]
pub struct Merit {
    /// How many decision levels it spanned when it was learnt. Few is good.
    pub glue: u16,
    /// The number of the conflict that it last helped to explain.
    pub last_used: u64,
}

#[derive(Clone, Copy)]
pub struct Watch {
    pub clause: u16,
    /// Another of its literals. While that is true, the clause need not be read.
    pub blocker: Literal,
}

#[derive(Default)]
pub struct Clauses {
    pub merits: Vec<Merit>,
    /// The literals of all clauses, and where each clause starts.
    literals: Vec<Literal>,
    starts: FixedArray<u32, CLAUSE_SLOTS>,
    /// By literal, the clauses to look at when it becomes false.
    pub watches: Vec<Vec<Watch>>,
    pub is_watched: FixedArray<bool, { 2 * VARIABLE_SLOTS }>,
}

impl Clauses {
    pub fn clear(&mut self, variables: usize) {
        self.merits.clear();
        self.literals.clear();
        self.watches.resize(self.watches.len().max(2 * variables), Vec::new());
        self.watches[..2 * variables].iter_mut().for_each(Vec::clear);
        self.is_watched.as_mut_slice()[..2 * variables].fill(false);
    }

    /// It must have two literals or more.
    pub fn add(&mut self, literals: &[Literal], merit: Merit) -> u16 {
        let clause = self.merits.len() as u16;
        self.merits.push(merit);
        self.literals.extend_from_slice(literals);
        self.starts[self.merits.len()] = self.literals.len() as u32;
        self.watch(literals[0], Watch { clause, blocker: literals[1] });
        self.watch(literals[1], Watch { clause, blocker: literals[0] });
        clause
    }

    #[inline(always)]
    pub fn watch(&mut self, literal: Literal, watch: Watch) {
        self.watches[literal.index()].push(watch);
        self.is_watched[literal.index()] = true;
    }

    #[inline(always)]
    fn span(&self, clause: u16) -> Range<usize> {
        self.starts[clause.into()] as usize..self.starts[usize::from(clause) + 1] as usize
    }

    #[inline(always)]
    pub fn watched(&self, clause: u16) -> [Literal; 2] {
        let start = self.span(clause).start;
        [self.literals[start], self.literals[start + 1]]
    }

    #[inline(always)]
    pub fn literals(&self, clause: u16) -> &[Literal] {
        &self.literals[self.span(clause)]
    }

    #[inline(always)]
    pub fn literals_mut(&mut self, clause: u16) -> &mut [Literal] {
        let span = self.span(clause);
        &mut self.literals[span]
    }

    /// Keeps the `most` best, less what the root has settled. The search must be at the root.
    pub fn reduce(&mut self, most: usize, now: u64, is_true: impl Fn(Literal) -> bool) {
        let is_unsatisfied =
            |&clause: &u16| !self.literals(clause).iter().any(|&literal| is_true(literal));
        let mut best: Vec<u16> = (0..self.merits.len() as u16).filter(is_unsatisfied).collect();
        best.sort_by_cached_key(|&clause| {
            let Merit { glue, last_used } = self.merits[usize::from(clause)];
            u64::from(glue)
                * self.literals(clause).len() as u64
                * (AGE_THAT_HALVES + now - last_used)
        });
        best.truncate(most);
        let kept: Vec<_> = best
            .into_iter()
            .map(|clause| (self.span(clause), self.merits[usize::from(clause)]))
            .collect();
        let (literals, mut open) = (std::mem::take(&mut self.literals), Vec::new());
        self.clear(self.watches.len() / 2);
        for (span, merit) in kept {
            open.clear();
            open.extend(literals[span].iter().filter(|&&literal| !is_true(!literal)));
            self.add(&open, merit);
        }
    }
}
