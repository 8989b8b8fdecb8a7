//! The lanes' current states, and the branches that they have yet to take.
//!
//! Each round leaves a new frame. A lane that branches copies nothing: it keeps that frame alive,
//! and reads its own part back if it ever backtracks.

use fearless_simd::prelude::*;

use super::frame::Frame;
use super::grids::Cells;
use crate::grid::CELLS;
use crate::simd::DigitSets;

/// The state in `frame`, but with `digits` in `cell`.
struct Branch {
    frame: usize,
    cell: usize,
    digits: u16,
}

pub struct Branches<S, V> {
    frames: Vec<Frame<S, V>>,
    current: usize,
    /// How many branches refer to each frame.
    users: Vec<u32>,
    /// Unused frames. The latest is reused first, as it is still in cache.
    free: Vec<usize>,
    /// By lane, the next branch last.
    stacks: Vec<Vec<Branch>>,
}

impl<S: Simd, V: DigitSets<S>> Branches<S, V> {
    pub fn new(simd: S) -> Self {
        // Most searches need no more, and so meet no page fault while they are timed.
        let frames = V::LEN * 6;
        Self {
            frames: vec![Frame::new(simd); frames],
            current: 0,
            users: vec![0; frames],
            free: (1..frames).collect(),
            stacks: (0..V::LEN).map(|_| Vec::with_capacity(CELLS)).collect(),
        }
    }

    #[inline(always)]
    pub fn current(&mut self) -> &mut Frame<S, V> {
        &mut self.frames[self.current]
    }

    /// Makes `cells` the current states.
    #[inline(always)]
    pub fn advance(&mut self, cells: &Cells<V>) {
        if self.users[self.current] > 0 {
            self.current = self.free.pop().unwrap_or_else(|| self.add_frame());
        }
        self.current().fill_from(cells);
    }

    /// Gives a cell its lowest digit, and keeps the branch on which it has the others.
    #[inline(always)]
    pub fn split(&mut self, lane: usize, cell: usize) {
        let had = *self.current().cell(lane, cell);
        let digits = had & (had - 1);
        *self.current().cell(lane, cell) = had ^ digits;
        self.stacks[lane].push(Branch { frame: self.current, cell, digits });
        self.users[self.current] += 1;
    }

    /// Makes the lane's latest branch its current state. False if it has none.
    #[inline(always)]
    pub fn backtrack(&mut self, lane: usize) -> bool {
        let Some(Branch { frame, cell, digits }) = self.pop(lane) else { return false };
        // A branch from the current frame has nothing to copy.
        if let Ok([current, saved]) = self.frames.get_disjoint_mut([self.current, frame]) {
            current.copy_lane(lane, saved);
        }
        *self.current().cell(lane, cell) = digits;
        true
    }

    #[inline(always)]
    pub fn abandon(&mut self, lane: usize) {
        while self.pop(lane).is_some() {}
    }

    #[inline(always)]
    fn pop(&mut self, lane: usize) -> Option<Branch> {
        let branch = self.stacks[lane].pop()?;
        self.users[branch.frame] -= 1;
        // This is hard to predict, so it is settled without a jump.
        let is_kept = (self.users[branch.frame] > 0) | (branch.frame == self.current);
        self.free.push(branch.frame);
        self.free.truncate(self.free.len() - usize::from(is_kept));
        Some(branch)
    }

    #[cold]
    fn add_frame(&mut self) -> usize {
        self.frames.push(self.frames[0].clone());
        self.users.push(0);
        self.frames.len() - 1
    }
}
