//! Pruning by one sum.

use std::sync::LazyLock;

use fearless_simd::{prelude::*, u16x16};

use super::areas::Known;
use super::cells::{Grid, Pruned, Unit, Unseen, confine};
use crate::grid::{ALL_DIGITS, CELLS, members, sets_with_sum};
use crate::simd::DigitSets;

/// A sum heeds at most so many of the units that it overlaps.
const MAX_WATCHED: usize = 4;
pub const MAX_CELLS: usize = 12;

pub struct Sum {
    pub set: u128,
    pub total: i32,
    /// If its cells are all peers, a lane for each set of digits that makes it. There are at most 12.
    digit_sets: Option<&'static [u16; 16]>,
    /// The first `added` of its cells are added, and the rest are taken away.
    cells: [u8; MAX_CELLS],
    added: u8,
    length: u8,
    /// A bit for each position that starts a *piece*, which is a run of cells that all see each other.
    starts: u16,
    /// For some units, their cells that are not in the sum, repeated to fill the array.
    rests: [[u8; 7]; MAX_WATCHED],
    watched: u8,
}

impl Sum {
    #[inline(always)]
    pub fn new(added: Known, taken: u128, peers: &[u128; CELLS]) -> Self {
        let (mut cells, mut length, mut starts) = ([0; MAX_CELLS], 0, 0);
        for mut rest in [added.set, taken] {
            let mut fitting = 0;
            while rest != 0 {
                if fitting == 0 {
                    (fitting, starts) = (rest, starts | 1 << length);
                }
                let cell = fitting.trailing_zeros() as usize;
                (rest, fitting) = (rest ^ 1 << cell, fitting & peers[cell]);
                cells[length] = cell as u8;
                length += 1;
            }
        }
        Self {
            set: added.set | taken,
            total: added.total,
            digit_sets: (starts == 1 && taken == 0 && length <= 9)
                .then(|| digit_sets(length, added.total)),
            cells,
            added: added.set.count_ones() as u8,
            length: length as u8,
            starts,
            rests: Default::default(),
            watched: 0,
        }
    }

    #[inline(always)]
    pub fn is_distinct(&self) -> bool {
        self.digit_sets.is_some()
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
    pub fn prune<S: Simd>(&self, simd: S, unseen: &Unseen, grid: &mut Grid) -> Pruned {
        let is_alive = match self.digit_sets {
            Some(sets) => self.by_sets(u16x16::from_slice(simd, sets), unseen, grid),
            None => self.by_bounds(grid),
        };
        if is_alive { Ok(()) } else { Err(self.set) }
    }

    /// Each lane finds the singles that would follow from its own set of digits.
    #[inline(always)]
    fn by_sets<S: Simd>(&self, sets: u16x16<S>, unseen: &Unseen, grid: &mut Grid) -> bool {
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
            confine(sets.token(), unseen, cells, required, grid);
        }
        true
    }

    /// The least total of a piece comes from giving each cell its lowest digit, or the next that is free. Likewise for the
    /// greatest, with the digits in reverse.
    #[inline(always)]
    fn by_bounds(&self, grid: &mut Grid) -> bool {
        let next_free = |(lows, highs): (u32, u32), digits: u16| {
            let (low, high) = (1 << digits.trailing_zeros(), 1 << (digits << 7).leading_zeros());
            ((lows + low) & !lows, (highs + high) & !highs)
        };
        let values = |(low, high): (u32, u32)| {
            (low.trailing_zeros() as i32 + 1, 9 - high.trailing_zeros() as i32)
        };
        // How far the total lies above the least that the cells can make, and below the greatest.
        let (mut above, mut below) = (self.total, -self.total);
        let (mut used, mut used_up_to) = ((0, 0), [(0, 0); MAX_CELLS]);
        for (at, &cell) in self.cells().iter().enumerate() {
            if self.starts >> at & 1 == 1 {
                used = (0, 0);
            }
            let own = next_free(used, grid.cells.0[usize::from(cell)]);
            used = (used.0 | own.0, used.1 | own.1);
            used_up_to[at] = used;
            let (least, greatest) = values(own);
            above -= if at < self.added.into() { least } else { -greatest };
            below += if at < self.added.into() { greatest } else { -least };
        }
        if !(0..8).contains(&above.min(below)) {
            return above.min(below) >= 0;
        }
        let under = |digit: i32| ((1u32 << (digit - 1).clamp(0, 9)) - 1) as u16;
        for (at, &cell) in self.cells().iter().enumerate().rev() {
            if self.starts >> (at + 1) & 1 == 1 {
                used = used_up_to[at];
            }
            // Without this cell, its piece's least total falls by less than `low`, and its greatest by more than `high`.
            let digits = &mut grid.cells.0[usize::from(cell)];
            let (low, high) = values(next_free(used, *digits));
            let (rise, fall) = if at < self.added.into() { (above, below) } else { (below, above) };
            *digits &= under(low + rise) & !under(high - fall + 1);
        }
        true
    }
}

#[inline(always)]
fn digit_sets(count: usize, total: i32) -> &'static [u16; 16] {
    /// By count and total. The last total is past any that can be made.
    static LANES: LazyLock<Vec<[u16; 16]>> = LazyLock::new(|| {
        let lanes =
            |sets: &[u32]| std::array::from_fn(|lane| sets.get(lane).map_or(0, |&set| set as u16));
        (0..10 * 47).map(|at| lanes(sets_with_sum(9, at / 47, at as i32 % 47))).collect()
    });
    &LANES[count * 47 + total.clamp(0, 46) as usize]
}

#[inline(always)]
fn union<S: Simd>(sets: u16x16<S>) -> u16 {
    let (low, high) = sets.split();
    let half = low | high;
    let quarter = half | half.shift_elements_left::<4>(0);
    let eighth = quarter | quarter.shift_elements_left::<2>(0);
    (eighth | eighth.shift_elements_left::<1>(0))[0]
}
