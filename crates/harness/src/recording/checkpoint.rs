//! The files that grow during a run, and saving its progress.

use std::fs::File;
use std::io::Write;
use std::time::{Duration, Instant};

use corpus::Damage;
use messages::error::{Context, Result};
use results::record::{PUZZLES_CSV, RUN_JSON, Run};
use results::tables::rows;

use crate::files::{Folder, RejectedCsv, upgrade_puzzles_csv};

const BETWEEN_CHECKPOINTS: Duration = Duration::from_secs(2);
/// A very large run is saved less often, so that saving takes at most this part of the time.
const SAVING_PART: u32 = 20;

/// `run.json` never covers more of `puzzles.csv` than is safely on disk.
pub struct Checkpoints<'a> {
    folder: &'a Folder,
    puzzles_csv: Option<File>,
    rejected_csv: Option<RejectedCsv>,
    due: Instant,
}

impl<'a> Checkpoints<'a> {
    /// Saves the run as it stands, and cuts `puzzles.csv` back to match it.
    pub fn start(folder: &'a Folder, run: &mut Run) -> Result<Self> {
        upgrade_puzzles_csv(run, folder)?;
        let mut checkpoints =
            Self { folder, puzzles_csv: None, rejected_csv: None, due: Instant::now() };
        checkpoints.save(run)?;
        if run.plan.settings.skip_bad {
            checkpoints.rejected_csv = Some(RejectedCsv::create(folder)?);
        }
        if run.plan.settings.per_puzzle {
            checkpoints.puzzles_csv = Some(folder.grow(PUZZLES_CSV, run.puzzles_csv_bytes)?);
            if run.puzzles_csv_bytes == 0 {
                run.puzzles_csv_bytes = checkpoints.add_puzzle_rows(&rows::puzzles_header())?;
            }
        }
        Ok(checkpoints)
    }

    /// Returns how many bytes `puzzles.csv` gained.
    pub fn add_puzzle_rows(&self, rows: &[u8]) -> Result<u64> {
        let Some(mut file) = self.puzzles_csv.as_ref() else { return Ok(0) };
        file.write_all(rows).cannot("write", &self.folder.file(PUZZLES_CSV))?;
        Ok(rows.len() as u64)
    }

    pub fn add_rejected(&mut self, dataset: &str, lines: &[Damage]) -> Result<()> {
        self.rejected_csv.as_mut().map_or(Ok(()), |csv| csv.add(dataset, lines))
    }

    pub fn is_due(&self) -> bool {
        self.due <= Instant::now()
    }

    pub fn save(&mut self, run: &Run) -> Result<()> {
        let (start, rows) = (Instant::now(), self.folder.file(PUZZLES_CSV));
        if let Some(file) = &self.puzzles_csv {
            file.sync_data().cannot("write", &rows)?;
        }
        self.folder.save(RUN_JSON, run)?;
        self.due = start + BETWEEN_CHECKPOINTS.max(start.elapsed() * SAVING_PART);
        Ok(())
    }
}
