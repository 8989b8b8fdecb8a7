//! One puzzle's units and sums, in the form that pruning reads.

use fearless_simd::{prelude::*, u16x32};

use super::areas::{Areas, Known};
use super::cells::{LANES, Lanes, Unit, Unseen};
use super::sums::{MAX_CELLS, Sum};
use crate::grid::{BoxShape, CELLS, MAX_EXTRA_UNITS, Parts};
use crate::simd::unroll;

/// The rows and then the columns are the first units, and the same in every puzzle.
const LINES: usize = 18;
const MAX_QUICK_CELLS: usize = 4;
const MAX_SUMS: usize = 128;
/// A sum that is no cage rarely prunes if it has more cells than this. One that takes some away has one fewer.
const MAX_DERIVED_CELLS: u32 = 6;
/// A longer one does prune if its digits must lie this far from 5 on average.
const EXTREME: f32 = 2.25;

pub struct Shape {
    pub unseen: Unseen,
    peers: [u128; CELLS],
    pub units: Vec<Unit>,
    pub sums: Vec<Sum>,
    /// The cages, and the other sums of few cells.
    pub quick_sums: u128,
    /// By cell, the units and sums that it is in.
    around: [Pending; CELLS],
    areas: Areas,
    /// How often it has been strengthened.
    stage: u8,
}

/// The units and sums in which a cell has changed.
#[derive(Clone, Copy)]
pub struct Pending {
    pub units: u64,
    pub sums: u128,
}

impl Pending {
    pub const NONE: Self = Self { units: 0, sums: 0 };

    #[inline(always)]
    pub fn with(self, more: Self) -> Self {
        Self { units: self.units | more.units, sums: self.sums | more.sums }
    }
}

impl Default for Shape {
    fn default() -> Self {
        const { assert!(27 + MAX_EXTRA_UNITS <= 64) };
        Self {
            unseen: [Lanes([0; LANES]); CELLS],
            peers: [0; CELLS],
            units: units_of(&Parts::NONE.unit_cells(BoxShape::CLASSIC)).collect(),
            sums: Vec::new(),
            around: [Pending::NONE; CELLS],
            areas: Areas { cages: Vec::new(), cage_bits: [0; CELLS] },
            stage: 0,
            quick_sums: 0,
        }
    }
}

impl Shape {
    #[inline(always)]
    pub fn load<S: Simd>(&mut self, simd: S, parts: &Parts) {
        self.units.truncate(LINES);
        self.sums.clear();
        for cell in 0..CELLS {
            let (row, column) = (cell / 9, 9 + cell % 9);
            self.peers[cell] = self.units[row].set | self.units[column].set;
            self.around[cell] = Pending { units: 1 << row | 1 << column, sums: 0 };
        }
        for unit in units_of(&parts.unit_cells(BoxShape::CLASSIC)[9 * LINES..]) {
            for cell in unit.cells.iter().map(|&cell| usize::from(cell)) {
                self.peers[cell] |= unit.set;
                self.around[cell].units |= 1 << self.units.len();
            }
            self.units.push(unit);
        }
        for cage in &parts.cages {
            let set = set_of(cage.cells());
            cage.cells().for_each(|cell| self.peers[cell] |= set);
        }
        for (cell, (peers, unseen)) in self.peers.iter_mut().zip(&mut self.unseen).enumerate() {
            *peers ^= 1 << cell;
            unroll!(for third in 3 {
                let mask = <u16x32<S> as SimdBase<S>>::Mask::from_bitmask(
                    simd,
                    u64::from((*peers >> (32 * third)) as u32),
                );
                mask.select(u16x32::splat(simd, 0), u16x32::splat(simd, u16::MAX))
                    .store_slice(&mut unseen.0[32 * third..][..32]);
            });
        }
        self.stage = 0;
        self.quick_sums = 0;
        self.areas.cages.clear();
        if parts.has_sums() {
            self.add_first_sums(parts);
        }
    }

    /// The cages, and what they leave over in each unit.
    #[inline(always)]
    fn add_first_sums(&mut self, parts: &Parts) {
        self.areas.cage_bits.fill(0);
        for cage in parts.cages.iter().filter(|cage| cage.sum != 0) {
            let known = Known { set: set_of(cage.cells()), total: cage.sum.into() };
            cage.cells().for_each(|cell| self.areas.cage_bits[cell] = 1 << self.areas.cages.len());
            self.areas.cages.push(known);
            self.push(Sum::new(known, 0, &self.peers));
        }
        for at in 0..self.units.len() {
            let inside = self.areas.covers_of(&self.units[at]).wholly;
            if inside.set != 0 {
                self.add_difference(Known::of_unit(&self.units[at]), inside);
            }
        }
    }

    /// Adds more ways to prune, and says where they apply. `None` if there are no more.
    #[inline(always)]
    pub fn strengthen(&mut self) -> Option<Pending> {
        self.stage += 1;
        match self.stage {
            _ if self.sums.is_empty() => None,
            1 => {
                let (known, mut pairs) = (self.sums.len(), Vec::with_capacity(320));
                self.areas.pairs(&self.units, &mut pairs);
                for (area, cages) in pairs {
                    self.add_difference(area, cages);
                }
                Some(Pending { units: 0, ..self.all_from(known) })
            }
            2 => {
                self.sort_sums();
                self.sums.iter_mut().for_each(|sum| sum.watch_unit(&self.units));
                Some(Pending { units: 0, ..self.all_from(0) })
            }
            _ => None,
        }
    }

    /// The cells that only the first has, less those that only the second has, make the difference of their totals.
    #[inline(always)]
    fn add_difference(&mut self, first: Known, second: Known) {
        let (set, count) = (first.set ^ second.set, (first.set ^ second.set).count_ones());
        if count > MAX_CELLS as u32 || self.sums.len() == MAX_SUMS {
            return;
        }
        let (first, second) = if first.set & set == 0 { (second, first) } else { (first, second) };
        let (added, taken) =
            (Known { set: first.set & set, total: first.total - second.total }, second.set & set);
        let middle = 5 * (count as i32 - 2 * taken.count_ones() as i32);
        let is_useful = match count {
            0 => added.total != 0,
            _ => {
                count + u32::from(taken != 0) <= MAX_DERIVED_CELLS
                    || added.total.abs_diff(middle) as f32 >= EXTREME * count as f32
            }
        };
        if is_useful
            && !self.sums.iter().any(|sum| sum.set == set && sum.total.abs() == added.total.abs())
        {
            self.push(Sum::new(added, taken, &self.peers));
        }
    }

    /// Short sums then go first, as they make the best account of a dead end. The cages stay before the others.
    fn sort_sums(&mut self) {
        let mut sums = self.sums.split_off(0);
        let (cages, others) = sums.split_at_mut(self.areas.cages.len());
        for sums in [cages, others] {
            sums.sort_by_key(|sum| (!sum.is_distinct(), sum.cells().len()));
        }
        self.quick_sums = 0;
        self.around.iter_mut().for_each(|around| around.sums = 0);
        sums.into_iter().for_each(|sum| self.push(sum));
    }

    #[inline(always)]
    fn push(&mut self, sum: Sum) {
        sum.cells()
            .iter()
            .for_each(|&cell| self.around[usize::from(cell)].sums |= 1 << self.sums.len());
        self.quick_sums |= u128::from(
            sum.cells().len() <= MAX_QUICK_CELLS || self.sums.len() < self.areas.cages.len(),
        ) << self.sums.len();
        self.sums.push(sum);
    }

    #[inline(always)]
    pub fn around(&self, cell: usize) -> Pending {
        self.around[cell]
    }

    /// Every unit, and the sums from this one on.
    #[inline(always)]
    pub fn all_from(&self, first: usize) -> Pending {
        let below = |count: usize| !u128::MAX.unbounded_shl(count as u32);
        Pending {
            units: below(self.units.len()) as u64,
            sums: below(self.sums.len()) ^ below(first),
        }
    }
}

#[inline(always)]
fn set_of(cells: impl Iterator<Item = usize>) -> u128 {
    cells.fold(0, |set, cell| set | 1 << cell)
}

#[inline(always)]
fn units_of(cells: &[u16]) -> impl Iterator<Item = Unit> {
    cells.as_chunks::<9>().0.iter().map(|cells| Unit {
        cells: unroll!([at in 9] => cells[at] as u8),
        set: set_of(cells.iter().map(|&cell| cell.into())),
    })
}
