//! The promise that programs keep working: every public item of commits f019b61 and 95ead7e, with its
//! signature.

use std::fmt::{Debug, Display};
use std::hash::Hash;
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::process::ExitCode;
use std::str::FromStr;
use std::time::Duration;

use dokubench::{
    AnyPuzzle, AnySolver, Error, Limits, Outcome, ParsePuzzleError, Plan, Puzzle, Run, Solution,
    Solver, Summary,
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
    has_traits!(AnyPuzzle: Clone + Debug + Display + Eq + Hash + Serialize + DeserializeOwned
        + FromStr<Err = Error> + From<Puzzle> + Into<String> + TryFrom<String, Error = Error>
        + UnwindSafe + RefUnwindSafe);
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

#[test]
fn puzzles_and_solvers_of_any_kind() -> Result<(), Error> {
    let text = "1.....2.3......4";
    let puzzle: AnyPuzzle = text.parse()?;
    assert_eq!((puzzle.side(), puzzle.box_shape()), (4usize, (2usize, 2usize)));
    assert_eq!([puzzle.candidates(0usize), puzzle.candidates(1)], [1u32, 0b1111]);
    assert_eq!([puzzle.to_string(), format!("{puzzle:?}"), puzzle.clone().into()], [text; 3]);
    assert_eq!(serde_json::to_value(&puzzle).unwrap(), text);
    assert_eq!(serde_json::from_value::<AnyPuzzle>(text.into()).unwrap(), puzzle);
    assert!("123".parse::<AnyPuzzle>().is_err() && puzzle.clone().with_box_shape(2, 3).is_err());
    let turned: AnyPuzzle = ".".repeat(36).parse::<AnyPuzzle>()?.with_box_shape(3usize, 2usize)?;
    assert_eq!((turned.box_shape(), turned.to_string()), ((3, 2), ".".repeat(36)));

    let mut solver: Box<dyn AnySolver> = dokubench::any_solver("mrv+singles")?;
    let outcome: Outcome = solver.solve(&puzzle, &Limits::default());
    let digits: &[u8] = outcome.digits().unwrap();
    assert!(puzzle.is_solved_by(digits) && outcome.solution().is_none());
    assert_eq!(outcome, Outcome::new(1, None).with_digits(digits).with_nodes(1).with_guesses(0));

    let classic = AnyPuzzle::from(SAMPLES[..81].parse::<Puzzle>().unwrap());
    let solved = solver.solve(&classic, &Limits::default());
    let from_digits = Outcome::new(1, None).with_digits(solved.digits().unwrap());
    assert_eq!(from_digits, Outcome::new(1, solved.solution().copied()));

    let mut outcomes: Vec<Outcome> = vec![Outcome::new(7, None)];
    dokubench::any_solver("auto")?.solve_batch(
        &[puzzle.clone(), classic],
        &Limits::default(),
        &mut outcomes,
    );
    assert_eq!(outcomes.iter().map(Outcome::solutions).collect::<Vec<_>>(), [7, 1, 1]);
    for engine in ["lanes", "band"] {
        let refused = dokubench::any_solver(engine)?.solve(&puzzle, &Limits::default());
        assert_eq!((refused.solutions(), refused.nodes(), refused.is_capped()), (0, None, false));
    }
    Ok(())
}

/// It is not `Send`, and it leaves `solve_batch` to the trait.
struct MineForAny(Box<dyn AnySolver>);

impl AnySolver for MineForAny {
    fn solve(&mut self, puzzle: &AnyPuzzle, limits: &Limits) -> Outcome {
        self.0.solve(puzzle, limits)
    }
}

#[test]
fn plans_with_other_kinds() -> Result<(), Error> {
    let plan = Plan::new().dataset(project_file("tests/data/version-2/sixes.txt"))?;
    let mine = || MineForAny(dokubench::any_solver("dlx").unwrap());
    let run: Run = plan.clone().variant("dlx")?.any_solver("mine", mine)?.run()?;
    let copy: Run = serde_json::from_value(serde_json::to_value(&run).unwrap()).unwrap();
    let [ours, mine]: [Summary; 2] = copy.summaries().collect::<Vec<_>>().try_into().unwrap();
    assert_eq!((mine.puzzles(), mine.faults(), mine.nodes()), (60, 0, ours.nodes()));

    let classic_only = plan.solver("mine", || Mine(dokubench::solver("band").unwrap()))?;
    assert_has(&classic_only.run().unwrap_err().to_string(), "only classic");
    Ok(())
}

#[test]
fn serde_keeps_the_box_shape() {
    let turned = ".".repeat(36).parse::<AnyPuzzle>().unwrap().with_box_shape(3, 2).unwrap();
    let json = serde_json::to_string(&turned).unwrap();
    assert_eq!(serde_json::from_str::<AnyPuzzle>(&json).unwrap().box_shape(), (3, 2));
    assert!(serde_json::from_str::<AnyPuzzle>(&json.replace("3x2", "4x4")).is_err());
}
