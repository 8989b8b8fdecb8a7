//! `dokubench bisect`.

use commands::bisect::{Options, bisect};
use messages::error::Result;

use super::terminal::Terminal;
use super::{Exit, duel, verdict};

/// Find the first commit that is slower than A, or wrong
#[derive(clap::Args)]
#[command(after_help = "\
It exits 1 if it finds one, 0 if there is none, and 3 if it cannot tell.

Example:
  dokubench bisect v1..HEAD puzzles.txt --build make --solver 'lib:./mine.so#solve'")]
pub struct Args {
    /// The commits after A, up to B; B is HEAD if it is left out
    #[arg(value_name = "A..B")]
    range: String,
    #[command(flatten)]
    flags: duel::Flags,
}

impl Args {
    pub fn run(self, terminal: Terminal) -> Result<Exit> {
        let (workload, own, terms) = self.flags.read(&terminal)?;
        let options =
            Options { workload, own, range: self.range, terms, files: self.flags.verdict.files() };
        verdict::present(terminal.watch(|observer| bisect(&options, observer))?)
    }
}
