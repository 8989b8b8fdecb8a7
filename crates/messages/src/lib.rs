//! The error type and the wording that the other crates share.
//!
//! Only the `dokubench` crate promises to keep its API; this one may change in any release.

pub mod error;
pub mod words;
