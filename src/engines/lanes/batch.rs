//! The scalar side of `lanes`: moving puzzles and branches in and out of lanes between rounds.

use std::time::Instant;

use fearless_simd::prelude::*;

use super::Lanes;
use super::grids::{Cells, Grids};
use crate::engines::choose::{self, PATIENCE};
use crate::engines::prune::CANDIDATES;
use crate::grid::{CELLS, Puzzle, members};
use crate::simd::{DigitSets, Stored};
use crate::solver::{Halt, Limits, Outcome, Tracker};

/// The search in one lane.
struct Lane<'a> {
    puzzle: usize,
    first_round: u64,
    tracker: Tracker<'a>,
}

struct Batch<'a, S, V> {
    grids: Grids<S, V>,
    lanes: Vec<Lane<'a>>,
    engine: &'a mut Lanes,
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
    engine: &mut Lanes,
    puzzles: &[Puzzle],
    limits: &Limits,
    outcomes: &mut Vec<Outcome>,
) {
    solve::<S, S::u16s>(simd, engine, puzzles, limits, outcomes);
}

#[inline(always)]
pub fn solve<S: Simd, V: DigitSets<S>>(
    simd: S,
    engine: &mut Lanes,
    puzzles: &[Puzzle],
    limits: &Limits,
    outcomes: &mut Vec<Outcome>,
) {
    let first = outcomes.len();
    outcomes.resize(first + puzzles.len(), Outcome::new(0, None));
    engine.stacks.resize_with(V::LEN, || Vec::with_capacity(CELLS));
    let idle = |_| Lane { puzzle: 0, first_round: 0, tracker: Tracker::new(limits) };
    let mut batch = Batch::<S, V> {
        grids: Grids::new(simd),
        lanes: (0..V::LEN).map(idle).collect(),
        engine,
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
            for lane in members(round.stalled & !round.solved & self.busy) {
                self.branch(lane, round.keys[lane]);
            }
            for lane in members(round.solved & self.busy) {
                if self.count_solution(lane).is_err() {
                    self.retire(lane);
                }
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
        let givens = &self.puzzles[self.next_puzzle].0;
        self.grids.write(lane, |cell| CANDIDATES[usize::from(givens[cell] & 15)]);
        let tracker = Tracker::new(self.limits);
        self.lanes[lane] = Lane { puzzle: self.next_puzzle, first_round: self.rounds, tracker };
        self.engine.stacks[lane].clear();
        self.next_puzzle += 1;
        self.busy |= 1 << lane;
        self.rewritten |= 1 << lane;
        self.enter_node(lane);
    }

    #[inline(always)]
    fn branch(&mut self, lane: usize, key: u16) {
        let mut other = self.cells(lane);
        let cell = match key {
            0 => choose::narrowest_cell(|cell| other[cell]),
            _ => choose::cell_of(key),
        };
        let digits = other[cell];
        other[cell] = digits & (digits - 1);
        self.grids.set(lane, cell, digits ^ other[cell]);
        self.engine.stacks[lane].push(other);
        self.lanes[lane].tracker.guesses += 1;
        self.enter_node(lane);
    }

    #[inline(always)]
    fn count_solution(&mut self, lane: usize) -> Result<(), Halt> {
        let tracker = &mut self.lanes[lane].tracker;
        if let Some(solution) = tracker.first_solution() {
            self.grids.read(lane, |cell, digit| {
                solution[cell] = (u32::from(digit) << 1).trailing_zeros() as u8
            });
        }
        tracker.count_solution()
    }

    #[inline(always)]
    fn backtrack(&mut self, lane: usize) {
        let stack = &mut self.engine.stacks[lane];
        let Some(cells) = stack.last() else { return self.retire(lane) };
        self.grids.write(lane, |cell| cells[cell]);
        stack.pop();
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
        let current = self.cells(lane);
        let Lane { puzzle, tracker, .. } = &mut self.lanes[lane];
        // The node in the lane has been counted, and `band` will count it again.
        tracker.nodes -= 1;
        let pending = self.engine.stacks[lane].iter().chain([&current]);
        self.engine
            .band
            .finish(pending.map(|cells| Stored::from_cells(|cell| cells[cell])), tracker);
        self.handed_over.push((*puzzle, start.elapsed().as_nanos() as u64));
        self.retire(lane);
    }

    #[inline(always)]
    fn retire(&mut self, lane: usize) {
        let Lane { puzzle, first_round, tracker } = &self.lanes[lane];
        let time_ns = Some(self.rounds - first_round);
        self.outcomes[*puzzle] = Outcome { time_ns, ..tracker.outcome() };
        self.busy &= !(1 << lane);
    }

    #[inline(always)]
    fn cells(&self, lane: usize) -> Cells {
        let mut cells = [0; CELLS];
        self.grids.read(lane, |cell, digits| cells[cell] = digits);
        cells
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
