//! Did it get slower, among revisions that one run measured side by side?

use messages::words::{grouped, listed, ratio, some_of};
use results::analysis::{Payoff, Series, Work};
use results::record::{Dataset, Run};

use super::Medium;
use crate::chart;
use crate::document::{Element, Table};
use crate::phrases::{self, COUNT, SPEED};

/// Among many datasets, one may show a smaller loss by the luck of its processes.
const LOSS_ON_ONE_DATASET: f64 = 1.1;

pub fn section(run: &Run, medium: Medium) -> Vec<Element> {
    let Some(series) = Series::of_revisions(run, &run.measured()) else { return Vec::new() };
    let names: Vec<String> =
        run.plan.revisions.iter().map(|&at| run.plan.variants[at].name.clone()).collect();
    let revisions = &run.plan.revisions;
    let count = series.unit;
    let gain = |from: usize, to: usize| Payoff::between(run, revisions[from], revisions[to], count);
    let gains = Vec::from_iter((0..revisions.len()).map(|to| gain(0, to)));
    let mut elements = vec![
        Element::Heading("Did it get slower?".into()),
        Element::Answer(answer(run, &series, &names, |from, to| gain(from, to).work(count))),
    ];
    if let Medium::Page(prefix) = medium {
        let chart = chart::trend(&series, &names, &names[0])
            .map(|chart| chart.saved_as(&format!("{prefix}00"), "revisions"));
        elements.push(Element::Charts(Vec::from_iter(chart)));
    }
    let rows = series.points.iter().zip(&names).enumerate().map(|(at, (point, name))| {
        let speed = match point.relative_time {
            _ if point.has_faults => "wrong or failed".to_owned(),
            Some(time) if at > 0 => {
                phrases::with_interval(phrases::brief(time.inverse(), SPEED), time)
            }
            _ => String::new(),
        };
        let steps = gains[at].nodes.filter(|_| at > 0 && !point.has_faults);
        vec![
            name.clone(),
            speed,
            steps.map(|steps| phrases::brief(steps, COUNT)).unwrap_or_default(),
            series
                .clear_change(0, at)
                .map(|_| phrases::cost_of_each(&gains[at]))
                .unwrap_or_default(),
            point.count.map(grouped).unwrap_or_default(),
        ]
    });
    let against = format!("against {} (95% interval)", names[0]);
    let total = format!("{} in all", count.name());
    let header = ["revision", &against, count.name(), phrases::each(count), &total];
    elements.push(Element::Table(Table::new(&header, 2, rows).trimmed()));
    if run.measured().len() > 1 {
        elements.push(Element::Text("Each ratio is a geometric mean over the datasets, so it may differ from that of the totals.".into()));
    }
    elements
}

fn answer(
    run: &Run,
    series: &Series,
    names: &[String],
    work: impl Fn(usize, usize) -> Option<Work>,
) -> String {
    let last = names.len() - 1;
    let faulty = series.points.iter().zip(names).filter(|(point, _)| point.has_faults);
    let faulty = listed(some_of(faulty.map(|(_, name)| name.clone()), 3));
    let span = format!("from {} to {}", names[0], names[last]);
    let rise = series.largest_rise().filter(|_| last > 1).map(|at| {
        let reason = series.clear_change(at - 1, at).zip(work(at - 1, at)).map(|(change, work)| {
            format!(" There it became {}.", phrases::change_with_reason(change, Some(work)))
        });
        format!(" The largest rise is at {}.{}", names[at], reason.unwrap_or_default())
    });
    let (word, overall) = match series.clear_change(0, last) {
        _ if series.points[0].has_faults || series.points[last].has_faults => {
            ("Cannot tell", String::new())
        }
        Some(change) => {
            let change_and_reason = phrases::change_with_reason(change, work(0, last));
            (if change > 1.0 { "Yes" } else { "No" }, format!("it became {change_and_reason}"))
        }
        None if series.may_be_slower() => {
            ("Cannot tell", "the times are in doubt, or too uncertain".to_owned())
        }
        None => ("No", "its time did not clearly change".to_owned()),
    };
    let over_all = if run.measured().len() > 1 { ", on average over the datasets" } else { "" };
    let slower = listed(some_of(slower_datasets(run), 3));
    let times = match &run.plan.duel {
        _ if overall.is_empty() => format!("{word}."),
        Some(verdict) => format!(
            "The duel's verdict, which verdict.md has in full: {verdict} In a further run {span}{over_all}, {overall}."
        ),
        None if word != "Yes" && !slower.is_empty() => {
            format!("Yes: {span}, it became {slower}. On average over the datasets, {overall}.")
        }
        None => format!("{word}: {span}{over_all}, {overall}."),
    };
    let faults = if faulty.is_empty() {
        faulty
    } else {
        format!(" There are wrong answers or failures at {faulty}.")
    };
    format!("{times}{}{faults}", rise.unwrap_or_default())
}

/// A gain on one dataset must not hide a loss on another.
fn slower_datasets(run: &Run) -> impl Iterator<Item = String> {
    let slowdown = |dataset: &Dataset| {
        let series = Series::of_revisions(run, &[dataset])?;
        let change = series
            .clear_change(0, series.points.len() - 1)
            .filter(|&by| by > LOSS_ON_ONE_DATASET)?;
        Some(format!("{}× slower on {}", ratio(change), dataset.name))
    };
    run.measured().into_iter().filter_map(slowdown)
}
