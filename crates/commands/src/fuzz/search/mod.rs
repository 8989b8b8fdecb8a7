//! Looking for puzzles that a solver gets wrong, within a budget of time.

mod puzzles;
mod shrink;

use std::time::{Duration, Instant};

use messages::error::{Result, bail};
use results::record::Settings;
use solver::grid::Puzzle;
use solver::{Answer, Stop};

use harness::bench::{Bench, Checked};
use harness::flow::in_parallel;
use harness::variant::Variant;

/// The search ends once it has this many failures.
const MAX_FAILURES: usize = 5;
const LONGEST_JOB: usize = 1024;
/// A job of several puzzles is stopped after this long, or after this part of a short budget.
const JOB_TIME_LIMIT: Duration = Duration::from_secs(1);
const JOBS_IN_A_BUDGET: u32 = 8;

/// A search for the puzzles on which one solver is wrong, crashes or hangs.
pub struct Fuzz<'a> {
    pub variant: &'a Variant,
    /// The jobs take these in turn. They differ in the solution limit.
    pub settings: &'a [Settings],
    /// The puzzles of each dataset.
    pub datasets: &'a [Vec<Puzzle>],
    pub budget: Duration,
    pub threads: usize,
}

pub struct Found {
    /// How many puzzles got an answer.
    pub tried: u64,
    pub failures: Vec<Failure>,
}

/// A puzzle that the solver went wrong on, after shrinking.
pub struct Failure {
    pub puzzle: Puzzle,
    pub cause: String,
    pub max_solutions: u64,
    /// What our own search finds, at a solution limit of 2.
    pub right_answer: Answer,
    /// It is false if the solver was right when it got the puzzle in a new process.
    pub fails_alone: bool,
}

/// A puzzle that the solver was given, and its checked answer.
struct Trial<'a> {
    puzzle: Puzzle,
    checked: Checked,
    settings: &'a Settings,
}

/// One thread's part of the search.
struct Fuzzer<'a> {
    fuzz: &'a Fuzz<'a>,
    /// There is one for each of the settings.
    benches: Vec<Bench>,
    /// How many puzzles its next job has.
    length: usize,
    /// `enough` is requested at the last failure, and `over` also at the end of the budget.
    enough: &'a Stop,
    over: &'a Stop,
}

impl Fuzz<'_> {
    pub fn run(&self) -> Result<Found> {
        let (start, budget, enough) = (Instant::now(), self.budget, Stop::default());
        let over = enough.or_when(move || start.elapsed() > budget);
        let (mut tried, mut faulty) = (0, Vec::new());
        let mut collect = |trials: Vec<_>| {
            tried += trials.len() as u64;
            faulty.extend(trials.into_iter().filter(Trial::is_faulty));
            if faulty.len() >= MAX_FAILURES {
                enough.request();
            }
            Ok(())
        };
        let bench = |settings| Bench::single(self.variant, settings, &over).strict();
        let new_fuzzer = || Fuzzer {
            fuzz: self,
            benches: self.settings.iter().map(bench).collect(),
            length: 1,
            enough: &enough,
            over: &over,
        };
        let jobs = (0..).take_while(|_| !over.requested());
        in_parallel(self.threads, &enough, new_fuzzer, jobs, Fuzzer::work, &mut collect)?;
        self.variant.observed()?;
        if tried == 0 {
            bail!("no answer of {} was checked in time; raise --budget", self.variant.name);
        }

        faulty.truncate(MAX_FAILURES);
        let time = budget / 2 / faulty.len().max(1) as u32;
        let mut failures: Vec<Failure> = Vec::new();
        for failure in faulty.into_iter().map(|trial| shrink::shrunk(self.variant, trial, time)) {
            if failures.iter().all(|known| known.puzzle != failure.puzzle) {
                failures.push(failure);
            }
        }
        Ok(Found { tried, failures })
    }

    fn job_time_limit(&self) -> Duration {
        JOB_TIME_LIMIT.min(self.budget / JOBS_IN_A_BUDGET)
    }
}

impl Trial<'_> {
    fn is_faulty(&self) -> bool {
        self.checked.fault.is_some()
    }
}

impl<'a> Fuzzer<'a> {
    fn work(&mut self, job: usize) -> Vec<Trial<'a>> {
        let (Fuzz { datasets, settings, .. }, began) = (self.fuzz, Instant::now());
        let (dataset, turn) = (job % datasets.len(), job / datasets.len() % settings.len());
        let seed = settings[turn].selection.seed;
        let made = puzzles::of_job(&datasets[dataset], seed, job, self.over);
        let puzzles: Vec<Puzzle> = made.take(self.length).collect();
        if let Some(trials) = self.solve(&puzzles, turn) {
            let has_room = began.elapsed() * 3 < self.fuzz.job_time_limit();
            self.length =
                if has_room { self.length * 2 } else { self.length / 2 }.clamp(1, LONGEST_JOB);
            return trials;
        }
        // The solver may hang on one of them, and only a puzzle on its own gets its whole time-out.
        self.length = 1;
        let mut trials = Vec::new();
        for puzzle in puzzles.chunks(1) {
            if trials.last().is_some_and(Trial::is_faulty) {
                break;
            }
            trials.extend(self.solve(puzzle, turn).into_iter().flatten());
        }
        trials
    }

    /// `None` if the solver or the check was stopped, since a stop can look like a fault.
    fn solve(&mut self, puzzles: &[Puzzle], turn: usize) -> Option<Vec<Trial<'a>>> {
        if puzzles.is_empty() || self.over.requested() {
            return None;
        }
        let (began, limit, over) = (Instant::now(), self.fuzz.job_time_limit(), self.over.clone());
        let stop = match puzzles {
            [_] if self.fuzz.variant.is_built_in() => over,
            [_] => self.enough.clone(),
            _ => self.enough.or_when(move || over.requested() || began.elapsed() > limit),
        };
        let (bench, settings) = (&mut self.benches[turn], &self.fuzz.settings[turn]);
        bench.limits.stop = stop.clone();
        let answers = bench.solve(puzzles);
        // A crash or a time-out needs no check, so it counts even after the end of the budget.
        let needs_check = answers.iter().any(|checked| !checked.outcome.has_failed());
        let was_stopped = stop.requested() || (needs_check && self.over.requested());
        let trial = |(puzzle, checked)| Trial { puzzle, checked, settings };
        (!was_stopped).then(|| puzzles.iter().cloned().zip(answers).map(trial).collect())
    }
}
