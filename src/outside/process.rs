//! A child process that can neither block us, flood us nor outlive us.
//!
//! It runs in a process group with a watchdog, which kills the group when its pipe from us closes.
//! That happens however we end, `kill -9` included.

use std::ffi::OsString;
use std::io::{self, Read, Write};
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::io::ioctl_fionbio;
use rustix::process::{
    Pid, Signal, WaitId, WaitIdOptions, kill_process, kill_process_group, waitid,
};

use super::usage::Threads;
use crate::solver::Stop;
use crate::words::excerpt;

const LONGEST_LINE: usize = 64 << 10;
const STDERR_KEPT: usize = 1024;

#[derive(Clone)]
pub struct Program {
    pub words: Vec<OsString>,
    pub directory: Option<PathBuf>,
}

pub struct Process {
    child: Child,
    watchdog: Child,
    pub started: Instant,
    /// Output that has been read, from `taken` on.
    output: Vec<u8>,
    taken: usize,
    output_closed: bool,
    input: Vec<u8>,
    close_after_input: bool,
    stderr_tail: Vec<u8>,
}

/// Why a process gave no answer.
#[derive(Clone, Debug, thiserror::Error)]
pub enum ProcessError {
    #[error("it gave no answer within the timeout of {} s", .0.as_secs_f64())]
    Timeout(Duration),
    #[error("{0}")]
    Broken(String),
}

impl From<io::Error> for ProcessError {
    fn from(cause: io::Error) -> Self {
        Self::Broken(cause.to_string())
    }
}

impl Program {
    pub fn start(&self) -> Result<Process, ProcessError> {
        let mut watchdog = Command::new("/bin/sh")
            .args(["-c", "trap '' HUP INT TERM; read _; kill -s KILL 0"])
            .process_group(0)
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()?;
        let mut command = Command::new(&self.words[0]);
        command.args(&self.words[1..]).process_group(watchdog.id() as i32);
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        if let Some(directory) = &self.directory {
            command.current_dir(directory);
        }
        let started = Instant::now();
        let child = command.spawn().inspect_err(|_| drop(watchdog.wait()))?;
        let (output, input, stderr_tail) = Default::default();
        let process = Process {
            child,
            watchdog,
            started,
            output,
            taken: 0,
            output_closed: false,
            input,
            close_after_input: false,
            stderr_tail,
        };
        process
            .child
            .stdin
            .iter()
            .try_for_each(|stdin| ioctl_fionbio(stdin, true))
            .map_err(io::Error::from)?;
        Ok(process)
    }
}

impl Process {
    /// Queues input, which is written while we wait for lines. So neither side can block the other.
    pub fn send(&mut self, bytes: Vec<u8>, then_close: bool) {
        (self.input, self.close_after_input) = (bytes, then_close);
    }

    /// The next line of output, or `None` at its end.
    pub fn next_line(
        &mut self,
        timeout: Duration,
        stop: &Stop,
    ) -> Result<Option<String>, ProcessError> {
        let waiting_since = Instant::now();
        loop {
            let unread = &self.output[self.taken..];
            let last_line = (self.output_closed && !unread.is_empty()).then(|| unread.len() - 1);
            if let Some(end) = memchr::memchr(b'\n', unread).or(last_line) {
                self.taken += end + 1;
                return Ok(Some(
                    String::from_utf8_lossy(unread[..=end].trim_ascii_end()).into_owned(),
                ));
            }
            if unread.len() > LONGEST_LINE {
                return Err(ProcessError::Broken(
                    "it flooded its output with a line that does not end".into(),
                ));
            }
            if self.output_closed {
                return Ok(None);
            }
            if waiting_since.elapsed() > timeout || stop.requested() {
                return Err(ProcessError::Timeout(timeout));
            }
            self.output.drain(..std::mem::take(&mut self.taken));
            self.move_bytes()?;
        }
    }

    pub fn has_unread_output(&self) -> bool {
        self.taken < self.output.len()
    }

    /// Waits a moment for any of the three pipes, and serves those that are ready.
    fn move_bytes(&mut self) -> io::Result<()> {
        if let Some(stdin) = self.child.stdin.as_mut().filter(|_| !self.input.is_empty()) {
            match stdin.write(&self.input) {
                Ok(written) => drop(self.input.drain(..written)),
                Err(cause) if cause.kind() == io::ErrorKind::WouldBlock => {}
                // It stopped reading. Its output and its exit will tell the rest.
                Err(_) => self.input.clear(),
            }
        }
        self.child.stdin.take_if(|_| self.input.is_empty() && self.close_after_input);
        let has_exited = self.has_exited();

        let Child { stdin, stdout: Some(stdout), stderr, .. } = &mut self.child else {
            return Ok(());
        };
        let mut pipes = vec![PollFd::new(stdout, PollFlags::IN)];
        pipes.extend(stderr.as_ref().map(|stderr| PollFd::new(stderr, PollFlags::IN)));
        pipes.extend(
            stdin
                .as_ref()
                .filter(|_| !self.input.is_empty())
                .map(|pipe| PollFd::new(pipe, PollFlags::OUT)),
        );
        // An interrupted wait is as good as a short one.
        let _ = poll(
            &mut pipes,
            Some(&Timespec { tv_sec: 0, tv_nsec: if has_exited { 0 } else { 20_000_000 } }),
        );
        let is_ready = |at: usize| pipes.get(at).is_some_and(|pipe| !pipe.revents().is_empty());
        let (has_output, has_stderr) = (is_ready(0), is_ready(1));

        let mut buffer = [0; 16 << 10];
        if let Some(pipe) = stderr.as_mut().filter(|_| has_stderr) {
            match pipe.read(&mut buffer)? {
                0 => *stderr = None,
                length => self.stderr_tail.extend(&buffer[..length]),
            }
            self.stderr_tail.drain(..self.stderr_tail.len().saturating_sub(STDERR_KEPT));
        }
        let length = if has_output { stdout.read(&mut buffer)? } else { 0 };
        self.output.extend(&buffer[..length]);
        // A child of its own may hold the pipe open after it has gone.
        self.output_closed = length == 0 && (has_output || has_exited);
        Ok(())
    }

    /// It leaves the process unreaped, so that its usage can still be read.
    fn has_exited(&self) -> bool {
        let options = WaitIdOptions::EXITED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT;
        !matches!(waitid(WaitId::Pid(Pid::from_child(&self.child)), options), Ok(None))
    }

    pub fn threads(&self) -> Threads {
        Threads::of(self.child.id())
    }

    /// How it exited, given that its output has ended. `None` if it is still running.
    pub fn exit_status(&mut self) -> Option<ExitStatus> {
        let since = Instant::now();
        while since.elapsed() < Duration::from_millis(200) {
            if let Ok(Some(status)) = self.child.try_wait() {
                return Some(status);
            }
            std::thread::sleep(Duration::from_micros(200));
        }
        None
    }

    /// Says that it `did` something wrong, with its exit and its last words.
    pub fn ended(&mut self, did: &str) -> ProcessError {
        let status = self.exit_status().map(|status| format!(" ({status})")).unwrap_or_default();
        let _ = self.move_bytes();
        let stderr = String::from_utf8_lossy(&self.stderr_tail);
        let last_words =
            stderr.trim().lines().last().map(|line| format!(", saying: {}", excerpt(line)));
        ProcessError::Broken(format!("it {did}{status}{}", last_words.unwrap_or_default()))
    }

    /// Freezes it between batches, so that it cannot disturb other timings. The watchdog runs on.
    pub fn pause(&self) {
        let watchdog = Pid::from_child(&self.watchdog);
        let _ =
            kill_process_group(watchdog, Signal::STOP).and(kill_process(watchdog, Signal::CONT));
    }

    pub fn resume(&self) {
        let _ = kill_process_group(Pid::from_child(&self.watchdog), Signal::CONT);
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let _ = kill_process_group(Pid::from_child(&self.watchdog), Signal::KILL);
        // It may have left the group.
        let _ = self.child.kill();
        let _ = (self.child.wait(), self.watchdog.wait());
    }
}
