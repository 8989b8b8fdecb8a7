//! The one place through which every output is written. It has one rule: an input is never written to, a
//! file that dokubench wrote may be replaced, and any other file needs `--force` and is never deleted.

mod folder;
mod format;
pub mod paths;
mod rows;

use std::fs::{self, File, Metadata};
use std::io::{self, BufWriter, Write};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use corpus::{Origin, Source};
use messages::error::{Context, Result, bail};
use results::record::{RUN_JSON, Run};
use rustix::fs::{Access, access};

pub use folder::{Folder, Opening};
pub use format::Format;
pub use paths::{folder_of, move_paths};
pub use rows::{RejectedCsv, check_row_files, merge_row_files, upgrade_puzzles_csv};

/// The `run.json` that a RUN stands for: itself, or the one in that folder.
pub fn run_file(path: &Path) -> PathBuf {
    if path.is_dir() { path.join(RUN_JSON) } else { path.to_owned() }
}

/// Reads a run folder, or its `run.json`.
pub fn load_run(path: &Path) -> Result<Run> {
    let path = run_file(path);
    let json = fs::read(&path).cannot("read", &path)?;
    Run::from_json(&json).or_else(|fault| bail!("{} {fault}", path.display()))
}

/// What one command may write to.
#[derive(Clone, Default)]
pub struct Permission {
    force: bool,
    /// Each with its device and inode, so that no link or other spelling of a path gets past.
    inputs: Vec<((u64, u64), PathBuf)>,
}

/// A file that may be written. Until it is, any old one stays as it was.
pub struct OutputFile(PathBuf);

fn identity(path: &Path) -> Option<(u64, u64)> {
    fs::metadata(path).ok().map(|metadata| (metadata.dev(), metadata.ino()))
}

impl Permission {
    pub fn new(force: bool) -> Self {
        Self { force, ..Self::default() }
    }

    #[must_use]
    pub fn reading(mut self, inputs: impl IntoIterator<Item = impl AsRef<Path>>) -> Self {
        let found = |path: &Path| Some((identity(path)?, path.to_owned()));
        self.inputs.extend(inputs.into_iter().filter_map(|path| found(path.as_ref())));
        self
    }

    #[must_use]
    pub fn reading_datasets(self, sources: &[Source]) -> Self {
        self.reading(sources.iter().flat_map(Source::parts).filter_map(|part| match &part.origin {
            Origin::Member { archive, .. } if !archive.came_from_pipe() => {
                Some(archive.path.as_path())
            }
            Origin::File(path) | Origin::Pipe { path: Some(path), .. } => Some(path),
            Origin::Member { .. } | Origin::Pipe { .. } => Some(Path::new("/dev/stdin")),
            Origin::Builtin(_) | Origin::Pool { .. } => None,
        }))
    }

    /// It is asked before the work starts, so that a bad path costs nothing.
    pub fn file(&self, path: &Path, format: Format) -> Result<OutputFile> {
        self.check(path, format)?;
        if path.is_dir() {
            bail!("cannot write {}: it is a folder", path.display());
        }
        let nearest = if path.exists() { path } else { folder_of(path) };
        access(nearest, Access::WRITE_OK).cannot("write", path)?;
        Ok(OutputFile(path.to_owned()))
    }

    fn check(&self, path: &Path, format: Format) -> Result<()> {
        // A device or a pipe holds nothing to lose.
        let Some(metadata) = fs::metadata(path).ok().filter(Metadata::is_file) else {
            return Ok(());
        };
        if self.is_input(path) {
            bail!(
                "that would replace {}, which this command reads; write somewhere else",
                path.display()
            );
        } else if metadata.len() > 0 && !self.force && !format.is_that_of(path) {
            bail!(
                "that would replace {}, which is not {} that dokubench wrote; move it, write somewhere else, or pass --force",
                path.display(),
                format.noun()
            );
        }
        Ok(())
    }

    fn may_delete(&self, path: &Path, format: Format) -> bool {
        !self.is_input(path) && format.is_that_of(path)
    }

    /// Once an input has been replaced, its inode is free, and may be given to a file of ours.
    fn is_input(&self, path: &Path) -> bool {
        let own = identity(path);
        self.inputs.iter().any(|(then, input)| own == Some(*then) && own == identity(input))
    }
}

impl OutputFile {
    pub fn write(&self, bytes: impl AsRef<[u8]>) -> Result<()> {
        self.write_with(|file| file.write_all(bytes.as_ref()))
    }

    pub fn write_with(&self, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
        let mut file = BufWriter::new(File::create(&self.0).cannot("write", &self.0)?);
        write(&mut file).and_then(|()| file.flush()).cannot("write", &self.0)
    }

    /// For a file that several programs add to.
    pub fn append(&self, text: &str) -> Result<()> {
        let file = File::options().create(true).append(true).open(&self.0);
        file.and_then(|mut file| file.write_all(text.as_bytes())).cannot("write", &self.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_inode_of_an_input_is_protected_only_while_the_input_has_it() {
        let folder = tempfile::tempdir().unwrap();
        let [input, output] = ["input", "output"].map(|name| folder.path().join(name));
        fs::write(&input, "puzzles").and_then(|()| fs::hard_link(&input, &output)).unwrap();
        let permission = Permission::new(true).reading([&input]);
        assert!(permission.file(&output, Format::Page).is_err());
        fs::remove_file(&input).and_then(|()| fs::write(&input, "other puzzles")).unwrap();
        assert!(permission.file(&output, Format::Page).is_ok());
    }
}
