//! What was run, where and when.

use std::collections::BTreeSet;
use std::time::{Duration, UNIX_EPOCH};

use messages::words::{counted, duration, grouped, listed, noun_for, shortened};
use results::record::Run;
use solver::grid::Kind;

use super::MAX_DETAILED;
use crate::document::Element;

/// `44 puzzles`, and unless they are all classic, `44 puzzles (16x16)`.
pub fn puzzles_of(count: u64, kinds: &[Kind]) -> String {
    match kinds {
        [Kind::CLASSIC] => counted(count, "puzzle"),
        [Kind::Pencilmarks] => {
            format!("{} pencilmark {}", grouped(count), noun_for(count, "puzzle"))
        }
        [Kind::Givens(boxes)] if !boxes.is_usual() => {
            format!("{} of {}", counted(count, "puzzle"), kinds[0])
        }
        _ => {
            format!("{} ({})", counted(count, "puzzle"), listed(kinds.iter().map(Kind::to_string)))
        }
    }
}

pub fn plan_line(run: &Run) -> String {
    let (settings, datasets) = (&run.plan.settings, &run.datasets);
    let selection = settings.selection;
    let puzzles =
        puzzles_of(datasets.iter().map(|dataset| dataset.results.puzzles).sum(), &run.kinds());
    let source = match &datasets[..] {
        [only] => only.name.clone(),
        _ => counted(datasets.len() as u64, "dataset"),
    };
    let mut parts =
        Vec::from_iter(selection.take.map(|take| format!("the first {}", grouped(take))));
    parts.extend(selection.sample.map(|size| {
        format!(
            "a sample of {} (seed {})",
            grouped(size.saturating_sub(selection.tuned_on)),
            selection.seed
        )
    }));
    parts.extend(
        selection.isomorphs.map(|count| format!("{} of each", counted(count.into(), "isomorph"))),
    );
    parts.push(format!("up to {}", counted(settings.max_solutions, "solution")));
    parts.push(match settings.max_nodes {
        0 => "no node cap".to_owned(),
        cap => format!("node cap {}", grouped(cap)),
    });
    parts.push(counted(run.threads() as u64, "thread"));
    let variants = counted(run.plan.variants.len() as u64, "solver");
    format!("{variants} on {puzzles} from {source}: {}.", parts.join(", "))
}

/// A list of the CPUs that some runs were made on, if those differ.
pub fn differing_cpus(runs: &[(&str, &Run)]) -> Option<String> {
    let machines = runs.iter().flat_map(|(_, run)| &run.environments);
    let cpus: BTreeSet<&String> = machines.map(|machine| &machine.cpu).collect();
    (cpus.len() > 1).then(|| listed(cpus))
}

/// Its tag, or else the start of its commit.
pub fn version(run: &Run) -> Option<String> {
    let short = |commit: &String| {
        let dirty = if commit.ends_with("-dirty") { "-dirty" } else { "" };
        commit.chars().take(7).chain(dirty.chars()).collect()
    };
    run.tag.clone().or_else(|| run.commit.as_ref().map(short))
}

pub fn started(run: &Run) -> Option<String> {
    // The formatter stops at the year 9999.
    let started =
        UNIX_EPOCH + Duration::from_secs(Some(run.started).filter(|&time| time < 1 << 37)?);
    let text = humantime::format_rfc3339_seconds(started).to_string();
    Some(format!("{} {} UTC", &text[..10], &text[11..16]))
}

pub fn section(run: &Run) -> Vec<Element> {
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
    lines.extend(
        (!run.command.is_empty()).then(|| format!("Command: {}", shortened(&run.command, 2000))),
    );
    lines.extend(run.tag.as_ref().map(|tag| format!("Tag: {tag}")));
    lines.extend(run.commit.as_ref().map(|commit| format!("Git commit: {commit}")));
    lines.extend(
        started(run).map(|started| {
            format!("Started {started}, and took {}.", duration(run.wall_ns as f64))
        }),
    );
    let interference: Vec<_> =
        run.summaries().filter_map(|summary| summary.tally.interference).collect();
    if !interference.is_empty() {
        lines.push(format!(
            "Timing: {} made beyond each puzzle's first, and {} of waiting for a core was left out.",
            counted(interference.iter().fold(0, |sum: u64, each| sum.saturating_add(each.retimed)), "timing"),
            duration(interference.iter().map(|each| each.waited_ns as f64).sum())
        ));
    }
    lines.extend(run.all_datasets().take(MAX_DETAILED).map(|dataset| {
        let (puzzles, digest) =
            (counted(dataset.contents.puzzles, "puzzle"), dataset.contents.digest);
        format!("Dataset {}: {puzzles} read, digest {digest:016x}.", dataset.name)
    }));
    vec![Element::Heading("Machine, build and command".into()), Element::List(lines)]
}
