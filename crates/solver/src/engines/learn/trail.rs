//! What is placed and removed, with the reasons, and what follows from it in the groups.
//!
//! Most removals only follow from a placed rival. They are not on the trail, and are never undone
//! one by one: each level keeps a copy of the values and groups as they were.

use super::formula::{Formula, GROUP_SLOTS, Literal, VARIABLE_SLOTS};
use super::pieces::{LACKS, MAX_PIECES, Options, Piece};
use crate::fixed::{FixedArray, Queue};
use crate::grid::members;

/// A variable's value has a 1 for that of its literals which is true.
pub type Value = [u8; 2];
pub const OPEN: Value = [0, 0];
const PLACED: Value = [1, 0];
const REMOVED: Value = [0, 1];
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
    /// The literals that a sum gave for this variable.
    Sum(u16),
}

#[derive(Clone, Copy, Default)]
#[repr(align(8))]
pub struct Assignment {
    pub reason: Reason,
    pub level: u16,
    /// The negation of the literal on the trail that stands for it: its own, or its rival's.
    pub proxy: Literal,
}

#[derive(Default)]
pub struct Trail {
    pub formula: Formula,
    /// The true literals whose reason is not a rival, in order, and where each level starts.
    pub literals: Vec<Literal>,
    pub decisions: Vec<usize>,
    /// By variable.
    pub assignments: FixedArray<Assignment, VARIABLE_SLOTS>,
    values: FixedArray<Value, VARIABLE_SLOTS>,
    /// By group, the members that are not removed. After the groups, each piece has its options.
    possible: FixedArray<u32, GROUP_SLOTS>,
    slots: usize,
    saved_values: Vec<Value>,
    saved_possible: Vec<u32>,
    /// The groups that have come down to one member.
    short_groups: Queue<{ 4 * GROUP_SLOTS }>,
    /// By literal, whether it goes into `falsified` when it becomes false.
    pub is_watched: FixedArray<bool, { 2 * VARIABLE_SLOTS }>,
    pub falsified: Queue<{ 2 * VARIABLE_SLOTS }>,
    /// The pieces that have lost an option.
    changed: Queue<{ 2 * MAX_PIECES }>,
    is_changed: FixedArray<bool, MAX_PIECES>,
}

impl Trail {
    /// Starts on `formula`.
    pub fn reset(&mut self, pieces: &[Piece]) {
        let Formula { variables, groups, .. } = self.formula;
        self.literals.clear();
        self.decisions.clear();
        self.saved_values.clear();
        self.saved_possible.clear();
        self.values.as_mut_slice()[..variables].fill(OPEN);
        self.is_watched.as_mut_slice()[..2 * variables].fill(false);
        self.clear_queues();
        for group in 0..groups {
            let count = self.formula.group(group).len();
            self.possible[group] = (1 << count) - 1;
            self.short_groups.push_if(count <= 1, group);
        }
        self.slots = groups + pieces.len();
        for (at, piece) in pieces.iter().enumerate() {
            self.possible[groups + at] = piece.all_options();
            self.note_change(at);
        }
    }

    pub fn values(&self) -> &[Value] {
        &self.values.as_slice()[..self.formula.variables]
    }

    /// The members that are not removed. `None` if one is placed.
    #[inline(always)]
    pub fn possible(&self, group: usize) -> Option<u32> {
        Some(self.possible[group]).filter(|&members| members < SATISFIED)
    }

    /// By piece, the options that it has now, and those that it has at the root.
    pub fn options(&self) -> [&[Options]; 2] {
        let span = self.formula.groups..self.slots;
        let now = &self.possible.as_slice()[span.clone()];
        [now, self.saved_possible.get(span).unwrap_or(now)]
    }

    #[inline(always)]
    pub fn is_true(&self, literal: Literal) -> bool {
        self.values.as_slice().as_flattened()[literal.index() % (2 * VARIABLE_SLOTS)] != 0
    }

    #[inline(always)]
    pub fn level(&self) -> usize {
        self.decisions.len()
    }

    #[inline(always)]
    pub fn level_of(&self, literal: Literal) -> usize {
        self.assignments[literal.variable()].level.into()
    }

    /// A literal that is true already still gets a level, which is empty.
    pub fn decide(&mut self, literal: Literal) {
        self.decisions.push(self.literals.len());
        self.saved_values.extend_from_slice(&self.values.as_slice()[..self.formula.variables]);
        self.saved_possible.extend_from_slice(&self.possible.as_slice()[..self.slots]);
        if !self.is_true(literal) {
            self.imply(literal, Reason::None);
        }
    }

    /// Undoes the levels above `level`.
    pub fn backtrack(&mut self, level: usize) {
        let Some(&length) = self.decisions.get(level) else { return };
        let (variables, slots) = (self.formula.variables, self.slots);
        self.values.as_mut_slice()[..variables]
            .copy_from_slice(&self.saved_values[level * variables..][..variables]);
        self.possible.as_mut_slice()[..slots]
            .copy_from_slice(&self.saved_possible[level * slots..][..slots]);
        self.saved_values.truncate(level * variables);
        self.saved_possible.truncate(level * slots);
        self.literals.truncate(length);
        self.decisions.truncate(level);
        self.clear_queues();
    }

    fn clear_queues(&mut self) {
        self.short_groups.clear();
        self.falsified.clear();
        while self.next_changed_piece().is_some() {}
    }

    /// Places the last member of each group, until there is none. An error is a conflict.
    #[inline(always)]
    pub fn place_singles(&mut self) -> Result<(), Reason> {
        while let Some(group) = self.short_groups.pop() {
            match self.possible(group) {
                None => {}
                Some(0) => return Err(Reason::Group(group as u16)),
                Some(only) => {
                    let member = self.formula.member(group, only.trailing_zeros() as usize);
                    self.imply(member, Reason::Group(group as u16));
                }
            }
        }
        Ok(())
    }

    /// Its variable must be open.
    #[inline(always)]
    pub fn imply(&mut self, literal: Literal, reason: Reason) {
        match self.formula.has_links {
            true => self.assign::<true>(literal, reason),
            false => self.assign::<false>(literal, reason),
        }
    }

    #[inline(never)]
    fn assign<const HAS_LINKS: bool>(&mut self, literal: Literal, reason: Reason) {
        let variable = literal.variable();
        let assignment = Assignment { reason, level: self.level() as u16, proxy: !literal };
        self.literals.push(literal);
        if !literal.is_placed() {
            return self.remove::<HAS_LINKS>(variable, assignment);
        }
        self.values[variable] = PLACED;
        self.assignments[variable] = assignment;
        self.falsified.push_if(self.is_watched[(!literal).index()], (!literal).index());
        let of_rival = Assignment { reason: Reason::Rival(!literal), ..assignment };
        if HAS_LINKS {
            self.place_in_links(variable, of_rival);
            if !self.formula.is_candidate(variable) {
                return;
            }
        }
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
            self.remove::<HAS_LINKS>(rival.variable(), of_rival);
        }
    }

    #[inline(always)]
    fn place_in_links(&mut self, variable: usize, of_rival: Assignment) {
        self.lose_option(variable, LACKS);
        for at in 0..self.formula.links[variable].homes.len() {
            let (group, position) = self.formula.links[variable].homes[at];
            let rivals = self.possible[group.into()] ^ 1 << position;
            self.possible[group.into()] |= SATISFIED;
            for at in members(rivals) {
                let rival = self.formula.member(group.into(), at);
                self.remove::<true>(rival.variable(), of_rival);
            }
        }
    }

    #[inline(always)]
    fn remove<const HAS_LINKS: bool>(&mut self, variable: usize, assignment: Assignment) {
        let (own, literal) = (self.formula.candidates[variable], Literal::placed(variable).index());
        self.values[variable] = REMOVED;
        self.assignments[variable] = assignment;
        self.falsified.push_if(self.is_watched[literal], literal);
        let mut leave = |group: u16, position: u8| {
            let possible = &mut self.possible[group.into()];
            *possible &= !(1 << position);
            self.short_groups.push_if(*possible & possible.wrapping_sub(1) == 0, group.into());
        };
        if !HAS_LINKS || self.formula.is_candidate(variable) {
            for at in 0..4 {
                leave(own.groups[at], own.positions[at]);
            }
        }
        if HAS_LINKS {
            for &(group, position) in &self.formula.links[variable].homes {
                leave(group, position);
            }
            self.lose_option(variable, 0);
        }
    }

    /// `flip` turns the option that a removal takes away into the one that a placement does.
    #[inline(always)]
    fn lose_option(&mut self, variable: usize, flip: usize) {
        if let Some((piece, option)) = self.formula.links[variable].option {
            let options = &mut self.possible[self.formula.groups + usize::from(piece)];
            *options &= !(1 << (usize::from(option) ^ flip));
            self.note_change(piece.into());
        }
    }

    #[inline(always)]
    fn note_change(&mut self, piece: usize) {
        self.changed.push_if(!self.is_changed[piece], piece);
        self.is_changed[piece] = true;
    }

    #[inline(always)]
    pub fn next_changed_piece(&mut self) -> Option<usize> {
        self.changed.pop().inspect(|&piece| self.is_changed[piece] = false)
    }
}
