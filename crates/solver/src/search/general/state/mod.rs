//! The state, seen from two sides that always agree: each cell's digits, and each digit's places in
//! each unit. All of it lies in one run of sets, so that a branch is one copy.
//!
//! ```text
//! | the digits of each cell | the places of each (unit, digit) | the open places of each unit |
//! ```

mod buffers;
mod quick_singles;

use fearless_simd::{prelude::*, u32x16};

pub use buffers::{Buffers, CELLS, CHANGED_CELLS, Changes, NO_CHANGES, PLACED, PLACES};

use crate::grid::{Cage, Layout, UNIT_SLOTS, members};
use crate::search::state::{Contradiction, Pruned, fail_if};
use buffers::{CELL_SLOTS, SET_SLOTS, SHORT_SLOTS, Site};

pub struct State<'a> {
    pub layout: &'a Layout,
    /// A cage that is wholly placed, and has the wrong sum.
    pub wrong_cage: Option<&'a Cage>,
    /// A copy of the layout's, for the innermost loop.
    has_more: bool,
    buffers: Box<Buffers>,
    /// A unit takes `1 << unit_shift` sets. Those beyond its digits count as placed.
    unit_shift: u32,
    first_places: usize,
    first_open: usize,
    /// Of the lists of short sets.
    lengths: [usize; 2],
    /// Running totals, which tell whether a rule did anything.
    pub removals: u64,
    pub placements: u64,
}

impl<'a> State<'a> {
    pub fn new(layout: &'a Layout, buffers: Box<Buffers>) -> Self {
        let (unit_shift, first_places) = (layout.side.next_power_of_two().ilog2(), layout.cells());
        Self {
            layout,
            wrong_cage: None,
            has_more: layout.has_more,
            buffers,
            unit_shift,
            first_places,
            first_open: first_places + (layout.unit_count() << unit_shift),
            lengths: [0; 2],
            removals: 0,
            placements: 0,
        }
    }

    pub fn into_buffers(self) -> Box<Buffers> {
        self.buffers
    }

    /// Makes it the root, with the givens placed. It fails if two of them clash.
    pub fn load(&mut self, candidates: impl Fn(usize) -> u32) -> Pruned {
        let layout = self.layout;
        let givens = layout.givens_by_unit(&candidates).ok_or(Contradiction)?;
        self.buffers.sets[self.first_places..self.first_open + layout.unit_count()].fill(0);
        self.clear_short_sets();
        self.find_sites();
        let (buffers, first_open) = (&mut *self.buffers, self.first_open);
        for cell in 0..layout.cells() {
            let digits = candidates(cell);
            let placed = if digits.is_power_of_two() { PLACED } else { 0 };
            let taken = if placed == 0 { layout.seen_from(cell, &givens) } else { 0 };
            let (digits, site) = (digits & !taken, buffers.sites[cell]);
            buffers.sets[cell] = digits | placed;
            buffers.push_if_short(CELLS, &mut self.lengths[CELLS], cell, digits | placed);
            let mut add = |at: usize, places: u32| buffers.sets[at % SET_SLOTS] |= places;
            let open = if placed == 0 { u32::MAX } else { 0 };
            (0..3)
                .for_each(|k| add(first_open + usize::from(site.units[k]), site.places[k] & open));
            for digit in members(digits) {
                (0..3).for_each(|k| {
                    add(usize::from(site.first_sets[k]) + digit, site.places[k] | placed)
                });
            }
            for home in layout.more_homes(cell) {
                let (unit, place) = (usize::from(home.unit), 1 << home.position);
                add(first_open + unit, place & open);
                let first_set = self.first_places + (unit << self.unit_shift);
                members(digits).for_each(|digit| add(first_set + digit, place | placed));
            }
        }
        for at in self.first_places..self.first_open {
            if self.unit_and_digit(at).1 >= layout.side {
                self.buffers.sets[at] = PLACED | 1;
            }
            let set = self.set(at);
            self.buffers.push_if_short(PLACES, &mut self.lengths[PLACES], at, set);
        }
        self.buffers.changes = NO_CHANGES;
        self.buffers.changes[..layout.unit_count()].fill(layout.full_set());
        self.buffers.changes[CHANGED_CELLS..].fill(u32::MAX);
        for cage in &layout.cages {
            for cell in cage.cells().filter(|&cell| candidates(cell).is_power_of_two()) {
                self.place_in_cage(cage, cell, candidates(cell).ilog2() as usize);
            }
        }
        Ok(())
    }

    fn find_sites(&mut self) {
        let layout = self.layout;
        let shared = (!layout.has_regions && !layout.has_more).then_some(layout.boxes);
        if std::mem::replace(&mut self.buffers.sites_are_for, shared) == shared && shared.is_some()
        {
            return;
        }
        (0..layout.cells()).for_each(|cell| self.buffers.sites[cell] = self.site_of(cell));
        for unit in 0..layout.unit_count() {
            let first_set = self.position_of(unit, 0);
            self.buffers.cells[first_set..][..layout.side].copy_from_slice(layout.unit(unit));
        }
    }

    #[inline(always)]
    fn site_of(&self, cell: usize) -> Site {
        let (homes, [row, column, square]) = (self.layout.homes[cell], self.layout.units_of(cell));
        let first_set = |unit| self.position_of(unit, 0) as u16;
        Site {
            units: [homes[0].unit, homes[1].unit, homes[2].unit],
            first_sets: [first_set(row), first_set(column), first_set(square)],
            places: [1 << homes[0].position, 1 << homes[1].position, 1 << homes[2].position],
            rest_of_box: !(self.layout.overlap(square, row) | self.layout.overlap(square, column)),
        }
    }

    /// What has changed since it was last emptied.
    #[inline(always)]
    pub fn changes(&mut self) -> &mut Changes {
        &mut self.buffers.changes
    }

    #[inline(always)]
    pub fn has_short_sets(&self, list: usize) -> bool {
        self.lengths[list] > 0
    }

    #[inline(always)]
    pub fn pop_short_set(&mut self, list: usize) -> Option<usize> {
        self.lengths[list] = self.lengths[list].checked_sub(1)?;
        Some(self.buffers.short[list][self.lengths[list] % SHORT_SLOTS].into())
    }

    pub fn clear_short_sets(&mut self) {
        self.lengths = [0; 2];
    }

    pub fn sets(&self) -> &[u32] {
        &self.buffers.sets[..self.first_open + self.layout.unit_count()]
    }

    /// Goes back to what `sets` gave when every rule had stalled.
    pub fn restore(&mut self, sets: &[u32]) {
        self.buffers.sets[..sets.len()].copy_from_slice(sets);
        self.clear_short_sets();
        self.buffers.changes = NO_CHANGES;
        self.wrong_cage = None;
    }

    /// With their flags.
    #[inline(always)]
    pub fn cells(&self) -> &[u32] {
        &self.buffers.sets[..self.first_places]
    }

    /// Each cell's digits, with no flag.
    pub fn all_candidates(&self) -> Vec<u32> {
        self.cells().iter().map(|set| set & !PLACED).collect()
    }

    pub fn write_candidates(&self, grid: &mut Vec<u32>) {
        grid.clear();
        grid.extend(self.cells().iter().map(|set| set & !PLACED));
    }

    /// The cells, and after them the places, with their flags.
    #[inline(always)]
    pub fn choices(&self) -> &[u32] {
        &self.buffers.sets[..self.first_open]
    }

    /// The places of each digit in a unit, with their flags, and then some other sets.
    #[inline(always)]
    pub fn places_in(&self, unit: usize) -> [u32; 32] {
        self.buffers.sets[self.position_of(unit, 0)..].first_chunk().copied().unwrap_or_default()
    }

    #[inline(always)]
    pub fn sets_from<S: Simd>(&self, simd: S, first: usize) -> u32x16<S> {
        u32x16::from_slice(simd, &self.buffers.sets[first % SET_SLOTS..][..16])
    }

    #[inline(always)]
    pub fn set(&self, at: usize) -> u32 {
        self.buffers.sets[at % SET_SLOTS]
    }

    #[inline(always)]
    pub fn digits_of(&self, cell: usize) -> u32 {
        self.set(cell) & !PLACED
    }

    #[inline(always)]
    pub fn places_of(&self, unit: usize, digit: usize) -> u32 {
        self.set(self.position_of(unit, digit)) & !PLACED
    }

    #[inline(always)]
    pub fn open_in(&self, unit: usize) -> u32 {
        self.set(self.first_open + unit)
    }

    /// Two more than the open peers of an open cell, on a layout with no more than three units for a cell.
    #[inline(always)]
    pub fn open_around(&self, cell: usize) -> u32 {
        let Site { units, rest_of_box, .. } = &self.buffers.sites[cell % CELL_SLOTS];
        let open = |k: usize| self.open_in(units[k].into());
        open(0).count_ones() + open(1).count_ones() + (open(2) & rest_of_box).count_ones()
    }

    /// Whether a cell is open, with two candidates.
    #[inline(always)]
    pub fn has_two(&self, cell: usize) -> bool {
        let rest = self.set(cell) & self.set(cell).wrapping_sub(1);
        (rest != PLACED) & (rest != 0) & (rest & rest.wrapping_sub(1) == 0)
    }

    #[inline(always)]
    pub fn position_of(&self, unit: usize, digit: usize) -> usize {
        self.first_places + (unit << self.unit_shift) + digit
    }

    #[inline(always)]
    pub fn unit_and_digit(&self, at: usize) -> (usize, usize) {
        let offset = at - self.first_places;
        (offset >> self.unit_shift, offset & ((1 << self.unit_shift) - 1))
    }

    /// The cell and digit that a member of a set stands for.
    #[inline(always)]
    pub fn candidate(&self, at: usize, member: usize) -> (usize, usize) {
        if at < self.first_places {
            return (at, member);
        }
        let (unit, digit) = self.unit_and_digit(at);
        (self.layout.cell_at(unit, member), digit)
    }

    /// The cells of a solved state, from 1.
    pub fn digits(&self) -> impl Iterator<Item = u8> {
        self.cells().iter().map(|set| set.trailing_zeros() as u8 + 1)
    }

    /// Digits count from 0 here.
    #[inline(never)]
    pub fn place(&mut self, cell: usize, digit: usize) {
        let homes = self.layout.homes[cell];
        self.placements += 1;
        self.buffers.mark_placed(cell, digit, self.first_open);
        self.remove_digits(cell, !(1 << digit));
        if self.has_more {
            self.place_in_more(cell, digit);
        }
        for home in homes {
            self.remove_places(home.unit.into(), digit, !(1 << home.position));
        }
    }

    #[inline(never)]
    fn place_in_more(&mut self, cell: usize, digit: usize) {
        let layout = self.layout;
        for home in layout.more_homes(cell) {
            let at = self.position_of(home.unit.into(), digit);
            self.buffers.sets[at] |= PLACED;
            self.buffers.sets[self.first_open + usize::from(home.unit)] ^= 1 << home.position;
        }
        for home in layout.more_homes(cell) {
            self.remove_places(home.unit.into(), digit, !(1 << home.position));
        }
        if let Some(cage) = layout.cage_number(cell) {
            self.place_in_cage(&layout.cages[cage], cell, digit);
        }
    }

    fn place_in_cage(&mut self, cage: &'a Cage, cell: usize, digit: usize) {
        let (mut total, mut all_placed) = (0, PLACED);
        for other in cage.cells() {
            if other != cell {
                self.remove_digits(other, 1 << digit);
            }
            total += self.set(other).trailing_zeros() + 1;
            all_placed &= self.set(other);
        }
        if all_placed != 0 && cage.sum != 0 && total != cage.sum.into() {
            self.wrong_cage = Some(cage);
        }
    }

    /// Leaves a cell only these digits. Unlike `naked`, it also sees a placed cell lose its digit.
    #[inline(always)]
    pub fn keep_digits(&mut self, cell: usize, digits: u32) -> Pruned {
        if self.digits_of(cell) & !digits != 0 {
            self.remove_digits(cell, !digits);
        }
        fail_if(self.digits_of(cell) == 0)
    }

    /// Removes a digit from the peers that all these cells share, except those in `skipped`.
    #[inline(always)]
    pub fn remove_from_common_peers(
        &mut self,
        cells: impl Iterator<Item = usize> + Clone,
        digit: usize,
        skipped: &[u64],
    ) {
        let layout = self.layout;
        for (word, skipped) in skipped.iter().enumerate() {
            let common =
                cells.clone().fold(!skipped, |common, cell| common & layout.peer_set(cell)[word]);
            for cell in members(common).map(|bit| 64 * word + bit) {
                if self.set(cell) >> digit & 1 == 1 {
                    self.remove_digits(cell, 1 << digit);
                }
            }
        }
    }

    #[inline]
    pub fn remove_digits(&mut self, cell: usize, digits: u32) {
        for digit in members(self.digits_of(cell) & digits) {
            self.remove(cell, digit);
        }
    }

    #[inline(always)]
    pub fn remove_places(&mut self, unit: usize, digit: usize, places: u32) {
        for place in members(self.places_of(unit, digit) & places) {
            self.remove(self.buffers.cell_at(self.position_of(unit, 0), place), digit);
        }
    }

    #[inline(always)]
    fn remove(&mut self, cell: usize, digit: usize) {
        self.removals += 1;
        let mut lengths = self.lengths;
        self.buffers.remove(cell, digit, PLACES, &mut lengths);
        self.lengths = lengths;
        if self.has_more {
            self.remove_from_more(cell, digit);
        }
    }

    #[inline(never)]
    fn remove_from_more(&mut self, cell: usize, digit: usize) {
        self.buffers.changes[CHANGED_CELLS + cell / 32] |= 1 << (cell % 32);
        for home in self.layout.more_homes(cell) {
            let at = self.position_of(home.unit.into(), digit);
            self.buffers.take(at, 1 << home.position, PLACES, &mut self.lengths[PLACES]);
            self.buffers.changes[usize::from(home.unit) % UNIT_SLOTS] |= 1 << digit;
        }
    }
}
