//! `dokubench worker`.

use std::fs::File;
use std::io::{self, BufReader, BufWriter};
use std::os::fd::AsFd;
use std::time::Duration;

use corpus::error::{Error, Result};
use harness::outside::serve;
use harness::variant::Variant;
use solver::Stop;
use solver::grid::{BoxShape, Kind};

use super::{Exit, flags};

/// Serve the worker protocol on standard input and output
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  dokubench run -v band -v 'old=worker:old/dokubench worker band'"
)]
pub struct Args {
    /// The solver, as [LABEL=]SPEC
    variant: String,
    /// How long an outside solver may take over one puzzle
    #[arg(long, value_name = "SECONDS", default_value = "10", value_parser = flags::milliseconds)]
    timeout: u64,
    /// The rows and columns of a box, for the puzzles whose side it fits
    #[arg(long = "box", value_name = "RxC")]
    boxes: Option<BoxShape>,
}

impl Args {
    pub fn run(self) -> Result<Exit> {
        let variant = Variant::parse(&self.variant)?;
        let (input, output) = take_standard_streams().map_err(Error::new)?;
        let library =
            variant.outside().map(|outside| outside.load_library()).transpose()?.flatten();
        let timeout = Duration::from_millis(self.timeout);
        if library.is_none() {
            variant.prepare(
                &[self.boxes.map_or(Kind::CLASSIC, Kind::Givens)],
                timeout,
                &Stop::default(),
            )?;
        }
        let mut runner = library.unwrap_or_else(|| variant.runner(timeout));
        match serve(
            runner.as_mut(),
            self.boxes,
            BufReader::new(input),
            BufWriter::with_capacity(1 << 16, output),
        ) {
            Err(cause) if cause.kind() != io::ErrorKind::BrokenPipe => Err(Error::new(cause)),
            _ => Ok(Exit::Done),
        }
    }
}

/// Keeps the protocol's streams to itself, so that a library that prints or reads cannot upset it.
fn take_standard_streams() -> io::Result<(File, File)> {
    let (input, output) =
        (io::stdin().as_fd().try_clone_to_owned()?, io::stdout().as_fd().try_clone_to_owned()?);
    rustix::stdio::dup2_stdin(File::open("/dev/null")?)?;
    rustix::stdio::dup2_stdout(io::stderr())?;
    Ok((input.into(), output.into()))
}
