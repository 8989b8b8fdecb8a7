//! Waiting for a moment when this core runs at its full speed.
//!
//! A busy twin hyperthread, which may be another tenant's, slows some solvers by half and others by a
//! fifth, in spells of up to a second or two. No clock shows it, but a fixed piece of work does.

use std::hint::black_box;
use std::time::{Duration, Instant};

use solver::Stop;

/// The core is calm if the probe takes at most this many times its best.
const TOLERANCE: f64 = 1.12;
/// After this long, the slower speed is taken to be the core's own.
const LONGEST_WAIT: Duration = Duration::from_millis(2000);
/// A very short run waits at most this many times as long as it has worked.
const WAIT_PER_WORK: u32 = 20;

pub struct Calm {
    best: Duration,
    started: Instant,
    waited: Duration,
}

/// How long the probe took.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Slowness(Duration);

impl Calm {
    pub fn new() -> Self {
        Self { best: probe(), started: Instant::now(), waited: Duration::ZERO }
    }

    /// Does `work` in a calm moment, if one comes, and says how slow the core was around it.
    pub fn around<T>(&mut self, stop: &Stop, work: impl FnOnce() -> T) -> (T, Slowness) {
        let before = self.wait(stop);
        let (result, after) = (work(), probe());
        self.best = self.best.min(after);
        (result, Slowness(before.max(after)))
    }

    pub fn was_calm(&self, Slowness(probed): Slowness) -> bool {
        probed <= self.best.mul_f64(TOLERANCE)
    }

    /// Beyond one longest wait, waiting adds at most an eighth to the thread's time.
    fn wait(&mut self, stop: &Stop) -> Duration {
        let worked = self.started.elapsed().saturating_sub(self.waited);
        let in_all = LONGEST_WAIT.min(worked * WAIT_PER_WORK) + worked / 8;
        let allowed = in_all.saturating_sub(self.waited);
        let (start, mut least) = (Instant::now(), probe());
        while !self.was_calm(Slowness(least)) && start.elapsed() < allowed && !stop.requested() {
            if start.elapsed() > LONGEST_WAIT {
                self.best = least;
            }
            least = least.min(probe());
        }
        self.best = self.best.min(least);
        self.waited += start.elapsed();
        least
    }
}

/// The median time of a few microseconds of work that keeps the core's execution units full.
fn probe() -> Duration {
    static BYTES: [u8; 8192] = [1; 8192];
    let mut times = [(); 5].map(|()| {
        let start = Instant::now();
        for _ in 0..8 {
            black_box(xxhash_rust::xxh3::xxh3_64(black_box(&BYTES)));
        }
        start.elapsed()
    });
    times.sort();
    times[2]
}
