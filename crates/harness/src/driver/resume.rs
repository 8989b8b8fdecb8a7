//! Whether a stored run and today's plan and datasets are still the same thing.

use corpus::error::{Result, bail};
use corpus::words::counted;
use corpus::{ReadOptions, Reader};
use results::record::{Place, Run};
use solver::Stop;

use super::{Plan, read_options};

/// `fresh` is the record of today's plan before anything is done.
pub fn check_resumable(plan: &Plan, fresh: &Run, stored: &Run, stop: &Stop) -> Result<()> {
    if stored.datasets.iter().any(|dataset| dataset.place == Place::Pipe) {
        bail!("cannot resume a run that read a pipe; save the puzzles to a file");
    }
    if let Some(difference) = stored
        .plan
        .difference(&fresh.plan)
        .or_else(|| stored.dataset_difference(fresh))
        .or_else(|| stored.revision_difference(&fresh.plan))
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
