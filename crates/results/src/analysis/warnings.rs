//! What a reader must know before trusting a run's figures.

use std::collections::{HashMap, HashSet};

use messages::words::{counted, grouped, listed, some_of};

use solver::grid::members;

use super::faulty_switches;
use crate::record::{Fault, Run, StoredVariant, Summary};

const MAX_FAULT_LINES: usize = 24;
const MAX_ABOUT_DATASETS: usize = 8;
/// In percent of a variant's time on a dataset.
const MAX_DOUBT: u64 = 10;

/// Whether interference may still be a noticeable part of its time.
pub fn is_in_doubt(summary: &Summary) -> bool {
    let doubt = summary.tally.interference.map_or(0, |interference| interference.doubt_ns);
    doubt > summary.tally.time.total / 100 * MAX_DOUBT
}

/// A variant's wrong answers and failures on some datasets: the totals, then each cause once.
pub fn faults(summaries: &[Summary]) -> Vec<String> {
    let faulty: Vec<&Summary> = summaries.iter().filter(|summary| summary.faults() > 0).collect();
    let Some(variant) = faulty.first().map(|summary| summary.variant()) else { return Vec::new() };
    let total =
        |count: fn(&Summary) -> u64| faulty.iter().map(|summary| count(summary)).sum::<u64>();
    let (wrong, failed) = (total(|each| each.wrong()), total(|each| each.tally.statuses.failed));
    let counts =
        [(wrong, "wrong answer"), (failed, "failure")].into_iter().filter(|&(count, _)| count > 0);
    let mut lines = vec![format!(
        "{variant} has {} in {} of {}",
        listed(counts.map(|(count, noun)| counted(count, noun))),
        counted(total(|each| each.puzzles()), "puzzle"),
        listed(some_of(faulty.iter().map(|each| each.dataset().to_owned()), 2))
    )];

    let kept: Vec<(&str, &Fault)> = faulty
        .iter()
        .flat_map(|each| each.tally.faults.iter().map(|fault| (each.dataset(), fault)))
        .collect();
    let mut counts: HashMap<&str, u64> = HashMap::new();
    kept.iter().for_each(|(_, fault)| *counts.entry(&fault.cause).or_default() += 1);
    let at_least = if wrong + failed > kept.len() as u64 { "at least " } else { "" };
    for (dataset, Fault { index, isomorph, puzzle, cause }) in kept {
        let Some(count) = counts.remove(cause.as_str()) else { continue };
        let isomorph = if *isomorph > 0 { format!(", isomorph {isomorph}") } else { String::new() };
        let again = if count > 1 {
            format!(" (the same on {at_least}{} more)", grouped(count - 1))
        } else {
            String::new()
        };
        lines.push(format!(
            "{variant} on {dataset}, puzzle {index}{isomorph} ({puzzle}): {cause}{again}"
        ));
    }
    lines
}

/// For each variant, up to `causes` of them.
pub fn all_faults(run: &Run, causes: usize) -> Vec<String> {
    let all = run.plans().flat_map(|(plan, datasets)| {
        (0..plan.variants.len()).flat_map(move |variant| {
            let summaries =
                Vec::from_iter(datasets.iter().map(|dataset| plan.summary(dataset, variant)));
            faults(&summaries).into_iter().take(1 + causes)
        })
    });
    at_most(all.collect(), MAX_FAULT_LINES, "faults; summary.csv counts them all")
}

fn at_most(mut lines: Vec<String>, most: usize, what: &str) -> Vec<String> {
    if lines.len() > most {
        lines.truncate(most);
        lines.push(format!("There are more {what}."));
    }
    lines
}

pub fn warnings(run: &Run) -> Vec<String> {
    let mut seen = HashSet::new();
    let all = run.sections().into_iter().flat_map(|section| about_section(&section));
    all.filter(|warning| seen.insert(warning.clone())).collect()
}

fn about_section(run: &Run) -> Vec<String> {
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
    if run.environments.iter().any(|environment| environment.threads > environment.cores) {
        all.push("There were more threads than cores, so they competed for caches.".to_owned());
    }
    let is_doubtful = |&at: &usize| run.summaries_by(at).any(|summary| is_in_doubt(&summary));
    let doubtful = (0..run.plan.variants.len())
        .filter(is_doubtful)
        .map(|at| run.plan.variants[at].name.clone());
    let doubtful = listed(some_of(doubtful, 3));
    if !doubtful.is_empty() {
        all.push(format!(
            "Times marked ~ are in doubt, from a busy machine or an uneven start-up: {doubtful}."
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
    // Many variants may share the rule that a remark is about.
    let mut seen = HashSet::new();
    for variant in &run.plan.variants {
        let remarks = variant.observed.remarks.iter();
        let new = remarks.filter(|&remark| {
            variant.user_rules.is_empty() || seen.insert(remark.split(':').next())
        });
        all.extend(new.map(|remark| format!("{}: {remark}", variant.name)));
    }
    if let Some(ablation) = &run.plan.ablation {
        let noun = if ablation.has_switches { "switch" } else { "rule" };
        all.extend(members(faulty_switches(run)).map(|switch| format!(
            "The {noun} {} changes answers: with it, the solver is wrong or fails. The credits of the others include the sets that have it.",
            ablation.rules[switch]
        )));
    }
    all.extend(run.warnings_about_old_times());
    all.extend(unchecked(run));
    all.extend(at_most(
        about_datasets(run),
        MAX_ABOUT_DATASETS,
        "such datasets; run.json has them all",
    ));
    all
}

fn unchecked(run: &Run) -> Option<String> {
    let of_variant = |(at, variant): (usize, &StoredVariant)| {
        let each = run.summaries_by(at).map(|summary| summary.tally.unchecked);
        let count = each.fold(0, u64::saturating_add);
        (count > 0).then(|| format!("{} of {}", grouped(count), variant.name))
    };
    let counts = listed(some_of(run.plan.variants.iter().enumerate().filter_map(of_variant), 3));
    (!counts.is_empty()).then(|| format!(
        "Some solution counts are taken on trust ({counts}), as our own search could not check them within --max-nodes and --timeout."
    ))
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
        all.extend(dataset.degenerate.map(|degenerate| degenerate.warning(name, dataset.kind)));
        if dataset.rejected > 0 {
            all.push(format!(
                "{name}: {} skipped; see rejected.csv.",
                counted(dataset.rejected, "damaged line")
            ));
        }
    }
    all
}
