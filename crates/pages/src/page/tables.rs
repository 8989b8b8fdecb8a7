//! The tables of one dataset.

use corpus::words::{duration, grouped, rounded};
use results::analysis::{Factor, Method, Metric, Payoff, credits, mean_time};
use results::record::{Dataset, Run, Score, Status, Step, Summary};

use crate::document::Table;
use crate::phrases::{self, COUNT, SPEED, Words};

/// What a puzzle costs each variant.
pub fn costs(run: &Run, dataset: &Dataset) -> Table {
    let row = |summary: Summary| {
        let (tally, puzzles) = (summary.tally, summary.puzzles() as f64);
        let at_least = if summary.capped() > 0 { "≥" } else { "" };
        vec![
            summary.variant().to_owned(),
            mean_time(&summary).map(phrases::time_with_margin).unwrap_or_default(),
            phrases::mean_nodes(&summary),
            tally
                .guesses
                .map(|guesses| format!("{at_least}{}", rounded(guesses as f64 / puzzles)))
                .unwrap_or_default(),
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

/// Each rule of an ablation, or else each step.
pub fn gains(run: &Run, dataset: &Dataset) -> Table {
    let [count, _] = Metric::of(run);
    if run.plan.ablation.is_some() {
        let rows = credits(run, dataset).into_iter().map(|credit| {
            let brief = |method| {
                credit.factor(Metric::Time, method).map(|time| phrases::brief(time, SPEED))
            };
            vec![
                credit.rule.to_owned(),
                with_interval(credit.factor(Metric::Time, Method::Shapley), SPEED),
                with_interval(credit.factor(count, Method::Shapley), COUNT),
                brief(Method::AddOne).unwrap_or_default(),
                brief(Method::LeaveOneOut).unwrap_or_default(),
            ]
        });
        return Table::new(
            &[
                "rule",
                "time (Shapley)",
                &format!("{} (Shapley)", count.name()),
                "added alone",
                "added last",
            ],
            1,
            rows,
        );
    }
    let steps = run
        .plan
        .pairs
        .iter()
        .zip(&dataset.results.pairs)
        .filter(|(pair, _)| pair.change != Step::Reference);
    let rows = steps.map(|(pair, score)| {
        let payoff = Payoff::of(run, dataset, pair);
        let [from, to] = [pair.from, pair.to].map(|at| &run.plan.variants[at].name);
        let shown = |Score { wins, losses, .. }| format!("{} / {}", grouped(wins), grouped(losses));
        vec![
            format!("{from} → {to}"),
            with_interval(payoff.time, SPEED),
            payoff.nodes.map(|nodes| phrases::brief(nodes, COUNT)).unwrap_or_default(),
            score.if_counted().map(shown).unwrap_or_default(),
        ]
    });
    Table::new(&["step", "time (95% interval)", count.name(), "puzzles won / lost"], 1, rows)
}

pub fn answers(run: &Run, dataset: &Dataset) -> Table {
    let row = |summary: Summary| {
        let mut row = vec![summary.variant().to_owned()];
        row.extend(
            Status::ALL.iter().map(|&status| unless_zero(summary.tally.statuses.of(status))),
        );
        row.extend([500, 990, 1000].map(|per_mille| latency(&summary, per_mille)));
        row
    };
    let statuses = Status::ALL.iter().map(|status| status.name());
    let header: Vec<&str> = std::iter::once("solver")
        .chain(statuses)
        .chain(["median", "99th percentile", "slowest"])
        .collect();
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

fn with_interval(factor: Option<Factor>, words: Words) -> String {
    factor
        .map(|factor| phrases::with_interval(phrases::brief(factor, words), factor))
        .unwrap_or_default()
}

fn unless_zero(count: u64) -> String {
    if count == 0 { String::new() } else { grouped(count) }
}
