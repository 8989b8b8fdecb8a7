//! Where an outside solver comes from: its build, its files and their digest.

use std::path::{Path, PathBuf};

use messages::error::{Result, bail};
use solver::Stop;

use super::Outside;
use super::digest::{digest_of, files_named, pieces_of};
use super::observations::Topic;
use super::spec::Form;
use crate::builds::Builder;

impl Outside {
    /// The words that say what is run. Some name files.
    fn words(&self) -> Vec<PathBuf> {
        match &self.form {
            Form::Library { path, symbol, flags, .. } => {
                vec![path.clone(), format!("#{symbol} {flags}").into()]
            }
            _ => pieces_of(&self.program().words),
        }
    }

    pub(super) fn place(&self) -> &Path {
        self.directory.as_deref().unwrap_or(Path::new("."))
    }

    /// The files that its spec names.
    pub fn files(&self) -> Vec<PathBuf> {
        self.words().iter().flat_map(|word| files_named(word, self.place())).collect()
    }

    /// If not, its digest says nothing about what its build made.
    pub fn names_own_file(&self) -> bool {
        !self.files().is_empty()
    }

    /// As it was when it was built, or first asked for.
    pub fn digest(&self) -> String {
        let known = self.log.lock().digest.clone();
        known.unwrap_or_else(|| self.log.lock().digest.insert(self.present_digest()).clone())
    }

    pub fn renew_digest(&self) {
        let is_built = self.builder().is_some_and(|builder| builder.is_built());
        self.log.lock().digest = is_built.then(|| self.present_digest());
    }

    pub fn has_changed(&self) -> bool {
        self.digest() != self.present_digest()
    }

    fn present_digest(&self) -> String {
        digest_of(&self.words(), self.place(), self.builder().map(|builder| builder.folder()))
    }

    pub fn build(&self, from_clean: bool, stop: &Stop) -> Result<()> {
        let Some(builder) = self.builder() else { return Ok(()) };
        builder.make_copy()?;
        if builder.is_in_copy() {
            self.check_runs_its_copy(builder)?;
        }
        builder.run(&self.files(), from_clean, stop)?;
        self.renew_digest();
        Ok(())
    }

    /// A path that leads out of the copy is the same file for every build.
    fn check_runs_its_copy(&self, builder: &Builder) -> Result<()> {
        let (words, folder) = (self.words(), builder.folder());
        let (outside, others): (Vec<_>, Vec<_>) =
            words.iter().partition(|word| word.is_absolute() && !word.starts_with(folder));
        let is_own =
            |word: &&PathBuf| word.components().count() > 1 || self.place().join(word).exists();
        let has_own = others.iter().any(is_own);
        match outside.into_iter().rfind(|word| !has_own || builder.has_copy_of(word)) {
            Some(path) => bail!(
                "{} would be the same file for every build; in --solver and --build, give its path from the working directory, or use `{{out}}`",
                path.display()
            ),
            None => Ok(()),
        }
    }

    pub fn remark_on_same_bytes(&self, others: &str) {
        let is_built = self.builder().is_some_and(|builder| builder.build.command.is_some());
        let after = if is_built { ", even after a clean build" } else { "" };
        let remark = format!(
            "its solver has the same bytes as that of {others}{after}, so what differs between them does not reach the files that --solver names"
        );
        self.log.remark(Topic::SameBytes, remark);
    }
}
