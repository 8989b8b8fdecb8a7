//! What a reader must know before trusting a run's figures.

use crate::record::{Fault, Run, StoredVariant, Summary};
use crate::words::{counted, duration, grouped, listed, some_of};

/// In percent of the time measured. A quiet machine stays well under this.
const MOST_WAITING: f64 = 5.0;
/// Less than one time slice of waiting can happen on any machine.
const HARMLESS_WAIT_NS: u64 = 3_000_000;

const MOST_CAUSES: usize = 5;
const MOST_FAULT_LINES: usize = 24;
const MOST_ABOUT_DATASETS: usize = 8;
/// In percent of a variant's time on a dataset.
const MOST_DOUBT: u64 = 5;

/// Whether interference may still be a noticeable part of its time.
pub fn is_in_doubt(summary: &Summary) -> bool {
    let doubt = summary.tally.interference.map_or(0, |interference| interference.doubt_ns);
    doubt > summary.tally.time.total / 100 * MOST_DOUBT
}

/// A variant's wrong answers and failures on a dataset: the totals, then each cause once.
pub fn faults(summary: &Summary) -> Vec<String> {
    let (variant, dataset, tally) = (summary.variant(), summary.dataset(), summary.tally);
    let total = format!(
        "{variant} on {dataset}: {} and {} of {}",
        counted(tally.statuses.wrong, "wrong answer"),
        counted(tally.statuses.failed, "failure"),
        counted(summary.puzzles(), "puzzle")
    );
    let mut lines = Vec::from_iter((summary.faults() > 0).then_some(total));
    for (at, fault) in tally.faults.iter().enumerate() {
        let same = |other: &&Fault| other.cause == fault.cause;
        if tally.faults[..at].iter().any(|earlier| same(&earlier)) {
            continue;
        }
        let isomorph = if fault.isomorph > 0 {
            format!(", isomorph {}", fault.isomorph)
        } else {
            String::new()
        };
        let others: Vec<String> = tally.faults[at + 1..]
            .iter()
            .filter(same)
            .map(|other| other.index.to_string())
            .collect();
        let at_least = if summary.faults() > tally.faults.len() as u64 { "at least " } else { "" };
        let again = match others.len() as u64 {
            0 => String::new(),
            more => {
                format!(
                    "; the same on {at_least}{} more: {}",
                    grouped(more),
                    listed(some_of(others, 5))
                )
            }
        };
        let Fault { index, puzzle, cause, .. } = fault;
        lines.push(format!(
            "{variant} on {dataset}, puzzle {index}{isomorph} ({puzzle}): {cause}{again}"
        ));
    }
    lines
}

pub fn all_faults(run: &Run) -> Vec<String> {
    let all =
        run.summaries().flat_map(|summary| faults(&summary).into_iter().take(1 + MOST_CAUSES));
    cut_short(all.collect(), MOST_FAULT_LINES, "faults; summary.csv counts them all")
}

/// A line for each variant with faults.
pub fn faults_in_brief(run: &Run) -> Vec<String> {
    let of_variant = |(at, variant): (usize, &StoredVariant)| {
        let each = || run.datasets.iter().map(move |dataset| run.summary(dataset, at));
        let first =
            each().find_map(|summary| Some((summary.dataset(), summary.tally.faults.first()?)))?;
        let counts = [
            (each().map(|summary| summary.tally.statuses.wrong).sum(), "wrong answer"),
            (each().map(|summary| summary.tally.statuses.failed).sum(), "failure"),
        ];
        let counts = listed(
            counts
                .into_iter()
                .filter(|&(count, _)| count > 0)
                .map(|(count, noun)| counted(count, noun)),
        );
        Some(format!(
            "{} has {counts}, first at puzzle {} of {}: {}.",
            variant.name, first.1.index, first.0, first.1.cause
        ))
    };
    let all = run.plan.variants.iter().enumerate().filter_map(of_variant);
    cut_short(all.collect(), MOST_FAULT_LINES, "solvers with faults; summary.csv counts them all")
}

fn cut_short(mut lines: Vec<String>, most: usize, what: &str) -> Vec<String> {
    if lines.len() > most {
        lines.truncate(most);
        lines.push(format!("There are more {what}."));
    }
    lines
}

pub fn warnings(run: &Run) -> Vec<String> {
    let mut all = Vec::new();
    if !run.complete {
        all.push(
            "This run is incomplete: its figures cover only the puzzles done before it stopped."
                .to_owned(),
        );
    }
    if let Some(shard) = run.plan.settings.selection.shard {
        all.push(format!("This is shard {shard} of a run; `dokubench merge` joins the shards."));
    }
    if run.environments.iter().any(|environment| !environment.optimised) {
        all.push(
            "This is a debug build, so its times say little; build with --release.".to_owned(),
        );
    }
    let timed: f64 = run.summaries().map(|summary| summary.tally.time.total as f64).sum();
    let waited = 100.0 * run.waited_ns as f64 / timed.max(1.0);
    if run.environments.iter().any(|environment| environment.threads > environment.cores) {
        all.push("There were more threads than cores, so they competed for caches.".to_owned());
    }
    if waited >= MOST_WAITING && run.waited_ns > HARMLESS_WAIT_NS {
        all.push(format!(
            "The machine was busy: {waited:.0}% of the time measured was spent waiting for a core. Counts are exact, but times are not to be trusted."
        ));
    }
    let doubtful = run.summaries().filter(is_in_doubt).count() as u64;
    if doubtful > 0 {
        all.push(format!(
            "{} stayed in doubt, as the machine was busy. Each is marked ~.",
            counted(doubtful, "time")
        ));
    }
    let mut cpus: Vec<String> =
        run.environments.iter().map(|e| format!("{} with {}", e.cpu, e.simd)).collect();
    cpus.sort();
    cpus.dedup();
    if cpus.len() > 1 {
        all.push(format!(
            "The CPUs differ ({}). Counts are exact, but times mix machines.",
            listed(cpus)
        ));
    }
    if let Some(orders) = run.plan.ablation.as_ref().and_then(|ablation| ablation.orders.as_ref()) {
        all.push(format!(
            "With more than 8 rules, Shapley factors are estimates from {} sampled orders. Their intervals allow for that.",
            orders.len()
        ));
    }
    let first_only = run.plan.variants.iter().filter(|variant| !variant.abilities.counts_solutions);
    let first_only = listed(first_only.map(|variant| &variant.name));
    if !first_only.is_empty() && run.plan.settings.max_solutions > 1 {
        all.push(format!(
            "A solver that stops at the first solution ({first_only}) does less work than one that proves uniqueness; --max-solutions 1 compares like with like."
        ));
    }
    for variant in &run.plan.variants {
        if let Some(startup) = variant.startup_ns {
            let startup = duration(startup as f64);
            all.push(format!(
                "{} is timed by batch, which includes a start-up cost of {startup} each.",
                variant.name
            ));
        }
    }
    all.extend(cut_short(
        about_datasets(run),
        MOST_ABOUT_DATASETS,
        "such datasets; run.json has them all",
    ));
    all
}

fn about_datasets(run: &Run) -> Vec<String> {
    let mut all = Vec::new();
    for dataset in &run.datasets {
        let (name, stated) = (&dataset.name, &dataset.results.stated);
        if let Some(first) = stated.first_wrong {
            let kinds = [
                (stated.wrong_answers, stated.answers, "stated answer"),
                (stated.wrong_counts, stated.counts, "stated count"),
            ];
            let wrong = kinds.iter().filter(|kind| kind.0 > 0).map(|&(wrong, all, kind)| {
                format!("{} wrong of {}", grouped(wrong), counted(all, kind))
            });
            all.push(format!("{name} has {}, first at puzzle {first}. That is a fault of the dataset, not of a solver.", listed(wrong)));
        }
        if dataset.rejected > 0 {
            all.push(format!(
                "{name}: {} skipped; see rejected.csv.",
                counted(dataset.rejected, "damaged line")
            ));
        }
    }
    all
}
