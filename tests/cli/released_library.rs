//! The promise that programs keep working: every public item of commit f019b61, with its signature.

use std::fmt::{Debug, Display};
use std::hash::Hash;
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::process::ExitCode;
use std::str::FromStr;
use std::time::Duration;

use dokubench::{
    Error, Limits, Outcome, ParsePuzzleError, Plan, Puzzle, Run, Solution, Solver, Summary,
};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::support::*;

/// It compiles only if the type has those traits.
macro_rules! has_traits {
    ($type:ty: $($traits:tt)*) => {{
        fn check<T: $($traits)* + Send + Sync + Unpin>() {}
        check::<$type>();
    }};
}

const _: fn() = || {
    has_traits!(Puzzle: Copy + Debug + Display + Ord + Hash + Serialize + DeserializeOwned
        + FromStr<Err = ParsePuzzleError> + Into<String> + TryFrom<String, Error = ParsePuzzleError>
        + UnwindSafe + RefUnwindSafe);
    has_traits!(Solution: Copy + Debug + Display + Eq + Hash + FromStr<Err = ParsePuzzleError>
        + UnwindSafe + RefUnwindSafe);
    has_traits!(ParsePuzzleError: Clone + Eq + std::error::Error + UnwindSafe + RefUnwindSafe);
    has_traits!(Error: Clone + std::error::Error + UnwindSafe + RefUnwindSafe);
    has_traits!(Limits: Clone + Debug + Default + UnwindSafe + RefUnwindSafe);
    has_traits!(Outcome: Clone + Debug + Eq + UnwindSafe + RefUnwindSafe);
    has_traits!(Plan: Clone + Default);
    has_traits!(Run: Clone + Debug + Serialize + DeserializeOwned + UnwindSafe + RefUnwindSafe);
    has_traits!(Summary<'static>: Copy + Debug + UnwindSafe + RefUnwindSafe);
    let _: fn() -> ExitCode = dokubench::program;
};

#[test]
fn puzzles_solvers_and_outcomes() -> Result<(), Box<dyn std::error::Error>> {
    let puzzle: Puzzle = SAMPLES[..81].parse()?;
    let digits: [u8; 81] = puzzle.digits();
    assert_eq!(digits[..3], [0, 2, 7]);
    assert_eq!("123".parse::<Puzzle>(), Err(ParsePuzzleError::Length(3)));
    assert_eq!(Solution::from_digits(digits), Err(ParsePuzzleError::Cell(1)));

    let limits: Limits = Limits::default().with_max_solutions(3u64).with_max_nodes(500u64);
    assert_eq!((limits.max_solutions(), limits.max_nodes()), (3u64, Some(500u64)));
    let mut solver: Box<dyn Solver> = dokubench::solver("mrv+singles")?;
    let outcome: Outcome = solver.solve(&puzzle, &limits);
    let solution: &Solution = outcome.solution().ok_or("no solution")?;
    assert!(solution.solves(&puzzle) && Solution::from_digits(solution.digits()) == Ok(*solution));
    assert_eq!(outcome, Outcome::new(1, Some(*solution)).with_nodes(1).with_guesses(0));
    Ok(())
}

#[test]
fn outcomes_keep_what_they_are_given() -> Result<(), Error> {
    let outcome =
        Outcome::new(2u64, None).with_nodes(7u64).with_guesses(3u64).with_time(Duration::ZERO);
    assert_eq!((outcome.solutions(), outcome.nodes(), outcome.guesses()), (2, Some(7), Some(3)));
    assert!(!outcome.is_capped() && outcome.capped().is_capped());

    let puzzles: Vec<Puzzle> = SAMPLES.lines().map(|line| line.parse().unwrap()).collect();
    let mut outcomes: Vec<Outcome> = vec![Outcome::new(0, None)];
    dokubench::solver("lanes")?.solve_batch(&puzzles, &Limits::default(), &mut outcomes);
    assert_eq!(outcomes.iter().map(Outcome::solutions).collect::<Vec<_>>(), [0, 1, 1]);
    Ok(())
}

/// It is not `Send`, and it says that each puzzle took a millisecond.
struct Mine(Box<dyn Solver>);

impl Solver for Mine {
    fn solve(&mut self, puzzle: &Puzzle, limits: &Limits) -> Outcome {
        self.0.solve(puzzle, limits)
    }

    fn solve_batch(&mut self, puzzles: &[Puzzle], limits: &Limits, outcomes: &mut Vec<Outcome>) {
        let timed = |puzzle| self.solve(puzzle, limits).with_time(Duration::from_millis(1));
        outcomes.extend(puzzles.iter().map(timed));
    }
}

#[test]
fn plans_runs_and_summaries() -> Result<(), Error> {
    let here = Scratch::new();
    let plan: Plan = Plan::new()
        .dataset("samples=builtin:poj3074")?
        .variant("plain=first")?
        .solver("mine", || Mine(dokubench::solver("band").unwrap()))?
        .limits(&Limits::default().with_max_solutions(1).with_max_nodes(1000))
        .threads(2usize);
    let runs: [Run; 3] =
        [plan.run()?, plan.run_into(here.path("run"))?, Run::load(here.path("run"))?];
    for run in &runs {
        let [plain, mine]: [Summary; 2] = run.summaries().collect::<Vec<_>>().try_into().unwrap();
        assert!(run.is_complete());
        assert_eq!(
            [plain.dataset(), plain.variant(), mine.variant()],
            ["samples", "plain", "mine"]
        );
        assert_eq!([plain.puzzles(), plain.capped(), plain.faults()], [2u64, 1, 0]);
        assert_eq!(plain.nodes(), Some(1154u64));
        assert!(plain.guesses().is_some_and(|guesses: u64| guesses < 1154));
        assert_eq!(mine.time(), Duration::from_millis(2));
    }
    assert!(Plan::default().run().is_err());
    Ok(())
}
