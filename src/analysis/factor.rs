//! A factor is total cost without a change ÷ total cost with it: above 1, the change pays.

use std::fmt;

use crate::record::{Dataset, GROUPS, Pair, Run, Score, Summary, Tally};
use crate::solver::Timing;
use crate::stats::{Estimate, jackknife};
use crate::words::rounded;

/// With fewer groups than this, there is no interval.
const FEWEST_GROUPS: usize = 5;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Metric {
    Nodes,
    Time,
}

impl Metric {
    pub const ALL: [Self; 2] = [Self::Nodes, Self::Time];

    pub fn name(self) -> &'static str {
        match self {
            Self::Nodes => "nodes",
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
}

impl Contrast {
    pub fn between(from: usize, to: usize) -> Self {
        Self { terms: vec![(from, 1.0), (to, -1.0)] }
    }

    /// `None` if a variant has no figure for some puzzle, so that the totals cannot be compared.
    pub fn factor(&self, run: &Run, dataset: &Dataset, metric: Metric) -> Option<Factor> {
        let by_batch = self
            .terms
            .iter()
            .any(|&(at, _)| run.plan.variants[at].abilities.timing != Timing::Each);
        let mut costs = Vec::new();
        let mut capped = [0, 0];
        for &(at, power) in &self.terms {
            let tally: &Tally = &dataset.results.variants[at];
            let (count, total, groups) = match metric {
                Metric::Nodes => (tally.nodes.count, tally.nodes.total, &tally.nodes_by_group),
                Metric::Time if by_batch => {
                    (tally.time.count, tally.time.total, tally.time_by_whole_turns())
                }
                Metric::Time => (tally.time.count, tally.time.total, &tally.time_by_block),
            };
            if count != dataset.results.puzzles || total == 0 {
                return None;
            }
            costs.push((power, total, groups));
            capped[usize::from(power < 0.0)] += tally.cut_short();
        }
        let part = |groups: &Vec<u64>, group: usize| groups.get(group).copied().unwrap_or(0);
        let log_without = |group: usize| -> f64 {
            let logs = costs.iter().map(|&(power, total, groups)| {
                power * (total.saturating_sub(part(groups, group)) as f64).ln()
            });
            logs.sum()
        };
        let used = (0..GROUPS).filter(|&group| costs.iter().any(|cost| part(cost.2, group) > 0));
        let leaving_out: Vec<f64> = used.map(log_without).collect();
        let whole = log_without(GROUPS);
        // Batches can be many where all are isomorphs of a few puzzles. Blocks cannot.
        let blocks = &dataset.results.variants[self.terms.first()?.0].time_by_block;
        let has_blocks = blocks.iter().filter(|&&time| time > 0).count() >= FEWEST_GROUPS;
        let has_samples =
            leaving_out.len() >= FEWEST_GROUPS && (has_blocks || metric == Metric::Nodes);
        let log = has_samples.then(|| jackknife(whole, &leaving_out));
        Some(Factor { value: whole.exp(), log, capped_from: capped[0], capped_to: capped[1] })
    }
}

impl Factor {
    /// The 95% interval.
    pub fn interval(&self) -> Option<(f64, f64)> {
        self.log?.bounds(0.025).map(|(low, high)| (low.exp(), high.exp()))
    }

    /// What a cap or time-out makes of it: a lower bound, an upper bound, or no bound at all.
    pub fn mark(&self) -> &'static str {
        match (self.capped_from > 0, self.capped_to > 0) {
            (false, false) => "",
            (true, false) => "≥",
            (false, true) => "≤",
            (true, true) => "?",
        }
    }

    pub fn surely_pays(&self) -> bool {
        self.capped_to == 0 && self.interval().is_some_and(|(low, _)| low > 1.0)
    }

    pub fn surely_costs(&self) -> bool {
        self.capped_from == 0 && self.interval().is_some_and(|(_, high)| high < 1.0)
    }
}

/// `≥2.31×`, and with `{:#}`, `≥2.31× (2.10–2.54)`.
impl fmt::Display for Factor {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}{}×", self.mark(), rounded(self.value))?;
        match self.interval().filter(|_| f.alternate()) {
            Some((low, high)) => write!(f, " ({}–{})", rounded(low), rounded(high)),
            None => Ok(()),
        }
    }
}

/// The 95% interval of a variant's mean time for a puzzle, in nanoseconds.
pub fn time_interval(summary: &Summary) -> Option<(f64, f64)> {
    let (time, puzzles) = (&summary.tally.time, &summary.dataset.results.puzzles_by_block);
    if time.count != summary.puzzles() || puzzles.iter().sum::<u64>() != time.count {
        return None;
    }
    let log_without = |(&puzzles, &ns): (&u64, &u64)| {
        (time.total.saturating_sub(ns) as f64 / (time.count - puzzles) as f64).ln()
    };
    let groups =
        puzzles.iter().zip(&summary.tally.time_by_block).filter(|&(&puzzles, _)| puzzles > 0);
    let leaving_out: Vec<f64> = groups.map(log_without).collect();
    let log =
        (leaving_out.len() >= FEWEST_GROUPS).then_some(jackknife(time.mean()?.ln(), &leaving_out));
    log?.bounds(0.025).map(|(low, high)| (low.exp(), high.exp()))
}

/// What one change bought on one dataset.
pub struct Payoff<'a> {
    pub pair: &'a Pair,
    pub nodes: Option<Factor>,
    pub time: Option<Factor>,
    /// Wins, ties and losses in nodes, if both sides count them.
    pub score: Option<Score>,
}

pub fn payoffs<'a>(run: &'a Run, dataset: &'a Dataset) -> impl Iterator<Item = Payoff<'a>> {
    run.plan.pairs.iter().zip(&dataset.results.pairs).map(move |(pair, &score)| {
        let contrast = Contrast::between(pair.from, pair.to);
        let [nodes, time] = Metric::ALL.map(|metric| contrast.factor(run, dataset, metric));
        Payoff { pair, nodes, time, score: Some(score).filter(|&score| score != Score::default()) }
    })
}
