//! The results on one dataset. All are integers, and merging them in any order gives the same.

use std::cmp::Reverse;

use serde::{Deserialize, Serialize};

use crate::grid::Puzzle;
use crate::stats::Distribution;

/// Totals are also kept for this many groups of puzzles, which intervals resample.
pub const GROUPS: usize = 64;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Results {
    /// How many of the selected puzzles are done. They are always the first ones.
    pub puzzles: u64,
    pub stated: Stated,
    /// For each pair of the plan: the puzzles on which `to` needed fewer nodes, as many, and more.
    pub pairs: Vec<[u64; 3]>,
    pub variants: Vec<Tally>,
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
    /// The part of `time` that is of capped puzzles.
    pub capped_time: Distribution<2>,
    /// Grouped by the puzzle's index.
    pub nodes_by_group: Vec<u64>,
    /// Grouped by block: a few puzzles in a row, which variants take in turn.
    pub time_by_block: Vec<u64>,
    /// Grouped by batch, for comparing with a variant that is timed a batch at a time.
    pub time_by_batch: Vec<u64>,
    pub worst: Vec<Worst>,
    /// The first few wrong answers and failures.
    pub faults: Vec<Fault>,
    pub rules: Vec<RuleTally>,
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

            pub fn add(&mut self, status: Status, count: u64) {
                match status { $(Status::$status => self.$field += count),* }
            }
        }
    };
}
statuses!(Unique unique, Multiple multiple, Solved solved, Unsolvable unsolvable, Capped capped, Wrong wrong, Failed failed);

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Worst {
    pub index: u64,
    pub isomorph: u32,
    pub puzzle: Puzzle,
    pub nodes: Option<u64>,
    pub time_ns: u64,
    pub capped: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Fault {
    pub index: u64,
    pub isomorph: u32,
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
            pairs: vec![[0; 3]; pairs],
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
        add_each(self.pairs.as_flattened_mut(), other.pairs.as_flattened());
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

    fn merge(&mut self, other: &Self) {
        Status::ALL.iter().for_each(|&status| self.statuses.add(status, other.statuses.of(status)));
        self.solutions = self.solutions.saturating_add(other.solutions);
        self.guesses = self.guesses.into_iter().chain(other.guesses).reduce(u64::saturating_add);
        self.no_guess += other.no_guess;
        self.log_nodes += other.log_nodes;
        self.nodes.merge(&other.nodes);
        self.time.merge(&other.time);
        self.capped_time.merge(&other.capped_time);
        for (ours, theirs) in [
            (&mut self.nodes_by_group, &other.nodes_by_group),
            (&mut self.time_by_block, &other.time_by_block),
            (&mut self.time_by_batch, &other.time_by_batch),
        ] {
            ours.resize(ours.len().max(theirs.len()), 0);
            add_each(ours, theirs);
        }

        self.worst.extend_from_slice(&other.worst);
        self.worst.sort_by_key(|w| (Reverse(w.nodes.unwrap_or(w.time_ns)), w.index, w.isomorph));
        self.worst.truncate(Self::WORST_KEPT);
        self.faults.extend_from_slice(&other.faults);
        self.faults.sort_by_key(|fault| (fault.index, fault.isomorph));
        self.faults.truncate(Self::FAULTS_KEPT);

        if self.rules.is_empty() {
            self.rules.clone_from(&other.rules);
        } else {
            for (ours, theirs) in self.rules.iter_mut().zip(&other.rules) {
                ours.runs += theirs.runs;
                ours.changes += theirs.changes;
                ours.removed += theirs.removed;
            }
        }
    }
}

fn add_each(ours: &mut [u64], theirs: &[u64]) {
    ours.iter_mut().zip(theirs).for_each(|(ours, theirs)| *ours = ours.saturating_add(*theirs));
}
