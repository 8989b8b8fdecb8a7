//! The branches that the lanes have yet to take.
//!
//! Copying one lane out takes 81 scalar moves, and copying all of them takes 81 vector moves. So
//! the lanes that branch in one round share a snapshot, and only a lane that backtracks reads it.

use std::marker::PhantomData;

use fearless_simd::prelude::*;

use super::grids::Cells;
use crate::grid::CELLS;
use crate::simd::DigitSets;

/// Cells go in fours, interleaved so that a lane's four are side by side. Reading a lane back then
/// touches a quarter of the cache lines.
type Snapshot<V> = [[V; 4]; CELLS.div_ceil(4)];

/// One lane of a snapshot.
pub struct Saved<'a, S, V> {
    snapshot: &'a Snapshot<V>,
    lane: usize,
    simd: PhantomData<S>,
}

impl<S: Simd, V: DigitSets<S>> Saved<'_, S, V> {
    #[inline(always)]
    pub fn get(&self, cell: usize) -> u16 {
        let lanes_in_vector = V::LEN / 4;
        let vector = &self.snapshot[cell / 4][self.lane / lanes_in_vector % 4];
        vector[self.lane % lanes_in_vector * 4 + cell % 4]
    }
}

pub struct Branches<S, V> {
    snapshots: Vec<Snapshot<V>>,
    simd: PhantomData<S>,
    /// How many branches refer to each snapshot.
    users: Vec<u32>,
    /// Unused snapshots. The latest is reused first, as it is still in cache.
    free: Vec<usize>,
    /// For each lane, its branches' snapshots and cells, the next one last.
    stacks: Vec<Vec<(usize, usize)>>,
}

impl<S: Simd, V: DigitSets<S>> Branches<S, V> {
    pub fn new(lanes: usize) -> Self {
        let snapshots = Vec::with_capacity(lanes * 4);
        Self {
            snapshots,
            simd: PhantomData,
            users: Vec::new(),
            free: Vec::new(),
            stacks: vec![Vec::new(); lanes],
        }
    }

    /// Keeps the state for `users` branches, which must then be pushed.
    #[inline(always)]
    pub fn snapshot(&mut self, cells: &Cells<V>, users: u32) -> usize {
        if self.free.is_empty() {
            self.free.push(self.snapshots.len());
            self.snapshots.push([[cells[0]; 4]; _]);
            self.users.push(0);
        }
        let slot = self.free.pop().unwrap_or_default();
        let fours = cells.as_chunks().0.iter().copied().chain([[cells[CELLS - 1]; 4]]);
        for (saved, [a, b, c, d]) in self.snapshots[slot].iter_mut().zip(fours) {
            let ((ac_low, ac_high), (bd_low, bd_high)) = (a.interleave(c), b.interleave(d));
            let (low, high) = (ac_low.interleave(bd_low), ac_high.interleave(bd_high));
            *saved = [low.0, low.1, high.0, high.1];
        }
        self.users[slot] = users;
        slot
    }

    #[inline(always)]
    pub fn push(&mut self, lane: usize, snapshot: usize, cell: usize) {
        self.stacks[lane].push((snapshot, cell));
    }

    /// The state in which the lane last branched, and the cell that it branched on.
    #[inline(always)]
    pub fn pop(&mut self, lane: usize) -> Option<(Saved<'_, S, V>, usize)> {
        let (slot, cell) = self.stacks[lane].pop()?;
        self.users[slot] -= 1;
        if self.users[slot] == 0 {
            self.free.push(slot);
        }
        Some((Saved { snapshot: &self.snapshots[slot], lane, simd: PhantomData }, cell))
    }
}
