//! The CSV files. Their columns are promised to users: new ones go last.

use super::File;
use crate::analysis::{Factor, Method, Metric, effects, payoffs};
use crate::record::{Dataset, Run, Status, Summary};
use crate::solver::Timing;

pub const PUZZLES_HEADER: &str =
    "dataset,index,isomorph,puzzle,variant,status,solutions,nodes,guesses,time_ns\n";

type Rows = fn(&Run, &Dataset) -> Vec<Vec<String>>;

/// Each file's name, its columns after `dataset`, and its rows.
const FILES: &[(&str, &str, Rows)] = &[
    (
        "summary.csv",
        "variant,puzzles,unique,multiple,solved,unsolvable,capped,wrong,failed,nodes_total,nodes_geomean,\
         nodes_p50,nodes_p99,nodes_max,guesses_total,no_guess,time_total_ns,ns_per_puzzle,p50_ns,p90_ns,\
         p99_ns,p999_ns,max_ns,timing,spec,max_solutions,max_nodes,threads",
        summary,
    ),
    (
        "payoff.csv",
        "change,from,to,nodes_factor,time_factor,time_low,time_high,wins,ties,losses,capped_from,capped_to",
        payoff,
    ),
    ("histograms.csv", "variant,metric,low,high,count", histograms),
    ("worst.csv", "variant,index,isomorph,puzzle,nodes,time_ns", worst),
    ("ablation.csv", "rule,metric,method,factor,low,high,capped_from,capped_to", ablation),
    ("rules.csv", "variant,rule,runs,changes,removed", rules),
];

/// With several runs, a last column names each row's.
pub fn files(runs: &[(&str, &Run)]) -> Vec<File> {
    let is_wanted = |name: &str| match name {
        "ablation.csv" => runs.iter().any(|(_, run)| run.plan.ablation.is_some()),
        "rules.csv" => runs.iter().any(|(_, run)| run.plan.settings.count_rules),
        _ => true,
    };
    let file = |&(name, columns, rows): &(&str, &str, Rows)| {
        let last = |cell: &str| {
            if runs.len() > 1 { format!(",{}", csv_text(cell)) } else { String::new() }
        };
        let mut text = format!("dataset,{columns}{}\n", last("run"));
        for (run_name, run) in runs {
            for dataset in &run.datasets {
                let (first, last) = (csv_text(&dataset.name), last(run_name));
                text.extend(
                    rows(run, dataset)
                        .iter()
                        .map(|row| format!("{first},{}{last}\n", row.join(","))),
                );
            }
        }
        (name.to_owned(), text.into_bytes())
    };
    FILES.iter().filter(|(name, ..)| is_wanted(name)).map(file).collect()
}

/// A user's text as a cell: quoted if need be, and never the start of a spreadsheet formula.
pub fn csv_text(text: &str) -> String {
    let is_formula =
        text.trim_start().starts_with(['=', '+', '-', '@']) || text.starts_with(['\t', '\r']);
    let text = if is_formula { format!("'{text}") } else { text.to_owned() };
    // Some spreadsheets split at semicolons and tabs, and would find a new cell after one.
    if text.contains([',', ';', '\t', '"', '\n', '\r']) {
        format!("\"{}\"", text.replace('"', "\"\""))
    } else {
        text
    }
}

fn cell(value: Option<impl ToString>) -> String {
    value.map(|value| value.to_string()).unwrap_or_default()
}

/// Six decimals, and more for a small value so that it keeps seven figures.
fn decimal(value: Option<f64>) -> String {
    cell(value.map(|value| {
        format!("{value:.*}", (6.0 - value.log10().floor()).clamp(6.0, 20.0) as usize)
    }))
}

fn factor_and_interval(factor: Option<Factor>) -> [String; 3] {
    let (low, high) = factor.and_then(|factor| factor.interval()).unzip();
    [factor.map(|factor| factor.value), low, high].map(decimal)
}

fn summary(run: &Run, dataset: &Dataset) -> Vec<Vec<String>> {
    let row = |summary: Summary| {
        let Summary { tally, variant, .. } = summary;
        let (nodes, time) = (&tally.nodes, &tally.time);
        let mut row = vec![csv_text(&variant.name), summary.puzzles().to_string()];
        row.extend(Status::ALL.iter().map(|&status| tally.statuses.of(status).to_string()));
        row.extend([cell(summary.nodes()), decimal(tally.nodes_geomean())]);
        row.extend([500, 990, 1000].map(|per_mille| cell(nodes.percentile(per_mille))));
        row.extend([tally.guesses, tally.guesses.map(|_| tally.no_guess)].map(cell));
        row.extend(
            [time.mean().map(|_| time.total), time.mean().map(|mean| mean.round() as u64)]
                .map(cell),
        );
        let latency =
            |per_mille| time.percentile(per_mille).filter(|_| variant.timing != Timing::Batch);
        row.extend([500, 900, 990, 999, 1000].map(latency).map(cell));
        row.extend([variant.timing.name().to_owned(), csv_text(&variant.spec)]);
        let settings = &run.plan.settings;
        row.extend(
            [settings.max_solutions, settings.max_nodes, run.threads() as u64]
                .map(|n| n.to_string()),
        );
        row
    };
    run.summaries_of(dataset).map(row).collect()
}

fn payoff(run: &Run, dataset: &Dataset) -> Vec<Vec<String>> {
    let rows = payoffs(run, dataset).map(|payoff| {
        let sides = [payoff.pair.from, payoff.pair.to];
        let mut row = vec![csv_text(&payoff.pair.change)];
        row.extend(sides.map(|at| csv_text(&run.plan.variants[at].name)));
        row.push(decimal(payoff.nodes.map(|factor| factor.value)));
        row.extend(factor_and_interval(payoff.time));
        row.extend([0, 1, 2].map(|at| cell(payoff.score.map(|score| score[at]))));
        row.extend(sides.map(|at| dataset.results.variants[at].statuses.capped.to_string()));
        row
    });
    rows.collect()
}

fn histograms(run: &Run, dataset: &Dataset) -> Vec<Vec<String>> {
    let mut rows = Vec::new();
    for Summary { variant, tally, .. } in run.summaries_of(dataset) {
        let latencies = if variant.timing == Timing::Batch { &[][..] } else { &tally.time.buckets };
        for (metric, buckets) in [("nodes", &tally.nodes.buckets[..]), ("latency_ns", latencies)] {
            let start = [csv_text(&variant.name), metric.to_owned()];
            rows.extend(
                buckets.iter().map(|bucket| [&start[..], &bucket.map(|n| n.to_string())].concat()),
            );
        }
    }
    rows
}

fn worst(run: &Run, dataset: &Dataset) -> Vec<Vec<String>> {
    let rows = run.summaries_of(dataset).flat_map(|summary| {
        summary.tally.worst.iter().map(move |worst| {
            let (index, isomorph) = (worst.index.to_string(), worst.isomorph.to_string());
            vec![
                csv_text(summary.variant()),
                index,
                isomorph,
                worst.puzzle.to_string(),
                cell(worst.nodes),
                worst.time_ns.to_string(),
            ]
        })
    });
    rows.collect()
}

fn ablation(run: &Run, dataset: &Dataset) -> Vec<Vec<String>> {
    let mut rows = Vec::new();
    for effect in effects(run, dataset) {
        for (metric, method) in
            Metric::ALL.into_iter().flat_map(|metric| Method::ALL.map(|method| (metric, method)))
        {
            let Some(factor) = effect.factor(metric, method) else { continue };
            let names = [csv_text(effect.rule), metric.name().to_owned(), method.name().to_owned()];
            let capped = [factor.capped_from, factor.capped_to].map(|count| count.to_string());
            rows.push([&names[..], &factor_and_interval(Some(factor)), &capped].concat());
        }
    }
    rows
}

fn rules(run: &Run, dataset: &Dataset) -> Vec<Vec<String>> {
    let rows = run.summaries_of(dataset).flat_map(|summary| {
        summary.tally.rules.iter().map(move |rule| {
            let counts = [rule.runs, rule.changes, rule.removed].map(|count| count.to_string());
            [&[csv_text(summary.variant()), csv_text(&rule.rule)][..], &counts].concat()
        })
    });
    rows.collect()
}
