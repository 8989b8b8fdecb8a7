//! Judging a duel. Each sample is the log of new time ÷ old time in one fresh pair of processes.

use super::Outcome;
use crate::stats::Estimate;

/// The chance, over all rows together, that a bound is wrong.
const RISK: f64 = 0.01;

#[derive(Clone, Copy)]
pub struct Rule {
    /// The slowdown that fails, in percent.
    pub threshold: f64,
    /// How many rows are judged.
    pub rows: usize,
}

impl Rule {
    pub fn judge(&self, samples: &[f64]) -> (Outcome, String) {
        let estimate = Estimate::mean_of(samples);
        let (low, high) =
            estimate.bounds(RISK / self.rows as f64).unwrap_or((f64::NEG_INFINITY, f64::INFINITY));
        let (ratio, low, high) = (estimate.value.exp(), low.exp(), high.exp());
        let (failing, passing) = (self.threshold, 2.0 * self.threshold);
        let (outcome, meaning) = if low > 1.0 + failing / 100.0 {
            (Outcome::Fail, format!("surely more than {failing}% slower"))
        } else if high < 1.0 + passing / 100.0 {
            (Outcome::Pass, format!("surely not {passing}% slower"))
        } else {
            (Outcome::Inconclusive, "too noisy to tell".to_owned())
        };
        let pairs = samples.len();
        (
            outcome,
            format!(
                "new ÷ old time is {ratio:.3} ({low:.3} to {high:.3}, 99% bounds, {pairs} pairs): {meaning}"
            ),
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn outcome(ratio: f64, noise: f64, rows: usize) -> Outcome {
        let samples: Vec<f64> =
            (0..12).map(|pair| ratio.ln() + noise * f64::from(pair % 3 - 1)).collect();
        Rule { threshold: 5.0, rows }.judge(&samples).0
    }

    #[test]
    fn only_a_sure_slowdown_fails() {
        assert_eq!(outcome(1.0, 0.02, 1), Outcome::Pass);
        assert_eq!(outcome(0.5, 0.3, 1), Outcome::Pass);
        assert_eq!(outcome(1.1, 0.02, 1), Outcome::Fail);
        assert_eq!(outcome(1.1, 0.3, 1), Outcome::Inconclusive);
    }

    #[test]
    fn more_rows_widen_the_bounds() {
        assert_eq!(outcome(1.1, 0.06, 1), Outcome::Fail);
        assert_eq!(outcome(1.1, 0.06, 50), Outcome::Inconclusive);
    }
}
