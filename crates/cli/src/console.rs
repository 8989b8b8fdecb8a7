//! Standard output for results, standard error for notes, and Ctrl-C.

use std::io::{self, IsTerminal, Write};
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock};
use std::time::Duration;

use messages::error::{Error, Result};
use signal_hook::consts::{SIGINT, SIGTERM, SIGXFSZ};
use signal_hook::iterator::Signals;
use signal_hook::{flag, low_level};
use solver::Stop;

use super::Exit;

const TIME_TO_SAVE: Duration = Duration::from_secs(1);

static OUTPUT_CLOSED: AtomicBool = AtomicBool::new(false);
static INTERRUPTED: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);

/// Standard output. A closed pipe is an error too, but one that `main` keeps quiet about.
pub struct Output;

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let mut out = io::stdout().lock();
        out.write_all(bytes).and_then(|()| out.flush()).map(|()| bytes.len()).map_err(|cause| {
            OUTPUT_CLOSED.store(cause.kind() == io::ErrorKind::BrokenPipe, Ordering::SeqCst);
            io::Error::other(format!("cannot write to standard output: {cause}"))
        })
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

pub fn print(bytes: impl AsRef<[u8]>) -> Result<()> {
    Output.write_all(bytes.as_ref()).map_err(Error::new)
}

/// As `print`, for a command whose verdict must reach its exit code even if nobody reads the text.
pub fn print_result(text: &str) -> Result<()> {
    print(text).or_else(|error| {
        if OUTPUT_CLOSED.swap(false, Ordering::SeqCst) { Ok(()) } else { Err(error) }
    })
}

pub fn output_is_closed() -> bool {
    OUTPUT_CLOSED.load(Ordering::SeqCst)
}

fn has_colour() -> bool {
    io::stderr().is_terminal() && std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty())
}

/// A line on standard error, such as `note: ...`.
pub fn say(label: &str, text: &str) {
    let (on, off) = if has_colour() { ("\x1b[1m", "\x1b[0m") } else { ("", "") };
    // There is nowhere to report that standard error is closed.
    let _ = writeln!(io::stderr(), "{on}{label}:{off} {text}");
}

pub fn name_report(folder: &Path) {
    say("report", &folder.join("report.html").display().to_string());
}

/// Makes Ctrl-C and SIGTERM request a stop, so that finished work can be saved. A second Ctrl-C
/// ends the process.
pub fn stop_on_interrupt() -> Result<Stop> {
    let stop = Stop::default();
    for signal in [SIGINT, SIGTERM] {
        flag::register(signal, INTERRUPTED.clone())
            .and_then(|_| flag::register(signal, stop.flag.clone()))
            .map_err(Error::new)?;
    }
    let mut signals = Signals::new([SIGINT]).map_err(Error::new)?;
    let exit_on_second = move || {
        signals.forever().next();
        // `timeout` and its like send one interruption twice, and that must not lose the reports.
        std::thread::sleep(TIME_TO_SAVE);
        signals.forever().next();
        low_level::exit(Exit::Interrupted as i32)
    };
    std::thread::Builder::new().spawn(exit_on_second).map_err(Error::new)?;
    Ok(stop)
}

/// Makes a limit on the size of files show as a failed write, like a full disk.
pub fn survive_file_size_limit() -> Result<()> {
    flag::register(SIGXFSZ, Arc::default()).map(drop).map_err(Error::new)
}

/// For commands with nothing to save. Outside solvers die with the process.
pub fn exit_on_interrupt() -> Result<()> {
    [SIGINT, SIGTERM].into_iter().try_for_each(|signal| {
        flag::register_conditional_shutdown(signal, Exit::Interrupted as i32, Arc::new(true.into()))
            .map(drop)
            .map_err(Error::new)
    })
}

pub fn was_interrupted() -> bool {
    INTERRUPTED.load(Ordering::SeqCst)
}
