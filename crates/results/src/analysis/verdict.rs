//! The result of `check`, `duel` or `bisect`.

use super::Work;

/// From best to worst.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Decision {
    Pass,
    #[default]
    Inconclusive,
    Fail,
}

impl Decision {
    pub fn name(self) -> &'static str {
        match self {
            Self::Pass => "pass",
            Self::Inconclusive => "inconclusive",
            Self::Fail => "FAIL",
        }
    }
}

/// What a row of a verdict compares.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Measure {
    Counts,
    #[default]
    Time,
    Startup,
    Memory,
}

impl Measure {
    pub fn name(self) -> &'static str {
        match self {
            Self::Counts => "counts",
            Self::Time => "time",
            Self::Startup => "startup",
            Self::Memory => "memory",
        }
    }
}

/// One variant on one dataset, by one measure.
#[derive(Clone, Debug, Default)]
pub struct Judgement {
    pub dataset: String,
    pub variant: String,
    pub measure: Measure,
    pub decision: Decision,
    pub reason: String,
    /// Further sentences, on which puzzles a slowdown lies in.
    pub details: Vec<String>,
    /// For a time that was measured.
    pub ratio: Option<Ratio>,
    /// For a time, if the solvers count their steps.
    pub work: Option<Work>,
    /// For a start-up or a memory: the old and the new nanoseconds or bytes.
    pub figures: Option<[u64; 2]>,
    /// The length of the duel, or the solving time behind the counts.
    pub took: std::time::Duration,
}

/// New time ÷ old time.
#[derive(Clone, Copy, Debug)]
pub struct Ratio {
    pub value: f64,
    /// `None` if too few puzzles were timed.
    pub bounds: Option<(f64, f64)>,
}

impl Judgement {
    /// It is inconclusive until something is found.
    pub fn new(dataset: &str, variant: &str, measure: Measure) -> Self {
        Self {
            dataset: dataset.to_owned(),
            variant: variant.to_owned(),
            measure,
            ..Self::default()
        }
    }
}

/// The instructions that each side ran in one function, without those that it calls.
#[derive(Clone, Debug, serde::Serialize)]
pub struct FunctionCounts {
    pub name: String,
    pub old: u64,
    pub new: u64,
}

#[derive(Clone, Debug, Default)]
pub struct Verdict {
    pub command: &'static str,
    pub judgements: Vec<Judgement>,
    pub notes: Vec<String>,
    /// If the sides were profiled, those that changed most, the largest rise first.
    pub functions: Option<Vec<FunctionCounts>>,
    /// The slowdown that fails a duel, in percent.
    pub threshold: f64,
    /// Further keys of its JSON.
    pub facts: Vec<(&'static str, Option<String>)>,
}

impl Verdict {
    pub fn new(command: &'static str, threshold: f64) -> Self {
        Self { command, threshold, ..Self::default() }
    }

    pub fn decision(&self) -> Decision {
        self.judgements.iter().map(|judgement| judgement.decision).max().unwrap_or(Decision::Pass)
    }
}
