//! Properties of the model. Its exact counts are tested against a reference in `tests/`.

use dokubench_solver::grid::{Layout, Puzzle, members};
use dokubench_solver::samples::{
    any_puzzle, classic_puzzle, hard, nine_by_nine, puzzle_with_parts, rng, seeded, solver,
};
use dokubench_solver::search::*;
use dokubench_solver::{Limits, Solver, simd};
use proptest::prelude::*;

/// Adds the digits of the solutions that are found in `most` nodes, by a search that shares no code
/// with the model.
fn add_solutions(
    puzzle: &Puzzle,
    layout: &Layout,
    grid: &mut [u32],
    found: &mut [u32],
    most: &mut u32,
) {
    let options = |cell: usize| {
        let peers = layout.peers(cell).iter();
        peers.fold(puzzle.candidates(cell), |set, &peer| set & !grid[usize::from(peer)])
    };
    let open = (0..grid.len()).filter(|&cell| grid[cell] == 0).map(|cell| (cell, options(cell)));
    let Some((cell, digits)) = open.min_by_key(|&(_, digits)| digits.count_ones()) else {
        if puzzle.is_solved_by(&Vec::from_iter(grid.iter().map(|digit| digit.ilog2() as u8 + 1))) {
            found.iter_mut().zip(grid).for_each(|(set, digit)| *set |= *digit);
        }
        return;
    };
    for digit in members(digits) {
        if *most > 0 {
            *most -= 1;
            grid[cell] = 1 << digit;
            add_solutions(puzzle, layout, grid, found, most);
        }
    }
    grid[cell] = 0;
}

/// The vector board is held to the trees of the general search, so only that is asked.
fn pruned(puzzle: &Puzzle, rules: RuleSet) -> Option<Vec<u32>> {
    GeneralSearch::new(Branching::Mrv, rules).pruned(&puzzle.layout(), &puzzle.all_candidates())
}

fn with_its_needs(rules: RuleSet) -> RuleSet {
    if rules.advanced().is_empty() { rules } else { rules | RuleSet::SINGLES }
}

/// Those whose nodes are quick on any grid.
fn quick_rules() -> impl Iterator<Item = Rule> + Clone {
    let is_quick = |rule: &Rule| {
        *rule != Rule::DoubleTrial && rule.braid_length().is_none_or(|length| length <= 3)
    };
    Rule::ALL.iter().copied().filter(is_quick)
}

fn any_model() -> impl Strategy<Value = (Branching, RuleSet)> {
    let fitting = quick_rules().filter(|&rule| RuleSet::of(&[rule]).fits_vectors());
    let rules = prop::sample::subsequence(fitting.collect::<Vec<_>>(), 0..4);
    let rules = rules.prop_map(|rules| with_its_needs(RuleSet::of(&rules)));
    (prop::sample::select(&Branching::ALL[..]), rules)
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn no_rule_removes_a_digit_of_any_solution(
        puzzle in prop_oneof![classic_puzzle(), puzzle_with_parts(), any_puzzle().prop_filter("quick", |p| p.side() <= 16)],
    ) {
        let mut needed = vec![0; puzzle.kind().cells()];
        // The naive search reads no sums, so it would find few solutions of a killer.
        if let Some(digits) = solver("auto").solve(&puzzle, &Limits::default()).digits().filter(|digits| puzzle.is_solved_by(digits)) {
            needed = digits.iter().map(|digit| 1 << (digit - 1)).collect();
        }
        add_solutions(&puzzle, &puzzle.layout(), &mut vec![0; needed.len()], &mut needed, &mut 5000);
        let each = quick_rules().chain((puzzle.side() < 9).then_some(Rule::DoubleTrial)).map(|rule| with_its_needs(RuleSet::of(&[rule])));
        for rules in each.chain([RuleSet::of(&Vec::from_iter(quick_rules()))]) {
            let left = pruned(&puzzle, rules).unwrap_or(vec![0; needed.len()]);
            prop_assert!(needed.iter().zip(left).all(|(needed, left)| needed & !left == 0), "{:?}", rules.words());
        }
    }

    #[test]
    fn an_isomorph_keeps_the_solution_count(puzzle in prop_oneof![classic_puzzle(), any_puzzle()], seed: u64) {
        let mut search = Search::new(Branching::Exact, RuleSet::SINGLES | RuleSet::LOCKED);
        let mut count = |puzzle| search.solve(puzzle, &Limits::default().with_max_solutions(200)).solutions;
        let isomorph = puzzle.isomorph(&mut rng(seed));
        prop_assert_ne!(&isomorph, &puzzle);
        prop_assert_eq!(count(&isomorph), count(&puzzle));
    }

    #[test]
    fn isomorphs_share_a_level(puzzle in prop_oneof![classic_puzzle(), any_puzzle()], seed: u64) {
        let mut grader = Grader::default();
        prop_assert_eq!(grader.difficulty(&puzzle.isomorph(&mut rng(seed))), grader.difficulty(&puzzle));
    }

    #[test]
    fn every_simd_level_and_the_general_search_walk_the_same_tree(
        puzzle in nine_by_nine(),
        (branching, rules) in any_model(),
    ) {
        let limits = Limits::default().with_max_nodes(300);
        let expected = GeneralSearch::new(branching, rules).search(&puzzle, &limits, None);
        for level in simd::available_levels() {
            prop_assert_eq!(&VectorSearch::new(branching, rules).at_level(level).solve(&puzzle, &limits), &expected);
        }
    }

    #[test]
    fn a_classic_puzzle_keeps_its_counts_as_pencilmarks(puzzle in classic_puzzle(), (branching, rules) in any_model()) {
        let (mut search, limits) = (Search::new(branching, rules), Limits::default().with_max_nodes(300));
        prop_assert_eq!(search.solve(&puzzle.as_pencilmarks(), &limits), search.solve(&puzzle, &limits));
    }
}

#[test]
fn the_cap_stops_a_search_only_if_it_would_be_passed() {
    let mut search = Search::new(Branching::Mrv, RuleSet::SINGLES);
    let whole = search.solve(&hard(), &Limits::default());
    let nodes = whole.nodes;
    assert_eq!(search.solve(&hard(), &Limits::default().with_max_nodes(nodes)), whole);
    let cut = search.solve(&hard(), &Limits::default().with_max_nodes(nodes - 1));
    assert_eq!((cut.is_capped(), cut.nodes), (true, nodes - 1));
}

#[test]
fn every_rule_is_seen_to_remove_something() {
    let large = include_str!("../../../../datasets/16x16.txt").lines().take(3);
    let large = large.map(|line| line.parse().unwrap()).collect();
    for (puzzles, &rule) in [vec![hard()], large]
        .iter()
        .flat_map(|all| Rule::ALL.iter().map(move |rule| (all, rule)))
        .filter(|(_, rule)| rule.has_vector_form() && **rule != Rule::Forward)
    {
        let (mut counts, limits) = (RuleCounts::default(), Limits::default().with_max_nodes(2000));
        let mut search = Search::new(Branching::Mrv, with_its_needs(RuleSet::of(&[rule])));
        puzzles.iter().for_each(|puzzle| search.count_rules(puzzle, &limits, &mut counts));
        let work = counts.of(rule);
        assert!(work.runs >= work.changes && work.changes > 0 && work.removed > 0, "{rule:?}");
    }
}
