//! The trail, with the clauses and the sums that act on it.

use super::clauses::Clauses;
use super::formula::Literal;
use super::sums::Sums;
use super::trail::{Reason, Trail};
use crate::grid::Layout;

#[derive(Default)]
pub struct State {
    pub trail: Trail,
    pub clauses: Clauses,
    pub sums: Sums,
}

impl State {
    /// `cells` has each cell's candidates. False if two givens clash.
    pub fn load(&mut self, layout: &Layout, cells: &[u32]) -> bool {
        let is_built = self.trail.formula.build(layout, cells);
        if is_built {
            self.sums.build(&mut self.trail.formula, layout, cells);
            self.trail.reset(&self.sums.pieces);
            self.clauses.clear(self.trail.formula.variables);
        }
        is_built
    }

    /// The groups go first, as they are cheap and give short reasons, and the sums last. An error is a conflict.
    pub fn propagate(&mut self) -> Result<(), Reason> {
        let Self { trail, clauses, sums } = self;
        loop {
            trail.place_singles()?;
            if !clauses.propagate(trail)? && !sums.propagate(trail)? {
                return Ok(());
            }
        }
    }

    /// Adds a clause whose first literal is open, and whose others are false.
    pub fn learn(&mut self, clause: &[Literal], last_use: u64) {
        let reason = match clause.len() {
            1 => Reason::None,
            _ => Reason::Clause(self.clauses.add(clause, last_use, &mut self.trail)),
        };
        self.trail.imply(clause[0], reason);
    }

    /// The literals of a reason, perhaps with the one that it made true.
    #[inline(always)]
    pub fn literals_of<'a>(&'a self, reason: &'a Reason) -> &'a [Literal] {
        match reason {
            Reason::None => &[],
            Reason::Rival(literal) => std::slice::from_ref(literal),
            &Reason::Group(group) => self.trail.formula.group(group.into()),
            &Reason::Clause(clause) => self.clauses.literals(clause),
            &Reason::Sum(variable) => &self.sums.causes[usize::from(variable)],
        }
    }
}
