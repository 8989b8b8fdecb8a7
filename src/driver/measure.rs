//! One thread's work: every variant on the same puzzles, taking short turns in random order.
//!
//! Short turns spread drift evenly over the variants. The random order also keeps one variant from
//! training the branch predictor on the very puzzles that the next will get.

use std::cell::LazyCell;
use std::ops::Range;
use std::sync::atomic::Ordering;
use std::time::{Duration, Instant};

use super::feed::{Job, Shared};
use super::summarise::{Slice, Summariser, block_of};
use super::waiting::WaitClock;
use super::{Judge, Plan, Stage};
use crate::corpus::Contents;
use crate::grid::Puzzle;
use crate::random::{Purpose, Rng};
use crate::record::{Pair, Results, RuleTally};
use crate::search::{Model, Rule, RuleCounts, Search};
use crate::solver::{Limits, Outcome, Solver, Timing};
use crate::variant::Variant;

/// What a job adds to the run.
pub struct Measured {
    pub dataset: usize,
    pub read: Contents,
    pub results: Results,
    pub puzzles_csv: Vec<u8>,
    pub waited: Duration,
}

pub struct Bench<'a> {
    plan: &'a Plan,
    limits: Limits,
    solvers: Vec<Box<dyn Solver>>,
    judge: Judge,
    summariser: Summariser<'a>,
    /// By variant, for the job at hand.
    outcomes: Vec<Vec<Outcome>>,
    turn: Vec<Outcome>,
    /// The time that built-in variants have waited for a core in this job.
    waited: Duration,
}

impl<'a> Bench<'a> {
    pub fn new(plan: &'a Plan, pairs: &'a [Pair]) -> Self {
        let limits = plan.settings.limits().with_stop(&plan.stop);
        let mut solvers: Vec<_> =
            plan.variants.iter().map(|variant| variant.solver(plan.settings.timeout())).collect();
        for (solver, _) in
            solvers.iter_mut().zip(&plan.variants).filter(|(_, variant)| variant.is_built_in())
        {
            warm_up(solver.as_mut());
        }
        Self {
            plan,
            judge: Judge::new(&plan.variants, &limits),
            limits,
            solvers,
            summariser: Summariser::new(pairs),
            outcomes: vec![Vec::new(); plan.variants.len()],
            turn: Vec::new(),
            waited: Duration::ZERO,
        }
    }

    fn take_turns(&mut self, job: &Job) {
        let (chunk, length) = (&job.shared.chunk, job.range.len());
        let puzzles = &chunk.puzzles()[job.range.clone()];
        let first = chunk.first + job.range.start as u64;
        let mut turns: Vec<(usize, Range<usize>)> = Vec::new();
        let spans =
            LazyCell::new(|| turn_spans(first, length, self.plan.settings.selection.copies()));
        for (at, variant) in self.plan.variants.iter().enumerate() {
            match variant.timing() {
                Timing::Each => turns.extend(spans.iter().map(|span| (at, span.clone()))),
                Timing::Batch => turns.push((at, 0..length)),
                Timing::Shared => continue,
            }
            self.outcomes[at].resize(length, Outcome::new(0, None));
        }
        Rng::new(
            Purpose::TimingOrder,
            self.plan.settings.selection.seed,
            [job.dataset as u64, first],
        )
        .shuffle(&mut turns);
        // Other solvers may be waited for with good reason.
        let clock = self.plan.variants.iter().all(Variant::is_built_in).then(WaitClock::start);
        for (at, span) in turns.into_iter().take_while(|_| !self.plan.stop.requested()) {
            self.turn.clear();
            self.solvers[at].solve_batch(&puzzles[span.clone()], &self.limits, &mut self.turn);
            if self.turn.len() != span.len() {
                self.turn = vec![
                    Outcome::failed("it did not give one outcome for each puzzle");
                    span.len()
                ];
            }
            self.outcomes[at][span].swap_with_slice(&mut self.turn);
        }
        self.waited += clock.map_or(Duration::ZERO, |clock| clock.waited());
    }

    /// Whichever job of a chunk comes here first runs the variants that need all of it.
    fn solve_whole_chunk<'s>(&mut self, shared: &'s Shared) -> &'s [Vec<Outcome>] {
        shared.outcomes.get_or_init(|| {
            let mut all = vec![Vec::new(); self.solvers.len()];
            let mut order: Vec<usize> = (0..all.len())
                .filter(|&at| self.plan.variants[at].timing() == Timing::Shared)
                .collect();
            Rng::new(
                Purpose::TimingOrder,
                self.plan.settings.selection.seed,
                [u64::MAX, shared.chunk.first],
            )
            .shuffle(&mut order);
            for at in order {
                all[at] = std::mem::take(&mut self.outcomes[at]);
                all[at].clear();
                let (puzzles, clock) = (shared.chunk.puzzles(), WaitClock::start());
                self.solvers[at].solve_batch(puzzles, &self.limits, &mut all[at]);
                self.waited += clock.waited();
            }
            all
        })
    }

    /// Keeps the memory of a finished chunk's outcomes for the next.
    fn recycle(&mut self, job: Job) {
        let outcomes =
            std::sync::Arc::into_inner(job.shared).and_then(|shared| shared.outcomes.into_inner());
        for (ours, theirs) in self.outcomes.iter_mut().zip(outcomes.into_iter().flatten()) {
            if !theirs.is_empty() {
                *ours = theirs;
            }
        }
    }
}

impl Stage for Bench<'_> {
    type Job = Job;
    type Output = Measured;

    fn work(&mut self, job: Job) -> Measured {
        if job.range.start == 0 {
            self.solve_whole_chunk(&job.shared);
        }
        let start = Instant::now();
        self.take_turns(&job);
        let whole = self.solve_whole_chunk(&job.shared);
        let of_variant = |(at, variant): (usize, &Variant)| match variant.timing() {
            Timing::Shared => &whole[at][job.range.clone()],
            _ => &self.outcomes[at][..],
        };
        let outcomes: Vec<&[Outcome]> =
            self.plan.variants.iter().enumerate().map(of_variant).collect();
        let slice = Slice::new(self.plan, &job, &outcomes, &mut self.judge);
        let mut results = self.summariser.summarise(&slice);
        if self.plan.settings.count_rules {
            for (tally, variant) in results.variants.iter_mut().zip(&self.plan.variants) {
                tally.rules = variant
                    .model()
                    .map_or(Vec::new(), |model| count_rules(model, slice.puzzles, &self.limits));
            }
        }
        let puzzles_csv = if self.plan.settings.per_puzzle { slice.csv_rows() } else { Vec::new() };
        job.cost.store(
            (start.elapsed().as_nanos() as u64 / job.range.len() as u64).max(1),
            Ordering::Relaxed,
        );
        let waited = std::mem::take(&mut self.waited);
        let measured =
            Measured { dataset: job.dataset, read: job.read, results, puzzles_csv, waited };
        self.recycle(job);
        measured
    }
}

/// Brings a solver's code and tables into memory, on a puzzle that no dataset is likely to have.
fn warm_up(solver: &mut dyn Solver) {
    let limits = Limits::default().with_max_nodes(20);
    solver.solve_batch(&[Puzzle::EMPTY; 16], &limits, &mut Vec::new());
}

/// A job's turns: none crosses from one block to the next, and there are several if they can be.
fn turn_spans(first: u64, length: usize, copies: u64) -> Vec<Range<usize>> {
    let longest = (length / 8).max(8);
    let block = |at: usize| block_of((first + at as u64) / copies);
    let mut spans: Vec<Range<usize>> = Vec::new();
    for at in 0..length {
        match spans.last_mut() {
            Some(span) if span.len() < longest && block(span.start) == block(at) => span.end += 1,
            _ => spans.push(at..at + 1),
        }
    }
    spans
}

/// Searches again, outside any clock, to see what each rule does.
fn count_rules(model: Model, puzzles: &[Puzzle], limits: &Limits) -> Vec<RuleTally> {
    let mut counts = RuleCounts::default();
    if !model.rules.is_empty() {
        let mut search = Search::new(model.branching, model.rules);
        puzzles.iter().for_each(|puzzle| search.count_rules(puzzle, limits, &mut counts));
    }
    let tally = |rule: Rule| {
        let [runs, changes, removed] = counts.of(rule);
        RuleTally { rule: rule.word().to_owned(), runs, changes, removed }
    };
    model.rules.iter().map(tally).collect()
}
