//! The scalar side of `lanes`: moving puzzles and branches in and out of lanes between rounds.

use fearless_simd::prelude::*;

use super::Lanes;
use super::branches::Branches;
use super::frame::Frame;
use super::grids::Grids;
use crate::engines::Band;
use crate::engines::choose::{self, PATIENCE};
use crate::grid::{AnyPuzzle, members};
use crate::simd::{DigitSets, Stored, out_of_line};
use crate::solver::{Limits, Outcome, Stopwatch, Tracker, WaitClock};

/// The search in one lane.
struct Lane<'a> {
    puzzle: usize,
    first_round: u64,
    tracker: Tracker<'a>,
}

pub struct Scheduler<'a, S, V> {
    grids: &'a mut Grids<S, V>,
    frame: &'a mut Frame<S, V>,
    branches: &'a mut [Branches],
    band: &'a mut Band,
    lanes: Vec<Lane<'a>>,
    limits: &'a Limits,
    puzzles: &'a [AnyPuzzle],
    next_puzzle: usize,
    /// Until the batch ends, an outcome's time is the number of rounds that it held a lane.
    outcomes: &'a mut [Outcome],
    /// The puzzles that `band` finished, with the time that it took.
    handed_over: Vec<(usize, u64)>,
    band_watch: Option<Stopwatch>,
    rounds: u64,
    /// Sets of lanes: those with a puzzle, and those given a new state since the last round.
    busy: u64,
    rewritten: u64,
    /// Whether stalled lanes were left to wait in the last round.
    waited: bool,
}

impl<'a, S: Simd, V: DigitSets<S>> Scheduler<'a, S, V> {
    #[inline(always)]
    pub fn new(
        Lanes { grids, frame, branches, band }: &'a mut Lanes<S, V>,
        puzzles: &'a [AnyPuzzle],
        limits: &'a Limits,
        outcomes: &'a mut [Outcome],
    ) -> Self {
        let idle = |_| Lane { puzzle: 0, first_round: 0, tracker: Tracker::new(limits) };
        Self {
            grids,
            frame,
            branches,
            band,
            lanes: (0..V::LEN).map(idle).collect(),
            limits,
            puzzles,
            next_puzzle: 0,
            outcomes,
            handed_over: Vec::new(),
            band_watch: None,
            rounds: 0,
            busy: 0,
            rewritten: 0,
            waited: false,
        }
    }

    #[inline(always)]
    pub fn solve(mut self) {
        let mut watch = Stopwatch::start(WaitClock::OffCore);
        let ((), time) = watch.time(
            #[inline(always)]
            || self.run(),
        );
        share_out(time.as_nanos() as u64, &self.handed_over, self.outcomes);
    }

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
            self.frame.copy_to(&mut self.grids.cells);
            let round = self.grids.round(std::mem::take(&mut self.rewritten));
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
    fn branch(&mut self, stalled: u64) {
        // Branching costs two lanes' share of a round, so delay one round for several lanes to
        // share it.
        self.waited = !self.waited && (1..=V::LEN / 8).contains(&(stalled.count_ones() as usize));
        if stalled == 0 || self.waited {
            return;
        }
        let keys = out_of_line!(self.grids.simd, self.grids.keys());
        for lane in members(stalled) {
            self.branches[lane].split(self.frame, lane, choose::cell_of(keys[lane]));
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
        let Some(state) = self.branches[lane].pop() else { return self.retire(lane) };
        self.frame.write_lane(lane, state);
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
        let current = Stored::from_cells(|cell| *self.frame.cell(lane, cell));
        let earlier = self.branches[lane].pending().iter();
        let earlier = earlier.map(|state| Stored::from_cells(|cell| state.as_flattened()[cell]));
        let Lane { puzzle, tracker, .. } = &mut self.lanes[lane];
        // The node in the lane has been counted, and `band` will count it again.
        tracker.nodes -= 1;
        let watch = self.band_watch.get_or_insert_with(|| Stopwatch::start(WaitClock::OffCore));
        let ((), time) = watch.time(|| self.band.finish(earlier.chain([current]), tracker));
        self.handed_over.push((*puzzle, time.as_nanos() as u64));
        self.retire(lane);
    }

    #[inline(always)]
    fn retire(&mut self, lane: usize) {
        let Lane { puzzle, first_round, tracker } = &self.lanes[lane];
        let time_ns = Some(self.rounds - first_round);
        self.outcomes[*puzzle] = Outcome { time_ns, ..tracker.outcome() };
        self.busy &= !(1 << lane);
        self.branches[lane].clear();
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
