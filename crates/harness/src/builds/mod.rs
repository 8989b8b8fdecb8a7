//! Making the user's solver: in place, or from a revision in a folder of its own.

mod git;

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use corpus::error::{Context, Error, Result, bail};
use results::record::{Build, BuildSource};
use solver::Stop;
use tempfile::TempDir;
use xxhash_rust::xxh3::xxh3_128;

pub use git::Repository;

use crate::outside::run_in_shell;

/// The placeholder for a path that belongs to one build alone.
pub const OUT: &str = "out";
/// Other values of these make another build, so they are part of the cache's key.
const COMPILER_VARIABLES: [&str; 5] = ["CC", "CXX", "CFLAGS", "CXXFLAGS", "RUSTFLAGS"];
/// They would tie a copy to the user's own folders, or override the toolchain that it names.
const INHERITED_VARIABLES: [&str; 3] =
    ["CARGO_TARGET_DIR", "CARGO_BUILD_TARGET_DIR", "RUSTUP_TOOLCHAIN"];

/// It knows its paths from the start, and builds when it is first asked to.
pub struct Builder {
    pub build: Build,
    /// The user's working directory, and its repository if the build is of a copy.
    home: PathBuf,
    repository: Option<Repository>,
    folder: BuildFolder,
    result: OnceLock<Result<()>>,
}

enum BuildFolder {
    Temporary(TempDir),
    Cached { path: PathBuf, commit: String },
}

impl Builder {
    pub fn new(build: Build, home: &Path) -> Result<Self> {
        let repository =
            (build.source != BuildSource::InPlace).then(|| Repository::around(home)).transpose()?;
        let folder = match (&build.source, &repository) {
            (BuildSource::Commit(commit), Some(repository)) => {
                let variables = COMPILER_VARIABLES.map(std::env::var_os);
                let key =
                    format!("{commit} {:?} {:?} {variables:?}", repository.prefix, build.command);
                let path = cache_folder()?.join(format!("{:032x}", xxh3_128(key.as_bytes())));
                BuildFolder::Cached { path, commit: commit.clone() }
            }
            _ => BuildFolder::Temporary(
                TempDir::with_prefix("dokubench-build-")
                    .cannot("make a folder in", &std::env::temp_dir())?,
            ),
        };
        Ok(Self { build, home: home.to_owned(), repository, folder, result: OnceLock::new() })
    }

    fn path(&self, name: &str) -> PathBuf {
        match &self.folder {
            BuildFolder::Temporary(folder) => folder.path().join(name),
            BuildFolder::Cached { path, .. } => path.join(name),
        }
    }

    pub fn home(&self) -> &Path {
        &self.home
    }

    /// Where the build and the solver run.
    pub fn directory(&self) -> PathBuf {
        self.repository
            .as_ref()
            .map_or(self.home.clone(), |repository| self.path("tree").join(&repository.prefix))
    }

    /// Fills in `{out}`, quoted if the text is split into words.
    pub fn with_out(&self, text: &str, is_split: bool) -> String {
        let path = self.path(OUT).to_string_lossy().into_owned();
        let path = if is_split { shell_words::quote(&path).into_owned() } else { path };
        fill(text, |name| (name == OUT).then(|| path.clone()))
    }

    pub fn is_done(&self) -> bool {
        self.result.get().is_some() || self.path("done").exists()
    }

    pub fn ensure(&self, stop: &Stop) -> Result<()> {
        self.result.get_or_init(|| self.make(stop)).clone()
    }

    fn make(&self, stop: &Stop) -> Result<()> {
        match (&self.folder, &self.repository) {
            (BuildFolder::Cached { path, commit }, Some(repository)) => {
                // Another dokubench may want the same build.
                let lock_path = path.with_extension("lock");
                let lock = File::create(&lock_path).cannot("write", &lock_path)?;
                lock.lock().cannot("lock", &lock_path)?;
                if self.is_done() {
                    return Ok(());
                } else if path.exists() {
                    fs::remove_dir_all(path).cannot("clear", path)?;
                }
                repository.check_out(commit, &self.path("tree"))?;
                self.run_command(stop)?;
                fs::write(self.path("done"), "").cannot("write in", path)
            }
            (_, Some(repository)) => {
                repository.copy_working_tree(&self.path("tree"))?;
                self.run_command(stop)
            }
            (_, None) => self.run_command(stop),
        }
    }

    fn run_command(&self, stop: &Stop) -> Result<()> {
        let directory = self.directory();
        if !directory.is_dir() {
            bail!("this revision does not have the working directory");
        }
        let Some(command) = &self.build.command else { return Ok(()) };
        let unset = INHERITED_VARIABLES
            .iter()
            .chain(&git::REPOSITORY_VARIABLES)
            .filter(|_| self.repository.is_some());
        let unset: String = unset.map(|name| format!("unset {name}; ")).collect();
        run_in_shell(&(unset + &self.with_out(command, true)), &directory, stop)
            .map_err(|cause| Error::new(format_args!("`{command}` {cause}")))
    }
}

/// It lies outside the repository, whose own cargo and toolchain settings would else apply.
fn cache_folder() -> Result<PathBuf> {
    let stated =
        std::env::var_os("XDG_CACHE_HOME").map(PathBuf::from).filter(|path| path.is_absolute());
    let Some(caches) = stated.or_else(|| Some(std::env::home_dir()?.join(".cache"))) else {
        bail!("there is no home folder to keep builds in; set XDG_CACHE_HOME")
    };
    let folder = caches.join("dokubench");
    fs::create_dir_all(&folder).cannot("make", &folder)?;
    Ok(folder)
}

/// Replaces each `{NAME}` that has a value. Other braces, a shell's `${NAME}` and the values stay as they are.
pub fn fill(template: &str, value_of: impl Fn(&str) -> Option<String>) -> String {
    let mut pieces = template.split('{');
    let mut text = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let placeholder = piece.split_once('}').filter(|_| !text.ends_with('$'));
        match placeholder.and_then(|(name, rest)| Some((value_of(name)?, rest))) {
            Some((value, rest)) => text.extend([&value, rest]),
            None => text.extend(["{", piece]),
        }
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_known_placeholders_are_filled_and_only_once() {
        let value_of = |name: &str| (name == "cc").then(|| "{cc}x".to_owned());
        assert_eq!(fill("{cc} ${cc} {a,b} {{cc}} {", value_of), "{cc}x ${cc} {a,b} {{cc}x} {");
    }
}
