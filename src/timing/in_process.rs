//! Running a solver on the calling thread.

use std::time::Duration;

use super::{Runner, Waits, lead_in};
use crate::grid::{AnyPuzzle, Kind};
use crate::solver::{AnySolver, Limits, Outcome, Stopwatch, Timing, WaitClock, solve_each};

pub struct InProcess {
    /// Copies of one solver, and which is in use.
    copies: Vec<Box<dyn AnySolver>>,
    current: usize,
    make: Option<Box<dyn Fn() -> Box<dyn AnySolver>>>,
    lead_in_is_quick: bool,
    timing: KnownTiming,
}

enum KnownTiming {
    BuiltIn(Box<dyn Fn(Kind) -> Timing>),
    /// A library user's solver shows it once it has run.
    Custom(Option<Timing>),
}

/// As many as a small dataset has blocks.
const COPIES: usize = 12;

impl InProcess {
    pub fn built_in(solver: Box<dyn AnySolver>, timing: impl Fn(Kind) -> Timing + 'static) -> Self {
        Self { timing: KnownTiming::BuiltIn(Box::new(timing)), ..Self::custom(solver) }
    }

    pub fn custom(solver: Box<dyn AnySolver>) -> Self {
        let timing = KnownTiming::Custom(None);
        Self { copies: vec![solver], current: 0, make: None, lead_in_is_quick: true, timing }
    }

    /// Where an engine lies in memory moves its speed by a few percent. With a copy for each block,
    /// that is noise which the intervals see, and not a bias which they miss.
    pub fn with_copies(self, make: impl Fn() -> Box<dyn AnySolver> + 'static) -> Self {
        Self { make: Some(Box::new(make)), ..self }
    }
}

impl Runner for InProcess {
    fn run(
        &mut self,
        puzzles: &[AnyPuzzle],
        limits: &Limits,
        outcomes: &mut Vec<Outcome>,
    ) -> Waits {
        outcomes.clear();
        let solver = &mut self.copies[self.current];
        let timing = match &mut self.timing {
            KnownTiming::Custom(timing) => timing,
            KnownTiming::BuiltIn(timing) => {
                let mut watch = Stopwatch::start(WaitClock::OffCore);
                if puzzles.iter().take(1).all(|first| timing(first.kind()) == Timing::Each) {
                    solve_each(&mut watch, puzzles, outcomes, |puzzle| {
                        solver.solve(puzzle, limits)
                    });
                } else {
                    watch.time(|| solver.solve_batch(puzzles, limits, outcomes));
                }
                return Waits { removed: watch.waited(), ..Waits::default() };
            }
        };
        let mut watch = Stopwatch::start(WaitClock::RunQueue);
        let ((), time) = watch.time(|| solver.solve_batch(puzzles, limits, outcomes));
        if outcomes.len() != puzzles.len() {
            let failure = Outcome::failed("it did not give one outcome for each puzzle");
            *outcomes = vec![failure; puzzles.len()];
        }
        if *timing.get_or_insert_with(|| timing_of(outcomes)) == Timing::Each {
            return Waits { removed: watch.waited(), ..Waits::default() };
        }
        if outcomes.iter().all(|outcome| outcome.time_ns.is_none()) {
            share_equally(time, outcomes);
            return Waits { removed: watch.waited(), ..Waits::default() };
        }
        // What the solver says beyond the time that it had is waiting, unless it is beyond even that.
        let said: u64 = outcomes.iter().filter_map(|outcome| outcome.time_ns).sum();
        let excess = Duration::from_nanos(said).saturating_sub(time);
        let suspected = if excess <= watch.waited() { excess } else { Duration::ZERO };
        Waits { suspected, ..Waits::default() }
    }

    fn lead_in(&mut self, kind: Kind, limits: &Limits) {
        if self.timing(kind) == Timing::Each && self.lead_in_is_quick {
            self.lead_in_is_quick = lead_in(kind, limits, |puzzles, limits| {
                let mut outcomes = Vec::new();
                self.run(puzzles, limits, &mut outcomes);
                Some(outcomes)
            });
        }
    }

    fn begin_block(&mut self, bin: usize) {
        if let Some(make) = &self.make {
            self.current = bin % COPIES;
            self.copies.resize_with(self.copies.len().max(self.current + 1), make);
        }
    }

    fn timing(&self, kind: Kind) -> Timing {
        match &self.timing {
            KnownTiming::BuiltIn(timing) => timing(kind),
            KnownTiming::Custom(timing) => timing.unwrap_or(Timing::Each),
        }
    }
}

fn timing_of(outcomes: &[Outcome]) -> Timing {
    let times = || outcomes.iter().map(|outcome| outcome.time_ns.unwrap_or(0));
    if outcomes.iter().all(|outcome| outcome.timed_alone) {
        Timing::Each
    } else if times().max().zip(times().min()).is_some_and(|(most, least)| most - least > 1) {
        Timing::Shared
    } else {
        Timing::Batch
    }
}

fn share_equally(time: Duration, outcomes: &mut [Outcome]) {
    let share = time.as_nanos() as u64 / outcomes.len().max(1) as u64;
    let answered = outcomes.iter_mut().filter(|outcome| !outcome.has_failed());
    answered.for_each(|outcome| outcome.time_ns = Some(share));
}
