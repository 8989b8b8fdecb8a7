//! One call of a program: input in, output out, and then it ends.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{Read, Seek};
use std::process::{ExitStatus, Stdio};
use std::time::{Duration, Instant};

use solver::Stop;

use crate::process::text::plain_text;
use crate::process::usage::{ProcessTree, WaitMeter, peak_memory_of, waiting_in};
use crate::process::{Printed, Process, ProcessError, Program, Streams};
use crate::timing::{RunReport, Usage};

pub const INPUT: &str = "{input}";
pub const OUTPUT: &str = "{output}";
/// The whole input as an argument. The program is then started for each puzzle.
pub const PUZZLE: &str = "{puzzle}";
/// Output beyond this, and beyond so much for each byte of input, is a flood.
const MAX_OUTPUT: usize = 4 << 20;
const OUTPUT_PER_INPUT: usize = 100;
/// A thread's account goes when it ends, so it is read at gaps of this part of the time so far.
const SAMPLING: u32 = 16;
const FIRST_SAMPLE: Duration = Duration::from_micros(500);
/// A start-up this long is measured less often, and is told from the solving by when the input is read.
const COSTLY_START: Duration = Duration::from_millis(20);

pub struct Call {
    /// From `{output}` if the command has it, and else from standard output.
    pub lines: Vec<String>,
    /// From its start to its exit, and from when it was first seen to have read its standard input.
    pub whole: Span,
    since_reading: Option<Span>,
    /// Of all its threads.
    pub cpu: Duration,
    pub peak_memory_bytes: Option<u64>,
    /// An error if it hung, flooded its output, or died of a signal.
    pub ending: Result<ExitStatus, ProcessError>,
    pub exit_summary: String,
    pub has_stderr: bool,
}

/// Some wall time, and the part of it that was waiting for a core.
#[derive(Clone, Copy)]
pub struct Span {
    pub time: Duration,
    pub waited: Duration,
}

/// What a call takes when there is next to nothing to do.
#[derive(Clone, Copy, Default)]
pub struct Startup {
    pub time: Duration,
    /// The part of it that follows the first reading, if the part before is long. That varies much
    /// from call to call, so each call is then timed from its own first reading.
    since_reading: Option<Duration>,
    /// How much the part that is subtracted varies.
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
        let reads_stdin = !self.mentions(INPUT) && !self.mentions(PUZZLE);
        let file = reads_stdin.then(|| File::open(&input_file)).transpose().map_err(ours)?;
        let stdin = match &file {
            Some(file) => file.try_clone().map_err(ours)?.into(),
            None => Stdio::null(),
        };

        let most = MAX_OUTPUT + OUTPUT_PER_INPUT * input.len();
        let mut process = program.start(Streams::Files(stdin, folder.path()))?;
        let mut call = follow(&mut process, file, time_limit, most, stop);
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

/// `unread` shares its position with the process's standard input.
fn follow(
    process: &mut Process,
    mut unread: Option<File>,
    time_limit: Duration,
    most_output: usize,
    stop: &Stop,
) -> Call {
    let (until, meter) = (process.started + time_limit, WaitMeter::start(ProcessTree::default()));
    let (mut lines, mut printed, mut sampled_memory) = (Vec::new(), 0, None);
    let (mut tree, mut next_sample) = (ProcessTree::default(), Instant::now() + FIRST_SAMPLE);
    let (mut reading, mut has_slept) = (None, false);
    let mut ending = loop {
        let is_read = |file: &mut File| file.stream_position().is_ok_and(|position| position > 0);
        if unread.take_if(is_read).is_some() {
            reading = Some((Instant::now(), WaitMeter::start(process.tree())));
        }
        let next_look = unread.as_ref().map_or(next_sample, |_| Instant::now() + FIRST_SAMPLE);
        match process.next_line(until.min(next_look), stop) {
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
            break Err(ProcessError::flood());
        } else if now >= until || stop.requested() {
            break Err(ProcessError::Timeout(time_limit));
        } else if now >= next_sample {
            tree.update(process.tree());
            sampled_memory = sampled_memory.max(tree.peak_memory());
            // One process may hand over to another between two readings, so it takes two looks.
            has_slept =
                has_slept || !(tree.is_busy() || process.tree().is_busy() || process.has_exited());
            next_sample = Instant::now() + FIRST_SAMPLE + (now - process.started) / SAMPLING;
        }
    };
    let end = Instant::now();
    tree.update(process.tree());
    let since =
        |start: Instant, meter: &WaitMeter| (end - start, meter.usage(&tree), meter.cpu(&tree));
    let whole = since(process.started, &meter);
    let since_reading = reading.map(|(start, meter)| since(start, &meter));
    let (cpu, mut unseen) = (meter.cpu(&tree), Duration::ZERO);
    let (mut status, mut peak_memory_bytes, mut exit_summary) =
        (ExitStatus::default(), sampled_memory, String::new());
    if ending.is_ok()
        && let Some(exit) = process.exit()
    {
        status = exit.status;
        // What no sample saw was done by brief children, or at the very end.
        unseen = (exit.rusage.utime + exit.rusage.stime).saturating_sub(cpu);
        // The kernel's figure starts from our own peak, so it is the program's only if it is higher.
        let exact = Some(exit.rusage.maxrss).filter(|&bytes| Some(bytes) > peak_memory_of("self"));
        peak_memory_bytes = exact.or(sampled_memory);
        exit_summary = process.exit_summary();
        // An exit code may only mean "no solution", but a signal is a crash.
        if status.code().is_none() {
            ending = Err(ProcessError::Broken(format!("it ended{exit_summary}")));
        }
    }
    // A child's account of its waits goes when it is reaped. But all that is neither work nor sleep is waiting.
    let is_all_work_or_wait =
        ending.is_ok() && !has_slept && (tree.threads() > 1 || unseen > FIRST_SAMPLE);
    let span = |(time, usage, cpu): (Duration, Usage, Duration)| {
        let counted = waiting_in(time, Usage { running: usage.running + unseen, ..usage });
        let idle = time.saturating_sub(cpu + unseen);
        Span { time, waited: if is_all_work_or_wait { counted.max(idle) } else { counted } }
    };
    Call {
        lines,
        whole: span(whole),
        since_reading: since_reading.map(span),
        cpu: cpu + unseen,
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
        let (mut wholes, mut ends) = (Vec::new(), Vec::new());
        while wholes.len() < 3 || (wholes.len() < 7 && wholes[0] < COSTLY_START) {
            let call = program.call(input, time_limit, stop)?;
            if call.ending.is_err() {
                return Ok(Self::default());
            }
            wholes.push(call.whole.time - call.whole.waited);
            ends.extend(call.since_reading.map(|span| span.time - span.waited));
        }
        let (time, spread) = median_and_spread(&mut wholes);
        let end = (ends.len() == wholes.len()).then(|| median_and_spread(&mut ends));
        let (since_reading, end_spread) =
            end.filter(|&(end, _)| end + COSTLY_START <= time).unzip();
        Ok(Self { time, since_reading, spread: end_spread.unwrap_or(spread) })
    }

    /// The call's time less the start-up, which is never less than can be told from none. The rest of
    /// what it shows goes into `report`.
    pub fn taken_from(self, call: &Call, report: &mut RunReport) -> Duration {
        let (span, startup) =
            call.since_reading.zip(self.since_reading).unwrap_or((call.whole, self.time));
        report.suspected_wait += span.waited;
        report.process_time += call.whole.time - call.whole.waited;
        report.uncertainty += self.spread;
        span.time.saturating_sub(startup).max(self.spread + span.waited)
    }
}

fn median_and_spread(times: &mut [Duration]) -> (Duration, Duration) {
    times.sort();
    let (least, median) = (times[0], times[times.len() / 2]);
    (median, (median - least).max(least / 200))
}
