//! The tables that people read, in any format.

use super::document::Table;
use crate::analysis::{Contrast, Factor, Method, Metric, effects, is_in_doubt, payoffs};
use crate::record::{Dataset, Pair, Run, Status, Summary};
use crate::words::{counted, duration, grouped, rounded};

pub const FACTOR_KEY: &str = "A gain is total cost before the step ÷ total cost after it: above 1×, the step pays. \
    Brackets hold a 95% interval, where there is enough data.";
pub const CAP_KEY: &str = "Some searches hit the node cap, so ≥ marks a lower bound and ≤ an upper one; \
    ? is no bound at all, as both sides were capped. --max-nodes 0 lifts the cap.";

pub fn has_capped(run: &Run) -> bool {
    run.summaries().any(|summary| summary.cut_short() > 0)
}

/// Marks a total, mean or maximum that includes a capped puzzle.
pub fn bound(summary: &Summary) -> &'static str {
    if summary.cut_short() > 0 { "≥" } else { "" }
}

pub fn mean_nodes(summary: &Summary) -> String {
    summary
        .tally
        .nodes
        .mean()
        .map(|mean| format!("{}{}", bound(summary), rounded(mean)))
        .unwrap_or_default()
}

pub fn mean_time(summary: &Summary) -> String {
    summary
        .tally
        .time
        .mean()
        .map(|mean| {
            format!(
                "{}{}{}",
                if is_in_doubt(summary) { "~" } else { "" },
                bound(summary),
                duration(mean)
            )
        })
        .unwrap_or_default()
}

/// A percentile is a bound once some capped puzzle lies at or below it.
fn latency(summary: &Summary, per_mille: u64) -> String {
    let Some(time) = summary
        .tally
        .time
        .percentile(per_mille)
        .filter(|_| summary.variant.abilities.times_each_puzzle())
    else {
        return String::new();
    };
    let mark = if summary.tally.capped_time.min <= time { bound(summary) } else { "" };
    format!("{mark}{}", duration(time as f64))
}

fn with_interval(factor: Option<Factor>) -> String {
    factor.map(|factor| format!("{factor:#}")).unwrap_or_default()
}

fn unless_zero(count: u64) -> String {
    if count == 0 { String::new() } else { grouped(count) }
}

pub fn dataset_title(dataset: &Dataset) -> String {
    format!("{}, {}", dataset.name, counted(dataset.results.puzzles, "puzzle"))
}

/// Each variant, with the step that leads to it from the nearest one above. A variant that is not
/// one word from any is compared with the row above.
pub fn ladder(run: &Run, dataset: &Dataset) -> Table {
    let row = |(at, summary): (usize, Summary)| {
        let steps = run
            .plan
            .pairs
            .iter()
            .filter(|pair| pair.to == at && pair.from < at && pair.change != Pair::REFERENCE);
        let (from, step) = match (steps.max_by_key(|pair| pair.from), at.checked_sub(1)) {
            (Some(pair), _) if pair.from + 1 == at => (Some(pair.from), pair.change.clone()),
            (Some(pair), _) => (
                Some(pair.from),
                format!("{}, from {}", pair.change, run.plan.variants[pair.from].name),
            ),
            (None, above) => {
                (above, above.map(|_| "vs the row above".to_owned()).unwrap_or_default())
            }
        };
        let gain = |metric| Contrast::between(from?, at).factor(run, dataset, metric);
        vec![
            summary.variant().to_owned(),
            step,
            mean_nodes(&summary),
            gain(Metric::Nodes).map(|factor| factor.to_string()).unwrap_or_default(),
            mean_time(&summary),
            with_interval(gain(Metric::Time)),
            unless_zero(summary.capped()),
            unless_zero(summary.tally.statuses.wrong),
            unless_zero(summary.tally.statuses.failed),
        ]
    };
    let header = [
        "variant",
        "step",
        "nodes each",
        "node gain",
        "time each",
        "time gain",
        "capped",
        "wrong",
        "failed",
    ];
    Table::new(&header, 2, run.summaries_of(dataset).enumerate().map(row)).trimmed()
}

pub fn ablation(run: &Run, dataset: &Dataset) -> Table {
    let rows = effects(run, dataset).into_iter().map(|effect| {
        let shapley =
            Metric::ALL.map(|metric| with_interval(effect.factor(metric, Method::Shapley)));
        let ends = [Method::AddOne, Method::LeaveOneOut].map(|method| {
            let [nodes, time] = Metric::ALL.map(|metric| effect.factor(metric, method));
            nodes.zip(time).map(|(nodes, time)| format!("{nodes} / {time}")).unwrap_or_default()
        });
        [&[effect.rule.to_owned()][..], &shapley, &ends].concat()
    });
    Table::new(
        &[
            "rule",
            "node gain (Shapley)",
            "time gain (Shapley)",
            "add-one nodes / time",
            "leave-one-out nodes / time",
        ],
        1,
        rows,
    )
}

pub fn details(run: &Run, dataset: &Dataset) -> Table {
    let row = |summary: Summary| {
        let (tally, mut row) =
            (summary.tally, vec![summary.variant().to_owned(), mean_nodes(&summary)]);
        let no_guess = tally.no_guess as f64 * 100.0 / summary.puzzles().max(1) as f64;
        row.extend([
            tally.guesses.map(|_| format!("{no_guess:.1}%")).unwrap_or_default(),
            mean_time(&summary),
        ]);
        row.extend([500, 990, 1000].map(|per_mille| latency(&summary, per_mille)));
        row.extend(Status::ALL.iter().map(|&status| unless_zero(tally.statuses.of(status))));
        row
    };
    let mut header =
        vec!["variant", "nodes each", "no guess", "time each", "median", "p99", "slowest"];
    header.extend(Status::ALL.iter().map(|status| status.name()));
    Table::new(&header, 1, run.summaries_of(dataset).map(row)).trimmed()
}

pub fn pairs(run: &Run, dataset: &Dataset) -> Table {
    let rows = payoffs(run, dataset).map(|payoff| {
        let [from, to] =
            [payoff.pair.from, payoff.pair.to].map(|at| run.plan.variants[at].name.clone());
        let score = payoff
            .score
            .map(|score| <[u64; 3]>::from(score).map(grouped).join(" / "))
            .unwrap_or_default();
        vec![
            payoff.pair.change.clone(),
            from,
            to,
            with_interval(payoff.nodes),
            with_interval(payoff.time),
            score,
        ]
    });
    Table::new(&["change", "from", "to", "node gain", "time gain", "wins / ties / losses"], 3, rows)
        .trimmed()
}

pub fn rule_counts(summary: &Summary) -> Table {
    let rows = summary.tally.rules.iter().map(|rule| {
        let share = rule.changes as f64 * 100.0 / rule.runs.max(1) as f64;
        vec![rule.rule.clone(), grouped(rule.runs), format!("{share:.1}%"), grouped(rule.removed)]
    });
    Table::new(&["rule", "passes", "that changed something", "candidates removed"], 1, rows)
}
