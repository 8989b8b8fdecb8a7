//! A worker of our own that answers each line with a line.

use std::time::Instant;

use solver::Stop;

use super::worker::Worker;
use crate::process::{Printed, ProcessError};

pub struct Conversation(pub(super) Worker);

impl Conversation {
    /// After an error, the next question starts the worker again.
    pub fn ask(&mut self, line: &str, stop: &Stop) -> Result<String, String> {
        let Self(worker) = self;
        let mut process = worker
            .process
            .take()
            .map_or_else(|| worker.start(stop), Ok)
            .map_err(|cause| cause.to_string())?;
        process.send(format!("{line}\n").as_bytes());
        let cause = match process.next_line(Instant::now() + worker.timeout, stop) {
            Ok(Printed::Line(answer)) => {
                worker.process = Some(process);
                return Ok(answer);
            }
            Ok(Printed::End) => process.ended("ended"),
            Ok(Printed::Nothing) => ProcessError::Timeout(worker.timeout),
            Err(cause) => cause,
        };
        Err(cause.to_string())
    }
}
