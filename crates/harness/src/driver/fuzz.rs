//! Looking for puzzles that a solver gets wrong, and making those as simple as they can be.

use std::time::{Duration, Instant};

use corpus::error::Result;
use results::record::{Settings, Status};
use solver::engines::Auto;
use solver::generate::{Recipe, generate, has_grid, spoiled};
use solver::grid::{Kind, Puzzle, members};
use solver::random::{Purpose, Rng};
use solver::{Answer, Limits, Solver, Stop};

use super::examiner::Examiner;
use super::in_parallel;
use crate::timing::until_timeout;
use crate::variant::Variant;

/// The search ends once it has this many failures.
const MAX_FAILURES: usize = 5;
/// A job's length is doubled or halved so that it takes about this long.
const JOB_TIME: Duration = Duration::from_millis(50);
const LONGEST_JOB: usize = 1024;
/// Making a puzzle costs far more than making an isomorph, so each original gives this many.
const ISOMORPHS: usize = 8;
/// Shrinking gets at least this long, or else half of the budget.
const MIN_SHRINKING: Duration = Duration::from_secs(5);

pub struct Fuzz<'a> {
    pub variant: &'a Variant,
    /// The jobs take these in turn. They differ in the solution limit.
    pub settings: &'a [Settings],
    /// The puzzles of each dataset.
    pub datasets: &'a [Vec<Puzzle>],
    pub budget: Duration,
    pub threads: usize,
}

pub struct Failure {
    pub puzzle: Puzzle,
    pub cause: String,
    pub max_solutions: u64,
    /// What our own search finds, at a solution limit of 2.
    pub right_answer: Answer,
    /// If not, it failed only after other puzzles.
    pub fails_alone: bool,
}

struct Suspect {
    puzzle: Puzzle,
    cause: String,
    settings: usize,
    /// The job was cut off, which can look like a failure.
    is_in_doubt: bool,
}

impl Fuzz<'_> {
    /// It returns how many puzzles were tried, and the failures.
    pub fn run(&self) -> Result<(u64, Vec<Failure>)> {
        let (tried, suspects) = self.search()?;
        let shrinking = (self.budget / 2).max(MIN_SHRINKING) / suspects.len().max(1) as u32;
        let mut failures: Vec<Failure> = Vec::new();
        for failure in suspects.into_iter().filter_map(|suspect| self.shrunk(suspect, shrinking)) {
            if failures.iter().all(|known| known.puzzle != failure.puzzle) {
                failures.push(failure);
            }
        }
        Ok((tried, failures))
    }

    fn search(&self) -> Result<(u64, Vec<Suspect>)> {
        let (start, enough) = (Instant::now(), Stop::default());
        // A hang that begins at the end of the budget still gets its time-out.
        let longest = self.budget + self.settings[0].timeout();
        let cut_off = enough.or_when(move || start.elapsed() > longest);
        let new_state = || {
            let examiners = self
                .settings
                .iter()
                .map(|settings| Examiner::new(self.variant, settings, &cut_off).strict());
            (examiners.collect::<Vec<_>>(), ISOMORPHS)
        };
        let mut jobs = 0..;
        let next = |_: &_| Ok(jobs.next().filter(|_| start.elapsed() < self.budget));
        let work = |(examiners, length): &mut (Vec<Examiner>, usize), job: usize| {
            let (began, settings) = (Instant::now(), job / self.datasets.len() % examiners.len());
            let puzzles = self.puzzles(job, *length);
            let examined = examiners[settings].examine(&puzzles);
            *length = if began.elapsed() < JOB_TIME { *length * 2 } else { *length / 2 }
                .clamp(ISOMORPHS, LONGEST_JOB);
            let (tried, is_in_doubt) = (puzzles.len() as u64, cut_off.requested());
            let faulty = puzzles.into_iter().zip(examined).filter_map(|(puzzle, examined)| {
                Some(Suspect { puzzle, cause: examined.fault?, settings, is_in_doubt })
            });
            let suspects: Vec<Suspect> =
                faulty.take(if is_in_doubt { 1 } else { MAX_FAILURES }).collect();
            (if is_in_doubt { 0 } else { tried }, suspects)
        };
        let (mut tried, mut suspects) = (0, Vec::new());
        let mut collect = |(more, found): (u64, Vec<Suspect>)| {
            tried += more;
            suspects.extend(found);
            if suspects.len() >= MAX_FAILURES {
                enough.request();
            }
            Ok(())
        };
        in_parallel(self.threads, &enough, new_state, next, work, &mut collect)?;
        self.variant.observed()?;
        suspects.truncate(MAX_FAILURES);
        Ok((tried, suspects))
    }

    /// Isomorphs of a dataset's puzzles, of spoiled copies of those, and of fresh puzzles.
    fn puzzles(&self, job: usize, length: usize) -> Vec<Puzzle> {
        let (dataset, seed) =
            (&self.datasets[job % self.datasets.len()], self.settings[0].selection.seed);
        let mut rng = Rng::new(Purpose::Fuzz, seed, [job as u64, 0]);
        let mut puzzles = Vec::with_capacity(length);
        while puzzles.len() < length {
            let known = &dataset[rng.below(dataset.len())];
            let position = (job * LONGEST_JOB + puzzles.len()) as u64;
            let original = match (rng.below(4), quick_recipes(known.kind())) {
                (0, _) => known.clone(),
                (1, _) | (_, []) => spoiled(known, &mut rng),
                (_, recipes) => {
                    generate(recipes[rng.below(recipes.len())], known.kind(), seed, position)
                }
            };
            puzzles.extend((0..ISOMORPHS).map(|_| original.isomorph(&mut rng)));
        }
        puzzles
    }

    /// Fills in one blank after another, as long as the solver goes wrong in the same way.
    fn shrunk(&self, suspect: Suspect, time: Duration) -> Option<Failure> {
        let (settings, start) = (&self.settings[suspect.settings], Instant::now());
        let mut examiner = Examiner::new(self.variant, settings, &Stop::default()).strict();
        let solve = |puzzle: &Puzzle| {
            Auto::default().solve(puzzle, &until_timeout(&Limits::default(), settings.timeout()))
        };
        let (mut puzzle, first) = (suspect.puzzle.clone(), examiner.examine_one(&suspect.puzzle));
        let fails_alone = first.fault.is_some();
        let mut cause = first.fault.or((!suspect.is_in_doubt).then_some(suspect.cause))?;
        let mut has_shrunk = fails_alone;
        while std::mem::take(&mut has_shrunk) {
            let solution = solve(&puzzle).solution;
            for cell in (0..puzzle.kind().cells()).take_while(|_| start.elapsed() < time) {
                let open = Some(puzzle.candidates(cell))
                    .filter(|digits| !digits.is_power_of_two())
                    .unwrap_or(0);
                let digits = solution
                    .as_ref()
                    .map_or(open, |solution| open & 1 << (solution.digits()[cell] - 1));
                let fuller = members(digits).map(|digit| puzzle.with_given(cell, digit as u8 + 1));
                let failing = fuller.filter(|fuller| !fuller.has_clash()).find_map(|fuller| {
                    let again = examiner.examine_one(&fuller);
                    let is_alike =
                        (again.status == Status::Wrong) == (first.status == Status::Wrong);
                    Some((fuller, again.fault.filter(|_| is_alike)?))
                });
                if let Some(smaller) = failing {
                    ((puzzle, cause), has_shrunk) = (smaller, true);
                }
            }
        }
        Some(Failure {
            right_answer: solve(&puzzle),
            puzzle,
            cause,
            max_solutions: settings.max_solutions,
            fails_alone,
        })
    }
}

/// Those that make a puzzle of this kind in a moment.
fn quick_recipes(kind: Kind) -> &'static [Recipe] {
    match kind.side() {
        _ if kind == Kind::Pencilmarks => &[Recipe::Easy],
        _ if !has_grid(kind) => &[],
        ..6 => &[Recipe::Easy, Recipe::Minimal, Recipe::Multi],
        6..=9 => &[Recipe::Easy, Recipe::Minimal, Recipe::Multi, Recipe::Unsolvable],
        10..=16 => &[Recipe::Easy],
        _ => &[],
    }
}
