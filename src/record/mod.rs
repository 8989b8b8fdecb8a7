//! A run as plain data: what `run.json` holds. `docs/run-folder.md` describes the format.
//!
//! Every later release must open what this one stores. A new field takes `#[serde(default)]`. A change
//! that an older run would not fit raises `FORMAT_VERSION`, with a migration in `file` and a fixture.

mod breakdown;
mod environment;
mod file;
mod folder;
mod merge;
mod merge_rows;
pub mod paths;
mod plan;
mod sample;
mod tally;

use serde::{Deserialize, Serialize};

pub use breakdown::{Breakdown, Group, MOST_TEXTS, Sum, Totals};
pub use environment::{Environment, current_commit};
pub use file::run_file;
pub use folder::{Folder, Opening, PUZZLES_CSV, REJECTED_CSV, RUN_JSON};
pub use merge::merge;
pub use merge_rows::{check_row_files, merge_row_files};
pub use plan::{Ablation, Launch, Observed, OnTimeout, Pair, Settings, StoredPlan, StoredVariant};
pub use sample::{SAMPLE_SIZE, Sampled, sample_key};
pub use tally::{
    BINS, Fault, Fingerprint, Interference, Results, RuleTally, Score, Stated, Status, Tally, Worst,
};

use crate::corpus::{Contents, Degenerate};
use crate::grid::Kind;

/// Version 2 adds the kinds of puzzle, `--symbols` and `--by`. A run with none of them is stored as
/// version 1.
pub const FORMAT_VERSION: u64 = 2;

/// A finished or interrupted run: its plan, and exact totals and histograms of what happened.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Run {
    pub(crate) format_version: u64,
    pub(crate) complete: bool,
    pub(crate) command: String,
    /// The git commit of the working directory, with `-dirty` if it had changes.
    #[serde(default)]
    pub(crate) commit: Option<String>,
    #[serde(default)]
    pub(crate) tag: Option<String>,
    /// Seconds since 1970.
    pub(crate) started: u64,
    pub(crate) wall_ns: u64,
    /// The time spent on what only one thread at a time can do: handing out jobs and merging results.
    pub(crate) serial_ns: u64,
    /// How much waiting for a core is in the times. It is zero where tallies have `interference`.
    pub(crate) waited_ns: u64,
    /// More than one if the run was resumed or merged on unlike machines.
    pub(crate) environments: Vec<Environment>,
    pub(crate) plan: StoredPlan,
    /// How much of `puzzles.csv` these results cover, so that a resumed run can cut off the rest.
    pub(crate) puzzles_csv_bytes: u64,
    /// Whether it has the column `line`.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(crate) puzzles_csv_has_lines: bool,
    pub(crate) datasets: Vec<Dataset>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Dataset {
    pub name: String,
    pub place: Place,
    #[serde(default, skip_serializing_if = "Kind::is_classic")]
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
    pub(crate) dataset: &'a Dataset,
    pub(crate) variant: &'a StoredVariant,
    pub(crate) tally: &'a Tally,
}

impl Run {
    /// False if the run was interrupted.
    pub fn is_complete(&self) -> bool {
        self.complete
    }

    /// A summary for each dataset and variant, in the order of the plan.
    pub fn summaries(&self) -> impl Iterator<Item = Summary<'_>> {
        self.datasets.iter().flat_map(|dataset| self.summaries_of(dataset))
    }

    pub(crate) fn summaries_of<'a>(
        &'a self,
        dataset: &'a Dataset,
    ) -> impl Iterator<Item = Summary<'a>> {
        (0..self.plan.variants.len()).map(|variant| self.summary(dataset, variant))
    }

    /// Each once, in the order of the datasets.
    pub(crate) fn kinds(&self) -> Vec<Kind> {
        Kind::distinct(self.datasets.iter().map(|dataset| dataset.kind))
    }

    /// The datasets on which something was done.
    pub(crate) fn measured(&self) -> Vec<&Dataset> {
        self.datasets.iter().filter(|dataset| dataset.results.puzzles > 0).collect()
    }

    pub(crate) fn summary<'a>(&'a self, dataset: &'a Dataset, variant: usize) -> Summary<'a> {
        Summary {
            dataset,
            variant: &self.plan.variants[variant],
            tally: &dataset.results.variants[variant],
        }
    }

    /// If not, its times are plain wall times, start-up included.
    pub(crate) fn leaves_out_waiting(&self) -> bool {
        self.measured().is_empty()
            || self.summaries().any(|summary| summary.tally.interference.is_some())
    }

    pub(crate) fn has_faults(&self) -> bool {
        self.summaries().any(|summary| summary.faults() > 0)
    }

    pub(crate) fn threads(&self) -> usize {
        self.environments.iter().map(|environment| environment.threads).max().unwrap_or(1)
    }

    pub(crate) fn add_environment(&mut self, environment: &Environment) {
        if !self.environments.iter().any(|known| known.is_like(environment)) {
            self.environments.push(environment.clone());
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
        self.tally.statuses.wrong + self.tally.statuses.failed
    }

    /// Whether its counts are those that this revision of its engine would have given.
    pub(crate) fn holds_for(&self, revision: Option<u32>) -> bool {
        match (self.variant.engine(), self.variant.revision.zip(revision)) {
            (Some(engine), Some((own, other))) => {
                engine.counts_alike([own, other], self.tally.nodes.max)
            }
            _ => self.variant.revision == revision,
        }
    }

    /// How many puzzles were capped or timed out, so that their times are only lower bounds.
    pub(crate) fn cut_short(&self) -> u64 {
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

    /// The time spent solving, summed over threads. Each puzzle counts once, with its least time.
    pub fn time(&self) -> std::time::Duration {
        std::time::Duration::from_nanos(self.tally.time.total)
    }
}
