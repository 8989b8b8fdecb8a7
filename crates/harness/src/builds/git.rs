//! Asking git about the user's repository. Nothing here changes its tree, index or branches.

use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use messages::error::{Context, Result, bail};
use messages::words::printable;

use super::TemporaryFolder;

/// A hook sets these, and they would point git at the user's repository from inside a copy.
pub(super) const REPOSITORY_VARIABLES: [&str; 3] = ["GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE"];

pub struct Repository {
    pub root: PathBuf,
    /// The way from the root to the user's working directory.
    pub(super) prefix: PathBuf,
    pub(super) git_folder: PathBuf,
    pub(super) git: Git,
}

impl Repository {
    pub fn around(directory: &Path) -> Result<Self> {
        let path = |flag: &str| Git::at(directory).path(&["rev-parse", flag]);
        let root = path("--show-toplevel")?;
        Ok(Self {
            git: Git::at(&root),
            root,
            prefix: path("--show-prefix")?,
            git_folder: path("--absolute-git-dir")?,
        })
    }

    /// Its work tree at `root` need not exist.
    pub(super) fn of_git_folder(git_folder: PathBuf, root: PathBuf) -> Self {
        let git =
            Git::at(&git_folder).with("GIT_DIR", &git_folder).with("GIT_WORK_TREE", &git_folder);
        Self { root, prefix: PathBuf::new(), git_folder, git }
    }

    /// The full hash of a revision.
    pub fn commit(&self, revision: &str) -> Result<String> {
        let verified = |name: &str| {
            self.git.text(&["rev-parse", "--verify", "--quiet", "--end-of-options", name])
        };
        let commit =
            verified(revision).and_then(|object| verified(&format!("{object}^{{commit}}")));
        let revision = printable(revision);
        commit.or_else(|_| {
            bail!("git knows no commit `{revision}` here; a shallow clone may lack it")
        })
    }

    /// Of `A..B`: the name A, its commit, and the commits after it up to B, oldest first. B is HEAD if it is left out.
    /// A merge stands for all that it brought in.
    pub fn range<'a>(&self, range: &'a str) -> Result<(&'a str, String, Vec<String>)> {
        let Some((start, end)) = range
            .split_once("..")
            .filter(|(start, end)| !start.is_empty() && !end.starts_with('.'))
        else {
            bail!("`{range}` is no range; write A..B, such as v1..HEAD")
        };
        let (first, last) =
            (self.commit(start)?, self.commit(if end.is_empty() { "HEAD" } else { end })?);
        let between = format!("{first}..{last}");
        let list = self.git.text(&["rev-list", "--first-parent", "--reverse", &between, "--"])?;
        if list.is_empty() {
            bail!("{range} has no commits; the older revision goes first");
        }
        Ok((start, first, list.lines().map(str::to_owned).collect()))
    }

    /// Its short hash and its subject.
    pub fn describe(&self, commit: &str) -> Result<String> {
        self.git
            .text(&["log", "-1", "--no-show-signature", "--format=%h (%s)", commit, "--"])
            .map(|text| printable(&text))
    }

    /// With `-dirty` if a tracked file has changed.
    ///
    /// The folder may have come from anywhere, and its settings can name programs for git to start. So
    /// its files and objects are compared in a repository that has no settings.
    pub fn current_commit(&self) -> Result<String> {
        let (commit, folder) =
            (self.git.text(&["rev-parse", "--verify", "HEAD"])?, TemporaryFolder::new()?);
        let bare =
            self.borrowed_by(folder.path(), Some(&commit))?.with("GIT_WORK_TREE", &self.root);
        let bare = bare.with("GIT_CONFIG_GLOBAL", "/dev/null").with("GIT_CONFIG_NOSYSTEM", "1");
        self.copy_index(folder.path())?;
        let changes = bare.text(&[
            "status",
            "--porcelain",
            "--untracked-files=no",
            "--ignore-submodules=all",
        ]);
        Ok(commit + if changes.is_ok_and(|changes| changes.is_empty()) { "" } else { "-dirty" })
    }

    /// Where the repository keeps something, such as `objects`.
    pub(super) fn git_path(&self, name: &str) -> Result<PathBuf> {
        self.git.path(&["rev-parse", "--path-format=absolute", "--git-path", name])
    }
}

/// How git is started.
pub(super) struct Git {
    directory: PathBuf,
    variables: Vec<(&'static str, OsString)>,
}

impl Git {
    pub fn at(directory: &Path) -> Self {
        Self { directory: directory.to_owned(), variables: Vec::new() }
    }

    pub fn with(mut self, variable: &'static str, value: impl AsRef<OsStr>) -> Self {
        self.variables.push((variable, value.as_ref().to_owned()));
        self
    }

    pub fn text(&self, words: &[&str]) -> Result<String> {
        Ok(String::from_utf8_lossy(&self.output(words)?).trim().to_owned())
    }

    /// For a command with `-z`.
    pub fn list(&self, words: &[&str]) -> Result<Vec<OsString>> {
        let output = self.output(words)?;
        let items = output.split(|&byte| byte == 0).filter(|item| !item.is_empty());
        Ok(items.map(|item| OsStr::from_bytes(item).to_owned()).collect())
    }

    fn path(&self, words: &[&str]) -> Result<PathBuf> {
        let line = self.output(words)?;
        Ok(OsStr::from_bytes(line.strip_suffix(b"\n").unwrap_or(&line)).into())
    }

    fn output(&self, words: &[&str]) -> Result<Vec<u8>> {
        let mut command = Command::new("git");
        command.args([
            "--no-optional-locks",
            "-c",
            "core.fsmonitor=false",
            "-c",
            "core.hooksPath=/dev/null",
        ]);
        for name in REPOSITORY_VARIABLES {
            command.env_remove(name);
        }
        command.args(words).envs(self.variables.iter().cloned()).current_dir(&self.directory);
        let output = command.stdin(Stdio::null()).output().cannot("run git in", &self.directory)?;
        if !output.status.success() {
            let said = String::from_utf8_lossy(&output.stderr);
            bail!("git failed in {}: {}", self.directory.display(), said.trim());
        }
        Ok(output.stdout)
    }
}
