//! Moving puzzles from datasets through solvers to results. Everything flows one way:
//!
//! ```text
//! Feed ──jobs──▶ a Stage on each thread ──outputs, in order──▶ Sink
//! ```
//!
//! | Command | Stage | Sink |
//! |---|---|---|
//! | `run`, `ablate`, `check` | `Bench` | `Recorder` |
//! | `solve`, `convert`, `rate`, `score` | their own | standard output |
//! | `duel` | a copy of the puzzles | a list |

mod adversary;
#[cfg(test)]
mod analysis_tests;
mod bench;
mod blocks;
mod checkpoint;
mod classes;
mod duel;
mod examiner;
mod feed;
mod fuzz;
mod generation;
mod grouping;
pub mod machine;
mod pace;
mod pipeline;
mod plan;
mod rate;
mod recorder;
mod referee;
mod resume;
mod score;
mod session;
mod solve;
mod store;
mod summarise;
mod tune;

pub use adversary::Adversary;
pub use checkpoint::RejectedCsv;
pub use classes::{Class, Classes, Classifier};
pub use duel::{Duel, DuelPuzzles};
pub use feed::{Event, Feed, Job, Stage, read_options};
pub use fuzz::{Failure, Fuzz};
pub use generation::{Generated, Generation};
pub use pipeline::{Sink, in_parallel};
pub use plan::Plan;
pub use rate::{Rater, Rating, Ratings, RatingsCsv};
pub use recorder::{Progress, ProgressDisplay};
pub use referee::Referee;
pub use resume::check_unchanged;
pub use score::{Judge, ScoredRows, Scorer};
pub use solve::{AnswerLines, Answerer};
pub use store::{Provenance, store, write_reports};
pub(crate) use summarise::rule_tallies;
pub use tune::{Jury, Space, Tuner};
