//! The files that grow during a run, and saving its progress.

use std::fs::File;
use std::io::{BufWriter, Seek, SeekFrom, Write};
use std::path::PathBuf;

use crate::corpus::Damage;
use crate::error::{Context, Result, bail};
use crate::record::{Folder, PUZZLES_CSV, REJECTED_CSV, RUN_JSON, Run};
use crate::report::{PUZZLES_HEADER, csv_text};

/// `run.json` never covers more of `puzzles.csv` than is safely on disk.
pub struct Checkpoints<'a> {
    folder: &'a Folder,
    puzzles_csv: Option<File>,
}

impl<'a> Checkpoints<'a> {
    /// Saves the run as it stands, and cuts `puzzles.csv` back to match it.
    pub fn start(folder: &'a Folder, run: &mut Run) -> Result<Self> {
        let mut checkpoints = Self { folder, puzzles_csv: None };
        checkpoints.save(run)?;
        if run.plan.settings.per_puzzle {
            let path = folder.file(PUZZLES_CSV);
            let mut file = File::options()
                .create(true)
                .write(true)
                .truncate(false)
                .open(&path)
                .cannot("write", &path)?;
            let kept = run.puzzles_csv_bytes;
            if file.metadata().cannot("read", &path)?.len() < kept {
                bail!("cannot resume: {} has lost rows that the run had written", path.display());
            }
            file.set_len(kept).and_then(|()| file.seek(SeekFrom::End(0))).cannot("write", &path)?;
            checkpoints.puzzles_csv = Some(file);
            if kept == 0 {
                run.puzzles_csv_bytes = checkpoints.append(PUZZLES_HEADER.as_bytes())?;
            }
        }
        Ok(checkpoints)
    }

    /// Adds rows to `puzzles.csv`, and returns their length.
    pub fn append(&self, rows: &[u8]) -> Result<u64> {
        let Some(mut file) = self.puzzles_csv.as_ref() else { return Ok(0) };
        file.write_all(rows).cannot("write", &self.folder.file(PUZZLES_CSV))?;
        Ok(rows.len() as u64)
    }

    pub fn save(&self, run: &Run) -> Result<()> {
        self.puzzles_csv
            .iter()
            .try_for_each(File::sync_data)
            .cannot("write", &self.folder.file(PUZZLES_CSV))?;
        self.folder.save(RUN_JSON, run)
    }
}

/// A resumed run reads every dataset from its start, so it writes this file anew.
pub struct RejectedCsv {
    path: PathBuf,
    file: BufWriter<File>,
}

impl RejectedCsv {
    pub fn create(folder: &Folder) -> Result<Self> {
        let path = folder.file(REJECTED_CSV);
        let mut file = BufWriter::new(File::create(&path).cannot("write", &path)?);
        writeln!(file, "dataset,line,cause").cannot("write", &path)?;
        Ok(Self { path, file })
    }

    pub fn add(&mut self, dataset: &str, Damage { line, cause }: &Damage) -> Result<()> {
        writeln!(self.file, "{},{line},{}", csv_text(dataset), csv_text(cause))
            .cannot("write", &self.path)
    }

    pub fn flush(&mut self) -> Result<()> {
        self.file.flush().cannot("write", &self.path)
    }
}
