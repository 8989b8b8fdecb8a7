//! A worker of our own that answers each line with a line.

use std::time::Instant;

use solver::Stop;

use super::worker::Worker;
use crate::process::{Printed, ProcessError};

impl Worker {
    /// After an error, the next question starts the worker again.
    pub fn ask(&mut self, line: &str, stop: &Stop) -> Result<String, ProcessError> {
        let mut process = self.process.take().map_or_else(|| self.start(stop), Ok)?;
        process.send(format!("{line}\n").as_bytes());
        match process.next_line(Instant::now() + self.timeout, stop)? {
            Printed::Line(answer) => {
                self.process = Some(process);
                Ok(answer)
            }
            Printed::End => Err(process.ended("ended")),
            Printed::Nothing => Err(ProcessError::Timeout(self.timeout)),
        }
    }
}
