//! Mergeable histograms with exact totals, and confidence intervals.

mod distribution;
mod interval;

pub use distribution::{Distribution, Histogram};
pub use interval::{Estimate, jackknife};
