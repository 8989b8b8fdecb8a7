//! The groups of `--by`, as if each were a dataset, so that every analysis applies to them.

use super::Factor;
use super::factor::SLIGHT;
use crate::record::{Dataset, Group, Results, Run, StoredVariant, Tally, Timing, Totals};
use crate::stats::{Estimate, Share};

/// A run whose datasets are the groups of one of this run's.
pub fn groups_as_run(run: &Run, dataset: &Dataset) -> Run {
    let as_dataset = |(name, group): (String, Group)| {
        // The blocks lack any puzzles that an earlier version measured, and then give no intervals.
        let has_blocks = group.puzzles_by_block.total() == group.puzzles;
        let tally = |(totals, variant)| as_tally(totals, variant, has_blocks);
        let results = Results {
            puzzles_by_block: group.puzzles_by_block.0.to_vec(),
            puzzles: group.puzzles,
            variants: group.totals.iter().zip(&run.plan.variants).map(tally).collect(),
            ..Results::empty(0, run.plan.pairs.len())
        };
        Dataset { name, results, place: dataset.place.clone(), ..*dataset }
    };
    let datasets = dataset.results.breakdown.groups().into_iter().map(as_dataset).collect();
    Run {
        datasets,
        plan: run.plan.clone(),
        more_sections: Vec::new(),
        command: String::new(),
        commit: None,
        tag: None,
        environments: Vec::new(),
        ..*run
    }
}

fn as_tally(totals: &Totals, variant: &StoredVariant, has_blocks: bool) -> Tally {
    let Totals { capped, nodes, guesses, time_ns, count_by_block, time_by_block } = *totals;
    let [counts, times] = [count_by_block, time_by_block]
        .map(|blocks| if has_blocks { blocks.0.to_vec() } else { Vec::new() });
    let mut tally = Tally { guesses: guesses.total(), ..Tally::default() };
    tally.statuses.capped = capped;
    tally.guesses_fingerprint.puzzles = guesses.puzzles;
    (tally.nodes.total, tally.nodes.count) = (nodes.total().unwrap_or(0), nodes.puzzles);
    match (nodes.puzzles, guesses.puzzles) {
        (0, 1..) => tally.guesses_by_bin = counts,
        _ => tally.nodes_by_bin = counts,
    }
    // A batch's time says nothing about which of its puzzles were slow.
    if variant.abilities.timing != Timing::Batch {
        (tally.time.total, tally.time.count) = (time_ns.total().unwrap_or(0), time_ns.puzzles);
        tally.time_by_block = times;
    }
    tally
}

/// The two groups whose figures differ most surely. Among many groups some differ by chance, so each
/// interval is widened by their number. With two groups, those are the 95% intervals.
#[derive(Clone, Copy)]
pub struct Gap {
    pub high: usize,
    pub low: usize,
    /// How far apart their intervals are. It is positive if they clearly differ.
    pub width: f64,
}

impl Gap {
    /// `None` unless two groups can be compared.
    pub fn between_factors(factors: &[Option<Factor>]) -> Option<Self> {
        let range = |factor: &Option<Factor>| {
            let Factor { log, capped_from, capped_to, .. } = (*factor)?;
            let margin = log?.margin(tail(factors.len()))? + SLIGHT.ln() / 2.0;
            let low = (capped_to == 0).then_some(log?.value - margin);
            Some([low, (capped_from == 0).then_some(log?.value + margin)])
        };
        Self::widest(factors.iter().map(|factor| range(factor).unwrap_or_default()).collect())
    }

    /// Each group has its successes and its trials.
    pub fn between_shares(counts: &[(u64, u64)]) -> Option<Self> {
        // With so many samples, Student's quantile is the normal one.
        let z = Estimate { value: 0.0, variance: 1.0, samples: 5000 }.margin(tail(counts.len()))?;
        let shares = counts.iter().map(|&(successes, trials)| Share::within(z, successes, trials));
        Self::widest(shares.map(|share| [Some(share.low), Some(share.high)]).collect())
    }

    /// Each group has the least and the most that its figure may be, where those are known.
    fn widest(ranges: Vec<[Option<f64>; 2]>) -> Option<Self> {
        let groups = || 0..ranges.len();
        let pairs = groups().flat_map(|high| groups().map(move |low| (high, low)));
        let gap = |(high, low): (usize, usize)| {
            Some(Self { high, low, width: ranges[high][0]? - ranges[low][1]? })
        };
        let gaps = pairs.filter(|(high, low)| high != low).filter_map(gap);
        gaps.max_by(|a, b| a.width.total_cmp(&b.width))
    }

    pub fn is_clear(&self) -> bool {
        self.width > 0.0
    }
}

fn tail(groups: usize) -> f64 {
    0.05 / groups.max(2) as f64
}

#[cfg(test)]
mod tests {
    use super::*;

    fn factor(value: f64, error: f64, capped_from: u64) -> Option<Factor> {
        let log = Some(Estimate { value: value.ln(), variance: error * error, samples: 12 });
        Some(Factor { value, log, capped_from, capped_to: 0, in_doubt: false })
    }

    fn clear(gap: Option<Gap>) -> Option<(usize, usize)> {
        gap.filter(Gap::is_clear).map(|gap| (gap.high, gap.low))
    }

    #[test]
    fn a_small_group_with_an_extreme_figure_is_not_the_answer() {
        let factors = [factor(9.0, 1.0, 0), factor(1.0, 0.01, 0), None, factor(2.0, 0.01, 0)];
        assert_eq!(clear(Gap::between_factors(&factors)), Some((3, 1)));
        assert_eq!(clear(Gap::between_factors(&factors[..3])), None);
        assert!(Gap::between_factors(&factors[1..3]).is_none());
        assert_eq!(clear(Gap::between_shares(&[(4, 4), (900, 1000), (500, 1000)])), Some((1, 2)));
    }

    #[test]
    fn a_lower_bound_is_never_the_low_end() {
        let gap = |high, low| {
            clear(Gap::between_factors(&[factor(5.0, 0.01, high), factor(1.0, 0.01, low)]))
        };
        assert_eq!((gap(1, 0), gap(0, 1)), (Some((0, 1)), None));
    }

    #[test]
    fn among_many_groups_a_gap_must_be_wider() {
        let mut counts = vec![(62, 100), (38, 100)];
        assert_eq!(clear(Gap::between_shares(&counts)), Some((0, 1)));
        counts.extend([(50, 100); 30]);
        assert_eq!(clear(Gap::between_shares(&counts)), None);
    }
}
