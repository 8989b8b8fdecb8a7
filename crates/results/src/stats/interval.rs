//! Student's t intervals, from independent samples or from a jackknife over bins.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::f64::consts::FRAC_PI_2;

#[derive(Clone, Copy, Debug)]
pub struct Estimate {
    pub value: f64,
    pub variance: f64,
    pub samples: usize,
}

impl Estimate {
    pub fn mean_of(samples: &[f64]) -> Self {
        let count = samples.len() as f64;
        let value = samples.iter().sum::<f64>() / count;
        let squares: f64 = samples.iter().map(|sample| (sample - value).powi(2)).sum();
        Self { value, variance: squares / (count - 1.0) / count, samples: samples.len() }
    }

    /// The sum of independent estimates, with Welch's degrees of freedom.
    pub fn sum(all: &[Self]) -> Self {
        let variance = all.iter().map(|each| each.variance).sum::<f64>();
        let spread: f64 =
            all.iter().map(|each| each.variance.powi(2) / (each.samples as f64 - 1.0)).sum();
        let freedom = if spread > 0.0 { (variance.powi(2) / spread).round() as usize } else { 1 };
        Self { value: all.iter().map(|each| each.value).sum(), variance, samples: freedom + 1 }
    }

    /// The mean of independent estimates.
    pub fn average(all: &[Self]) -> Self {
        let (sum, count) = (Self::sum(all), all.len() as f64);
        Self { value: sum.value / count, variance: sum.variance / count.powi(2), ..sum }
    }

    /// The truth lies further than this from the value with probability `tail` on each side.
    pub fn margin(&self, tail: f64) -> Option<f64> {
        let margin = quantile(self.samples.checked_sub(1)?, tail)? * self.variance.sqrt();
        margin.is_finite().then_some(margin)
    }
}

/// Student's t. It is slow to work out, and a report asks for the same few many times.
fn quantile(freedom: usize, tail: f64) -> Option<f64> {
    thread_local! {
        static KNOWN: RefCell<BTreeMap<(usize, u64), Option<f64>>> = RefCell::default();
    }
    let work_out = || {
        let (mut low, mut high) = (0.0, FRAC_PI_2);
        for _ in 0..60 {
            let middle = (low + high) / 2.0;
            if within(freedom, middle) < 1.0 - 2.0 * tail { low = middle } else { high = middle }
        }
        (freedom > 0).then(|| (freedom as f64).sqrt() * high.tan())
    };
    KNOWN.with_borrow_mut(|known| *known.entry((freedom, tail.to_bits())).or_insert_with(work_out))
}

/// The chance that Student's t lies within `sqrt(freedom) × tan(angle)` of zero. For whole degrees of
/// freedom, its integral is a finite series.
fn within(freedom: usize, angle: f64) -> f64 {
    let (sine, cosine) = angle.sin_cos();
    let is_odd = freedom % 2 == 1;
    let (mut sum, mut term) = (0.0, if is_odd { cosine } else { 1.0 });
    for power in (usize::from(is_odd)..freedom.saturating_sub(1)).step_by(2) {
        sum += term;
        term *= cosine * cosine * (power + 1) as f64 / (power + 2) as f64;
    }
    if is_odd { (angle + sine * sum) / FRAC_PI_2 } else { sine * sum }
}

/// A statistic's variance, from its values with each bin left out in turn.
pub fn jackknife(value: f64, leaving_out: &[f64]) -> Estimate {
    let spread = Estimate::mean_of(leaving_out);
    Estimate {
        value,
        variance: spread.variance * (leaving_out.len() as f64 - 1.0).powi(2),
        ..spread
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn quantiles_are_those_of_the_printed_tables() {
        for (freedom, tail, t) in [
            (1, 0.025, 12.706),
            (2, 0.025, 4.303),
            (11, 0.025, 2.201),
            (11, 0.005, 3.106),
            (30, 0.0005, 3.646),
            (5000, 0.025, 1.960),
        ] {
            assert!((quantile(freedom, tail).unwrap() - t).abs() < 0.0006, "{freedom} {tail}");
        }
        assert_eq!(quantile(0, 0.025), None);
    }

    #[test]
    fn the_jackknife_of_a_mean_is_the_textbook_interval() {
        let samples = [2.0, 4.0, 4.0, 5.0, 10.0];
        let leaving_out = samples.map(|sample| (25.0 - sample) / 4.0);
        // The standard error is sqrt(9 / 5), and t is 2.776 at four degrees of freedom.
        for estimate in [Estimate::mean_of(&samples), jackknife(5.0, &leaving_out)] {
            let margin = estimate.margin(0.025).unwrap();
            assert!(estimate.value == 5.0 && (margin - 3.725).abs() < 0.001, "{estimate:?}");
        }
    }
}
