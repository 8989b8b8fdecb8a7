//! Measuring a plan into the record of a run. A `RunStage` on each thread measures, checks and summarises
//! jobs, and one `Recorder` adds them up and saves them.

mod blocks;
mod checkpoint;
mod grouping;
mod pace;
mod plan;
mod recorder;
mod resume;
mod run_stage;
mod session;
mod summarise;

pub use grouping::Grouping;
pub use plan::Plan;
pub use resume::{check_unchanged, resumed};
pub use session::Session;
