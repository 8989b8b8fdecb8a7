//! Judging a duel. Its bounds allow for two kinds of chance: the processes, and the puzzles timed.

use messages::words::{self, counted, grouped};

use super::factor::SLIGHT;
use super::{Decision, Judgement, Ratio, Work};
use crate::stats::Estimate;

/// The chance, over all rows and all looks together, that a bound is wrong.
const RISK: f64 = 0.01;
/// A smaller sample says too little about the rest of a dataset.
const MIN_PUZZLES: u64 = 30;
/// The puzzles not timed may be unlike any that were. So the sample's spread gets one more puzzle,
/// on which the sides differ by this many times the mean.
const UNSEEN_DIFFERENCE: f64 = 2.0;

/// Each side's nanoseconds for the same puzzles.
#[derive(Clone, Copy, Debug, Default)]
pub struct SideTimes {
    pub old: f64,
    pub new: f64,
}

/// Some blocks as the first pair of processes timed them, and as a fresh pair did.
#[derive(Clone, Copy, Debug)]
pub struct Retiming {
    pub first: SideTimes,
    pub again: SideTimes,
}

#[derive(Clone, Debug, Default)]
pub struct DuelTimes {
    /// How many puzzles were timed, of how many.
    pub puzzles: u64,
    pub selected: u64,
    /// The first pair's times for each block, which is a random group of the puzzles.
    pub blocks: Vec<SideTimes>,
    /// Together they cover each block equally often.
    pub pairs: Vec<Retiming>,
    /// How many pairs it takes to cover the blocks once.
    pub parts: usize,
    /// Whether each side was stopped on any puzzle, so that its time is only a lower bound.
    pub is_old_capped: bool,
    pub is_new_capped: bool,
    /// Whether the sides are two builds of one variant, whose counts agree on every puzzle.
    pub is_same_search: bool,
    /// Each side's totals on the puzzles that were timed, if it counts them.
    pub nodes: [Option<u64>; 2],
    pub guesses: [Option<u64>; 2],
    /// The puzzles that were left out because the old side was wrong or failed, and the first cause.
    pub old_faults: Option<(u64, String)>,
}

#[derive(Clone, Copy)]
pub struct Threshold {
    /// The slowdown that fails.
    pub percent: f64,
    /// How many rows are judged.
    pub rows: usize,
}

impl std::iter::Sum for SideTimes {
    fn sum<I: Iterator<Item = Self>>(all: I) -> Self {
        all.fold(Self::default(), |a, b| Self { old: a.old + b.old, new: a.new + b.new })
    }
}

/// Each part's pull on the log of the whole's ratio. They add up to zero.
fn pulls(parts: impl Iterator<Item = SideTimes> + Clone) -> Vec<f64> {
    let whole: SideTimes = parts.clone().sum();
    parts.map(|part| part.new / whole.new - part.old / whole.old).collect()
}

/// The error of a sum of independent pulls.
fn error_of(pulls: &[f64]) -> Estimate {
    let mean = Estimate::mean_of(pulls);
    Estimate { variance: mean.variance * (pulls.len() as f64).powi(2), ..mean }
}

impl DuelTimes {
    pub fn has_enough_puzzles(&self) -> bool {
        self.puzzles >= self.selected.clamp(1, MIN_PUZZLES)
    }

    fn ratio(&self, tail: f64) -> Option<Ratio> {
        let ratio_of =
            |total: SideTimes| Some(total.new / total.old).filter(|value| value.is_normal());
        let first = ratio_of(self.blocks.iter().copied().sum())?;
        let value = ratio_of(self.pairs.iter().map(|pair| pair.again).sum()).unwrap_or(first);
        let bounds = self.margin(tail).map(f64::exp).map(|margin| (value / margin, value * margin));
        Some(match bounds {
            // Only the first pair ran long enough to show a cost that comes late, or seldom.
            Some((low, high)) if self.parts > 1 && !(low..=high).contains(&first) => {
                let margin = high / value;
                Ratio {
                    value: first,
                    bounds: Some((low.min(first / margin), high.max(first * margin))),
                }
            }
            bounds => Ratio { value, bounds },
        })
    }

    fn margin(&self, tail: f64) -> Option<f64> {
        // The first pair shows what each pair's puzzles account for. The rest is the processes.
        let again = pulls(self.pairs.iter().map(|pair| pair.again));
        let first = pulls(self.pairs.iter().map(|pair| pair.first));
        let unexplained: Vec<f64> = again.iter().zip(first).map(|(a, b)| a - b).collect();
        let of_processes = error_of(&unexplained).margin(tail)?;
        if self.puzzles >= self.selected {
            return Some(of_processes);
        }
        let mut sampling = error_of(&pulls(self.blocks.iter().copied()));
        sampling.variance += (UNSEEN_DIFFERENCE / self.puzzles as f64).powi(2);
        sampling.variance *= 1.0 - self.puzzles as f64 / self.selected as f64;
        Some(of_processes.hypot(sampling.margin(tail)?))
    }
}

impl Threshold {
    /// The verdict at a look at a duel, and whether more timing could not change it. The looks count from 0,
    /// and take 1/2, 1/6, 1/12 and so on of the risk, which never add up to all of it. `row` says whose it is.
    pub fn judge(&self, times: &DuelTimes, look: usize, row: &Judgement) -> (Judgement, bool) {
        let ratio = times.ratio(RISK / (self.rows * (look + 1) * (look + 2)) as f64);
        let (failing, passing) = (self.percent, 2.0 * self.percent);
        let is_sample = times.puzzles < times.selected;
        let is_bound = |is_capped: bool| is_capped && !times.is_same_search;
        let capped = |side: &str| {
            format!(
                "cannot tell, as the {side} side did not finish; raise --max-nodes or --timeout"
            )
        };
        let bounds = ratio.and_then(|ratio| ratio.bounds);
        let is_slower = bounds.is_some_and(|(low, _)| low > 1.0 + failing / 100.0);
        let is_no_slower = bounds.is_some_and(|(_, high)| high < 1.0 + passing / 100.0);
        let is_faster = bounds.is_some_and(|(_, high)| high < 1.0 / SLIGHT);
        let is_final = is_slower || is_no_slower || (ratio.is_none() && !is_sample);
        let (decision, meaning) = match ratio {
            _ if is_slower && is_bound(times.is_old_capped) => {
                (Decision::Inconclusive, capped("old"))
            }
            _ if is_slower => (Decision::Fail, format!("surely more than {failing}% slower")),
            Some(_) if is_bound(times.is_new_capped) => (Decision::Inconclusive, capped("new")),
            Some(Ratio { value, .. }) if is_faster => {
                (Decision::Pass, format!("surely faster, by about {}×", words::ratio(1.0 / value)))
            }
            _ if is_no_slower => (Decision::Pass, format!("surely not {passing}% slower")),
            None if times.puzzles == 0 && times.old_faults.is_some() => {
                (Decision::Inconclusive, "there is nothing to compare with".to_owned())
            }
            None => (Decision::Inconclusive, "a side reported no time".to_owned()),
            Some(Ratio { bounds: None, .. }) => {
                (Decision::Inconclusive, "too few puzzles to tell; raise --budget".to_owned())
            }
            Some(_) => (Decision::Inconclusive, "too uncertain to tell; raise --budget".to_owned()),
        };
        let figures = match ratio {
            Some(Ratio { value, bounds: Some((low, high)) }) => format!(
                "new ÷ old time is {value:.3} ({low:.3} to {high:.3}, 99% bounds, {} pairs of processes): ",
                times.pairs.len()
            ),
            Some(Ratio { value, .. }) => format!("new ÷ old time is {value:.3} so far: "),
            None => String::new(),
        };
        let (timed, all) = (grouped(times.puzzles), grouped(times.selected));
        let (work, is_capped) =
            (Work::of(times.nodes, times.guesses), times.is_old_capped || times.is_new_capped);
        let why = work.zip(ratio).filter(|_| (is_slower || is_faster) && !is_bound(is_capped));
        let why =
            why.map(|(work, time)| work.reason_for(time.value) + ". The ").unwrap_or_default();
        let mut reason = format!("{why}{figures}{meaning}; timed {timed} of {all} puzzles");
        if is_capped {
            reason += "; some were capped, so this is not the time to finish them";
        }
        if let Some((count, first)) = &times.old_faults {
            let puzzles = counted(*count, "more puzzle");
            reason += &format!(
                "; left out {puzzles} that the old side did not get right, such as {first}"
            );
        }
        (Judgement { decision, reason, ratio, work, ..row.clone() }, is_final)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::analysis::Measure;
    use solver::samples::rng;

    /// Each puzzle takes the old side 1 and the new side its `ratios`. Processes differ by `noise`.
    fn judged(ratios: &[f64], selected: u64, noise: f64, rows: usize) -> Judgement {
        let blocks: Vec<_> = ratios.iter().map(|&new| SideTimes { old: 1.0, new }).collect();
        let first: SideTimes = blocks.iter().copied().sum();
        let pair = |pair: i32| {
            let new = first.new * (noise * f64::from(pair % 3 - 1)).exp();
            Retiming { first, again: SideTimes { new, ..first } }
        };
        let (puzzles, pairs) = (ratios.len() as u64, (0..12).map(pair).collect());
        let times = DuelTimes { puzzles, selected, blocks, pairs, ..DuelTimes::default() };
        Threshold { percent: 5.0, rows }.judge(&times, 0, &Judgement::new("", "", Measure::Time)).0
    }

    #[test]
    fn only_a_sure_slowdown_fails() {
        let decision = |ratio, noise, rows| judged(&[ratio], 1, noise, rows).decision;
        assert_eq!(decision(1.0, 0.02, 1), Decision::Pass);
        assert_eq!(decision(0.5, 0.3, 1), Decision::Pass);
        assert_eq!(decision(1.1, 0.02, 1), Decision::Fail);
        assert_eq!(decision(1.1, 0.3, 1), Decision::Inconclusive);
        assert_eq!(decision(1.1, 0.06, 1), Decision::Fail);
        assert_eq!(decision(1.1, 0.06, 50), Decision::Inconclusive);
    }

    #[test]
    fn a_speed_up_is_worded_as_one() {
        assert!(judged(&[0.83], 1, 0.01, 1).reason.contains("surely faster, by about 1.20×"));
        assert!(judged(&[0.99], 1, 0.001, 1).reason.contains("surely not 10% slower"));
    }

    #[test]
    fn short_passes_cannot_hide_a_cost_that_the_long_one_showed() {
        let [even, paused] = [1.0, 5.0].map(|new| SideTimes { old: 1.0, new });
        let (blocks, pairs) =
            (vec![even, even, even, paused], vec![Retiming { first: even, again: even }; 4]);
        let times = DuelTimes {
            puzzles: 40,
            selected: 40,
            blocks,
            pairs,
            parts: 4,
            ..DuelTimes::default()
        };
        let (row, is_final) = Threshold { percent: 5.0, rows: 1 }.judge(
            &times,
            0,
            &Judgement::new("", "", Measure::Time),
        );
        assert_eq!(
            (row.decision, row.ratio.unwrap().value, is_final),
            (Decision::Inconclusive, 2.0, false)
        );
    }

    #[test]
    fn a_small_sample_that_shows_no_difference_does_not_pass() {
        assert_eq!(judged(&[1.0; 30], 1000, 0.0, 1).decision, Decision::Inconclusive);
        assert_eq!(judged(&[1.0; 30], 30, 0.0, 1).decision, Decision::Pass);
        assert_eq!(judged(&[1.0; 100], 1000, 0.0, 1).decision, Decision::Pass);
    }

    #[test]
    fn the_bounds_of_a_sample_cover_the_ratio_of_the_whole_dataset() {
        let mut ratios: Vec<f64> = (0..210).map(|at| if at % 3 == 0 { 3.0 } else { 1.0 }).collect();
        for timed in [30, 60, 180] {
            let mut covers = |seed: u64| {
                rng(seed).shuffle(&mut ratios);
                let (low, high) =
                    judged(&ratios[..timed], 210, 0.0, 1).ratio.unwrap().bounds.unwrap();
                assert!(high / low < 2.2);
                (low..high).contains(&(5.0 / 3.0))
            };
            assert!((0..500).filter(|&seed| covers(seed)).count() >= 490, "{timed} puzzles");
        }
    }
}
