//! The result of `check` or `duel`.

/// From best to worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Decision {
    Pass,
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

/// One variant on one dataset, by one measure.
#[derive(Clone, Debug)]
pub struct Judgement {
    pub dataset: String,
    pub variant: String,
    /// `counts` or `time`.
    pub measure: &'static str,
    pub decision: Decision,
    pub reason: String,
    /// For a time that was measured.
    pub ratio: Option<Ratio>,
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
    pub fn new(dataset: &str, variant: &str, measure: &'static str) -> Self {
        let (dataset, variant) = (dataset.to_owned(), variant.to_owned());
        let (decision, reason) = (Decision::Inconclusive, String::new());
        Self { dataset, variant, measure, decision, reason, ratio: None, took: Default::default() }
    }
}

#[derive(Default)]
pub struct Verdict {
    pub judgements: Vec<Judgement>,
    pub notes: Vec<String>,
    /// Further keys of its JSON.
    pub facts: Vec<(&'static str, Option<String>)>,
}

impl Verdict {
    pub fn decision(&self) -> Decision {
        self.judgements.iter().map(|judgement| judgement.decision).max().unwrap_or(Decision::Pass)
    }
}
