//! Moving puzzles from datasets through solvers to results. Everything flows one way:
//!
//! ```text
//! Feed ──jobs──▶ a Stage on each thread ──outputs, in order──▶ Sink
//! ```

mod feed;
mod pipeline;

pub use feed::{Event, Feed, Job, Stage, read_options};
pub use pipeline::{Sink, in_parallel};
