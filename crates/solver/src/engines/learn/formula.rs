//! A puzzle as an exact cover: a variable for each candidate that the givens leave, and four groups
//! for each. Exactly one member of every group is placed. Extra units become clauses.

use std::ops::Not;

use crate::fixed::FixedArray;
use crate::grid::{Layout, members};

pub const VARIABLE_SLOTS: usize = 1 << 14;
pub const GROUP_SLOTS: usize = 1 << 12;

/// Twice its variable for "is placed", and one more for "is removed".
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Literal(pub u16);

impl Literal {
    #[inline(always)]
    pub fn placed(variable: usize) -> Self {
        Self(2 * variable as u16)
    }

    #[inline(always)]
    pub fn is_placed(self) -> bool {
        self.0 & 1 == 0
    }

    #[inline(always)]
    pub fn index(self) -> usize {
        self.0.into()
    }

    #[inline(always)]
    pub fn variable(self) -> usize {
        self.index() / 2
    }
}

impl Not for Literal {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        Self(self.0 ^ 1)
    }
}

/// The groups of its cell, row, column and box, and its position in each.
#[derive(Clone, Copy, Default)]
pub struct Candidate {
    pub groups: [u16; 4],
    pub positions: [u8; 4],
}

#[derive(Default)]
pub struct Formula {
    pub candidates: FixedArray<Candidate, VARIABLE_SLOTS>,
    /// By variable, its digit from 1. They are in the order of their cells.
    pub digits: Vec<u8>,
    pub groups: usize,
    /// The members of all groups, and where each group starts.
    literals: FixedArray<Literal, { 4 * VARIABLE_SLOTS }>,
    starts: FixedArray<u16, GROUP_SLOTS>,
    /// By cell: its candidates, and the variable of the lowest.
    open: Vec<(u32, u16)>,
}

impl Formula {
    /// `cells` has each cell's candidates. False if two givens clash.
    pub fn build(&mut self, layout: &Layout, cells: &[u32]) -> bool {
        let Some(givens) = layout.givens_by_unit(|cell| cells[cell]) else { return false };
        self.digits.clear();
        self.open.clear();
        self.groups = 0;
        for (cell, &digits) in cells.iter().enumerate() {
            let taken = layout.seen_from(cell, &givens);
            let first = self.variables();
            self.open.push((digits & !taken, first as u16));
            if !digits.is_power_of_two() {
                self.digits.extend(members(digits & !taken).map(|at| at as u8 + 1));
                self.add_group(0, first..self.variables());
            }
        }
        for (unit, given) in givens[..3 * layout.side].iter().enumerate() {
            let (mut places, mut counts) = ([[0u16; 32]; 32], [0; 32]);
            for &cell in layout.unit(unit) {
                let (digits, first) = self.open[usize::from(cell)];
                for (variable, digit) in (first..).zip(members(digits)) {
                    places[digit][counts[digit]] = variable;
                    counts[digit] += 1;
                }
            }
            for digit in members(layout.full_set() & !given) {
                let variables =
                    places[digit][..counts[digit]].iter().map(|&variable| variable.into());
                self.add_group(1 + unit / layout.side, variables);
            }
        }
        true
    }

    /// The clauses of the extra units: each digit has a place, and no two.
    pub fn extra_clauses(&self, layout: &Layout, cells: &[u32]) -> Vec<Vec<Literal>> {
        let mut clauses = Vec::new();
        for unit in (3 * layout.side..layout.unit_count()).map(|unit| layout.unit(unit)) {
            for digit in (0..layout.side).map(|digit| 1 << digit) {
                if unit.iter().all(|&cell| cells[usize::from(cell)] != digit) {
                    let open = unit
                        .iter()
                        .map(|&cell| self.open[usize::from(cell)])
                        .filter(|(digits, _)| digits & digit != 0);
                    let places = Vec::from_iter(open.map(|(digits, first)| {
                        Literal::placed(
                            usize::from(first) + (digits & (digit - 1)).count_ones() as usize,
                        )
                    }));
                    for (at, &first) in places.iter().enumerate() {
                        clauses.extend(places[..at].iter().map(|&second| vec![!first, !second]));
                    }
                    clauses.push(places);
                }
            }
        }
        clauses
    }

    /// `which` of its four groups this is, for each of its members.
    fn add_group(&mut self, which: usize, variables: impl Iterator<Item = usize>) {
        let (group, mut end) = (self.groups, self.starts[self.groups]);
        for (position, variable) in variables.enumerate() {
            let candidate = &mut self.candidates[variable];
            (candidate.groups[which], candidate.positions[which]) = (group as u16, position as u8);
            self.literals[end.into()] = Literal::placed(variable);
            end += 1;
        }
        self.groups += 1;
        self.starts[self.groups] = end;
    }

    pub fn variables(&self) -> usize {
        self.digits.len()
    }

    #[inline(always)]
    pub fn group(&self, group: usize) -> &[Literal] {
        &self.literals.as_slice()[self.starts[group].into()..self.starts[group + 1].into()]
    }

    #[inline(always)]
    pub fn member(&self, group: usize, position: usize) -> Literal {
        self.literals[usize::from(self.starts[group]) + position]
    }
}
