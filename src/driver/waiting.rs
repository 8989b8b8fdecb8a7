//! How long a thread is kept from a core while it is being timed. Such waits end up in the times.

use std::time::{Duration, Instant};

use rustix::time::{ClockId, clock_gettime};

pub struct WaitClock {
    wall: Instant,
    cpu: Duration,
}

impl WaitClock {
    pub fn start() -> Self {
        Self { cpu: cpu_time(), wall: Instant::now() }
    }

    pub fn waited(&self) -> Duration {
        self.wall.elapsed().saturating_sub(cpu_time().saturating_sub(self.cpu))
    }
}

fn cpu_time() -> Duration {
    clock_gettime(ClockId::ThreadCPUTime).try_into().unwrap_or_default()
}
