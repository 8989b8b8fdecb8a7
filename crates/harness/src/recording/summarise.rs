//! From the outcomes of one job to its totals, histograms and worst puzzles.

use std::cmp::{Ordering, Reverse};
use std::collections::{BTreeMap, BinaryHeap};
use std::sync::LazyLock;

use corpus::{Id, Metadata, StatedCount};
use results::record::{
    BINS, Difference, Fault, Hard, Hardest, Pair, Results, SAMPLE_SIZE, Sampled, Score, Stated,
    Status, Step, Tally, Timing, Unfinished, Worst, sample_key,
};
use results::stats::Histogram;
use results::tables::rows::{self, PuzzleRow};
use solver::Limits;
use solver::grid::Puzzle;
use solver::search::{Model, RuleCounts};

use super::Plan;
use crate::checking::{AnswerChecker, Truth, rule_tallies};
use crate::flow::Job;
use crate::timing::{Ending, Outcome};
use crate::variant::Variant;

/// A job's puzzles, with every variant's outcomes and the truth about them.
pub struct JobOutcomes<'a> {
    plan: &'a Plan,
    job: &'a Job,
    checker: &'a AnswerChecker,
    puzzles: &'a [Puzzle],
    /// By variant.
    outcomes: &'a [&'a [Outcome]],
    timings: &'a [Timing],
    truths: Vec<Option<Truth>>,
}

impl<'a> JobOutcomes<'a> {
    pub fn new(
        plan: &'a Plan,
        job: &'a Job,
        outcomes: &'a [&'a [Outcome]],
        timings: &'a [Timing],
        checker: &'a mut AnswerChecker,
    ) -> Self {
        let puzzles = job.puzzles();
        let truths = checker.truths(puzzles, outcomes);
        Self { plan, job, checker, puzzles, outcomes, timings, truths }
    }

    #[inline]
    fn status(&self, variant: usize, at: usize) -> Status {
        let (puzzle, outcome) = (&self.puzzles[at], &self.outcomes[variant][at]);
        self.checker.status(variant, puzzle, outcome, self.truths[at])
    }

    /// Its rows of `puzzles.csv`.
    pub fn puzzle_rows(&self) -> Vec<u8> {
        let variants = || self.plan.variants.iter().enumerate();
        let all = self.job.ids().iter().zip(self.job.metadata()).enumerate().flat_map(
            |(at, (&id, metadata))| {
                variants().map(move |(variant, named)| PuzzleRow {
                    id,
                    line: metadata.line,
                    puzzle: &self.puzzles[at],
                    variant: &named.name,
                    status: self.status(variant, at),
                    figures: self.figures(variant, at),
                })
            },
        );
        rows::puzzles(&self.plan.sources[self.job.dataset].name, all)
    }

    fn figures(&self, variant: usize, at: usize) -> [Option<u64>; 4] {
        let outcome = &self.outcomes[variant][at];
        let solutions = Some(outcome.solutions).filter(|_| !outcome.has_failed());
        let time_ns = outcome.time_ns.filter(|_| self.timings[variant] != Timing::Batch);
        [solutions, outcome.nodes, outcome.guesses, time_ns]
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
        for (from, to) in self.outcomes[pair.from].iter().zip(self.outcomes[pair.to]) {
            // Between two builds of the user's solver, guesses mean the same on both sides.
            let guesses = to.guesses.zip(from.guesses).filter(|_| pair.change != Step::Reference);
            match to.nodes.zip(from.nodes).or(guesses).map(|(to, from)| to.cmp(&from)) {
                Some(Ordering::Less) => score.wins += 1,
                Some(Ordering::Equal) => score.ties += 1,
                Some(Ordering::Greater) => score.losses += 1,
                None => {}
            }
        }
        score
    }

    /// The puzzles on which at least so many of the variants were cut short.
    fn unfinished(
        &self,
        variants: &[usize],
        least: usize,
        blocks: &[usize],
        tallies: &[Tally],
    ) -> Unfinished {
        let mut all = Unfinished::default();
        if variants.iter().filter(|&&variant| tallies[variant].cut_short() > 0).count() < least {
            return all;
        }
        let is_unfinished = |&at: &usize| {
            variants.iter().filter(|&&variant| self.outcomes[variant][at].was_cut_short()).count()
                >= least
        };
        for at in (0..blocks.len()).filter(is_unfinished) {
            all.puzzles += 1;
            for &variant in variants {
                let (cost, outcome) =
                    (all.costs.entry(variant).or_default(), &self.outcomes[variant][at]);
                cost.cut_short += u64::from(outcome.was_cut_short());
                cost.count += outcome.nodes.or(outcome.guesses).unwrap_or(0);
                cost.time_by_block.resize(BINS, 0);
                cost.time_by_block[blocks[at]] += outcome.time_ns.unwrap_or(0);
            }
        }
        all
    }

    /// Where a solver that is not built in differs from the first few variants of the model.
    fn differences(&self, solver: usize) -> BTreeMap<usize, Difference> {
        const MAX_MODELS: usize = 16;
        let variants = &self.plan.variants;
        let against = |model: usize| {
            let both = self.outcomes[solver].iter().zip(self.outcomes[model]).enumerate();
            let mut differing = both.filter_map(|(at, (own, ours))| {
                let (own, ours) = own.nodes.zip(ours.nodes).or(own.guesses.zip(ours.guesses))?;
                (own != ours).then_some((at, [own, ours]))
            });
            let (at, counts) = differing.next()?;
            let (Id { index, isomorph }, puzzle) = (self.job.ids()[at], self.puzzles[at].clone());
            Some((
                model,
                Difference {
                    puzzles: 1 + differing.count() as u64,
                    index,
                    isomorph,
                    puzzle,
                    counts,
                },
            ))
        };
        let models = (0..variants.len())
            .filter(|&at| variants[solver].is_foreign() && variants[at].model().is_some());
        models.take(MAX_MODELS).filter_map(against).collect()
    }

    fn worst(&self, variant: usize, at: usize) -> Worst {
        let (Id { index, isomorph }, outcome) = (self.job.ids()[at], &self.outcomes[variant][at]);
        let (nodes, time_ns) = (outcome.nodes, outcome.time_ns.unwrap_or(0));
        let (puzzle, capped) = (self.puzzles[at].clone(), outcome.was_cut_short());
        let guesses = outcome.guesses.filter(|_| self.plan.variants[variant].is_foreign());
        Worst { index, isomorph, puzzle, nodes, guesses, time_ns, capped }
    }

    /// A variant's cost is its nodes, or else its guesses and one, or else its time.
    fn hardest(&self) -> Hardest {
        let (mut keys, logs) = (vec![(0u64, 0u64); self.puzzles.len()], &*SMALL_LOGS);
        for (outcomes, &timing) in self.outcomes.iter().zip(self.timings) {
            for ((log, total_ns), outcome) in keys.iter_mut().zip(*outcomes) {
                let time_ns = outcome.time_ns.filter(|_| timing != Timing::Batch).unwrap_or(0);
                let guesses = outcome.guesses.map(|guesses| guesses.saturating_add(1));
                let cost = outcome.nodes.or(guesses).unwrap_or(time_ns);
                *log += logs.get(cost as usize).copied().unwrap_or_else(|| fixed_log(cost));
                *total_ns = total_ns.saturating_add(time_ns);
            }
        }
        let mut costliest = Costliest::new(Hardest::KEPT);
        for (at, key) in keys.into_iter().enumerate() {
            costliest.offer(at, Some(key).filter(|&key| key != (0, 0)));
        }
        let hard = |(Reverse(key), at)| Hard {
            key,
            by_variant: (0..self.outcomes.len()).map(|variant| self.worst(variant, at)).collect(),
        };
        let puzzles = costliest.kept.into_sorted_vec().into_iter().map(hard).collect();
        Hardest { among: self.puzzles.len() as u64, puzzles }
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
            self.checker.fault(variant, &puzzle, &self.outcomes[variant][at], self.truths[at]);
        Fault { index, isomorph, puzzle, cause: cause.unwrap_or_default() }
    }
}

pub struct Summariser<'a> {
    pairs: &'a [Pair],
    has_fingerprints: bool,
    nodes: Histogram<3>,
    time: Histogram<2>,
    /// The smallest sample keys that this thread has seen, and the dataset that they are of.
    sample_keys: BinaryHeap<u64>,
    dataset: usize,
}

impl<'a> Summariser<'a> {
    pub fn new(pairs: &'a [Pair], variants: &[Variant]) -> Self {
        Self {
            pairs,
            has_fingerprints: !variants.iter().all(Variant::is_built_in),
            nodes: Histogram::default(),
            time: Histogram::default(),
            sample_keys: BinaryHeap::new(),
            dataset: 0,
        }
    }

    pub fn summarise(&mut self, job: &JobOutcomes, blocks: &[usize], limits: &Limits) -> Results {
        let tally = |(at, variant): (usize, &Variant)| {
            let (settings, mut tally) = (&job.plan.settings, self.tally(job, blocks, at));
            let is_wanted = |model: &Model| {
                settings.count_dead_ends || (settings.count_rules && !model.rules.is_empty())
            };
            if let Some(model) = variant.model().filter(is_wanted) {
                // A second search, outside any clock, sees what each rule does.
                let (mut counts, mut search) = (RuleCounts::default(), model.search(None));
                let each = job.puzzles.iter().zip(job.outcomes[at]);
                for (puzzle, _) in each.filter(|(_, outcome)| !outcome.has_failed()) {
                    search.count_rules(puzzle, limits, &mut counts);
                }
                tally.rules =
                    if settings.count_rules { rule_tallies(model, &counts) } else { Vec::new() };
                tally.dead_ends = settings.count_dead_ends.then_some(counts.dead_ends);
            }
            tally
        };
        let variants: Vec<Tally> = job.plan.variants.iter().enumerate().map(tally).collect();
        let sets = Vec::from_iter(
            0..job.plan.ablation.as_ref().map_or(0, |ablation| ablation.subsets.len()),
        );
        let steps = self
            .pairs
            .iter()
            .enumerate()
            .filter(|(_, pair)| sets.is_empty() && pair.change != Step::Reference);
        let unfinished = steps
            .map(|(at, pair)| (at, job.unfinished(&[pair.from, pair.to], 2, blocks, &variants)));
        let unfinished = unfinished.filter(|(_, puzzles)| !puzzles.is_empty()).collect();
        let mut puzzles_by_block = vec![0; BINS];
        for run in blocks.chunk_by(usize::eq) {
            puzzles_by_block[run[0]] += run.len() as u64;
        }
        Results {
            puzzles: job.puzzles.len() as u64,
            puzzles_by_block,
            sample: self.sample(job),
            stated: job.stated(),
            pairs: self.pairs.iter().map(|pair| job.score(pair)).collect(),
            unfinished,
            unfinished_by_a_set: job.unfinished(&sets, 1, blocks, &variants),
            variants,
            breakdown: Default::default(),
            hardest: job.hardest(),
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

    /// It goes over the outcomes once, as they may not fit the cache.
    fn tally(&mut self, job: &JobOutcomes, blocks: &[usize], variant: usize) -> Tally {
        let (outcomes, ids, logs) = (job.outcomes[variant], job.job.ids(), &*SMALL_LOGS);
        let mut tally = Tally { time_by_block: vec![0; BINS], ..Tally::default() };
        // A batch's time says nothing about which of its puzzles were slow.
        let has_times = job.timings[variant] != Timing::Batch;
        let (mut costliest, mut nodes_by_bin) = (Costliest::new(Tally::WORST_KEPT), [0; BINS]);
        let known = job.puzzles.iter().zip(ids).zip(job.truths.iter().zip(blocks));
        for ((at, outcome), ((puzzle, id), (&truth, &block))) in
            outcomes.iter().enumerate().zip(known)
        {
            let status = job.checker.status(variant, puzzle, outcome, truth);
            tally.statuses.add(status, 1);
            tally.solutions = tally.solutions.saturating_add(outcome.solutions);
            if let Some(guesses) = outcome.guesses {
                tally.guesses = Some(guesses.saturating_add(tally.guesses.unwrap_or(0)));
                tally.no_guess += u64::from((guesses == 0) & !outcome.is_capped());
            }
            if let Some(nodes) = outcome.nodes {
                tally.log_nodes +=
                    logs.get(nodes as usize).copied().unwrap_or_else(|| fixed_log(nodes));
                nodes_by_bin[id.index as usize % BINS] += nodes;
                self.nodes.add(nodes);
            }
            if let Some(time_ns) = outcome.time_ns {
                tally.time_by_block[block] += time_ns;
                self.time.add(time_ns);
            }
            costliest.offer(at, outcome.nodes.or(outcome.time_ns.filter(|_| has_times)));
            if status.is_fault() {
                tally.timed_out += u64::from(matches!(outcome.ending, Ending::TimedOut(_)));
                if tally.faults.len() < Tally::FAULTS_KEPT {
                    tally.faults.push(job.fault(variant, at));
                }
            } else if job.checker.is_unchecked(variant, outcome, truth) {
                tally.unchecked += 1;
            }
        }
        tally.nodes_by_bin = nodes_by_bin.to_vec();
        (tally.nodes, tally.time) = (self.nodes.take(), self.time.take());
        tally.worst = costliest.kept.into_iter().map(|(_, at)| job.worst(variant, at)).collect();
        if self.has_fingerprints {
            for (outcome, &id) in outcomes.iter().zip(ids) {
                tally.nodes_fingerprint.add(id, outcome.nodes);
                tally.guesses_fingerprint.add(id, outcome.guesses);
                if let (None, Some(guesses)) = (outcome.nodes, outcome.guesses) {
                    tally.guesses_by_bin.resize(BINS, 0);
                    let bin = &mut tally.guesses_by_bin[id.index as usize % BINS];
                    *bin = bin.saturating_add(guesses);
                }
            }
            tally.differences = job.differences(variant);
        }
        if tally.cut_short() > 0 {
            let cut_short = outcomes.iter().filter(|outcome| outcome.was_cut_short());
            tally.capped_time =
                self.time.distribution_of(cut_short.filter_map(|outcome| outcome.time_ns));
        }
        tally
    }
}

/// The positions of a job's worst puzzles.
struct Costliest<Cost> {
    most: usize,
    /// The mildest is on top. Of equals, the later one is milder.
    kept: BinaryHeap<(Reverse<Cost>, usize)>,
    /// The greatest cost that was dropped.
    bar: Option<Cost>,
}

impl<Cost: Copy + Ord> Costliest<Cost> {
    fn new(most: usize) -> Self {
        Self { most, kept: BinaryHeap::new(), bar: None }
    }

    #[inline]
    fn offer(&mut self, at: usize, cost: Option<Cost>) {
        if cost > self.bar {
            self.kept.extend(cost.map(|cost| (Reverse(cost), at)));
            if self.kept.len() > self.most {
                self.bar = self.kept.pop().map(|(Reverse(cost), _)| cost);
            }
        }
    }
}

fn fixed_log(nodes: u64) -> u64 {
    ((nodes.max(1) as f64).log2() * Tally::LOG_UNIT).round() as u64
}

static SMALL_LOGS: LazyLock<[u64; 256]> =
    LazyLock::new(|| std::array::from_fn(|nodes| fixed_log(nodes as u64)));
