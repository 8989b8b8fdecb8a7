//! `dokubench solve`.

use commands::solve::{Options, solve};
use messages::error::Result;

use super::Exit;
use super::config::Config;
use super::console::Output;
use super::flags::{SearchFlags, StreamFlags};
use super::own::OwnFlags;
use super::terminal::Terminal;

/// Print a line for each puzzle: its solution, `no solution` or `capped`
#[derive(clap::Args)]
#[command(after_help = "\
With no dataset it reads standard input.

Examples:
  dokubench solve < puzzles.txt
  dokubench solve puzzles.txt --count --max-solutions 1000")]
pub struct Args {
    #[command(flatten)]
    stream: StreamFlags,
    /// The solver [default: that of --solver, or else auto]
    #[arg(short, long, value_name = "[LABEL=]SPEC")]
    variant: Option<String>,
    /// Print PUZZLE:COUNT, and :SOLUTION after a count of 1
    #[arg(long)]
    count: bool,
    #[command(flatten)]
    own: OwnFlags,
    #[command(flatten)]
    search: SearchFlags,
}

impl Args {
    pub fn run(self, terminal: &Terminal) -> Result<Exit> {
        let (config, mut stream) = (&Config::default(), self.stream.options());
        stream.workload = self.search.over(config, stream.workload)?;
        let own = self.own.unvaried(config, terminal)?;
        let variant = match self.variant.as_deref() {
            None if own.is_given() => own.whole()?,
            text => own.parse(text.unwrap_or("auto"))?,
        };
        let solved = solve(&Options { stream, variant, count: self.count }, &mut Output, terminal)?;
        Ok(if solved.faults == 0 { Exit::Done } else { Exit::Failed })
    }
}
