//! Whether a stored run and today's plan and datasets are still the same thing.

use corpus::{ReadOptions, Reader};
use messages::error::{Result, bail};
use messages::words::counted;
use results::record::{Place, Run};
use solver::Stop;

use super::Plan;
use crate::flow::read_options;

/// The stored run, ready to go on with today's paths and machine. `fresh` is the record of today's plans
/// before anything is done.
pub fn resumed(stored: Run, fresh: Run, plans: &[Plan], stop: &Stop) -> Result<Run> {
    if let Some(difference) = stored.dataset_difference(&fresh) {
        bail!("cannot resume: this is another plan than the stored one: {difference}");
    }
    let mut sections = Vec::new();
    for ((plan, fresh), stored) in plans.iter().zip(fresh.sections()).zip(stored.sections()) {
        check_section(plan, &fresh, &stored, stop)?;
        sections.push(carried_on(stored.into_owned(), fresh.into_owned()));
    }
    Ok(if stored.complete { stored } else { Run::of_sections(sections) })
}

fn carried_on(mut stored: Run, mut fresh: Run) -> Run {
    fresh.environments.iter().for_each(|environment| stored.add_environment(environment));
    for (dataset, today) in stored.datasets.iter_mut().zip(fresh.datasets) {
        dataset.place = today.place;
    }
    for (today, before) in fresh.plan.variants.iter_mut().zip(&stored.plan.variants) {
        (today.abilities.timing, today.observed) =
            (before.abilities.timing, before.observed.clone());
    }
    Run { plan: fresh.plan, ..stored }
}

fn check_section(plan: &Plan, fresh: &Run, stored: &Run, stop: &Stop) -> Result<()> {
    if stored.datasets.iter().any(|dataset| dataset.place == Place::Pipe) {
        bail!("cannot resume a run that read a pipe; save the puzzles to a file");
    }
    if let Some(difference) =
        stored.plan.difference(&fresh.plan).or_else(|| stored.revision_difference(&fresh.plan))
    {
        bail!("cannot resume: this is another plan than the stored one: {difference}");
    }
    check_unchanged(plan, stored, stop)?;
    // A file can be changed while it is solved, and be put back afterwards.
    for (source, dataset) in plan.sources.iter().zip(&stored.datasets) {
        let Some(solved) = dataset.solved_from else { continue };
        let options =
            ReadOptions { take: Some(solved.puzzles), ..read_options(&plan.settings, stop) };
        if Reader::survey(source, &options)? != solved {
            bail!(
                "cannot resume: {} was changed while the stopped run read it, so the stored counts \
                 are of other puzzles; start again with --force",
                source.location()
            );
        }
    }
    Ok(())
}

/// Reads each dataset as far as the stored run had, and compares the digests.
pub fn check_unchanged(plan: &Plan, stored: &Run, stop: &Stop) -> Result<()> {
    let options = read_options(&plan.settings, stop);
    for (source, dataset) in plan.sources.iter().zip(&stored.datasets) {
        let then = dataset.contents;
        let take = if dataset.read_all { options.take } else { Some(then.puzzles) };
        let now = Reader::survey(source, &ReadOptions { take, ..options.clone() })?;
        if now != then {
            bail!(
                "the dataset {} ({}) has changed: it had {} with digest {:016x}, and has {} with digest {:016x}",
                dataset.name,
                source.location(),
                counted(then.puzzles, "puzzle"),
                then.digest,
                now.puzzles,
                now.digest
            );
        }
    }
    Ok(())
}
