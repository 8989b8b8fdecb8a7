//! Pure functions of stored runs and samples: pay-offs, ablation, findings and verdicts.

mod ablation;
mod check;
mod duel;
mod factor;
mod findings;
#[cfg(test)]
mod tests;
mod verdict;
mod warnings;

pub use ablation::{Method, effects};
pub use check::compare_counts;
pub use duel::{DuelTimes, Retiming, SideTimes, Threshold};
pub use factor::{Contrast, Factor, Metric, Payoff, payoffs, time_interval};
pub use findings::{changes, findings};
pub use verdict::{Decision, Judgement, Ratio, Verdict};
pub use warnings::{faults, is_in_doubt, warnings};
