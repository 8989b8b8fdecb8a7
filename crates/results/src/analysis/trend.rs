//! Did it get slower? Counts carry from run to run. Times do so only relative to the reference.

use super::{Contrast, Factor, Metric};
use crate::record::{Run, Summary};

/// Separate runs differ by a few percent more than their intervals show.
const NOTICEABLE: f64 = 1.05;

/// Complete runs of one plan, in the order that they were started.
pub struct History<'a> {
    /// Each with the name that the user gave it by.
    pub runs: Vec<(&'a str, &'a Run)>,
}

/// One variant, with a point for each run.
pub struct Series<'a> {
    pub name: &'a str,
    pub is_reference: bool,
    /// What `Point::count` counts: nodes, or else guesses.
    pub unit: &'static str,
    pub points: Vec<Point>,
}

pub struct Point {
    /// Over all datasets.
    pub count: Option<u64>,
    /// Whether any count on any dataset differs from the run before.
    pub has_changed: bool,
    pub has_faults: bool,
    /// Its time ÷ the reference's, as a geometric mean over the datasets.
    pub relative_time: Option<Factor>,
}

impl<'a> History<'a> {
    /// `None` unless the runs gave solvers of the same names the same work.
    pub fn of(runs: &[(&'a str, &'a Run)]) -> Option<Self> {
        let work = |run: &'a Run| {
            let settings = &run.plan.settings;
            let variants: Vec<_> = run.plan.variants.iter().map(|variant| &variant.name).collect();
            let datasets: Vec<_> =
                run.datasets.iter().map(|each| (&each.name, each.contents)).collect();
            let limits = (settings.max_solutions, settings.max_nodes, settings.selection);
            (run.complete, limits, variants, run.plan.reference(), datasets)
        };
        let first = work(runs.first()?.1);
        let mut runs = runs.to_vec();
        runs.sort_by_key(|(_, run)| run.started);
        (runs[0].1.complete && runs.iter().all(|(_, run)| work(run) == first))
            .then_some(Self { runs })
    }

    pub fn reference(&self) -> &'a str {
        let plan = &self.runs[0].1.plan;
        &plan.variants[plan.reference()].name
    }

    pub fn series(&self) -> Vec<Series<'a>> {
        (0..self.runs[0].1.plan.variants.len()).map(|variant| self.series_of(variant)).collect()
    }

    fn series_of(&self, variant: usize) -> Series<'a> {
        let summaries =
            |run: &'a Run| run.datasets.iter().map(move |dataset| run.summary(dataset, variant));
        let counts = |s: Summary| (s.nodes(), s.guesses(), s.tally.statuses, s.tally.solutions);
        let has_nodes =
            self.runs.iter().any(|(_, run)| summaries(run).any(|s| s.nodes().is_some()));
        let count = |summary: Summary| if has_nodes { summary.nodes() } else { summary.guesses() };
        let plan = &self.runs[0].1.plan;
        let point = |(at, &(_, run)): (usize, &(&str, &'a Run))| Point {
            count: summaries(run)
                .map(count)
                .try_fold(0u64, |sum, count| Some(sum.saturating_add(count?))),
            has_changed: at > 0
                && !summaries(run).map(counts).eq(summaries(self.runs[at - 1].1).map(counts)),
            has_faults: summaries(run).any(|summary| summary.faults() > 0),
            relative_time: Contrast::between(variant, plan.reference()).over(
                run,
                &run.measured(),
                Metric::Time,
            ),
        };
        Series {
            name: &plan.variants[variant].name,
            is_reference: variant == plan.reference(),
            unit: if has_nodes { "nodes" } else { "guesses" },
            points: self.runs.iter().enumerate().map(point).collect(),
        }
    }
}

impl Series<'_> {
    /// The relative time in run `to` ÷ that in run `from`, if the two surely differ.
    pub fn clear_change(&self, from: usize, to: usize) -> Option<f64> {
        let (before, after) = (self.points[from].relative_time?, self.points[to].relative_time?);
        let change = after.value / before.value;
        let margin = before.log?.margin(0.025)?.hypot(after.log?.margin(0.025)?);
        (change.ln().abs() > margin.max(NOTICEABLE.ln())).then_some(change)
    }

    /// The run in which its time rose most, if it surely rose.
    pub fn largest_rise(&self) -> Option<usize> {
        let steps =
            (1..self.points.len()).filter_map(|at| Some((at, self.clear_change(at - 1, at)?)));
        steps
            .filter(|&(_, change)| change > 1.0)
            .max_by(|a, b| a.1.total_cmp(&b.1))
            .map(|(at, _)| at)
    }
}
