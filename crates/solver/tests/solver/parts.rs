//! Properties of puzzles with regions, extra units and cages.

use dokubench_solver::engines::{Engine, WithParts};
use dokubench_solver::generate::{Recipe, generate};
use dokubench_solver::grid::{Cage, Canoniser, Kind, Parts, Puzzle};
use dokubench_solver::samples::{
    any_puzzle, classic_puzzle, puzzle_with_parts, rng, seeded, solver,
};
use dokubench_solver::{Answer, Limits, Solver, simd};
use proptest::prelude::*;

const STRONG: &str = "degree+singles+locked+combinations+required+innies";

fn answer(name: &str, puzzle: &Puzzle) -> Answer {
    solver(name).solve(puzzle, &Limits::default().with_max_solutions(20))
}

/// Its cages have any size and may leave gaps, and some have no sum or a wrong one. It has `blanks` open cells.
fn killer(side: usize, blanks: usize, seed: u64) -> Puzzle {
    let mut rng = rng(seed);
    let mut puzzle = Puzzle::patterned(Kind::of_side(side).unwrap(), 0, 0).isomorph(&mut rng);
    let digits = puzzle.values().to_vec();
    let (largest, gaps, flaws) = (2 + rng.below(side - 1), rng.below(3), rng.below(3));
    let (mut free, mut cages) = (Vec::from_iter((0..side * side).rev()), Vec::new());
    while let Some(first) = free.pop() {
        let mut cells = vec![first];
        for _ in 0..2 * largest {
            let next = cells[rng.below(cells.len())] + [1, side][rng.below(2)];
            let is_new =
                free.contains(&next) && cells.iter().all(|&cell| digits[cell] != digits[next]);
            if is_new && cells.len() < largest {
                free.retain(|&cell| cell != next);
                cells.push(next);
            }
        }
        let mut cage = Cage::new(0, &cells, side).unwrap().with_sum_in(&digits);
        cage.sum *= u16::from(flaws != 1 || rng.below(5) > 0);
        cages.extend((rng.below(5) >= gaps).then_some(cage));
    }
    cages.iter_mut().take(usize::from(flaws == 2 && gaps > 0)).for_each(|cage| cage.sum += 1);
    let mut cells = Vec::from_iter(0..side * side);
    rng.shuffle(&mut cells);
    cells.into_iter().take(blanks).for_each(|cell| puzzle.values_mut()[cell] = 0);
    puzzle.with_parts(Parts { cages, ..Parts::default() }).unwrap()
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn learn_counts_the_solutions_of_killers_as_the_model_does_whatever_came_before(
        (side, blanks) in prop::sample::select(&[(4, 16), (6, 36), (8, 56), (9, 70), (10, 78), (12, 104), (16, 168)][..]),
        seed: u64,
        max_solutions in prop_oneof![1..4u64, 10..400u64],
    ) {
        let (puzzle, limits) = (killer(side, blanks, seed), Limits::default().with_max_solutions(max_solutions));
        let expected = solver(STRONG).solve(&puzzle, &limits.clone().with_max_nodes(20_000));
        prop_assume!(!expected.is_capped());
        let mut solvers = vec![solver("learn"), solver("auto")];
        if side == 9 {
            solvers.push(Box::new(WithParts::new(simd::level()).learning_after(3)));
        }
        for mut solver in solvers {
            let found = solver.solve(&puzzle, &limits);
            prop_assert_eq!(found.solutions, expected.solutions);
            prop_assert_eq!(found.solution.as_ref().is_some_and(|grid| grid.solves(&puzzle)), found.solutions > 0);
            solver.solve(&killer(side, blanks, !seed), &limits.clone().with_max_nodes(50));
            prop_assert_eq!(solver.solve(&puzzle, &limits), found);
        }
    }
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

/// The model alone is lost in it for over a minute.
#[test]
fn auto_solves_a_killer_with_large_cages_in_few_nodes() {
    let puzzle: Puzzle = format!("{}+cages=40:55-54-67-66-42-53/25:106-107-119-94/34:48-60-49-37-36/34:76-88-64-63-87/41:15-3-2-27-39-28/32:128-140-141-142-127/39:40-41-29-30-18-17/47:143-131-130-129-117-105-116/53:56-68-44-32-45-33-21-43/30:57-69-81-80-92/34:135-134-122-133-110/4:93/33:101-113-125-112-102/47:1-13-25-14-12-0-24/26:47-46-59-34/21:137-136-124/37:50-38-26-51-52-62/54:104-103-91-90-78-77-79-89/24:70-58-82-71/37:73-72-85-97-86-74/52:4-16-5-6-7-8-19-20/32:111-123-99-100-98", ".".repeat(144)).parse().unwrap();
    let limits = Limits::default().with_max_nodes(100_000);
    for isomorph in (0..3).map(|seed| puzzle.isomorph(&mut rng(seed))) {
        let found = solver("auto").solve(&isomorph, &limits);
        assert_eq!(found.solutions, 2);
        assert!(found.solution.is_some_and(|grid| grid.solves(&isomorph)));
    }
}

#[test]
fn learn_has_room_for_the_most_units_on_the_largest_grids() {
    for side in [16, 25] {
        let grid = Puzzle::patterned(Kind::of_side(side).unwrap(), 0, 0);
        let units =
            (0..30).map(|row| Vec::from_iter(row % side * side..(row % side + 1) * side)).collect();
        let threes = Vec::from_iter(0..if side == 16 { 255 } else { 0 });
        let cages = threes.chunks(3).filter(|cells| cells[0] / side == cells[2] / side);
        let cages = cages
            .map(|cells| Cage::new(0, cells, side).unwrap().with_sum_in(grid.values()))
            .collect();
        let puzzle = Puzzle::empty(grid.kind())
            .with_parts(Parts { units, cages, ..Parts::default() })
            .unwrap();
        let found = solver("learn").solve(&puzzle, &Limits::default().with_max_solutions(1));
        assert!(found.solution.is_some_and(|grid| grid.solves(&puzzle)), "{side}");
    }
}
