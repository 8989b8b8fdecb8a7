//! A run in a folder: starting or resuming it, and leaving its reports.

use std::collections::HashSet;
use std::path::PathBuf;

use corpus::error::{Result, bail};
use corpus::{Origin, Source};
use results::record::{Folder, RUN_JSON, Run};
use solver::Stop;

use super::resume::check_resumable;
use super::session::Session;
use super::{Plan, ProgressDisplay};

/// What started a run, and on which version of the user's work.
#[derive(Default)]
pub struct Provenance {
    pub command: String,
    pub commit: Option<String>,
    pub tag: Option<String>,
}

impl Plan {
    /// The run comes back incomplete if it was stopped. After an error, its progress is saved.
    pub fn run_in_folder(
        &self,
        folder: &Folder,
        resume: bool,
        Provenance { command, commit, tag }: Provenance,
        display: &dyn ProgressDisplay,
        stop: &Stop,
    ) -> Result<Run> {
        let mut run = Run { command, commit, tag, ..self.new_run(folder.path(), stop)? };
        let resuming = resume && folder.file(RUN_JSON).exists();
        if resuming {
            let stored = Run::load(folder.path())?;
            check_resumable(self, &run, &stored, stop)?;
            if stored.complete {
                display.note("the run is already complete: there is nothing to resume");
                return Ok(stored);
            }
            run = carried_on(stored, run);
        }
        let session = Session::prepare(self, &mut run, stop)?;
        if !resuming {
            self.clear(folder)?;
        }
        session.measure(&mut run, Some(folder), display)?;
        store(folder, &run)?;
        Ok(run)
    }

    fn clear(&self, folder: &Folder) -> Result<()> {
        let old = folder.own_files();
        let real: HashSet<PathBuf> =
            old.iter().filter_map(|file| file.canonicalize().ok()).collect();
        for source in self.sources.iter().flat_map(Source::parts) {
            if let Origin::File(path) = &source.origin
                && path.canonicalize().is_ok_and(|path| real.contains(&path))
            {
                bail!("--force would replace the dataset {}; choose another --out", path.display());
            }
        }
        Folder::remove(&old)
    }
}

/// The stored results, with today's paths and machine.
fn carried_on(mut stored: Run, mut fresh: Run) -> Run {
    fresh.environments.iter().for_each(|environment| stored.add_environment(environment));
    for (dataset, today) in stored.datasets.iter_mut().zip(fresh.datasets) {
        dataset.place = today.place;
    }
    for (today, before) in fresh.plan.variants.iter_mut().zip(&stored.plan.variants) {
        (today.abilities.timing, today.observed) =
            (before.abilities.timing, before.observed.clone());
    }
    Run { plan: fresh.plan, tag: fresh.tag.or(stored.tag), ..stored }
}

/// Writes the reports and then the run, so that a run that is complete on disk has them all.
pub fn store(folder: &Folder, run: &Run) -> Result<()> {
    write_reports(folder, &pages::files(run))?;
    folder.save(RUN_JSON, run)
}

/// Writes these reports, and removes any others that an earlier run left.
pub fn write_reports(folder: &Folder, files: &[results::tables::File]) -> Result<()> {
    let fresh: HashSet<PathBuf> = files.iter().map(|(name, _)| folder.file(name)).collect();
    let mut stale = folder.reports();
    stale.retain(|old| !fresh.contains(old));
    files.iter().try_for_each(|(name, bytes)| folder.write(name, bytes))?;
    Folder::remove(&stale)
}
