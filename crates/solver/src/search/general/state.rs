//! The state, seen from two sides that always agree: each cell's digits, and each digit's places in
//! each unit. All of it lies in one run of sets, so that a branch is one copy.
//!
//! ```text
//! | the digits of each cell | the places of each (unit, digit) | the open places of each unit |
//! ```

use crate::fixed::FixedArray;
use crate::grid::{Cage, Home, Layout, MAX_UNITS, UNIT_SLOTS, members};
use crate::search::state::{Contradiction, Pruned, fail_if};

/// Set in a cell that is placed, and in the places of a digit that is placed in that unit.
pub const PLACED: u32 = 1 << 31;

const SET_SLOTS: usize = 4096;
const SHORT_SLOTS: usize = 8192;

/// For each unit, the digits that have lost a place. If the layout `has_more`, the cells that have lost a digit
/// follow from `CHANGED_CELLS` on, 32 in each word.
pub type Changes = [u32; UNIT_SLOTS];
pub const NO_CHANGES: Changes = [0; UNIT_SLOTS];

pub const CHANGED_CELLS: usize = MAX_UNITS;

/// What a state allocates. It is kept from one puzzle to the next, whatever their layouts.
#[derive(Default)]
pub struct Buffers(FixedArray<u32, SET_SLOTS>, ShortSets, ShortSets);

pub struct State<'a> {
    pub layout: &'a Layout,
    /// A cage that is wholly placed, and has the wrong sum.
    pub wrong_cage: Option<&'a Cage>,
    /// A copy of the layout's, for the innermost loop.
    has_more: bool,
    sets: FixedArray<u32, SET_SLOTS>,
    /// A unit takes `1 << unit_shift` sets. Those beyond its digits count as placed.
    unit_shift: u32,
    first_places: usize,
    first_open: usize,
    /// The cells, and the places, that have come down to one member or none.
    pub short_cells: ShortSets,
    pub short_places: ShortSets,
    pub changes: Changes,
    /// Running totals, which tell whether a rule did anything.
    pub removals: u64,
    pub placements: u64,
}

/// Positions of sets. A set enters at most three times between two calls of `clear`.
#[derive(Default)]
pub struct ShortSets {
    sets: FixedArray<u16, SHORT_SLOTS>,
    length: usize,
}

impl ShortSets {
    /// With no jump, as this is hard to predict. The flag of a placed set keeps it out.
    #[inline(always)]
    fn push_if_short(&mut self, at: usize, set: u32) {
        self.sets[self.length] = at as u16;
        self.length += usize::from(set & set.wrapping_sub(1) == 0);
    }

    #[inline(always)]
    pub fn pop(&mut self) -> Option<usize> {
        self.length = self.length.checked_sub(1)?;
        Some(self.sets[self.length].into())
    }

    pub fn is_empty(&self) -> bool {
        self.length == 0
    }

    pub fn clear(&mut self) {
        self.length = 0;
    }
}

impl<'a> State<'a> {
    pub fn new(layout: &'a Layout, Buffers(sets, short_cells, short_places): Buffers) -> Self {
        let (unit_shift, first_places) = (layout.side.next_power_of_two().ilog2(), layout.cells());
        Self {
            layout,
            wrong_cage: None,
            has_more: layout.has_more,
            sets,
            unit_shift,
            first_places,
            first_open: first_places + (layout.unit_count() << unit_shift),
            short_cells,
            short_places,
            changes: NO_CHANGES,
            removals: 0,
            placements: 0,
        }
    }

    pub fn into_buffers(self) -> Buffers {
        Buffers(self.sets, self.short_cells, self.short_places)
    }

    /// Makes it the root, with the givens placed. It fails if two of them clash.
    pub fn load(&mut self, candidates: impl Fn(usize) -> u32) -> Pruned {
        let layout = self.layout;
        let givens = layout.givens_by_unit(&candidates).ok_or(Contradiction)?;
        self.sets.as_mut_slice()[self.first_places..self.first_open + layout.unit_count()].fill(0);
        self.short_cells.clear();
        for cell in 0..layout.cells() {
            let digits = candidates(cell);
            let placed = if digits.is_power_of_two() { PLACED } else { 0 };
            let taken = if placed == 0 { layout.seen_from(cell, &givens) } else { 0 };
            self.sets[cell] = digits & !taken | placed;
            self.short_cells.push_if_short(cell, self.sets[cell]);
            layout.all_homes(cell).for_each(|home| {
                let (unit, place) = (usize::from(home.unit), 1 << home.position);
                self.sets[self.first_open + unit] |= if placed == 0 { place } else { 0 };
                for digit in members(self.digits_of(cell)) {
                    let at = self.position_of(unit, digit);
                    self.sets[at] |= place | placed;
                }
            });
        }
        self.short_places.clear();
        for at in self.first_places..self.first_open {
            if self.unit_and_digit(at).1 >= layout.side {
                self.sets[at] = PLACED | 1;
            }
            self.short_places.push_if_short(at, self.sets[at]);
        }
        self.changes[..layout.unit_count()].fill(layout.full_set());
        self.changes[CHANGED_CELLS..].fill(u32::MAX);
        for cage in &layout.cages {
            for cell in cage.cells().filter(|&cell| candidates(cell).is_power_of_two()) {
                self.place_in_cage(cage, cell, candidates(cell).ilog2() as usize);
            }
        }
        Ok(())
    }

    pub fn sets(&self) -> &[u32] {
        &self.sets.as_slice()[..self.first_open + self.layout.unit_count()]
    }

    /// Goes back to what `sets` gave when every rule had stalled.
    pub fn restore(&mut self, sets: &[u32]) {
        self.sets.as_mut_slice()[..sets.len()].copy_from_slice(sets);
        self.short_cells.clear();
        self.short_places.clear();
        self.changes = NO_CHANGES;
        self.wrong_cage = None;
    }

    /// With their flags.
    #[inline(always)]
    pub fn cells(&self) -> &[u32] {
        &self.sets.as_slice()[..self.first_places]
    }

    /// Each cell's digits, with no flag.
    pub fn all_candidates(&self) -> Vec<u32> {
        self.cells().iter().map(|set| set & !PLACED).collect()
    }

    /// The cells, and after them the places, with their flags.
    #[inline(always)]
    pub fn choices(&self) -> &[u32] {
        &self.sets.as_slice()[..self.first_open]
    }

    /// The places of each digit in a unit, with their flags, and then some other sets.
    #[inline(always)]
    pub fn places_in(&self, unit: usize) -> [u32; 32] {
        self.sets.as_slice()[self.position_of(unit, 0)..].first_chunk().copied().unwrap_or_default()
    }

    #[inline(always)]
    pub fn set(&self, at: usize) -> u32 {
        self.sets[at]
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
    fn unit_and_digit(&self, at: usize) -> (usize, usize) {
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
    pub fn place(&mut self, cell: usize, digit: usize) {
        let homes = self.layout.homes[cell];
        self.placements += 1;
        self.sets[cell] |= PLACED;
        for home in homes {
            let at = self.position_of(home.unit.into(), digit);
            self.sets[at] |= PLACED;
            self.sets[self.first_open + usize::from(home.unit)] ^= 1 << home.position;
        }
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
            self.sets[at] |= PLACED;
            self.sets[self.first_open + usize::from(home.unit)] ^= 1 << home.position;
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

    #[inline]
    pub fn remove_places(&mut self, unit: usize, digit: usize, places: u32) {
        for place in members(self.places_of(unit, digit) & places) {
            self.remove(self.layout.cell_at(unit, place), digit);
        }
    }

    #[inline(always)]
    fn remove(&mut self, cell: usize, digit: usize) {
        self.removals += 1;
        self.sets[cell] ^= 1 << digit;
        self.short_cells.push_if_short(cell, self.set(cell));
        for home in self.layout.homes[cell] {
            self.remove_place(home, digit);
        }
        if self.has_more {
            self.remove_from_more(cell, digit);
        }
    }

    #[inline(never)]
    fn remove_from_more(&mut self, cell: usize, digit: usize) {
        self.changes[CHANGED_CELLS + cell / 32] |= 1 << (cell % 32);
        for &home in self.layout.more_homes(cell) {
            self.remove_place(home, digit);
        }
    }

    #[inline(always)]
    fn remove_place(&mut self, home: Home, digit: usize) {
        let at = self.position_of(home.unit.into(), digit);
        self.sets[at] ^= 1 << home.position;
        self.short_places.push_if_short(at, self.set(at));
        self.changes[usize::from(home.unit) % UNIT_SLOTS] |= 1 << digit;
    }
}
