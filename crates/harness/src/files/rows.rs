//! `puzzles.csv` and `rejected.csv`, whose rows `run.json` does not hold.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, BufWriter, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use corpus::Damage;
use messages::error::{Context, Result, bail};

use results::record::{PUZZLES_CSV, REJECTED_CSV, Run};
use results::tables::rows;

use super::Folder;

/// Rows in memory for each shard. A file is opened anew for each refill, so that thousands of
/// shards need only one descriptor.
const ROWS_AHEAD: usize = 512;

/// Writes the merged files. `shards` holds each shard's folder and run.
pub fn merge_row_files(merged: &mut Run, shards: &[(&Path, &Run)], out: &Folder) -> Result<()> {
    // Every shard reads the whole of each dataset, so all reject the same lines.
    if let Some(rejected) =
        shards.iter().map(|(home, _)| home.join(REJECTED_CSV)).find(|file| file.exists())
    {
        let copy = |file: &mut File| io::copy(&mut File::open(&rejected)?, file);
        out.replace(REJECTED_CSV, |file| copy(file).map(drop).cannot("copy", &rejected))?;
    }
    if !merged.plan.settings.per_puzzle {
        return Ok(());
    }
    let path = out.file(PUZZLES_CSV);
    let mut file = BufWriter::new(out.grow(PUZZLES_CSV, 0)?);
    let mut readers =
        shards.iter().map(|(home, _)| Rows::open(home)).collect::<Result<Vec<_>>>()?;
    file.write_all(&rows::puzzles_header()).cannot("write", &path)?;
    merged.puzzles_csv_has_lines = true;

    // The puzzles were dealt out in turn, so they are gathered in turn.
    let copies = merged.plan.settings.selection.copies();
    let mut order: Vec<usize> = (0..shards.len()).collect();
    order.sort_by_key(|&at| shards[at].1.plan.settings.selection.shard.map(|shard| shard.part));
    for dataset in merged.all_datasets() {
        let (dealt, rows_each) =
            (dataset.results.puzzles / copies, dataset.results.variants.len() as u64 * copies);
        for &at in order.iter().cycle().take(dealt as usize) {
            for _ in 0..rows_each {
                file.write_all(readers[at].next()?.as_bytes()).cannot("write", &path)?;
            }
        }
    }
    merged.puzzles_csv_bytes = file.stream_position().cannot("write", &path)?;
    Ok(())
}

/// Gives the `puzzles.csv` of a run that the first release began its last column, so that the run can go on.
pub fn upgrade_puzzles_csv(run: &mut Run, folder: &Folder) -> Result<()> {
    if run.puzzles_csv_bytes > 0 && !run.puzzles_csv_has_lines {
        let (mut old, path) = (Rows::open(folder.path())?, folder.file(PUZZLES_CSV));
        let count: u64 = run.summaries().map(|summary| summary.puzzles()).sum();
        folder.replace(PUZZLES_CSV, |file| {
            let mut file = BufWriter::new(file);
            file.write_all(&rows::puzzles_header()).cannot("write", &path)?;
            (0..count)
                .try_for_each(|_| file.write_all(old.next()?.as_bytes()).cannot("write", &path))?;
            run.puzzles_csv_bytes = file.stream_position().cannot("write", &path)?;
            Ok(())
        })?;
    }
    run.puzzles_csv_has_lines = run.plan.settings.per_puzzle;
    Ok(())
}

/// Finds a missing or cut-off `puzzles.csv` before anything is written.
pub fn check_row_files(shards: &[(&Path, &Run)]) -> Result<()> {
    for (home, run) in shards.iter().filter(|(_, run)| run.plan.settings.per_puzzle) {
        let path = home.join(PUZZLES_CSV);
        if fs::metadata(&path).cannot("read", &path)?.len() != run.puzzles_csv_bytes {
            bail!("{} is not as its shard wrote it", path.display());
        }
    }
    Ok(())
}

/// A row is a line: names have no control characters.
struct Rows {
    path: PathBuf,
    /// The first release had no column `line`. Its rows get an empty one.
    lacks_line_column: bool,
    offset: u64,
    /// The next one last.
    ahead: Vec<String>,
}

impl Rows {
    /// Those of the `puzzles.csv` in this folder, after its header.
    fn open(folder: &Path) -> Result<Self> {
        let mut rows = Self {
            path: folder.join(PUZZLES_CSV),
            lacks_line_column: false,
            offset: 0,
            ahead: Vec::new(),
        };
        rows.lacks_line_column = rows.next()?.as_bytes() != rows::puzzles_header();
        Ok(rows)
    }

    fn next(&mut self) -> Result<String> {
        if self.ahead.is_empty() {
            self.refill().cannot("read", &self.path)?;
        }
        let row = self.ahead.pop().ok_or("it has too few rows").cannot("read", &self.path)?;
        Ok(if self.lacks_line_column { row.replace('\n', ",\n") } else { row })
    }

    fn refill(&mut self) -> io::Result<()> {
        let mut file = File::open(&self.path)?;
        file.seek(SeekFrom::Start(self.offset))?;
        let lines = BufReader::new(file).lines().take(ROWS_AHEAD);
        self.ahead = lines.map(|line| Ok(line? + "\n")).collect::<io::Result<_>>()?;
        self.offset += self.ahead.iter().map(|line| line.len() as u64).sum::<u64>();
        self.ahead.reverse();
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
        let mut file = folder.grow(REJECTED_CSV, 0)?;
        file.write_all(&rows::rejected_header()).cannot("write", &path)?;
        Ok(Self { path, file })
    }

    pub fn add(&mut self, dataset: &str, lines: &[Damage]) -> Result<()> {
        self.file.write_all(&rows::rejected(dataset, lines)).cannot("write", &self.path)
    }
}
