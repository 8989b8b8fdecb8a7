//! The search for braids: a candidate, and a few singles after it, that leave a choice with no option.
//!
//! Each lane has a partial braid. It takes *all* singles in each round, for as many rounds as the
//! braid may still grow. If even that does not fail, no fewer singles do, and the lane is dropped.
//! Otherwise it is split by its next single. Each part bars the singles of the parts before it, so
//! that a set of singles is tried in one order only.

use std::ops::Range;

use fearless_simd::{Simd, dispatch};

use super::copies::Copies;
use super::lanes::{ByLane, Lanes};
use crate::grid::members;
use crate::{Stop, simd};

#[derive(Default)]
pub struct Braids {
    /// The candidates of each braid, starting with the one that it refutes.
    pub found: Vec<Vec<usize>>,
    /// A tree, as a stack. Those with one parent are next to each other.
    partial: Vec<Partial>,
    /// Partial braids, each with the lanes that it leads to.
    ancestors: Vec<(usize, Lanes)>,
    /// By candidate, the lanes in which it is a single at once, and the same by lane.
    next_singles: Vec<Lanes>,
    by_lane: ByLane,
}

#[derive(Clone, Copy)]
struct Partial {
    first: u16,
    latest: u16,
    parent: u32,
    /// How many with the same parent come before it.
    elder_siblings: u16,
}

const NO_PARENT: u32 = u32::MAX;

impl Braids {
    /// Finds some braids of up to `length` candidates, if there are any.
    pub fn search(&mut self, copies: &mut Copies, length: usize, stop: &Stop) {
        let alone = |first| Partial { first, latest: first, parent: NO_PARENT, elder_siblings: 0 };
        self.found.clear();
        self.partial.clear();
        self.partial.extend((0..copies.candidates.len() as u16).map(alone));
        self.grow(copies, 0, length, stop);
    }

    /// Tries those from position `first` on. `length` counts their latest candidates, and any to come.
    fn grow(&mut self, copies: &mut Copies, first: usize, length: usize, stop: &Stop) {
        let end = self.partial.len();
        for start in (first..end).step_by(Lanes::COUNT) {
            let batch = start..end.min(start + Lanes::COUNT);
            dispatch!(simd::level(), simd => self.try_batch(simd, copies, batch, length));
            self.grow(copies, end, length - 1, stop);
            self.partial.truncate(end);
            // After a removal, cheaper rules may do what the other batches would.
            if !self.found.is_empty() || stop.requested() {
                return;
            }
        }
    }

    #[inline(always)]
    fn try_batch<S: Simd>(
        &mut self,
        simd: S,
        copies: &mut Copies,
        batch: Range<usize>,
        length: usize,
    ) {
        let start = batch.start;
        self.assume(simd, copies, batch, length > 1);
        let complete = copies.count_options(simd);
        complete.iter().for_each(|lane| self.keep(start + lane));
        if length == 1 {
            return;
        }
        self.next_singles.clone_from(&copies.placed);
        copies.place_singles(simd);
        for (next, placed) in self.next_singles.iter_mut().zip(&copies.placed) {
            *next = Lanes::of(next.load(simd) ^ placed.load(simd));
        }
        let failing = copies.follow_singles(simd, length - 1).load(simd);
        self.split(start, Lanes::of(failing & !complete.load(simd)));
    }

    /// Gives each a lane.
    #[inline(always)]
    fn assume<S: Simd>(
        &mut self,
        simd: S,
        copies: &mut Copies,
        batch: Range<usize>,
        will_grow: bool,
    ) {
        copies.reset();
        self.ancestors.clear();
        self.ancestors.extend(batch.enumerate().map(|(lane, at)| (at, Lanes::only(lane))));
        let mut next = 0;
        while let Some(&(at, lanes)) = self.ancestors.get(next) {
            next += 1;
            let Partial { latest, parent, elder_siblings, .. } = self.partial[at];
            copies.assume(latest.into(), lanes.load(simd));
            if will_grow {
                for elder in &self.partial[at - usize::from(elder_siblings)..at] {
                    copies.barred[usize::from(elder.latest)].add(lanes.load(simd));
                }
            }
            match self.ancestors.last_mut() {
                _ if parent == NO_PARENT => {}
                Some((last, all)) if *last == parent as usize => all.add(lanes.load(simd)),
                _ => self.ancestors.push((parent as usize, lanes)),
            }
        }
    }

    /// Adds a longer partial braid for each next single of these lanes.
    #[inline(always)]
    fn split(&mut self, start: usize, lanes: Lanes) {
        self.by_lane.fill(&self.next_singles, lanes);
        for lane in lanes.iter() {
            let (parent, first) = ((start + lane) as u32, self.partial[start + lane].first);
            if self.is_refuted(first) {
                continue;
            }
            let eldest = self.partial.len();
            for (word, singles) in self.by_lane.sets_with(lane).enumerate() {
                for latest in members(singles).map(|bit| (64 * word + bit) as u16) {
                    let elder_siblings = (self.partial.len() - eldest) as u16;
                    self.partial.push(Partial { first, latest, parent, elder_siblings });
                }
            }
        }
    }

    fn is_refuted(&self, candidate: u16) -> bool {
        self.found.iter().any(|braid| braid[0] == candidate.into())
    }

    fn keep(&mut self, at: usize) {
        if !self.is_refuted(self.partial[at].first) {
            let parent = |partial: &&Partial| self.partial.get(partial.parent as usize);
            let backwards = std::iter::successors(self.partial.get(at), parent);
            let mut braid = Vec::from_iter(backwards.map(|partial| usize::from(partial.latest)));
            braid.reverse();
            self.found.push(braid);
        }
    }
}
