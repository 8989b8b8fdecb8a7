//! From the outcomes of one job to its totals, histograms and worst puzzles.

use std::cmp::{Ordering, Reverse};
use std::collections::BinaryHeap;
use std::sync::LazyLock;

use super::blocks::Block;
use super::referee::Truth;
use super::{Job, Plan, Referee};
use crate::corpus::{Id, Metadata, StatedCount};
use crate::grid::AnyPuzzle;
use crate::record::{
    BINS, Fault, Pair, Results, RuleTally, SAMPLE_SIZE, Sampled, Score, Stated, Status, Tally,
    Worst, sample_key,
};
use crate::report::rows::{self, PuzzleRow};
use crate::search::{Model, Rule, RuleCounts, Search};
use crate::solver::{Ending, Limits, Outcome, Timing};
use crate::stats::Histogram;
use crate::variant::Variant;

/// A job's puzzles, with every variant's outcomes and the truth about them.
pub struct JobOutcomes<'a> {
    plan: &'a Plan,
    job: &'a Job,
    referee: &'a Referee,
    puzzles: &'a [AnyPuzzle],
    /// By variant.
    outcomes: &'a [Vec<Outcome>],
    timings: &'a [Timing],
    truths: Vec<Option<Truth>>,
}

impl<'a> JobOutcomes<'a> {
    pub fn new(
        plan: &'a Plan,
        job: &'a Job,
        outcomes: &'a [Vec<Outcome>],
        timings: &'a [Timing],
        referee: &'a mut Referee,
    ) -> Self {
        let puzzles = job.puzzles();
        let truth = |(at, puzzle)| {
            referee.truth(puzzle, outcomes.iter().map(move |of_variant| &of_variant[at]))
        };
        let truths = puzzles.iter().enumerate().map(truth).collect();
        Self { plan, job, referee, puzzles, outcomes, timings, truths }
    }

    #[inline]
    fn status(&self, variant: usize, at: usize) -> Status {
        let (puzzle, outcome) = (&self.puzzles[at], &self.outcomes[variant][at]);
        self.referee.status(variant, puzzle, outcome, self.truths[at])
    }

    /// Its rows of `puzzles.csv`.
    pub fn puzzle_rows(&self, with_lines: bool) -> Vec<u8> {
        let variants = || self.plan.variants.iter().enumerate();
        let all = self.job.ids().iter().zip(self.job.metadata()).enumerate().flat_map(
            |(at, (&id, metadata))| {
                variants().map(move |(variant, named)| PuzzleRow {
                    id,
                    line: with_lines.then_some(metadata.line),
                    puzzle: &self.puzzles[at],
                    variant: &named.name,
                    status: self.status(variant, at),
                    outcome: &self.outcomes[variant][at],
                    timing: self.timings[variant],
                })
            },
        );
        rows::puzzles(&self.plan.sources[self.job.dataset].name, all)
    }

    fn stated(&self) -> Stated {
        let Job { batch, range, .. } = self.job;
        let limit = self.plan.settings.max_solutions;
        let mut stated = Stated::default();
        for &(at, Metadata { ref answer, count, .. }) in batch
            .metadata
            .iter()
            .filter(|(at, _)| range.contains(at) && batch.ids[*at].isomorph <= 1)
        {
            let wrong_answer =
                answer.as_ref().is_some_and(|grid| !grid.solves(&batch.originals[at]));
            let count = count.zip(self.truths[at - range.start].filter(|truth| truth.is_all));
            let wrong_count = count.is_some_and(|(count, truth)| match count {
                StatedCount::Exactly(count) => count.min(limit) != truth.solutions,
                StatedCount::AtLeast(count) => count.min(limit) > truth.solutions,
            });
            stated.answers += u64::from(answer.is_some());
            stated.counts += u64::from(count.is_some());
            stated.wrong_answers += u64::from(wrong_answer);
            stated.wrong_counts += u64::from(wrong_count);
            if wrong_answer || wrong_count {
                stated.first_wrong.get_or_insert(batch.ids[at].index);
            }
        }
        stated
    }

    fn score(&self, pair: &Pair) -> Score {
        let mut score = Score::default();
        for (from, to) in self.outcomes[pair.from].iter().zip(&self.outcomes[pair.to]) {
            match to.nodes.zip(from.nodes).map(|(to, from)| to.cmp(&from)) {
                Some(Ordering::Less) => score.wins += 1,
                Some(Ordering::Equal) => score.ties += 1,
                Some(Ordering::Greater) => score.losses += 1,
                None => {}
            }
        }
        score
    }

    fn worst(&self, variant: usize) -> Vec<Worst> {
        let outcomes = &self.outcomes[variant];
        // A batch's time says nothing about which of its puzzles were slow.
        let has_times = self.timings[variant] != Timing::Batch;
        // The mildest of the worst is on top. Of equals, the later one is milder.
        let mut heap: BinaryHeap<(Reverse<u64>, usize)> = BinaryHeap::new();
        let mut bar = None;
        for (at, outcome) in outcomes.iter().enumerate() {
            let cost = outcome.nodes.or(outcome.time_ns.filter(|_| has_times));
            if cost > bar {
                heap.extend(cost.map(|cost| (Reverse(cost), at)));
                if heap.len() > Tally::WORST_KEPT {
                    bar = heap.pop().map(|(Reverse(cost), _)| cost);
                }
            }
        }
        let worst = heap.into_iter().map(|(_, at)| {
            let (Id { index, isomorph }, outcome) = (self.job.ids()[at], &outcomes[at]);
            let (nodes, time_ns) = (outcome.nodes, outcome.time_ns.unwrap_or(0));
            let (puzzle, capped) = (self.puzzles[at].clone(), outcome.was_cut_short());
            Worst { index, isomorph, puzzle, nodes, time_ns, capped }
        });
        worst.collect()
    }

    fn sampled(&self, at: usize) -> Sampled {
        let Id { index, isomorph } = self.job.ids()[at];
        let is_unfinished = |&variant: &usize| {
            matches!(self.status(variant, at), Status::Capped | Status::Wrong | Status::Failed)
        };
        Sampled {
            index,
            isomorph,
            times_ns: self.outcomes.iter().map(|all| all[at].time_ns.unwrap_or(0)).collect(),
            unfinished: (0..self.outcomes.len()).filter(is_unfinished).collect(),
        }
    }

    fn fault(&self, variant: usize, at: usize) -> Fault {
        let (Id { index, isomorph }, puzzle) = (self.job.ids()[at], self.puzzles[at].clone());
        let cause =
            self.referee.fault(variant, &puzzle, &self.outcomes[variant][at], self.truths[at]);
        Fault { index, isomorph, puzzle, cause: cause.unwrap_or_default() }
    }
}

pub struct Summariser<'a> {
    pairs: &'a [Pair],
    nodes: Histogram<3>,
    time: Histogram<2>,
    /// The smallest sample keys that this thread has seen, and the dataset that they are of.
    sample_keys: BinaryHeap<u64>,
    dataset: usize,
}

impl<'a> Summariser<'a> {
    pub fn new(pairs: &'a [Pair]) -> Self {
        Self {
            pairs,
            nodes: Histogram::default(),
            time: Histogram::default(),
            sample_keys: BinaryHeap::new(),
            dataset: 0,
        }
    }

    pub fn summarise(&mut self, job: &JobOutcomes, blocks: &[Block], limits: &Limits) -> Results {
        let tally = |(at, variant): (usize, &Variant)| {
            let model = variant.model().filter(|_| job.plan.settings.count_rules);
            let rules = model.map_or(Vec::new(), |model| count_rules(model, job.puzzles, limits));
            Tally { rules, ..self.tally(job, blocks, at) }
        };
        let variants = job.plan.variants.iter().enumerate().map(tally).collect();
        let mut puzzles_by_block = vec![0; BINS];
        blocks.iter().for_each(|block| puzzles_by_block[block.bin] += block.range.len() as u64);
        Results {
            puzzles: job.puzzles.len() as u64,
            puzzles_by_block,
            sample: self.sample(job),
            stated: job.stated(),
            pairs: self.pairs.iter().map(|pair| job.score(pair)).collect(),
            variants,
            breakdown: Default::default(),
        }
    }

    /// The job's puzzles that could be in the dataset's sample.
    fn sample(&mut self, job: &JobOutcomes) -> Vec<Sampled> {
        if self.dataset != job.job.dataset {
            self.dataset = job.job.dataset;
            self.sample_keys.clear();
        }
        let (keys, mut sample) = (&mut self.sample_keys, Vec::new());
        for (at, id) in job.job.ids().iter().enumerate() {
            let key = sample_key(id.index, id.isomorph);
            if keys.len() < SAMPLE_SIZE || keys.peek() > Some(&key) {
                keys.push(key);
                if keys.len() > SAMPLE_SIZE {
                    keys.pop();
                }
                sample.push(job.sampled(at));
            }
        }
        sample
    }

    fn tally(&mut self, job: &JobOutcomes, blocks: &[Block], variant: usize) -> Tally {
        let outcomes = &job.outcomes[variant];
        let mut tally = Tally {
            nodes_by_bin: vec![0; BINS],
            time_by_block: vec![0; BINS],
            worst: job.worst(variant),
            ..Tally::default()
        };
        let logs = &*SMALL_LOGS;
        for (at, (outcome, id)) in outcomes.iter().zip(job.job.ids()).enumerate() {
            let status = job.status(variant, at);
            tally.statuses.add(status, 1);
            tally.solutions = tally.solutions.saturating_add(outcome.solutions);
            tally.timed_out += u64::from(
                status == Status::Failed && matches!(outcome.ending, Ending::TimedOut(_)),
            );
            if let Some(guesses) = outcome.guesses {
                tally.guesses = Some(guesses.saturating_add(tally.guesses.unwrap_or(0)));
                tally.no_guess += u64::from((guesses == 0) & !outcome.is_capped());
            }
            if let Some(nodes) = outcome.nodes {
                tally.log_nodes +=
                    logs.get(nodes as usize).copied().unwrap_or_else(|| fixed_log(nodes));
                tally.nodes_by_bin[id.index as usize % BINS] += nodes;
            }
            if status.is_fault() && tally.faults.len() < Tally::FAULTS_KEPT {
                tally.faults.push(job.fault(variant, at));
            }
        }
        if !job.plan.variants.iter().all(Variant::is_built_in) {
            for (outcome, &id) in outcomes.iter().zip(job.job.ids()) {
                tally.nodes_fingerprint.add(id, outcome.nodes);
                tally.guesses_fingerprint.add(id, outcome.guesses);
            }
        }
        for Block { range, bin } in blocks {
            let times = outcomes[range.clone()].iter().filter_map(|outcome| outcome.time_ns);
            tally.time_by_block[*bin] += times.sum::<u64>();
        }
        tally.nodes =
            self.nodes.distribution_of(outcomes.iter().filter_map(|outcome| outcome.nodes));
        tally.time =
            self.time.distribution_of(outcomes.iter().filter_map(|outcome| outcome.time_ns));
        if tally.statuses.capped + tally.timed_out > 0 {
            let cut_short = outcomes.iter().filter(|outcome| outcome.was_cut_short());
            tally.capped_time =
                self.time.distribution_of(cut_short.filter_map(|outcome| outcome.time_ns));
        }
        tally
    }
}

/// Searches again, outside any clock, to see what each rule does.
fn count_rules(model: Model, puzzles: &[AnyPuzzle], limits: &Limits) -> Vec<RuleTally> {
    let mut counts = RuleCounts::default();
    if !model.rules.is_empty() {
        let mut search = Search::new(model.branching, model.rules);
        puzzles.iter().for_each(|puzzle| search.count_rules(puzzle, limits, &mut counts));
    }
    let tally = |rule: Rule| {
        let work = counts.of(rule);
        RuleTally {
            rule: rule.word().to_owned(),
            runs: work.runs,
            changes: work.changes,
            removed: work.removed,
        }
    };
    model.rules.iter().map(tally).collect()
}

fn fixed_log(nodes: u64) -> u64 {
    ((nodes.max(1) as f64).log2() * Tally::LOG_UNIT).round() as u64
}

static SMALL_LOGS: LazyLock<[u64; 256]> =
    LazyLock::new(|| std::array::from_fn(|nodes| fixed_log(nodes as u64)));
