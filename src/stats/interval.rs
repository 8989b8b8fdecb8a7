//! Student's t intervals, from independent samples or from a jackknife over bins.

use statrs::distribution::{ContinuousCDF, StudentsT};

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

    /// The mean of independent estimates, with Welch's degrees of freedom.
    pub fn average(all: &[Self]) -> Self {
        let (count, variances) =
            (all.len() as f64, all.iter().map(|each| each.variance).sum::<f64>());
        let spread: f64 =
            all.iter().map(|each| each.variance.powi(2) / (each.samples as f64 - 1.0)).sum();
        let freedom = if spread > 0.0 { (variances.powi(2) / spread).round() as usize } else { 1 };
        let value = all.iter().map(|each| each.value).sum::<f64>() / count;
        Self { value, variance: variances / count.powi(2), samples: freedom + 1 }
    }

    /// The bounds that the truth lies beyond with probability `tail` on each side.
    pub fn bounds(&self, tail: f64) -> Option<(f64, f64)> {
        self.margin(tail).map(|margin| (self.value - margin, self.value + margin))
    }

    pub fn margin(&self, tail: f64) -> Option<f64> {
        let t = StudentsT::new(0.0, 1.0, self.samples as f64 - 1.0).ok()?;
        let margin = t.inverse_cdf(1.0 - tail) * self.variance.sqrt();
        margin.is_finite().then_some(margin)
    }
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
    fn the_jackknife_of_a_mean_is_the_textbook_interval() {
        let samples = [2.0, 4.0, 4.0, 5.0, 10.0];
        let leaving_out = samples.map(|sample| (25.0 - sample) / 4.0);
        // The standard error is sqrt(9 / 5), and t is 2.776 at four degrees of freedom.
        for estimate in [Estimate::mean_of(&samples), jackknife(5.0, &leaving_out)] {
            let (low, high) = estimate.bounds(0.025).unwrap();
            assert!((low - 1.275).abs() < 0.001 && (high - 8.725).abs() < 0.001, "{low} {high}");
        }
    }
}
