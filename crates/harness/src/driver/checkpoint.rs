//! The files that grow during a run, and saving its progress.

use std::fs::File;
use std::io::{Seek, SeekFrom, Write};
use std::path::PathBuf;
use std::time::{Duration, Instant};

use corpus::Damage;
use corpus::error::{Context, Result, bail};
use results::record::{Folder, PUZZLES_CSV, REJECTED_CSV, RUN_JSON, Run, without_line_column};
use results::tables::rows;

const BETWEEN_CHECKPOINTS: Duration = Duration::from_secs(2);
/// A very large run is saved less often, so that saving takes at most this part of the time.
const SAVING_PART: u32 = 20;

/// `run.json` never covers more of `puzzles.csv` than is safely on disk.
pub struct Checkpoints<'a> {
    folder: &'a Folder,
    puzzles_csv: Option<File>,
    has_line_column: bool,
    rejected_csv: Option<RejectedCsv>,
    due: Instant,
}

impl<'a> Checkpoints<'a> {
    /// Saves the run as it stands, and cuts `puzzles.csv` back to match it.
    pub fn start(folder: &'a Folder, run: &mut Run) -> Result<Self> {
        let mut checkpoints = Self {
            folder,
            puzzles_csv: None,
            has_line_column: run.puzzles_csv_has_lines,
            rejected_csv: None,
            due: Instant::now(),
        };
        checkpoints.save(run)?;
        if run.plan.settings.skip_bad {
            checkpoints.rejected_csv = Some(RejectedCsv::create(folder)?);
        }
        if run.plan.settings.per_puzzle {
            let (path, kept) = (folder.file(PUZZLES_CSV), run.puzzles_csv_bytes);
            let file = File::options().create(true).write(true).truncate(false).open(&path);
            let mut file = file.cannot("write", &path)?;
            if file.metadata().cannot("read", &path)?.len() < kept {
                bail!("cannot resume: {} has lost rows that the run had written", path.display());
            }
            file.set_len(kept).and_then(|()| file.seek(SeekFrom::End(0))).cannot("write", &path)?;
            checkpoints.puzzles_csv = Some(file);
            if kept == 0 {
                run.puzzles_csv_bytes = checkpoints.add_puzzle_rows(&rows::puzzles_header())?;
            }
        }
        Ok(checkpoints)
    }

    /// Returns how many bytes `puzzles.csv` gained.
    pub fn add_puzzle_rows(&self, rows: &[u8]) -> Result<u64> {
        let Some(mut file) = self.puzzles_csv.as_ref() else { return Ok(0) };
        let shorter =
            (!self.has_line_column).then(|| without_line_column(&String::from_utf8_lossy(rows)));
        let rows = shorter.as_ref().map_or(rows, String::as_bytes);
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

/// A resumed run reads every dataset from its start, so it writes this file anew.
pub struct RejectedCsv {
    path: PathBuf,
    file: File,
}

impl RejectedCsv {
    pub fn create(folder: &Folder) -> Result<Self> {
        let path = folder.file(REJECTED_CSV);
        let mut file = File::create(&path).cannot("write", &path)?;
        file.write_all(&rows::rejected_header()).cannot("write", &path)?;
        Ok(Self { path, file })
    }

    pub fn add(&mut self, dataset: &str, lines: &[Damage]) -> Result<()> {
        self.file.write_all(&rows::rejected(dataset, lines)).cannot("write", &self.path)
    }
}
