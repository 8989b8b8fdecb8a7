//! The scalar side of `lanes`: moving puzzles and branches in and out of lanes between rounds.

use fearless_simd::prelude::*;

use super::Lanes;
use super::branches::Branches;
use super::frame::Frame;
use super::grids::{Grids, LaneSet, MAX_LANES};
use crate::board::Stored;
use crate::engines::Band;
use crate::engines::choose::{self, NODES_BEFORE_HAND_OVER};
use crate::grid::{Puzzle, members};
use crate::simd::{DigitSets, out_of_line};
use crate::tracker::Tracker;
use crate::{Limits, Receiver};

/// The search in one lane.
struct Lane<'a> {
    puzzle: usize,
    first_round: u64,
    tracker: Tracker<'a>,
}

pub struct Traffic<'a, S, V> {
    grids: &'a mut Grids<S, V>,
    frame: &'a mut Frame<S, V>,
    branches: &'a mut Branches,
    band: &'a mut Band,
    lanes: [Lane<'a>; MAX_LANES],
    limits: &'a Limits,
    puzzles: &'a [Puzzle],
    next_puzzle: usize,
    receiver: &'a mut dyn Receiver,
    rounds: u64,
    /// The lanes with a puzzle, and those given a new state since the last round.
    busy: LaneSet,
    rewritten: LaneSet,
    /// Whether stalled lanes were left to wait in the last round.
    waited: bool,
}

impl<'a, S: Simd, V: DigitSets<S>> Traffic<'a, S, V> {
    #[inline(always)]
    pub fn new(
        Lanes { grids, frame, branches, band }: &'a mut Lanes<S, V>,
        puzzles: &'a [Puzzle],
        limits: &'a Limits,
        receiver: &'a mut dyn Receiver,
    ) -> Self {
        let idle = |_| Lane { puzzle: 0, first_round: 0, tracker: Tracker::new(limits) };
        Self {
            grids,
            frame,
            branches,
            band,
            lanes: std::array::from_fn(idle),
            limits,
            puzzles,
            next_puzzle: 0,
            receiver,
            rounds: 0,
            busy: 0,
            rewritten: 0,
            waited: false,
        }
    }

    #[inline(always)]
    pub fn run(mut self) {
        let all_lanes = LaneSet::MAX >> (MAX_LANES - V::LEN);
        loop {
            for lane in members(all_lanes & !self.busy).take(self.puzzles.len() - self.next_puzzle)
            {
                self.start_next_puzzle(lane);
            }
            // A round costs the same however few lanes are busy.
            let draining = self.next_puzzle == self.puzzles.len();
            if draining && self.busy.count_ones() as usize <= V::LEN * 3 / 8 {
                break;
            }
            self.frame.copy_to(&mut self.grids.cells);
            let (grids, rewritten) = (&mut *self.grids, std::mem::take(&mut self.rewritten));
            let round = out_of_line!(grids.simd, grids.round(rewritten));
            self.frame.fill_from(&self.grids.cells);
            self.rounds += 1;
            self.branch(round.stalled & self.busy);
            for lane in members(round.solved & self.busy) {
                self.count_solution(lane);
            }
            for lane in members((round.dead | round.solved) & self.busy) {
                self.backtrack(lane);
            }
        }
        for lane in members(self.busy) {
            self.hand_over(lane);
        }
    }

    #[inline(always)]
    fn start_next_puzzle(&mut self, lane: usize) {
        self.frame.write_puzzle(lane, &self.puzzles[self.next_puzzle]);
        let tracker = Tracker::new(self.limits);
        self.lanes[lane] = Lane { puzzle: self.next_puzzle, first_round: self.rounds, tracker };
        self.next_puzzle += 1;
        self.busy |= 1 << lane;
        self.rewritten |= 1 << lane;
        self.enter_node(lane);
    }

    #[inline(always)]
    fn branch(&mut self, stalled: LaneSet) {
        // Branching costs two lanes' share of a round, so delay one round for several lanes to
        // share it.
        self.waited = !self.waited && (1..=V::LEN / 8).contains(&(stalled.count_ones() as usize));
        if stalled == 0 || self.waited {
            return;
        }
        let grids = &mut *self.grids;
        let keys = out_of_line!(grids.simd, grids.keys());
        for lane in members(stalled) {
            self.branches.split(self.frame, lane, choose::cell_of(keys[lane]));
            self.lanes[lane].tracker.guesses += 1;
            self.enter_node(lane);
        }
    }

    #[inline(always)]
    fn count_solution(&mut self, lane: usize) {
        let tracker = &mut self.lanes[lane].tracker;
        if let Some(solution) = tracker.first_solution() {
            self.frame.read_digits(lane, solution);
        }
        if tracker.count_solution().is_err() {
            self.retire(lane);
        }
    }

    #[inline(always)]
    fn backtrack(&mut self, lane: usize) {
        let Some(state) = self.branches.pop(lane) else { return self.retire(lane) };
        self.frame.write_lane(lane, state);
        self.rewritten |= 1 << lane;
        self.enter_node(lane);
    }

    #[inline(always)]
    fn enter_node(&mut self, lane: usize) {
        let tracker = &mut self.lanes[lane].tracker;
        if tracker.visit().is_err() {
            self.retire(lane);
        } else if tracker.nodes_since_solution() > NODES_BEFORE_HAND_OVER {
            self.hand_over(lane);
        }
    }

    #[inline(never)]
    fn hand_over(&mut self, lane: usize) {
        let current = Stored::from_cells(|cell| *self.frame.cell(lane, cell));
        let earlier = self.branches.pending(lane);
        let earlier = earlier.map(|state| Stored::from_cells(|cell| state[cell]));
        let Lane { puzzle, first_round, tracker } = &mut self.lanes[lane];
        // The node in the lane has been counted, and `band` will count it again.
        tracker.nodes -= 1;
        let mut pending = earlier.chain([current]);
        self.receiver.finish_alone(*puzzle, self.rounds - *first_round, &mut || {
            self.band.finish(&mut pending, tracker);
            tracker.answer()
        });
        drop(pending);
        self.free(lane);
    }

    #[inline(always)]
    fn retire(&mut self, lane: usize) {
        let Lane { puzzle, first_round, tracker } = &self.lanes[lane];
        self.receiver.accept(*puzzle, self.rounds - first_round, tracker.answer());
        self.free(lane);
    }

    #[inline(always)]
    fn free(&mut self, lane: usize) {
        self.busy &= !(1 << lane);
        self.branches.clear(lane);
    }
}
