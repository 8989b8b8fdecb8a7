//! Timing two solvers on one dataset until the verdict is sure. `docs/method.md` explains the design.
//!
//! A first pair of processes times a random sample of the puzzles, and its answers are checked. Fresh
//! pairs then time that sample again, because each process has its own memory layout, and so its own speed.
//! Both sides run on one core, and take short turns so that they share its noise.

mod losses;

use std::ops::Range;
use std::panic::resume_unwind;
use std::time::{Duration, Instant};

use harness::bench::Bench;
use harness::machine::pin_to_this_core;
use harness::timing::{Outcome, Policy, Scheduler, Task};
use harness::variant::Variant;
use results::analysis::{
    Decision, DuelTimes, Judgement, PuzzleTimes, Retiming, SideTimes, Threshold,
};
use results::record::Settings;
use solver::Stop;
use solver::grid::Puzzle;
use solver::random::{Purpose, Rng};

use super::Sides;
use crate::workload::HeldPuzzles;
pub use losses::Timed;
use losses::add_times;

/// The time up to the first look at the result. Each later look has as much as all before it.
const FIRST_LOOK: Duration = Duration::from_millis(3300);
/// The fresh pairs of the first look. Each later look doubles them, if its time allows.
const PAIRS: usize = 12;
/// With fewer, the bounds are much wider.
const ENOUGH_PAIRS: usize = 8;
/// With fewer, the variation between processes is unknown.
const MIN_PAIRS: usize = 4;
/// How often a pair times each block, if both sides are built in and the time allows.
const PASSES: u32 = 3;
const BLOCK_TIME: Duration = Duration::from_millis(1);
/// The least length of a block for which programs are started.
const CALL_TIME: Duration = Duration::from_millis(50);
const LONGEST_BLOCK: usize = 2048;

/// A wrong answer or failure that ends a duel, with its verdict.
type Fault = (Decision, String);

pub struct Duel<'a> {
    sides: &'a [Variant; 2],
    settings: &'a Settings,
    puzzles: Vec<Puzzle>,
    /// It lasts through the duel, and gets each puzzle once.
    first_pair: Bench,
    /// The blocks that have been timed, and the wall time of one pass over them all.
    blocks: Vec<Range<usize>>,
    pass_time: Duration,
    /// The wall time that a pair needs before its first puzzle.
    start_time: Duration,
    times: DuelTimes,
    /// By position, as far as they have been timed one by one.
    by_puzzle: Vec<PuzzleTimes>,
}

impl<'a> Duel<'a> {
    /// It fills in `row`.
    pub fn judge(
        sides: &'a Sides,
        held: &HeldPuzzles,
        settings: &'a Settings,
        threshold: Threshold,
        budget: Duration,
        row: Judgement,
    ) -> (Judgement, Timed) {
        let start = Instant::now();
        let measure = || {
            pin_to_this_core();
            let mut first_pair = new_pair(&sides.variants, settings, 0, 1);
            first_pair.plan_calls(&held.puzzles);
            let mut duel = Self {
                sides: &sides.variants,
                settings,
                puzzles: held.puzzles.clone(),
                first_pair,
                blocks: Vec::new(),
                pass_time: Duration::ZERO,
                start_time: Duration::ZERO,
                by_puzzle: Vec::new(),
                times: DuelTimes {
                    selected: held.selected,
                    is_same_search: sides.are_one_variant,
                    ..DuelTimes::default()
                },
            };
            let judgement = duel.look_until_sure(threshold, budget, &row)?;
            Ok(duel.with_losses(judgement, held))
        };
        // A thread of its own keeps the pinning from outlasting the duel.
        let measured = std::thread::scope(|scope| scope.spawn(measure).join())
            .unwrap_or_else(|panic| resume_unwind(panic));
        let (judgement, timed) = measured.unwrap_or_else(|(decision, reason)| {
            (Judgement { decision, reason, ..row }, Timed::default())
        });
        (Judgement { took: start.elapsed(), ..judgement }, timed)
    }

    fn look_until_sure(
        &mut self,
        threshold: Threshold,
        budget: Duration,
        row: &Judgement,
    ) -> Result<Judgement, Fault> {
        let (start, mut look, mut time) = (Instant::now(), 0, FIRST_LOOK.min(budget / 3));
        loop {
            let began = Instant::now();
            self.add_puzzles(time / 2)?;
            if self.times.has_enough_puzzles() {
                let left = time.saturating_sub(began.elapsed()).max(time / 2);
                // Most duels are plain, so the first look is brief if its pairs can share the puzzles.
                let brief = (time / 3).max(self.pass_time + self.start_time * ENOUGH_PAIRS as u32);
                self.time_again(if look == 0 { left.min(brief) } else { left })?;
            }
            let (judgement, is_final) = threshold.judge(&self.times, look, row);
            let left = budget.saturating_sub(start.elapsed());
            if is_final || left < time / 2 {
                return Ok(judgement);
            }
            // The last look takes all that is left, as a short one would be wasted.
            let next = start.elapsed().max(time);
            (look, time) = (look + 1, if left < 2 * next { left } else { next });
        }
    }

    /// Takes in more puzzles, until there are none left or `time` is up.
    fn add_puzzles(&mut self, time: Duration) -> Result<(), Fault> {
        let start = Instant::now();
        while (self.times.puzzles as usize) < self.puzzles.len()
            && start.elapsed() < time + self.start_time
        {
            // Earlier pairs did not see the new puzzles.
            self.times.pairs.clear();
            let (block, began) = (self.next_block(), Instant::now());
            let puzzles = self.puzzles[block.clone()].to_vec();
            let solving = measure(&mut self.first_pair, self.sides, self.settings, &puzzles, &[]);
            let took = began.elapsed();
            self.first_pair.check_user_code_briefly(&puzzles);
            let old_faults =
                check(&mut self.first_pair, &self.sides[1], &puzzles, &mut self.times, true)?;
            if !old_faults.is_empty() {
                self.leave_out(block.start, old_faults);
                continue;
            } else if self.blocks.is_empty() {
                self.start_time =
                    took.saturating_sub(Duration::from_nanos((solving.old + solving.new) as u64));
            }
            // A call starts the programs anew.
            let starts = self.blocks.is_empty() || self.has_calls();
            self.pass_time +=
                took.saturating_sub(if starts { self.start_time } else { Duration::ZERO });
            self.times.blocks.push(solving);
            for (side, measurement) in self.first_pair.measurements.iter().enumerate() {
                let add = |total: &mut Option<u64>, count: fn(&Outcome) -> Option<u64>| {
                    let counts = measurement.outcomes.iter().filter_map(count);
                    *total = counts.chain(*total).reduce(u64::saturating_add);
                };
                add(&mut self.times.nodes[side], |outcome| outcome.nodes);
                add(&mut self.times.guesses[side], |outcome| outcome.guesses);
            }
            if !self.has_calls() && self.times_each_puzzle() {
                add_times(&mut self.by_puzzle, block.clone(), &self.first_pair);
            }
            self.times.puzzles = block.end as u64;
            self.blocks.push(block);
        }
        Ok(())
    }

    fn has_calls(&self) -> bool {
        self.first_pair.called().any(|is_called| is_called)
    }

    /// The change on trial may be what mends these puzzles. Their positions count from `first`.
    fn leave_out(&mut self, first: usize, old_faults: Vec<(usize, String)>) {
        for (at, cause) in old_faults.into_iter().rev() {
            self.puzzles.swap_remove(first + at);
            self.times.selected -= 1;
            self.times.old_faults.get_or_insert((0, cause)).0 += 1;
        }
    }

    /// Brief, but growing, so that there are never very many blocks.
    fn next_block(&self) -> Range<usize> {
        let (done, total) =
            (self.times.puzzles as usize, self.times.blocks.iter().copied().sum::<SideTimes>());
        let (time, longest) = if self.has_calls() {
            (CALL_TIME.max(2 * self.start_time), usize::MAX)
        } else {
            (BLOCK_TIME, LONGEST_BLOCK)
        };
        let by_time = time.as_nanos() as f64 * done as f64 / total.old.max(total.new).max(1.0);
        let length = (by_time as usize).min(4 * done).min(longest).max(done / 16).max(1);
        done..self.puzzles.len().min(done + length)
    }

    /// Each fresh pair times all the blocks, or if that would overrun `time`, an equal part of them.
    /// The parts are as long as can be, as that is truer to a solver that warms up or pauses.
    fn time_again(&mut self, time: Duration) -> Result<(), Fault> {
        let cost =
            |parts: usize, passes: u32| self.start_time + self.pass_time * passes / parts as u32;
        let fits = |&parts: &usize| cost(parts, 1) * ENOUGH_PAIRS as u32 <= time + time / 4;
        let parts = [1, 2, 4, ENOUGH_PAIRS]
            .into_iter()
            .find(fits)
            .unwrap_or(MIN_PAIRS)
            .min(self.blocks.len());
        let may_repeat = self.first_pair.is_pure() && cost(1, PASSES) * PAIRS as u32 <= time;
        let passes = if may_repeat { PASSES } else { 1 };
        if std::mem::replace(&mut self.times.parts, parts) != parts {
            self.times.pairs.clear();
        }
        let (start, before) = (Instant::now(), self.times.pairs.len());
        for pair in before..before + before.max(PAIRS).next_multiple_of(parts) {
            let cycle = start.elapsed() * parts as u32 / (pair - before).max(1) as u32;
            if pair % parts == 0 && pair >= MIN_PAIRS && start.elapsed() + cycle > time + time / 4 {
                break;
            }
            self.add_pair(pair, parts, passes)?;
        }
        Ok(())
    }

    fn add_pair(&mut self, number: usize, parts: usize, passes: u32) -> Result<(), Fault> {
        let (mut puzzles, mut blocks) = (Vec::new(), Vec::new());
        let chosen = (number % parts..self.blocks.len()).step_by(parts);
        for at in chosen.clone() {
            puzzles.extend_from_slice(&self.puzzles[self.blocks[at].clone()]);
            blocks.resize(puzzles.len(), at);
        }
        // A solver in this very process may remember the puzzles, however new its instance is.
        let is_disguised = self.sides.iter().any(Variant::is_in_process);
        if is_disguised {
            let position = [number as u64, 2 + self.times.puzzles];
            let mut rng = Rng::new(Purpose::TimingOrder, self.settings.selection.seed, position);
            puzzles.iter_mut().for_each(|puzzle| *puzzle = puzzle.isomorph(&mut rng));
        }
        let mut pair = new_pair(self.sides, self.settings, number as u64 + 1, passes)
            .calling(self.first_pair.called());
        let again = measure(&mut pair, self.sides, self.settings, &puzzles, &blocks);
        if let Some((_, cause)) =
            check(&mut pair, &self.sides[1], &puzzles, &mut self.times, false)?.pop()
        {
            let reason = format!("the old side is unsteady, as it first got right {cause}");
            return Err((Decision::Inconclusive, reason));
        }
        if !is_disguised && !self.has_calls() && self.times_each_puzzle() {
            let positions = chosen.clone().flat_map(|at| self.blocks[at].clone());
            add_times(&mut self.by_puzzle, positions, &pair);
        }
        self.times
            .pairs
            .push(Retiming { first: chosen.map(|at| self.times.blocks[at]).sum(), again });
        Ok(())
    }
}

/// Pairs with other numbers take their turns in other orders.
fn new_pair(sides: &[Variant; 2], settings: &Settings, number: u64, passes: u32) -> Bench {
    let scheduler = Scheduler::alone(Policy { fixed_passes: Some(passes), ..Policy::default() });
    Bench::new(sides, settings, scheduler, &Stop::default()).numbered(number)
}

/// Two calls cannot take turns, so they run at once, and the system gives them the core in turn.
fn measure(
    pair: &mut Bench,
    sides: &[Variant; 2],
    settings: &Settings,
    puzzles: &[Puzzle],
    blocks: &[usize],
) -> SideTimes {
    let task =
        &Task { blocks, dataset_size: u64::MAX, wants_latencies: false, ..Task::of(puzzles) };
    if pair.called().all(|is_called| is_called) {
        let call = |side: &Variant| {
            let mut bench = Bench::single(side, settings, &Stop::default()).calling([true]);
            bench.measure(task);
            bench.measurements.remove(0)
        };
        pair.measurements = std::thread::scope(|scope| {
            let calls = sides.each_ref().map(|side| scope.spawn(|| call(side)));
            calls.map(|call| call.join().unwrap_or_else(|panic| resume_unwind(panic))).into()
        });
    } else {
        pair.measure(task);
    }
    SideTimes {
        old: pair.measurements[0].total_ns as f64,
        new: pair.measurements[1].total_ns as f64,
    }
}

/// Returns the old side's faults, by position. Solutions are counted only the first time. Later,
/// only grids and failures are looked at.
fn check(
    pair: &mut Bench,
    new_side: &Variant,
    puzzles: &[Puzzle],
    times: &mut DuelTimes,
    is_first: bool,
) -> Result<Vec<(usize, String)>, Fault> {
    let (checker, outcomes) =
        (&mut pair.checker, [0, 1].map(|side| &pair.measurements[side].outcomes[..]));
    let truths =
        if is_first { checker.truths(puzzles, &outcomes) } else { vec![None; puzzles.len()] };
    let mut old_faults = Vec::new();
    for (at, (puzzle, truth)) in puzzles.iter().zip(truths).enumerate() {
        let (old, new) = (&outcomes[0][at], &outcomes[1][at]);
        if let Some(fault) = checker.fault(1, puzzle, new, truth) {
            let reason = format!("{} (the new side) on {puzzle}: {fault}", new_side.name);
            return Err((Decision::Fail, reason));
        } else if let Some(fault) = checker.fault(0, puzzle, old, truth) {
            old_faults.push((at, format!("{puzzle}: {fault}")));
        } else {
            times.is_old_capped |= old.was_cut_short();
            times.is_new_capped |= new.was_cut_short();
            times.is_same_search &= (old.nodes, &old.ending) == (new.nodes, &new.ending);
        }
    }
    Ok(old_faults)
}
