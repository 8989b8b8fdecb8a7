//! A run folder: one writer at a time, and no file ever half written.

use std::collections::HashSet;
use std::fs::{self, File, TryLockError};
use std::io::{self, Write};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use messages::error::{Context, Result, bail};

use results::record::{RUN_JSON, Run};
use results::tables::is_file_of;

use super::format::{RECORDS, REPORTS};
use super::{Format, Permission, folder_of};

const LOCK: &str = ".dokubench.lock";
const PARTIAL: &str = ".dokubench.partial";

#[derive(Clone, Copy, PartialEq)]
pub enum Opening {
    /// The folder must hold nothing, unless that is forced.
    Empty,
    /// It may hold anything.
    Any,
    /// It must hold a run, or nothing.
    Resume,
}

pub struct Folder {
    path: PathBuf,
    /// The system drops the lock when the process ends, however it ends.
    _lock: File,
    created: bool,
    permission: Permission,
}

impl Folder {
    /// Makes the folder if need be. Taking its lock also shows that it can be written.
    pub fn open(path: &Path, opening: Opening, permission: Permission) -> Result<Self> {
        let created = !path.exists();
        fs::create_dir_all(path).cannot("create the folder", path)?;
        let folder = Self { _lock: lock(path)?, path: path.to_owned(), created, permission };
        let is_content =
            |entry: &fs::DirEntry| entry.file_name() != LOCK && entry.file_name() != PARTIAL;
        let is_empty = !fs::read_dir(path).cannot("read", path)?.flatten().any(|e| is_content(&e));
        match opening {
            _ if folder.permission.force => Ok(folder),
            Opening::Empty if !is_empty => bail!(
                "{} is not empty; pass --force to replace what is in it, or for an unfinished run, --resume",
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
        Ok(Self { _lock: lock(&path)?, path, created: true, permission: Permission::default() })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn file(&self, name: &str) -> PathBuf {
        self.path.join(name)
    }

    /// It is an error if one of these files may not be written.
    pub fn check(&self, names: impl IntoIterator<Item = impl AsRef<str>>) -> Result<()> {
        names.into_iter().try_for_each(|name| {
            self.permission.check(&self.file(name.as_ref()), Format::in_folder(name.as_ref()))
        })
    }

    /// Refuses now what would otherwise be refused once the run is measured.
    pub fn check_room_for(&self, run: &Run) -> Result<()> {
        let names = RECORDS.iter().chain(&REPORTS).map(|&(name, _)| name);
        self.check(names.filter(|name| is_file_of(run, name)))
    }

    /// Removes what dokubench wrote of an earlier run, `run.json` first.
    pub fn clear(&self) -> Result<()> {
        self.remove(RECORDS.iter().map(|(name, _)| (*name).to_owned()).chain(self.report_names()))
    }

    /// Writes these reports, and removes any others that dokubench left here.
    pub fn write_reports(&self, files: &[(String, Vec<u8>)]) -> Result<()> {
        let fresh: HashSet<&String> = files.iter().map(|(name, _)| name).collect();
        self.check(&fresh)?;
        files.iter().try_for_each(|(name, bytes)| self.write(name, bytes))?;
        self.remove(self.report_names().filter(|name| !fresh.contains(name)))
    }

    pub fn write(&self, name: &str, bytes: &[u8]) -> Result<()> {
        self.replace(name, |file| file.write_all(bytes).cannot("write", &self.file(name)))
    }

    /// Stores the run under `name`, so that it survives a power cut.
    pub fn save(&self, name: &str, run: &Run) -> Result<()> {
        self.replace(name, |file| {
            file.write_all(&run.to_json())
                .and_then(|()| file.sync_all())
                .cannot("write", &self.file(name))
        })
    }

    /// The file gets its name only once `write` has made it whole.
    pub fn replace(&self, name: &str, write: impl FnOnce(&mut File) -> Result<()>) -> Result<()> {
        let (partial, target) = (self.file(PARTIAL), self.file(name));
        self.check([name])?;
        write(&mut File::create(&partial).cannot("write", &target)?)?;
        fs::create_dir_all(folder_of(&target))
            .and_then(|()| fs::rename(&partial, &target))
            .cannot("write", &target)
    }

    /// A file that grows as the work goes on, from its first `kept` bytes.
    pub fn grow(&self, name: &str, kept: u64) -> Result<File> {
        let path = self.file(name);
        self.check([name])?;
        if kept == 0 {
            // A link is replaced, and not followed.
            let _ = fs::remove_file(&path);
        }
        if fs::metadata(&path).map_or(0, |metadata| metadata.len()) < kept {
            bail!("cannot resume: {} has lost rows that the run had written", path.display());
        }
        File::options()
            .create(true)
            .append(true)
            .open(&path)
            .and_then(|file| file.set_len(kept).map(|()| file))
            .cannot("write", &path)
    }

    fn report_names(&self) -> impl Iterator<Item = String> {
        let in_folder = |folder: &'static str| {
            let entries = fs::read_dir(self.file(folder)).into_iter().flatten().flatten();
            let names = entries.filter_map(|entry| entry.file_name().into_string().ok());
            // Ours have names like `01-easy--ladder.svg`.
            let ours = names.filter(|name| {
                name.starts_with(|c: char| c.is_ascii_digit()) && name.contains("--")
            });
            ours.map(move |name| format!("{folder}/{name}"))
        };
        REPORTS
            .iter()
            .map(|(name, _)| (*name).to_owned())
            .chain(in_folder("charts"))
            .chain(in_folder("hgrm"))
    }

    fn remove(&self, names: impl Iterator<Item = String>) -> Result<()> {
        let mut ours = names
            .filter(|name| self.permission.may_delete(&self.file(name), Format::in_folder(name)));
        ours.try_for_each(|name| {
            fs::remove_file(self.file(&name)).cannot("replace", &self.file(&name))
        })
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
