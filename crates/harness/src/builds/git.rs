//! Reading the user's git repository. Nothing here writes to it.

use std::ffi::OsStr;
use std::fs::{self, File};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use corpus::error::{Context, Result, bail};
use corpus::words::printable;

/// A hook sets these, and they would point git at the user's repository from inside a copy.
pub(super) const REPOSITORY_VARIABLES: [&str; 3] = ["GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE"];

pub struct Repository {
    root: PathBuf,
    /// The way from the root to the user's working directory.
    pub(super) prefix: PathBuf,
}

impl Repository {
    pub fn around(directory: &Path) -> Result<Self> {
        let path = |flag: &str| {
            let line = git(directory, &["rev-parse", flag])?;
            Ok(PathBuf::from(OsStr::from_bytes(line.strip_suffix(b"\n").unwrap_or(&line))))
        };
        Ok(Self { root: path("--show-toplevel")?, prefix: path("--show-prefix")? })
    }

    /// The full hash of a revision.
    pub fn commit(&self, revision: &str) -> Result<String> {
        let verified =
            |name: &str| self.text(&["rev-parse", "--verify", "--quiet", "--end-of-options", name]);
        match verified(revision).and_then(|object| verified(&format!("{object}^{{commit}}"))) {
            Ok(commit) => Ok(commit),
            Err(_) => bail!(
                "git knows no commit `{}` here; a shallow clone may lack it",
                printable(revision)
            ),
        }
    }

    /// The commits after `start` up to `end`, oldest first. A merge stands for all that it brought in.
    pub fn commits_between(&self, start: &str, end: &str) -> Result<Vec<String>> {
        let list = self.text(&[
            "rev-list",
            "--first-parent",
            "--reverse",
            &format!("{start}..{end}"),
            "--",
        ])?;
        Ok(list.lines().map(str::to_owned).collect())
    }

    /// Its short hash and its subject.
    pub fn describe(&self, commit: &str) -> Result<String> {
        self.text(&["log", "-1", "--no-show-signature", "--format=%h (%s)", commit, "--"])
            .map(|text| printable(&text))
    }

    /// With `-dirty` if a tracked file has changed.
    pub fn current_commit(&self) -> Result<String> {
        let changes = self.text(&["status", "--porcelain", "--untracked-files=no"])?;
        Ok(self.commit("HEAD")? + if changes.is_empty() { "" } else { "-dirty" })
    }

    /// The copy is a repository of its own, for builds that ask git for their version.
    pub(super) fn check_out(&self, commit: &str, copy: &Path) -> Result<()> {
        fs::create_dir_all(copy).cannot("make", copy)?;
        let format =
            format!("--object-format={}", self.text(&["rev-parse", "--show-object-format"])?);
        git(copy, &["init", "--quiet", &format])?;
        let fetch =
            ["-c", "protocol.version=2", "fetch", "--quiet", "--depth=1", "--"].map(OsStr::new);
        git(copy, &[&fetch[..], &[self.root.as_os_str(), commit.as_ref()]].concat())?;
        git(copy, &["checkout", "--quiet", "--detach", "FETCH_HEAD"])?;
        // A submodule comes from the user's checkout of it, if there is one.
        for entry in git(copy, &["ls-files", "-z", "--stage"])?.split(|&byte| byte == 0) {
            let Some(rest) = entry.strip_prefix(b"160000 ") else { continue };
            let Some(tab) = memchr::memchr(b'\t', rest) else { continue };
            let path = OsStr::from_bytes(&rest[tab + 1..]);
            let submodule = Self { root: self.root.join(path), prefix: PathBuf::new() };
            if submodule.root.join(".git").exists() {
                let commit = String::from_utf8_lossy(&rest[..tab]);
                submodule
                    .check_out(commit.split(' ').next().unwrap_or_default(), &copy.join(path))?;
            }
        }
        Ok(())
    }

    /// Every file that git does not ignore.
    pub(super) fn copy_working_tree(&self, copy: &Path) -> Result<()> {
        for (list, is_tracked) in [("--others", false), ("--cached", true)] {
            let names =
                git(&self.root, &["ls-files", "-z", "--exclude-standard", "--deduplicate", list])?;
            for name in names
                .split(|&byte| byte == 0)
                .filter(|name| !name.is_empty())
                .map(OsStr::from_bytes)
            {
                let (from, to) = (self.root.join(name), copy.join(name));
                if from.join(".git").exists() && !from.is_symlink() {
                    Self { root: from, prefix: PathBuf::new() }.copy_working_tree(&to)?;
                } else {
                    copy_file(&from, &to, is_tracked).cannot("copy", &from)?;
                }
            }
        }
        Ok(())
    }

    fn text(&self, words: &[&str]) -> Result<String> {
        Ok(String::from_utf8_lossy(&git(&self.root, words)?).trim().to_owned())
    }
}

/// An untracked file keeps its age, so that make finds any old product of a build out of date.
fn copy_file(from: &Path, to: &Path, is_tracked: bool) -> std::io::Result<()> {
    // A tracked file may have been deleted.
    let Ok(metadata) = from.symlink_metadata() else { return Ok(()) };
    fs::create_dir_all(to.parent().unwrap_or(to))?;
    if metadata.is_symlink() {
        std::os::unix::fs::symlink(from.read_link()?, to)?;
    } else if metadata.is_file() {
        fs::copy(from, to)?;
        if !is_tracked {
            File::open(to)?.set_modified(metadata.modified()?)?;
        }
    }
    Ok(())
}

fn git(directory: &Path, words: &[impl AsRef<OsStr>]) -> Result<Vec<u8>> {
    let mut command = Command::new("git");
    // Without the first option, `status` may rewrite the user's index.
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
    let output = command
        .args(words)
        .current_dir(directory)
        .stdin(Stdio::null())
        .output()
        .cannot("run git in", directory)?;
    if !output.status.success() {
        bail!(
            "git failed in {}: {}",
            directory.display(),
            String::from_utf8_lossy(&output.stderr).trim()
        );
    }
    Ok(output.stdout)
}
