//! One thread's part of a run: every variant on the same puzzles, taking short turns in random order.
//!
//! Short turns spread drift evenly over the variants. A pass is one turn of each variant at each
//! puzzle of the job. The first pass gives the answers and counts, and later ones only lower times.

use std::ops::Range;
use std::time::Instant;

use super::blocks::{BLOCKS, Block, FEW_BLOCKS, blocks_of};
use super::grouping::Grouping;
use super::pace::Pace;
use super::summarise::{JobOutcomes, Summariser};
use super::{Job, Plan, Referee, Stage};
use crate::corpus::Contents;
use crate::error::Result;
use crate::grid::Kind;
use crate::random::{Purpose, Rng};
use crate::record::{Interference, Pair, Results};
use crate::solver::{Ending, Limits, Outcome, Stop, Timing};
use crate::timing::{Calm, Runner, Slowness, Timings, scramble_branch_predictor};
use crate::variant::Variant;

/// This bounds the memory of a job with hundreds of variants.
const MOST_OUTCOMES: usize = 1 << 16;
/// For a solver that takes one puzzle at a time.
const LONGEST_TURN: usize = 256;
/// With fewer puzzles at once, `lanes` is not at its full speed.
const FULL_LANES: usize = 1024;
const QUICK_PUZZLE_NS: u64 = 100_000;

/// A dataset this small gets `PASSES`, until a variant's times on it add up to `ENOUGH_NS`.
const SMALL_DATASET: u64 = 1 << 16;
const FEW_DATASETS: usize = 50;
const PASSES: u32 = 3;
const ENOUGH_NS: u64 = 100_000_000;
/// For a short turn that never met a calm core.
const PASSES_IF_SLOWED: u32 = 6;
const SHORT_TURN_NS: u64 = 5_000_000;

/// What a job adds to the run.
pub struct Measured {
    pub dataset: usize,
    pub read: Contents,
    pub results: Results,
    pub timings: Vec<Timing>,
    pub puzzles_csv: Vec<u8>,
}

pub struct Bench<'a> {
    plan: &'a Plan,
    limits: Limits,
    runners: Vec<Box<dyn Runner>>,
    /// What the runners were last warmed up on.
    warm_kind: Option<Kind>,
    referee: Referee,
    summariser: Summariser<'a>,
    grouping: Option<Grouping<'a>>,
    rows_have_lines: bool,
    pace: Pace,
    calm: Calm,
    /// By variant, for the job at hand.
    outcomes: Vec<Vec<Outcome>>,
    latest: Vec<Outcome>,
}

/// One variant on some puzzles of one block.
struct Turn {
    variant: usize,
    range: Range<usize>,
    bin: usize,
    timings: Timings,
    /// The core at the calmest of those timings, if it was probed.
    slowness: Option<Slowness>,
}

impl<'a> Bench<'a> {
    pub fn new(plan: &'a Plan, pairs: &'a [Pair], rows_have_lines: bool, stop: &Stop) -> Self {
        let limits = plan.settings.limits().with_stop(stop);
        let runners = plan.variants.iter().map(|variant| variant.runner(plan.settings.timeout()));
        Self {
            plan,
            runners: runners.collect(),
            warm_kind: None,
            referee: Referee::new(&plan.variants, &plan.settings, stop),
            limits,
            summariser: Summariser::new(pairs),
            grouping: Grouping::of(&plan.settings),
            rows_have_lines,
            pace: Pace::default(),
            calm: Calm::new(),
            outcomes: vec![Vec::new(); plan.variants.len()],
            latest: Vec::new(),
        }
    }

    fn has_batch_timing(&self, job: &Job) -> bool {
        self.runners.iter().any(|runner| runner.timing(job.kind()) == Timing::Batch)
    }

    fn blocks(&self, job: &Job) -> Vec<Block> {
        let count = if self.has_batch_timing(job) { FEW_BLOCKS } else { BLOCKS };
        blocks_of(job, &self.plan.settings.selection, count)
    }

    /// With many puzzles or many datasets, noise averages out.
    fn is_small(&self, job: &Job) -> bool {
        job.expected <= SMALL_DATASET && self.plan.sources.len() <= FEW_DATASETS
    }

    fn turns(&self, job: &Job, blocks: &[Block]) -> Vec<Turn> {
        let mut turns = Vec::new();
        for (variant, runner) in self.runners.iter().enumerate() {
            for Block { range, bin } in blocks {
                let parts = match runner.timing(job.kind()) {
                    Timing::Each => range.len().div_ceil(LONGEST_TURN),
                    Timing::Shared | Timing::Batch => 1,
                };
                let cut = |part: usize| range.start + range.len() * part / parts;
                turns.extend((0..parts).map(|part| Turn {
                    variant,
                    range: cut(part)..cut(part + 1),
                    bin: *bin,
                    timings: Timings::default(),
                    slowness: None,
                }));
            }
        }
        turns
    }

    fn is_due(&self, turn: &Turn, job: &Job) -> bool {
        let Turn { timings, variant, slowness, .. } = turn;
        let was_slowed = slowness.is_some_and(|slowness| !self.calm.was_calm(slowness));
        let gets_passes = self.is_small(job)
            && self.pace.timed_ns[*variant] < ENOUGH_NS
            && !self.runners[*variant].is_costly_to_repeat();
        match self.plan.settings.repeat {
            _ if timings.count() == 0 => true,
            Some(passes) => timings.count() < passes && timings.can_repeat(),
            None if !gets_passes => timings.wants_another(1),
            None if was_slowed && timings.kept_ns() < SHORT_TURN_NS => {
                timings.wants_another(PASSES_IF_SLOWED)
            }
            None => timings.wants_another(PASSES),
        }
    }

    fn make_passes(&mut self, job: &Job, turns: &mut [Turn]) {
        let position = [job.dataset as u64, job.first()];
        let mut rng = Rng::new(Purpose::TimingOrder, self.plan.settings.selection.seed, position);
        for pass in 0.. {
            let mut due: Vec<&mut Turn> =
                turns.iter_mut().filter(|turn| self.is_due(turn, job)).collect();
            if due.is_empty() || self.limits.stop.requested() {
                return;
            }
            if pass > 0 {
                scramble_branch_predictor();
            }
            rng.shuffle(&mut due);
            due.into_iter().for_each(|turn| self.take_turn(turn, job));
            if pass == 0 {
                // No stall is in a built-in solver's times, so they show at once whether it is slow.
                self.count_time(turns, Variant::is_built_in);
            }
        }
    }

    /// The fewest puzzles to give a variant at once. One that must fill its lanes also gets the
    /// neighbours of a short turn's puzzles, unless they are so slow that it would hand them all over.
    fn fewest_at_once(&self, variant: usize, job: &Job) -> usize {
        let is_quick = job.kind().is_classic()
            || self.pace.timed_ns[variant] < self.pace.puzzles * QUICK_PUZZLE_NS;
        let fills_lanes = self.plan.variants[variant].is_built_in()
            && self.runners[variant].timing(job.kind()) == Timing::Shared;
        if fills_lanes && is_quick { FULL_LANES } else { 1 }
    }

    fn take_turn(&mut self, Turn { variant, range, bin, timings, slowness }: &mut Turn, job: &Job) {
        if self.limits.stop.requested() {
            return;
        }
        let (is_small, fewest) = (self.is_small(job), self.fewest_at_once(*variant, job));
        let (batch, runner) = (job.batch.puzzles(), &mut self.runners[*variant]);
        let start = job.range.start + range.start;
        let length = fewest.min(batch.len()).max(range.len());
        let first = (start + range.len() / 2).saturating_sub(length / 2).min(batch.len() - length);
        runner.begin_block(*bin);
        if length > range.len() {
            scramble_branch_predictor();
        }
        let mut run = || {
            if is_small && length < LONGEST_TURN {
                runner.lead_in(job.kind(), &self.limits);
            }
            runner.run(&batch[first..first + length], &self.limits, &mut self.latest)
        };
        let waits = if is_small {
            let (waits, now) = self.calm.around(&self.limits.stop, run);
            *slowness = Some(slowness.map_or(now, |least| least.min(now)));
            waits
        } else {
            run()
        };

        let kept = &mut self.outcomes[*variant];
        if timings.count() == 0 && length == kept.len() && length == range.len() {
            std::mem::swap(kept, &mut self.latest);
            *timings = Timings::first(kept, waits);
            return;
        }
        let (kept, latest) =
            (&mut kept[range.clone()], &mut self.latest[start - first..][..range.len()]);
        if timings.count() == 0 {
            kept.swap_with_slice(latest);
            *timings = Timings::first(kept, waits);
            return;
        }
        timings.add(kept, latest, waits, runner.timing(job.kind()));
        for ((kept, again), puzzle) in kept.iter_mut().zip(latest).zip(&batch[start..]) {
            // A later answer is checked too. A later time-out says only that the machine stalled.
            if !again.has_same_answer(kept)
                && !matches!(again.ending, Ending::TimedOut(_))
                && self.referee.fault_alone(*variant, puzzle, again).is_some()
            {
                std::mem::swap(kept, again);
            }
        }
    }

    fn count_time(&mut self, turns: &[Turn], is_counted: fn(&Variant) -> bool) {
        for turn in turns.iter().filter(|turn| is_counted(&self.plan.variants[turn.variant])) {
            self.pace.timed_ns[turn.variant] += turn.timings.kept_ns();
        }
    }

    /// Fixes the times, and says for each variant what it took to keep interference out of them.
    fn settle(&mut self, turns: &[Turn]) -> Vec<Interference> {
        let mut all = vec![Interference::default(); self.runners.len()];
        for Turn { variant, range, timings, .. } in turns {
            let removed = timings.settle(&mut self.outcomes[*variant][range.clone()]);
            all[*variant].merge(&Interference {
                retimed: u64::from(timings.count().saturating_sub(1)) * range.len() as u64,
                waited_ns: removed.as_nanos() as u64,
                doubt_ns: timings.doubt_ns(),
            });
        }
        self.count_time(turns, |variant| !variant.is_built_in());
        all
    }
}

impl Stage for Bench<'_> {
    type Output = Result<Measured>;

    fn job_length(&self, rest: &Job) -> usize {
        let left = rest.expected.saturating_sub(rest.first()).max(rest.range.len() as u64);
        let sharers = if self.plan.sources.len() <= FEW_DATASETS { self.plan.threads } else { 1 };
        let level_share = left.div_ceil(sharers as u64) as usize;
        let length = self.pace.job_length(rest.dataset, level_share);
        // Ending with a block keeps turns long. A solver that is timed by batch needs that most.
        let blocks = self.blocks(rest);
        let whole_blocks = blocks.iter().map(|block| block.range.end).rfind(|&end| end <= length);
        let length = whole_blocks.unwrap_or(if self.has_batch_timing(rest) {
            blocks[0].range.end
        } else {
            length
        });
        length.min(MOST_OUTCOMES / self.runners.len())
    }

    fn work(&mut self, job: Job) -> Result<Measured> {
        if self.warm_kind != Some(job.kind()) {
            self.warm_kind = Some(job.kind());
            for runner in &mut self.runners {
                runner.warm_up(job.kind(), self.plan.settings.warmup(), &self.limits);
            }
        }
        let (start, length) = (Instant::now(), job.range.len());
        self.pace.turn_to(job.dataset, self.runners.len());
        self.outcomes.iter_mut().for_each(|all| all.resize(length, Outcome::new(0, None)));
        let blocks = self.blocks(&job);
        let mut turns = self.turns(&job, &blocks);
        self.make_passes(&job, &mut turns);
        let interference = self.settle(&turns);

        let timings: Vec<Timing> =
            self.runners.iter().map(|runner| runner.timing(job.kind())).collect();
        let outcomes =
            JobOutcomes::new(self.plan, &job, &self.outcomes, &timings, &mut self.referee);
        let mut results = self.summariser.summarise(&outcomes, &blocks, &self.limits);
        for (tally, interference) in results.variants.iter_mut().zip(interference) {
            tally.interference = Some(interference);
        }
        let puzzles_csv = if self.plan.settings.per_puzzle {
            outcomes.puzzle_rows(self.rows_have_lines)
        } else {
            Vec::new()
        };
        if let Some(grouping) = &mut self.grouping {
            results.breakdown =
                grouping.split(&job, &self.outcomes, &self.plan.sources[job.dataset])?;
        }
        self.pace.add_job(length, start.elapsed());
        Ok(Measured { dataset: job.dataset, read: job.read, results, timings, puzzles_csv })
    }
}
