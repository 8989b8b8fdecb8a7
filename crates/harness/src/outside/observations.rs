//! What is learned about an outside solver apart from its answers. All of its processes share one.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use crate::process::ProcessError;

#[derive(Clone, Default)]
pub struct Observations {
    pub digest: Option<String>,
    /// The least seen.
    pub startup: Option<Duration>,
    pub peak_memory_bytes: Option<u64>,
    /// The longest mean time for a puzzle in any call of a program.
    pub pace: Option<Duration>,
    /// The first remark on each topic, for the user.
    pub remarks: Vec<(Topic, String)>,
    /// Why it is not worth starting again.
    pub given_up: Option<ProcessError>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Topic {
    Trial,
    Shell,
    Exit,
    Retry,
    OverLimit,
    Cores,
    SameBytes,
}

#[derive(Clone, Default)]
pub struct Log(Arc<Mutex<Observations>>);

impl Log {
    pub fn lock(&self) -> MutexGuard<'_, Observations> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn remark(&self, topic: Topic, text: String) {
        let remarks = &mut self.lock().remarks;
        if remarks.iter().all(|&(known, _)| known != topic) {
            remarks.push((topic, text));
        }
    }

    pub fn started_in(&self, time: Duration) {
        let startup = &mut self.lock().startup;
        *startup = Some(startup.map_or(time, |least| least.min(time)));
    }

    pub fn used_memory(&self, bytes: Option<u64>) {
        let peak = &mut self.lock().peak_memory_bytes;
        *peak = bytes.max(*peak);
    }

    pub fn took(&self, time_for_a_puzzle: Duration) {
        let pace = &mut self.lock().pace;
        *pace = Some(time_for_a_puzzle).max(*pace);
    }

    /// Its threads used `cpu` between them, while `time` went by.
    pub fn used_cores(&self, cpu: Duration, time: Duration) {
        // The kernel's account of a running thread can lag by a tick.
        const TICKS: Duration = Duration::from_millis(20);
        if cpu > time + time / 4 + TICKS {
            let remark = "it used several cores at once, and its time is wall time; it was not held to one core, as it would be in a duel or under `taskset -c 0`";
            self.remark(Topic::Cores, remark.to_owned());
        }
    }

    /// A fault of ours outranks any of the solver's.
    pub fn give_up(&self, error: ProcessError) {
        let given_up = &mut self.lock().given_up;
        if given_up.is_none() || matches!(error, ProcessError::Ours(_)) {
            *given_up = Some(error);
        }
    }
}
