//! Pruning by one sum.

use std::sync::LazyLock;

use fearless_simd::{prelude::*, u16x16};

use super::Grid;
use super::areas::Known;
use super::propagate::{Pruned, confine};
use super::shape::{Shape, Unit};
use crate::grid::{ALL_DIGITS, members, sets_with_sum};
use crate::simd::DigitSets;

/// A sum heeds at most so many of the units that it overlaps.
const MAX_WATCHED: usize = 4;

pub struct Sum {
    pub set: u128,
    pub total: i32,
    /// If its cells are all peers, a lane for each set of digits that makes it. There are at most 12.
    digit_sets: Option<&'static [u16; 16]>,
    /// The first `added` of its cells are added, and the rest are taken away.
    cells: [u8; 9],
    added: u8,
    length: u8,
    /// For some units, their cells that are not in the sum, repeated to fill the array.
    rests: [[u8; 7]; MAX_WATCHED],
    watched: u8,
}

impl Sum {
    #[inline(always)]
    pub fn loose(added: Known, taken: u128) -> Self {
        let (mut cells, mut length) = ([0; 9], 0);
        for set in [added.set, taken] {
            for cell in members(set) {
                cells[length] = cell as u8;
                length += 1;
            }
        }
        let Known { set, total } = added;
        Self {
            set: set | taken,
            total,
            digit_sets: None,
            cells,
            added: set.count_ones() as u8,
            length: length as u8,
            rests: Default::default(),
            watched: 0,
        }
    }

    #[inline(always)]
    pub fn distinct(known: Known) -> Self {
        /// By count and total. The last total is past any that can be made.
        static LANES: LazyLock<Vec<[u16; 16]>> = LazyLock::new(|| {
            let lanes = |sets: &[u32]| {
                std::array::from_fn(|lane| sets.get(lane).map_or(0, |&set| set as u16))
            };
            (0..10 * 47).map(|at| lanes(sets_with_sum(9, at / 47, at as i32 % 47))).collect()
        });
        let sum = Self::loose(known, 0);
        Self {
            digit_sets: Some(
                &LANES[usize::from(sum.length) * 47 + known.total.clamp(0, 46) as usize],
            ),
            ..sum
        }
    }

    /// From now on, it must have any digit that the rest of an overlapping unit lacks.
    #[inline(always)]
    pub fn watch_units(&mut self, units: &[Unit]) {
        let overlapping = units.iter().filter(|unit| {
            self.digit_sets.is_some() && (2..9).contains(&(unit.set & self.set).count_ones())
        });
        for (rest, unit) in self.rests.iter_mut().zip(overlapping) {
            rest.iter_mut()
                .zip(members(unit.set & !self.set).cycle())
                .for_each(|(own, cell)| *own = cell as u8);
            self.watched += 1;
        }
    }

    #[inline(always)]
    pub fn cells(&self) -> &[u8] {
        &self.cells[..self.length.into()]
    }

    #[inline(always)]
    pub fn prune<S: Simd>(&self, simd: S, shape: &Shape, grid: &mut Grid) -> Pruned {
        let is_alive = match self.digit_sets {
            Some(sets) => self.by_sets(u16x16::from_slice(simd, sets), shape, grid),
            None => self.by_bounds(grid),
        };
        if is_alive { Ok(()) } else { Err(self.set) }
    }

    /// Each lane finds the singles that would follow from its own set of digits.
    #[inline(always)]
    fn by_sets<S: Simd>(&self, sets: u16x16<S>, shape: &Shape, grid: &mut Grid) -> bool {
        let (cells, zero) = (self.cells(), sets.all(0));
        let (mut once, mut twice, mut fixed, mut clashes) = (zero, zero, zero, zero);
        for &cell in cells {
            let digits = sets & grid.cells.0[usize::from(cell)];
            twice |= once & digits;
            once |= digits;
            clashes |= fixed & digits.if_single();
            fixed |= digits.if_single();
        }
        let (unique, mut left) = (once & !twice, [zero; 9]);
        let (mut is_dead, mut covered) = (clashes.simd_ne(zero), zero);
        for (&cell, left) in cells.iter().zip(&mut left) {
            let digits = sets & grid.cells.0[usize::from(cell)];
            let hidden = digits & unique;
            *left = hidden
                .simd_eq(zero)
                .select(digits & !fixed | digits.if_single(), hidden.if_single());
            is_dead |= left.simd_eq(zero);
            covered |= *left;
        }
        let mut needed = 0;
        for rest in &self.rests[..self.watched.into()] {
            needed |= ALL_DIGITS
                ^ rest.iter().fold(0, |all, &cell| all | grid.cells.0[usize::from(cell)]);
        }
        let alive =
            (is_dead | (sets & needed).simd_ne(needed) | covered.simd_ne(sets)).select(zero, !zero);
        let mut single = 0;
        for (&cell, left) in cells.iter().zip(left) {
            let digits = union(left & alive);
            grid.cells.0[usize::from(cell)] = digits;
            single |= if digits & digits.wrapping_sub(1) == 0 { digits } else { 0 };
        }
        let required = !union(!sets & alive);
        if required == u16::MAX {
            return false;
        }
        if required & !single != 0 {
            confine(sets.token(), shape, cells, required, grid);
        }
        true
    }

    #[inline(always)]
    fn by_bounds(&self, grid: &mut Grid) -> bool {
        let ends =
            |digits: u16| (digits.trailing_zeros() as i32 + 1, 16 - digits.leading_zeros() as i32);
        // How far the total lies above the least that the cells can make, and below the greatest.
        let (mut above, mut below) = (self.total, -self.total);
        for (at, &cell) in self.cells().iter().enumerate() {
            let (least, greatest) = ends(grid.cells.0[usize::from(cell)]);
            above -= if at < self.added.into() { least } else { -greatest };
            below += if at < self.added.into() { greatest } else { -least };
        }
        if !(0..8).contains(&above.min(below)) {
            return above.min(below) >= 0;
        }
        let up_to = |digit: i32| ((1u32 << digit.clamp(0, 9)) - 1) as u16;
        for (at, &cell) in self.cells().iter().enumerate() {
            let digits = &mut grid.cells.0[usize::from(cell)];
            let ((least, greatest), (rise, fall)) = (
                ends(*digits),
                if at < self.added.into() { (above, below) } else { (below, above) },
            );
            *digits &= up_to(least + rise) & !up_to(greatest - fall - 1);
        }
        true
    }
}

#[inline(always)]
fn union<S: Simd>(sets: u16x16<S>) -> u16 {
    let (low, high) = sets.split();
    let half = low | high;
    let quarter = half | half.shift_elements_left::<4>(0);
    let eighth = quarter | quarter.shift_elements_left::<2>(0);
    (eighth | eighth.shift_elements_left::<1>(0))[0]
}
