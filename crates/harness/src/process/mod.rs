//! A child process that can neither block us, flood us nor outlive us.
//!
//! It runs in a process group with a watchdog, which kills the group when its pipe from us closes.
//! That happens however we end, `kill -9` included.

mod shell;
mod terminal;
pub mod text;
pub mod usage;

use std::ffi::OsString;
use std::fmt;
use std::fs::File;
use std::io::{self, Read, Write};
use std::os::fd::OwnedFd;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};

use messages::words::{excerpt, printable};
use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::io::{Errno, ioctl_fionbio};
use rustix::process::{
    Pid, Signal, WaitId, WaitIdOptions, kill_process, kill_process_group, waitid,
};
use solver::Stop;
use wait4::{ResUse, Wait4};

pub use shell::run_in_shell;
use text::{cause_in, plain_text};
use usage::ProcessTree;

const LONGEST_LINE: usize = 1 << 20;
/// A stack trace of Java can follow its cause for 1,024 lines.
const STDERR_KEPT: usize = 1 << 16;
const LONGEST_POLL: Duration = Duration::from_millis(20);
/// It reads the child's id, and waits until we are gone. It then removes any temporary files, and
/// kills the child's descendants and its own group. Some, such as `timeout`, start a group of their own.
const WATCHDOG: &str = r#"
trap '' HUP INT TERM
end() {
    for list in /proc/"$1"/task/*/children; do
        children=
        read children <"$list"
        for each in $children; do end "$each"; done
    done
    kill -s KILL -- "-$1" "$1"
}
read child && read _
[ -z "$1" ] || rm -rf -- "$1"
[ -z "$child" ] || end "$child"
kill -s KILL 0"#;

#[derive(Clone, Default)]
pub struct Program {
    pub words: Vec<OsString>,
    pub directory: Option<PathBuf>,
    /// A variable of its environment, with its value.
    pub variable: Option<(&'static str, String)>,
}

pub enum Streams<'a> {
    Pipes,
    /// Input through a pipe, and output through a pseudo-terminal.
    Terminal,
    /// Input from a file, and output through a pipe. The folder holds its temporary files.
    Files(Stdio, &'a Path),
}

pub struct Process {
    child: Child,
    watchdog: Child,
    stdout: File,
    pub started: Instant,
    /// Output that has been read, from `taken` on.
    output: Vec<u8>,
    taken: usize,
    output_closed: bool,
    input: Vec<u8>,
    stderr_tail: Vec<u8>,
    exit: Option<ResUse>,
}

pub enum Printed {
    Line(String),
    End,
    /// Nothing came in time, or a stop was requested.
    Nothing,
}

/// Why a process gave no answer.
#[derive(Clone, Debug)]
pub enum ProcessError {
    Timeout(Duration),
    Broken(String),
    /// We ran out of something. It is no fault of the solver.
    Ours(String),
}

impl fmt::Display for ProcessError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Timeout(time) => {
                write!(f, "it gave no answer within the timeout of {} s", time.as_secs_f64())
            }
            Self::Broken(cause) | Self::Ours(cause) => f.write_str(cause),
        }
    }
}

impl ProcessError {
    pub fn flood() -> Self {
        Self::Broken("it flooded its output with far more lines than puzzles".into())
    }

    /// A time-out is reported as that of one puzzle, however long the call was given.
    pub fn with_timeout(self, timeout: Duration) -> Self {
        if matches!(self, Self::Timeout(_)) { Self::Timeout(timeout) } else { self }
    }
}

impl From<io::Error> for ProcessError {
    fn from(cause: io::Error) -> Self {
        match Errno::from_io_error(&cause) {
            Some(Errno::MFILE | Errno::NFILE) => Self::Ours(format!(
                "dokubench ran out of file descriptors ({cause}); raise `ulimit -n`, or lower -j"
            )),
            Some(Errno::AGAIN | Errno::NOMEM) => {
                Self::Ours(format!("dokubench cannot start more processes ({cause}); lower -j"))
            }
            _ => Self::Broken(cause.to_string()),
        }
    }
}

impl Program {
    /// As it would be typed.
    pub fn shown(&self) -> String {
        printable(&shell_words::join(self.words.iter().map(|word| word.to_string_lossy())))
    }

    pub fn start(&self, streams: Streams) -> Result<Process, ProcessError> {
        let (stdout, theirs) = match streams {
            Streams::Terminal => terminal::open()?,
            _ => io::pipe().map(|(ours, theirs)| {
                (File::from(OwnedFd::from(ours)), File::from(OwnedFd::from(theirs)))
            })?,
        };
        let mut command = Command::new(&self.words[0]);
        command
            .args(&self.words[1..])
            .envs(self.variable.clone())
            .stdout(theirs)
            .stderr(Stdio::piped());
        if let Some(directory) = &self.directory {
            command.current_dir(directory);
        }
        if matches!(streams, Streams::Terminal) {
            command.env("TERM", "dumb").env("NO_COLOR", "1");
        }
        let (stdin, folder) = match streams {
            Streams::Files(stdin, folder) => (stdin, folder),
            Streams::Pipes | Streams::Terminal => (Stdio::piped(), Path::new("")),
        };
        let mut watchdog = Command::new("/bin/sh");
        watchdog.args(["-c", WATCHDOG, "watchdog"]).arg(folder).process_group(0);
        let mut watchdog =
            watchdog.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn()?;
        command.stdin(stdin).process_group(watchdog.id() as i32);

        let started = Instant::now();
        let child = command.spawn().inspect_err(|_| drop(watchdog.wait()))?;
        if let Some(pipe) = &mut watchdog.stdin {
            // If the watchdog is gone, dropping the process still ends it.
            let _ = pipe.write_all(format!("{}\n", child.id()).as_bytes());
        }
        let process = Process {
            child,
            watchdog,
            stdout,
            started,
            output: Vec::new(),
            taken: 0,
            output_closed: false,
            input: Vec::new(),
            stderr_tail: Vec::new(),
            exit: None,
        };
        if let Some(stdin) = &process.child.stdin {
            ioctl_fionbio(stdin, true).map_err(io::Error::from)?;
        }
        Ok(process)
    }
}

impl Process {
    /// Queues input, which is written while we wait for lines. So neither side can block the other.
    pub fn send(&mut self, bytes: &[u8]) {
        self.input.extend_from_slice(bytes);
    }

    pub fn next_line(&mut self, until: Instant, stop: &Stop) -> Result<Printed, ProcessError> {
        let mut is_late = false;
        loop {
            let unread = &self.output[self.taken..];
            let last_line = (self.output_closed && !unread.is_empty()).then(|| unread.len() - 1);
            if let Some(end) = memchr::memchr(b'\n', unread).or(last_line) {
                self.taken += end + 1;
                return Ok(Printed::Line(plain_text(unread[..=end].trim_ascii_end())));
            }
            if unread.len() > LONGEST_LINE {
                return Err(ProcessError::Broken(
                    "it flooded its output with a line that does not end".into(),
                ));
            }
            if self.output_closed {
                return Ok(Printed::End);
            }
            if is_late || stop.requested() {
                return Ok(Printed::Nothing);
            }
            // It gets one more look after the deadline, in case it was we who were held up.
            let left = until.saturating_duration_since(Instant::now());
            is_late = left.is_zero();
            self.output.drain(..std::mem::take(&mut self.taken));
            self.move_bytes(left.min(LONGEST_POLL))?;
        }
    }

    pub fn has_unread_output(&self) -> bool {
        self.taken < self.output.len()
    }

    /// Waits for any of the three streams, and serves those that are ready.
    fn move_bytes(&mut self, wait: Duration) -> io::Result<()> {
        let has_exited = self.has_exited();
        if let Some(stdin) = self.child.stdin.as_mut().filter(|_| !self.input.is_empty()) {
            match stdin.write(&self.input) {
                Ok(written) => drop(self.input.drain(..written)),
                Err(cause) if cause.kind() == io::ErrorKind::WouldBlock => {}
                // It stopped reading. Its output and its exit will tell the rest.
                Err(_) => self.input.clear(),
            }
        }
        let Child { stdin, stderr, .. } = &mut self.child;
        let mut streams = vec![PollFd::new(&self.stdout, PollFlags::IN)];
        streams.extend(stderr.as_ref().map(|stderr| PollFd::new(stderr, PollFlags::IN)));
        let waiting_input = stdin.as_ref().filter(|_| !self.input.is_empty());
        streams.extend(waiting_input.map(|stdin| PollFd::new(stdin, PollFlags::OUT)));
        let tv_nsec = if has_exited { 0 } else { wait.subsec_nanos().into() };
        // An interrupted wait is as good as a short one.
        let _ = poll(&mut streams, Some(&Timespec { tv_sec: 0, tv_nsec }));
        let is_ready =
            |at: usize| streams.get(at).is_some_and(|stream| !stream.revents().is_empty());
        let (has_output, has_stderr) = (is_ready(0), is_ready(1));

        let mut buffer = [0; 16 << 10];
        if let Some(pipe) = stderr.as_mut().filter(|_| has_stderr) {
            match pipe.read(&mut buffer)? {
                0 => *stderr = None,
                length => self.stderr_tail.extend(&buffer[..length]),
            }
            self.stderr_tail.drain(..self.stderr_tail.len().saturating_sub(STDERR_KEPT));
        }
        let length = match has_output.then(|| self.stdout.read(&mut buffer)) {
            // That is how a terminal says that its other end is closed.
            Some(Err(cause)) if Errno::from_io_error(&cause) == Some(Errno::IO) => 0,
            read => read.unwrap_or(Ok(0))?,
        };
        self.output.extend(&buffer[..length]);
        // A child of its own may hold the stream open after it has gone.
        self.output_closed = length == 0 && (has_output || has_exited);
        Ok(())
    }

    /// It leaves the process unreaped, so that its usage can still be read.
    pub fn has_exited(&self) -> bool {
        let options = WaitIdOptions::EXITED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT;
        self.exit.is_some()
            || !matches!(waitid(WaitId::Pid(Pid::from_child(&self.child)), options), Ok(None))
    }

    pub fn tree(&self) -> ProcessTree {
        ProcessTree::of(self.child.id())
    }

    /// Whether it exits by then.
    pub fn wait_for_exit(&mut self, until: Instant, stop: &Stop) -> bool {
        while !self.has_exited() && Instant::now() < until && !stop.requested() {
            // Standard error may still need reading.
            let _ = self.move_bytes(Duration::ZERO);
            self.output.clear();
            self.taken = 0;
            std::thread::sleep(Duration::from_micros(50));
        }
        self.has_exited()
    }

    /// How it exited and what it used, given that its output has ended. `None` if it still runs.
    pub fn exit(&mut self) -> Option<&ResUse> {
        self.reap(self.output_closed);
        self.exit.as_ref()
    }

    /// It gets a moment to exit. If it `is_ending`, it gets more of them while it works or lacks a core.
    fn reap(&mut self, is_ending: bool) {
        for _ in 0..10 {
            let soon = Instant::now() + Duration::from_millis(200);
            if self.exit.is_none() && self.wait_for_exit(soon, &Stop::default()) {
                self.exit = self.child.wait4().ok();
            }
            if self.exit.is_some() || !is_ending || !(self.tree().is_busy() || self.has_exited()) {
                break;
            }
        }
    }

    pub fn exit_status(&mut self) -> Option<ExitStatus> {
        self.exit().map(|exit| exit.status)
    }

    /// Its exit status and a line of its standard error, such as ` (exit status: 3), saying: out of luck`.
    pub fn exit_summary(&mut self) -> String {
        let status = self.exit_status().map(|status| format!(" ({status})")).unwrap_or_default();
        let _ = self.move_bytes(Duration::ZERO);
        let stderr = plain_text(&self.stderr_tail);
        // This error is our own worker's, and its end says what the library has instead.
        let quoted = |line: &str| match line.starts_with("error: cannot load ") {
            true => printable(line),
            false => excerpt(line),
        };
        let said = cause_in(&stderr).map(|line| format!(", saying: {}", quoted(line)));
        status + &said.unwrap_or_default()
    }

    /// Whether it has written to standard error.
    pub fn has_stderr(&self) -> bool {
        !self.stderr_tail.trim_ascii().is_empty()
    }

    /// Says that it `did` something wrong, and how it ended.
    pub fn ended(&mut self, did: &str) -> ProcessError {
        ProcessError::Broken(format!("it {did}{}", self.exit_summary()))
    }

    /// Ends its input, and gives it a moment to end by itself.
    pub fn close_input(&mut self) {
        self.resume();
        let _ = self.move_bytes(Duration::ZERO);
        self.child.stdin = None;
        self.reap(true);
    }

    /// Freezes it between turns, so that it cannot disturb other timings. The watchdog runs on.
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
        let watchdog = Pid::from_child(&self.watchdog);
        // Once the child is reaped, its id may be another's, and the watchdog must not use it.
        let _ = match self.exit {
            Some(_) => kill_process_group(watchdog, Signal::KILL),
            None => kill_process(watchdog, Signal::CONT),
        };
        // This closes its pipe.
        let _ = self.watchdog.wait();
        if self.exit.is_none() {
            let _ = self.child.kill().and(self.child.wait());
        }
    }
}
