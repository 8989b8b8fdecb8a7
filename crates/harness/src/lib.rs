//! Runs solvers on datasets, pairs their answers with times, checks them, and records a run.
//!
//! Only the `dokubench` crate promises to keep its API; this one may change in any release.

pub mod bench;
pub mod builds;
pub mod checking;
pub mod files;
pub mod flow;
pub mod machine;
pub mod observer;
pub mod outside;
mod process;
pub mod recording;
pub mod timing;
pub mod variant;
