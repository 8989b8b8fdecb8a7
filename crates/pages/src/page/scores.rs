//! How many of a model's answers are right?

use corpus::words::{counted, grouped, listed, printable, those_that_apply};
use results::scores::{Column, Grade, Scores};
use results::stats::Share;

use crate::chart::{GroupLine, MAX_CURVES, across_groups};
use crate::document::{Element, Table};
use crate::phrases::{percent, share_interval};

/// Scores, with the names of what was scored. There is at least one row.
pub struct Scored<'a> {
    pub scores: &'a Scores,
    pub dataset: &'a str,
    pub names: &'a [String],
    pub by: Option<&'a str>,
}

impl Scored<'_> {
    pub(crate) fn elements(&self) -> Vec<Element> {
        let Scores { rows, blanks, .. } = *self.scores;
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
            [
                vec![printable(&self.names[at]), percent(share.value), share_interval(share)],
                column.by_grade.map(grouped).to_vec(),
                vec![filled],
            ]
            .concat()
        };
        let header = [
            &["answer", "share right", "95% interval"][..],
            &Grade::ALL.map(Grade::name),
            &["blanks right"],
        ]
        .concat();
        let mut elements = vec![
            Element::Text(format!(
                "{} of {}, each judged by the rules of its puzzle.",
                counted(rows, "row"),
                printable(self.dataset)
            )),
            Element::Heading("How many answers are right?".into()),
            Element::Answer(answer),
            Element::Table(Table::new(&header, 1, self.ranked().into_iter().map(row))),
            Element::Text(self.about_solutions()),
        ];
        elements.extend(self.comparison());
        elements.extend(self.by.into_iter().flat_map(|by| self.groups(by)));
        elements
    }

    /// With their positions, the best first.
    fn ranked(&self) -> Vec<(usize, &Column)> {
        let mut all: Vec<_> = self.scores.columns.iter().enumerate().collect();
        all.sort_by_key(|(_, column)| std::cmp::Reverse(column.right()));
        all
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
                    "{} an unknown number of solutions, as the search reached its node cap",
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

    fn groups(&self, by: &str) -> Vec<Element> {
        let (groups, by) = (self.scores.groups.groups(), printable(by));
        let names: Vec<String> = self.names.iter().map(|name| printable(name)).collect();
        let rows =
            groups.iter().map(|(name, group)| {
                let shares = group.totals.iter().map(|&right| Share::of(right, group.puzzles));
                [name.clone(), grouped(group.puzzles)]
                    .into_iter()
                    .chain(shares.map(|share| {
                        format!("{} ({})", percent(share.value), share_interval(share))
                    }))
                    .collect()
            });
        let line = |(at, name): (usize, &String)| GroupLine {
            name: name.clone(),
            points: groups
                .iter()
                .map(|(_, group)| {
                    Some((100.0 * group.totals[at] as f64 / group.puzzles as f64, false))
                })
                .collect(),
        };
        let lines: Vec<GroupLine> = names.iter().enumerate().take(MAX_CURVES).map(line).collect();
        let labels: Vec<&str> = groups.iter().map(|(name, _)| name.as_str()).collect();
        let chart = across_groups(
            self.dataset,
            [&format!("Right answers by {by}"), &by, "share right"],
            &labels,
            &lines,
            None,
        );
        let header: Vec<&str> =
            [by.as_str(), "rows"].into_iter().chain(names.iter().map(String::as_str)).collect();
        vec![
            Element::Heading(format!("How many are right, by {by}?")),
            Element::Charts(
                chart.map(|chart| chart.saved_as("01-scores", "groups")).into_iter().collect(),
            ),
            Element::Table(Table::new(&header, 1, rows)),
        ]
    }
}
