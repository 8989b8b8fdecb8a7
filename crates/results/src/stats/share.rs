//! Shares of successes, with 95% intervals.

/// The normal quantile that leaves 2.5% on each side.
const Z: f64 = 1.959_964;

#[derive(Clone, Copy, Debug)]
pub struct Share {
    pub value: f64,
    pub low: f64,
    pub high: f64,
}

impl Share {
    /// With Wilson's interval, which holds near 0 and 1 too. There must be a trial.
    pub fn of(successes: u64, trials: u64) -> Self {
        Self::within(Z, successes, trials)
    }

    /// The same, with an interval of `z` standard errors.
    pub fn within(z: f64, successes: u64, trials: u64) -> Self {
        let (value, trials) = (successes as f64 / trials as f64, trials as f64);
        let pull = z * z / trials;
        let (centre, margin) =
            (value + pull / 2.0, (pull * (value * (1.0 - value) + pull / 4.0)).sqrt());
        let bound = |edge: f64| (edge / (1.0 + pull)).clamp(0.0, 1.0);
        Self {
            value,
            low: bound(centre - margin).min(value),
            high: bound(centre + margin).max(value),
        }
    }

    /// How much more often the first of two succeeds on the same trials, with the interval of Agresti and Min (2005).
    pub fn difference(only_first: u64, only_second: u64, trials: u64) -> Self {
        let (lead, split) =
            (only_first as f64 - only_second as f64, (only_first + only_second) as f64 + 1.0);
        let padded = trials as f64 + 2.0;
        let margin = Z * (split - lead * lead / padded).sqrt();
        Self {
            value: lead / trials as f64,
            low: ((lead - margin) / padded).max(-1.0),
            high: ((lead + margin) / padded).min(1.0),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn wilsons_intervals_are_those_of_newcombes_examples() {
        for (successes, trials, low, high) in
            [(81, 263, 0.2553, 0.3662), (0, 20, 0.0, 0.1611), (1, 29, 0.0061, 0.1718)]
        {
            let share = Share::of(successes, trials);
            assert!(
                (share.low - low).abs() < 1e-4 && (share.high - high).abs() < 1e-4,
                "{share:?}"
            );
        }
    }

    #[test]
    fn a_lead_is_clear_only_if_it_is_large_among_the_rows_that_differ() {
        assert!(Share::difference(12, 0, 1000).low > 0.0);
        assert!(Share::difference(112, 100, 1000).low < 0.0);
    }
}
