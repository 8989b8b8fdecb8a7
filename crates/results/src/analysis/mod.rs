//! Pure functions of stored runs and samples: pay-offs, rankings, trends and verdicts.

mod ablation;
mod changes;
mod check;
mod duel;
mod factor;
mod groups;
mod leaderboard;
mod profile;
mod trend;
mod twins;
mod verdict;
mod warnings;

pub use ablation::{Method, credits, faulty_switches};
pub use changes::{Change, Conclusion, Payoff, best_set, changes, subject_of};
pub use check::compare_counts;
pub use duel::{DuelTimes, Retiming, SideTimes, Threshold};
pub use factor::{Bound, Contrast, Factor, Metric, mean_time, time_interval};
pub use groups::groups_as_run;
pub use leaderboard::{Standing, leaderboard, leaderboard_against};
pub use profile::{Profile, sampled_puzzles};
pub use trend::{History, Series};
pub use twins::{NearTwin, Twin, near_twins, twins};
pub use verdict::{Decision, Judgement, Ratio, Verdict};
pub use warnings::{all_faults, faults, is_in_doubt, warnings};
