//! Mergeable histograms with exact totals, and confidence intervals.

mod distribution;
mod interval;
mod share;

pub use distribution::{Distribution, Histogram};
pub use interval::{Estimate, jackknife};
pub use share::Share;
