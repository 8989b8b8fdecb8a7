//! The groups of `--by`, as if each were a dataset, so that every analysis applies to them.

use crate::record::{Dataset, Group, Results, Run, Tally, Totals};

/// A run whose datasets are the groups of one of this run's. They have totals, and no intervals.
pub fn groups_as_run(run: &Run, dataset: &Dataset) -> Run {
    let as_dataset = |(name, group): (String, Group)| {
        let results = Results {
            puzzles: group.puzzles,
            variants: group.totals.iter().map(as_tally).collect(),
            ..Results::empty(0, run.plan.pairs.len())
        };
        Dataset { name, results, place: dataset.place.clone(), ..*dataset }
    };
    let datasets = dataset.results.breakdown.groups().into_iter().map(as_dataset).collect();
    Run {
        datasets,
        plan: run.plan.clone(),
        command: String::new(),
        commit: None,
        tag: None,
        environments: Vec::new(),
        ..*run
    }
}

fn as_tally(totals: &Totals) -> Tally {
    let Totals { capped, nodes, guesses, time_ns } = *totals;
    let mut tally = Tally { guesses: guesses.total(), ..Tally::default() };
    tally.statuses.capped = capped;
    (tally.nodes.total, tally.nodes.count) = (nodes.total().unwrap_or(0), nodes.puzzles);
    (tally.time.total, tally.time.count) = (time_ns.total().unwrap_or(0), time_ns.puzzles);
    tally
}
