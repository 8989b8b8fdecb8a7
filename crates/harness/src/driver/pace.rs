//! How fast a dataset is going, and so how many puzzles the next job should have.

use std::time::Duration;

/// In solving time: long enough for turns of a fair length, short enough to lose little in a crash.
const JOB_TIME: Duration = Duration::from_millis(200);
/// Jobs shorter than this are not split to keep the threads even.
const SHORT_JOB: Duration = Duration::from_millis(10);
const FIRST_JOB: usize = 32;
const MAX_GROWTH: usize = 8;

/// What this thread has seen of the dataset that it is on. It goes by solving time alone: if fixed
/// costs or repeated work counted, shorter jobs would look slower still, and shrink without end.
#[derive(Default)]
pub struct Pace {
    dataset: Option<usize>,
    longest_job: usize,
    time_per_puzzle: Duration,
}

impl Pace {
    pub fn add_job(&mut self, dataset: usize, length: usize, solving: Duration) {
        let longest_job =
            if self.dataset == Some(dataset) { self.longest_job.max(length) } else { length };
        *self =
            Self { dataset: Some(dataset), longest_job, time_per_puzzle: solving / length as u32 };
    }

    /// `even_share` is what would keep the threads even.
    pub fn job_length(&self, dataset: usize, even_share: usize) -> usize {
        if self.dataset != Some(dataset) {
            return FIRST_JOB.min(even_share);
        }
        let time_per_puzzle = self.time_per_puzzle.max(Duration::from_nanos(1));
        let within = |time: Duration| time.div_duration_f64(time_per_puzzle) as usize;
        within(JOB_TIME).min(even_share.max(within(SHORT_JOB))).min(self.longest_job * MAX_GROWTH)
    }
}
