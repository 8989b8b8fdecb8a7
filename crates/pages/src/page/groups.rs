//! On which puzzles does a rule pay?

use messages::words::{counted, grouped, listed, some_of};
use results::analysis::{
    Bound, Change, Conclusion, Factor, Gap, Metric, Payoff, changes, groups_as_run, mean_time,
};
use results::record::{Dataset, Run, Timing};

use super::ranking::charted;
use super::{MAX_DETAILED, Medium};
use crate::chart::{self, GroupLine, GroupPoint, Groups, MAX_CURVES};
use crate::document::{Element, Table, row_of};
use crate::phrases::{self, SPEED};
use crate::slug;

const MAX_IN_TERMINAL: usize = 2;
/// A dataset needs as many for an interval. That of a smaller group is too rough to rest an answer on.
const MIN_PUZZLES: u64 = 33;
/// A wider table would not fit a terminal with them.
const MAX_COLUMNS_WITH_INTERVALS: usize = 5;

pub fn section(run: &Run, medium: Medium) -> Vec<Element> {
    let Some(by) = &run.plan.settings.by else { return Vec::new() };
    let most = if matches!(medium, Medium::Terminal) { MAX_IN_TERMINAL } else { MAX_DETAILED };
    let datasets =
        run.datasets.iter().enumerate().filter(|(_, dataset)| dataset.results.puzzles > 0);
    let spoilt = changes(run)
        .into_iter()
        .filter(|change| change.overall.conclusion == Conclusion::ChangesAnswers);
    let (spoilt, solvers) = (Vec::from_iter(spoilt.map(|change| change.name())), charted(run));
    let (mut details, mut answers) = (Vec::new(), Vec::new());
    for (at, dataset) in datasets.take(most) {
        let groups = groups_as_run(run, dataset);
        let mut changes = changes(&groups);
        changes.retain(|change| !spoilt.contains(&change.name()));
        changes.truncate(MAX_CURVES);
        let split = Split { run, dataset, by, groups, changes, solvers: &solvers };
        let (width, answer) = split.answer();
        if run.datasets.len() > 1 {
            details.push(Element::Subheading(dataset.name.clone()));
            details.push(Element::Text(phrases::sentence(&answer)));
            answers.push((width, details.len() - 1, format!("On {}, {answer}.", dataset.name)));
        } else {
            answers.push((width, usize::MAX, phrases::sentence(&answer)));
        }
        details.extend(split.details(at, medium));
    }
    // The clearest answer moves to the top.
    let Some((_, place, answer)) = answers.into_iter().rev().max_by(|a, b| a.0.total_cmp(&b.0))
    else {
        return Vec::new();
    };
    let details = details.into_iter().enumerate().filter(|&(at, _)| at != place);
    let by_batch =
        run.plan.variants.iter().any(|variant| variant.abilities.timing == Timing::Batch);
    let note = format!(
        "A group of under {MIN_PUZZLES} puzzles has a rough interval or none, and is left out of the answer.{} breakdown.csv has every total.",
        if by_batch { " A solver that is timed by batch has no time for a group." } else { "" }
    );
    [Element::Heading(format!("How does it change with {by}?")), Element::Answer(answer)]
        .into_iter()
        .chain(details.map(|(_, element)| element))
        .chain([Element::Text(note)])
        .collect()
}

/// `24 clues`, `level hidden`.
pub(super) fn value_of(by: &str, group: &str) -> String {
    if by == "clues" { format!("{group} {by}") } else { format!("{by} {group}") }
}

/// One dataset in its groups.
struct Split<'a> {
    run: &'a Run,
    dataset: &'a Dataset,
    by: &'a str,
    groups: Run,
    changes: Vec<Change>,
    solvers: &'a [usize],
}

impl Split<'_> {
    fn times(&self, variant: usize) -> Vec<Option<Factor>> {
        self.groups.summaries_by(variant).map(|summary| mean_time(&summary)).collect()
    }

    /// How clear it is, and a sentence with no capital or stop. It is about the rules if there are any.
    fn answer(&self) -> (f64, String) {
        let (by, groups) = (self.by, &self.groups.datasets);
        if let [group] = &groups[..] {
            return (
                f64::MIN,
                format!(
                    "every puzzle has {}, so there is nothing to compare",
                    value_of(by, &group.name)
                ),
            );
        }
        let (what, mut figures): (_, Vec<(&str, Vec<_>)>) = if self.changes.is_empty() {
            let sound = self.solvers.iter().filter(|&&variant| !self.run.is_faulty(variant));
            (
                "time of",
                sound.map(|&at| (&*self.run.plan.variants[at].name, self.times(at))).collect(),
            )
        } else {
            let gains = |change: &Change| change.payoffs.iter().map(|gain| gain.time).collect();
            (
                "gain from",
                self.changes.iter().map(|change| (&*change.subject, gains(change))).collect(),
            )
        };
        for (factor, group) in figures.iter_mut().flat_map(|(_, all)| all.iter_mut().zip(groups)) {
            factor.take_if(|_| group.results.puzzles < MIN_PUZZLES);
        }
        let mut gaps =
            Vec::from_iter(figures.iter().filter_map(|(name, factors)| {
                Some((Gap::between_factors(factors)?, name, factors))
            }));
        gaps.sort_by(|a, b| b.0.width.total_cmp(&a.0.width));
        let Some(&(gap, name, factors)) = gaps.first() else {
            return (
                f64::MIN,
                format!(
                    "it is unclear, as that takes two groups with {MIN_PUZZLES} puzzles or more and a time with an interval"
                ),
            );
        };
        if !gap.is_clear() {
            let names = listed(some_of(gaps.iter().map(|(_, name, _)| name.to_string()), 3));
            return (
                gap.width,
                format!("there is no clear change with {by} in the {what} {names}"),
            );
        }
        let [high, low] = [gap.high, gap.low].map(|at| {
            let figure = factors[at].map(|factor| match self.changes.is_empty() {
                true => phrases::time_with_margin(factor),
                false => phrases::with_interval(phrases::in_words(factor, SPEED), factor),
            });
            let puzzles = counted(groups[at].results.puzzles, "puzzle");
            format!(
                "{} on the {puzzles} with {}",
                figure.unwrap_or_default(),
                value_of(by, &groups[at].name)
            )
        });
        let others = gaps[1..].iter().filter(|(gap, ..)| gap.is_clear());
        let also = match listed(some_of(others.map(|(_, name, _)| name.to_string()), 3)) {
            names if names.is_empty() => names,
            names => format!(". It also changes for {names}"),
        };
        (gap.width, format!("the {what} {name} changes with {by}: {high}, but {low}{also}"))
    }

    /// `at` is the dataset's position, which names the files of its charts.
    fn details(&self, at: usize, medium: Medium) -> Vec<Element> {
        let Self { run, dataset, by, groups, changes, solvers } = self;
        let table = Element::Table(self.table(medium));
        let Medium::Page(prefix) = medium else { return vec![table] };
        let stem = prefix.to_owned() + &slug(at, &dataset.name);

        let point = |factor: Option<Factor>| {
            let factor = factor.filter(|factor| factor.bound() != Bound::Unknown)?;
            let is_bound = factor.bound() != Bound::Exact;
            Some(GroupPoint { value: factor.value, interval: factor.exact_interval(), is_bound })
        };
        let gains = |of: fn(&Payoff) -> Option<Factor>| -> Vec<GroupLine> {
            let line = |change: &Change| GroupLine {
                name: change.name(),
                points: change.payoffs.iter().map(of).map(point).collect(),
            };
            changes.iter().map(line).collect()
        };
        let cost = |&variant: &usize| GroupLine {
            name: run.plan.variants[variant].name.clone(),
            points: self.times(variant).into_iter().map(point).collect(),
        };
        let costs: Vec<GroupLine> = solvers.iter().map(cost).collect();
        let all =
            groups.datasets.iter().map(|group| (&*group.name, group.results.puzzles)).collect();
        let names = Groups { by, all, are_numbers: dataset.results.breakdown.has_only_numbers() };
        let count = Metric::of(groups)[0].name();
        let draw = |file: &str, titles: [&str; 2], lines: &[GroupLine], tick| {
            Some(
                chart::across_groups(&dataset.name, titles, &names, lines, Some(tick))?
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
                [&format!("What each rule gains in {count}"), &format!("times fewer {count}")],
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
    fn table(&self, medium: Medium) -> Table {
        let Self { by, groups, changes, solvers, .. } = self;
        let variants = if changes.is_empty() { solvers } else { &[0][..] };
        let mut header = vec![by.to_string(), "puzzles".to_owned()];
        header.extend(variants.iter().map(|&at| groups.plan.variants[at].name.clone()));
        header.extend(changes.iter().map(Change::name));
        let has_room =
            matches!(medium, Medium::Page(_)) || header.len() <= MAX_COLUMNS_WITH_INTERVALS;
        let time = if has_room { phrases::time_with_margin } else { phrases::time };
        let gain = |factor| match phrases::brief(factor, SPEED) {
            text if has_room => phrases::with_interval(text, factor),
            text => text,
        };
        let row = |(at, group): (usize, &Dataset)| {
            let times = variants
                .iter()
                .map(|&variant| mean_time(&groups.summary(group, variant)).map(time));
            let gains = changes.iter().map(|change| change.payoffs[at].time.map(gain));
            let figures = times.chain(gains).map(Option::unwrap_or_default);
            row_of([&group.name, &grouped(group.results.puzzles)], figures)
        };
        Table::new(&header, 1, groups.datasets.iter().enumerate().map(row))
    }
}
