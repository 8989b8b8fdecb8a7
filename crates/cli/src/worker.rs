//! `dokubench worker`.

use std::time::Duration;

use commands::worker::worker;
use harness::outside::WorkerRequest;
use messages::error::Result;
use solver::grid::BoxShape;

use super::config::Config;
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
}

impl Args {
    pub fn run(self) -> Result<Exit> {
        let request = WorkerRequest {
            functions: self.rules.over(&Config::default())?,
            ..WorkerRequest::new(self.variant, self.boxes)
        };
        worker(&request, Duration::from_millis(self.timeout)).map(|()| Exit::Done)
    }
}
