//! From the outcomes of one job to its totals, histograms and worst puzzles.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::io::Write;
use std::sync::LazyLock;

use super::feed::Job;
use super::{Judge, Plan};
use crate::corpus::{BATCH, Claim, Id, StatedCount};
use crate::grid::Puzzle;
use crate::record::{Fault, GROUPS, Pair, Results, Stated, Status, Tally, Worst};
use crate::report::csv_text;
use crate::solver::{Outcome, Timing};
use crate::stats::Recorder;

/// The block of a run's `ordinal`th puzzle. Blocks grow from 8 puzzles to 256, 64 of each size, so
/// that a small dataset still fills the groups and a large one gets long turns.
pub fn block_of(ordinal: u64) -> usize {
    let shift = (ordinal | 1).ilog2().saturating_sub(6).clamp(3, 8);
    (ordinal >> shift) as usize % GROUPS
}

/// A job's puzzles, with every variant's outcomes and the truth about them.
pub struct Slice<'a> {
    plan: &'a Plan,
    job: &'a Job,
    judge: &'a Judge,
    ids: &'a [Id],
    pub puzzles: &'a [Puzzle],
    outcomes: &'a [&'a [Outcome]],
    truths: Vec<Option<u64>>,
}

impl<'a> Slice<'a> {
    pub fn new(
        plan: &'a Plan,
        job: &'a Job,
        outcomes: &'a [&'a [Outcome]],
        judge: &'a mut Judge,
    ) -> Self {
        let chunk = &job.shared.chunk;
        let (ids, puzzles) = (&chunk.ids[job.range.clone()], &chunk.puzzles()[job.range.clone()]);
        let truth = |(at, puzzle)| {
            judge.truth(puzzle, outcomes.iter().map(move |of_variant| &of_variant[at]))
        };
        let truths = puzzles.iter().enumerate().map(truth).collect();
        Self { plan, job, judge, ids, puzzles, outcomes, truths }
    }

    fn status(&self, variant: usize, at: usize) -> Status {
        self.judge.status(variant, &self.puzzles[at], &self.outcomes[variant][at], self.truths[at])
    }

    /// Its rows of `puzzles.csv`.
    pub fn csv_rows(&self) -> Vec<u8> {
        let dataset = csv_text(&self.plan.sources[self.job.dataset].name);
        let variants: Vec<String> =
            self.plan.variants.iter().map(|variant| csv_text(&variant.name)).collect();
        let cell = |value: Option<u64>| value.map(|value| value.to_string()).unwrap_or_default();
        let mut rows = Vec::new();
        for (at, (Id { index, isomorph }, puzzle)) in self.ids.iter().zip(self.puzzles).enumerate()
        {
            let start = format!("{dataset},{index},{isomorph},{puzzle}");
            for (variant, name) in variants.iter().enumerate() {
                let (outcome, status) = (&self.outcomes[variant][at], self.status(variant, at));
                let solutions = Some(outcome.solutions).filter(|_| status != Status::Failed);
                let time = outcome
                    .time_ns
                    .filter(|_| self.plan.variants[variant].timing() != Timing::Batch);
                let [solutions, nodes, guesses, time] =
                    [solutions, outcome.nodes, outcome.guesses, time].map(cell);
                // Writing to memory cannot fail.
                let _ = writeln!(
                    rows,
                    "{start},{name},{},{solutions},{nodes},{guesses},{time}",
                    status.name()
                );
            }
        }
        rows
    }

    fn stated(&self) -> Stated {
        let (chunk, range) = (&self.job.shared.chunk, &self.job.range);
        let limit = self.plan.settings.max_solutions;
        let mut stated = Stated::default();
        for &(at, Claim { answer, count }) in
            chunk.claims.iter().filter(|(at, _)| range.contains(at))
        {
            let wrong_answer = answer.is_some_and(|grid| !grid.solves(&chunk.originals[at]));
            let count = count.zip(self.truths[at - range.start]);
            let wrong_count = count.is_some_and(|(count, truth)| match count {
                StatedCount::Exactly(count) => count.min(limit) != truth,
                StatedCount::AtLeast(count) => count.min(limit) > truth,
            });
            stated.answers += u64::from(answer.is_some());
            stated.counts += u64::from(count.is_some());
            stated.wrong_answers += u64::from(wrong_answer);
            stated.wrong_counts += u64::from(wrong_count);
            if wrong_answer || wrong_count {
                stated.first_wrong.get_or_insert(chunk.ids[at].index);
            }
        }
        stated
    }

    fn score(&self, pair: &Pair) -> [u64; 3] {
        let mut score = [0; 3];
        for (from, to) in self.outcomes[pair.from].iter().zip(self.outcomes[pair.to]) {
            if let (Some(from), Some(to)) = (from.nodes, to.nodes) {
                score[(to.cmp(&from) as i8 + 1) as usize] += 1;
            }
        }
        score
    }

    fn worst(&self, outcomes: &[Outcome]) -> Vec<Worst> {
        // The mildest of the worst is on top. Of equals, the later one is milder.
        let mut heap: BinaryHeap<(Reverse<u64>, usize)> = BinaryHeap::new();
        let mut bar = None;
        for (at, outcome) in outcomes.iter().enumerate() {
            let cost = outcome.nodes.or(outcome.time_ns);
            if cost > bar {
                heap.extend(cost.map(|cost| (Reverse(cost), at)));
                if heap.len() > Tally::WORST_KEPT {
                    bar = heap.pop().map(|(Reverse(cost), _)| cost);
                }
            }
        }
        let worst = heap.into_iter().map(|(_, at)| {
            let (Id { index, isomorph }, outcome) = (self.ids[at], &outcomes[at]);
            let (nodes, time_ns) = (outcome.nodes, outcome.time_ns.unwrap_or(0));
            Worst {
                index,
                isomorph,
                puzzle: self.puzzles[at],
                nodes,
                time_ns,
                capped: outcome.is_capped(),
            }
        });
        worst.collect()
    }
}

pub struct Summariser<'a> {
    pairs: &'a [Pair],
    nodes: Recorder<3>,
    time: Recorder<2>,
}

impl<'a> Summariser<'a> {
    pub fn new(pairs: &'a [Pair]) -> Self {
        Self { pairs, nodes: Recorder::default(), time: Recorder::default() }
    }

    pub fn summarise(&mut self, slice: &Slice) -> Results {
        Results {
            puzzles: slice.puzzles.len() as u64,
            stated: slice.stated(),
            pairs: self.pairs.iter().map(|pair| slice.score(pair)).collect(),
            variants: (0..slice.outcomes.len()).map(|variant| self.tally(slice, variant)).collect(),
        }
    }

    fn tally(&mut self, slice: &Slice, variant: usize) -> Tally {
        let (plan, outcomes) = (slice.plan, slice.outcomes[variant]);
        let (chunk_start, copies) =
            (slice.job.shared.chunk.first, plan.settings.selection.copies());
        let first = chunk_start + slice.job.range.start as u64;
        let mut tally = Tally {
            nodes_by_group: vec![0; GROUPS],
            time_by_block: vec![0; GROUPS],
            ..Tally::default()
        };
        let logs = &*SMALL_LOGS;
        for (at, (outcome, id)) in outcomes.iter().zip(slice.ids).enumerate() {
            let status = slice.status(variant, at);
            tally.statuses.add(status, 1);
            tally.solutions = tally.solutions.saturating_add(outcome.solutions);
            if let Some(guesses) = outcome.guesses {
                tally.guesses = Some(guesses.saturating_add(tally.guesses.unwrap_or(0)));
                tally.no_guess += u64::from((guesses == 0) & !outcome.is_capped());
            }
            if let Some(nodes) = outcome.nodes {
                tally.log_nodes +=
                    logs.get(nodes as usize).copied().unwrap_or_else(|| fixed_log(nodes));
                tally.nodes_by_group[id.index as usize % GROUPS] += nodes;
            }
            let position = first + at as u64;
            let ordinal = if copies == 1 { position } else { position / copies };
            tally.time_by_block[block_of(ordinal)] += outcome.time_ns.unwrap_or(0);
            if matches!(status, Status::Wrong | Status::Failed)
                && tally.faults.len() < Tally::FAULTS_KEPT
            {
                let puzzle = slice.puzzles[at];
                let cause = slice
                    .judge
                    .fault(variant, &puzzle, outcome, slice.truths[at])
                    .unwrap_or_default();
                tally.faults.push(Fault { index: id.index, isomorph: id.isomorph, puzzle, cause });
            }
        }
        tally.nodes =
            self.nodes.distribution_of(outcomes.iter().filter_map(|outcome| outcome.nodes));
        tally.time =
            self.time.distribution_of(outcomes.iter().filter_map(|outcome| outcome.time_ns));
        if tally.statuses.capped > 0 {
            let capped = outcomes.iter().filter(|outcome| outcome.is_capped());
            tally.capped_time =
                self.time.distribution_of(capped.filter_map(|outcome| outcome.time_ns));
        }
        if plan.variants.iter().any(|variant| variant.timing() != Timing::Each) {
            tally.time_by_batch = vec![0; GROUPS];
            tally.time_by_batch[(chunk_start / BATCH as u64) as usize % GROUPS] = tally.time.total;
        }
        // A batch's time says nothing about which of its puzzles were slow.
        if plan.variants[variant].timing() != Timing::Batch {
            tally.worst = slice.worst(outcomes);
        }
        tally
    }
}

fn fixed_log(nodes: u64) -> u64 {
    ((nodes.max(1) as f64).log2() * Tally::LOG_UNIT).round() as u64
}

static SMALL_LOGS: LazyLock<[u64; 256]> =
    LazyLock::new(|| std::array::from_fn(|nodes| fixed_log(nodes as u64)));
