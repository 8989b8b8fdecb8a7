//! Joining the shards' `puzzles.csv` and `rejected.csv`, which `run.json` does not hold.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, BufWriter, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use corpus::error::{Context, Result, bail};

use super::{Folder, PUZZLES_CSV, REJECTED_CSV, Run, without_line_column};

/// Rows in memory for each shard. A file is opened anew for each refill, so that thousands of
/// shards need only one descriptor.
const ROWS_AHEAD: usize = 512;

/// Writes the merged files. `shards` holds each shard's folder and run.
pub fn merge_row_files(merged: &mut Run, shards: &[(&Path, &Run)], out: &Folder) -> Result<()> {
    // Every shard reads the whole of each dataset, so all reject the same lines.
    if let Some(rejected) =
        shards.iter().map(|(home, _)| home.join(REJECTED_CSV)).find(|file| file.exists())
    {
        fs::copy(rejected, out.file(REJECTED_CSV)).cannot("write", &out.file(REJECTED_CSV))?;
    }
    if !merged.plan.settings.per_puzzle {
        return Ok(());
    }
    let path = out.file(PUZZLES_CSV);
    let mut file = BufWriter::new(File::create(&path).cannot("write", &path)?);
    // A shard from an earlier release has no column `line`, so then none keeps it.
    merged.puzzles_csv_has_lines = shards.iter().all(|(_, run)| run.puzzles_csv_has_lines);
    let rows_of = |(home, run): &(&Path, &Run)| Rows {
        path: home.join(PUZZLES_CSV),
        drops_last_column: run.puzzles_csv_has_lines && !merged.puzzles_csv_has_lines,
        offset: 0,
        ahead: Vec::new(),
    };
    let mut readers: Vec<Rows> = shards.iter().map(rows_of).collect();
    let headers = readers.iter_mut().map(Rows::next).collect::<Result<Vec<_>>>()?;
    file.write_all(headers[0].as_bytes()).cannot("write", &path)?;

    // The puzzles were dealt out in turn, so they are gathered in turn.
    let rows_each = merged.plan.variants.len() as u64 * merged.plan.settings.selection.copies();
    let mut order: Vec<usize> = (0..shards.len()).collect();
    order.sort_by_key(|&at| shards[at].1.plan.settings.selection.shard.map(|shard| shard.part));
    for dataset in &merged.datasets {
        let dealt = dataset.results.puzzles / merged.plan.settings.selection.copies();
        for &at in order.iter().cycle().take(dealt as usize) {
            for _ in 0..rows_each {
                file.write_all(readers[at].next()?.as_bytes()).cannot("write", &path)?;
            }
        }
    }
    merged.puzzles_csv_bytes = file.stream_position().cannot("write", &path)?;
    file.flush().cannot("write", &path)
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
    drops_last_column: bool,
    offset: u64,
    /// The next one last.
    ahead: Vec<String>,
}

impl Rows {
    fn next(&mut self) -> Result<String> {
        if self.ahead.is_empty() {
            self.refill().cannot("read", &self.path)?;
        }
        let row = self.ahead.pop().ok_or("it has too few rows").cannot("read", &self.path)?;
        Ok(if self.drops_last_column { without_line_column(&row) } else { row })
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
