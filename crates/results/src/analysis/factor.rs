//! A factor is total cost without a change ÷ total cost with it: above 1, the change pays.

use std::borrow::Cow;

use super::is_in_doubt;
use crate::record::{BINS, Calls, Dataset, Run, Summary, Tally, Timing, Unfinished};
use crate::stats::{Estimate, jackknife};

/// With fewer bins than this, there is no interval.
const MIN_BINS: usize = 5;
const MANY_DATASETS: usize = 12;
/// A smaller factor can come from the layout of code alone, which no interval sees.
pub(super) const SLIGHT: f64 = 1.03;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Metric {
    Nodes,
    Guesses,
    Time,
}

impl Metric {
    /// The count that a run's gains are given in, and time. A user's solver may count only guesses.
    pub fn of(run: &Run) -> [Self; 2] {
        let counts_guesses =
            |dataset: &Dataset| !dataset.results.variants[0].guesses_by_bin.is_empty();
        let has_guesses = run.plan.varies_own_solver() && run.datasets.iter().any(counts_guesses);
        [if has_guesses { Self::Guesses } else { Self::Nodes }, Self::Time]
    }

    /// Nodes, unless one of these solvers counts only guesses.
    pub fn count_of<'a>(summaries: impl IntoIterator<Item = Summary<'a>>) -> Self {
        let lacks_nodes = |summary: Summary| {
            summary.nodes().is_none() && summary.guesses().is_some_and(|guesses| guesses > 0)
        };
        if summaries.into_iter().any(lacks_nodes) { Self::Guesses } else { Self::Nodes }
    }

    /// For a puzzle.
    pub fn mean(self, summary: &Summary) -> Option<f64> {
        match self {
            Self::Nodes => summary.tally.nodes.mean(),
            Self::Guesses => Some(summary.guesses()? as f64 / summary.puzzles().max(1) as f64),
            Self::Time => summary.tally.time.mean(),
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Nodes => "nodes",
            Self::Guesses => "guesses",
            Self::Time => "time",
        }
    }
}

/// A product of powers of variants' totals. Every method of crediting a change is one.
#[derive(Clone, Debug, Default)]
pub struct Contrast {
    /// A variant's position and its power: positive for the side without the change.
    pub terms: Vec<(usize, f64)>,
}

#[derive(Clone, Copy, Debug)]
pub struct Factor {
    pub value: f64,
    /// Its logarithm, if there was enough data to tell the variance.
    pub log: Option<Estimate>,
    /// Puzzles on each side that were capped or timed out.
    pub capped_from: u64,
    pub capped_to: u64,
    /// Whether interference may be a noticeable part of a time in it.
    pub in_doubt: bool,
}

/// How many times faster `to` is than `from`, over these datasets.
pub fn speed_up(run: &Run, datasets: &[&Dataset], from: usize, to: usize) -> Option<Factor> {
    Contrast::between(from, to).over(run, datasets, Metric::Time)
}

impl Contrast {
    pub fn between(from: usize, to: usize) -> Self {
        Self { terms: vec![(from, 1.0), (to, -1.0)] }
    }

    /// The geometric mean of several steps, each from one variant to another.
    pub fn mean_of(steps: &[(usize, usize)]) -> Self {
        let weight = 1.0 / steps.len() as f64;
        Self {
            terms: steps.iter().flat_map(|&(from, to)| [(from, weight), (to, -weight)]).collect(),
        }
    }

    /// `None` if a variant has no figure for some puzzle, so that the totals cannot be compared.
    pub fn factor(&self, run: &Run, dataset: &Dataset, metric: Metric) -> Option<Factor> {
        self.factor_without(run, dataset, metric, &Unfinished::default())
    }

    /// On all puzzles but those `left_out`.
    pub fn factor_without(
        &self,
        run: &Run,
        dataset: &Dataset,
        metric: Metric,
        left_out: &Unfinished,
    ) -> Option<Factor> {
        let by_batch = self
            .terms
            .iter()
            .any(|&(at, _)| run.plan.variants[at].abilities.timing != Timing::Each);
        let mut costs = Vec::new();
        let mut capped = [0, 0];
        for &(at, power) in &self.terms {
            let tally: &Tally = &dataset.results.variants[at];
            let (count, mut total, bins) = match metric {
                Metric::Nodes => (tally.nodes.count, tally.nodes.total, &tally.nodes_by_bin),
                Metric::Guesses => {
                    (tally.guesses_fingerprint.puzzles, tally.guesses?, &tally.guesses_by_bin)
                }
                Metric::Time if by_batch => {
                    (tally.time.count, tally.time.total, tally.time_by_whole_turns())
                }
                Metric::Time => (tally.time.count, tally.time.total, &tally.time_by_block),
            };
            let mut bins = Cow::Borrowed(&bins[..]);
            let spared = left_out.costs.get(&at);
            if let Some(cost) = spared.filter(|_| metric != Metric::Time) {
                (total, bins) = (total.saturating_sub(cost.count), Cow::default());
            } else if let Some(cost) = spared {
                for (bin, &ns) in bins.to_mut().iter_mut().zip(&cost.time_by_block) {
                    (total, *bin) = (total.saturating_sub(ns), bin.saturating_sub(ns));
                }
            }
            if count != dataset.results.puzzles || total == 0 {
                return None;
            }
            costs.push((power, total, bins));
            capped[usize::from(power < 0.0)] +=
                tally.cut_short().saturating_sub(spared.map_or(0, |cost| cost.cut_short));
        }
        let part = |bins: &[u64], bin: usize| bins.get(bin).copied().unwrap_or(0);
        let log_without = |bin: usize| -> f64 {
            let logs = costs.iter().map(|&(power, total, ref bins)| {
                power * (total.saturating_sub(part(bins, bin)) as f64).ln()
            });
            logs.sum()
        };
        let used = (0..BINS).filter(|&bin| costs.iter().any(|cost| part(&cost.2, bin) > 0));
        let leaving_out: Vec<f64> = used.map(log_without).collect();
        let whole = log_without(BINS);
        // The blocks must be enough too, since many batches can hold isomorphs of just a few puzzles.
        let blocks = &dataset.results.variants[self.terms.first()?.0].time_by_block;
        let has_blocks = blocks.iter().filter(|&&time| time > 0).count() >= MIN_BINS;
        let has_samples = leaving_out.len() >= MIN_BINS && (has_blocks || metric != Metric::Time);
        let mut log = has_samples.then(|| jackknife(whole, &leaving_out));
        for &(at, power) in self.terms.iter().filter(|_| metric == Metric::Time) {
            log = with_noise_of_calls(log, &dataset.results.variants[at], power);
        }
        let is_doubtful = |&(at, _): &(usize, f64)| is_in_doubt(&run.summary(dataset, at));
        let in_doubt = metric == Metric::Time && self.terms.iter().any(is_doubtful);
        let [capped_from, capped_to] = capped;
        Some(Factor { value: whole.exp(), log, capped_from, capped_to, in_doubt })
    }

    pub fn over(&self, run: &Run, datasets: &[&Dataset], metric: Metric) -> Option<Factor> {
        Factor::geometric_mean(datasets.iter().map(|dataset| self.factor(run, dataset, metric)))
    }
}

/// What a cap or a time-out makes of a factor.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Bound {
    Exact,
    AtLeast,
    AtMost,
    /// Both sides were cut short.
    Unknown,
}

impl Factor {
    /// Over several datasets, each of which counts the same. `None` if any has no factor.
    pub fn geometric_mean(each: impl IntoIterator<Item = Option<Self>>) -> Option<Self> {
        let each: Vec<Self> = each.into_iter().collect::<Option<_>>()?;
        let logs: Vec<f64> = each.iter().map(|factor| factor.value.ln()).collect();
        let estimates: Option<Vec<Estimate>> = each.iter().map(|factor| factor.log).collect();
        let spread = Estimate::mean_of(&logs);
        // Datasets that are too small for intervals of their own are the samples, if they are many.
        let log = estimates.map(|estimates| Estimate::average(&estimates));
        (!each.is_empty()).then(|| Self {
            value: spread.value.exp(),
            log: log.or((each.len() >= MANY_DATASETS).then_some(spread)),
            capped_from: each.iter().map(|factor| factor.capped_from).sum(),
            capped_to: each.iter().map(|factor| factor.capped_to).sum(),
            in_doubt: each.iter().any(|factor| factor.in_doubt),
        })
    }

    /// The factor of the opposite change.
    pub fn inverse(self) -> Self {
        let log = self.log.map(|log| Estimate { value: -log.value, ..log });
        let (capped_from, capped_to) = (self.capped_to, self.capped_from);
        Self { value: 1.0 / self.value, log, capped_from, capped_to, ..self }
    }

    /// The 95% interval.
    pub fn interval(&self) -> Option<(f64, f64)> {
        let (centre, margin) = (self.log?.value, self.log?.margin(0.025)?);
        Some(((centre - margin).exp(), (centre + margin).exp()))
    }

    /// The interval, unless searches were cut short.
    pub fn exact_interval(&self) -> Option<(f64, f64)> {
        self.interval().filter(|_| self.bound() == Bound::Exact)
    }

    pub fn bound(&self) -> Bound {
        match (self.capped_from > 0, self.capped_to > 0) {
            (false, false) => Bound::Exact,
            (true, false) => Bound::AtLeast,
            (false, true) => Bound::AtMost,
            (true, true) => Bound::Unknown,
        }
    }

    pub fn is_slight(&self) -> bool {
        self.value.ln().abs() < SLIGHT.ln()
    }

    /// For a gap of 1 or more: whether it is slight, or may be none.
    pub fn is_close(&self) -> bool {
        self.is_slight() || self.interval().is_some_and(|(low, _)| low <= 1.0)
    }

    pub fn surely_pays(&self) -> bool {
        self.capped_to == 0 && self.interval().is_some_and(|(low, _)| low > 1.0)
    }

    pub fn surely_costs(&self) -> bool {
        self.inverse().surely_pays()
    }
}

/// A variant's mean nanoseconds for a puzzle, as the value of a factor.
pub fn mean_time(summary: &Summary) -> Option<Factor> {
    Some(Factor {
        value: summary.tally.time.mean()?.max(1.0),
        log: log_of_mean_time(summary),
        capped_from: summary.cut_short(),
        capped_to: 0,
        in_doubt: is_in_doubt(summary),
    })
}

fn log_of_mean_time(summary: &Summary) -> Option<Estimate> {
    let (time, puzzles) = (&summary.tally.time, &summary.dataset.results.puzzles_by_block);
    if time.count != summary.puzzles() || puzzles.iter().sum::<u64>() != time.count {
        return None;
    }
    let log_without = |(&puzzles, &ns): (&u64, &u64)| {
        (time.total.saturating_sub(ns) as f64 / (time.count - puzzles) as f64).ln()
    };
    let bins =
        puzzles.iter().zip(&summary.tally.time_by_block).filter(|&(&puzzles, _)| puzzles > 0);
    let leaving_out: Vec<f64> = bins.map(log_without).collect();
    let log = (leaving_out.len() >= MIN_BINS).then_some(jackknife(time.mean()?.ln(), &leaving_out));
    with_noise_of_calls(log, summary.tally, 1.0)
}

/// The noise of a call is in all its blocks alike, so only repeated calls show it.
fn with_noise_of_calls(log: Option<Estimate>, tally: &Tally, power: f64) -> Option<Estimate> {
    let Some(Calls { repeated_ns, single_ns }) = &tally.calls else { return log };
    let logs = Vec::from_iter(repeated_ns.iter().map(|&ns| power * (ns.max(1) as f64).ln()));
    let mean = Some(Estimate::mean_of(&logs)).filter(|_| logs.len() > 1)?;
    // A call that was made once varies more than a mean of several.
    let variance = mean.variance * if *single_ns > 0 { logs.len() as f64 } else { 1.0 };
    Some(Estimate::sum(&[log?, Estimate { value: 0.0, variance, ..mean }]))
}
