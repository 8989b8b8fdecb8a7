//! Runs of different plans, side by side.

use std::collections::HashMap;

use messages::words::{listed, some_of};
use results::analysis::{Factor, Metric, mean_time};
use results::record::{Run, Summary};

use super::{MAX_DETAILED, Medium, answers, provenance, with_warnings};
use crate::document::{Element, Table};
use crate::phrases::{self, COUNT, SPEED, Words, distinct};
use crate::{chart, slug};

const MAX_RUNGS: usize = 32;
const MAX_RUNS_BY_THEMSELVES: usize = 8;

pub fn section(runs: &[(&str, &Run)]) -> Vec<Element> {
    let plans = runs.iter().map(|(name, run)| format!("{name}: {}", provenance::plan_line(run)));
    let mut elements = vec![Element::List(plans.collect()), Element::Warnings(warnings(runs))];
    elements.extend(tables(runs));
    elements
}

pub fn each_by_itself(runs: &[(&str, &Run)]) -> Vec<Element> {
    let each = runs.iter().enumerate().take(MAX_RUNS_BY_THEMSELVES).map(|(at, (name, run))| {
        Element::Folded(
            (*name).to_owned(),
            with_warnings(run, answers(run, Medium::Page(&format!("{}--", slug(at, name))))),
        )
    });
    std::iter::once(Element::Heading("Each run by itself".into())).chain(each).collect()
}

/// For each dataset, every variant in every run.
pub fn tables(runs: &[(&str, &Run)]) -> Vec<Element> {
    let all =
        || runs.iter().flat_map(|&(name, run)| run.summaries().map(move |summary| (name, summary)));
    let (datasets, mut elements) =
        (distinct(all().map(|(_, summary)| summary.dataset())), Vec::new());
    for (at, &dataset) in datasets.iter().enumerate().take(MAX_DETAILED) {
        let mut rungs: Vec<_> =
            all().filter(|(_, s)| s.dataset() == dataset && s.puzzles() > 0).collect();
        let order: HashMap<&str, usize> =
            distinct(rungs.iter().map(|(_, s)| s.variant())).into_iter().zip(0..).collect();
        rungs.sort_by_key(|(_, summary)| order[summary.variant()]);
        let count = Metric::count_of(rungs.iter().map(|&(_, summary)| summary));
        let rows = rungs.chunk_by(|a, b| a.1.variant() == b.1.variant()).flat_map(|of_variant| {
            of_variant.iter().enumerate().map(|(at, (run, summary))| {
                row(run, count, summary, (at > 0).then_some(&of_variant[0].1))
            })
        });
        let header = [
            "solver",
            "run",
            &format!("{} a puzzle", count.name()),
            "against its first run",
            "time a puzzle",
            "against its first run",
        ];
        let named: Vec<_> = rungs
            .iter()
            .take(MAX_RUNGS)
            .map(|(run, s)| (format!("{} in {run}", s.variant()), *s))
            .collect();
        let ladder = chart::ladder(dataset, &named)
            .map(|ladder| ladder.saved_as(&slug(at, dataset), "runs"));
        elements.extend([
            Element::Heading(dataset.to_owned()),
            Element::Table(Table { key_columns: 2, ..Table::new(&header, 2, rows).trimmed() }),
            Element::Charts(ladder.into_iter().collect()),
        ]);
    }
    if datasets.len() > MAX_DETAILED {
        elements.push(Element::Text("The CSV files have the other datasets.".into()));
    }
    elements
}

fn row(run: &str, count: Metric, summary: &Summary, first: Option<&Summary>) -> Vec<String> {
    let gain = |metric: Metric, words: Words| {
        let (capped_from, capped_to) = (first?.cut_short(), summary.cut_short());
        let value =
            Some(metric.mean(first?)? / metric.mean(summary)?).filter(|value| value.is_normal())?;
        Some(phrases::in_words(
            Factor { value, log: None, capped_from, capped_to, in_doubt: false },
            words,
        ))
    };
    vec![
        summary.variant().to_owned(),
        run.to_owned(),
        phrases::mean_of(count, summary),
        gain(count, COUNT).unwrap_or_default(),
        mean_time(summary).map(phrases::time).unwrap_or_default(),
        gain(Metric::Time, SPEED).unwrap_or_default(),
    ]
}

fn warnings(runs: &[(&str, &Run)]) -> Vec<String> {
    let mut all = vec![
        "There is no trend, as these are not complete runs of one plan. Separate runs share no noise, so \
         their times have no interval; `dokubench duel` judges a small difference."
            .to_owned(),
    ];
    all.extend(provenance::differing_cpus(runs).map(|cpus| format!("The CPUs differ: {cpus}.")));
    let work = |run: &Run| {
        (run.plan.settings.max_solutions, run.plan.settings.max_nodes, run.plan.settings.selection)
    };
    if runs.iter().any(|(_, run)| work(run) != work(runs[0].1)) {
        all.push(
            "The runs did not do the same work: their limits or their choice of puzzles differ."
                .to_owned(),
        );
    }
    let mut first_seen = HashMap::new();
    let datasets = runs.iter().flat_map(|(_, run)| &run.datasets);
    let changed = datasets
        .filter(|each| *first_seen.entry(&each.name).or_insert(each.contents) != each.contents);
    let changed = distinct(changed.map(|dataset| dataset.name.as_str()));
    if !changed.is_empty() {
        let names = listed(some_of(changed.into_iter().map(str::to_owned), 5));
        all.push(format!("Some runs had other puzzles than others in {names}."));
    }
    for (name, run) in runs {
        all.extend((!run.complete).then(|| format!("{name} is incomplete.")));
        all.extend(run.has_faults().then(|| format!("{name} has wrong answers or failures.")));
    }
    all
}
