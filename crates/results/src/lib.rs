//! A run as data, what is worked out from it, and its files for other programs.
//!
//! Only the `dokubench` crate promises to keep its API; this one may change in any release.

pub mod analysis;
pub mod record;
pub mod scores;
pub mod stats;
pub mod tables;
pub mod trees;
