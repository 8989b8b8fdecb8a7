//! `dokubench worker`.

use std::fs::File;
use std::io::{self, BufReader, BufWriter};
use std::os::fd::AsFd;
use std::time::Duration;

use corpus::error::{Error, Result};
use harness::outside::serve;
use harness::rules::serve_audits;
use solver::Stop;
use solver::grid::{BoxShape, Kind};

use super::own::RuleFlags;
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
    #[command(flatten)]
    rules: RuleFlags,
    /// Check the rules, in a protocol that only dokubench itself speaks
    #[arg(long, hide = true)]
    audit: bool,
}

impl Args {
    pub fn run(self) -> Result<Exit> {
        let variant = self.rules.alone()?.parse(&self.variant)?;
        let (input, output) = take_standard_streams().map_err(Error::new)?;
        let library = match (variant.extended(), variant.outside()) {
            (Some(extended), _) if self.audit => {
                return serve_audits(
                    extended,
                    self.boxes,
                    BufReader::new(input),
                    BufWriter::new(output),
                )
                .map(|()| Exit::Done);
            }
            (Some(extended), _) => Some(extended.runner_in_process()?),
            (_, Some(outside)) => outside.load_library()?,
            _ => None,
        };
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
