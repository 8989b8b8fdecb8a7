//! A run as plain data: what `run.json` holds. `docs/reports.md` describes the format.
//!
//! Every later release must open what this one stores. A new, optional field takes `#[serde(default)]`. A change
//! that an older run would not fit raises `FORMAT_VERSION`, with a step in `migration` and a fixture.

mod abilities;
mod breakdown;
mod environment;
mod file;
mod merge;
mod migration;
mod mixes;
mod pair;
mod plan;
mod reference;
mod sample;
mod sections;
mod tally;
mod text;

use corpus::{Contents, Degenerate};
use serde::{Deserialize, Serialize};
use solver::grid::Kind;

pub use abilities::{Abilities, Timing};
pub use breakdown::{BLOCKS, Breakdown, ByBlock, Group, Sum, Totals};
pub use environment::Environment;
pub use merge::merge;
pub use mixes::{Mixes, Setting};
pub use pair::{NO_OP, Pair, Step};
pub use plan::{
    Ablation, Build, BuildSource, Launch, Observed, OnTimeout, Part, Role, Settings, StoredPlan,
    StoredRule, StoredVariant, Tuning, Without,
};
pub use sample::{SAMPLE_SIZE, Sampled, sample_key};
pub use sections::Section;
pub use tally::{
    BINS, Calls, Cost, Difference, Fault, Fingerprint, Hard, Hardest, Interference, Results,
    RuleTally, Score, Stated, Status, Tally, Unfinished, Worst,
};

pub const RUN_JSON: &str = "run.json";
pub const PUZZLES_CSV: &str = "puzzles.csv";
pub const REJECTED_CSV: &str = "rejected.csv";

/// Version 2 adds the kinds of puzzle, `--symbols` and `--by`. Version 3 adds builds, switches,
/// settings, the user's rules, tuning, puzzles with parts, counts of misses and dead ends, and more words
/// of the model. Version 4 adds sections, calls and digests, and only built-in variants keep a least time.
pub const FORMAT_VERSION: u64 = 4;

/// A finished or interrupted run: its plan, and exact totals and histograms of what happened.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Run {
    pub format_version: u64,
    pub complete: bool,
    pub command: String,
    /// The git commit of the working directory, with `-dirty` if it had changes.
    pub commit: Option<String>,
    pub tag: Option<String>,
    /// Seconds since 1970.
    pub started: u64,
    pub wall_ns: u64,
    /// The time spent on what only one thread at a time can do: handing out jobs and merging results.
    pub serial_ns: u64,
    /// How much waiting for a core is in the times. It is zero where tallies have `interference`.
    pub waited_ns: u64,
    /// More than one if the run was resumed or merged on unlike machines.
    pub environments: Vec<Environment>,
    pub plan: StoredPlan,
    /// How much of `puzzles.csv` these results cover, so that a resumed run can cut off the rest.
    pub puzzles_csv_bytes: u64,
    /// Whether it has the column `line`.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub puzzles_csv_has_lines: bool,
    pub datasets: Vec<Dataset>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub more_sections: Vec<Section>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Dataset {
    pub name: String,
    pub place: Place,
    #[serde(default, skip_serializing_if = "Kind::is_classic", with = "text::StoredKind")]
    pub kind: Kind,
    /// What has been read: all of it, up to `--take`, once `read_all` is set.
    pub contents: Contents,
    pub read_all: bool,
    /// Until the dataset is finished: what had been read of it when its latest results were made.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub solved_from: Option<Contents>,
    /// Damaged lines that were skipped.
    pub rejected: u64,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub degenerate: Option<Degenerate>,
    pub results: Results,
}

/// Where to find a dataset again. Paths are relative to `run.json`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
pub enum Place {
    Builtin {
        name: String,
    },
    File {
        path: String,
    },
    Zip {
        path: String,
        member: String,
    },
    /// A folder or zip file, read as one dataset.
    Pool {
        path: String,
    },
    Pipe,
}

/// The totals of one variant on one dataset.
#[derive(Clone, Copy, Debug)]
pub struct Summary<'a> {
    pub dataset: &'a Dataset,
    pub variant: &'a StoredVariant,
    pub tally: &'a Tally,
    /// Whether its wrong answers are only counted.
    pub may_miss: bool,
}

impl Run {
    /// A summary for each dataset and variant, in the order of the plan, through all sections.
    pub fn summaries(&self) -> impl Iterator<Item = Summary<'_>> {
        self.plans().flat_map(|(plan, datasets)| {
            datasets.iter().flat_map(|dataset| plan.summaries_of(dataset))
        })
    }

    pub fn summaries_of<'a>(&'a self, dataset: &'a Dataset) -> impl Iterator<Item = Summary<'a>> {
        self.plan.summaries_of(dataset)
    }

    /// A variant of the first section on each of its datasets.
    pub fn summaries_by(&self, variant: usize) -> impl Iterator<Item = Summary<'_>> {
        self.datasets.iter().map(move |dataset| self.summary(dataset, variant))
    }

    /// Each once, in the order of the datasets.
    pub fn kinds(&self) -> Vec<Kind> {
        Kind::distinct(self.datasets.iter().map(|dataset| dataset.kind))
    }

    /// The datasets on which something was done.
    pub fn measured(&self) -> Vec<&Dataset> {
        self.datasets.iter().filter(|dataset| dataset.results.puzzles > 0).collect()
    }

    pub fn summary<'a>(&'a self, dataset: &'a Dataset, variant: usize) -> Summary<'a> {
        self.plan.summary(dataset, variant)
    }

    pub fn has_faults(&self) -> bool {
        self.summaries().any(|summary| summary.faults() > 0)
    }

    /// Whether a variant of the first section was wrong or failed on any dataset.
    pub fn is_faulty(&self, variant: usize) -> bool {
        self.summaries_by(variant).any(|summary| summary.faults() > 0)
    }

    pub fn threads(&self) -> usize {
        self.environments.iter().map(|environment| environment.threads).max().unwrap_or(1)
    }

    pub fn add_environment(&mut self, environment: &Environment) {
        if !self.environments.iter().any(|known| known.is_like(environment)) {
            self.environments.push(environment.clone());
        }
    }
}

impl StoredPlan {
    pub fn summaries_of<'a>(&'a self, dataset: &'a Dataset) -> impl Iterator<Item = Summary<'a>> {
        (0..self.variants.len()).map(|variant| self.summary(dataset, variant))
    }

    pub fn summary<'a>(&'a self, dataset: &'a Dataset, at: usize) -> Summary<'a> {
        let (variant, tally) = (&self.variants[at], &dataset.results.variants[at]);
        Summary {
            dataset,
            variant,
            tally,
            may_miss: self.settings.count_misses && variant.launch.is_some(),
        }
    }
}

impl<'a> Summary<'a> {
    /// The dataset's name.
    pub fn dataset(&self) -> &'a str {
        &self.dataset.name
    }

    /// The variant's label, or else its canonical name.
    pub fn variant(&self) -> &'a str {
        &self.variant.name
    }

    /// How many puzzles the variant was given.
    pub fn puzzles(&self) -> u64 {
        self.dataset.results.puzzles
    }

    /// How many puzzles stopped at the node cap. If any did, the totals are lower bounds.
    pub fn capped(&self) -> u64 {
        self.tally.statuses.capped
    }

    /// How many puzzles got a wrong answer, or none because the solver failed.
    pub fn faults(&self) -> u64 {
        self.wrong() + self.tally.statuses.failed
    }

    /// The wrong answers that are faults, and not misses.
    pub fn wrong(&self) -> u64 {
        if self.may_miss { 0 } else { self.tally.statuses.wrong }
    }

    /// How many puzzles were capped or timed out, so that their times are only lower bounds.
    pub fn cut_short(&self) -> u64 {
        self.tally.cut_short()
    }

    /// The nodes visited in all, if the solver counts them.
    pub fn nodes(&self) -> Option<u64> {
        (!self.tally.nodes.is_empty()).then_some(self.tally.nodes.total)
    }

    /// The guesses made in all, if the solver counts them.
    pub fn guesses(&self) -> Option<u64> {
        self.tally.guesses
    }
}
