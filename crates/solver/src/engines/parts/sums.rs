//! Pruning by one sum.

use std::hint::select_unpredictable;
use std::sync::LazyLock;

use fearless_simd::{prelude::*, u16x16};

use super::areas::Known;
use super::cells::{Grid, Pruned, Removals, Unit};
use crate::grid::{ALL_DIGITS, CELLS, members, sets_with_sum};
use crate::simd::DigitSets;

pub const MAX_CELLS: usize = 12;
/// A total that lies this far from the least and the greatest that its cells can make seldom removes a digit.
const LOOSE: i32 = 6;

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
    /// The other cells of a unit that it overlaps, repeated to fill the array. At first it is a lane with every digit.
    rest: [u8; 7],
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
            rest: [CELLS as u8; 7],
        }
    }

    #[inline(always)]
    pub fn is_distinct(&self) -> bool {
        self.digit_sets.is_some()
    }

    /// From now on, it must have any digit that is lacking in the rest of the unit that it overlaps most.
    #[inline(always)]
    pub fn watch_unit(&mut self, units: &[Unit]) {
        let overlap = |unit: &&Unit| (unit.set & self.set).count_ones();
        let best = units.iter().filter(|unit| (2..9).contains(&overlap(unit))).max_by_key(overlap);
        let rest = members(best.map_or(0, |unit| unit.set & !self.set)).cycle();
        self.rest.iter_mut().zip(rest).for_each(|(own, cell)| *own = cell as u8);
    }

    #[inline(always)]
    pub fn cells(&self) -> &[u8] {
        &self.cells[..self.length.into()]
    }

    #[inline(always)]
    pub fn prune<S: Simd>(&self, simd: S, grid: &mut Grid, removals: &mut Removals<S>) -> Pruned {
        let is_alive = match self.digit_sets {
            Some(sets) => {
                let sets = u16x16::from_slice(simd, sets);
                // The common lengths get their loops unrolled.
                match self.length {
                    2 => self.by_sets(&self.cells[..2], sets, grid, removals),
                    3 => self.by_sets(&self.cells[..3], sets, grid, removals),
                    4 => self.by_sets(&self.cells[..4], sets, grid, removals),
                    5 => self.by_sets(&self.cells[..5], sets, grid, removals),
                    _ => self.by_sets(self.cells(), sets, grid, removals),
                }
            }
            None => self.by_bounds(grid),
        };
        if is_alive { Ok(()) } else { Err(self.set) }
    }

    /// Each lane finds the singles that would follow from its own set of digits.
    #[inline(always)]
    fn by_sets<S: Simd>(
        &self,
        cells: &[u8],
        sets: u16x16<S>,
        grid: &mut Grid,
        removals: &mut Removals<S>,
    ) -> bool {
        let zero = sets.all(0);
        let (mut once, mut twice, mut fixed, mut clashes) = (zero, zero, zero, zero);
        for &cell in cells {
            let digits = sets & grid[cell];
            twice |= once & digits;
            once |= digits;
            clashes |= fixed & digits.if_single();
            fixed |= digits.if_single();
        }
        let (unique, mut left) = (once & !twice, [zero; 9]);
        let (mut is_dead, mut covered) = (clashes.simd_ne(zero), zero);
        for (&cell, left) in cells.iter().zip(&mut left) {
            let digits = sets & grid[cell];
            let hidden = digits & unique;
            *left = hidden
                .simd_eq(zero)
                .select(digits & !fixed | digits.if_single(), hidden.if_single());
            is_dead |= left.simd_eq(zero);
            covered |= *left;
        }
        let needed = ALL_DIGITS ^ self.rest.iter().fold(0, |all, &cell| all | grid[cell]);
        let alive =
            (is_dead | (sets & needed).simd_ne(needed) | covered.simd_ne(sets)).select(zero, !zero);
        for (&cell, left) in cells.iter().zip(left) {
            grid[cell] = union(left & alive);
        }
        let required = !union(!sets & alive);
        removals.confine(cells, required, grid);
        required != u16::MAX
    }

    /// The least total of a piece comes from giving each cell its lowest digit, or the next that is free. Likewise for the
    /// greatest, with the digits in reverse.
    #[inline(always)]
    fn by_bounds(&self, grid: &mut Grid) -> bool {
        // A digit that is taken away counts as ten less it, so its ends change places.
        let is_added = |at: usize| at < self.added.into();
        let ends = |at: usize, digits: u16| {
            ENDS[usize::from(digits) % ENDS.len()].rotate_left(if is_added(at) { 0 } else { 16 })
        };
        let next_free = |used: u32, ends: u32| used.wrapping_add(ends) & !used;
        let steps =
            |ends: u32| (ends.trailing_zeros() as i32, (ends >> 16).trailing_zeros() as i32);
        // How far the total lies above the least that the cells can make, and below the greatest.
        let (length, taken) = (i32::from(self.length), i32::from(self.length - self.added));
        let total = self.total + 10 * taken;
        let (mut above, mut below) = (total - length, 9 * length - total);
        let (mut used, mut used_up_to) = (0, [0; MAX_CELLS]);
        for (at, &cell) in self.cells().iter().enumerate() {
            if self.starts >> at & 1 == 1 {
                used = 0;
            }
            let own = next_free(used, ends(at, grid[cell]));
            used |= own;
            used_up_to[at] = used;
            above -= steps(own).0;
            below -= steps(own).1;
        }
        if !(0..LOOSE).contains(&above.min(below)) {
            return above.min(below) >= 0;
        }
        let (above, below) = (above.min(9), below.min(9));
        for (at, &cell) in self.cells().iter().enumerate().rev() {
            used = select_unpredictable(self.starts >> (at + 1) & 1 == 1, used_up_to[at], used);
            // Without this cell, its piece's least total falls by less than `low`, and its greatest by more than `high`.
            let (low, high) = steps(next_free(used, ends(at, grid[cell])));
            let (low, high) = ((low + above) as u32, (high + below) as u32);
            let (from_one, from_nine) = if is_added(at) { (low, high) } else { (high, low) };
            let too_far =
                u32::MAX.wrapping_shl(from_one) | u32::from(ALL_DIGITS).wrapping_shr(from_nine);
            grid[cell] &= !too_far as u16;
        }
        true
    }
}

/// By set of digits, a bit for how far its lowest lies above 1, and in the upper half, one for how far its highest
/// lies below 9. So one operation serves both ends.
static ENDS: [u32; 512] = {
    let (mut ends, mut digits) = ([0; 512], 1u32);
    while digits < 512 {
        ends[digits as usize] = 1 << digits.trailing_zeros() | 1 << (24 - digits.ilog2());
        digits += 1;
    }
    ends
};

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
