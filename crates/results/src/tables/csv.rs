//! The CSV files. Their columns are promised to users: new ones go last.

use super::File;
use super::rows::{header, text, to_csv};
use crate::analysis::{
    Contrast, Factor, Method, Metric, credits, is_in_doubt, leaderboard, time_interval,
};
use crate::record::{Dataset, Run, Status, Summary};

/// Its first rows are over all datasets.
const LEADERBOARD: &str = "leaderboard.csv";

type RowsOf = fn(&Run, &Dataset) -> Vec<Vec<String>>;

/// Each file's name, its columns after `dataset`, and its rows.
const FILES: &[(&str, &str, RowsOf)] = &[
    (
        "summary.csv",
        "variant,puzzles,unique,multiple,solved,unsolvable,capped,wrong,failed,nodes_total,nodes_geomean,\
         nodes_p50,nodes_p99,nodes_max,guesses_total,no_guess,time_total_ns,ns_per_puzzle,p50_ns,p90_ns,\
         p99_ns,p999_ns,max_ns,timing,spec,max_solutions,max_nodes,threads,ns_low,ns_high,\
         timed_out,retimed,waited_ns,in_doubt,startup_ns,peak_memory_bytes,dead_ends_total",
        summary,
    ),
    (
        "payoff.csv",
        "change,from,to,nodes_factor,time_factor,time_low,time_high,wins,ties,losses,capped_from,capped_to,\
         timed_out_from,timed_out_to,guesses_factor",
        payoff,
    ),
    (
        LEADERBOARD,
        "variant,rank,ns_per_puzzle,ns_low,ns_high,puzzles_per_second,guesses_per_puzzle,relative_time,\
         relative_low,relative_high",
        |run, dataset| standings(run, &[dataset]),
    ),
    ("histograms.csv", "variant,metric,low,high,count", histograms),
    ("worst.csv", "variant,index,isomorph,puzzle,nodes,time_ns", worst),
    ("ablation.csv", "rule,metric,method,factor,low,high,capped_from,capped_to", ablation),
    ("rules.csv", "variant,rule,runs,changes,removed", rules),
    (
        "breakdown.csv",
        "by,group,variant,puzzles,capped,nodes_total,guesses_total,time_total_ns",
        breakdown,
    ),
];

/// With several runs, a last column names each row's.
pub fn files(runs: &[(&str, &Run)]) -> Vec<File> {
    let is_wanted = |name: &str| match name {
        "ablation.csv" => runs.iter().any(|(_, run)| run.plan.ablation.is_some()),
        "rules.csv" => runs.iter().any(|(_, run)| run.plan.settings.count_rules),
        "breakdown.csv" => runs.iter().any(|(_, run)| run.plan.settings.by.is_some()),
        _ => true,
    };
    let file = |&(name, columns, rows): &(&str, &str, RowsOf)| {
        let is_several = runs.len() > 1;
        let mut bytes =
            header(&format!("dataset,{columns}{}", if is_several { ",run" } else { "" }));
        for (run_name, run) in runs {
            let last = is_several.then(|| csv_text(run_name));
            if name == LEADERBOARD {
                let overall = standings(run, &run.measured()).into_iter();
                bytes.extend(to_csv(overall.map(|row| ("", row, last.as_slice()))));
            }
            bytes.extend(to_csv(run.datasets.iter().flat_map(|dataset| {
                let rows = rows(run, dataset).into_iter();
                rows.map(|row| (text(&dataset.name), row, last.as_slice()))
            })));
        }
        (name.to_owned(), bytes)
    };
    FILES.iter().filter(|(name, ..)| is_wanted(name)).map(file).collect()
}

fn csv_text(name: &str) -> String {
    text(name).into_owned()
}

fn cell(value: Option<impl ToString>) -> String {
    value.map(|value| value.to_string()).unwrap_or_default()
}

/// Six decimals, and more for a small value so that it keeps seven figures.
fn decimal(value: Option<f64>) -> String {
    cell(value.map(|value| {
        let magnitude = if value == 0.0 { 0.0 } else { value.log10().floor() };
        format!("{value:.*}", (6.0 - magnitude).clamp(6.0, 20.0) as usize)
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
        let latency = |per_mille| {
            time.percentile(per_mille).filter(|_| variant.abilities.times_each_puzzle())
        };
        row.extend([500, 900, 990, 999, 1000].map(latency).map(cell));
        row.extend([variant.abilities.timing.name().to_owned(), csv_text(&variant.spec)]);
        let settings = &run.plan.settings;
        row.extend(
            [settings.max_solutions, settings.max_nodes, run.threads() as u64]
                .map(|n| n.to_string()),
        );
        let (low, high) = time_interval(&summary).unzip();
        row.extend([low, high].map(|bound| cell(bound.map(|ns| format!("{ns:.1}")))));
        row.extend([
            tally.timed_out.to_string(),
            cell(tally.interference.map(|interference| interference.retimed)),
            cell(tally.interference.map(|interference| interference.waited_ns)),
            cell(tally.interference.map(|_| is_in_doubt(&summary))),
            cell(variant.observed.startup_ns),
            cell(variant.observed.peak_memory_bytes),
            cell(tally.dead_ends),
        ]);
        row
    };
    run.summaries_of(dataset).map(row).collect()
}

fn payoff(run: &Run, dataset: &Dataset) -> Vec<Vec<String>> {
    let rows = run.plan.pairs.iter().zip(&dataset.results.pairs).map(|(pair, score)| {
        let sides = [pair.from, pair.to];
        let mut row = vec![pair.change.to_string()];
        row.extend(sides.map(|at| csv_text(&run.plan.variants[at].name)));
        let factor = |metric| Contrast::between(pair.from, pair.to).factor(run, dataset, metric);
        row.push(decimal(factor(Metric::Nodes).map(|factor| factor.value)));
        row.extend(factor_and_interval(factor(Metric::Time)));
        let score =
            score.if_counted().map(|score| [score.wins, score.ties, score.losses].map(Some));
        row.extend(score.unwrap_or_default().map(cell));
        row.extend(sides.map(|at| dataset.results.variants[at].statuses.capped.to_string()));
        row.extend(sides.map(|at| dataset.results.variants[at].timed_out.to_string()));
        let [from, to] = sides.map(|at| run.summary(dataset, at));
        let guesses = from
            .guesses()
            .zip(to.guesses())
            .filter(|&(_, guesses)| guesses > 0 && from.faults() + to.faults() == 0);
        row.push(decimal(guesses.map(|(from, to)| from as f64 / to as f64)));
        row
    });
    rows.collect()
}

fn standings(run: &Run, datasets: &[&Dataset]) -> Vec<Vec<String>> {
    let rows = leaderboard(run, datasets).into_iter().map(|standing| {
        let mut row = vec![csv_text(standing.name), cell(standing.rank)];
        row.extend(factor_and_interval(standing.time));
        row.extend([standing.puzzles_per_second(), standing.guesses_per_puzzle].map(decimal));
        row.extend(factor_and_interval(standing.speed.map(Factor::inverse)));
        row
    });
    rows.collect()
}

fn histograms(run: &Run, dataset: &Dataset) -> Vec<Vec<String>> {
    let mut rows = Vec::new();
    for Summary { variant, tally, .. } in run.summaries_of(dataset) {
        let latencies =
            if variant.abilities.times_each_puzzle() { &tally.time.buckets[..] } else { &[] };
        for (metric, buckets) in [("nodes", &tally.nodes.buckets[..]), ("latency_ns", latencies)] {
            let start = [csv_text(&variant.name), metric.to_owned()];
            rows.extend(buckets.iter().map(|bucket| {
                let figures = [bucket.low, bucket.high, bucket.count].map(|n| n.to_string());
                [&start[..], &figures].concat()
            }));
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
    for credit in credits(run, dataset) {
        for (metric, method) in Metric::of(run)
            .into_iter()
            .flat_map(|metric| Method::ALL.map(|method| (metric, method)))
        {
            let Some(factor) = credit.factor(metric, method) else { continue };
            let names = [csv_text(credit.rule), metric.name().to_owned(), method.name().to_owned()];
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

fn breakdown(run: &Run, dataset: &Dataset) -> Vec<Vec<String>> {
    let by = csv_text(run.plan.settings.by.as_deref().unwrap_or_default());
    let mut rows = Vec::new();
    for (name, group) in dataset.results.breakdown.groups() {
        // A negative number is no formula.
        let name = if name.parse::<f64>().is_ok() { name } else { csv_text(&name) };
        for (variant, totals) in run.plan.variants.iter().zip(&group.totals) {
            let start = [
                by.clone(),
                name.clone(),
                csv_text(&variant.name),
                group.puzzles.to_string(),
                totals.capped.to_string(),
            ];
            let sums = [totals.nodes, totals.guesses, totals.time_ns].map(|sum| cell(sum.total()));
            rows.push([&start[..], &sums].concat());
        }
    }
    rows
}
