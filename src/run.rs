//! Reading a run's results.

use std::path::Path;
use std::time::Duration;

use results::record;
use serde::{Deserialize, Deserializer, Serialize, de};

use crate::Error;

/// A finished or interrupted run: its plan, and exact totals and histograms of what happened.
#[derive(Clone, Debug, Serialize)]
#[serde(transparent)]
pub struct Run(pub(crate) record::Run);

/// The totals of one variant on one dataset.
#[derive(Clone, Copy, Debug)]
pub struct Summary<'a>(record::Summary<'a>);

impl Run {
    /// Reads a run folder, or its `run.json`.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, Error> {
        harness::files::load_run(path.as_ref()).map(Self)
    }

    /// False if the run was interrupted.
    pub fn is_complete(&self) -> bool {
        self.0.complete
    }

    /// A summary for each dataset and variant, in the order of the plan.
    pub fn summaries(&self) -> impl Iterator<Item = Summary<'_>> {
        self.0.summaries().map(Summary)
    }
}

/// It goes the way of a stored file, so that older formats are migrated.
impl<'a> Deserialize<'a> for Run {
    fn deserialize<D: Deserializer<'a>>(from: D) -> Result<Self, D::Error> {
        let json = serde_json::Value::deserialize(from)?.to_string();
        let run = record::Run::from_json(json.as_bytes());
        run.map(Self).map_err(|fault| de::Error::custom(format_args!("the run {fault}")))
    }
}

impl<'a> Summary<'a> {
    /// The dataset's name.
    pub fn dataset(&self) -> &'a str {
        self.0.dataset()
    }

    /// The variant's label, or else its canonical name.
    pub fn variant(&self) -> &'a str {
        self.0.variant()
    }

    /// How many puzzles the variant was given.
    pub fn puzzles(&self) -> u64 {
        self.0.puzzles()
    }

    /// How many puzzles stopped at the node cap. If any did, the totals are lower bounds.
    pub fn capped(&self) -> u64 {
        self.0.capped()
    }

    /// How many puzzles got a wrong answer, or none because the solver failed.
    pub fn faults(&self) -> u64 {
        self.0.faults()
    }

    /// The nodes visited in all, if the solver counts them.
    pub fn nodes(&self) -> Option<u64> {
        self.0.nodes()
    }

    /// The guesses made in all, if the solver counts them.
    pub fn guesses(&self) -> Option<u64> {
        self.0.guesses()
    }

    /// The time spent solving, summed over threads. Each puzzle counts once.
    pub fn time(&self) -> Duration {
        Duration::from_nanos(self.0.tally.time.total)
    }
}
