//! A library user's solver, as the harness runs it.

use std::time::Duration;

use harness::timing::{self, RunReport, Runner, Stopwatch, WaitClock};
use results::record::Timing;
use solver::grid::{self, Kind};

use crate::{AnyPuzzle, AnySolver, Limits, Outcome, Puzzle, Solver};

pub enum Custom {
    Classic(Box<dyn Solver>),
    Any(Box<dyn AnySolver>),
}

struct CustomRunner {
    solver: Custom,
    /// Its first outcomes show how its times come about.
    timing: Option<Timing>,
}

impl Custom {
    pub fn runner(self) -> Box<dyn Runner> {
        Box::new(CustomRunner { solver: self, timing: None })
    }

    /// The puzzles are converted outside the time that it returns.
    fn solve(
        &mut self,
        puzzles: &[grid::Puzzle],
        limits: &Limits,
        watch: &mut Stopwatch,
    ) -> (Vec<Outcome>, Duration) {
        let mut outcomes = Vec::with_capacity(puzzles.len());
        let ((), time) = match self {
            Self::Classic(solver) => {
                let puzzles: Vec<_> =
                    puzzles.iter().filter_map(|puzzle| Some(Puzzle(*puzzle.classic()?))).collect();
                watch.time(|| solver.solve_batch(&puzzles, limits, &mut outcomes))
            }
            Self::Any(solver) => {
                let puzzles: Vec<_> = puzzles.iter().cloned().map(AnyPuzzle).collect();
                watch.time(|| solver.solve_batch(&puzzles, limits, &mut outcomes))
            }
        };
        (outcomes, time)
    }
}

impl Runner for CustomRunner {
    fn run(
        &mut self,
        puzzles: &[grid::Puzzle],
        limits: &solver::Limits,
        outcomes: &mut Vec<timing::Outcome>,
    ) -> RunReport {
        let mut watch = Stopwatch::start(WaitClock::RunQueue);
        let (given, time) = self.solver.solve(puzzles, &Limits(limits.clone()), &mut watch);
        if given.len() != puzzles.len() {
            let failure = timing::Outcome::failed("it did not give one outcome for each puzzle");
            *outcomes = vec![failure; puzzles.len()];
            return RunReport::default();
        }
        let timing = *self.timing.get_or_insert_with(|| timing_of(&given));
        outcomes.clear();
        outcomes.extend(given.into_iter().map(|outcome| outcome.inner));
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
