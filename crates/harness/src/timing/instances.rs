//! The running copies of one solver.
//!
//! Only a built-in solver is known to take the same time whatever it has solved before. Any other may
//! remember a puzzle, so each pass has an instance of its own, which gets each puzzle once.

use std::time::Duration;

use results::record::Timing;
use solver::Limits;
use solver::grid::{Kind, Puzzle};

use super::Runner;

/// A call of a program is planned to take at most this long. Warming up is then a small part of it.
const LONGEST_CALL: Duration = Duration::from_secs(20);
/// The tries that show a program's pace grow by this factor, until one takes `LONG_TRY`.
const GROWTH_OF_TRIES: usize = 8;
const FIRST_TRY: usize = 4;
const LONG_TRY: Duration = Duration::from_secs(1);
/// With a longer time for a puzzle, passing lines to and from a program is a small part of it.
const SLOW_ENOUGH_FOR_LINES: Duration = Duration::from_millis(2);

pub struct Instances {
    make: Box<dyn Fn() -> Box<dyn Runner>>,
    warmup: Duration,
    /// By pass, each with the kind that it was last warmed up on. There is always a first.
    running: Vec<(Box<dyn Runner>, Option<Kind>)>,
    /// Whether its time is that of one call on all the puzzles of a task.
    pub is_called: bool,
}

impl Instances {
    pub fn new(make: impl Fn() -> Box<dyn Runner> + 'static, warmup: Duration) -> Self {
        Self { running: vec![(make(), None)], make: Box::new(make), warmup, is_called: false }
    }

    pub fn first(&self) -> &dyn Runner {
        self.running[0].0.as_ref()
    }

    /// Replaces them by ones that have seen no puzzle.
    pub fn restart(&mut self) {
        if self.running[0].1.is_some() {
            self.running.clear();
            self.running.push(((self.make)(), None));
        }
    }

    pub(super) fn for_pass(&mut self, pass: u32, kind: Kind, limits: &Limits) -> &mut dyn Runner {
        let at = if self.first().is_pure() { 0 } else { pass as usize };
        self.running.resize_with(self.running.len().max(at + 1), || ((self.make)(), None));
        let (runner, warm_kind) = &mut self.running[at];
        if warm_kind.replace(kind) != Some(kind) {
            runner.warm_up(kind, self.warmup, limits);
        }
        runner.as_mut()
    }

    /// Tries a program on the first few puzzles, to choose whether it is timed by the call. If so,
    /// this returns how many puzzles a call should get.
    pub fn plan_calls(&mut self, puzzles: &[Puzzle], limits: &Limits) -> Option<usize> {
        let needs_calls = self.first().timing(puzzles[0].kind()) == Timing::Batch;
        let (mut length, mut pace) = (FIRST_TRY.min(puzzles.len()), None);
        while let Some(time) = self.try_call(&puzzles[..length], limits) {
            let each = *pace.insert(time / length as u32);
            // A program that warms up seems slow at first.
            let is_quick = each * puzzles.len() as u32 <= LONGEST_CALL
                && (needs_calls || each < SLOW_ENOUGH_FOR_LINES);
            if is_quick || time >= LONG_TRY || length * GROWTH_OF_TRIES > puzzles.len() {
                break;
            }
            length *= GROWTH_OF_TRIES;
        }
        let pace = pace.filter(|&pace| needs_calls || pace < SLOW_ENOUGH_FOR_LINES);
        self.is_called = pace.is_some();
        pace.map(|pace| LONGEST_CALL.div_duration_f64(pace).max(1.0) as usize)
    }

    fn try_call(&mut self, puzzles: &[Puzzle], limits: &Limits) -> Option<Duration> {
        let mut outcomes = Vec::new();
        let report = self.running[0].0.call(puzzles, limits, &mut outcomes)?;
        let total_ns = outcomes.iter().filter_map(|outcome| outcome.time_ns).sum();
        Some(Duration::from_nanos(total_ns).saturating_sub(report.suspected_wait))
    }
}
