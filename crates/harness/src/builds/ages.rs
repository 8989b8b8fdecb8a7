//! The ages of the files in a copy.
//!
//! A copy has no true ages, so an old product of a build could pass for up to date. Its files get ages
//! in the order of their last changes, which makes a product older than a source that changed after it.

use std::collections::HashMap;
use std::ffi::OsStr;
use std::fs::File;
use std::io::Read;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use messages::error::{Context, Result};
use results::record::BuildSource;

use super::copy::files_below;
use super::git::Repository;

const DAY: Duration = Duration::from_secs(24 * 3600);

impl Repository {
    /// The solver's own files and all that are not text, such as object files, are the oldest of all.
    pub(super) fn set_ages(
        &self,
        copy: &Path,
        source: &BuildSource,
        solver_files: &[PathBuf],
    ) -> Result<()> {
        let (now, changes) = (SystemTime::now(), self.last_changes(source));
        let solver_files =
            Vec::from_iter(solver_files.iter().filter_map(|path| path.canonicalize().ok()));
        files_below(copy).try_for_each(|path| {
            // The files of a submodule change with it.
            let mut names = path.strip_prefix(copy).unwrap_or(&path).ancestors();
            let later = names.find_map(|name| changes.get(name));
            let age = later.map_or(2 * DAY, |&later| DAY + Duration::from_secs(2 * later));
            let set_age = |file: File| {
                let mut start = Vec::new();
                (&file).take(8000).read_to_end(&mut start)?;
                let may_be_product = start.contains(&0) || solver_files.contains(&path);
                file.set_modified(now - if may_be_product { 3 * DAY } else { age })
            };
            File::open(&path).and_then(set_age).cannot("prepare", &path)
        })
    }

    /// For each file that changed lately, how many changes came after its last one.
    fn last_changes(&self, source: &BuildSource) -> HashMap<PathBuf, u64> {
        // A new repository has no history, and a partial clone may be unable to fetch it.
        let list = |arguments: &[&str]| self.git.list(arguments).unwrap_or_default();
        let (commit, mut edited) = match source {
            BuildSource::Commit(commit) => (commit.as_str(), Vec::new()),
            _ => ("HEAD", list(&["diff-index", "-z", "--name-only", "HEAD"])),
        };
        edited.sort_by_cached_key(|name| {
            self.root.join(name).metadata().and_then(|file| file.modified()).ok()
        });
        let mut changes = HashMap::from_iter(edited.into_iter().rev().map(PathBuf::from).zip(0..));
        // Each commit is a `/`, and then its names, of which the first follows a line break.
        let log = "log -z --format=tformat:/ --name-only --diff-filter=d --no-renames --no-show-signature --first-parent -m -200";
        let mut later = changes.len() as u64;
        for entry in list(&Vec::from_iter(log.split(' ').chain([commit, "--"]))) {
            match entry.as_bytes().strip_prefix(b"\n").unwrap_or(entry.as_bytes()) {
                b"/" => later += 1,
                name => _ = changes.entry(OsStr::from_bytes(name).into()).or_insert(later),
            }
        }
        changes
    }
}
