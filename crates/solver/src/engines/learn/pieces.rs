//! A *piece* is some cells that all see each other, such as a cage. It has a variable for each digit that it may lack,
//! and sums reason about those alone. So one clause covers every order of a cage's digits.

use super::formula::{Formula, Literal};
use crate::grid::{CellSet, Layout, cells_in, members, sets_with_sum};

/// Bit `d` is the option that a piece has the digit `d + 1`, and bit `LACKS + d` that it lacks it.
pub type Options = u32;
pub const LACKS: usize = 16;
const HAS_ANY: Options = (1 << LACKS) - 1;
pub const MAX_PIECES: usize = 256;
/// A smaller piece gains too little from locking its digits out of the rest of a unit.
const MIN_CELLS_TO_LOCK: usize = 3;

pub struct Piece {
    pub cells: CellSet,
    pub size: u32,
    /// The digits that its cells may have, and the literals of their options.
    digits: u32,
    pub literals: [Literal; 2 * LACKS],
    /// If its total is known, the options that each set of digits with that total takes.
    sets: Option<Vec<Options>>,
}

/// Some options of a piece are ruled out, because others are gone. To rule out none is a conflict.
pub struct Finding {
    pub ruled_out: Options,
    pub because: Options,
}

impl Piece {
    /// Adds its variables to the formula, which will know it by this number. Its cells must be open.
    pub fn new(cells: CellSet, number: usize, formula: &mut Formula, layout: &Layout) -> Self {
        let own = Vec::from_iter(cells_in(cells.into_iter()));
        let (mut literals, mut digits) = ([Literal::default(); 2 * LACKS], 0);
        let is_within = |&unit: &usize| {
            cells.iter().zip(layout.unit_set(unit)).all(|(own, unit)| own & !unit == 0)
        };
        let units = (0..layout.unit_count()).filter(is_within).take(2);
        let units = Vec::from_iter(units.filter(|_| own.len() >= MIN_CELLS_TO_LOCK));
        for digit in 0..layout.side {
            let places =
                Vec::from_iter(own.iter().filter_map(|&cell| formula.variable(cell, digit)));
            let has = match places[..] {
                [] => continue,
                [only] if own.len() == 1 => Literal::placed(only),
                _ => !Literal::placed(formula.add_none_of(&places)),
            };
            if !units.is_empty() {
                // In a unit that it lies within, either it has the digit or one of the other cells does.
                let inside = formula.add_none_of(&[has.variable()]);
                for &unit in &units {
                    let all = layout
                        .unit(unit)
                        .iter()
                        .filter_map(|&cell| formula.variable(cell.into(), digit));
                    let rest = Vec::from_iter(all.filter(|place| !places.contains(place)));
                    formula.add_other_group(&rest, inside);
                }
            }
            let lost_if_removed = if has.is_placed() { digit } else { LACKS + digit };
            formula.links[has.variable()].option = Some((number as u16, lost_if_removed as u8));
            (literals[digit], literals[LACKS + digit]) = (has, !has);
            digits |= 1 << digit;
        }
        Self { cells, size: own.len() as u32, digits, literals, sets: None }
    }

    pub fn all_options(&self) -> Options {
        self.digits | !HAS_ANY
    }

    /// If it is given two different totals, no set is left.
    pub fn set_total(&mut self, side: usize, total: i32) {
        let sets = sets_with_sum(side, self.size as usize, total).iter();
        let sets = sets.filter(|&set| set & !self.digits == 0).map(|set| set | !set << LACKS);
        let sets = Vec::from_iter(sets);
        let agrees = self.sets.as_ref().is_none_or(|earlier| *earlier == sets);
        self.sets = Some(if agrees { sets } else { Vec::new() });
    }

    /// From the options that are `left`, and those that it has at the root.
    pub fn check(&self, left: Options, root: Options) -> Option<Finding> {
        match &self.sets {
            Some(sets) => by_sets(sets, left, root),
            None => self.by_size(left),
        }
    }

    fn by_size(&self, left: Options) -> Option<Finding> {
        let (may_have, must_have) = (left & HAS_ANY, !left >> LACKS);
        let (most, least, open) =
            (may_have.count_ones(), must_have.count_ones(), may_have ^ must_have);
        let (ruled_out, because) = match self.size {
            size if least > size => (0, must_have << LACKS),
            size if most < size => (0, may_have ^ HAS_ANY),
            size if least == size && open != 0 => (open, must_have << LACKS),
            size if most == size && open != 0 => (open << LACKS, may_have ^ HAS_ANY),
            _ => return None,
        };
        Some(Finding { ruled_out, because })
    }
}

/// Rules out one option that no possible set takes, for a reason from which nothing can be dropped.
fn by_sets(sets: &[Options], left: Options, root: Options) -> Option<Finding> {
    let taken = sets.iter().fold(0, |all, &set| all | if set & !left == 0 { set } else { 0 });
    if taken == left {
        return None;
    }
    let ruled_out = if taken == 0 { 0 } else { 1 << (left ^ taken).trailing_zeros() };
    let is_reason = |because: Options| {
        let tested = !root | because | ruled_out;
        sets.iter().fold(true, |all, set| all & (set & tested != ruled_out))
    };
    let mut because = root & !left;
    for option in members(because) {
        because ^= u32::from(is_reason(because ^ 1 << option)) << option;
    }
    Some(Finding { ruled_out, because })
}
