//! The CSV files. Their columns are promised to users: new ones go last.

use serde::Serialize;

use super::File;
use super::rows::{header, text, to_csv};
use crate::analysis::{
    Contrast, Factor, Method, Metric, credits, is_in_doubt, leaderboard, mean_time,
};
use crate::record::{Dataset, PUZZLES_CSV, REJECTED_CSV, RuleTally, Run, Status, Summary, Worst};

/// Its first rows are over all datasets.
const LEADERBOARD: &str = "leaderboard.csv";

type RowsOf = fn(&Run, &Dataset, &mut Sheet);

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
         timed_out_from,timed_out_to,guesses_factor,nodes_low,nodes_high",
        payoff,
    ),
    (
        LEADERBOARD,
        "variant,rank,ns_per_puzzle,ns_low,ns_high,puzzles_per_second,guesses_per_puzzle,relative_time,\
         relative_low,relative_high",
        |run, dataset, sheet| standings(run, &[dataset], sheet),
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

/// Whether the folder of this run gets the file. Most are in every one.
pub fn is_file_of(run: &Run, name: &str) -> bool {
    match name {
        PUZZLES_CSV => run.plan.settings.per_puzzle,
        REJECTED_CSV => run.plan.settings.skip_bad,
        "ablation.csv" => run.plan.ablation.is_some(),
        "rules.csv" => run.plan.settings.count_rules,
        "breakdown.csv" => run.plan.settings.by.is_some(),
        _ => true,
    }
}

/// With several runs, a last column names each row's.
pub fn files(runs: &[(&str, &Run)]) -> Vec<File> {
    let is_wanted = |name: &str| runs.iter().any(|(_, run)| is_file_of(run, name));
    let file = |&(name, columns, rows): &(&str, &str, RowsOf)| {
        let is_several = runs.len() > 1;
        let bytes = header(&format!("dataset,{columns}{}", if is_several { ",run" } else { "" }));
        let mut sheet = Sheet { bytes, dataset: String::new(), run: None };
        for (run_name, run) in runs {
            sheet.run = is_several.then(|| text(run_name).into());
            // Sections have different variants, so no figure is over all their datasets.
            if name == LEADERBOARD && run.more_sections.is_empty() {
                sheet.dataset.clear();
                standings(run, &run.measured(), &mut sheet);
            }
            for section in run.sections() {
                for dataset in &section.datasets {
                    sheet.dataset = text(&dataset.name).into();
                    rows(&section, dataset, &mut sheet);
                }
            }
        }
        (name.to_owned(), sheet.bytes)
    };
    FILES.iter().filter(|(name, ..)| is_wanted(name)).map(file).collect()
}

/// A file being written, with the first cell of its next rows, and any last one.
struct Sheet {
    bytes: Vec<u8>,
    dataset: String,
    run: Option<String>,
}

impl Sheet {
    /// Tuples and arrays in a row are flattened, and `None` is an empty cell.
    fn add(&mut self, rows: impl IntoIterator<Item = impl Serialize>) {
        let whole = rows.into_iter().map(|row| (&self.dataset, row, self.run.as_slice()));
        self.bytes.extend(to_csv(whole));
    }
}

/// Six decimals, and more for a small value so that it keeps seven figures.
fn decimal(value: Option<f64>) -> Option<String> {
    let value = value?;
    let magnitude = if value == 0.0 { 0.0 } else { value.log10().floor() };
    Some(format!("{value:.*}", (6.0 - magnitude).clamp(6.0, 20.0) as usize))
}

fn factor_and_interval(factor: Option<Factor>) -> [Option<String>; 3] {
    let (low, high) = factor.and_then(|factor| factor.interval()).unzip();
    [factor.map(|factor| factor.value), low, high].map(decimal)
}

fn summary(run: &Run, dataset: &Dataset, sheet: &mut Sheet) {
    let settings = &run.plan.settings;
    sheet.add(run.summaries_of(dataset).map(|summary| {
        let Summary { tally, variant, .. } = summary;
        let (time, noise) = (&tally.time, tally.interference);
        let latency = |per_mille| {
            time.percentile(per_mille).filter(|_| variant.abilities.times_each_puzzle())
        };
        let (low, high) = mean_time(&summary).and_then(|time| time.interval()).unzip();
        (
            (text(&variant.name), summary.puzzles()),
            Vec::from_iter(Status::ALL.iter().map(|&status| tally.statuses.of(status))),
            (summary.nodes(), decimal(tally.nodes_geomean())),
            [500, 990, 1000].map(|per_mille| tally.nodes.percentile(per_mille)),
            (tally.guesses, tally.guesses.map(|_| tally.no_guess)),
            (time.mean().map(|_| time.total), time.mean().map(|mean| mean.round() as u64)),
            [500, 900, 990, 999, 1000].map(latency),
            (variant.abilities.timing, text(&variant.spec)),
            (settings.max_solutions, settings.max_nodes, run.threads()),
            [low, high].map(|bound| bound.map(|ns| format!("{ns:.1}"))),
            tally.timed_out,
            (noise.map(|noise| noise.retimed), noise.map(|noise| noise.waited_ns)),
            noise.map(|_| is_in_doubt(&summary)),
            (variant.observed.startup_ns, variant.observed.peak_memory_bytes, tally.dead_ends),
        )
    }));
}

fn payoff(run: &Run, dataset: &Dataset, sheet: &mut Sheet) {
    sheet.add(run.plan.pairs.iter().zip(&dataset.results.pairs).map(|(pair, score)| {
        let factor = |metric| Contrast::between(pair.from, pair.to).factor(run, dataset, metric);
        let [from, to] = [pair.from, pair.to].map(|at| run.summary(dataset, at));
        let guesses = from
            .guesses()
            .zip(to.guesses())
            .filter(|&(_, guesses)| guesses > 0 && from.faults() + to.faults() == 0);
        let [nodes, nodes_low, nodes_high] = factor_and_interval(factor(Metric::Nodes));
        (
            (pair.change.to_string(), text(from.variant()), text(to.variant())),
            nodes,
            factor_and_interval(factor(Metric::Time)),
            score.if_counted().map_or([None; 3], |score| <[u64; 3]>::from(score).map(Some)),
            (from.capped(), to.capped(), from.tally.timed_out, to.tally.timed_out),
            decimal(guesses.map(|(from, to)| from as f64 / to as f64)),
            (nodes_low, nodes_high),
        )
    }));
}

fn standings(run: &Run, datasets: &[&Dataset], sheet: &mut Sheet) {
    sheet.add(leaderboard(run, datasets).into_iter().map(|standing| {
        (
            (text(standing.name), standing.rank),
            factor_and_interval(standing.time),
            [standing.time.map(|time| 1e9 / time.value), standing.guesses_per_puzzle].map(decimal),
            factor_and_interval(standing.speed.map(Factor::inverse)),
        )
    }));
}

fn histograms(run: &Run, dataset: &Dataset, sheet: &mut Sheet) {
    for Summary { variant, tally, .. } in run.summaries_of(dataset) {
        let latencies =
            if variant.abilities.times_each_puzzle() { &tally.time.buckets[..] } else { &[] };
        for (metric, buckets) in [("nodes", &tally.nodes.buckets[..]), ("latency_ns", latencies)] {
            sheet.add(buckets.iter().map(|bucket| (text(&variant.name), metric, bucket)));
        }
    }
}

fn worst(run: &Run, dataset: &Dataset, sheet: &mut Sheet) {
    for Summary { variant, tally, .. } in run.summaries_of(dataset) {
        sheet.add(tally.worst.iter().map(
            |Worst { index, isomorph, puzzle, nodes, time_ns, .. }| {
                (text(&variant.name), index, isomorph, puzzle.to_string(), nodes, time_ns)
            },
        ));
    }
}

fn ablation(run: &Run, dataset: &Dataset, sheet: &mut Sheet) {
    for credit in credits(run, dataset) {
        for metric in Metric::of(run) {
            sheet.add(Method::ALL.into_iter().filter_map(|method| {
                let factor = credit.factor(metric, method)?;
                let names = (text(credit.rule), metric.name(), method);
                Some((
                    names,
                    factor_and_interval(Some(factor)),
                    factor.capped_from,
                    factor.capped_to,
                ))
            }));
        }
    }
}

fn rules(run: &Run, dataset: &Dataset, sheet: &mut Sheet) {
    for Summary { variant, tally, .. } in run.summaries_of(dataset) {
        sheet.add(tally.rules.iter().map(|RuleTally { rule, runs, changes, removed }| {
            (text(&variant.name), text(rule), runs, changes, removed)
        }));
    }
}

fn breakdown(run: &Run, dataset: &Dataset, sheet: &mut Sheet) {
    let by = text(run.plan.settings.by.as_deref().unwrap_or_default());
    for (name, group) in dataset.results.breakdown.groups() {
        // A negative number is no formula.
        let name = if name.parse::<f64>().is_ok() { name.as_str().into() } else { text(&name) };
        sheet.add(run.plan.variants.iter().zip(&group.totals).map(|(variant, totals)| {
            let sums = [totals.nodes, totals.guesses, totals.time_ns].map(|sum| sum.total());
            (&by, &name, text(&variant.name), group.puzzles, totals.capped, sums)
        }));
    }
}
