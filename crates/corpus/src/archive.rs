//! The members of a zip file. Its index is read once, however many of them are opened.

use std::collections::{HashMap, HashSet};
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use self_cell::{MutBorrow, self_cell};
use tempfile::NamedTempFile;
use zip::read::{OwnedZipFileEntry, ZipFile, ZipReadOptions};
use zip::{CompressionMethod, ZipArchive};

use super::compression::Explained;
use super::input::{Input, refusal};
use crate::words::excerpt;

pub struct Archive {
    pub path: PathBuf,
    /// An archive that came down a pipe lives here.
    spool: Option<NamedTempFile>,
    index: OnceLock<Result<Index, String>>,
}

type Index = HashMap<String, Arc<OwnedZipFileEntry>>;
type Unpacked<'a> = ZipFile<'a, File>;

self_cell!(
    /// The zip crate's reader of a member, kept together with what it borrows.
    struct OpenMember {
        owner: (Arc<OwnedZipFileEntry>, MutBorrow<File>),
        #[not_covariant]
        dependent: Unpacked,
    }
);

impl Read for OpenMember {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.with_dependent_mut(|_, unpacked| unpacked.read(buffer))
    }
}

impl Archive {
    pub fn new(path: &Path, spool: Option<NamedTempFile>) -> Arc<Self> {
        let path = spool.as_ref().map_or(path, NamedTempFile::path).to_owned();
        Arc::new(Self { path, spool, index: OnceLock::new() })
    }

    pub fn came_from_pipe(&self) -> bool {
        self.spool.is_some()
    }

    pub(super) fn names(&self) -> io::Result<Vec<String>> {
        Ok(self.index()?.keys().cloned().collect())
    }

    pub(super) fn size_of(&self, name: &str) -> Option<u64> {
        Some(self.index().ok()?.get(name)?.size())
    }

    pub(super) fn open(&self, name: &str) -> io::Result<Input> {
        let member = self
            .index()?
            .get(&with_slashes(name))
            .ok_or_else(|| refusal("the zip has no such member"))?;
        if member.encrypted() {
            return Err(refusal("this zip member is encrypted; unpack it first"));
        }
        if member.is_symlink() {
            return Err(refusal("this zip member is a link; unpack the zip file first"));
        }
        if ![CompressionMethod::STORE, CompressionMethod::DEFLATE].contains(&member.compression()) {
            return Err(refusal("only stored and deflated zip members are read; unpack it first"));
        }
        let owner = (member.clone(), MutBorrow::new(File::open(&self.path)?));
        let open = OpenMember::try_new(owner, |(member, file)| {
            OwnedZipFileEntry::as_ref(member).with_reader(file.borrow_mut(), ZipReadOptions::new())
        });
        let open = open.map_err(|cause| refusal(format!("the zip file is damaged: {cause}")))?;
        Ok(Input::new(Explained(open)))
    }

    fn index(&self) -> io::Result<&Index> {
        let index =
            self.index.get_or_init(|| read_index(&self.path).map_err(|cause| cause.to_string()));
        index.as_ref().map_err(refusal)
    }
}

fn read_index(path: &Path) -> io::Result<Index> {
    let archive = ZipArchive::new(File::open(path)?)?;
    if archive.has_duplicate_names() {
        let name = repeated_name(path)
            .map_or("one name".to_owned(), |name| format!("the name `{}`", excerpt(&name)));
        return Err(refusal(format!("two members have {name}; unpack it, and keep both")));
    }
    let member = |at: usize| {
        let entry = archive.by_index_data(at)?;
        let name = with_slashes(&entry.name()?);
        Ok((name, Arc::new(entry.into())))
    };
    (0..archive.len()).map(member).collect()
}

/// The index keeps only the last member of a name, so the members themselves are gone through.
fn repeated_name(path: &Path) -> Option<String> {
    let (mut file, mut seen) = (File::open(path).ok()?, HashSet::new());
    loop {
        let name = zip::read::read_zipfile_from_stream(&mut file).ok()??.name().ok()?.into_owned();
        if let Some(name) = seen.replace(name) {
            return Some(name);
        }
    }
}

/// Some Windows tools put backslashes between folders.
fn with_slashes(name: &str) -> String {
    name.replace('\\', "/")
}
