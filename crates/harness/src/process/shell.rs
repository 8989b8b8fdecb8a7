//! A shell command that cannot outlive us.

use std::collections::VecDeque;
use std::path::Path;
use std::time::{Duration, Instant};

use messages::words::printable;
use solver::Stop;

use super::{Printed, Program, Streams};

const LINES_KEPT: usize = 60;

/// An error says how the command ended, and has the end of what it printed.
pub fn run_in_shell(command: &str, directory: &Path, stop: &Stop) -> Result<(), String> {
    let script = format!("exec </dev/null 2>&1\n{command}");
    let program = Program {
        words: vec!["/bin/sh".into(), "-c".into(), script.into()],
        directory: Some(directory.to_owned()),
        variable: None,
    };
    let mut process =
        program.start(Streams::Pipes).map_err(|cause| format!("could not start: {cause}"))?;
    let (mut lines, never) = (VecDeque::new(), Instant::now() + Duration::from_secs(1 << 30));
    while let Printed::Line(line) =
        process.next_line(never, stop).map_err(|cause| format!("failed: {cause}"))?
    {
        lines.drain(..lines.len().saturating_sub(LINES_KEPT - 1));
        lines.push_back(format!("\n  {}", printable(&line.replace('\t', "    "))));
    }
    process.wait_for_exit(never, stop);
    match process.exit_status() {
        Some(status) if status.success() => Ok(()),
        Some(status) => Err(format!(
            "failed ({status}){}{}",
            if lines.is_empty() { "" } else { ":" },
            String::from_iter(lines)
        )),
        None => Err("was interrupted".to_owned()),
    }
}
