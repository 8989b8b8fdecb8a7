//! Properties of puzzles with regions, extra units and cages.

use dokubench_solver::engines::{Engine, WithParts};
use dokubench_solver::generate::{Recipe, generate};
use dokubench_solver::grid::{Canoniser, Kind, Parts, Puzzle};
use dokubench_solver::samples::{
    any_puzzle, classic_puzzle, puzzle_with_parts, rng, seeded, solver,
};
use dokubench_solver::{Answer, Limits, Solver, simd};
use proptest::prelude::*;

const STRONG: &str = "degree+singles+locked+combinations+required+innies";

fn answer(name: &str, puzzle: &Puzzle) -> Answer {
    solver(name).solve(puzzle, &Limits::default().with_max_solutions(20))
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn boxes_written_as_regions_keep_the_classic_counts(
        puzzle in classic_puzzle(),
        name in prop::sample::select(&["mrv+hidden", "degree+singles+locked+lcv", "exact+singles+xy-wing+alldiff", "dlx", "learn"][..]),
    ) {
        let regions = (0..81).map(|cell| cell / 27 * 3 + cell % 9 / 3).collect();
        let jigsaw = puzzle.with_parts(Parts { regions, ..Parts::default() }).unwrap();
        prop_assert_eq!(answer(name, &jigsaw), answer(name, &puzzle));
    }

    #[test]
    fn an_isomorph_keeps_the_solution_count_and_the_canonical_form(
        puzzle in prop_oneof![3 => puzzle_with_parts(), 1 => any_puzzle().prop_filter("small", |puzzle| puzzle.side() <= 6)],
        seed: u64,
    ) {
        let (isomorph, mut canoniser) = (puzzle.isomorph(&mut rng(seed)), Canoniser::default());
        let (form, count) = (canoniser.canonical(&puzzle).unwrap(), answer(STRONG, &puzzle).solutions);
        prop_assert_eq!([&isomorph, &form].map(|other| answer(STRONG, other).solutions), [count; 2]);
        prop_assert_eq!(canoniser.canonical(&isomorph), Some(form));
    }

    #[test]
    fn the_plain_form_reads_back(puzzle in puzzle_with_parts()) {
        prop_assert_eq!(puzzle.to_string().parse(), Ok(puzzle));
    }

    #[test]
    fn the_engines_agree_with_the_model(puzzle in puzzle_with_parts()) {
        let expected = answer(STRONG, &puzzle).solutions;
        for engine in Engine::ALL.into_iter().filter(|engine| engine.takes(puzzle.kind())) {
            let found = answer(engine.name(), &puzzle);
            prop_assert_eq!(found.solutions, expected, "{}", engine.name());
            prop_assert!(found.solution.iter().all(|grid| grid.solves(&puzzle)));
        }
        for level in simd::available_levels().into_iter().filter(|_| puzzle.side() == 9 && puzzle.has_parts()) {
            prop_assert_eq!(WithParts::new(level).solve(&puzzle, &Limits::default().with_max_solutions(20)), answer("auto", &puzzle));
        }
    }

    #[test]
    fn other_forms_of_a_search_walk_its_tree(puzzle in puzzle_with_parts()) {
        let tree = |name| solver(name).solve(&puzzle, &Limits::default().with_max_nodes(500));
        prop_assert_eq!(tree("mrv+rescan"), tree("mrv"));
        prop_assert!(!Engine::Dlx.takes(puzzle.kind()) || tree("dlx") == tree("exact"));
    }
}

#[test]
fn each_recipe_gives_its_number_of_solutions() {
    for parts in ["regions", "cages", "diagonal,units"] {
        let kind = Kind::of_side(6).unwrap().with_parts(parts.parse().unwrap());
        for (recipe, solutions) in Recipe::ALL.into_iter().zip([1, 1, 1, 2, 0]) {
            let puzzle = generate(recipe, kind, 0, 0);
            assert_eq!(
                solver(STRONG).solve(&puzzle, &Limits::default()).solutions,
                solutions,
                "{recipe:?} {puzzle}"
            );
        }
        let trial = Puzzle::needing_parts(kind);
        assert_eq!(answer("auto", &trial).solutions, 1);
        assert_ne!(answer("auto", &trial.without_parts()).solutions, 1);
    }
}
