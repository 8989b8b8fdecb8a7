//! How often is a solver right, if it may miss?

use messages::words::{duration, grouped, some_of};
use results::record::{Run, Summary};
use results::stats::Share;

use crate::document::{Element, Table};
use crate::phrases::{percent, share_interval};

pub fn section(run: &Run) -> Vec<Element> {
    let row = |summary: Summary| {
        let right = right(&summary);
        let share = Share::of(right, summary.puzzles());
        let each = (right > 0).then(|| duration(summary.tally.time.total as f64 / right as f64));
        vec![
            summary.variant().to_owned(),
            summary.dataset().to_owned(),
            format!("{} of {}", grouped(right), grouped(summary.puzzles())),
            percent(share.value),
            share_interval(share),
            each.unwrap_or_default(),
        ]
    };
    let rows: Vec<_> = run
        .summaries()
        .filter(|summary| summary.may_miss && summary.puzzles() > 0)
        .map(row)
        .collect();
    if rows.is_empty() {
        return Vec::new();
    }
    vec![
        Element::Heading("How often is each solver right?".into()),
        Element::Answer(answer(run)),
        Element::Table(Table::new(&["solver", "dataset", "right", "success rate", "95% interval", "time per success"], 2, rows).trimmed()),
        Element::Text("Any time per success includes the time of the misses. Below, a miss is listed as wrong, and a solver that missed is not ranked.".into()),
    ]
}

fn right(summary: &Summary) -> u64 {
    summary.puzzles()
        - summary.tally.statuses.wrong
        - summary.tally.statuses.failed
        - summary.capped()
}

fn answer(run: &Run) -> String {
    let of_variant = |variant: usize| {
        let each = || run.summaries_by(variant);
        let (right, all) =
            (each().map(|each| right(&each)).sum(), each().map(|each| each.puzzles()).sum());
        Some((each().find(|summary| summary.may_miss)?.variant(), Share::of(right, all)))
    };
    let mut shares = Vec::from_iter((0..run.plan.variants.len()).filter_map(of_variant));
    shares.sort_by(|a, b| b.1.value.total_cmp(&a.1.value));
    let clauses = shares.into_iter().map(|(name, share)| {
        format!(
            "{name} is right on {} of the puzzles ({})",
            percent(share.value),
            share_interval(share)
        )
    });
    some_of(clauses, 3).join("; ") + "."
}
