//! On which puzzles does a rule pay?

use corpus::words::grouped;
use results::analysis::{Bound, Change, Factor, Payoff, changes, groups_as_run, mean_time};
use results::record::{Dataset, Run};

use super::ranking::charted;
use super::{MAX_DETAILED, Medium};
use crate::chart::{self, GroupLine, MAX_CURVES};
use crate::document::{Element, Table};
use crate::phrases::{self, SPEED};
use crate::slug;

const MAX_IN_TERMINAL: usize = 2;

pub fn section(run: &Run, medium: Medium) -> Vec<Element> {
    let Some(by) = &run.plan.settings.by else { return Vec::new() };
    let most = if matches!(medium, Medium::Terminal) { MAX_IN_TERMINAL } else { MAX_DETAILED };
    let datasets =
        run.datasets.iter().enumerate().filter(|(_, dataset)| dataset.results.puzzles > 0);
    let mut elements = vec![Element::Heading(format!("How does it change with {by}?"))];
    for (at, dataset) in datasets.take(most) {
        elements
            .extend((run.datasets.len() > 1).then(|| Element::Subheading(dataset.name.clone())));
        let prefix = if let Medium::Page(prefix) = medium {
            Some(prefix.to_owned() + &slug(at, &dataset.name))
        } else {
            None
        };
        elements.extend(of_dataset(run, dataset, by, prefix));
    }
    elements.push(Element::Text(
        "Groups have no intervals, so trust the small ones less. breakdown.csv has every total."
            .into(),
    ));
    elements
}

/// Without a `stem` for their files, there are no charts.
fn of_dataset(run: &Run, dataset: &Dataset, by: &str, stem: Option<String>) -> Vec<Element> {
    let groups = groups_as_run(run, dataset);
    let mut changes = changes(&groups);
    changes.retain(|change| !change.is_repeat);
    changes.truncate(MAX_CURVES);
    let solvers = charted(run);
    let table = Element::Table(table(&groups, &changes, &solvers, by));
    let Some(stem) = stem else { return vec![table] };

    let point = |factor: Option<Factor>| {
        factor
            .filter(|factor| factor.bound() != Bound::Unknown)
            .map(|factor| (factor.value, factor.bound() != Bound::Exact))
    };
    let gains = |of: fn(&Payoff) -> Option<Factor>| -> Vec<GroupLine> {
        let line = |change: &Change| GroupLine {
            name: change.name(),
            points: change.payoffs.iter().map(of).map(point).collect(),
        };
        changes.iter().map(line).collect()
    };
    let cost = |variant: usize| GroupLine {
        name: run.plan.variants[variant].name.clone(),
        points: groups
            .datasets
            .iter()
            .map(|group| point(mean_time(&groups.summary(group, variant))))
            .collect(),
    };
    let costs: Vec<GroupLine> = solvers.into_iter().map(cost).collect();
    let names: Vec<&str> = groups.datasets.iter().map(|group| group.name.as_str()).collect();
    let draw = |file: &str, [title, y]: [&str; 2], lines: &[GroupLine], tick| {
        Some(
            chart::across_groups(&dataset.name, [title, by, y], &names, lines, Some(tick))?
                .saved_as(&stem, file),
        )
    };
    let charts = [
        draw(
            "groups-time",
            ["What each rule gains in time", "times as fast"],
            &gains(|gain| gain.time),
            chart::times,
        ),
        draw(
            "groups-nodes",
            ["What each rule gains in nodes", "times fewer nodes"],
            &gains(|gain| gain.nodes),
            chart::times,
        ),
        draw("groups-cost", ["What a puzzle costs", "mean time"], &costs, chart::durations),
    ];
    vec![
        Element::Charts(charts.into_iter().flatten().collect()),
        Element::Folded("The figures".into(), vec![table]),
    ]
}

/// Each rule's gain in time, or where the run has no rules to compare, each variant's time.
fn table(groups: &Run, changes: &[Change], solvers: &[usize], by: &str) -> Table {
    let variants = if changes.is_empty() { solvers } else { &[0] };
    let mut header = vec![by.to_owned(), "puzzles".to_owned()];
    header.extend(variants.iter().map(|&at| groups.plan.variants[at].name.clone()));
    header.extend(changes.iter().map(Change::name));
    let row = |(at, group): (usize, &Dataset)| {
        let times = variants
            .iter()
            .map(|&variant| mean_time(&groups.summary(group, variant)).map(phrases::time));
        let gains = changes
            .iter()
            .map(|change| change.payoffs[at].time.map(|time| phrases::brief(time, SPEED)));
        [group.name.clone(), grouped(group.results.puzzles)]
            .into_iter()
            .chain(times.chain(gains).map(Option::unwrap_or_default))
            .collect()
    };
    let header: Vec<&str> = header.iter().map(String::as_str).collect();
    Table::new(&header, 1, groups.datasets.iter().enumerate().map(row))
}
