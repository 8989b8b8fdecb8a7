//! The one error type: bad usage, bad input, or a file that cannot be read or written.

use std::fmt::Display;
use std::path::Path;

use crate::words::{listed, some_of};

/// Something went wrong. Its text names the cause, and the file and line where there is one.
#[derive(Clone, Debug)]
pub struct Error {
    message: String,
}

pub type Result<T, E = Error> = std::result::Result<T, E>;

impl Error {
    #[doc(hidden)]
    pub fn new(message: impl Display) -> Self {
        Self { message: message.to_string() }
    }
}

impl Display for Error {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for Error {}

/// Returns an `Error` with a formatted message.
#[macro_export]
macro_rules! bail {
    ($($message:tt)*) => { return Err($crate::error::Error::new(format_args!($($message)*))) };
}
pub use bail;

pub trait Context<T> {
    /// Says what could not be done to which file: `cannot write out/run.json: ...`.
    fn cannot(self, verb: &str, path: &Path) -> Result<T>;
}

impl<T, E: Display> Context<T> for Result<T, E> {
    fn cannot(self, verb: &str, path: &Path) -> Result<T> {
        self.map_err(|cause| Error::new(format_args!("cannot {verb} {}: {cause}", path.display())))
    }
}

/// The name that `typed` is most like.
pub fn nearest<'a>(typed: &str, names: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let typed = typed.to_lowercase();
    let is_near = |name: &&str| {
        strsim::normalized_damerau_levenshtein(&typed, name) >= 0.6
            || (typed.len() >= 3 && name.starts_with(&typed))
    };
    let likeness = |name: &&str| strsim::jaro_winkler(&typed, name);
    names.into_iter().filter(is_near).max_by(|a, b| likeness(a).total_cmp(&likeness(b)))
}

/// What to type instead: the nearest name, or if none is near, the choices.
pub fn suggestion<'a>(typed: &str, names: impl IntoIterator<Item = &'a str>) -> String {
    let mut names: Vec<&str> = names.into_iter().collect();
    names.dedup();
    match nearest(typed, names.iter().copied()) {
        Some(name) => format!("the nearest is `{name}`"),
        None => {
            let quoted = names.iter().map(|name| format!("`{name}`"));
            format!("the choices are {}", listed(some_of(quoted, 20)))
        }
    }
}
