//! One dataset: its name, and where its bytes come from.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use flate2::CrcReader;
use flate2::read::DeflateDecoder;
use zip::{CompressionMethod, ZipArchive};

use super::Builtin;
use super::input::{Input, refusal};
use super::pipe::Pipe;
use crate::solver::Stop;

#[derive(Clone)]
pub struct Source {
    pub name: String,
    pub origin: Origin,
}

#[derive(Clone)]
pub enum Origin {
    Builtin(&'static Builtin),
    File(PathBuf),
    /// A member of a zip file. An archive that came down a pipe lives in `spool`.
    Member {
        archive: PathBuf,
        member: String,
        spool: Option<Arc<tempfile::NamedTempFile>>,
    },
    /// It can be read only once. The input is here from when it is first looked at.
    Pipe {
        path: Option<PathBuf>,
        input: Arc<Mutex<Option<Input>>>,
        terminal: bool,
    },
}

impl Source {
    /// How messages name it.
    pub fn location(&self) -> String {
        match &self.origin {
            Origin::Builtin(builtin) => builtin.name.to_owned(),
            Origin::File(path) | Origin::Pipe { path: Some(path), .. } => {
                path.display().to_string()
            }
            Origin::Member { member, spool: Some(_), .. } => member.clone(),
            Origin::Member { archive, member, .. } => format!("{}/{member}", archive.display()),
            Origin::Pipe { path: None, .. } => "stdin".to_owned(),
        }
    }

    pub fn is_pipe(&self) -> bool {
        matches!(self.origin, Origin::Pipe { .. })
    }

    /// Roughly how many bytes of text it holds, if it can be read twice.
    pub fn size(&self) -> Option<u64> {
        const USUAL_COMPRESSION: u64 = 4;
        match &self.origin {
            Origin::Builtin(builtin) => Some(builtin.text.len() as u64),
            Origin::File(path) => {
                let (mut file, mut magic) = (File::open(path).ok()?, [0; 2]);
                let is_gzip = file.read_exact(&mut magic).is_ok() && magic == super::decode::GZIP;
                Some(file.metadata().ok()?.len() * if is_gzip { USUAL_COMPRESSION } else { 1 })
            }
            Origin::Member { archive, member, .. } => {
                Some(ZipArchive::new(File::open(archive).ok()?).ok()?.by_name(member).ok()?.size())
            }
            Origin::Pipe { .. } => None,
        }
    }

    pub(super) fn open(&self) -> io::Result<Input> {
        match &self.origin {
            Origin::Builtin(builtin) => Ok(Input::new(builtin.text.as_bytes())),
            Origin::File(path) => Ok(Input::of_file(File::open(path)?)),
            Origin::Member { archive, member, .. } => open_member(File::open(archive)?, member),
            Origin::Pipe { input, .. } => {
                let input = input.lock().ok().and_then(|mut input| input.take());
                input.ok_or_else(|| refusal("a pipe can be read only once"))
            }
        }
    }
}

impl Origin {
    /// Standard input, or the pipe or device at `path`.
    pub(super) fn pipe(path: Option<PathBuf>, stop: &Stop) -> Self {
        let terminal = path.is_none() && io::IsTerminal::is_terminal(&io::stdin());
        let input = Input::new(Pipe::new(path.clone(), stop));
        Self::Pipe { path, input: Arc::new(Mutex::new(Some(input))), terminal }
    }
}

/// The zip crate's own reader borrows its archive, so the member's bytes are inflated here.
fn open_member(file: File, name: &str) -> io::Result<Input> {
    let mut archive = ZipArchive::new(file)?;
    let index =
        archive.index_for_name(name).ok_or_else(|| refusal("the zip has no such member"))?;
    let member = archive.by_index_raw(index)?;
    if member.encrypted() {
        return Err(refusal("this zip member is encrypted; unpack it first"));
    }
    let (method, length, checksum) =
        (member.compression(), member.compressed_size(), member.crc32());
    let start = member.data_start().ok_or_else(|| refusal("the zip file is damaged"))?;
    drop(member);
    let mut file = archive.into_inner();
    file.seek(SeekFrom::Start(start))?;
    let packed = file.take(length);
    let unpacked: Box<dyn Read + Send> = match method {
        CompressionMethod::STORE => Box::new(packed),
        CompressionMethod::DEFLATE => Box::new(DeflateDecoder::new(packed)),
        _ => return Err(refusal("only stored and deflated zip members are read; unpack it first")),
    };
    Ok(Input::new(Checked { bytes: CrcReader::new(unpacked), checksum }))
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
