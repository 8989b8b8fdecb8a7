//! The engines agree with the model, and each walks one tree whatever the SIMD level or the neighbours.

use dokubench_solver::engines::*;
use dokubench_solver::grid::{Kind, Puzzle};
use dokubench_solver::samples::{
    any_puzzle, classic_puzzle, nine_by_nine, puzzle_of, rng, seeded, solver,
};
use dokubench_solver::search::Model;
use dokubench_solver::{Answer, Limits, Solver, Stop, simd};
use proptest::collection::vec;
use proptest::prelude::*;

/// The levels give 8, 16 and 32 lanes. This gives 32 where the CPU has only AVX2.
#[cfg(target_arch = "x86_64")]
fn at_32_lanes(puzzles: &[Puzzle], limits: &Limits) -> Option<Vec<Answer>> {
    let mut lanes = lanes::Lanes::<_, fearless_simd::u16x32<_>>::new(simd::level().as_avx2()?);
    Some(lanes.solve_all(puzzles, limits))
}

proptest! {
    #![proptest_config(seeded(12))]

    #[test]
    fn lanes_equals_band_at_every_width_and_level(
        puzzles in vec(nine_by_nine(), 1..120),
        max_solutions in 1..20u64,
        max_nodes in prop_oneof![Just(0), 1..40u64],
    ) {
        let limits = Limits::default().with_max_solutions(max_solutions).with_max_nodes(max_nodes);
        let expected = Band::new(simd::level()).solve_all(&puzzles, &limits);
        for level in simd::available_levels() {
            prop_assert_eq!(&lanes::at_level(level).solve_all(&puzzles, &limits), &expected);
            prop_assert_eq!(&Band::new(level).solve_all(&puzzles, &limits), &expected);
        }
        #[cfg(target_arch = "x86_64")]
        if let Some(answers) = at_32_lanes(&puzzles, &limits) {
            prop_assert_eq!(&answers, &expected);
        }
    }

    #[test]
    fn all_variants_agree_on_the_solutions(puzzles in vec(classic_puzzle(), 12)) {
        let limits = Limits::default().with_max_solutions(5);
        let models = ["mrv", "mrv+rescan", "first+hidden", "degree+naked+locked", "exact", "first+singles+probe"];
        let models = models.map(|name| name.parse::<Model>().unwrap().solver());
        let counts = |answers: &[Answer]| answers.iter().map(|answer| answer.solutions).collect::<Vec<_>>();
        let expected = counts(&Dlx::default().solve_all(&puzzles, &limits));
        for mut solver in models.into_iter().chain(Engine::ALL.map(Engine::solver)) {
            let answers = solver.solve_all(&puzzles, &limits);
            prop_assert_eq!(&counts(&answers), &expected);
            for (answer, puzzle) in answers.iter().zip(&puzzles) {
                prop_assert_eq!(answer.digits().map(|grid| puzzle.is_solved_by(grid)), (answer.solutions > 0).then_some(true));
            }
        }
    }

    #[test]
    fn learn_and_auto_find_what_the_model_finds_whatever_came_before(
        puzzles in vec(prop_oneof![any_puzzle(), nine_by_nine()], 40),
        max_solutions in prop_oneof![1..4u64, 10..200u64],
    ) {
        let limits = Limits::default().with_max_solutions(max_solutions);
        let expected = solver("degree+singles+locked").solve_all(&puzzles, &limits);
        for engine in [Engine::Learn, Engine::Auto] {
            let answers = engine.solver().solve_all(&puzzles, &limits);
            for ((answer, expected), puzzle) in answers.iter().zip(&expected).zip(&puzzles) {
                prop_assert_eq!(answer.solutions, expected.solutions);
                prop_assert_eq!(answer.digits().is_some_and(|grid| puzzle.is_solved_by(grid)), expected.solutions > 0);
                prop_assert_eq!(&engine.solver().solve(puzzle, &limits), answer);
            }
        }
    }

    #[test]
    fn the_weighted_search_walks_one_tree_at_every_level(seed: u64, line in 0..100usize, max_solutions in 1..50u64) {
        let limits = Limits::default().with_max_solutions(max_solutions).with_max_nodes(3000);
        let built_in = |text: &str| text.lines().nth(line).unwrap().parse::<Puzzle>().unwrap();
        let small = [built_in(include_str!("../../../../datasets/pencilmarks.txt")), puzzle_of(Kind::Pencilmarks, seed)];
        let large = [built_in(include_str!("../../../../datasets/16x16.txt")), puzzle_of(Kind::of_side(16).unwrap(), seed)];
        let at = |level| {
            [Weighted::<3>::new(level).solve_all(&small, &limits), Weighted::<4>::new(level).solve_all(&large, &limits)]
        };
        let expected = at(simd::level());
        for level in simd::available_levels() {
            prop_assert_eq!(&at(level), &expected);
        }
        for (puzzle, answer) in small.iter().chain(&large).zip(expected.concat()).filter(|(_, answer)| !answer.is_capped()) {
            let uncapped = limits.clone().with_max_nodes(0);
            prop_assert_eq!(answer.solutions, solver("degree+singles+locked+alldiff").solve(puzzle, &uncapped).solutions);
        }
    }

    #[test]
    fn dlx_and_rescan_walk_the_trees_of_the_model_on_every_kind(puzzles in vec(any_puzzle(), 12)) {
        let limits = Limits::default().with_max_solutions(5).with_max_nodes(2000);
        for (twin, model) in [("dlx", "exact"), ("first+rescan", "first"), ("mrv+rescan", "mrv")] {
            let answers = |name| solver(name).solve_all(&puzzles, &limits);
            prop_assert_eq!(answers(twin), answers(model));
        }
    }
}

/// Puzzles on which a search that branches on cells, even with `alldiff`, can be lost for long.
#[test]
fn a_lost_search_is_handed_to_a_stronger_one_at_the_same_node() {
    let lost = [
        ".965.3.1..........7..............6...2.1.5.....7.....4............4...2.8....1.5.",
        ".1..6........1...3....4.6..........2...6..34....4...................3............",
        ".....431...2.............5.........4.3..2..................1.3....3......5.......",
    ];
    let lost = lost.map(|text| text.parse::<Puzzle>().unwrap());
    let isomorphs = (0..300).map(|seed| lost[seed as usize % 3].isomorph(&mut rng(seed)));
    let puzzles: Vec<Puzzle> = isomorphs.chain(lost.clone()).collect();
    let by_band = Band::new(simd::level()).solve_all(&puzzles, &Limits::default());
    assert_eq!(Engine::Lanes.solver().solve_all(&puzzles, &Limits::default()), by_band);
    let most_nodes = by_band.iter().map(|answer| answer.nodes).max().unwrap();
    assert!(
        (NODES_BEFORE_HAND_OVER..NODES_BEFORE_HAND_OVER + 1000).contains(&most_nodes),
        "{most_nodes}"
    );
    assert!(by_band.iter().map(|answer| answer.solutions).eq([0, 2, 2].repeat(101)));
}

#[test]
fn counting_goes_on_rightly_past_blocking_clauses_reductions_and_hand_overs() {
    let all = Limits::default().with_max_solutions(u64::MAX);
    let count = |name, puzzle: &Puzzle| solver(name).solve(puzzle, &all).solutions;
    let empty = Puzzle::empty(Kind::of_side(4).unwrap());
    assert_eq!(["learn", "auto"].map(|name| count(name, &empty)), [288; 2]);

    let mut loose: Puzzle =
        include_str!("../../../../datasets/16x16.txt").lines().nth(15).unwrap().parse().unwrap();
    loose.values_mut().iter_mut().filter(|value| **value != 0).take(1).for_each(|value| *value = 0);
    let expected = count("degree+singles+locked+alldiff", &loose);
    let by_learn = Learn::default().solve(&loose, &all);
    assert!(expected > 100 && by_learn.nodes > 10_000, "{expected} {by_learn:?}");
    let mut impatient = Weighted::<4>::new(simd::level()).learning_after(50);
    assert_eq!(
        [by_learn.solutions, count("auto", &loose), impatient.solve(&loose, &all).solutions],
        [expected; 3]
    );
}

#[test]
fn a_search_that_is_split_finds_each_solution_once() {
    let limits = Limits::default().with_max_solutions(300);
    let (mut whole, mut split) = (Learn::default(), Learn::default().splitting_after(1));
    let (mut changed, mut counts) = (0, Vec::new());
    for (at, line) in include_str!("../../../../datasets/hard.txt").lines().take(200).enumerate() {
        let mut puzzle: Puzzle = line.parse().unwrap();
        let givens = puzzle.values_mut().iter_mut().filter(|value| **value != 0);
        givens.take(at % 2).for_each(|value| *value = 0);
        let answer = split.solve(&puzzle, &limits);
        assert_eq!(answer.solutions, solver("mrv+singles").solve(&puzzle, &limits).solutions);
        assert!(answer.digits().is_some_and(|grid| puzzle.is_solved_by(grid)));
        changed += usize::from(answer.nodes != whole.solve(&puzzle, &limits).nodes);
        counts.push(answer.solutions);
    }
    assert!(changed > 45 && counts.iter().any(|count| (2..300).contains(count)), "{changed}");
}

#[test]
fn learn_and_auto_stop_at_the_cap_and_when_asked() {
    let puzzle = Puzzle::empty(Kind::of_side(25).unwrap());
    let (endless, stop) = (Limits::default().with_max_solutions(u64::MAX), Stop::default());
    for mut solver in [Engine::Learn, Engine::Auto].map(Engine::solver) {
        for cap in [1, 32, 33, 3000] {
            let answer = solver.solve(&puzzle, &endless.clone().with_max_nodes(cap));
            assert_eq!((answer.is_capped(), answer.nodes), (true, cap));
        }
        stop.request();
        assert!(solver.solve(&puzzle, &endless.clone().with_stop(&stop)).is_capped());
    }
}
