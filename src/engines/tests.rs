//! `lanes` and `band` walk one tree, whatever the width, the level or the neighbours.

use proptest::collection::vec;
use proptest::prelude::*;

use super::*;
use crate::grid::AnyPuzzle;
use crate::grid::samples::{any_puzzle, classic_puzzle, nine_by_nine, rng, seeded};
use crate::search::Model;
use crate::simd;
use crate::solver::{Limits, Outcome};

/// The outcomes without their times.
fn solve_all(solver: &mut dyn AnySolver, puzzles: &[AnyPuzzle], limits: &Limits) -> Vec<Outcome> {
    let mut outcomes = Vec::new();
    solver.solve_batch(puzzles, limits, &mut outcomes);
    outcomes
        .into_iter()
        .map(|outcome| Outcome { time_ns: None, timed_alone: false, ..outcome })
        .collect()
}

/// The levels give 8, 16 and 32 lanes. This gives 32 where the CPU has only AVX2.
#[cfg(target_arch = "x86_64")]
fn at_32_lanes(puzzles: &[AnyPuzzle], limits: &Limits) -> Option<Vec<Outcome>> {
    let mut lanes = lanes::Lanes::<_, fearless_simd::u16x32<_>>::new(simd::level().as_avx2()?);
    Some(solve_all(&mut lanes, puzzles, limits))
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
        let expected = solve_all(&mut Band::new(simd::level()), &puzzles, &limits);
        for level in simd::available_levels() {
            prop_assert_eq!(&solve_all(lanes::at_level(level).as_mut(), &puzzles, &limits), &expected);
            prop_assert_eq!(&solve_all(&mut Band::new(level), &puzzles, &limits), &expected);
        }
        #[cfg(target_arch = "x86_64")]
        if let Some(outcomes) = at_32_lanes(&puzzles, &limits) {
            prop_assert_eq!(&outcomes, &expected);
        }
    }

    #[test]
    fn all_variants_agree_on_the_solutions(puzzles in vec(classic_puzzle(), 12)) {
        let limits = Limits::default().with_max_solutions(5);
        let models = ["mrv", "mrv+rescan", "first+hidden", "degree+naked+locked", "exact", "first+singles+probe"];
        let models = models.map(|name| name.parse::<Model>().unwrap().solver());
        let counts = |outcomes: &[Outcome]| outcomes.iter().map(Outcome::solutions).collect::<Vec<_>>();
        let expected = counts(&solve_all(&mut Dlx::new(), &puzzles, &limits));
        for mut solver in models.into_iter().chain(Engine::ALL.map(Engine::solver)) {
            let outcomes = solve_all(solver.as_mut(), &puzzles, &limits);
            prop_assert_eq!(&counts(&outcomes), &expected);
            for (outcome, puzzle) in outcomes.iter().zip(&puzzles) {
                prop_assert_eq!(outcome.digits().map(|grid| puzzle.is_solved_by(grid)), (outcome.solutions() > 0).then_some(true));
            }
        }
    }

    #[test]
    fn dlx_and_rescan_walk_the_trees_of_the_model_on_every_kind(puzzles in vec(any_puzzle(), 12)) {
        let limits = Limits::default().with_max_solutions(5).with_max_nodes(2000);
        for (twin, model) in [("dlx", "exact"), ("first+rescan", "first"), ("mrv+rescan", "mrv")] {
            let outcomes = |name| solve_all(crate::any_solver(name).unwrap().as_mut(), &puzzles, &limits);
            prop_assert_eq!(outcomes(twin), outcomes(model));
        }
    }
}

/// Branching on cells takes tens of thousands of nodes to refute this puzzle.
#[test]
fn a_lost_search_is_handed_to_a_stronger_one_at_the_same_node() {
    let lost: AnyPuzzle =
        ".965.3.1..........7..............6...2.1.5.....7.....4............4...2.8....1.5."
            .parse()
            .unwrap();
    let puzzles: Vec<AnyPuzzle> = (0..40).map(|seed| lost.isomorph(&mut rng(seed))).collect();
    let by_band = solve_all(&mut Band::new(simd::level()), &puzzles, &Limits::default());
    assert_eq!(solve_all(Engine::Lanes.solver().as_mut(), &puzzles, &Limits::default()), by_band);
    let most_nodes = by_band.iter().filter_map(Outcome::nodes).max().unwrap();
    assert!((choose::PATIENCE..choose::PATIENCE + 100).contains(&most_nodes), "{most_nodes}");
    assert!(by_band.iter().all(|outcome| outcome.solutions() == 0));
}
