//! Sums that follow from the rule of 45. The cells of some whole units, less those of some cages, have a known total.

use super::cells::Unit;
use crate::grid::{CELLS, members};

const UNIT_TOTAL: i32 = 45;

/// Some cells, and what they add up to.
#[derive(Clone, Copy, Default)]
pub struct Known {
    pub set: u128,
    pub total: i32,
}

/// The cages that lie wholly in an area, mostly, and at all.
#[derive(Clone, Copy, Default)]
pub struct Covers {
    pub wholly: Known,
    mostly: Known,
    at_all: Known,
}

pub struct Areas {
    pub cages: Vec<Known>,
    /// By cell, the bit of its cage.
    pub cage_bits: [u128; CELLS],
}

impl Known {
    #[inline(always)]
    pub fn of_unit(unit: &Unit) -> Self {
        Self { set: unit.set, total: UNIT_TOTAL }
    }

    #[inline(always)]
    fn add_if(&mut self, applies: bool, other: Self) {
        self.set |= if applies { other.set } else { 0 };
        self.total += if applies { other.total } else { 0 };
    }

    /// `None` unless it includes the other.
    #[inline(always)]
    fn less(self, other: Self) -> Option<Self> {
        (other.set & !self.set == 0)
            .then_some(Self { set: self.set ^ other.set, total: self.total - other.total })
    }
}

impl Areas {
    #[inline(always)]
    fn covers(&self, area: u128, cages: u128) -> Covers {
        let mut covers = Covers::default();
        for cage in members(cages).map(|at| self.cages[at]) {
            covers.wholly.add_if(cage.set & !area == 0, cage);
            covers.mostly.add_if((cage.set & area).count_ones() * 2 > cage.set.count_ones(), cage);
            covers.at_all.add_if(true, cage);
        }
        covers
    }

    #[inline(always)]
    fn cages_in(&self, unit: &Unit) -> u128 {
        unit.cells.iter().fold(0, |all, &cell| all | self.cage_bits[usize::from(cell)])
    }

    #[inline(always)]
    pub fn covers_of(&self, unit: &Unit) -> Covers {
        self.covers(unit.set, self.cages_in(unit))
    }

    /// Each area, with each set of cages that nearly covers it. An area is a unit, or adjacent rows or columns.
    #[inline(always)]
    pub fn pairs(&self, units: &[Unit], pairs: &mut Vec<(Known, Known)>) {
        for unit in units {
            let Covers { mostly, at_all, .. } = self.covers_of(unit);
            pairs.extend([mostly, at_all].map(|cages| (Known::of_unit(unit), cages)));
        }
        for lines in units[..18].chunks(9) {
            // Each has the first so many lines, so an area is the difference of two.
            let (mut firsts, mut cages) = ([(Known::default(), Covers::default()); 10], 0);
            for (at, line) in lines.iter().enumerate() {
                let mut area = firsts[at].0;
                area.add_if(true, Known::of_unit(line));
                cages |= self.cages_in(line);
                firsts[at + 1] = (area, self.covers(area.set, cages));
            }
            for (at, (start, before)) in firsts.iter().enumerate() {
                for (end, after) in firsts.iter().skip(at + 2) {
                    let covers = [
                        after.wholly.less(before.at_all),
                        after.mostly.less(before.mostly),
                        after.at_all.less(before.wholly),
                    ];
                    pairs.extend(
                        covers.into_iter().filter_map(|cages| Some((end.less(*start)?, cages?))),
                    );
                }
            }
        }
    }
}
