//! How fast a dataset is going, and so how many puzzles the next job should have.

use std::time::Duration;

/// Long enough for every variant to get a fair turn, short enough to lose little in a crash.
const JOB_TIME: Duration = Duration::from_millis(400);
/// Jobs shorter than this are not split to keep the threads level.
const SHORT_JOB: Duration = Duration::from_millis(20);
const FIRST_JOB: usize = 32;

/// What this thread has seen of the dataset that it is on.
#[derive(Default)]
pub struct Pace {
    dataset: Option<usize>,
    pub puzzles: u64,
    longest_job: usize,
    time_per_puzzle: Duration,
    /// By variant.
    pub timed_ns: Vec<u64>,
}

impl Pace {
    pub fn turn_to(&mut self, dataset: usize, variants: usize) {
        if self.dataset != Some(dataset) {
            *self = Self { dataset: Some(dataset), timed_ns: vec![0; variants], ..Self::default() };
        }
    }

    pub fn add_job(&mut self, length: usize, time: Duration) {
        self.puzzles += length as u64;
        self.time_per_puzzle = time / length as u32;
        self.longest_job = self.longest_job.max(length);
    }

    /// `level_share` is what would keep the threads level.
    pub fn job_length(&self, dataset: usize, level_share: usize) -> usize {
        if self.dataset != Some(dataset) {
            return FIRST_JOB.min(level_share);
        }
        let within = |time: Duration| time.div_duration_f64(self.time_per_puzzle) as usize;
        within(JOB_TIME).min(level_share.max(within(SHORT_JOB))).min(self.longest_job * 8)
    }
}
