//! The memory of a state, and its two smallest steps: removing a candidate, and flagging one as placed.

use crate::grid::{BoxShape, MAX_UNITS, UNIT_SLOTS};

/// Set in a cell that is placed, and in the places of a digit that is placed in that unit.
pub const PLACED: u32 = 1 << 31;

pub const SET_SLOTS: usize = 4096;
pub const SHORT_SLOTS: usize = 8192;
pub const CELL_SLOTS: usize = 1024;

/// For each unit, the digits that have lost a place. If the layout `has_more`, the cells that have lost a digit
/// follow from `CHANGED_CELLS` on, 32 in each word.
pub type Changes = [u32; UNIT_SLOTS];
pub const NO_CHANGES: Changes = [0; UNIT_SLOTS];

pub const CHANGED_CELLS: usize = MAX_UNITS;

/// What a state allocates. It is kept from one puzzle to the next, whatever their layouts.
///
/// It is one block, so that the inner loops reach all of it from one register. Each length is a
/// power of two, so that a mask stands in for each bounds check.
pub struct Buffers {
    /// With room to read a vector from any position.
    pub sets: [u32; SET_SLOTS + 16],
    /// The positions of the cells, and of the places, that have come down to one member or none. A
    /// set enters at most three times before they are cleared.
    pub short: [[u16; SHORT_SLOTS]; 2],
    pub changes: Changes,
    /// By cell.
    pub sites: [Site; CELL_SLOTS],
    /// By the position of a unit's first set, plus a place.
    pub cells: [u16; SET_SLOTS],
    /// The boxes of the plain layout that those two describe, if they describe one.
    pub sites_are_for: Option<BoxShape>,
}

/// Where a cell lies in its row, its column and its box or region.
#[derive(Clone, Copy, Default)]
#[repr(align(32))]
pub struct Site {
    pub units: [u8; 3],
    pub first_sets: [u16; 3],
    pub places: [u32; 3],
    /// The places of its box that are in neither of its lines.
    pub rest_of_box: u32,
}

/// The lists of short sets.
pub const CELLS: usize = 0;
pub const PLACES: usize = 1;

impl Buffers {
    pub fn new() -> Box<Self> {
        Box::new(Self {
            sets: [0; SET_SLOTS + 16],
            short: [[0; SHORT_SLOTS]; 2],
            changes: NO_CHANGES,
            sites: [Site::default(); CELL_SLOTS],
            cells: [0; SET_SLOTS],
            sites_are_for: None,
        })
    }

    #[inline(always)]
    pub fn cell_at(&self, first_set: usize, place: usize) -> usize {
        self.cells[(first_set + place) % SET_SLOTS].into()
    }

    /// With no jump, as this is hard to predict. The flag of a placed set keeps it out.
    #[inline(always)]
    pub fn push_if_short(&mut self, list: usize, length: &mut usize, at: usize, set: u32) {
        self.short[list][*length % SHORT_SLOTS] = at as u16;
        *length += usize::from(set & set.wrapping_sub(1) == 0);
    }

    /// Takes a member from a set, and returns the rest.
    #[inline(always)]
    pub fn take(&mut self, at: usize, member: u32, list: usize, length: &mut usize) -> u32 {
        let at = at % SET_SLOTS;
        self.sets[at] ^= member;
        let rest = self.sets[at];
        self.push_if_short(list, length, at, rest);
        rest
    }

    /// Takes a candidate from its cell and its three units. It returns 0 if that empties one. The short
    /// places go to list `list_of_places`.
    #[inline(always)]
    pub fn remove(
        &mut self,
        cell: usize,
        digit: usize,
        list_of_places: usize,
        lengths: &mut [usize; 2],
    ) -> u32 {
        let mut least = self.take(cell, 1 << digit, CELLS, &mut lengths[CELLS]);
        for k in 0..3 {
            let Site { units, first_sets, places, .. } = &self.sites[cell % CELL_SLOTS];
            let (unit, at, place) =
                (usize::from(units[k]), usize::from(first_sets[k]) + digit, places[k]);
            self.changes[unit % UNIT_SLOTS] |= 1 << digit;
            least = least.min(self.take(at, place, list_of_places, &mut lengths[list_of_places]));
        }
        least
    }

    /// Flags a candidate as placed in its cell and its three units, and returns the rest of those four sets.
    #[inline(always)]
    pub fn mark_placed(&mut self, cell: usize, digit: usize, first_open: usize) -> [u32; 4] {
        let Site { units, first_sets, places, rest_of_box } = self.sites[cell % CELL_SLOTS];
        let mut mark = |at: usize, member: u32| {
            let set = self.sets[at % SET_SLOTS];
            self.sets[at % SET_SLOTS] = set | PLACED;
            set & !member
        };
        let rest = [
            mark(cell, 1 << digit),
            mark(usize::from(first_sets[0]) + digit, places[0]),
            mark(usize::from(first_sets[1]) + digit, places[1]),
            mark(usize::from(first_sets[2]) + digit, !rest_of_box),
        ];
        for k in 0..3 {
            self.sets[(first_open + usize::from(units[k])) % SET_SLOTS] ^= places[k];
        }
        rest
    }
}
