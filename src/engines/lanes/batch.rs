//! The scalar side of `lanes`: moving puzzles and branches in and out of lanes between rounds.

use std::time::Instant;

use fearless_simd::prelude::*;

use super::branches::Branches;
use super::grids::Grids;
use crate::engines::Band;
use crate::engines::choose::{self, PATIENCE};
use crate::engines::prune::CANDIDATES;
use crate::grid::{Puzzle, members};
use crate::simd::{DigitSets, Stored, out_of_line};
use crate::solver::{Limits, Outcome, Tracker};

/// The search in one lane.
struct Lane<'a> {
    puzzle: usize,
    first_round: u64,
    tracker: Tracker<'a>,
}

struct Batch<'a, S, V> {
    grids: Grids<S, V>,
    lanes: Vec<Lane<'a>>,
    branches: Branches<S, V>,
    band: &'a mut Band,
    limits: &'a Limits,
    puzzles: &'a [Puzzle],
    next_puzzle: usize,
    /// Until the batch ends, an outcome's time is the number of rounds that it held a lane.
    outcomes: &'a mut [Outcome],
    /// The puzzles that `band` finished, with the time that it took.
    handed_over: Vec<(usize, u64)>,
    rounds: u64,
    /// Sets of lanes: those with a puzzle, and those given a new state since the last round.
    busy: u64,
    rewritten: u64,
}

#[inline(always)]
pub fn solve_at_native_width<S: Simd>(
    simd: S,
    band: &mut Band,
    puzzles: &[Puzzle],
    limits: &Limits,
    outcomes: &mut Vec<Outcome>,
) {
    solve::<S, S::u16s>(simd, band, puzzles, limits, outcomes);
}

#[inline(always)]
pub fn solve<S: Simd, V: DigitSets<S>>(
    simd: S,
    band: &mut Band,
    puzzles: &[Puzzle],
    limits: &Limits,
    outcomes: &mut Vec<Outcome>,
) {
    let first = outcomes.len();
    outcomes.resize(first + puzzles.len(), Outcome::new(0, None));
    let idle = |_| Lane { puzzle: 0, first_round: 0, tracker: Tracker::new(limits) };
    let mut batch = Batch::<S, V> {
        grids: Grids::new(simd),
        lanes: (0..V::LEN).map(idle).collect(),
        branches: Branches::new(V::LEN),
        band,
        limits,
        puzzles,
        next_puzzle: 0,
        outcomes: &mut outcomes[first..],
        handed_over: Vec::new(),
        rounds: 0,
        busy: 0,
        rewritten: 0,
    };
    let start = Instant::now();
    batch.run();
    share_out(start.elapsed().as_nanos() as u64, &batch.handed_over, batch.outcomes);
}

impl<S: Simd, V: DigitSets<S>> Batch<'_, S, V> {
    #[inline(always)]
    fn run(&mut self) {
        let all_lanes = u64::MAX >> (64 - V::LEN);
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
            let round = self.grids.round(std::mem::take(&mut self.rewritten));
            self.rounds += 1;
            let solved = self.branch_or_count(round.stalled & self.busy);
            for lane in members((round.dead | solved) & self.busy) {
                self.backtrack(lane);
            }
        }
        for lane in members(self.busy) {
            self.hand_over(lane);
        }
    }

    #[inline(always)]
    fn start_next_puzzle(&mut self, lane: usize) {
        let givens = &self.puzzles[self.next_puzzle].0;
        self.grids.write(lane, |cell| CANDIDATES[usize::from(givens[cell] & 15)]);
        let tracker = Tracker::new(self.limits);
        self.lanes[lane] = Lane { puzzle: self.next_puzzle, first_round: self.rounds, tracker };
        self.next_puzzle += 1;
        self.busy |= 1 << lane;
        self.rewritten |= 1 << lane;
        self.enter_node(lane);
    }

    /// Deals with the stalled lanes, and returns those that turn out to be solved.
    #[inline(always)]
    fn branch_or_count(&mut self, stalled: u64) -> u64 {
        if stalled == 0 {
            return 0;
        }
        let keys = out_of_line!(self.grids.cells[0].token(), self.grids.keys());
        let solved = keys.simd_ge(choose::SOLVED).to_bitmask() & stalled;
        if stalled != solved {
            let snapshot =
                self.branches.snapshot(&self.grids.cells, (stalled ^ solved).count_ones());
            for lane in members(stalled ^ solved) {
                let cell = choose::cell_of(keys[lane]);
                let digits = &mut self.grids.cells[cell][lane];
                *digits &= digits.wrapping_neg();
                self.branches.push(lane, snapshot, cell);
                self.lanes[lane].tracker.guesses += 1;
                self.enter_node(lane);
            }
        }
        for lane in members(solved) {
            let tracker = &mut self.lanes[lane].tracker;
            if let Some(solution) = tracker.first_solution() {
                self.grids.read(lane, solution);
            }
            if tracker.count_solution().is_err() {
                self.retire(lane);
            }
        }
        solved
    }

    #[inline(always)]
    fn backtrack(&mut self, lane: usize) {
        let Some((cells, chosen)) = self.branches.pop(lane) else { return self.retire(lane) };
        self.grids.write(lane, |cell| cells.get(cell));
        let digits = &mut self.grids.cells[chosen][lane];
        *digits &= *digits - 1;
        self.rewritten |= 1 << lane;
        self.enter_node(lane);
    }

    #[inline(always)]
    fn enter_node(&mut self, lane: usize) {
        let tracker = &mut self.lanes[lane].tracker;
        if tracker.visit().is_err() {
            self.retire(lane);
        } else if tracker.nodes_since_solution() > PATIENCE {
            self.hand_over(lane);
        }
    }

    #[inline(never)]
    fn hand_over(&mut self, lane: usize) {
        let start = Instant::now();
        let mut pending = vec![Stored::from_cells(|cell| self.grids.cells[cell][lane])];
        while let Some((cells, chosen)) = self.branches.pop(lane) {
            let mut state = Stored::from_cells(|cell| cells.get(cell));
            state.set(chosen, state.get(chosen) & (state.get(chosen) - 1));
            pending.push(state);
        }
        let Lane { puzzle, tracker, .. } = &mut self.lanes[lane];
        // The node in the lane has been counted, and `band` will count it again.
        tracker.nodes -= 1;
        self.band.finish(pending.into_iter().rev(), tracker);
        self.handed_over.push((*puzzle, start.elapsed().as_nanos() as u64));
        self.retire(lane);
    }

    #[inline(always)]
    fn retire(&mut self, lane: usize) {
        let Lane { puzzle, first_round, tracker } = &self.lanes[lane];
        let time_ns = Some(self.rounds - first_round);
        self.outcomes[*puzzle] = Outcome { time_ns, ..tracker.outcome() };
        self.busy &= !(1 << lane);
        while self.branches.pop(lane).is_some() {}
    }
}

/// Turns rounds held into nanoseconds. Unless no round was run, they add up to `total_ns`.
fn share_out(total_ns: u64, handed_over: &[(usize, u64)], outcomes: &mut [Outcome]) {
    let in_lanes = total_ns.saturating_sub(handed_over.iter().map(|&(_, time)| time).sum());
    let rounds: u64 = outcomes.iter().filter_map(|outcome| outcome.time_ns).sum();
    let per_round = in_lanes as f64 / rounds.max(1) as f64;
    let (mut rounds_so_far, mut given) = (0, 0);
    for time in outcomes.iter_mut().filter_map(|outcome| outcome.time_ns.as_mut()) {
        rounds_so_far += *time as i64;
        let due = (rounds_so_far as f64 * per_round + 0.5) as i64;
        *time = (due - given) as u64;
        given = due;
    }
    for &(puzzle, time) in handed_over {
        *outcomes[puzzle].time_ns.get_or_insert(0) += time;
    }
}
