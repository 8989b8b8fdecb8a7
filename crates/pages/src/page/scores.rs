//! How many of a model's answers are right?

use messages::words::{counted, grouped, listed, printable, some_of, those_that_apply};
use results::analysis::Gap;
use results::record::Group;
use results::scores::{Column, Grade, Scores};
use results::stats::Share;

use super::groups::value_of;
use crate::chart::{GroupLine, GroupPoint, Groups, MAX_CURVES, across_groups};
use crate::document::{Element, Table, row_of};
use crate::phrases::{percent, share_interval};

const MEANINGS: [&str; 5] = [
    "right: the grid keeps the givens, and breaks no rule.",
    "wrong: it has all its cells, but changes a given, breaks a rule or leaves a blank.",
    "malformed: the reply has no grid, or its last grid has too few cells or too many.",
    "missing: the reply is empty or absent.",
    "blanks right: the share of all the puzzles' blanks that were filled as a solution fills them.",
];

/// Scores, with the names of what was scored. There is at least one row.
pub struct Scored {
    pub scores: Scores,
    pub dataset: String,
    pub names: Vec<String>,
    pub by: Option<String>,
}

impl Scored {
    pub(crate) fn elements(&self) -> Vec<Element> {
        let Scores { rows, blanks, .. } = self.scores;
        let (best, column) = self.ranked()[0];
        let share = Share::of(column.right(), rows);
        let answer = format!(
            "{} has {} of {} right: {} (95% interval {}).",
            printable(&self.names[best]),
            grouped(column.right()),
            grouped(rows),
            percent(share.value),
            share_interval(share)
        );
        let row = |(at, column): (usize, &Column)| {
            let share = Share::of(column.right(), rows);
            let filled = if blanks > 0 {
                percent(column.cells_right as f64 / blanks as f64)
            } else {
                String::new()
            };
            let first = [printable(&self.names[at]), percent(share.value), share_interval(share)];
            row_of(first, column.by_grade.map(grouped).into_iter().chain([filled]))
        };
        let grades = Grade::ALL.map(Grade::name).into_iter().chain(["blanks right"]);
        let header = row_of(["answer", "share right", "95% interval"], grades);
        let mut elements = vec![
            Element::Text(format!(
                "{} of {}, each judged by the rules of its puzzle.",
                counted(rows, "row"),
                printable(&self.dataset)
            )),
            Element::Heading("How many answers are right?".into()),
            Element::Answer(answer),
            Element::Table(Table::new(&header, 1, self.ranked().into_iter().map(row))),
            Element::Text(self.about_text()),
            Element::List(MEANINGS.map(str::to_owned).to_vec()),
            Element::Text(self.about_solutions()),
        ];
        elements.extend(self.comparison());
        elements.extend(self.by.iter().flat_map(|by| self.groups(by)));
        elements
    }

    /// With their positions, the best first.
    fn ranked(&self) -> Vec<(usize, &Column)> {
        let mut all: Vec<_> = self.scores.columns.iter().enumerate().collect();
        all.sort_by_key(|(_, column)| std::cmp::Reverse(column.right()));
        all
    }

    fn about_text(&self) -> String {
        let of = |(at, column): (usize, &Column)| {
            format!("{} of {}", counted(column.in_text, "answer"), printable(&self.names[at]))
        };
        let counts = listed(self.ranked().into_iter().map(of));
        format!("An answer is the last grid in its reply; {counts} stood inside other text.")
    }

    fn about_solutions(&self) -> String {
        let [none, _, several, unknown] = self.scores.by_solutions;
        let have = |count: u64| {
            format!("{} {}", counted(count, "puzzle"), if count == 1 { "has" } else { "have" })
        };
        let facts = those_that_apply([
            (several > 0, format!("{} several solutions, of which any is right", have(several))),
            (none > 0, format!("{} no solution, so that no answer is right", have(none))),
            (
                unknown > 0,
                format!(
                    "{} an unknown number of solutions, as the search reached its node cap, which changes no verdict but may lower the share of blanks",
                    have(unknown)
                ),
            ),
        ]);
        match facts.len() {
            0 => "Every puzzle has exactly one solution.".to_owned(),
            _ => format!("Not every puzzle is known to be unique: {}.", facts.join("; ")),
        }
    }

    fn comparison(&self) -> Vec<Element> {
        let (ranked, name) = (self.ranked(), |at: usize| printable(&self.names[at]));
        let [(best, leader), ref others @ ..] = ranked[..] else { return Vec::new() };
        if others.is_empty() {
            return Vec::new();
        }
        let lead = |&(at, other): &(usize, &Column)| {
            Share::difference(leader.wins[at], other.wins[best], self.scores.rows)
        };
        let (behind, close): (Vec<_>, Vec<_>) =
            others.iter().partition(|other| lead(other).low > 0.0);
        let names = |columns: &[&(usize, &Column)]| listed(columns.iter().map(|(at, _)| name(*at)));
        let verdicts = those_that_apply([
            (!behind.is_empty(), format!("is right more often than {}", names(&behind))),
            (!close.is_empty(), format!("cannot be told from {} on these rows", names(&close))),
        ]);
        let row = |pair @ &(at, other): &(usize, &Column)| {
            let Share { value, low, high } = lead(pair);
            vec![
                name(at),
                grouped(leader.wins[at]),
                grouped(other.wins[best]),
                format!("{:.1} ({:.1} to {:.1})", 100.0 * value, 100.0 * low, 100.0 * high),
            ]
        };
        let header = [
            "against",
            &format!("only {} is right", name(best)),
            "only the other is",
            "lead in points (95% interval)",
        ];
        vec![
            Element::Heading("Which is better, row by row?".into()),
            Element::Answer(format!("{} {}.", name(best), verdicts.join(", and "))),
            Element::Table(Table::new(&header, 1, others.iter().map(row))),
        ]
    }

    /// It gives the figures of the best column whose share clearly changes.
    fn answer_by(&self, by: &str, groups: &[(String, Group<u64>)]) -> String {
        if let [(name, _)] = groups {
            return format!(
                "Every row has {}, so there is nothing to compare.",
                value_of(by, name)
            );
        }
        let gap = |(at, _): (usize, _)| {
            let counts = groups.iter().map(|(_, group)| (group.totals[at], group.puzzles));
            Some((at, Gap::between_shares(&Vec::from_iter(counts)).filter(Gap::is_clear)?))
        };
        let clear = Vec::from_iter(self.ranked().into_iter().filter_map(gap));
        let [(at, gap), ref others @ ..] = clear[..] else {
            return format!("The share that is right does not clearly change with {by}.");
        };
        let [high, low] = [gap.high, gap.low].map(|group| {
            let (name, group) = &groups[group];
            let share = percent(Share::of(group.totals[at], group.puzzles).value);
            format!("{share} of the {} with {}", counted(group.puzzles, "row"), value_of(by, name))
        });
        let name = |at: usize| printable(&self.names[at]);
        let also = match listed(some_of(others.iter().map(|&(at, _)| name(at)), 3)) {
            names if others.is_empty() => names,
            names => format!(" The share also changes for {names}."),
        };
        format!("{} is right on {high}, but on {low}.{also}", name(at))
    }

    fn groups(&self, by: &str) -> Vec<Element> {
        let (groups, by) = (self.scores.groups.groups(), printable(by));
        let names: Vec<String> = self.names.iter().map(|name| printable(name)).collect();
        let cell = |share: Share| format!("{} ({})", percent(share.value), share_interval(share));
        let rows = groups.iter().map(|(name, group)| {
            let shares = group.totals.iter().map(|&right| Share::of(right, group.puzzles));
            row_of([name, &grouped(group.puzzles)], shares.map(cell))
        });
        let line = |(at, name): (usize, &String)| GroupLine {
            name: name.clone(),
            points: groups
                .iter()
                .map(|(_, group)| {
                    let Share { value, low, high } = Share::of(group.totals[at], group.puzzles);
                    let interval = Some((100.0 * low, 100.0 * high));
                    Some(GroupPoint { value: 100.0 * value, interval, is_bound: false })
                })
                .collect(),
        };
        let lines: Vec<GroupLine> = names.iter().enumerate().take(MAX_CURVES).map(line).collect();
        let all = groups.iter().map(|(name, group)| (name.as_str(), group.puzzles)).collect();
        let labels = Groups { by: &by, all, are_numbers: self.scores.groups.has_only_numbers() };
        let chart = across_groups(
            &self.dataset,
            [&format!("Right answers by {by}"), "share right"],
            &labels,
            &lines,
            None,
        );
        let header = row_of([by.as_str(), "rows"], names);
        vec![
            Element::Heading(format!("How many are right, by {by}?")),
            Element::Answer(self.answer_by(&by, &groups)),
            Element::Charts(
                chart.map(|chart| chart.saved_as("01-scores", "groups")).into_iter().collect(),
            ),
            Element::Table(Table::new(&header, 1, rows)),
        ]
    }
}
