//! The detail, dataset by dataset.

use corpus::words::{counted, duration, grouped, those_that_apply};
use results::analysis::faults;
use results::explain::MAX_NODES;
use results::record::{Dataset, Run, Settings, Step, StoredVariant, Summary, Worst};

use super::provenance::puzzles_of;
use super::ranking::charted;
use super::{MAX_DETAILED, tables};
use crate::document::Element;
use crate::{chart, slug};

/// With more variants than this, long tables start folded.
const MAX_UNFOLDED: usize = 16;
/// A distribution of fewer puzzles is not worth drawing.
const MIN_FOR_CURVES: u64 = 10;
const WORST_DRAWN: usize = 4;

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

    let mut more = vec![
        (
            "What each rule gains, with intervals".to_owned(),
            vec![Element::Table(tables::gains(run, dataset))],
        ),
        ("Answers and latencies".to_owned(), vec![Element::Table(tables::answers(run, dataset))]),
    ];
    if let Some(fullest) =
        all.iter().filter(|s| !s.tally.rules.is_empty()).max_by_key(|s| s.tally.rules.len())
    {
        let note = "These counts come from a second, untimed search. They depend on the order of application: \
            a rule sees only what those above it left.";
        let inner = vec![Element::Text(note.into()), Element::Table(tables::rule_counts(fullest))];
        more.push((format!("What each rule did in {}", fullest.variant()), inner));
    }
    more.retain(
        |(_, inner)| !matches!(&inner[..], [Element::Table(table)] if table.rows.is_empty()),
    );
    more.extend(worst_puzzles(run, &all));
    elements.extend(more.into_iter().map(|(title, inner)| Element::Folded(title, inner)));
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

/// Those of the last variant with the fewest capped, whose ranking says the most.
fn worst_puzzles(run: &Run, all: &[Summary]) -> Option<(String, Vec<Element>)> {
    let ranked = all.iter().rev().filter(|summary| !summary.tally.worst.is_empty());
    let summary = ranked.min_by_key(|summary| summary.capped())?;
    let grids = summary.tally.worst.iter().take(WORST_DRAWN).map(|worst| {
        let mark = if worst.capped { "≥" } else { "" };
        let nodes = worst.nodes.map(|nodes| counted(nodes, "node"));
        let guesses = worst.guesses.map(|guesses| {
            format!("{} guess{}", grouped(guesses), if guesses == 1 { "" } else { "es" })
        });
        let counts: String =
            nodes.into_iter().chain(guesses).map(|count| format!("{mark}{count}, ")).collect();
        let isomorph = if worst.isomorph > 0 {
            format!(", isomorph {}", worst.isomorph)
        } else {
            String::new()
        };
        (
            format!(
                "Puzzle {}{isomorph}: {counts}{mark}{}",
                worst.index,
                duration(worst.time_ns as f64)
            ),
            worst.puzzle.clone().with_boxes(Some(summary.dataset.kind.boxes())),
        )
    });
    let title = match summary.puzzles() {
        1 => "The puzzle".to_owned(),
        _ => format!("The worst puzzles for {}", summary.variant()),
    };
    let commands = summary.tally.worst.iter().take(WORST_DRAWN).map(|worst| {
        let Worst { index, puzzle, .. } = worst;
        let command = format!("`dokubench explain {puzzle}{}`", explain_flags(run, summary));
        match (summary.variant.model(), summary.variant.engine()) {
            (Some(_), _) => format!("To see the search on puzzle {index}: {command}"),
            (_, Some(_)) => format!("To see how other variants search puzzle {index}: {command}"),
            _ => format!("Puzzle {index}: `{puzzle}`"),
        }
    });
    Some((title, vec![Element::Grids(grids.collect()), Element::Notes(commands.collect())]))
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
