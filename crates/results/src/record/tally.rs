//! The results on one dataset. All are integers, and merging them in any order gives the same.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use corpus::Id;
use serde::{Deserialize, Serialize};
use solver::grid::Puzzle;

use super::Breakdown;
use super::sample::{self, Sampled};
use crate::stats::Distribution;

/// Totals are also kept for this many bins of puzzles, which intervals resample.
pub const BINS: usize = 64;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Results {
    /// How many of the selected puzzles are done. They are always the first ones.
    pub puzzles: u64,
    /// How many puzzles each bin of `time_by_block` has.
    #[serde(default)]
    pub puzzles_by_block: Vec<u64>,
    pub stated: Stated,
    /// For each pair of the plan.
    pub pairs: Vec<Score>,
    /// By the position of a step: the puzzles that neither of its sides finished.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub unfinished: BTreeMap<usize, Unfinished>,
    /// The puzzles that some set of an ablation did not finish.
    #[serde(default, skip_serializing_if = "Unfinished::is_empty")]
    pub unfinished_by_a_set: Unfinished,
    #[serde(default)]
    pub sample: Vec<Sampled>,
    pub variants: Vec<Tally>,
    #[serde(default, skip_serializing_if = "Breakdown::is_empty")]
    pub breakdown: Breakdown,
    #[serde(default)]
    pub hardest: Hardest,
}

/// The puzzles that are hardest for all the variants together. Time breaks ties here. It does not in
/// `Tally::worst`, which must be the same however a run is split.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Hardest {
    /// How many puzzles they were chosen from. It leaves out those that an earlier version measured.
    pub among: u64,
    pub puzzles: Vec<Hard>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Hard {
    /// The sum of the logarithms of the variants' costs, and then the sum of their times.
    pub key: (u64, u64),
    pub by_variant: Vec<Worst>,
}

impl Hardest {
    pub const KEPT: usize = 4;

    fn merge(&mut self, other: &Self) {
        self.among = self.among.saturating_add(other.among);
        self.puzzles.extend_from_slice(&other.puzzles);
        let id = |hard: &Hard| hard.by_variant.first().map(|own| (own.index, own.isomorph));
        self.puzzles.sort_by_key(|hard| (Reverse(hard.key), id(hard)));
        self.puzzles.truncate(Self::KEPT);
    }
}

/// Puzzles that a gain can leave out, as searches were cut short on them.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Unfinished {
    pub puzzles: u64,
    /// What they cost each variant that the gain compares, by its position.
    pub costs: BTreeMap<usize, Cost>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Cost {
    pub cut_short: u64,
    /// Nodes, or the guesses of a solver that counts no nodes.
    pub count: u64,
    pub time_by_block: Vec<u64>,
}

impl Unfinished {
    pub fn is_empty(&self) -> bool {
        self.puzzles == 0
    }

    fn merge(&mut self, other: &Self) {
        self.puzzles = self.puzzles.saturating_add(other.puzzles);
        for (&variant, theirs) in &other.costs {
            let ours = self.costs.entry(variant).or_default();
            ours.cut_short = ours.cut_short.saturating_add(theirs.cut_short);
            ours.count = ours.count.saturating_add(theirs.count);
            add_each(&mut ours.time_by_block, &theirs.time_by_block);
        }
    }
}

/// The puzzles on which a pair's `to` needed fewer nodes than its `from`, as many, and more.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(into = "[u64; 3]")]
pub struct Score {
    pub wins: u64,
    pub ties: u64,
    pub losses: u64,
}

impl Score {
    /// `None` unless both sides count nodes.
    pub fn if_counted(self) -> Option<Self> {
        Some(self).filter(|&score| score != Self::default())
    }
}

impl From<Score> for [u64; 3] {
    fn from(score: Score) -> Self {
        [score.wins, score.ties, score.losses]
    }
}

/// What it took to keep other work on the machine out of a variant's times.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Interference {
    /// Timings of a puzzle beyond its first.
    pub retimed: u64,
    /// Waiting for a core that was taken out of the times.
    pub waited_ns: u64,
    /// How much of the time may still be wrong.
    pub doubt_ns: u64,
}

impl Interference {
    pub fn merge(&mut self, other: &Self) {
        self.retimed = self.retimed.saturating_add(other.retimed);
        self.waited_ns = self.waited_ns.saturating_add(other.waited_ns);
        self.doubt_ns = self.doubt_ns.saturating_add(other.doubt_ns);
    }
}

/// The calls of a program that is timed by the call. A call is one sample, however many puzzles it has.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Calls {
    /// For each pass, the time of the calls that were repeated.
    pub repeated_ns: Vec<u64>,
    /// The time of the calls that were made only once.
    pub single_ns: u64,
}

impl Calls {
    /// From the time of each call on the same puzzles.
    pub fn of(times_ns: &[u64]) -> Option<Self> {
        match *times_ns {
            [] => None,
            [single_ns] => Some(Self { single_ns, ..Self::default() }),
            _ => Some(Self { repeated_ns: times_ns.to_vec(), single_ns: 0 }),
        }
    }

    fn merge(&mut self, other: &Self) {
        add_each(&mut self.repeated_ns, &other.repeated_ns);
        self.single_ns = self.single_ns.saturating_add(other.single_ns);
    }
}

/// The answers and counts that the dataset itself gives.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Stated {
    pub answers: u64,
    pub wrong_answers: u64,
    pub counts: u64,
    pub wrong_counts: u64,
    /// The index of the first puzzle with either wrong.
    pub first_wrong: Option<u64>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Tally {
    pub statuses: Statuses,
    pub solutions: u64,
    pub guesses: Option<u64>,
    pub no_guess: u64,
    /// The sum of log2(nodes), in units of 2^-24.
    pub log_nodes: u64,
    pub nodes: Distribution<3>,
    pub time: Distribution<2>,
    /// The part of `time` that is of puzzles that were capped or timed out.
    pub capped_time: Distribution<2>,
    /// The failures that were time-outs. They have the time that they used.
    #[serde(default)]
    pub timed_out: u64,
    /// Solution counts that our own search could neither confirm nor refute within its limits.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub unchecked: u64,
    /// `None` if each puzzle was timed once by the wall clock, with no regard to waiting.
    pub interference: Option<Interference>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub calls: Option<Calls>,
    /// Grouped by the puzzle's index.
    #[serde(rename = "nodes_by_group")]
    pub nodes_by_bin: Vec<u64>,
    /// The same for the guesses of a solver that counts no nodes.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub guesses_by_bin: Vec<u64>,
    /// Grouped by block: puzzles that each variant was timed on apart from the others.
    pub time_by_block: Vec<u64>,
    /// Coarser bins, if some variant's turns crossed blocks. Only runs with no `interference` have
    /// them.
    pub time_by_batch: Vec<u64>,
    pub worst: Vec<Worst>,
    /// The first few wrong answers and failures.
    pub faults: Vec<Fault>,
    pub rules: Vec<RuleTally>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub dead_ends: Option<u64>,
    /// These two are kept in a run with a solver that is not built in.
    #[serde(default, skip_serializing_if = "Fingerprint::is_empty")]
    pub nodes_fingerprint: Fingerprint,
    #[serde(default, skip_serializing_if = "Fingerprint::is_empty")]
    pub guesses_fingerprint: Fingerprint,
    /// Of a solver that is not built in, by the position of each variant of the model.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub differences: BTreeMap<usize, Difference>,
}

/// The puzzles on which a solver's nodes, or else its guesses, are not those of a variant.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Difference {
    pub puzzles: u64,
    /// The first of them, with the solver's count and the variant's.
    pub index: u64,
    pub isomorph: u32,
    #[serde(with = "super::text")]
    pub puzzle: Puzzle,
    pub counts: [u64; 2],
}

impl Difference {
    fn merge(&mut self, other: &Self) {
        let puzzles = self.puzzles.saturating_add(other.puzzles);
        if (other.index, other.isomorph) < (self.index, self.isomorph) {
            self.clone_from(other);
        }
        self.puzzles = puzzles;
    }
}

/// Two variants have the same one just if they have the same count on each puzzle.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Fingerprint {
    pub puzzles: u64,
    /// A sum of hashes, in few enough bits for any JSON tool.
    sum: u64,
}

impl Fingerprint {
    pub fn add(&mut self, id: Id, count: Option<u64>) {
        if let Some(count) = count {
            let bytes = [id.index, id.isomorph.into(), count].map(u64::to_le_bytes);
            self.merge(Self { puzzles: 1, sum: xxhash_rust::xxh3::xxh3_64(bytes.as_flattened()) });
        }
    }

    fn merge(&mut self, other: Self) {
        *self = Self {
            puzzles: self.puzzles.saturating_add(other.puzzles),
            sum: self.sum.wrapping_add(other.sum) % (1 << 52),
        };
    }

    fn is_empty(&self) -> bool {
        self.puzzles == 0
    }
}

macro_rules! statuses {
    ($($status:ident $field:ident),*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Status { $($status),* }

        impl Status {
            pub const ALL: &[Self] = &[$(Self::$status),*];

            pub fn name(self) -> &'static str {
                match self { $(Self::$status => stringify!($field)),* }
            }
        }

        /// How many puzzles ended with each status.
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
        pub struct Statuses { $(pub $field: u64),* }

        impl Statuses {
            pub fn of(&self, status: Status) -> u64 {
                match status { $(Status::$status => self.$field),* }
            }

            #[inline]
            pub fn add(&mut self, status: Status, count: u64) {
                match status { $(Status::$status => self.$field += count),* }
            }
        }
    };
}
statuses!(Unique unique, Multiple multiple, Solved solved, Unsolvable unsolvable, Capped capped, Wrong wrong, Failed failed);

impl Status {
    #[inline]
    pub fn is_fault(self) -> bool {
        matches!(self, Self::Wrong | Self::Failed)
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Worst {
    pub index: u64,
    pub isomorph: u32,
    #[serde(with = "super::text")]
    pub puzzle: Puzzle,
    pub nodes: Option<u64>,
    /// Only of an outside solver.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub guesses: Option<u64>,
    pub time_ns: u64,
    pub capped: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Fault {
    pub index: u64,
    pub isomorph: u32,
    #[serde(with = "super::text")]
    pub puzzle: Puzzle,
    pub cause: String,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct RuleTally {
    pub rule: String,
    pub runs: u64,
    pub changes: u64,
    pub removed: u64,
}

impl Results {
    pub fn empty(variants: usize, pairs: usize) -> Self {
        Self {
            pairs: vec![Score::default(); pairs],
            variants: vec![Tally::default(); variants],
            ..Self::default()
        }
    }

    pub fn merge(&mut self, other: &Self) {
        self.puzzles += other.puzzles;
        let (ours, theirs) = (&mut self.stated, &other.stated);
        ours.answers += theirs.answers;
        ours.wrong_answers += theirs.wrong_answers;
        ours.counts += theirs.counts;
        ours.wrong_counts += theirs.wrong_counts;
        ours.first_wrong = ours.first_wrong.into_iter().chain(theirs.first_wrong).min();
        self.breakdown.merge(&other.breakdown);
        self.hardest.merge(&other.hardest);
        for (&pair, theirs) in &other.unfinished {
            self.unfinished.entry(pair).or_default().merge(theirs);
        }
        self.unfinished_by_a_set.merge(&other.unfinished_by_a_set);
        sample::merge(&mut self.sample, &other.sample);
        add_each(&mut self.puzzles_by_block, &other.puzzles_by_block);
        for (ours, theirs) in self.pairs.iter_mut().zip(&other.pairs) {
            ours.wins += theirs.wins;
            ours.ties += theirs.ties;
            ours.losses += theirs.losses;
        }
        self.variants.iter_mut().zip(&other.variants).for_each(|(ours, theirs)| ours.merge(theirs));
    }
}

impl Tally {
    pub const WORST_KEPT: usize = 20;
    pub const FAULTS_KEPT: usize = 20;
    pub const LOG_UNIT: f64 = (1 << 24) as f64;

    pub fn nodes_geomean(&self) -> Option<f64> {
        let count = self.nodes.count;
        (count > 0).then(|| (self.log_nodes as f64 / Self::LOG_UNIT / count as f64).exp2())
    }

    pub fn cut_short(&self) -> u64 {
        self.statuses.capped.saturating_add(self.timed_out)
    }

    fn merge(&mut self, other: &Self) {
        Status::ALL.iter().for_each(|&status| self.statuses.add(status, other.statuses.of(status)));
        self.solutions = self.solutions.saturating_add(other.solutions);
        self.guesses = self.guesses.into_iter().chain(other.guesses).reduce(u64::saturating_add);
        self.nodes_fingerprint.merge(other.nodes_fingerprint);
        self.guesses_fingerprint.merge(other.guesses_fingerprint);
        self.dead_ends =
            self.dead_ends.into_iter().chain(other.dead_ends).reduce(u64::saturating_add);
        self.no_guess += other.no_guess;
        self.log_nodes += other.log_nodes;
        self.nodes.merge(&other.nodes);
        self.time.merge(&other.time);
        self.capped_time.merge(&other.capped_time);
        self.timed_out += other.timed_out;
        self.unchecked = self.unchecked.saturating_add(other.unchecked);
        if let Some(theirs) = &other.interference {
            self.interference.get_or_insert_default().merge(theirs);
        }
        if let Some(theirs) = &other.calls {
            self.calls.get_or_insert_default().merge(theirs);
        }
        if !self.time_by_batch.is_empty() || !other.time_by_batch.is_empty() {
            self.time_by_batch = self.time_by_whole_turns().clone();
            add_each(&mut self.time_by_batch, other.time_by_whole_turns());
        }
        add_each(&mut self.time_by_block, &other.time_by_block);
        add_each(&mut self.nodes_by_bin, &other.nodes_by_bin);
        add_each(&mut self.guesses_by_bin, &other.guesses_by_bin);
        for (&variant, theirs) in &other.differences {
            self.differences
                .entry(variant)
                .and_modify(|ours| ours.merge(theirs))
                .or_insert_with(|| theirs.clone());
        }

        self.worst.extend_from_slice(&other.worst);
        self.worst.sort_by_key(|w| (Reverse(w.nodes.unwrap_or(w.time_ns)), w.index, w.isomorph));
        self.worst.truncate(Self::WORST_KEPT);
        self.faults.extend_from_slice(&other.faults);
        self.faults.sort_by_key(|fault| (fault.index, fault.isomorph));
        self.faults.truncate(Self::FAULTS_KEPT);

        RuleTally::merge(&mut self.rules, &other.rules);
    }
}

impl RuleTally {
    /// Each list is empty, or has the same rules.
    pub fn merge(all: &mut Vec<Self>, others: &[Self]) {
        if all.is_empty() {
            return all.extend_from_slice(others);
        }
        for (ours, theirs) in all.iter_mut().zip(others) {
            ours.runs += theirs.runs;
            ours.changes += theirs.changes;
            ours.removed += theirs.removed;
        }
    }
}

fn is_zero(count: &u64) -> bool {
    *count == 0
}

fn add_each(ours: &mut Vec<u64>, theirs: &[u64]) {
    ours.resize(ours.len().max(theirs.len()), 0);
    ours.iter_mut().zip(theirs).for_each(|(ours, theirs)| *ours = ours.saturating_add(*theirs));
}
