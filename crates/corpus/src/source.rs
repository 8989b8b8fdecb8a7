//! One dataset: its name, and where its bytes come from.

use std::ffi::OsStr;
use std::fs::File;
use std::io::{self, Read};
use std::path::PathBuf;
use std::sync::{Arc, Mutex, OnceLock};

use solver::Stop;
use solver::grid::{Kind, Part, split_parts};

use super::compression::Compression;
use super::input::{Input, refusal};
use super::notation::Notation;
use super::pipe::Pipe;
use super::{Archive, Builtin};

#[derive(Clone)]
pub struct Source {
    pub name: String,
    pub origin: Origin,
    /// It is found when the file is first opened, and holds for all clones.
    pub(super) notation: Arc<OnceLock<Notation>>,
}

#[derive(Clone)]
pub enum Origin {
    Builtin(&'static Builtin),
    File(PathBuf),
    /// A member of a zip file.
    Member {
        archive: Arc<Archive>,
        member: String,
    },
    /// The files of a folder or zip file, as one dataset. There is at least one.
    Pool {
        path: PathBuf,
        parts: Arc<[Source]>,
    },
    /// It can be read only once. The input is here from when it is first looked at.
    Pipe {
        path: Option<PathBuf>,
        input: Arc<Mutex<Option<Input>>>,
        terminal: bool,
    },
}

impl Source {
    pub fn new(name: String, origin: Origin) -> Self {
        Self { name, origin, notation: Arc::default() }
    }

    /// Bytes that can be read once, as a pipe's can.
    pub(super) fn of_bytes(name: &str, bytes: impl Read + Send + 'static) -> Self {
        let input = Arc::new(Mutex::new(Some(Input::new(bytes))));
        Self::new(name.to_owned(), Origin::Pipe { path: Some(name.into()), input, terminal: false })
    }

    /// An argument that is a puzzle itself, and not the name of a dataset.
    pub fn typed(argument: &OsStr) -> Option<Self> {
        let text = argument
            .to_str()
            .filter(|text| text.len() >= 16 && std::fs::symlink_metadata(text).is_err())?;
        let cells = text.chars().filter(|c| !c.is_lowercase()).count();
        let has_parts = Part::ALL.iter().any(|part| text.contains(&format!("+{}", part.word())))
            && text.find('+') >= Some(16)
            && !split_parts(text).0.contains('/');
        let is_killer = Notation::plain(Kind::CLASSIC).word_with_parts(text).is_some();
        let is_puzzle = has_parts
            || is_killer
            || (cells * 2 > text.len()
                && !text.contains('/')
                && (text.len() > 100 || cells + 2 > text.len()));
        is_puzzle.then(|| Self::of_bytes("the puzzle", io::Cursor::new(text.to_owned())))
    }

    /// How messages name it.
    pub fn location(&self) -> String {
        match &self.origin {
            Origin::Builtin(builtin) => builtin.name.to_owned(),
            Origin::File(path)
            | Origin::Pool { path, .. }
            | Origin::Pipe { path: Some(path), .. } => path.display().to_string(),
            Origin::Member { archive, member } if archive.came_from_pipe() => member.clone(),
            Origin::Member { archive, member } => {
                format!("{}/{member}", archive.path.display())
            }
            Origin::Pipe { path: None, .. } => "stdin".to_owned(),
        }
    }

    pub fn is_pipe(&self) -> bool {
        self.parts().iter().any(|part| matches!(part.origin, Origin::Pipe { .. }))
    }

    /// Whether it will be gone after this run.
    pub fn came_from_pipe(&self) -> bool {
        let is_spooled = |part: &Self| matches!(&part.origin, Origin::Member { archive, .. } if archive.came_from_pipe());
        self.is_pipe() || self.parts().iter().any(is_spooled)
    }

    /// The files of a pool, or else itself.
    pub fn parts(&self) -> &[Self] {
        match &self.origin {
            Origin::Pool { parts, .. } => parts,
            _ => std::slice::from_ref(self),
        }
    }

    /// Roughly how many bytes of text it holds, if it can be read twice.
    pub fn size(&self) -> Option<u64> {
        const USUAL_COMPRESSION: u64 = 4;
        match &self.origin {
            Origin::Builtin(builtin) => Some(builtin.text.len() as u64),
            Origin::File(path) => {
                let (mut file, mut magic) = (File::open(path).ok()?, [0; 4]);
                let is_packed =
                    file.read_exact(&mut magic).is_ok() && Compression::of(&magic).is_some();
                Some(file.metadata().ok()?.len() * if is_packed { USUAL_COMPRESSION } else { 1 })
            }
            Origin::Member { archive, member } => archive.size_of(member),
            Origin::Pool { parts, .. } => parts.iter().map(Self::size).sum(),
            Origin::Pipe { .. } => None,
        }
    }

    pub(super) fn open(&self) -> io::Result<Input> {
        match &self.origin {
            Origin::Builtin(builtin) => Ok(Input::new(builtin.text.as_bytes())),
            Origin::File(path) => Ok(Input::of_file(File::open(path)?)),
            Origin::Member { archive, member } => archive.open(member),
            Origin::Pool { .. } => Err(refusal("a pool is read file by file")),
            Origin::Pipe { input, .. } => {
                let input = input.lock().ok().and_then(|mut input| input.take());
                input.ok_or_else(|| refusal("a pipe can be read only once"))
            }
        }
    }

    /// Lets a pipe be opened again, if nothing of it has been consumed.
    pub(super) fn put_back(&self, unread: Input) {
        if let Origin::Pipe { input, .. } = &self.origin
            && let Ok(mut input) = input.lock()
        {
            *input = Some(unread);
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
