//! How to read a dataset.

use solver::Stop;
use solver::grid::{BoxShape, Kind, PartSet, Symbols};

/// The most puzzles in a batch: enough to keep SIMD lanes busy, few enough to stay in cache.
pub const BATCH: usize = 4096;

#[derive(Clone, Default)]
pub struct ReadOptions {
    pub column: Option<String>,
    /// Columns or keys that hold answers to be scored. They are kept as text, and never taken for the puzzle.
    pub answers: Vec<String>,
    /// Columns or keys that hold no constraint, whatever they seem to.
    pub ignored: Vec<String>,
    /// These two are for the datasets whose side they fit.
    pub boxes: Option<BoxShape>,
    pub symbols: Option<Symbols>,
    /// Named parts that every puzzle gets.
    pub constraints: PartSet,
    /// The only kind to expect, where a dataset's first file has fixed it.
    pub kind: Option<Kind>,
    pub skip_bad: bool,
    pub take: Option<u64>,
    /// Hand puzzles on as soon as a pipe pauses, even if their stated answers are yet to come.
    pub promptly: bool,
    /// Without this, puzzles are only counted, which is a little faster.
    pub digest: bool,
    /// Keep each puzzle's line and fields, which is slower.
    pub keeps_rows: bool,
    pub stop: Stop,
}
