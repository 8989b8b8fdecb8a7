//! Pure functions of stored runs and samples: pay-offs, rankings, trends and verdicts.

mod ablation;
mod changes;
mod check;
mod duel;
mod factor;
mod groups;
mod leaderboard;
mod logic;
mod losses;
mod overheads;
mod payoff;
mod profile;
mod steps;
mod trend;
mod twins;
mod verdict;
mod warnings;
mod work;

pub use ablation::{Method, credits, faulty_switches};
pub use changes::{best_set, changes, gains_of_rules};
pub use check::compare_counts;
pub use duel::{DuelTimes, Retiming, SideTimes, Threshold};
pub use factor::{Bound, Contrast, Factor, Metric, mean_time, speed_up};
pub use groups::{Gap, groups_as_run};
pub use leaderboard::{Standing, leaderboard, leaderboard_against};
pub use logic::{Reach, logic};
pub use losses::{Losses, PuzzleTimes};
pub use overheads::overheads;
pub use payoff::{Change, Conclusion, Payoff};
pub use profile::{Profile, sampled_puzzles};
pub use steps::{gain_of_step, subject_of};
pub use trend::{History, Series};
pub use twins::{NearTwin, Twin, near_twins, twins};
pub use verdict::{Decision, FunctionCounts, Judgement, Measure, Ratio, Verdict};
pub use warnings::{all_faults, faults, is_in_doubt, warnings};
pub use work::{Work, change_in_speed};
