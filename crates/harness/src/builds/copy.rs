//! A revision, or the working tree, as a repository of its own in another folder.
//!
//! The user's git writes the files, so their filters, remotes and trust all apply. The copy only borrows
//! their objects, so nothing that a build does with git can reach their repository.

use std::ffi::OsStr;
use std::fs::{self, File};
use std::io;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use messages::error::{Context, Error, Result};

use super::git::{Git, Repository};

/// A folder that has this is a build's, and its settings lead back to the user's own tree.
const CMAKE_CACHE: &str = "CMakeCache.txt";

impl Repository {
    pub(super) fn copy_commit(&self, commit: &str, copy: &Path) -> Result<()> {
        let own = self.borrowed_by(copy, Some(commit))?;
        self.copy_tags(copy)?;
        let index = copy.join(".git/index");
        let writer = Git::at(copy)
            .with("GIT_DIR", &self.git_folder)
            .with("GIT_WORK_TREE", copy)
            .with("GIT_INDEX_FILE", index);
        let whole = ["-c", "core.sparseCheckout=false", "-c", "core.splitIndex=false"];
        let read_tree = ["read-tree", "--reset", "-u", "--no-recurse-submodules", commit];
        writer.text(&[&whole[..], &read_tree].concat())?;
        for entry in own.list(&["ls-files", "-z", "--stage"])? {
            let Some(rest) = entry.as_bytes().strip_prefix(b"160000 ") else { continue };
            let Some(tab) = memchr::memchr(b'\t', rest) else { continue };
            let path = Path::new(OsStr::from_bytes(&rest[tab + 1..]));
            let stage = String::from_utf8_lossy(&rest[..tab]);
            // One that the user has not initialised stays empty, as it is for them.
            let Some(submodule) = self.submodule(path, &own) else { continue };
            let commit = stage.split(' ').next().unwrap_or_default();
            let copied = submodule
                .fetch_if_missing(commit)
                .and_then(|()| submodule.copy_commit(commit, &copy.join(path)));
            copied.map_err(|cause| {
                Error::new(format_args!("the submodule {}: {cause}", path.display()))
            })?;
        }
        Ok(())
    }

    /// Every file that git does not ignore.
    pub(super) fn copy_working_tree(&self, copy: &Path) -> Result<()> {
        self.borrowed_by(copy, self.commit("HEAD").ok().as_deref())?;
        self.copy_tags(copy)?;
        self.copy_index(copy)?;
        let listed =
            |list| self.git.list(&["ls-files", "-z", "--exclude-standard", "--deduplicate", list]);
        let mut others = listed("--others")?;
        let marks = others.iter().map(Path::new).filter(|name| name.ends_with(CMAKE_CACHE));
        let built: Vec<PathBuf> = marks
            .map(|mark| {
                mark.parent().filter(|folder| *folder != Path::new("")).unwrap_or(mark).to_owned()
            })
            .collect();
        others.retain(|name| !built.iter().any(|folder| Path::new(name).starts_with(folder)));
        for name in listed("--cached")?.into_iter().chain(others) {
            let (from, to) = (self.root.join(&name), copy.join(&name));
            if from.join(".git").exists() && !from.is_symlink() {
                Self::around(&from)?.copy_working_tree(&to)?;
            } else {
                copy_file(&from, &to).cannot("copy", &from)?;
            }
        }
        Ok(())
    }

    /// Makes an empty work tree at `commit`, whose repository has our objects and none of our settings.
    pub(super) fn borrowed_by(&self, copy: &Path, commit: Option<&str>) -> Result<Git> {
        fs::create_dir_all(copy).cannot("make", copy)?;
        let own = Git::at(copy).with("GIT_DEFAULT_REF_FORMAT", "files");
        let format = self.git.text(&["rev-parse", "--show-object-format"])?;
        own.text(&["init", "--quiet", "--template=", &format!("--object-format={format}")])?;
        let (objects, shallow) = (self.git_path("objects")?, self.git_path("shallow")?);
        let alternates = copy.join(".git/objects/info/alternates");
        fs::write(&alternates, objects.as_os_str().as_bytes()).cannot("write", &alternates)?;
        copy_file(&shallow, &copy.join(".git/shallow")).cannot("copy", &shallow)?;
        if let Some(commit) = commit {
            own.text(&["update-ref", "--no-deref", "HEAD", commit])?;
        }
        Ok(own)
    }

    /// For builds that ask git for their version.
    fn copy_tags(&self, copy: &Path) -> Result<()> {
        let tags =
            self.git.text(&["for-each-ref", "--format=%(objectname) %(refname)", "refs/tags"])?;
        let file = copy.join(".git/packed-refs");
        fs::write(&file, String::from_iter(tags.lines().flat_map(|line| [line, "\n"])))
            .cannot("write", &file)
    }

    /// The copy keeps its date, by which git knows the files that may have changed just after it was written.
    pub(super) fn copy_index(&self, copy: &Path) -> Result<()> {
        let (index, target) = (self.git_path("index")?, copy.join(".git/index"));
        copy_file(&index, &target).cannot("copy", &index)?;
        let Ok(written) = fs::metadata(&index).and_then(|index| index.modified()) else {
            return Ok(());
        };
        File::open(&target).and_then(|file| file.set_modified(written)).cannot("copy", &index)
    }

    /// The user's repository of the submodule that a revision has at `path`. It may lie elsewhere now.
    fn submodule(&self, path: &Path, revision: &Git) -> Option<Self> {
        let paths = r"^submodule\..*\.path$";
        let entries = revision.list(&["config", "-z", "--file=.gitmodules", "--get-regexp", paths]);
        let name = entries.unwrap_or_default().into_iter().find_map(|entry| {
            let (key, value) = entry.to_str()?.split_once('\n')?;
            let name = key.strip_prefix("submodule.")?.strip_suffix(".path")?;
            (Path::new(value) == path).then(|| name.to_owned())
        });
        let kept = name
            .and_then(|name| self.git_path(&format!("modules/{name}")).ok())
            .filter(|folder| folder.is_dir());
        let checkout = self.root.join(path);
        match kept {
            Some(git_folder) => Some(Self::of_git_folder(git_folder, checkout)),
            None => Self::around(&checkout).ok().filter(|_| checkout.join(".git").exists()),
        }
    }

    fn fetch_if_missing(&self, commit: &str) -> Result<()> {
        let fetch = [
            "fetch",
            "--quiet",
            "--no-tags",
            "--no-write-fetch-head",
            "--no-recurse-submodules",
            "origin",
            commit,
        ];
        self.commit(commit).or_else(|_| self.git.text(&fetch)).map(drop)
    }
}

fn copy_file(from: &Path, to: &Path) -> io::Result<()> {
    // A tracked file may have been deleted.
    let Ok(metadata) = from.symlink_metadata() else { return Ok(()) };
    fs::create_dir_all(to.parent().unwrap_or(to))?;
    if metadata.is_symlink() {
        std::os::unix::fs::symlink(from.read_link()?, to)?;
    } else if metadata.is_file() {
        fs::copy(from, to)?;
    }
    Ok(())
}

/// Every file below a folder, outside `.git`. Links are not followed.
pub fn files_below(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let entries = walkdir::WalkDir::new(folder)
        .sort_by_file_name()
        .into_iter()
        .filter_entry(|entry| entry.file_name() != ".git");
    entries.flatten().filter(|entry| entry.file_type().is_file()).map(walkdir::DirEntry::into_path)
}
