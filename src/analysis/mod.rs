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
pub use duel::Rule;
pub use factor::{Contrast, Factor, Metric, Payoff, payoffs};
pub use findings::{changes, findings};
pub use verdict::{Judgement, Outcome, Verdict};
pub use warnings::{faults, warnings};
