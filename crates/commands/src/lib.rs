//! Each command of dokubench, as one function from its options to its result. It tells an [`Observer`] how
//! it is going, and prints nothing. The command line, the Rust API and Python only translate.
//!
//! Only the `dokubench` crate promises to keep its API; this one may change in any release.

pub mod bisect;
pub mod check;
mod classes;
pub mod convert;
pub mod duel;
pub mod explain;
pub mod fuzz;
pub mod generate;
pub mod init;
pub mod merge;
pub mod rate;
pub mod report;
pub mod run;
pub mod score;
pub mod solve;
mod stream;
pub mod tune;
mod verdict_files;
pub mod worker;
mod workload;

pub use classes::{Classes, Classifier};

pub use harness::observer::{Label, Observer, Progress};
pub use stream::StreamOptions;
pub use verdict_files::VerdictFiles;
pub use workload::{CONFIG_FILE, Workload};
