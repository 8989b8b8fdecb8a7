//! The Rust API, beyond what its own documentation shows.

use std::time::Duration;

use dokubench::{Error, Limits, Outcome, Plan, Puzzle, Run, Solution, Solver, Summary};

use crate::support::*;

const SMALL: &str = "1.....2.3......4";

#[test]
fn one_puzzle_and_one_solver_are_for_every_kind() -> Result<(), Error> {
    let puzzles: [Puzzle; 2] = [SMALL.parse()?, SAMPLES[..81].parse()?];
    assert_eq!((puzzles[0].box_shape(), puzzles[0].candidates(1)), ((2, 2), 0b1111));
    assert_eq!(puzzles[1].digits()[..3], [0, 2, 7]);
    assert!("123".parse::<Puzzle>().is_err() && SMALL.parse::<Solution>().is_err());

    let mut outcomes = vec![Outcome::new(7, None)];
    dokubench::solver("auto")?.solve_batch(&puzzles, &Limits::default(), &mut outcomes);
    assert_eq!(outcomes.iter().map(Outcome::solutions).collect::<Vec<_>>(), [7, 1, 1]);
    for (puzzle, outcome) in puzzles.iter().zip(&outcomes[1..]) {
        let copy: Solution = outcome.solution().unwrap().to_string().parse()?;
        assert!(copy.solves(puzzle) && outcome.error().is_none());
    }
    Ok(())
}

#[test]
fn an_engine_that_cannot_take_a_puzzle_says_so() -> Result<(), Error> {
    let refused = dokubench::solver("lanes")?.solve(&SMALL.parse()?, &Limits::default());
    assert!(refused.is_capped());
    assert_has(&refused.error().unwrap().to_string(), "does not take this kind");
    let plan = Plan::new().dataset(project_file("tests/data/version-2/sixes.txt"))?;
    assert_has(&plan.clone().variant("lanes")?.run().unwrap_err().to_string(), "takes only 9x9");

    let wrapped = |name| move || Mine(dokubench::solver(name).unwrap());
    let run = plan.solver("dlx", wrapped("dlx"))?.solver("band", wrapped("band"))?.run()?;
    let copy: Run = serde_json::from_value(serde_json::to_value(&run).unwrap()).unwrap();
    assert_eq!(copy.summaries().map(|summary| summary.faults()).collect::<Vec<_>>(), [0, 60]);
    Ok(())
}

/// It is not `Send`, and it says that each puzzle took an hour, which no wait for a core can be part of.
struct Mine(Box<dyn Solver>);

impl Solver for Mine {
    fn solve(&mut self, puzzle: &Puzzle, limits: &Limits) -> Outcome {
        self.0.solve(puzzle, limits)
    }

    fn solve_batch(&mut self, puzzles: &[Puzzle], limits: &Limits, outcomes: &mut Vec<Outcome>) {
        let timed = |puzzle| self.solve(puzzle, limits).with_time(Duration::from_secs(3600));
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
        assert_eq!(mine.time(), Duration::from_secs(7200));
    }
    assert!(Plan::default().run().is_err());
    Ok(())
}

#[test]
fn a_plan_takes_outside_solvers_and_samples_and_duels_with_no_dokubench_program()
-> Result<(), Error> {
    let here = Scratch::new();
    here.compile("examples/library.c", "mine.so");
    let library = format!("mine=lib:{}#solve", here.path("mine.so").display());
    let plan = Plan::new().dataset("builtin:minimal")?.sample(40).variant("band")?;
    assert_has(&plan.duel().unwrap_err().to_string(), "two variants");

    let run = plan.clone().variant(&library)?.run()?;
    assert!(run.summaries().map(|each| (each.puzzles(), each.faults())).eq([(40, 0); 2]));
    struct Pessimist;
    impl Solver for Pessimist {
        fn solve(&mut self, _: &Puzzle, _: &Limits) -> Outcome {
            Outcome::new(0, None)
        }
    }
    let verdict = plan.solver("pessimist", || Pessimist)?.duel()?;
    assert!(verdict.has_failed() && !verdict.has_passed());
    assert_has(&verdict.to_string(), "pessimist (the new side)");
    Ok(())
}

#[test]
fn serde_keeps_the_box_shape() {
    let turned = ".".repeat(36).parse::<Puzzle>().unwrap().with_box_shape(3, 2).unwrap();
    let json = serde_json::to_string(&turned).unwrap();
    assert_eq!(serde_json::from_str::<Puzzle>(&json).unwrap().box_shape(), (3, 2));
    assert!(serde_json::from_str::<Puzzle>(&json.replace("3x2", "4x4")).is_err());
}
