//! Who solves what, and how often: the one scheduler of `run` and `duel`.
//!
//! A *turn* is one solver on one block of puzzles. A *pass* takes the blocks in random order, and
//! gives each to every solver in random order, so that drift falls on all alike. The first pass gives
//! the answers and does nothing twice. Later passes only lower times, and are made only if the budget
//! covers them.

use std::ops::Range;
use std::time::Duration;

use results::record::Interference;
use solver::Limits;
use solver::grid::Puzzle;
use solver::random::Rng;

use super::stopwatch::cpu_time;
use super::turn_times::TurnTimes;
use super::{Budget, Outcome, Policy, Runner, scramble_branch_predictor};

/// What the scheduler needs of the computer. Tests simulate it.
pub trait Machine {
    /// The CPU time that this thread has used.
    fn clock(&self) -> Duration;

    fn scramble_branch_predictor(&self);
}

pub struct ThisThread;

impl Machine for ThisThread {
    fn clock(&self) -> Duration {
        cpu_time().unwrap_or_default()
    }

    fn scramble_branch_predictor(&self) {
        scramble_branch_predictor();
    }
}

/// Puzzles of one kind, for every solver.
pub struct Task<'a> {
    pub puzzles: &'a [Puzzle],
    /// They follow one another, and cover the puzzles.
    pub blocks: &'a [Range<usize>],
    /// For each block, where its times go in the results.
    pub bins: &'a [usize],
    /// How many puzzles the whole dataset has, as far as is known.
    pub dataset_size: u64,
    pub limits: &'a Limits,
}

/// One solver's part of a task.
#[derive(Clone, Default)]
pub struct Measurement {
    /// The answers of the first pass, with the least times of all passes.
    pub outcomes: Vec<Outcome>,
    /// Later answers that differ from the first, each with its position. They need checking too.
    pub changed: Vec<(usize, Outcome)>,
    pub total_ns: u64,
    pub interference: Interference,
}

pub struct Scheduler<'a> {
    policy: &'a Policy,
    budget: &'a Budget,
    machine: &'a dyn Machine,
    /// The reading of the clock up to which this thread's work is paid for.
    paid_until: Duration,
    scrambling_ns: u64,
    latest: Vec<Outcome>,
}

#[derive(Clone, Default)]
struct Turn {
    times: TurnTimes,
    /// All that one timing of its puzzles cost, the last time.
    cost_ns: u64,
    /// How many copies of its puzzles it gets in this pass. Zero leaves it out.
    copies: usize,
}

fn cost_of(turns: &[Turn]) -> u64 {
    turns.iter().map(|turn| turn.cost_ns * turn.copies as u64).sum()
}

impl<'a> Scheduler<'a> {
    pub fn new(policy: &'a Policy, budget: &'a Budget, machine: &'a dyn Machine) -> Self {
        Self {
            policy,
            budget,
            machine,
            paid_until: machine.clock(),
            scrambling_ns: 0,
            latest: Vec::new(),
        }
    }

    /// Replaces `measurements` with one for each runner. After a stop, they mean nothing.
    pub fn measure(
        &mut self,
        runners: &mut [Box<dyn Runner>],
        task: &Task,
        rng: &mut Rng,
        measurements: &mut Vec<Measurement>,
    ) {
        measurements.resize_with(runners.len(), Measurement::default);
        for measurement in &mut *measurements {
            measurement.outcomes.resize_with(task.puzzles.len(), Outcome::default);
            measurement.changed.clear();
        }
        // By runner, and then by block.
        let mut turns =
            vec![vec![Turn { copies: 1, ..Turn::default() }; task.blocks.len()]; runners.len()];
        self.pay(Duration::ZERO);
        self.make_pass(runners, task, rng, &mut turns, measurements);
        while let Some(reserved_ns) = self.plan_pass(runners, task, &mut turns) {
            if self.policy.scrambles {
                self.machine.scramble_branch_predictor();
                self.scrambling_ns = self.pay(Duration::ZERO);
            }
            self.make_pass(runners, task, rng, &mut turns, measurements);
            self.budget.release(reserved_ns);
        }
        for (turns, measurement) in turns.iter().zip(measurements) {
            (measurement.total_ns, measurement.interference) = (0, Interference::default());
            for (turn, block) in turns.iter().zip(task.blocks) {
                measurement.total_ns = measurement.total_ns.saturating_add(turn.times.total_ns());
                measurement
                    .interference
                    .merge(&turn.times.finish(&mut measurement.outcomes[block.clone()]));
            }
        }
    }

    /// Chooses the turns of the next pass, and returns the cost that it set aside for them. The
    /// cheapest runners go first.
    fn plan_pass(
        &self,
        runners: &[Box<dyn Runner>],
        task: &Task,
        turns: &mut [Vec<Turn>],
    ) -> Option<u64> {
        for (runner, turns) in runners.iter().zip(&mut *turns) {
            self.choose_turns(runner.as_ref(), task, turns);
        }
        let mut wanted: Vec<_> =
            turns.iter_mut().filter(|turns| turns.iter().any(|turn| turn.copies > 0)).collect();
        wanted.sort_by_cached_key(|turns| cost_of(turns));
        let mut reserved_ns = None;
        for turns in wanted {
            let shared_ns = if reserved_ns.is_none() { self.scrambling_ns } else { 0 };
            if let Some(cost_ns) = self.reserve(turns, shared_ns) {
                *reserved_ns.get_or_insert(0) += cost_ns;
            }
        }
        reserved_ns
    }

    /// Sets aside the cost of one runner's turns, with fewer copies if need be, or drops them all.
    fn reserve(&self, turns: &mut [Turn], shared_ns: u64) -> Option<u64> {
        loop {
            let cost_ns = cost_of(turns) + shared_ns;
            if self.budget.reserve(cost_ns) {
                return Some(cost_ns);
            } else if turns.iter().any(|turn| turn.copies > 1) {
                turns.iter_mut().for_each(|turn| turn.copies = turn.copies.div_ceil(2));
            } else if self.policy.fixed_passes.is_some() {
                return Some(0);
            } else {
                turns.iter_mut().for_each(|turn| turn.copies = 0);
                return None;
            }
        }
    }

    fn choose_turns(&self, runner: &dyn Runner, task: &Task, turns: &mut [Turn]) {
        let policy = self.policy;
        let total_ns: f64 = turns.iter().map(|turn| turn.times.total_ns() as f64).sum();
        let whole_dataset_ns = total_ns * task.dataset_size as f64 / task.puzzles.len() as f64;
        let is_brief = whole_dataset_ns <= policy.brief.as_nanos() as f64;
        let has_lanes = runner.has_lanes(task.puzzles[0].kind());
        for (turn, block) in turns.iter_mut().zip(task.blocks) {
            let by_count = policy.full_lanes.min(task.dataset_size as usize) / block.len();
            let by_time = policy.full_lanes_time.as_nanos() as u64 / turn.times.total_ns().max(1);
            let copies = if has_lanes { by_count.min(by_time as usize).max(1) } else { 1 };
            let passes = match policy.fixed_passes {
                Some(passes) => passes,
                None if runner.is_costly_to_repeat() => 1,
                None if is_brief || copies > 1 => policy.passes,
                None => 1,
            };
            let is_due = turn.times.count() < passes
                && !turn.times.has_failure()
                && !task.limits.stop.requested();
            turn.copies = if is_due { copies } else { 0 };
        }
    }

    fn make_pass(
        &mut self,
        runners: &mut [Box<dyn Runner>],
        task: &Task,
        rng: &mut Rng,
        turns: &mut [Vec<Turn>],
        measurements: &mut [Measurement],
    ) {
        let (mut blocks, mut order): (Vec<usize>, Vec<usize>) =
            ((0..task.blocks.len()).collect(), (0..runners.len()).collect());
        rng.shuffle(&mut blocks);
        for block in blocks {
            rng.shuffle(&mut order);
            for &at in &order {
                let turn = &mut turns[at][block];
                if turn.copies > 0 && !task.limits.stop.requested() {
                    if self.policy.copies_engines {
                        runners[at].begin_block(task.bins[block]);
                    }
                    self.take_turn(
                        runners[at].as_mut(),
                        task,
                        &task.blocks[block],
                        rng,
                        turn,
                        &mut measurements[at],
                    );
                }
            }
        }
    }

    fn take_turn(
        &mut self,
        runner: &mut dyn Runner,
        task: &Task,
        block: &Range<usize>,
        rng: &mut Rng,
        turn: &mut Turn,
        measurement: &mut Measurement,
    ) {
        let (own, before_ns) = (&task.puzzles[block.clone()], turn.times.total_ns());
        let is_repeat = turn.times.count() > 0;
        let mut filled = Vec::new();
        if turn.copies > 1 {
            filled.extend(own.iter().cycle().take(own.len() * turn.copies).cloned());
            // In a fixed order, the branch predictor would learn them.
            rng.shuffle(&mut filled[own.len()..]);
        }
        let kept = &mut measurement.outcomes;
        // Writing in place keeps a large block's outcomes in the cache.
        let is_in_place = !is_repeat && own.len() == kept.len();
        let report = runner.run(
            if turn.copies > 1 { &filled } else { own },
            task.limits,
            if is_in_place { &mut *kept } else { &mut self.latest },
        );
        if is_repeat {
            let (kept, again) = (&mut kept[block.clone()], &self.latest[..own.len()]);
            turn.times.add(kept, again, report, runner.timing(own[0].kind()));
            let differing = block
                .clone()
                .zip(again)
                .filter(|(at, again)| !again.has_same_answer(&kept[at - block.start]));
            measurement.changed.extend(differing.map(|(at, again)| (at, again.clone())));
        } else {
            if !is_in_place {
                kept[block.clone()].swap_with_slice(&mut self.latest);
            }
            turn.times = TurnTimes::first(&kept[block.clone()], report);
        }
        self.budget.earn(before_ns, turn.times.total_ns());
        turn.cost_ns = self.pay(report.process_time) / turn.copies as u64;
    }

    /// Pays for all that this thread has done since it last paid, and returns that cost.
    fn pay(&mut self, process_time: Duration) -> u64 {
        let before = std::mem::replace(&mut self.paid_until, self.machine.clock());
        let cost_ns = (self.paid_until.saturating_sub(before) + process_time).as_nanos() as u64;
        self.budget.spend(cost_ns);
        cost_ns
    }
}
