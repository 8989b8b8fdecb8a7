//! How work in progress reaches whoever started it.

use solver::Stop;

/// Whoever started a command. `()` is one that ignores everything.
pub trait Observer: Sync {
    fn tell(&self, _: Label, _text: &str) {}

    fn progress(&self, _: Progress) {}

    /// The work ends early once this is requested. An error requests it too.
    fn stop(&self) -> Stop {
        Stop::default()
    }
}

impl Observer for () {}

/// What sort of thing an observer is told.
#[derive(Clone, Copy, PartialEq)]
pub enum Label {
    Note,
    Warning,
    /// A solver's fault, which does not end the command.
    Error,
    Skipped,
    Building,
    Tuning,
    /// The verdict on one step of a longer search.
    Step(results::analysis::Decision),
}

pub enum Progress<'a> {
    /// A puzzle is done once every variant has had it. The total is unknown for a pipe, and is an estimate
    /// for a large file that has not been read through yet.
    Puzzles {
        dataset: &'a str,
        done: u64,
        total: Option<u64>,
    },
    Duels {
        done: u64,
        total: u64,
    },
}
