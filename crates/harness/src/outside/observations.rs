//! What is learned about an outside solver apart from its answers. All of its processes share one.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use super::process::ProcessError;

#[derive(Clone, Default)]
pub struct Observations {
    /// The least seen.
    pub startup: Option<Duration>,
    pub peak_memory_bytes: Option<u64>,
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
    RoundTrip,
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

    /// A fault of ours outranks any of the solver's.
    pub fn give_up(&self, error: ProcessError) {
        let given_up = &mut self.lock().given_up;
        if given_up.is_none() || matches!(error, ProcessError::Ours(_)) {
            *given_up = Some(error);
        }
    }
}
