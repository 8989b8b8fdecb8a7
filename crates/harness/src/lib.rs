//! Runs solvers on datasets, pairs their answers with times, checks them, and records a run.
//!
//! Only the `dokubench` crate promises to keep its API; this one may change in any release.

pub mod builds;
pub mod driver;
pub mod outside;
pub mod rules;
pub mod timing;
pub mod variant;
