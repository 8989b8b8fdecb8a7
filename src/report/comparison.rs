//! Several runs side by side.

use super::document::{Block, Document, Table};
use super::{chart, sections, slug, tables};
use crate::record::{Run, Summary};
use crate::words::{listed, rounded};

const MOST_RUNGS: usize = 32;

pub fn document(runs: &[(&str, &Run)], mut blocks: Vec<Block>) -> Document {
    blocks.push(Block::Heading("Each run by itself".into()));
    for (at, (name, run)) in runs.iter().enumerate() {
        blocks.push(Block::Folded(
            (*name).to_owned(),
            sections::blocks(run, &format!("{}--", slug(at, name))),
        ));
    }
    Document { title: format!("dokubench: {} runs side by side", runs.len()), blocks }
}

pub fn blocks(runs: &[(&str, &Run)]) -> Vec<Block> {
    let plans = runs.iter().map(|(name, run)| format!("{name}: {}", sections::plan_line(run)));
    let mut blocks = vec![Block::List(plans.collect()), Block::Warnings(warnings(runs))];
    let all =
        || runs.iter().flat_map(|&(name, run)| run.summaries().map(move |summary| (name, summary)));
    for (at, dataset) in
        distinct(all().map(|(_, summary)| summary.dataset())).into_iter().enumerate()
    {
        let here =
            || all().filter(|(_, summary)| summary.dataset() == dataset && summary.puzzles() > 0);
        let variants = distinct(here().map(|(_, summary)| summary.variant()));
        let mut rungs: Vec<(&str, Summary)> = Vec::new();
        for variant in variants {
            rungs.extend(here().filter(|(_, summary)| summary.variant() == variant));
        }
        let row = |(run, summary): &(&str, Summary)| {
            let first = rungs
                .iter()
                .find(|(_, other)| other.variant() == summary.variant())
                .filter(|(first, _)| first != run);
            let gain = |mean: fn(&Summary) -> Option<f64>| {
                let (_, first) = first?;
                let mark = [["", "≤"], ["≥", "?"]][usize::from(first.capped() > 0)]
                    [usize::from(summary.capped() > 0)];
                Some(format!("{mark}{}×", rounded(mean(first)? / mean(summary)?)))
            };
            vec![
                summary.variant().to_owned(),
                (*run).to_owned(),
                tables::mean_nodes(summary),
                gain(|summary| summary.tally.nodes.mean()).unwrap_or_default(),
                tables::mean_time(summary),
                gain(|summary| summary.tally.time.mean()).unwrap_or_default(),
            ]
        };
        let header = ["variant", "run", "nodes each", "node gain", "time each", "time gain"];
        let named: Vec<_> = rungs
            .iter()
            .take(MOST_RUNGS)
            .map(|(run, s)| (format!("{} in {run}", s.variant()), *s))
            .collect();
        let ladder = chart::ladder(dataset, &named)
            .map(|ladder| ladder.saved_as(&slug(at, dataset), "runs"));
        blocks.extend([
            Block::Heading(dataset.to_owned()),
            Block::Table(Table::new(&header, 2, rungs.iter().map(row)).trimmed()),
            Block::Charts(ladder.into_iter().collect()),
        ]);
    }
    let caps =
        if runs.iter().any(|(_, run)| tables::has_capped(run)) { tables::CAP_KEY } else { "" };
    blocks.push(Block::Text(format!(
        "A gain is the variant's mean cost in its first run ÷ its mean cost in this one. {caps}"
    )));
    blocks
}

fn distinct<T: PartialEq>(items: impl Iterator<Item = T>) -> Vec<T> {
    items.fold(Vec::new(), |mut seen, item| {
        if !seen.contains(&item) {
            seen.push(item);
        }
        seen
    })
}

fn warnings(runs: &[(&str, &Run)]) -> Vec<String> {
    let mut all = vec!["Separate runs share no noise, so their time gains have no interval; `dokubench duel` judges a small difference.".to_owned()];
    let cpus =
        distinct(runs.iter().flat_map(|(_, run)| &run.environments).map(|machine| &machine.cpu));
    if cpus.len() > 1 {
        all.push(format!("The CPUs differ: {}.", listed(cpus)));
    }
    let work = |run: &Run| {
        (run.plan.settings.max_solutions, run.plan.settings.max_nodes, run.plan.settings.selection)
    };
    if distinct(runs.iter().map(|(_, run)| work(run))).len() > 1 {
        all.push("The runs differ in their limits or their choice of puzzles, so they did not do the same work.".to_owned());
    }
    let contents = distinct(
        runs.iter()
            .flat_map(|(_, run)| &run.datasets)
            .map(|dataset| (&dataset.name, dataset.contents)),
    );
    let changed = contents
        .iter()
        .map(|&(name, _)| name)
        .filter(|&name| contents.iter().filter(|(other, _)| *other == name).count() > 1);
    all.extend(
        distinct(changed)
            .into_iter()
            .map(|name| format!("{name} has other puzzles in some runs than in others.")),
    );
    all.extend(
        runs.iter()
            .filter(|(_, run)| !run.complete)
            .map(|(name, _)| format!("{name} is incomplete.")),
    );
    all.extend(
        runs.iter()
            .filter(|(_, run)| run.has_faults())
            .map(|(name, _)| format!("{name} has wrong answers or failures.")),
    );
    all
}
