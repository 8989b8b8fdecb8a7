//! A run folder: one writer at a time, and no file ever half written.

use std::fs::{self, File, TryLockError};
use std::io::{self, Write};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use corpus::error::{Context, Result, bail};

use super::Run;

pub const RUN_JSON: &str = "run.json";
pub const PUZZLES_CSV: &str = "puzzles.csv";
pub const REJECTED_CSV: &str = "rejected.csv";
const LOCK: &str = ".dokubench.lock";
const PARTIAL: &str = ".dokubench.partial";

/// The files that derive from `run.json`, apart from those of `charts/` and `hgrm/`.
const REPORTS: &[&str] = &[
    "summary.csv",
    "leaderboard.csv",
    "leaderboard.tex",
    "payoff.csv",
    "histograms.csv",
    "worst.csv",
    "ablation.csv",
    "rules.csv",
    "breakdown.csv",
    "report.html",
    "report.md",
    "latency.hlog",
    "benchmark.json",
];

#[derive(Clone, Copy, PartialEq)]
pub enum Opening {
    /// The folder must hold nothing.
    Empty,
    /// It may hold anything.
    Force,
    /// It must hold a run, or nothing.
    Resume,
}

pub struct Folder {
    path: PathBuf,
    /// The system drops the lock when the process ends, however it ends.
    _lock: File,
    created: bool,
}

impl Folder {
    /// Makes the folder if need be. Taking its lock also shows that it can be written.
    pub fn open(path: &Path, opening: Opening) -> Result<Self> {
        let created = !path.exists();
        fs::create_dir_all(path).cannot("create the folder", path)?;
        let folder = Self { _lock: lock(path)?, path: path.to_owned(), created };
        let is_content =
            |entry: &fs::DirEntry| entry.file_name() != LOCK && entry.file_name() != PARTIAL;
        let is_empty = !fs::read_dir(path).cannot("read", path)?.flatten().any(|e| is_content(&e));
        match opening {
            Opening::Empty if !is_empty => bail!(
                "{} is not empty; pass --force to replace the run in it, or --resume to carry it on",
                path.display()
            ),
            Opening::Resume if !is_empty && !folder.file(RUN_JSON).exists() => {
                bail!("{} is not empty, and has no run to resume; pass --force", path.display())
            }
            _ => Ok(folder),
        }
    }

    /// A folder under `parent` that did not exist before, named for the time.
    pub fn new_under(parent: &Path) -> Result<Self> {
        fs::create_dir_all(parent).cannot("create the folder", parent)?;
        let now = humantime::format_rfc3339_seconds(std::time::SystemTime::now()).to_string();
        let stamp = format!("run-{}", now.replace(['-', ':', 'Z'], "").replace('T', "-"));
        let (mut path, mut attempt) = (parent.join(&stamp), 1);
        while let Err(cause) = fs::create_dir(&path) {
            if cause.kind() != io::ErrorKind::AlreadyExists {
                return Err(cause).cannot("create the folder", &path);
            }
            attempt += 1;
            path = parent.join(format!("{stamp}-{attempt}"));
        }
        Ok(Self { _lock: lock(&path)?, path, created: true })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn file(&self, name: &str) -> PathBuf {
        self.path.join(name)
    }

    /// The files here that dokubench writes, `run.json` first.
    pub fn own_files(&self) -> Vec<PathBuf> {
        let records = [RUN_JSON, PUZZLES_CSV, REJECTED_CSV].map(|name| self.file(name));
        records.into_iter().filter(|file| file.exists()).chain(self.reports()).collect()
    }

    pub fn reports(&self) -> Vec<PathBuf> {
        let in_folder = |name| fs::read_dir(self.file(name)).into_iter().flatten().flatten();
        // Our charts and histograms have names like `01-easy--ladder.svg`.
        let is_ours = |entry: &fs::DirEntry| {
            let name = entry.file_name().to_string_lossy().into_owned();
            name.starts_with(|c: char| c.is_ascii_digit())
                && name.contains("--")
                && (name.ends_with(".svg") || name.ends_with(".hgrm"))
        };
        let numbered =
            in_folder("charts").chain(in_folder("hgrm")).filter(is_ours).map(|e| e.path());
        REPORTS
            .iter()
            .map(|name| self.file(name))
            .filter(|file| file.exists())
            .chain(numbered)
            .collect()
    }

    pub fn remove(files: &[PathBuf]) -> Result<()> {
        files.iter().try_for_each(|file| fs::remove_file(file).cannot("replace", file))
    }

    /// Stores the run under `name`, so that it survives a power cut.
    pub fn save(&self, name: &str, run: &Run) -> Result<()> {
        self.replace(name, &run.to_json(), File::sync_all)
    }

    pub fn write(&self, name: &str, bytes: &[u8]) -> Result<()> {
        self.replace(name, bytes, |_| Ok(()))
    }

    fn replace(&self, name: &str, bytes: &[u8], sync: fn(&File) -> io::Result<()>) -> Result<()> {
        let (partial, target) = (self.file(PARTIAL), self.file(name));
        let write = || {
            fs::create_dir_all(super::paths::folder_of(&target))?;
            let mut file = File::create(&partial)?;
            file.write_all(bytes)?;
            sync(&file)?;
            fs::rename(&partial, &target)
        };
        write().cannot("write", &target)
    }
}

impl Drop for Folder {
    fn drop(&mut self) {
        let _ = fs::remove_file(self.file(PARTIAL));
        let _ = fs::remove_file(self.file(LOCK));
        if self.created {
            // This succeeds only if nothing came to be written.
            let _ = fs::remove_dir(&self.path);
        }
    }
}

fn lock(folder: &Path) -> Result<File> {
    let path = folder.join(LOCK);
    loop {
        let file =
            File::options().create(true).append(true).open(&path).cannot("write in", folder)?;
        match file.try_lock() {
            Err(TryLockError::WouldBlock) => {
                bail!("another dokubench is writing to {}", folder.display())
            }
            // Some cluster file systems have no locks, and a run must still be possible there.
            Err(TryLockError::Error(_)) => return Ok(file),
            Ok(()) => {}
        }
        // The last holder may have removed the file between our opening and locking it.
        let held = file.metadata().cannot("lock", folder)?;
        if fs::metadata(&path).is_ok_and(|named| named.ino() == held.ino()) {
            return Ok(file);
        }
    }
}
