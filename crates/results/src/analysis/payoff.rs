//! A change, and what it does to counts and to time.

use super::{Bound, Contrast, Factor, Metric, Work};
use crate::record::{Dataset, Run, Unfinished};

/// One gain is much larger than another if it is this many times as large, and over the other's cube.
const MUCH: f64 = 1.2;

pub struct Change {
    /// What is changed, such as `hidden singles` or `fewest candidates first`.
    pub subject: String,
    pub adds_rule: bool,
    /// If so, the subject is a name that the user chose. Those of our rules are plural.
    pub is_users: bool,
    /// Where, such as `mrv → mrv+hidden`, or the rule's word in an ablation.
    pub place: String,
    /// Where a single step starts, as it follows a figure: `when added to mrv`, or `alone`.
    pub start: String,
    /// Whether its figures are means over several steps.
    pub is_average: bool,
    /// The steps of an average. Of an ablation's, only the rule alone and the rule added to the best set.
    pub steps: Vec<Change>,
    /// On each of `Run::measured`, and over them all.
    pub payoffs: Vec<Payoff>,
    pub overall: Payoff,
}

/// What a change does to nodes, or else to guesses, and to time.
#[derive(Clone, Copy)]
pub struct Payoff {
    pub nodes: Option<Factor>,
    pub time: Option<Factor>,
    pub conclusion: Conclusion,
    /// How many puzzles it leaves out, because searches were cut short on them.
    pub left_out: u64,
}

/// Whether a change saves time.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Conclusion {
    Pays,
    Costs,
    Unclear,
    /// A rule gains on average only because it spares other, slower rules their work.
    OnlyBesideSlowerRules,
    /// A switch makes the solver wrong, or makes it fail.
    ChangesAnswers,
}

impl Change {
    pub(super) fn new(subject: &str, payoffs: Vec<Payoff>) -> Self {
        Self {
            subject: subject.to_owned(),
            adds_rule: false,
            is_users: false,
            place: String::new(),
            start: String::new(),
            is_average: false,
            steps: Vec::new(),
            overall: Payoff::over(&payoffs),
            payoffs,
        }
    }

    /// A search that loses solutions is smaller, and that is no saving.
    pub(super) fn spoil(&mut self) {
        for payoff in self.payoffs.iter_mut().chain([&mut self.overall]) {
            (payoff.nodes, payoff.conclusion) = (None, Conclusion::ChangesAnswers);
        }
    }

    /// As a step to take: `add hidden singles`.
    pub fn name(&self) -> String {
        format!("{}{}", if self.adds_rule { "add " } else { "" }, self.subject)
    }

    pub fn count(&self, conclusion: Conclusion) -> usize {
        self.payoffs.iter().filter(|payoff| payoff.conclusion == conclusion).count()
    }

    /// On one of `Run::measured`, or else over them all.
    pub fn on(&self, dataset: Option<usize>) -> Payoff {
        dataset.map_or(self.overall, |at| self.payoffs[at])
    }

    /// Its best step and its worst, if one pays and the other gains little or costs. Where only the
    /// average is that far above the worst, the change itself stands for the best.
    pub fn extremes(&self, dataset: Option<usize>) -> Option<[&Self; 2]> {
        // A lower bound does not show that a gain is small.
        let at_most = |step: &Self| step.on(dataset).time.filter(|time| time.capped_from == 0);
        let known = self.steps.iter().filter_map(|step| Some((step, at_most(step)?.value)));
        let (worst, little) = known.min_by(|a, b| a.1.total_cmp(&b.1))?;
        let costs = worst.on(dataset).conclusion == Conclusion::Costs;
        let is_far =
            |(_, gain): &(&Self, Factor)| costs || gain.value > (MUCH * little).max(little.powi(3));
        let best = Self::paying_most(&self.steps, dataset).filter(is_far);
        let (best, _) = best.or(Self::paying_most([self], dataset).filter(is_far))?;
        (self.overall.conclusion != Conclusion::ChangesAnswers).then_some([best, worst])
    }

    /// Of those that pay, the one that gains most time, and its gain.
    pub fn paying_most<'a>(
        changes: impl IntoIterator<Item = &'a Self>,
        dataset: Option<usize>,
    ) -> Option<(&'a Self, Factor)> {
        let pays = |change: &&Self| change.on(dataset).conclusion == Conclusion::Pays;
        let paying = changes.into_iter().filter(pays);
        let gains = paying.filter_map(|change| Some((change, change.on(dataset).time?)));
        gains.max_by(|a, b| a.1.value.total_cmp(&b.1.value))
    }
}

impl Payoff {
    pub fn of(run: &Run, dataset: &Dataset, contrast: &Contrast) -> Self {
        Self::without(run, dataset, contrast, &Unfinished::default())
    }

    pub(super) fn without(
        run: &Run,
        dataset: &Dataset,
        contrast: &Contrast,
        left_out: &Unfinished,
    ) -> Self {
        let [nodes, time] =
            Metric::of(run).map(|metric| contrast.factor_without(run, dataset, metric, left_out));
        Self { left_out: left_out.puzzles, ..Self::new(nodes, time) }
    }

    /// Whether it has a time, or a bound on one.
    pub fn is_known(&self) -> bool {
        self.time.is_some_and(|time| time.bound() != Bound::Unknown)
    }

    /// The cost of a node or a guess without the change ÷ that with it. `None` unless the time
    /// clearly changed, with no search cut short.
    pub fn cost_of_each(&self) -> Option<Factor> {
        let (count, time) = (self.nodes?, self.time?);
        let is_clear = matches!(self.conclusion, Conclusion::Pays | Conclusion::Costs);
        (is_clear && self.left_out == 0 && time.bound() == Bound::Exact).then_some(Factor {
            value: time.value / count.value,
            log: None,
            ..time
        })
    }

    /// The steps that explain its time, which are of `count`. `None` as for `cost_of_each`.
    pub fn work(&self, count: Metric) -> Option<Work> {
        // A mean of ratios has no totals, so these only have its ratio.
        const SCALE: f64 = 1e9;
        let gain = self.cost_of_each().and(self.nodes)?.value;
        let totals = [gain * SCALE, SCALE].map(|total| Some(total.round() as u64));
        Work::of(if count == Metric::Nodes { totals } else { [None; 2] }, totals)
    }

    /// From one variant to another, over all datasets.
    pub fn between(run: &Run, from: usize, to: usize, count: Metric) -> Self {
        let factor = |metric| Contrast::between(from, to).over(run, &run.measured(), metric);
        Self::new(factor(count), factor(Metric::Time))
    }

    pub(super) fn new(nodes: Option<Factor>, time: Option<Factor>) -> Self {
        let conclusion = match time {
            Some(time) if time.is_slight() => Conclusion::Unclear,
            Some(time) if time.surely_pays() => Conclusion::Pays,
            Some(time) if time.surely_costs() => Conclusion::Costs,
            _ => Conclusion::Unclear,
        };
        Self { nodes, time, conclusion, left_out: 0 }
    }

    pub(super) fn over(payoffs: &[Self]) -> Self {
        let nodes = Factor::geometric_mean(payoffs.iter().map(|payoff| payoff.nodes));
        let time = Factor::geometric_mean(payoffs.iter().map(|payoff| payoff.time));
        Self {
            left_out: payoffs.iter().map(|payoff| payoff.left_out).sum(),
            ..Self::new(nodes, time)
        }
    }

    /// A rule's average gain must not contradict both what it does alone and the best set.
    pub(super) fn checked(self, alone: Option<Factor>, is_in_best_set: bool) -> Self {
        let conclusion = match (self.conclusion, alone) {
            (Conclusion::Pays, _) if is_in_best_set => Conclusion::Pays,
            (Conclusion::Pays, Some(alone)) if alone.surely_pays() => Conclusion::Pays,
            (Conclusion::Pays, Some(alone)) if alone.surely_costs() => {
                Conclusion::OnlyBesideSlowerRules
            }
            // The puzzles that were left out are those on which a rule would help most.
            (Conclusion::Costs, _) if !is_in_best_set && self.left_out == 0 => Conclusion::Costs,
            _ => Conclusion::Unclear,
        };
        Self { conclusion, ..self }
    }
}
