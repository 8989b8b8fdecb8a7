//! Did it get slower? Counts carry from run to run. Times do so only relative to a solver
//! that did not change.

use super::{Factor, Metric, speed_up};
use crate::record::{Dataset, Run, Summary};

/// Separate runs differ by a few percent more than their intervals show.
const NOTICEABLE: f64 = 1.05;
/// To say that a solver is no slower, the intervals must rule out this much.
const RULED_OUT: f64 = 1.25;

/// Complete runs of one plan, in the order that they were started.
pub struct History<'a> {
    /// Each with the name that the user gave it by.
    pub runs: Vec<(&'a str, &'a Run)>,
    /// A built-in variant whose counts never changed, so that any change against it is the other's.
    steady: Option<usize>,
}

/// One variant, with a point for each run.
pub struct Series<'a> {
    pub name: &'a str,
    pub is_reference: bool,
    /// What `Point::count` counts: nodes, or else guesses.
    pub unit: Metric,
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

/// The run and the variant that a point is of.
type Source<'a> = (&'a Run, usize);

fn counts_nodes((run, variant): Source) -> bool {
    run.summaries_by(variant).any(|summary| summary.nodes().is_some())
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
        if !runs[0].1.complete || runs.iter().any(|(_, run)| work(run) != first) {
            return None;
        }
        let (history, plan) = (Self { runs: runs.clone(), steady: None }, &runs[0].1.plan);
        let mut candidates = std::iter::once(plan.reference()).chain(0..plan.variants.len());
        Some(Self { steady: candidates.find(|&variant| history.is_steady(variant)), ..history })
    }

    fn is_steady(&self, variant: usize) -> bool {
        let first = &self.runs[0].1.plan.variants[variant];
        let is_same = |(_, run): &(&str, &Run)| run.plan.variants[variant].spec == first.spec;
        let is_built_in =
            first.launch.is_none() && (first.model().is_some() || first.engine().is_some());
        is_built_in
            && self.runs.iter().all(is_same)
            && self
                .series_of(variant)
                .points
                .iter()
                .all(|point| !point.has_changed && !point.has_faults)
    }

    /// If not, a change in relative time may be that of either solver.
    pub fn has_steady_reference(&self) -> bool {
        self.steady.is_some()
    }

    fn reference_position(&self) -> usize {
        self.steady.unwrap_or(self.runs[0].1.plan.reference())
    }

    pub fn reference(&self) -> &'a str {
        &self.runs[0].1.plan.variants[self.reference_position()].name
    }

    pub fn series(&self) -> Vec<Series<'a>> {
        (0..self.runs[0].1.plan.variants.len()).map(|variant| self.series_of(variant)).collect()
    }

    fn series_of(&self, variant: usize) -> Series<'a> {
        let name = &self.runs[0].1.plan.variants[variant].name;
        let sources = Vec::from_iter(self.runs.iter().map(|&(_, run)| (run, variant)));
        let has_nodes = sources.iter().any(|&source| counts_nodes(source));
        let reference = self.reference_position();
        Series {
            is_reference: variant == reference,
            ..Series::new(name, &sources, reference, has_nodes)
        }
    }
}

impl<'a> Series<'a> {
    fn new(name: &'a str, sources: &[Source], reference: usize, has_nodes: bool) -> Self {
        let figures = |s: Summary| (s.nodes(), s.guesses(), s.tally.statuses, s.tally.solutions);
        let counts =
            |(run, variant): Source| Vec::from_iter(run.summaries_by(variant).map(figures));
        let count = |summary: Summary| if has_nodes { summary.nodes() } else { summary.guesses() };
        let add = |sum: u64, summary: Summary| Some(sum.saturating_add(count(summary)?));
        let point = |(at, &(run, variant)): (usize, &Source)| Point {
            count: run.summaries_by(variant).try_fold(0, add),
            has_changed: at > 0 && counts(sources[at]) != counts(sources[at - 1]),
            has_faults: run.is_faulty(variant),
            relative_time: speed_up(run, &run.measured(), variant, reference),
        };
        let points = sources.iter().enumerate().map(point).collect();
        let unit = if has_nodes { Metric::Nodes } else { Metric::Guesses };
        Self { name, is_reference: false, unit, points }
    }

    /// The revisions of one run, each against the first, with their times on these datasets. They were measured side by side.
    pub fn of_revisions(run: &'a Run, datasets: &[&Dataset]) -> Option<Self> {
        let revisions = Some(&run.plan.revisions).filter(|revisions| revisions.len() > 1)?;
        let sources = Vec::from_iter(revisions.iter().map(|&variant| (run, variant)));
        let mut series = Self::new("Your solver", &sources, revisions[0], counts_nodes(sources[0]));
        for (point, &variant) in series.points.iter_mut().zip(revisions) {
            point.relative_time = speed_up(run, datasets, variant, revisions[0]);
        }
        Some(series)
    }

    /// The relative time in run `to` ÷ that in run `from`, and the margin of its logarithm.
    fn change(&self, from: usize, to: usize) -> Option<(f64, f64)> {
        let time = |at: usize| {
            self.points[at]
                .relative_time
                .filter(|time| !time.in_doubt && !self.points[at].has_faults)
        };
        let (before, after) = (time(from)?, time(to)?);
        let margin = before.log?.margin(0.025)?.hypot(after.log?.margin(0.025)?);
        Some((after.value / before.value, margin))
    }

    /// That ratio, if the two surely differ.
    pub fn clear_change(&self, from: usize, to: usize) -> Option<f64> {
        let (change, margin) = self.change(from, to)?;
        (change.ln().abs() > margin.max(NOTICEABLE.ln())).then_some(change)
    }

    /// Whether it may have become much slower from the first run to the last, for all that they show.
    pub fn may_be_slower(&self) -> bool {
        let change = self.change(0, self.points.len() - 1);
        !self.is_reference
            && change.is_none_or(|(change, margin)| change * margin.exp() > RULED_OUT)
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
