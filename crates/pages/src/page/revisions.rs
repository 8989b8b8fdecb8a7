//! Did it get slower, among revisions that one run measured side by side?

use corpus::words::{grouped, listed, ratio, some_of};
use results::analysis::Series;
use results::record::Run;

use super::Medium;
use crate::chart;
use crate::document::{Element, Table};
use crate::phrases::{self, SPEED};

pub fn section(run: &Run, medium: Medium) -> Vec<Element> {
    let Some(series) = Series::of_revisions(run) else { return Vec::new() };
    let names: Vec<String> =
        run.plan.revisions.iter().map(|&at| run.plan.variants[at].name.clone()).collect();
    let mut elements = vec![
        Element::Heading("Did it get slower?".into()),
        Element::Answer(answer(&series, &names)),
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
        vec![name.clone(), speed, point.count.map(grouped).unwrap_or_default()]
    });
    let against = format!("against {} (95% interval)", names[0]);
    elements
        .push(Element::Table(Table::new(&["revision", &against, series.unit], 2, rows).trimmed()));
    elements
}

fn answer(series: &Series, names: &[String]) -> String {
    let last = names.len() - 1;
    let faulty = series.points.iter().zip(names).filter(|(point, _)| point.has_faults);
    let faulty = listed(some_of(faulty.map(|(_, name)| name.clone()), 3));
    let span = format!("from {} to {}", names[0], names[last]);
    let rise = series
        .largest_rise()
        .filter(|_| last > 1)
        .map(|at| format!(" The largest rise is at {}.", names[at]));
    let times = match series.clear_change(0, last) {
        _ if series.points[0].has_faults || series.points[last].has_faults => {
            "Cannot tell.".to_owned()
        }
        Some(change) if change > 1.0 => {
            format!("Yes: {span}, it became {}× slower.", ratio(change))
        }
        Some(change) => format!("No: {span}, it became {}× faster.", ratio(1.0 / change)),
        None if series.may_be_slower() => {
            format!("Cannot tell: {span}, the times are in doubt, or too uncertain.")
        }
        None => format!("No: {span}, its time did not clearly change."),
    };
    let faults = if faulty.is_empty() {
        faulty
    } else {
        format!(" There are wrong answers or failures at {faulty}.")
    };
    format!("{times}{}{faults}", rise.unwrap_or_default())
}
