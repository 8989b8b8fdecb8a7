//! Measuring plans into a run folder, and leaving the reports there.

use std::path::{Path, PathBuf};

use harness::files::{Folder, Opening, Permission};
use harness::machine::current_commit;
use harness::recording::{Plan, Session, resumed};
use messages::error::Result;
use results::record::{RUN_JSON, Run};

use crate::{Label, Observer};

/// Where a run is stored, and what it says of its origin.
#[derive(Clone, Default)]
pub struct Storage {
    /// A new one under `reports/`, unless it is set.
    pub folder: Option<PathBuf>,
    /// Whether a run in that folder is carried on.
    pub resume: bool,
    /// What was typed.
    pub command: String,
    pub tag: Option<String>,
}

pub struct StoredRun {
    /// It is incomplete if it was stopped.
    pub run: Run,
    /// It is empty for a run that was kept only in memory.
    pub folder: PathBuf,
}

impl Storage {
    pub(crate) fn open(&self, permission: Permission) -> Result<Folder> {
        let opening = if self.resume { Opening::Resume } else { Opening::Empty };
        match &self.folder {
            Some(path) => Folder::open(path, opening, permission),
            None => Folder::new_under(Path::new("reports")),
        }
    }

    /// Each plan is a section. It carries on `stored`, if there is one. After an error, the progress is saved.
    pub(crate) fn measure(
        &self,
        plans: &[Plan],
        folder: &Folder,
        stored: Option<Run>,
        observer: &dyn Observer,
    ) -> Result<StoredRun> {
        let (stop, is_new) = (observer.stop(), stored.is_none());
        let fresh = Plan::new_run(plans, folder.path(), &stop)?;
        let mut run = match stored {
            Some(stored) => resumed(stored, fresh, plans, &stop)?,
            None => Run { command: self.command.clone(), commit: current_commit(), ..fresh },
        };
        if run.complete {
            observer.tell(Label::Note, "the run is already complete: there is nothing to resume");
        } else {
            run.tag = self.tag.clone().or(run.tag);
            folder.check_room_for(&run)?;
            let session = Session::prepare(plans, &mut run, &stop)?;
            if is_new {
                folder.clear()?;
            }
            session.measure(&mut run, Some(folder), observer)?;
            store(folder, &run)?;
        }
        Ok(StoredRun { run, folder: folder.path().to_owned() })
    }
}

/// The run's paths are relative to `base`.
pub(crate) fn measure_in_memory(
    plans: &[Plan],
    base: &Path,
    observer: &dyn Observer,
) -> Result<Run> {
    let stop = observer.stop();
    let mut run = Plan::new_run(plans, base, &stop)?;
    Session::prepare(plans, &mut run, &stop)?.measure(&mut run, None, observer)?;
    Ok(run)
}

/// Writes the reports and then the run, so that a run that is complete on disk has them all.
pub(crate) fn store(folder: &Folder, run: &Run) -> Result<()> {
    folder.write_reports(&pages::files(run))?;
    folder.save(RUN_JSON, run)
}
