//! Bytes to batches of puzzles. A file's shape and notation are told by its content, and it is read
//! as a stream. What looks like a damaged puzzle is never guessed at. `docs/input.md` has the
//! shapes.
//!
//! Only the `dokubench` crate promises to keep its API; this one may change in any release.

mod archive;
mod blanks;
mod builtin;
mod collector;
mod columns;
mod compression;
mod decode;
mod degenerate;
mod detect;
mod diagnose;
mod digest;
mod file_reader;
mod foreign;
mod format;
mod input;
mod json;
mod metadata;
mod notation;
mod options;
mod parts;
mod pipe;
mod read_ahead;
mod reader;
mod reading;
mod resolve;
mod sample;
mod select;
mod single;
mod source;
#[cfg(test)]
mod tests;
mod text;
mod tree;
mod values;
mod xml;

use messages::{error, words};

pub use archive::Archive;
pub use builtin::{BUILTINS, Builtin};
pub use collector::Damage;
pub use degenerate::Degenerate;
pub use digest::Contents;
pub use metadata::{Fields, Metadata, StatedCount};
pub use options::{BATCH, ReadOptions};
pub use reader::{Reader, kinds};
pub use resolve::{Subfolders, check_stdin_once, pool, resolve, resolve_with};
pub use select::{Batch, Id, Selection, Selector, Shard};
pub use single::{Offer, OfferReader, puzzle_of_text};
pub use source::{Origin, Source};
pub use text::PrintedGrids;
