//! The tables of one dataset.

use messages::words::{duration, grouped};
use results::analysis::{Metric, credits, gain_of_step, gains_of_rules, mean_time};
use results::record::{Dataset, Run, Score, Status, Step, Summary};

use crate::document::{Table, row_of};
use crate::phrases::{self, SPEED, cells_of, star};

/// What a puzzle costs each variant.
pub fn costs(run: &Run, dataset: &Dataset) -> Table {
    let row = |summary: Summary| {
        let (tally, puzzles) = (summary.tally, summary.puzzles() as f64);
        vec![
            summary.variant().to_owned(),
            mean_time(&summary).map(phrases::time_with_margin).unwrap_or_default(),
            phrases::mean_of(Metric::Nodes, &summary),
            phrases::mean_of(Metric::Guesses, &summary),
            tally
                .guesses
                .map(|_| format!("{:.1}%", tally.no_guess as f64 * 100.0 / puzzles))
                .unwrap_or_default(),
            unless_zero(summary.capped()),
            unless_zero(tally.statuses.wrong),
            unless_zero(tally.statuses.failed),
        ]
    };
    let header = [
        "solver",
        "time a puzzle",
        "nodes a puzzle",
        "guesses a puzzle",
        "no guess",
        "capped",
        "wrong",
        "failed",
    ];
    Table::new(&header, 1, run.summaries_of(dataset).map(row)).trimmed()
}

/// Each rule of an ablation, or else each step. They leave out the same puzzles as the chart of the rules.
pub fn gains(run: &Run, dataset: &Dataset) -> Table {
    let [count, _] = Metric::of(run);
    let mut table = if run.plan.ablation.is_some() {
        let credits = credits(run, dataset);
        let rows =
            credits.iter().zip(gains_of_rules(run, dataset, &credits)).map(|(credit, gains)| {
                let [alone, last, shapley] = gains;
                let ends = [alone, last].map(|gain| {
                    gain.time
                        .map(|time| phrases::brief(time, SPEED) + star(&gain))
                        .unwrap_or_default()
                });
                [vec![credit.rule.to_owned()], cells_of(&shapley), ends.to_vec()].concat()
            });
        let steps = format!("{} (Shapley)", count.name());
        Table::new(
            &["rule", "time (Shapley)", &steps, phrases::each(count), "added alone", "added last"],
            1,
            rows,
        )
    } else {
        let steps =
            run.plan.pairs.iter().enumerate().filter(|(_, pair)| pair.change != Step::Reference);
        let rows = steps.map(|(at, pair)| {
            let [from, to] = [pair.from, pair.to].map(|at| &run.plan.variants[at].name);
            let shown =
                |Score { wins, losses, .. }| format!("{} / {}", grouped(wins), grouped(losses));
            let score = dataset.results.pairs[at].if_counted().map(shown).unwrap_or_default();
            [vec![format!("{from} → {to}")], cells_of(&gain_of_step(run, dataset, at)), vec![score]]
                .concat()
        });
        let header = [
            "step",
            "time (95% interval)",
            count.name(),
            phrases::each(count),
            "puzzles won / lost",
        ];
        Table::new(&header, 1, rows)
    };
    if table.rows.iter().flat_map(|row| &row[1..]).any(|cell| cell.contains('*')) {
        table.header[0] += " (* on the finished puzzles)";
    }
    table.trimmed()
}

pub fn answers(run: &Run, dataset: &Dataset) -> Table {
    let row = |summary: Summary| {
        let counts =
            Status::ALL.iter().map(|&status| unless_zero(summary.tally.statuses.of(status)));
        let latencies = [500, 990, 1000].map(|per_mille| latency(&summary, per_mille));
        row_of([summary.variant()], counts.chain(latencies))
    };
    let statuses = Status::ALL.iter().map(|status| status.name());
    let header = row_of(["solver"], statuses.chain(["median", "99th percentile", "slowest"]));
    Table::new(&header, 1, run.summaries_of(dataset).map(row)).trimmed()
}

pub fn rule_counts(summary: &Summary) -> Table {
    let rows = summary.tally.rules.iter().map(|rule| {
        let share = rule.changes as f64 * 100.0 / rule.runs.max(1) as f64;
        vec![rule.rule.clone(), grouped(rule.runs), format!("{share:.1}%"), grouped(rule.removed)]
    });
    Table::new(&["rule", "passes", "that changed something", "candidates removed"], 1, rows)
}

/// A percentile is a bound once some puzzle that was cut short lies at or below it.
fn latency(summary: &Summary, per_mille: u64) -> String {
    let time = summary.tally.time.percentile(per_mille);
    time.filter(|_| summary.variant.abilities.times_each_puzzle()).map_or(String::new(), |time| {
        let is_bound = summary.cut_short() > 0 && summary.tally.capped_time.min <= time;
        format!("{}{}", if is_bound { "≥" } else { "" }, duration(time as f64))
    })
}

fn unless_zero(count: u64) -> String {
    if count == 0 { String::new() } else { grouped(count) }
}
