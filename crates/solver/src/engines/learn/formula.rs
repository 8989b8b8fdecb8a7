//! A puzzle as an exact cover: a variable for each candidate that the givens leave, and four groups
//! for each. Exactly one member of every group is placed. Extra units and sums add further groups and variables.

use std::ops::Not;

use crate::fixed::FixedArray;
use crate::grid::{Layout, members};

pub const VARIABLE_SLOTS: usize = 1 << 14;
pub const GROUP_SLOTS: usize = 1 << 14;
const LITERAL_SLOTS: usize = 1 << 17;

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

/// What else a variable is in.
#[derive(Clone, Default)]
pub struct Links {
    /// Each group, with its position there.
    pub homes: Vec<(u16, u8)>,
    /// The piece whose digit it stands for, and the option that the piece loses if it is removed.
    pub option: Option<(u16, u8)>,
}

#[derive(Default)]
pub struct Formula {
    /// By variable, for those that are candidates.
    pub candidates: FixedArray<Candidate, VARIABLE_SLOTS>,
    /// By candidate, its digit from 1. They are the first variables, in the order of their cells.
    pub digits: Vec<u8>,
    pub variables: usize,
    /// By variable, if there are extra units or cages.
    pub links: Vec<Links>,
    pub has_links: bool,
    pub groups: usize,
    /// The members of all groups, and where each group starts.
    literals: FixedArray<Literal, LITERAL_SLOTS>,
    starts: FixedArray<u32, GROUP_SLOTS>,
    /// By cell: its candidates, and the variable of the lowest.
    open: Vec<(u32, u16)>,
}

impl Formula {
    /// `cells` has each cell's candidates. False if two givens clash.
    #[inline(never)]
    pub fn build(&mut self, layout: &Layout, cells: &[u32]) -> bool {
        let Some(givens) = layout.givens_by_unit(|cell| cells[cell]) else { return false };
        self.digits.clear();
        self.open.clear();
        self.groups = 0;
        for (cell, &digits) in cells.iter().enumerate() {
            let mates =
                layout.cage_number(cell).into_iter().flat_map(|cage| layout.cages[cage].cells());
            let given_mates = mates.map(|mate| cells[mate]).filter(|set| set.is_power_of_two());
            let taken = given_mates.fold(layout.seen_from(cell, &givens), |all, digit| all | digit);
            let first = self.digits.len();
            self.open.push((digits & !taken, first as u16));
            if !digits.is_power_of_two() {
                self.digits.extend(members(digits & !taken).map(|at| at as u8 + 1));
                self.add_group(0, first..self.digits.len());
            }
        }
        (self.variables, self.has_links) = (0, layout.has_more);
        self.add_variables(self.digits.len());
        for (unit, given) in givens[..layout.unit_count()].iter().enumerate() {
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

    /// `None` unless the cell is open and may have the digit, which is from 0.
    pub fn variable(&self, cell: usize, digit: usize) -> Option<usize> {
        let (digits, first) = self.open[cell];
        let lower = (digits & ((1 << digit) - 1)).count_ones();
        (digits >> digit & 1 == 1).then_some(usize::from(first) + lower as usize)
    }

    /// A new variable, which is placed if none of these rivals is.
    pub fn add_none_of(&mut self, rivals: &[usize]) -> usize {
        let variable = self.variables;
        self.add_variables(1);
        self.add_other_group(rivals, variable);
        variable
    }

    pub fn add_other_group(&mut self, rivals: &[usize], last: usize) {
        self.add_group(4, rivals.iter().copied().chain([last]));
    }

    /// Whether an eighth of its room is left, which is enough for any one sum.
    pub fn has_room(&self) -> bool {
        let literals = self.starts[self.groups] as usize;
        self.groups < GROUP_SLOTS / 8 * 7 && literals < LITERAL_SLOTS / 8 * 7
    }

    /// Whether it stands for a digit in a cell.
    #[inline(always)]
    pub fn is_candidate(&self, variable: usize) -> bool {
        variable < self.digits.len()
    }

    fn add_variables(&mut self, count: usize) {
        self.variables += count;
        if self.has_links {
            self.links.resize(self.links.len().max(self.variables), Links::default());
            for links in &mut self.links[self.variables - count..self.variables] {
                links.homes.clear();
                links.option = None;
            }
        }
    }

    /// `which` of its groups this is, for each of its members. Those past the first four are links.
    fn add_group(&mut self, which: usize, variables: impl Iterator<Item = usize>) {
        let (group, mut end) = (self.groups as u16, self.starts[self.groups]);
        for (variable, position) in variables.zip(0..) {
            let candidate = &mut self.candidates[variable];
            match which {
                ..4 => (candidate.groups[which], candidate.positions[which]) = (group, position),
                _ => self.links[variable].homes.push((group, position)),
            }
            self.literals[end as usize] = Literal::placed(variable);
            end += 1;
        }
        self.groups += 1;
        self.starts[self.groups] = end;
    }

    /// Each group of a variable, with its position there.
    pub fn homes(&self, variable: usize) -> impl Iterator<Item = (u16, u8)> {
        let own = self.candidates[variable];
        let links = if self.has_links { &self.links[variable].homes[..] } else { &[] };
        let count = if self.is_candidate(variable) { 4 } else { 0 };
        own.groups.into_iter().zip(own.positions).take(count).chain(links.iter().copied())
    }

    #[inline(always)]
    pub fn group(&self, group: usize) -> &[Literal] {
        &self.literals.as_slice()[self.starts[group] as usize..self.starts[group + 1] as usize]
    }

    #[inline(always)]
    pub fn member(&self, group: usize, position: usize) -> Literal {
        self.literals[self.starts[group] as usize + position]
    }
}
