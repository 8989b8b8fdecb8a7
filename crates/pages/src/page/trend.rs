//! Did it get slower?

use messages::words::{
    counted, grouped, listed, ratio, rounded, shortened, some_of, those_that_apply,
};
use results::analysis::{History, Series};
use results::record::Run;

use super::{Medium, provenance};
use crate::document::{Element, Table, row_of};
use crate::{chart, phrases, slug};

const MAX_VARIANTS: usize = 12;
const MAX_RUNS_IN_TERMINAL: usize = 20;

pub fn section(history: &History, medium: Medium) -> Vec<Element> {
    let (labels, mut all) = (labels(history), history.series());
    let last = labels.len() - 1;
    let answer = answer(history, &all, &labels);
    // Those that moved come first.
    all.sort_by_key(|series| {
        (
            series.clear_change(0, last).is_none(),
            !series.points.iter().any(|point| point.has_changed),
            series.is_reference,
        )
    });
    let left_out = all.split_off(all.len().min(MAX_VARIANTS)).len();
    let mut elements = vec![
        Element::Text(format!(
            "{} of one plan. {}",
            counted(labels.len() as u64, "run"),
            provenance::plan_line(history.runs[last].1)
        )),
        Element::Warnings(warnings(history, &all, &labels)),
        Element::Heading("Did it get slower?".into()),
        Element::Answer(answer),
    ];
    let first_row = match medium {
        Medium::Page(_) => {
            let charts = all.iter().enumerate().filter_map(|(at, series)| {
                Some(
                    chart::trend(series, &labels, history.reference())?
                        .saved_as(&slug(at, series.name), "trend"),
                )
            });
            elements.push(Element::Charts(charts.collect()));
            0
        }
        Medium::Terminal => labels.len().saturating_sub(MAX_RUNS_IN_TERMINAL),
    };
    let mut table = table(history, &all, &labels, medium);
    table.rows.drain(..first_row);
    elements.push(Element::Table(table));
    let mut key = format!(
        "Times are against {}, as a geometric mean over the datasets, since absolute times do not carry between \
         machines. A change is clear if it is over 5% and beyond both runs' 95% intervals.",
        history.reference()
    );
    if left_out + first_row > 0 {
        key += " The CSV files have every run and variant.";
    }
    elements.push(Element::Text(key));
    elements
}

/// Each run's tag or commit, if those tell the runs apart, and else its name.
fn labels(history: &History) -> Vec<String> {
    let own: Vec<Option<String>> =
        history.runs.iter().map(|(_, run)| provenance::version(run)).collect();
    let label = |(version, (name, _)): (&Option<String>, &(&str, &Run))| {
        let is_unique = own.iter().filter(|other| *other == version).count() == 1;
        version.clone().filter(|_| is_unique).unwrap_or_else(|| (*name).to_owned())
    };
    own.iter().zip(&history.runs).map(label).collect()
}

fn answer(history: &History, all: &[Series], labels: &[String]) -> String {
    let (last, reference) = (labels.len() - 1, history.reference());
    let moved = |is_slower: bool| {
        let those = all.iter().filter_map(|series| {
            let change =
                series.clear_change(0, last).filter(|&change| (change > 1.0) == is_slower)?;
            let rise = series.largest_rise().filter(|_| is_slower && last > 1);
            let when = rise.map(|at| format!(", mostly at {}", labels[at])).unwrap_or_default();
            let (by, word) = if is_slower { (change, "slower") } else { (1.0 / change, "faster") };
            let [was, is] = [0, last]
                .map(|at| series.points[at].relative_time.map_or(0.0, |time| time.value))
                .map(rounded);
            let (name, by) = (series.name, ratio(by));
            Some(match history.has_steady_reference() {
                true => format!("{name} became {by}× {word} (from {was} to {is} times as long as {reference}){when}"),
                false => format!("{name} and {reference} moved apart by {by}× ({name} went from {was} to {is} times as long as {reference}){when}"),
            })
        });
        some_of(those, 3).join("; ")
    };
    let span = format!("from {} to {}", labels[0], labels[last]);
    let unsure = all.iter().filter(|series| series.may_be_slower());
    let unsure = listed(some_of(unsure.map(|series| series.name.to_owned()), 3));
    let (slower, faster) = (moved(true), moved(false));
    let moves = those_that_apply([(!slower.is_empty(), &*slower), (!faster.is_empty(), &*faster)])
        .join("; ");
    let times = if all.len() == 1 {
        "Times cannot be compared, as the plan has no second solver to measure against.".to_owned()
    } else if !moves.is_empty() && !history.has_steady_reference() {
        format!(
            "Cannot tell which changed: {span}, {moves}. A built-in variant in the plan, with the same counts in every run, would show it."
        )
    } else if !slower.is_empty() {
        format!("Yes: {span}, {moves}.")
    } else if !unsure.is_empty() {
        format!(
            "Cannot tell: the times of {unsure} against {reference} are in doubt, or too uncertain."
        )
    } else if faster.is_empty() {
        format!("No: {span}, no solver's time clearly changed against {reference}.")
    } else {
        format!("No: {span}, {faster}.")
    };
    let changes = all.iter().filter_map(|series| {
        let runs = series.points.iter().zip(labels).filter(|(point, _)| point.has_changed);
        let runs = listed(some_of(runs.map(|(_, label)| label.clone()), 3));
        (!runs.is_empty()).then(|| format!("for {} at {runs}", series.name))
    });
    match some_of(changes, 3).join("; ") {
        none if none.is_empty() => format!("{times} No count changed."),
        some => format!("{times} Counts changed {some}."),
    }
}

fn warnings(history: &History, all: &[Series], labels: &[String]) -> Vec<String> {
    let mut warnings = Vec::new();
    if all.len() > 1
        && all.iter().any(|series| {
            series.is_reference && series.points.iter().any(|point| point.has_changed)
        })
    {
        warnings.push(format!(
            "The counts of the reference, {}, changed, which moves every relative time.",
            history.reference()
        ));
    }
    if let Some(cpus) = provenance::differing_cpus(&history.runs) {
        warnings.push(format!("The CPUs differ ({cpus}), which can move even relative times."));
    }
    let faulty = history.runs.iter().zip(labels).filter(|((_, run), _)| run.has_faults());
    let faulty = listed(some_of(faulty.map(|(_, label)| label.clone()), 5));
    warnings.extend(
        (!faulty.is_empty()).then(|| format!("There are wrong answers or failures in {faulty}.")),
    );
    warnings
}

fn table(history: &History, all: &[Series], labels: &[String], medium: Medium) -> Table {
    let timed = || all.iter().filter(|series| !series.is_reference);
    let is_page = matches!(medium, Medium::Page(_));
    let row = |(at, (label, (_, run))): (usize, (&String, &(&str, &Run)))| {
        let changes = all.iter().filter(|series| series.points[at].has_changed).map(|series| {
            let (name, unit) = (series.name, series.unit.name());
            match [at - 1, at].map(|run| series.points[run].count) {
                [Some(was), Some(is)] if was != is => {
                    format!("{name}: {} → {} {unit}", grouped(was), grouped(is))
                }
                _ => name.to_owned(),
            }
        });
        let times = timed().map(|series| match &series.points[at] {
            point if point.has_faults => "faults".to_owned(),
            point => point.relative_time.map_or(String::new(), |time| {
                let speed = phrases::brief(time.inverse(), phrases::SPEED);
                if is_page { phrases::with_interval(speed, time) } else { speed }
            }),
        });
        let started = provenance::started(run).filter(|_| is_page).unwrap_or_default();
        let changes = some_of(changes, if is_page { 3 } else { 1 }).join("; ");
        row_of([shortened(label, 40), started, changes], times)
    };
    let heads = timed().map(|series| format!("{} against {}", series.name, history.reference()));
    let header = row_of(["run", "started", "counts that changed"], heads);
    Table::new(&header, 3, labels.iter().zip(&history.runs).enumerate().map(row)).trimmed()
}
