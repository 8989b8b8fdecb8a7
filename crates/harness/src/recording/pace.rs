//! How fast a dataset is going, and so how many puzzles a job should have, and how many threads may share them.

use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use crate::flow::Job;

/// In solving time: long enough for turns of a fair length, short enough to lose little in a crash.
const JOB_TIME: Duration = Duration::from_secs(2);
/// Jobs shorter than this are not split to keep the threads even.
const SHORT_JOB: Duration = Duration::from_millis(100);
const FIRST_JOB: usize = 32;
const MAX_GROWTH: usize = 64;
/// A solver that warms up or pauses shows its true time only over a stretch of work this long.
const LEAST_SHARE: Duration = Duration::from_secs(10);
/// Until then, a solver that is warming up makes a dataset look longer than it is.
const WARMING_UP: Duration = Duration::from_secs(2);

/// What one thread has seen of a dataset. It goes by solving time alone: if fixed costs or repeated
/// work counted, shorter jobs would look slower still, and shrink without end.
#[derive(Default)]
pub struct Pace {
    longest_job: usize,
    time_per_puzzle: Duration,
}

impl Pace {
    pub fn add_job(&mut self, length: usize, solving: Duration) {
        self.longest_job = self.longest_job.max(length);
        self.time_per_puzzle = solving / length as u32;
    }

    pub fn is_known(&self) -> bool {
        self.longest_job > 0
    }

    /// `even_share` is what would keep the threads even.
    pub fn job_length(&self, even_share: usize) -> usize {
        if !self.is_known() {
            return FIRST_JOB.min(even_share);
        }
        let time_per_puzzle = self.time_per_puzzle.max(Duration::from_nanos(1));
        let within = |time: Duration| time.div_duration_f64(time_per_puzzle) as usize;
        within(JOB_TIME).min(even_share.max(within(SHORT_JOB))).min(self.longest_job * MAX_GROWTH)
    }
}

/// The threads that work on the latest dataset, in a run with a solver that is not built in.
///
/// Each thread has its own instance of such a solver. Many brief instances would each be charged for
/// warming up, and might each end before their first pause. So only a long dataset is shared.
#[derive(Default)]
pub struct Sharing(Mutex<Option<Shared>>);

struct Shared {
    dataset: usize,
    began: Instant,
    first: u64,
    threads: u32,
}

impl Sharing {
    /// Whether one more thread may work on the dataset, of which `rest` is the next part.
    pub fn admits(&self, rest: &Job) -> bool {
        let mut latest = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let Some(shared) = latest.as_mut().filter(|shared| shared.dataset == rest.dataset) else {
            let (dataset, first) = (rest.dataset, rest.first());
            *latest = Some(Shared { dataset, began: Instant::now(), first, threads: 1 });
            return true;
        };
        let (spent, begun) = (shared.began.elapsed(), rest.first() - shared.first);
        let left = rest.expected.saturating_sub(rest.first()).max(rest.range.len() as u64);
        let expected = spent.as_secs_f64() * (begun + left) as f64 / begun.max(1) as f64;
        let admits = spent >= WARMING_UP
            && expected >= LEAST_SHARE.as_secs_f64() * f64::from(shared.threads + 1);
        shared.threads += u32::from(admits);
        admits
    }

    pub fn threads(&self) -> usize {
        let latest = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        latest.as_ref().map_or(1, |shared| shared.threads as usize)
    }
}
