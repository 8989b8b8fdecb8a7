//! A library user's solver, as the harness runs it.

use std::time::Duration;

use harness::timing::{self, RunReport, Runner, Stopwatch, WaitClock};
use results::record::Timing;
use solver::grid::{self, Kind};

use crate::{Limits, Outcome, Puzzle, Solver};

pub struct CustomRunner<S> {
    pub solver: S,
    /// Its first outcomes show how its times come about.
    pub timing: Option<Timing>,
}

impl<S: Solver> Runner for CustomRunner<S> {
    fn run(
        &mut self,
        puzzles: &[grid::Puzzle],
        limits: &Limits,
        outcomes: &mut Vec<timing::Outcome>,
    ) -> RunReport {
        let puzzles = Vec::from_iter(puzzles.iter().cloned().map(Puzzle));
        let mut given = Vec::with_capacity(puzzles.len());
        let mut watch = Stopwatch::start(WaitClock::RunQueue);
        let ((), time) = watch.time(|| self.solver.solve_batch(&puzzles, limits, &mut given));
        if given.len() != puzzles.len() {
            let failure = timing::Outcome::failed("it did not give one outcome for each puzzle");
            *outcomes = vec![failure; puzzles.len()];
            return RunReport::default();
        }
        let timing = *self.timing.get_or_insert_with(|| timing_of(&given));
        outcomes.clear();
        outcomes.extend(given.into_iter().map(Outcome::into_inner));
        if outcomes.iter().all(|outcome| outcome.time_ns.is_none()) {
            let share = time.as_nanos() as u64 / outcomes.len().max(1) as u64;
            for outcome in outcomes.iter_mut().filter(|outcome| !outcome.has_failed()) {
                outcome.time_ns = Some(share);
            }
        } else if timing != Timing::Each {
            // What the solver says beyond the time that it had is waiting, unless it is beyond even that.
            let said: u64 = outcomes.iter().filter_map(|outcome| outcome.time_ns).sum();
            let excess = Duration::from_nanos(said).saturating_sub(time);
            let suspected_wait = if excess <= watch.waited() { excess } else { Duration::ZERO };
            return RunReport { suspected_wait, ..RunReport::default() };
        }
        RunReport { removed_wait: watch.waited(), ..RunReport::default() }
    }

    fn timing(&self, _: Kind) -> Timing {
        self.timing.unwrap_or(Timing::Each)
    }
}

fn timing_of(outcomes: &[Outcome]) -> Timing {
    let times = || outcomes.iter().map(|outcome| outcome.inner.time_ns.unwrap_or(0));
    if outcomes.iter().all(|outcome| outcome.timed_alone) {
        Timing::Each
    } else if times().max().zip(times().min()).is_some_and(|(most, least)| most - least > 1) {
        Timing::Shared
    } else {
        Timing::Batch
    }
}
