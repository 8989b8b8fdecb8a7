//! The detail, dataset by dataset.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use messages::words::{counted, duration, those_that_apply};
use results::analysis::faults;
use results::record::{
    Dataset, Hardest, Run, Settings, Step, StoredVariant, Summary, Timing, Worst,
};
use solver::explain::MAX_NODES;

use super::provenance::puzzles_of;
use super::ranking::charted;
use super::{MAX_DETAILED, tables};
use crate::document::{Element, Table, row_of};
use crate::{chart, phrases, slug};

/// With more variants than this, long tables start folded.
const MAX_UNFOLDED: usize = 16;
/// A distribution of fewer puzzles is not worth drawing.
const MIN_FOR_CURVES: u64 = 10;
const ORDER_OF_HARDEST: &str = "They are ranked by the geometric mean of all the solvers' nodes, and ties by total time. \
    For a solver that counts no nodes, its guesses or else its time stand in. worst.csv has each solver's own.";

pub fn of_each_dataset(run: &Run) -> Vec<Element> {
    let measured =
        run.datasets.iter().enumerate().filter(|(_, dataset)| dataset.results.puzzles > 0);
    let mut elements: Vec<Element> = measured
        .take(MAX_DETAILED)
        .flat_map(|(at, dataset)| of_dataset(run, dataset, &slug(at, &dataset.name)))
        .collect();
    let more = run.measured().len().saturating_sub(MAX_DETAILED) as u64;
    if more > 0 {
        elements.push(Element::Heading(format!("The other {}", counted(more, "dataset"))));
        elements.push(Element::Text(
            "The CSV files have every figure for them. --pool reads a folder or zip file as one dataset.".into(),
        ));
    }
    elements
}

pub fn tables_of_each_dataset(run: &Run) -> Vec<Element> {
    let of_dataset = |dataset: &Dataset| {
        let tables = [tables::gains(run, dataset), tables::costs(run, dataset)];
        let tables = tables.into_iter().filter(|table| !table.rows.is_empty());
        std::iter::once(Element::Heading(title(dataset))).chain(tables.map(Element::Table))
    };
    run.measured().into_iter().flat_map(of_dataset).collect()
}

fn title(dataset: &Dataset) -> String {
    format!("{}, {}", dataset.name, puzzles_of(dataset.results.puzzles, &[dataset.kind]))
}

fn of_dataset(run: &Run, dataset: &Dataset, stem: &str) -> Vec<Element> {
    let all: Vec<Summary> = run.summaries_of(dataset).collect();
    let mut elements = vec![
        Element::Heading(title(dataset)),
        Element::Warnings(all.iter().flat_map(|summary| faults(&[*summary])).take(100).collect()),
    ];
    let costs = Element::Table(tables::costs(run, dataset));
    elements.push(if all.len() > MAX_UNFOLDED {
        Element::Folded("Every variant's cost".into(), vec![costs])
    } else {
        costs
    });
    let charts = charts(run, dataset, stem);
    if run.datasets.len() == 1 {
        elements.extend(charts);
    } else {
        elements.push(Element::Folded("Charts".into(), charts));
    }

    let folded = |title: &str, table: Table| {
        (!table.rows.is_empty()).then(|| Element::Folded(title.into(), vec![Element::Table(table)]))
    };
    elements.extend(folded("What each rule gains, with intervals", tables::gains(run, dataset)));
    elements.extend(folded("Answers and latencies", tables::answers(run, dataset)));
    if let Some(fullest) =
        all.iter().filter(|s| !s.tally.rules.is_empty()).max_by_key(|s| s.tally.rules.len())
    {
        let note = "These counts come from a second, untimed search. They depend on the order of application: \
            a rule sees only what those above it left.";
        let inner = vec![Element::Text(note.into()), Element::Table(tables::rule_counts(fullest))];
        elements
            .push(Element::Folded(format!("What each rule did in {}", fullest.variant()), inner));
    }
    elements.extend(hardest_puzzles(run, dataset, &all));
    elements
}

fn charts(run: &Run, dataset: &Dataset, stem: &str) -> Vec<Element> {
    let shown: Vec<Summary> =
        charted(run).into_iter().map(|variant| run.summary(dataset, variant)).collect();
    let rungs: Vec<_> =
        shown.iter().map(|summary| (summary.variant().to_owned(), *summary)).collect();
    let mut drawings = vec![("ladder", chart::ladder(&dataset.name, &rungs))];
    if dataset.results.puzzles >= MIN_FOR_CURVES {
        drawings.extend([
            ("latency", chart::latency(&dataset.name, &shown)),
            ("nodes", chart::node_distribution(&dataset.name, &shown)),
            ("finished", chart::finished_within(&dataset.name, &shown)),
        ]);
    }
    let saved =
        drawings.into_iter().filter_map(|(kind, drawing)| Some(drawing?.saved_as(stem, kind)));
    let note = (shown.len() < run.plan.variants.len()).then(|| {
        Element::Text(format!("The charts show {} of the {} variants: the fastest over all datasets, and those that others are compared with.", shown.len(), run.plan.variants.len()))
    });
    note.into_iter().chain([Element::Charts(saved.collect())]).collect()
}

fn hardest_puzzles(run: &Run, dataset: &Dataset, all: &[Summary]) -> Option<Element> {
    // The search to show is the winner of a tuning, or else the last with the fewest capped.
    let lead = (0..all.len()).rev().filter(|&at| run.plan.tuning.is_none() || at == 0);
    let lead = lead.min_by_key(|&at| (all[at].tally.worst.is_empty(), all[at].capped()))?;
    let (summary, hardest) = (&all[lead], &dataset.results.hardest);
    // Earlier versions stored only each variant's own worst puzzles.
    let is_for_all = hardest.among == dataset.results.puzzles;
    let costs_of = |variant: usize| -> Vec<&Worst> {
        if is_for_all {
            return hardest
                .puzzles
                .iter()
                .filter_map(|hard| hard.by_variant.get(variant))
                .collect();
        }
        let mut own = Vec::from_iter(&all[variant].tally.worst);
        own.sort_by_key(|worst| Reverse((worst.nodes.unwrap_or(worst.time_ns), worst.time_ns)));
        own.into_iter().take(Hardest::KEPT).collect()
    };
    let puzzles = Some(costs_of(lead)).filter(|puzzles| !puzzles.is_empty())?;
    let names = puzzles.iter().map(|worst| match worst.isomorph {
        0 => format!("Puzzle {}", worst.index),
        isomorph => format!("Puzzle {}, isomorph {isomorph}", worst.index),
    });
    let grids =
        puzzles.iter().map(|worst| worst.puzzle.clone().with_boxes(Some(dataset.kind.boxes())));
    let row = |variant: usize| {
        let StoredVariant { name, abilities, .. } = all[variant].variant;
        row_of([name], costs_of(variant).into_iter().map(|worst| cost(worst, abilities.timing)))
    };
    let header = row_of(["variant"], names.clone());
    let others = charted(run).into_iter().filter(|_| is_for_all);
    let rows = BTreeSet::from_iter(others.chain([lead])).into_iter().map(row);
    let table = Table::new(&header, 1, rows.filter(|row| row.len() == header.len()));
    let (title, order) = match (summary.puzzles(), is_for_all && all.len() > 1) {
        (1, _) => ("The puzzle".to_owned(), None),
        (_, true) => ("The hardest puzzles for these solvers".to_owned(), Some(ORDER_OF_HARDEST)),
        _ => (format!("The hardest puzzles for {}", summary.variant()), None),
    };
    let commands = puzzles.iter().map(|worst| {
        let Worst { index, puzzle, .. } = worst;
        let command = format!("`dokubench explain {puzzle}{}`", explain_flags(run, summary));
        match (summary.variant.model(), summary.variant.engine()) {
            (Some(_), _) => format!("To see the search on puzzle {index}: {command}"),
            (_, Some(_)) => format!("To see how other variants search puzzle {index}: {command}"),
            _ => format!("Puzzle {index}: `{puzzle}`"),
        }
    });
    let mut elements = vec![Element::Grids(names.zip(grids).collect()), Element::Table(table)];
    elements.extend(order.map(|order| Element::Text(order.into())));
    elements.push(Element::Notes(commands.collect()));
    Some(Element::Folded(title, elements))
}

/// Such as `≥100 nodes, ≥2.1 ms`.
fn cost(worst: &Worst, timing: Timing) -> String {
    let mark = if worst.capped { "≥" } else { "" };
    let figures = [
        worst.nodes.map(|nodes| counted(nodes, "node")),
        worst.guesses.map(phrases::guesses),
        (timing != Timing::Batch && worst.time_ns > 0).then(|| duration(worst.time_ns as f64)),
    ];
    Vec::from_iter(figures.into_iter().flatten().map(|figure| format!("{mark}{figure}"))).join(", ")
}

/// The run's limits, and the variant beside one that leads to it. An engine has no tree of its own.
fn explain_flags(run: &Run, summary: &Summary) -> String {
    let (plan, kind) = (&run.plan, summary.dataset.kind);
    let step = plan.pairs.iter().rfind(|pair| {
        pair.change != Step::Reference && plan.variants[pair.to].name == summary.variant()
    });
    let variants = step.map(|pair| &plan.variants[pair.from]).into_iter().chain([summary.variant]);
    let mut flags: String =
        variants.filter_map(StoredVariant::model).map(|model| format!(" -v {model}")).collect();
    let (own, usual) = (&plan.settings, Settings::default().fitted_to(&[kind]));
    let others = [
        (!kind.boxes().is_usual(), format!(" --box {}", kind.boxes())),
        (
            own.max_solutions != usual.max_solutions,
            format!(" --max-solutions {}", own.max_solutions),
        ),
        (
            own.max_nodes != usual.max_nodes,
            format!(" --max-nodes {}", if own.max_nodes > MAX_NODES { 0 } else { own.max_nodes }),
        ),
    ];
    flags.extend(those_that_apply(others));
    flags
}
