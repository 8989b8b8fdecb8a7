//! Properties of the model. Its exact counts are tested against a reference in `tests/`.

use fearless_simd::dispatch;
use proptest::prelude::*;

use super::rules::{Unobserved, propagate};
use super::*;
use crate::grid::samples::{any_puzzle, hard, rng, seeded};
use crate::grid::{CELLS, PEERS, Puzzle};
use crate::simd::{self, Board, Stored};
use crate::solver::Limits;

/// Every candidate that is in some solution, by a search that shares no code with the model.
fn digits_of_solutions(grid: &mut [u8; CELLS], found: &mut [u16; CELLS]) {
    let options = |cell: usize| {
        PEERS[cell].iter().fold(0x1ff, |set, &peer| set & !(1 << grid[peer as usize] >> 1))
    };
    let open = (0..CELLS).filter(|&cell| grid[cell] == 0).map(|cell| (cell, options(cell)));
    let Some((cell, digits)) = open.min_by_key(|&(_, digits): &(_, u16)| digits.count_ones())
    else {
        return found.iter_mut().zip(grid).for_each(|(set, digit)| *set |= 1 << (*digit - 1));
    };
    for digit in crate::grid::members(digits) {
        grid[cell] = digit as u8 + 1;
        digits_of_solutions(grid, found);
    }
    grid[cell] = 0;
}

fn pruned(puzzle: &Puzzle, rules: RuleSet) -> Option<Stored> {
    dispatch!(simd::level(), simd => {
        let mut board = Board::with_givens(simd, puzzle).ok()?;
        propagate(rules, &mut board, &mut Unobserved).ok().map(|()| board.store())
    })
}

fn with_its_needs(rule: Rule) -> RuleSet {
    let alone = RuleSet::of(&[rule]);
    if alone.advanced().is_empty() { alone } else { alone | RuleSet::SINGLES }
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn no_rule_removes_a_digit_of_any_solution(puzzle in any_puzzle()) {
        let mut needed = [0; CELLS];
        digits_of_solutions(&mut puzzle.digits(), &mut needed);
        for rules in Rule::ALL.iter().map(|&rule| with_its_needs(rule)).chain([RuleSet::of(Rule::ALL)]) {
            let left = pruned(&puzzle, rules).unwrap_or(Stored::ZERO);
            prop_assert!((0..CELLS).all(|cell| needed[cell] & !left.get(cell) == 0), "{:?}", rules.words());
        }
    }

    #[test]
    fn an_isomorph_keeps_the_solution_count(puzzle in any_puzzle(), seed: u64) {
        let mut search = Search::new(Branching::Mrv, RuleSet::SINGLES);
        let mut count = |puzzle| search.solve(&puzzle, &Limits::default().with_max_solutions(500)).solutions();
        let isomorph = puzzle.isomorph(&mut rng(seed));
        prop_assert_ne!(isomorph, puzzle);
        prop_assert_eq!(count(isomorph), count(puzzle));
    }

    #[test]
    fn every_simd_level_walks_the_same_tree(puzzle in any_puzzle(), branching in 0..5usize, rule in 0..Rule::ALL.len()) {
        let limits = Limits::default().with_max_nodes(300);
        let solve = |level| {
            Search::new(Branching::ALL[branching], with_its_needs(Rule::ALL[rule])).at_level(level).solve(&puzzle, &limits)
        };
        for level in simd::available_levels() {
            prop_assert_eq!(solve(level), solve(simd::level()));
        }
    }
}

#[test]
fn the_cap_stops_a_search_only_if_it_would_be_passed() {
    let mut search = Search::new(Branching::Mrv, RuleSet::SINGLES);
    let whole = search.solve(&hard(), &Limits::default());
    let nodes = whole.nodes().unwrap();
    assert_eq!(search.solve(&hard(), &Limits::default().with_max_nodes(nodes)), whole);
    let cut = search.solve(&hard(), &Limits::default().with_max_nodes(nodes - 1));
    assert_eq!((cut.is_capped(), cut.nodes()), (true, Some(nodes - 1)));
}

#[test]
fn every_rule_is_seen_to_remove_something() {
    for &rule in Rule::ALL {
        let mut counts = RuleCounts::default();
        let limits = Limits::default().with_max_nodes(2000);
        Search::new(Branching::Mrv, with_its_needs(rule)).count_rules(
            &hard(),
            &limits,
            &mut counts,
        );
        let [runs, changes, removed] = counts.of(rule);
        assert!(
            runs > changes && changes > 0 && removed > 0,
            "{rule:?}: {runs} {changes} {removed}"
        );
    }
}
