//! Wall time, less the time that the thread was kept from a core.
//!
//! The kernel is asked only about work that was long enough to hold a wait, which keeps system calls
//! away from quick puzzles.

use std::fs::File;
use std::os::unix::fs::FileExt;
use std::time::{Duration, Instant};

/// Being put off a core costs far more than this.
pub const SHORTEST_WITH_WAIT: Duration = Duration::from_micros(50);
/// A wait under this is within the error of reading two clocks.
const SLIGHT: Duration = Duration::from_micros(10);

/// What counts as waiting for a core.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WaitClock {
    /// All time off the CPU. It is for code that never sleeps, and also sees a stopped process or VM.
    OffCore,
    /// Time in the run queue, so that a solver's own sleep still counts. Only Linux tells it.
    RunQueue,
}

pub struct Stopwatch {
    clock: WaitClock,
    origin: Instant,
    /// The clock's latest reading, and the last moment that is known to have no wait after that.
    reading: Duration,
    seen_until: Instant,
    waited: Duration,
}

impl Stopwatch {
    pub fn start(clock: WaitClock) -> Self {
        let (origin, zero) = (Instant::now(), Duration::ZERO);
        let mut watch = Self { clock, origin, reading: zero, seen_until: origin, waited: zero };
        watch.read_clock();
        watch
    }

    #[inline(always)]
    pub fn time<T>(&mut self, work: impl FnOnce() -> T) -> (T, Duration) {
        let mut start = Instant::now();
        if start - self.seen_until > SHORTEST_WITH_WAIT {
            // A wait between two pieces of work belongs to neither.
            self.read_clock();
            start = Instant::now();
        }
        let result = work();
        self.seen_until = Instant::now();
        let wall = self.seen_until - start;
        (result, if wall < SHORTEST_WITH_WAIT { wall } else { self.less_waiting(wall) })
    }

    /// All that has been left out of the times.
    pub fn waited(&self) -> Duration {
        self.waited
    }

    #[cold]
    fn less_waiting(&mut self, wall: Duration) -> Duration {
        let (end, before) = (self.seen_until, self.reading);
        let read_at = self.read_clock();
        let wait = self.reading.saturating_sub(before).saturating_sub(read_at - end);
        if wait < SLIGHT || wait >= wall {
            return wall;
        }
        self.waited += wait;
        wall - wait
    }

    /// Returns when the reading began. A system call invites a switch, so a slow one is made again.
    #[cold]
    fn read_clock(&mut self) -> Instant {
        let mut began = self.seen_until;
        for _ in 0..4 {
            began = Instant::now();
            self.reading = match self.clock {
                // The CPU clock has another origin, so a constant keeps the difference positive.
                WaitClock::OffCore => cpu_time().map_or(Duration::ZERO, |cpu| {
                    (began - self.origin + Duration::from_secs(1 << 40)).saturating_sub(cpu)
                }),
                WaitClock::RunQueue => {
                    Usage::of_this_thread().map_or(Duration::ZERO, |usage| usage.waiting)
                }
            };
            self.seen_until = Instant::now();
            if self.seen_until - began < SHORTEST_WITH_WAIT {
                break;
            }
        }
        began
    }
}

#[cfg(any(target_os = "linux", target_os = "macos", target_os = "freebsd"))]
pub(super) fn cpu_time() -> Option<Duration> {
    rustix::time::clock_gettime(rustix::time::ClockId::ThreadCPUTime).try_into().ok()
}

#[cfg(not(any(target_os = "linux", target_os = "macos", target_os = "freebsd")))]
pub(super) fn cpu_time() -> Option<Duration> {
    None
}

/// A thread's totals so far, from Linux's `schedstat`.
#[derive(Clone, Copy, Debug, Default)]
pub struct Usage {
    pub running: Duration,
    pub waiting: Duration,
}

impl Usage {
    pub fn parse(schedstat: &str) -> Option<Self> {
        let mut times = schedstat.split(' ').map(|field| field.parse().map(Duration::from_nanos));
        Some(Self { running: times.next()?.ok()?, waiting: times.next()?.ok()? })
    }

    pub fn since(self, before: Self) -> Self {
        Self {
            running: self.running.saturating_sub(before.running),
            waiting: self.waiting.saturating_sub(before.waiting),
        }
    }

    pub fn of_this_thread() -> Option<Self> {
        thread_local! {
            static SCHEDSTAT: Option<File> = File::open("/proc/thread-self/schedstat").ok();
        }
        let mut text = [0; 64];
        let length = SCHEDSTAT.with(|file| file.as_ref()?.read_at(&mut text, 0).ok())?;
        Self::parse(str::from_utf8(&text[..length]).ok()?)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A sleep is at least as long as asked, so these hold however busy the machine is.
    #[test]
    fn sleep_is_a_wait_only_for_code_that_never_sleeps() {
        let nap = Duration::from_millis(200);
        let timed = |clock| {
            let mut watch = Stopwatch::start(clock);
            std::thread::sleep(nap);
            let ((), time) = watch.time(|| {
                std::thread::sleep(nap);
                // A wait that seems to be all of the time is not believed, so some of it is work.
                let before = cpu_time();
                while cpu_time().zip(before).is_some_and(|(now, before)| now - before < nap / 100) {
                }
            });
            (time > nap / 2, watch.waited() > nap / 2)
        };
        assert!(timed(WaitClock::RunQueue).0);
        assert_eq!(timed(WaitClock::OffCore), (false, true));
    }
}
