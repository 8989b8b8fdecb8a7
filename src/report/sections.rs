//! What a report says about one run, and in what order.

use super::document::{Block, Chart, Document};
use super::tables::{self, CAP_KEY, FACTOR_KEY};
use super::{chart, slug};
use crate::analysis::{faults, findings, warnings};
use crate::record::{Dataset, Run, Summary};
use crate::words::{counted, duration, grouped, listed};

/// Beyond this many variants, charts show a choice of them and the long tables start folded.
const MOST_UNFOLDED: usize = 16;
const WORST_DRAWN: usize = 4;

pub fn document(run: &Run) -> Document {
    let what = if run.plan.ablation.is_some() { "ablation" } else { "report" };
    let state = if run.complete { "" } else { " (incomplete)" };
    Document { title: format!("dokubench {what}{state}"), blocks: blocks(run, "") }
}

/// `prefix` starts the names of the chart files.
pub fn blocks(run: &Run, prefix: &str) -> Vec<Block> {
    let mut blocks = vec![Block::Text(plan_line(run))];
    let problems: Vec<String> =
        run.summaries().flat_map(|s| faults(&s).into_iter().take(4)).chain(warnings(run)).collect();
    blocks.extend((!problems.is_empty()).then_some(Block::Warnings(problems)));

    blocks.push(Block::Heading("Findings".into()));
    for dataset in with_results(run) {
        blocks.extend([
            Block::Subheading(tables::dataset_title(dataset)),
            Block::List(findings(run, dataset)),
        ]);
    }
    blocks.push(Block::Text(key(run)));
    if let Some(overview) = chart::overview(run) {
        blocks.extend([
            Block::Heading("At a glance".into()),
            Block::Charts(vec![overview.saved_as(&format!("{prefix}00"), "overview")]),
        ]);
    }
    for (at, dataset) in
        run.datasets.iter().enumerate().filter(|(_, dataset)| dataset.results.puzzles > 0)
    {
        blocks.push(Block::Heading(tables::dataset_title(dataset)));
        blocks.extend(dataset_blocks(
            run,
            dataset,
            &format!("{prefix}{}", slug(at, &dataset.name)),
        ));
    }
    blocks.extend([
        Block::Heading("Machine, build and command".into()),
        Block::List(provenance(run)),
    ]);
    blocks
}

pub fn with_results(run: &Run) -> impl Iterator<Item = &Dataset> {
    run.datasets.iter().filter(|dataset| dataset.results.puzzles > 0)
}

pub fn key(run: &Run) -> String {
    let keys = [(run.plan.variants.len() > 1, FACTOR_KEY), (tables::has_capped(run), CAP_KEY)];
    keys.into_iter()
        .filter_map(|(applies, key)| applies.then_some(key))
        .collect::<Vec<_>>()
        .join(" ")
}

pub fn plan_line(run: &Run) -> String {
    let settings = &run.plan.settings;
    let selection = settings.selection;
    let mut parts = vec![
        format!("solution limit {}", grouped(settings.max_solutions)),
        if settings.max_nodes == 0 {
            "no node cap".to_owned()
        } else {
            format!("node cap {}", grouped(settings.max_nodes))
        },
    ];
    parts.extend(selection.take.map(|take| format!("the first {}", grouped(take))));
    parts.extend(
        selection
            .sample
            .map(|size| format!("a sample of {} (seed {})", grouped(size), selection.seed)),
    );
    parts.extend(
        selection
            .isomorphs
            .map(|count| format!("{} of each puzzle", counted(count.into(), "isomorph"))),
    );
    parts.push(counted(run.threads() as u64, "thread"));
    let what = match &run.plan.ablation {
        Some(ablation) => format!(" that add {} to {}", listed(&ablation.rules), ablation.base),
        None => String::new(),
    };
    format!("{}{what}: {}.", counted(run.plan.variants.len() as u64, "variant"), parts.join(", "))
}

fn dataset_blocks(run: &Run, dataset: &Dataset, stem: &str) -> Vec<Block> {
    let all: Vec<Summary> = run.summaries_of(dataset).collect();
    let saved = |charts: Vec<(&str, Option<chart::Drawing>)>| -> Vec<Chart> {
        charts
            .into_iter()
            .filter_map(|(kind, drawing)| Some(drawing?.saved_as(stem, kind)))
            .collect()
    };
    let rungs = chart::featured(run, &all, MOST_UNFOLDED);
    let rungs: Vec<_> =
        rungs.iter().map(|summary| (summary.variant().to_owned(), *summary)).collect();
    let mut blocks = vec![Block::Charts(saved(vec![
        ("ladder", chart::ladder(&dataset.name, &rungs)),
        ("rules", chart::nodes_against_time(run, dataset)),
    ]))];
    if run.plan.ablation.is_some() {
        blocks.push(Block::Table(tables::ablation(run, dataset)));
    } else if all.len() <= MOST_UNFOLDED {
        blocks.push(Block::Table(tables::ladder(run, dataset)));
    }

    let curves = chart::featured(run, &all, chart::MOST_CURVES);
    if curves.len() < all.len() {
        blocks.push(Block::Text(format!(
            "The curves show {} of the {} variants: the first, the last, the fastest, and others spread over the range. The tables have them all.",
            curves.len(),
            all.len()
        )));
    }
    blocks.push(Block::Charts(saved(vec![
        ("latency", chart::latency(&dataset.name, &curves)),
        ("nodes", chart::node_distribution(&dataset.name, &curves)),
        ("finished", chart::finished_within(&dataset.name, &curves)),
    ])));
    blocks.push(Block::Folded(
        "Every variant in detail".into(),
        vec![Block::Table(tables::details(run, dataset))],
    ));
    if !run.plan.pairs.is_empty() && all.len() <= MOST_UNFOLDED {
        blocks.push(Block::Folded(
            "Every pair compared".into(),
            vec![Block::Table(tables::pairs(run, dataset))],
        ));
    }
    if let Some(fullest) =
        all.iter().filter(|s| !s.tally.rules.is_empty()).max_by_key(|s| s.tally.rules.len())
    {
        blocks.extend([
            Block::Subheading(format!("What each rule did in {}", fullest.variant())),
            Block::Text("These counts come from a second, untimed search. They depend on the order of application: \
                a rule sees only what those above it left.".into()),
            Block::Table(tables::rule_counts(fullest)),
        ]);
    }
    blocks.extend(worst_puzzles(&all));
    blocks
}

/// Those of the last variant with the fewest capped, whose ranking says the most.
fn worst_puzzles(all: &[Summary]) -> Vec<Block> {
    let ranked = all.iter().rev().filter(|summary| !summary.tally.worst.is_empty());
    let Some(summary) = ranked.min_by_key(|summary| summary.capped()) else { return Vec::new() };
    let grids = summary.tally.worst.iter().take(WORST_DRAWN).map(|worst| {
        let mark = if worst.capped { "≥" } else { "" };
        let nodes = worst
            .nodes
            .map(|nodes| format!("{mark}{}, ", counted(nodes, "node")))
            .unwrap_or_default();
        let isomorph = if worst.isomorph > 0 {
            format!(", isomorph {}", worst.isomorph)
        } else {
            String::new()
        };
        (
            format!(
                "Puzzle {}{isomorph}: {nodes}{mark}{}",
                worst.index,
                duration(worst.time_ns as f64)
            ),
            worst.puzzle,
        )
    });
    vec![
        Block::Subheading(format!("The worst puzzles for {}", summary.variant())),
        Block::Grids(grids.collect()),
    ]
}

fn provenance(run: &Run) -> Vec<String> {
    let mut lines = Vec::new();
    for machine in &run.environments {
        lines.push(format!(
            "Machine: {}, {}, {}. SIMD level {}. One reading of the clock costs {} ns, which is not subtracted.",
            machine.cpu, counted(machine.cores as u64, "core"), machine.system, machine.simd, machine.clock_ns
        ));
        let profile = if machine.optimised { "release" } else { "debug" };
        lines.push(format!(
            "Build: dokubench {}, {profile}, {}.",
            machine.version, machine.compiler
        ));
    }
    lines.extend((!run.command.is_empty()).then(|| format!("Command: {}", run.command)));
    if let Some(started) = i64::try_from(run.started)
        .ok()
        .and_then(|seconds| jiff::Timestamp::from_second(seconds).ok())
    {
        lines.push(format!(
            "Started {}, and took {}.",
            started.strftime("%Y-%m-%d %H:%M UTC"),
            duration(run.wall_ns as f64)
        ));
    }
    let digests = run.datasets.iter().map(|dataset| {
        let (puzzles, digest) =
            (counted(dataset.contents.puzzles, "puzzle"), dataset.contents.digest);
        format!("Dataset {}: {puzzles} read, digest {digest:016x}.", dataset.name)
    });
    lines.extend(digests);
    lines
}
