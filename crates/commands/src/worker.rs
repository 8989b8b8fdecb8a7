//! `worker`: serving a variant on standard input and output.

use std::fs::File;
use std::io::{self, BufReader, BufWriter};
use std::os::fd::AsFd;
use std::time::Duration;

use harness::checking::serve_rule_checks;
use harness::machine::apply_simd_variable;
use harness::outside::{WorkerRequest, serve};
use harness::variant::{UserFunction, Variant};
use messages::error::{Error, Result};
use results::record::Settings;
use solver::Stop;
use solver::grid::Kind;

/// A search in this process is timed out by whoever started it.
const NEVER: Duration = Duration::MAX;

/// `timeout` is for one puzzle, if the variant is itself an outside solver.
pub fn worker(request: &WorkerRequest, timeout: Duration) -> Result<()> {
    let functions = request.functions.iter().map(|(role, text)| UserFunction::parse(text, *role));
    let variant = Variant::with_functions(&request.spec, &functions.collect::<Result<Vec<_>>>()?)?;
    let (input, output) = take_standard_streams().map_err(Error::new)?;
    let (input, output) = (BufReader::new(input), BufWriter::with_capacity(1 << 16, output));
    let boxes = request.boxes.as_deref().map(str::parse).transpose().map_err(Error::new)?;
    let loaded = match (variant.extended(), variant.outside()) {
        (Some(extended), _) if request.checks_rules => {
            return serve_rule_checks(extended, boxes, input, output);
        }
        (Some(extended), _) => Some(extended.runner_in_process(NEVER)?),
        (_, Some(outside)) => outside.load_library()?,
        _ => None,
    };
    let mut runner = match loaded {
        Some(runner) => runner,
        None => {
            let kind = boxes.map_or(Kind::CLASSIC, Kind::Givens);
            variant.prepare(&[kind], timeout, &Stop::default())?;
            variant.runner(if variant.is_built_in() { NEVER } else { timeout })
        }
    };
    match serve(runner.as_mut(), boxes, input, output) {
        Err(cause) if cause.kind() != io::ErrorKind::BrokenPipe => Err(Error::new(cause)),
        _ => Ok(()),
    }
}

/// If this process was started as a worker of its parent's, it serves and exits.
pub fn serve_if_asked() {
    let Some(request) = WorkerRequest::of_this_process() else { return };
    if let Err(error) =
        apply_simd_variable().and_then(|()| worker(&request, Settings::default().timeout()))
    {
        // The parent reads this, and reports it.
        eprintln!("error: {error}");
        std::process::exit(2);
    }
    std::process::exit(0)
}

/// Keeps the protocol's streams to itself, so that a library that prints or reads cannot upset it.
fn take_standard_streams() -> io::Result<(File, File)> {
    let (input, output) =
        (io::stdin().as_fd().try_clone_to_owned()?, io::stdout().as_fd().try_clone_to_owned()?);
    rustix::stdio::dup2_stdin(File::open("/dev/null")?)?;
    rustix::stdio::dup2_stdout(io::stderr())?;
    Ok((input.into(), output.into()))
}
