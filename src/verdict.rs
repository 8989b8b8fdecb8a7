//! The result of a duel.

use std::fmt;

use results::analysis::{self, Decision};

/// Whether the new side of a duel is slower than the old one. Its text is what `dokubench duel` prints.
/// If it has neither passed nor failed, the times could not be judged.
#[derive(Clone, Debug)]
pub struct Verdict(pub(crate) analysis::Verdict);

impl Verdict {
    /// Whether every answer was right, and the new side is nowhere clearly slower.
    pub fn has_passed(&self) -> bool {
        self.0.decision() == Decision::Pass
    }

    /// Whether the new side gave a wrong answer, or is surely over 5% slower on some dataset.
    pub fn has_failed(&self) -> bool {
        self.0.decision() == Decision::Fail
    }

    /// The new side's time divided by the old side's, for each dataset that was timed.
    pub fn ratios(&self) -> impl Iterator<Item = (&str, f64)> {
        self.0.judgements.iter().filter_map(|row| Some((row.dataset.as_str(), row.ratio?.value)))
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&pages::verdict_text(&self.0))
    }
}
