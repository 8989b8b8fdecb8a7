//! One call of a program: input in, output out, and then it ends.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::Read;
use std::process::{ExitStatus, Stdio};
use std::time::{Duration, Instant};

use solver::Stop;

use super::process::{Printed, Process, ProcessError, Program, Streams};
use super::text::plain_text;
use super::usage::{ProcessTree, WaitMeter, peak_memory_of, waiting_in};
use crate::timing::Usage;

pub const INPUT: &str = "{input}";
pub const OUTPUT: &str = "{output}";
/// The whole input as an argument. The program is then started for each puzzle.
pub const PUZZLE: &str = "{puzzle}";
/// Output beyond this, and beyond so much for each byte of input, is a flood.
const MAX_OUTPUT: usize = 4 << 20;
const OUTPUT_PER_INPUT: usize = 100;
/// A start-up this long is worth avoiding.
const COSTLY_START: Duration = Duration::from_millis(20);

pub struct Call {
    /// From `{output}` if the command has it, and else from standard output.
    pub lines: Vec<String>,
    /// From its start to its exit.
    pub time: Duration,
    pub waited: Duration,
    pub peak_memory_bytes: Option<u64>,
    /// An error if it hung, flooded its output, or died of a signal.
    pub ending: Result<ExitStatus, ProcessError>,
    pub exit_summary: String,
    pub has_stderr: bool,
}

/// What a call takes when there is next to nothing to do.
#[derive(Clone, Copy, Default)]
pub struct Startup {
    pub time: Duration,
    /// How much that varies.
    pub spread: Duration,
}

impl Program {
    pub fn mentions(&self, placeholder: &str) -> bool {
        self.words.iter().any(|word| word.to_string_lossy().contains(placeholder))
    }

    /// An error means that it could not be started. After `time_limit`, it ends in a time-out.
    pub fn call(
        &self,
        input: &[u8],
        time_limit: Duration,
        stop: &Stop,
    ) -> Result<Call, ProcessError> {
        let ours = |cause| match ProcessError::from(cause) {
            ProcessError::Broken(cause) => {
                ProcessError::Ours(format!("cannot write a temporary file: {cause}"))
            }
            other => other,
        };
        let folder = tempfile::Builder::new().prefix("dokubench-").tempdir().map_err(ours)?;
        let [input_file, output_file] = ["input", "output"].map(|name| folder.path().join(name));
        fs::write(&input_file, input).map_err(ours)?;
        let filled = |word: &OsString| {
            let word = word.to_string_lossy().replace(INPUT, &input_file.to_string_lossy());
            let word = word.replace(PUZZLE, &String::from_utf8_lossy(input.trim_ascii_end()));
            word.replace(OUTPUT, &output_file.to_string_lossy()).into()
        };
        let program = Self { words: self.words.iter().map(filled).collect(), ..self.clone() };
        // From a file, it need never wait for us to write.
        let stdin = if self.mentions(INPUT) || self.mentions(PUZZLE) {
            Stdio::null()
        } else {
            File::open(&input_file).map_err(ours)?.into()
        };

        let most = MAX_OUTPUT + OUTPUT_PER_INPUT * input.len();
        let mut process = program.start(Streams::Files(stdin, folder.path()))?;
        let mut call = follow(&mut process, time_limit, most, stop);
        if self.mentions(OUTPUT) {
            let mut bytes = Vec::new();
            match File::open(&output_file)
                .and_then(|file| file.take(most as u64).read_to_end(&mut bytes))
            {
                Err(cause) if cause.kind() != std::io::ErrorKind::NotFound => {
                    return Err(cause.into());
                }
                _ => call.lines = plain_text(&bytes).lines().map(str::to_owned).collect(),
            }
        }
        Ok(call)
    }
}

fn follow(process: &mut Process, time_limit: Duration, most_output: usize, stop: &Stop) -> Call {
    let (until, meter) = (process.started + time_limit, WaitMeter::start(ProcessTree::default()));
    let (mut lines, mut printed, mut sampled_memory) = (Vec::new(), 0, None);
    let mut next_sample = Instant::now() + Duration::from_micros(500);
    let mut ending = loop {
        match process.next_line(until.min(next_sample), stop) {
            Ok(Printed::Line(line)) => {
                printed += line.len() + size_of::<String>();
                lines.push(line);
            }
            Ok(Printed::End) if process.wait_for_exit(until, stop) => break Ok(()),
            Ok(_) => {}
            Err(error) => break Err(error),
        }
        let now = Instant::now();
        if printed > most_output {
            break Err(ProcessError::Broken(
                "it flooded its output with far more lines than puzzles".into(),
            ));
        } else if now >= until || stop.requested() {
            break Err(ProcessError::Timeout(time_limit));
        } else if now >= next_sample {
            sampled_memory = sampled_memory.max(process.tree().peak_memory());
            next_sample = Instant::now() + (now - process.started).min(Duration::from_secs(1));
        }
    };
    let (time, mut usage) = (process.started.elapsed(), meter.usage(&process.tree()));
    let (mut status, mut peak_memory_bytes, mut exit_summary) =
        (ExitStatus::default(), sampled_memory, String::new());
    if ending.is_ok()
        && let Some(exit) = process.exit()
    {
        status = exit.status;
        usage =
            Usage { running: usage.running.max(exit.rusage.utime + exit.rusage.stime), ..usage };
        // The kernel's figure starts from our own peak, so it is the program's only if it is higher.
        let exact = Some(exit.rusage.maxrss).filter(|&bytes| Some(bytes) > peak_memory_of("self"));
        peak_memory_bytes = exact.or(sampled_memory);
        exit_summary = process.exit_summary();
        // An exit code may only mean "no solution", but a signal is a crash.
        if status.code().is_none() {
            ending = Err(ProcessError::Broken(format!("it ended{exit_summary}")));
        }
    }
    Call {
        lines,
        time,
        waited: waiting_in(time, usage),
        peak_memory_bytes,
        ending: ending.map(|()| status),
        exit_summary,
        has_stderr: process.has_stderr(),
    }
}

impl Startup {
    /// From a few calls with `input`. It is zero if the program does not end on that.
    pub fn measure(
        program: &Program,
        input: &[u8],
        time_limit: Duration,
        stop: &Stop,
    ) -> Result<Self, ProcessError> {
        let mut times = Vec::new();
        while times.len() < 3 || (times.len() < 7 && times[0] < COSTLY_START) {
            let call = program.call(input, time_limit, stop)?;
            if call.ending.is_err() {
                return Ok(Self::default());
            }
            times.push(call.time - call.waited);
        }
        times.sort();
        let (least, median) = (times[0], times[times.len() / 2]);
        // It must match what it is taken from: the least of several passes, or a single one.
        let (time, high) =
            if least < COSTLY_START { (least, median) } else { (median, times[times.len() - 1]) };
        Ok(Self { time, spread: (high - least).max(least / 200) })
    }

    pub fn is_costly(self) -> bool {
        self.time >= COSTLY_START
    }

    /// The call's time less the start-up. It is never less than can be told from none.
    pub fn taken_from(self, call: &Call) -> Duration {
        call.time.saturating_sub(self.time).max(self.spread + call.waited)
    }
}
