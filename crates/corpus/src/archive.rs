//! The members of a zip file. Its index is read once, however many of them are opened.

use std::collections::{HashMap, HashSet};
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use flate2::CrcReader;
use flate2::read::DeflateDecoder;
use tempfile::NamedTempFile;
use zip::{CompressionMethod, ZipArchive};

use super::input::{Input, refusal};
use crate::words::excerpt;

pub struct Archive {
    pub path: PathBuf,
    /// An archive that came down a pipe lives here.
    spool: Option<NamedTempFile>,
    index: OnceLock<Result<HashMap<String, Member>, String>>,
}

struct Member {
    start: Option<u64>,
    packed_size: u64,
    size: u64,
    method: CompressionMethod,
    checksum: u32,
    is_encrypted: bool,
    is_link: bool,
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
        Some(self.index().ok()?.get(name)?.size)
    }

    /// The zip crate's own reader borrows its archive, so the member's bytes are inflated here.
    pub(super) fn open(&self, name: &str) -> io::Result<Input> {
        let member = self
            .index()?
            .get(&with_slashes(name))
            .ok_or_else(|| refusal("the zip has no such member"))?;
        if member.is_encrypted {
            return Err(refusal("this zip member is encrypted; unpack it first"));
        }
        if member.is_link {
            return Err(refusal("this zip member is a link; unpack the zip file first"));
        }
        let mut file = File::open(&self.path)?;
        file.seek(SeekFrom::Start(
            member.start.ok_or_else(|| refusal("the zip file is damaged"))?,
        ))?;
        let packed = file.take(member.packed_size);
        let unpacked: Box<dyn Read + Send> = match member.method {
            CompressionMethod::STORE => Box::new(packed),
            CompressionMethod::DEFLATE => Box::new(DeflateDecoder::new(packed)),
            _ => {
                return Err(refusal(
                    "only stored and deflated zip members are read; unpack it first",
                ));
            }
        };
        Ok(Input::new(Checked { bytes: CrcReader::new(unpacked), checksum: member.checksum }))
    }

    fn index(&self) -> io::Result<&HashMap<String, Member>> {
        let index =
            self.index.get_or_init(|| read_index(&self.path).map_err(|cause| cause.to_string()));
        index.as_ref().map_err(refusal)
    }
}

fn read_index(path: &Path) -> io::Result<HashMap<String, Member>> {
    let mut archive = ZipArchive::new(File::open(path)?)?;
    if archive.has_duplicate_names() {
        let name = repeated_name(path)
            .map_or("one name".to_owned(), |name| format!("the name `{}`", excerpt(&name)));
        return Err(refusal(format!("two members have {name}; unpack it, and keep both")));
    }
    let count = archive.len();
    let member = |at: usize| {
        let entry = archive.by_index_raw(at)?;
        let member = Member {
            start: entry.data_start(),
            packed_size: entry.compressed_size(),
            size: entry.size(),
            method: entry.compression(),
            checksum: entry.crc32(),
            is_encrypted: entry.encrypted(),
            is_link: entry.is_symlink(),
        };
        Ok((with_slashes(&entry.name()?), member))
    };
    (0..count).map(member).collect()
}

/// The index keeps only the last member of a name, so the members themselves are gone through.
fn repeated_name(path: &Path) -> Option<String> {
    let (mut file, mut seen) = (io::BufReader::new(File::open(path).ok()?), HashSet::new());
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

struct Checked<R> {
    bytes: CrcReader<R>,
    checksum: u32,
}

impl<R: Read> Read for Checked<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        match self.bytes.read(buffer)? {
            0 if self.bytes.crc().sum() != self.checksum => {
                Err(refusal("the zip file is damaged: a checksum does not match"))
            }
            length => Ok(length),
        }
    }
}
