//! One thread's part of a run: it has a job measured, checked and summarised.

use std::time::{Duration, Instant};

use corpus::Contents;
use messages::error::Result;
use results::record::{Calls, Pair, Results, Timing};
use solver::Stop;

use super::Plan;
use super::blocks::blocks_of;
use super::grouping::Grouping;
use super::pace::{Pace, Sharing};
use super::summarise::{JobOutcomes, Summariser};
use crate::bench::Bench;
use crate::flow::{Job, Stage};
use crate::timing::{Scheduler, Task};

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

pub struct RunStage<'a> {
    plan: &'a Plan,
    bench: Bench,
    summariser: Summariser<'a>,
    grouping: Option<Grouping<'a>>,
    /// `None` if all variants are built in.
    sharing: Option<&'a Sharing>,
    /// The dataset that it is on, and how that is going.
    dataset: Option<usize>,
    pace: Pace,
    /// How many puzzles a job should have, if a program is timed by the call.
    call_length: Option<usize>,
}

impl<'a> RunStage<'a> {
    pub fn new(
        plan: &'a Plan,
        pairs: &'a [Pair],
        scheduler: Scheduler,
        sharing: &'a Sharing,
        stop: &Stop,
    ) -> Self {
        Self {
            plan,
            bench: Bench::new(&plan.variants, &plan.settings, scheduler, stop),
            summariser: Summariser::new(pairs, &plan.variants),
            grouping: Grouping::of(&plan.settings, stop),
            sharing: plan.variants.iter().any(|variant| !variant.is_built_in()).then_some(sharing),
            dataset: None,
            pace: Pace::default(),
            call_length: None,
        }
    }

    fn measure(&mut self, job: &Job, blocks: &[usize]) {
        let (puzzles, start) = (job.puzzles(), Instant::now());
        let (first, dataset_size) = (job.first(), job.expected);
        self.bench.measure(&Task { blocks, first, dataset_size, ..Task::of(puzzles) });
        let solving =
            self.bench.measurements.iter().map(|each| Duration::from_nanos(each.total_ns));
        // An outside solver may claim more time than went by.
        self.pace.add_job(puzzles.len(), start.elapsed().min(solving.sum()));
    }
}

impl Stage for RunStage<'_> {
    type Output = Result<Measured>;

    fn accepts(&mut self, rest: &Job) -> bool {
        if self.dataset != Some(rest.dataset)
            && self.sharing.is_none_or(|sharing| sharing.admits(rest))
        {
            // Another dataset may have the same puzzles.
            self.bench.restart();
            (self.dataset, self.pace) = (Some(rest.dataset), Pace::default());
            self.call_length = self.sharing.and_then(|_| self.bench.plan_calls(rest.puzzles()));
        }
        self.dataset == Some(rest.dataset)
    }

    fn job_length(&self, rest: &Job) -> usize {
        if let Some(length) = self.call_length {
            // Even lengths leave no short call at the end.
            return rest.range.len().div_ceil(rest.range.len().div_ceil(length));
        }
        let left = rest.expected.saturating_sub(rest.first()).max(rest.range.len() as u64);
        // While other datasets wait, the threads stay busy without sharing this one.
        let datasets_left = self.plan.sources.len() - rest.dataset;
        let sharers = self.plan.threads.div_ceil(datasets_left);
        // A first job leaves work for the threads that may yet join.
        let sharers =
            self.sharing.filter(|_| self.pace.is_known()).map_or(sharers, Sharing::threads);
        let length = self.pace.job_length(left.div_ceil(sharers as u64) as usize);
        let longest = LONGEST_JOB - rest.first() as usize % LONGEST_JOB;
        length.min(MAX_OUTCOMES / self.plan.variants.len()).min(longest)
    }

    fn work(&mut self, job: Job) -> Result<Measured> {
        let blocks = blocks_of(&job, &self.plan.settings.selection);
        self.measure(&job, &blocks);
        let (user_rules, timings) = (
            self.bench.check_user_code(job.puzzles(), job.first()),
            self.bench.timings(job.kind()),
        );
        let Bench { limits, checker, measurements, .. } = &mut self.bench;
        let by_variant: Vec<_> = measurements.iter().map(|each| &each.outcomes[..]).collect();
        let outcomes = JobOutcomes::new(self.plan, &job, &by_variant, &timings, checker);
        let mut results = self.summariser.summarise(&outcomes, &blocks, limits);
        for (tally, measurement) in results.variants.iter_mut().zip(&*measurements) {
            tally.interference = Some(measurement.interference);
            tally.calls = Calls::of(&measurement.calls_ns);
        }
        for (variant, rules) in user_rules.into_iter().filter(|_| self.plan.settings.count_rules) {
            results.variants[variant].rules = rules;
        }
        let puzzles_csv =
            if self.plan.settings.per_puzzle { outcomes.puzzle_rows() } else { Vec::new() };
        if let Some(grouping) = &mut self.grouping {
            results.breakdown =
                grouping.split(&job, &blocks, &by_variant, &self.plan.sources[job.dataset])?;
        }
        Ok(Measured { dataset: job.dataset, read: job.read, results, timings, puzzles_csv })
    }
}
