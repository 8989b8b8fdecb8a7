//! One thread's part of a run: it has a job measured, checked and summarised.

use std::time::{Duration, Instant};

use corpus::Contents;
use corpus::error::Result;
use results::record::{Pair, Results, RuleTally, Timing};
use solver::grid::Kind;
use solver::random::{Purpose, Rng};
use solver::{Limits, Stop};

use super::blocks::{BLOCKS, Block, FEW_BLOCKS, blocks_of};
use super::grouping::Grouping;
use super::pace::Pace;
use super::summarise::{JobOutcomes, Summariser};
use super::{Job, Plan, Referee, Stage};
use crate::rules::{Auditor, Findings};
use crate::timing::{Ending, Measurement, Runner, Scheduler, Task};

/// This bounds the memory of a job with hundreds of variants.
const MAX_OUTCOMES: usize = 1 << 16;
/// With more puzzles, they and their outcomes would not stay in the cache.
const LONGEST_JOB: usize = 2048;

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
    /// For each variant with a rule of the user's, its position.
    auditors: Vec<(usize, Auditor<'a>)>,
    /// What the runners were last warmed up on.
    warm_kind: Option<Kind>,
    scheduler: Scheduler<'a>,
    referee: Referee,
    summariser: Summariser<'a>,
    grouping: Option<Grouping<'a>>,
    pace: Pace,
    /// By variant, for the job at hand.
    measurements: Vec<Measurement>,
}

impl<'a> Bench<'a> {
    pub fn new(plan: &'a Plan, pairs: &'a [Pair], scheduler: Scheduler<'a>, stop: &Stop) -> Self {
        let runners = plan.variants.iter().map(|variant| variant.runner(plan.settings.timeout()));
        Self {
            plan,
            limits: plan.settings.limits().with_stop(stop),
            runners: runners.collect(),
            auditors: Vec::from_iter(plan.variants.iter().enumerate().filter_map(
                |(at, variant)| {
                    Some((at, Auditor::new(variant.extended()?, plan.settings.timeout())))
                },
            )),
            warm_kind: None,
            scheduler,
            referee: Referee::new(&plan.variants, &plan.settings, stop),
            summariser: Summariser::new(pairs, &plan.variants),
            grouping: Grouping::of(&plan.settings),
            pace: Pace::default(),
            measurements: Vec::new(),
        }
    }

    fn has_batch_timing(&self, job: &Job) -> bool {
        self.runners.iter().any(|runner| runner.timing(job.kind()) == Timing::Batch)
    }

    fn blocks(&self, job: &Job) -> Vec<Block> {
        let count = if self.has_batch_timing(job) { FEW_BLOCKS } else { BLOCKS };
        blocks_of(job, &self.plan.settings.selection, count)
    }

    fn measure(&mut self, job: &Job, blocks: &[Block]) {
        let settings = &self.plan.settings;
        if self.warm_kind.replace(job.kind()) != Some(job.kind()) {
            for runner in &mut self.runners {
                runner.warm_up(job.kind(), settings.warmup(), &self.limits);
            }
        }
        let ranges: Vec<_> = blocks.iter().map(|block| block.range.clone()).collect();
        let bins: Vec<_> = blocks.iter().map(|block| block.bin).collect();
        let task = Task {
            puzzles: job.puzzles(),
            blocks: &ranges,
            bins: &bins,
            dataset_size: job.expected,
            limits: &self.limits,
        };
        let mut rng = Rng::new(
            Purpose::TimingOrder,
            settings.selection.seed,
            [job.dataset as u64, job.first()],
        );
        let start = Instant::now();
        self.scheduler.measure(&mut self.runners, &task, &mut rng, &mut self.measurements);
        let solving = self.measurements.iter().map(|each| Duration::from_nanos(each.total_ns));
        // An outside solver may claim more time than went by.
        self.pace.add_job(job.dataset, job.range.len(), start.elapsed().min(solving.sum()));
        self.referee.keep_later_faults(job.puzzles(), &mut self.measurements);
    }

    /// Marks the outcomes on which a user's rule is unsound. It returns what each variant's rules did.
    fn audit(&mut self, job: &Job) -> Vec<(usize, Vec<RuleTally>)> {
        let audit = |(variant, auditor): &mut (usize, Auditor)| {
            let mut rules = Vec::new();
            let each = job
                .puzzles()
                .iter()
                .zip(job.first() + 1..)
                .zip(&mut self.measurements[*variant].outcomes);
            for ((puzzle, position), outcome) in each.filter(|(_, outcome)| !outcome.has_failed()) {
                match auditor.audit(puzzle, position, &self.limits) {
                    Ok(Findings { unsound: Some(cause), .. }) => {
                        outcome.ending = Ending::Unsound(cause.into())
                    }
                    Ok(findings) => RuleTally::merge(&mut rules, &findings.rules),
                    Err(ending) => outcome.ending = ending,
                }
            }
            (*variant, rules)
        };
        self.auditors.iter_mut().map(audit).collect()
    }
}

impl Stage for Bench<'_> {
    type Output = Result<Measured>;

    fn job_length(&self, rest: &Job) -> usize {
        let left = rest.expected.saturating_sub(rest.first()).max(rest.range.len() as u64);
        // While other datasets wait, the threads stay busy without sharing this one.
        let datasets_left = self.plan.sources.len() - rest.dataset;
        let sharers = self.plan.threads.div_ceil(datasets_left);
        let length = self.pace.job_length(rest.dataset, left.div_ceil(sharers as u64) as usize);
        // Ending with a block keeps turns long. A solver that is timed by batch needs that most.
        let blocks = self.blocks(rest);
        let whole_blocks = blocks.iter().map(|block| block.range.end).rfind(|&end| end <= length);
        let otherwise = if self.has_batch_timing(rest) { blocks[0].range.end } else { length };
        whole_blocks.unwrap_or(otherwise).min(MAX_OUTCOMES / self.runners.len()).min(LONGEST_JOB)
    }

    fn work(&mut self, job: Job) -> Result<Measured> {
        let blocks = self.blocks(&job);
        self.measure(&job, &blocks);
        let audited = self.audit(&job);
        let timings: Vec<Timing> =
            self.runners.iter().map(|runner| runner.timing(job.kind())).collect();
        let by_variant: Vec<_> = self.measurements.iter().map(|each| &each.outcomes[..]).collect();
        let outcomes = JobOutcomes::new(self.plan, &job, &by_variant, &timings, &mut self.referee);
        let mut results = self.summariser.summarise(&outcomes, &blocks, &self.limits);
        for (tally, measurement) in results.variants.iter_mut().zip(&self.measurements) {
            tally.interference = Some(measurement.interference);
        }
        for (variant, rules) in audited.into_iter().filter(|_| self.plan.settings.count_rules) {
            results.variants[variant].rules = rules;
        }
        let puzzles_csv =
            if self.plan.settings.per_puzzle { outcomes.puzzle_rows() } else { Vec::new() };
        if let Some(grouping) = &mut self.grouping {
            results.breakdown =
                grouping.split(&job, &by_variant, &self.plan.sources[job.dataset])?;
        }
        Ok(Measured { dataset: job.dataset, read: job.read, results, timings, puzzles_csv })
    }
}
