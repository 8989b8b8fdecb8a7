//! Running a plan: threads, clocks, checking answers, checkpoints and duels.

mod checkpoint;
mod duel;
mod feed;
mod judge;
mod measure;
mod pipeline;
mod plan;
mod resume;
mod run;
mod store;
mod summarise;
mod waiting;
mod workload;

pub use checkpoint::RejectedCsv;
pub use duel::{Duel, puzzles_for_duel};
pub use feed::Survey;
pub use judge::Judge;
pub use pipeline::{Pipeline, Stage};
pub use plan::{Plan, read_options};
pub use resume::check_unchanged;
pub use run::{Monitor, Progress, Sitting};
pub use store::{store, write_reports};
