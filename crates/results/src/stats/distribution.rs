//! An HdrHistogram kept as its non-empty buckets, with the exact figures that it would round.

use serde::{Deserialize, Serialize};

/// `FIGURES` is how many significant figures the buckets keep.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Distribution<const FIGURES: u8> {
    pub count: u64,
    pub total: u64,
    pub min: u64,
    pub max: u64,
    /// Ascending.
    pub buckets: Vec<Bucket>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Serialize, Deserialize)]
#[serde(into = "[u64; 3]")]
pub struct Bucket {
    pub low: u64,
    pub high: u64,
    pub count: u64,
}

impl From<Bucket> for [u64; 3] {
    fn from(bucket: Bucket) -> Self {
        [bucket.low, bucket.high, bucket.count]
    }
}

impl<const FIGURES: u8> Distribution<FIGURES> {
    pub fn is_empty(&self) -> bool {
        self.count == 0
    }

    pub fn mean(&self) -> Option<f64> {
        (self.count > 0).then(|| self.total as f64 / self.count as f64)
    }

    /// The least value that `per_mille` thousandths of the values do not exceed, up to rounding.
    pub fn percentile(&self, per_mille: u64) -> Option<u64> {
        let rank = (u128::from(self.count) * u128::from(per_mille)).div_ceil(1000) as u64;
        self.cumulative().find(|&(_, so_far)| so_far >= rank).map(|(value, _)| value)
    }

    /// Each bucket's highest value, and how many values do not exceed it.
    pub fn cumulative(&self) -> impl Iterator<Item = (u64, u64)> {
        self.buckets.iter().scan(0, |so_far, &Bucket { high, count, .. }| {
            *so_far += count;
            Some((high.min(self.max), *so_far))
        })
    }

    pub fn merge(&mut self, other: &Self) {
        if other.is_empty() {
            return;
        }
        self.min = if self.is_empty() { other.min } else { self.min.min(other.min) };
        self.max = self.max.max(other.max);
        self.count += other.count;
        self.total = self.total.saturating_add(other.total);
        let mut at = 0;
        for bucket in &other.buckets {
            while at < self.buckets.len() && self.buckets[at].low < bucket.low {
                at += 1;
            }
            match self.buckets.get_mut(at) {
                Some(own) if own.low == bucket.low => own.count += bucket.count,
                _ => self.buckets.insert(at, *bucket),
            }
        }
    }

    pub fn is_consistent(&self) -> bool {
        let counted =
            self.buckets.iter().try_fold(0u64, |sum, bucket| sum.checked_add(bucket.count));
        counted == Some(self.count) && self.buckets.is_sorted()
    }

    pub fn to_hdr(&self) -> hdrhistogram::Histogram<u64> {
        let mut histogram = growing_histogram(FIGURES);
        for &Bucket { low, count, .. } in &self.buckets {
            let _ = histogram.record_n(low.min(LARGEST), count);
        }
        histogram
    }
}

/// A growing histogram can record every value up to this, so its result needs no checking.
const LARGEST: u64 = u64::MAX / 4;

fn growing_histogram(figures: u8) -> hdrhistogram::Histogram<u64> {
    hdrhistogram::Histogram::new(figures).expect("two or three significant figures are allowed")
}

/// Values under this are first counted in a plain table, which is several times as fast.
const SMALL: usize = 4096;

/// Records values quickly, and can be emptied and used again.
pub struct Histogram<const FIGURES: u8> {
    small: Box<[u32; SMALL]>,
    hdr: hdrhistogram::Histogram<u64>,
    /// Its exact figures, without the values in `small`.
    found: Distribution<FIGURES>,
}

impl<const FIGURES: u8> Default for Histogram<FIGURES> {
    fn default() -> Self {
        Self {
            small: Box::new([0; SMALL]),
            hdr: growing_histogram(FIGURES),
            found: Distribution::default(),
        }
    }
}

impl<const FIGURES: u8> Histogram<FIGURES> {
    #[inline]
    pub fn add(&mut self, value: u64) {
        match self.small.get_mut(value as usize) {
            Some(count) => *count += 1,
            None => self.record(value, 1),
        }
    }

    fn record(&mut self, value: u64, count: u64) {
        let _ = self.hdr.record_n(value.min(LARGEST), count);
        let found = &mut self.found;
        found.min = if found.is_empty() { value } else { found.min.min(value) };
        found.max = found.max.max(value);
        found.total = found.total.saturating_add(value * count);
        found.count += count;
    }

    /// All that was added since the last call.
    pub fn take(&mut self) -> Distribution<FIGURES> {
        let mut value = 0;
        while let Some(skipped) = self.small[value..].iter().position(|&count| count > 0) {
            value += skipped;
            let count = std::mem::take(&mut self.small[value]);
            self.record(value as u64, count.into());
        }
        if self.found.is_empty() {
            return Distribution::default();
        }
        let buckets = self.hdr.iter_recorded().map(|bucket| {
            let high = bucket.value_iterated_to();
            Bucket { low: self.hdr.lowest_equivalent(high), high, count: bucket.count_at_value() }
        });
        self.found.buckets = buckets.collect();
        self.hdr.reset();
        std::mem::take(&mut self.found)
    }

    pub fn distribution_of(&mut self, values: impl Iterator<Item = u64>) -> Distribution<FIGURES> {
        values.for_each(|value| self.add(value));
        self.take()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn merging_parts_gives_the_whole() {
        let values = || (0..5000u64).map(|n| n * n % 100_003);
        let mut recorder = Histogram::<3>::default();
        let whole = recorder.distribution_of(values());
        let mut parts = Distribution::default();
        for part in 0..3 {
            parts.merge(&recorder.distribution_of(values().skip(part).step_by(3)));
        }
        assert_eq!(parts, whole);
        assert_eq!(whole.total, values().sum::<u64>());
    }

    #[test]
    fn percentiles_are_nearest_ranks_and_never_pass_the_maximum() {
        let found = Histogram::<3>::default().distribution_of((1..=99).chain([100_001]));
        assert_eq!([500, 990, 999].map(|p| found.percentile(p)), [50, 99, 100_001].map(Some));
    }
}
