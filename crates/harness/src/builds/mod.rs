//! Making the user's solver: in place, or from a revision in a folder of its own.
//!
//! No build outlasts its command, since no key could hold all that a build depends on.

mod ages;
mod copy;
mod git;
mod temporary;

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use messages::error::{Context, Error, Result, bail};
use results::record::{Build, BuildSource};
use solver::Stop;

pub use copy::files_below;
pub use git::Repository;
use temporary::TemporaryFolder;

use crate::process::run_in_shell;

/// The placeholder for a path that belongs to one build alone.
pub const OUT: &str = "out";
/// They would tie a copy to the user's own folders, or override the toolchain that it names.
const INHERITED_VARIABLES: [&str; 3] =
    ["CARGO_TARGET_DIR", "CARGO_BUILD_TARGET_DIR", "RUSTUP_TOOLCHAIN"];

/// One build of the user's solver. It knows its paths from the start.
pub struct Builder {
    pub build: Build,
    /// The user's working directory, and its repository if the build is of a copy.
    home: PathBuf,
    repository: Option<Repository>,
    folder: TemporaryFolder,
    built: OnceLock<()>,
    built_from_clean: OnceLock<()>,
}

impl Builder {
    pub fn new(build: Build, home: &Path) -> Result<Self> {
        let repository =
            (build.source != BuildSource::InPlace).then(|| Repository::around(home)).transpose()?;
        let (built, built_from_clean) = Default::default();
        Ok(Self {
            build,
            home: home.to_owned(),
            repository,
            folder: TemporaryFolder::new()?,
            built,
            built_from_clean,
        })
    }

    /// It holds `{out}`, and any copy.
    pub fn folder(&self) -> &Path {
        self.folder.path()
    }

    fn path(&self, name: &str) -> PathBuf {
        self.folder().join(name)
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

    pub fn is_built(&self) -> bool {
        self.built.get().is_some()
    }

    /// Whether building it again could not change it.
    pub fn is_from_clean(&self) -> bool {
        self.built_from_clean.get().is_some() || self.build.command.is_none()
    }

    pub fn is_in_copy(&self) -> bool {
        self.repository.is_some()
    }

    /// Whether a file of the user's tree is also in the copy.
    pub fn has_copy_of(&self, file: &Path) -> bool {
        let in_copy = |root: &Path| {
            Some(self.path("tree").join(file.canonicalize().ok()?.strip_prefix(root).ok()?))
        };
        self.repository
            .as_ref()
            .and_then(|repository| in_copy(&repository.root))
            .is_some_and(|copy| copy.is_file())
    }

    /// Removes all that an earlier build left in its folder, and makes any copy anew.
    pub fn make_copy(&self) -> Result<()> {
        fs::remove_dir_all(self.folder())
            .and_then(|()| fs::create_dir(self.folder()))
            .cannot("clear", self.folder())?;
        match (&self.repository, &self.build.source) {
            (Some(repository), BuildSource::Commit(commit)) => {
                repository.copy_commit(commit, &self.path("tree"))?
            }
            (Some(repository), _) => repository.copy_working_tree(&self.path("tree"))?,
            (None, _) => {}
        }
        if !self.directory().is_dir() {
            bail!("this revision does not have the working directory");
        }
        Ok(())
    }

    /// `solver_files` are those that the solver's spec names, and that are there already.
    pub fn run(&self, solver_files: &[PathBuf], from_clean: bool, stop: &Stop) -> Result<()> {
        if let Some(command) = &self.build.command {
            let mut script = String::new();
            if let Some(repository) = &self.repository {
                repository.set_ages(&self.path("tree"), &self.build.source, solver_files)?;
                let inherited = INHERITED_VARIABLES.iter().chain(&git::REPOSITORY_VARIABLES);
                script.extend(inherited.map(|name| format!("unset {name}; ")));
            }
            // Make goes by ages alone, so it does not notice other flags.
            if from_clean {
                script += r#"export MAKEFLAGS="-B $MAKEFLAGS"; "#;
            }
            run_in_shell(&(script + &self.with_out(command, true)), &self.directory(), stop)
                .map_err(|cause| Error::new(format_args!("`{command}` {cause}")))?;
        }
        let _ = if from_clean { &self.built_from_clean } else { &self.built }.set(());
        Ok(())
    }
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
