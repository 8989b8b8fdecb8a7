//! The result of `check` or `duel`.

/// From best to worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Outcome {
    Pass,
    Inconclusive,
    Fail,
}

impl Outcome {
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
    pub outcome: Outcome,
    pub reason: String,
}

#[derive(Default)]
pub struct Verdict {
    pub judgements: Vec<Judgement>,
    pub notes: Vec<String>,
}

impl Verdict {
    pub fn outcome(&self) -> Outcome {
        self.judgements.iter().map(|judgement| judgement.outcome).max().unwrap_or(Outcome::Pass)
    }
}
