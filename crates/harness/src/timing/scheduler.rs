//! Who solves what, and how often.
//!
//! A *turn* is one solver on one block of puzzles. A *pass* takes the blocks in random order, and
//! gives each to every solver in random order, so that drift falls on all alike. A program that is
//! timed by the call has one turn in a pass, on all the puzzles. The first pass gives the answers.
//! Later passes only mend times.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use results::record::{Interference, Timing};
use solver::Limits;
use solver::grid::Puzzle;
use solver::random::Rng;

use super::stopwatch::cpu_time;
use super::turn_times::TurnTimes;
use super::{Budget, Instances, Outcome, Policy, scramble_branch_predictor};

/// What the scheduler needs of the computer. Tests simulate it.
pub trait Machine {
    /// The CPU time that this thread has used.
    fn clock(&self) -> Duration {
        cpu_time().unwrap_or_default()
    }

    fn scramble_branch_predictor(&self) {
        scramble_branch_predictor();
    }
}

struct ThisThread;

impl Machine for ThisThread {}

/// One or more puzzles of one kind, for every solver.
pub struct Task<'a> {
    pub puzzles: &'a [Puzzle],
    /// The number of each puzzle's block. With none, the puzzles are one block.
    pub blocks: &'a [usize],
    /// How many puzzles of the dataset come before these, and how many it has, as far as is known.
    pub first: u64,
    pub dataset_size: u64,
    /// If not, only each solver's total time is wanted.
    pub wants_latencies: bool,
}

/// One solver's part of a task.
#[derive(Clone, Default)]
pub struct Measurement {
    /// The answers of the first pass, with the times that are reported.
    pub outcomes: Vec<Outcome>,
    /// Later answers that differ from the first, each with its position. They need checking too.
    pub changed: Vec<(usize, Outcome)>,
    pub total_ns: u64,
    /// The time of each call, for a program that is timed by the call.
    pub calls_ns: Vec<u64>,
    pub interference: Interference,
}

pub struct Scheduler {
    policy: Policy,
    budget: Arc<Budget>,
    machine: Box<dyn Machine>,
    /// The reading of the clock up to which this thread's work is paid for.
    paid_until: Duration,
    scrambling_ns: u64,
    latest: Vec<Outcome>,
}

struct Block<'a> {
    number: usize,
    /// The positions of its puzzles in the task, unless it has them all.
    positions: Option<Vec<usize>>,
    puzzles: Cow<'a, [Puzzle]>,
}

struct Turn<'a> {
    block: &'a Block<'a>,
    times: TurnTimes,
    /// All that one timing of its puzzles cost, the last time.
    cost_ns: u64,
    /// How many copies of its puzzles it gets in this pass. Zero leaves it out.
    copies: usize,
}

/// One solver's turns, and what they come to.
struct Schedule<'a> {
    solver: &'a mut Instances,
    turns: Vec<Turn<'a>>,
    /// From a dialogue with a program that is timed by the call.
    latencies: Option<Vec<Outcome>>,
    measurement: &'a mut Measurement,
}

impl<'a> Task<'a> {
    /// These puzzles alone, in one turn.
    pub fn of(puzzles: &'a [Puzzle]) -> Self {
        let dataset_size = puzzles.len() as u64;
        Self { puzzles, blocks: &[], first: 0, dataset_size, wants_latencies: true }
    }

    fn whole(&self) -> Block<'a> {
        let number = self.blocks.first().copied().unwrap_or(0);
        Block { number, positions: None, puzzles: self.puzzles.into() }
    }

    fn split(&self) -> Vec<Block<'a>> {
        if self.blocks.iter().all(|&number| number == self.blocks[0]) {
            return vec![self.whole()];
        }
        let mut all = BTreeMap::<usize, Vec<usize>>::new();
        for (at, &number) in self.blocks.iter().enumerate() {
            all.entry(number).or_default().push(at);
        }
        let block = |(number, positions): (usize, Vec<usize>)| Block {
            number,
            puzzles: positions.iter().map(|&at| self.puzzles[at].clone()).collect(),
            positions: Some(positions),
        };
        all.into_iter().map(block).collect()
    }
}

impl Scheduler {
    pub fn new(policy: Policy, budget: Arc<Budget>) -> Self {
        Self::on(Box::new(ThisThread), policy, budget)
    }

    /// With a budget of its own.
    pub fn alone(policy: Policy) -> Self {
        let budget = Arc::new(Budget::new(&policy));
        Self::new(policy, budget)
    }

    pub fn on(machine: Box<dyn Machine>, policy: Policy, budget: Arc<Budget>) -> Self {
        let paid_until = machine.clock();
        Self { policy, budget, machine, paid_until, scrambling_ns: 0, latest: Vec::new() }
    }

    /// Replaces `measurements` with one for each solver. After a stop, they mean nothing.
    pub fn measure(
        &mut self,
        solvers: &mut [Instances],
        task: &Task,
        limits: &Limits,
        rng: &mut Rng,
        measurements: &mut Vec<Measurement>,
    ) {
        measurements.resize_with(solvers.len(), Measurement::default);
        let (blocks, whole) = (task.split(), [task.whole()]);
        let mut schedules = Vec::new();
        for (solver, measurement) in solvers.iter_mut().zip(measurements) {
            let turn = |block| Turn { block, times: TurnTimes::default(), cost_ns: 0, copies: 1 };
            let turns = if solver.is_called { &whole[..] } else { &blocks }.iter().map(turn);
            measurement.changed.clear();
            schedules.push(Schedule {
                turns: turns.collect(),
                solver,
                latencies: None,
                measurement,
            });
        }
        if task.wants_latencies {
            schedules.iter_mut().for_each(|schedule| schedule.find_latencies(limits));
        }
        self.pay(Duration::ZERO);
        self.make_pass(&mut schedules, limits, rng);
        while !limits.stop.requested()
            && let Some(reserved_ns) = self.plan_pass(&mut schedules, task)
        {
            if self.policy.scrambles {
                self.machine.scramble_branch_predictor();
                self.scrambling_ns = self.pay(Duration::ZERO);
            }
            self.make_pass(&mut schedules, limits, rng);
            self.budget.release(reserved_ns);
        }
        schedules.into_iter().for_each(|schedule| schedule.finish(task.puzzles.len()));
    }

    /// Chooses the turns of the next pass, and returns the cost that it set aside for them. The
    /// cheapest solvers go first.
    fn plan_pass(&self, schedules: &mut [Schedule], task: &Task) -> Option<u64> {
        schedules.iter_mut().for_each(|schedule| schedule.choose_turns(&self.policy, task));
        let is_wanted = |each: &&mut Schedule| each.turns.iter().any(|turn| turn.copies > 0);
        let mut wanted: Vec<_> = schedules.iter_mut().filter(is_wanted).collect();
        wanted.sort_by_cached_key(|schedule| schedule.cost_ns());
        let mut reserved_ns = None;
        for schedule in wanted {
            let shared_ns = if reserved_ns.is_none() { self.scrambling_ns } else { 0 };
            if let Some(cost_ns) = self.reserve(schedule, shared_ns) {
                *reserved_ns.get_or_insert(0) += cost_ns;
            }
        }
        reserved_ns
    }

    /// Sets aside the cost of one solver's turns, with fewer copies if need be, or drops them all.
    fn reserve(&self, schedule: &mut Schedule, shared_ns: u64) -> Option<u64> {
        loop {
            let (cost_ns, turns) = (schedule.cost_ns() + shared_ns, &mut schedule.turns);
            if self.budget.reserve(cost_ns) {
                return Some(cost_ns);
            } else if turns.iter().any(|turn| turn.copies > 1) {
                turns.iter_mut().for_each(|turn| turn.copies = turn.copies.div_ceil(2));
            } else if self.policy.fixed_passes.is_some() || schedule.solver.is_called {
                return Some(0);
            } else {
                turns.iter_mut().for_each(|turn| turn.copies = 0);
                return None;
            }
        }
    }

    fn make_pass(&mut self, schedules: &mut [Schedule], limits: &Limits, rng: &mut Rng) {
        let most = schedules.iter().map(|schedule| schedule.turns.len()).max().unwrap_or(0);
        let [mut blocks, mut order] = [most, schedules.len()].map(|count| Vec::from_iter(0..count));
        rng.shuffle(&mut blocks);
        for block in blocks {
            rng.shuffle(&mut order);
            for &at in &order {
                let is_due = schedules[at].turns.get(block).is_some_and(|turn| turn.copies > 0);
                if is_due && !limits.stop.requested() {
                    self.take_turn(&mut schedules[at], block, limits, rng);
                }
            }
        }
    }

    fn take_turn(&mut self, schedule: &mut Schedule, at: usize, limits: &Limits, rng: &mut Rng) {
        let Schedule { solver, turns, measurement, .. } = schedule;
        let Turn { block, times, cost_ns, copies } = &mut turns[at];
        let (own, before_ns, is_called) = (&block.puzzles[..], times.total_ns(), solver.is_called);
        let mut puzzles = Cow::from(own);
        if *copies > 1 {
            puzzles = own.iter().cycle().take(own.len() * *copies).cloned().collect();
            // In a fixed order, the branch predictor would learn them.
            rng.shuffle(&mut puzzles.to_mut()[own.len()..]);
        }
        let runner = solver.for_pass(times.count(), own[0].kind(), limits);
        if self.policy.copies_engines {
            runner.begin_block(block.number);
        }
        // Using the last task's room again keeps a large block's outcomes in the cache.
        let outcomes = if times.count() == 0 && block.positions.is_none() {
            &mut measurement.outcomes
        } else {
            &mut self.latest
        };
        let called = is_called.then(|| runner.call(&puzzles, limits, outcomes)).flatten();
        let report = called.unwrap_or_else(|| runner.run(&puzzles, limits, outcomes));
        if times.count() == 0 {
            *times = TurnTimes::first(std::mem::take(outcomes), report, runner.is_pure());
        } else {
            let again = &outcomes[..own.len()];
            times.add(again, report, runner.timing(own[0].kind()));
            measurement.changed.extend(block.differing(again, &times.outcomes));
        }
        self.budget.earn(before_ns, times.total_ns());
        *cost_ns = self.pay(report.process_time) / *copies as u64;
    }

    /// Pays for all that this thread has done since it last paid, and returns that cost.
    fn pay(&mut self, process_time: Duration) -> u64 {
        let before = std::mem::replace(&mut self.paid_until, self.machine.clock());
        let cost_ns = (self.paid_until.saturating_sub(before) + process_time).as_nanos() as u64;
        self.budget.spend(cost_ns);
        cost_ns
    }
}

impl Block<'_> {
    /// The answers that are not those `kept`, each with its position in the task.
    fn differing(&self, answers: &[Outcome], kept: &[Outcome]) -> Vec<(usize, Outcome)> {
        let position = |at: usize| self.positions.as_ref().map_or(at, |positions| positions[at]);
        let differing = (0..answers.len()).filter(|&at| !answers[at].has_same_answer(&kept[at]));
        differing.map(|at| (position(at), answers[at].clone())).collect()
    }
}

impl Schedule<'_> {
    fn cost_ns(&self) -> u64 {
        self.turns.iter().map(|turn| turn.cost_ns * turn.copies as u64).sum()
    }

    fn choose_turns(&mut self, policy: &Policy, task: &Task) {
        let runner = self.solver.first();
        let total_ns: f64 = self.turns.iter().map(|turn| turn.times.total_ns() as f64).sum();
        let whole_dataset_ns = total_ns * task.dataset_size as f64 / task.puzzles.len() as f64;
        let is_brief = whole_dataset_ns <= policy.brief.as_nanos() as f64;
        let has_lanes = runner.has_lanes(task.puzzles[0].kind());
        for Turn { block, times, copies, .. } in &mut self.turns {
            let by_count = policy.full_lanes.min(task.dataset_size as usize) / block.puzzles.len();
            let by_time = policy.full_lanes_time.as_nanos() as u64 / times.total_ns().max(1);
            let filling = if has_lanes { by_count.min(by_time as usize).max(1) } else { 1 };
            let passes = match policy.fixed_passes {
                Some(passes) => passes,
                None if runner.is_pure() && (is_brief || filling > 1) => policy.passes,
                // One call is one sample, and the first few show how much calls vary.
                None if self.solver.is_called && task.first == 0 => policy.calls,
                None => 1,
            };
            *copies = if times.count() < passes && !times.has_failure() { filling } else { 0 };
        }
    }

    /// A call gives only a total. A program that answers line by line can also show which puzzles were slow.
    /// If it fails on one, it is not called at all.
    fn find_latencies(&mut self, limits: &Limits) {
        let Turn { block, times, copies, .. } = &mut self.turns[0];
        let (kind, mut outcomes) = (block.puzzles[0].kind(), Vec::new());
        if self.solver.is_called && self.solver.first().timing(kind) == Timing::Each {
            let report =
                self.solver.for_pass(0, kind, limits).run(&block.puzzles, limits, &mut outcomes);
            if outcomes.iter().any(Outcome::has_failed) {
                (*times, *copies) = (TurnTimes::first(outcomes, report, false), 0);
            } else {
                self.latencies = Some(outcomes);
            }
        }
    }

    fn finish(mut self, puzzles: usize) {
        let Measurement { outcomes, changed, total_ns, calls_ns, interference } = self.measurement;
        (*total_ns, *interference) = Default::default();
        calls_ns.clear();
        for Turn { block, mut times, .. } in self.turns {
            if let Some(latencies) = self.latencies.take() {
                changed.extend(block.differing(&times.outcomes, &latencies));
                times.take_latencies(latencies);
            }
            *total_ns = total_ns.saturating_add(times.total_ns());
            interference.merge(&times.finish());
            calls_ns.extend(times.totals_ns().iter().filter(|_| self.solver.is_called));
            let Some(positions) = &block.positions else {
                *outcomes = times.outcomes;
                continue;
            };
            outcomes.resize_with(puzzles, Outcome::default);
            positions.iter().zip(times.outcomes).for_each(|(&at, outcome)| outcomes[at] = outcome);
        }
        outcomes.resize_with(puzzles, Outcome::default);
    }
}
