//! The rules that look far ahead, against their definitions. Here they remove one candidate at a time, in random order.

use dokubench_solver::grid::{Layout, Puzzle, members};
use dokubench_solver::samples::{any_puzzle, classic_puzzle, hard, puzzle_with_parts, rng, seeded};
use dokubench_solver::search::{
    BraidRater, BraidRating, Branching, GeneralSearch, Model, Rule, RuleSet,
};
use dokubench_solver::{Limits, Stop};
use proptest::prelude::*;

/// A cell, and a digit from 0.
type Candidate = (usize, usize);

struct Definitions<'a> {
    layout: &'a Layout,
    singles: GeneralSearch,
}

impl Definitions<'_> {
    fn clash(&self, a: Candidate, b: Candidate) -> bool {
        if a.0 == b.0 {
            a.1 != b.1
        } else {
            a.1 == b.1 && self.layout.peers(a.0).contains(&(b.0 as u16))
        }
    }

    fn choices(&self, grid: &[u32]) -> Vec<Vec<Candidate>> {
        let cells =
            (0..grid.len()).map(|cell| members(grid[cell]).map(|digit| (cell, digit)).collect());
        let places = (0..self.layout.unit_count() * self.layout.side).map(|at| {
            let (unit, digit) = (self.layout.unit(at / self.layout.side), at % self.layout.side);
            let all = unit.iter().map(|&cell| (usize::from(cell), digit));
            all.filter(|&(cell, _)| grid[cell] >> digit & 1 == 1).collect()
        });
        cells.chain(places).filter(|options: &Vec<_>| options.len() > 1).collect()
    }

    fn has_chain(&self, choices: &[Vec<Candidate>], start: Candidate) -> bool {
        let (mut forced, mut next) = (vec![start], 0);
        while let Some(&latest) = forced.get(next) {
            next += 1;
            for pair in choices.iter().filter(|options| options.len() == 2) {
                for (option, other) in [(pair[0], pair[1]), (pair[1], pair[0])] {
                    if self.clash(latest, option) && !forced.contains(&other) {
                        forced.push(other);
                    }
                }
            }
        }
        forced.into_iter().any(|each| self.clash(each, start))
    }

    fn has_braid(&self, choices: &[Vec<Candidate>], placed: Candidate, length: usize) -> bool {
        let left = |options: &Vec<Candidate>| {
            options.iter().copied().filter(|&option| !self.clash(option, placed)).collect()
        };
        let choices: Vec<Vec<_>> =
            choices.iter().filter(|all| !all.contains(&placed)).map(left).collect();
        let mut singles = choices.iter().filter(|options| options.len() == 1 && length > 1);
        choices.iter().any(Vec::is_empty)
            || singles.any(|only| self.has_braid(&choices, only[0], length - 1))
    }

    fn has_template(&self, grid: &[u32], chosen: &[Candidate]) -> bool {
        let is_empty =
            |unit: &&[u16]| chosen.iter().all(|&(cell, _)| !unit.contains(&(cell as u16)));
        let mut units = (0..self.layout.unit_count()).map(|unit| self.layout.unit(unit));
        units.find(is_empty).is_none_or(|unit| {
            unit.iter().map(|&cell| (usize::from(cell), chosen[0].1)).any(|next| {
                grid[next.0] >> next.1 & 1 == 1
                    && chosen.iter().all(|&each| !self.clash(each, next))
                    && self.has_template(grid, &[chosen, &[next]].concat())
            })
        })
    }

    /// What singles and the rule leave, unless they fail.
    fn pruned(&mut self, grid: &[u32], rule: Rule, seed: u64) -> Option<Vec<u32>> {
        let grid = self.singles.pruned(self.layout, grid)?;
        let choices = self.choices(&grid);
        let open = (0..grid.len()).filter(|&cell| grid[cell].count_ones() > 1);
        let mut candidates = Vec::from_iter(
            open.flat_map(|cell| members(grid[cell]).map(move |digit| (cell, digit))),
        );
        rng(seed).shuffle(&mut candidates);
        let with =
            |cell: usize, digits: u32| [&grid[..cell], &[digits], &grid[cell + 1..]].concat();
        let goes = |&candidate @ (cell, digit): &Candidate| match rule {
            Rule::Templates => !self.has_template(&grid, &[candidate]),
            Rule::Chains => self.has_chain(&choices, candidate),
            Rule::Trial => self.singles.pruned(self.layout, &with(cell, 1 << digit)).is_none(),
            Rule::DoubleTrial => self.pruned(&with(cell, 1 << digit), Rule::Trial, seed).is_none(),
            _ => self.has_braid(&choices, candidate, rule.braid_length().unwrap()),
        };
        match candidates.into_iter().find(goes) {
            Some((cell, digit)) => {
                self.pruned(&with(cell, grid[cell] ^ 1 << digit), rule, seed + 1)
            }
            None => Some(grid),
        }
    }
}

fn pruned(puzzle: &Puzzle, rules: &[Rule]) -> Option<Vec<u32>> {
    let mut search = GeneralSearch::new(Branching::Mrv, RuleSet::SINGLES | RuleSet::of(rules));
    search.pruned(&puzzle.layout(), &puzzle.all_candidates())
}

fn small_puzzle() -> impl Strategy<Value = Puzzle> {
    prop_oneof![classic_puzzle(), puzzle_with_parts(), any_puzzle()]
        .prop_filter("quick", |p| p.side() <= 9)
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn each_rule_leaves_what_its_definition_does_in_any_order(puzzle in small_puzzle(), seed: u32) {
        let singles = GeneralSearch::new(Branching::Mrv, RuleSet::SINGLES);
        let mut definitions = Definitions { layout: &puzzle.layout(), singles };
        let costly = [Rule::Braid4, Rule::DoubleTrial].into_iter().filter(|_| puzzle.side() < 9);
        for rule in [Rule::Templates, Rule::Chains, Rule::Braid2, Rule::Trial].into_iter().chain(costly) {
            let expected = definitions.pruned(&puzzle.all_candidates(), rule, seed.into());
            prop_assert_eq!(pruned(&puzzle, &[rule]), expected, "{:?}", rule);
        }
    }

    #[test]
    fn what_a_rule_leaves_does_not_depend_on_the_order_of_the_cells(puzzle in small_puzzle()) {
        use Rule::*;
        for rule in [NakedQuad, HiddenQuad, Jellyfish, Templates, Chains, Braid3, Braid5, Trial, DoubleTrial] {
            let turned = pruned(&puzzle.upside_down(), &[rule]).map(|grid| grid.into_iter().rev().collect());
            prop_assert_eq!(turned, pruned(&puzzle, &[rule]), "{:?}", rule);
        }
    }

    #[test]
    fn the_b_rating_is_the_shortest_braid_that_settles_a_puzzle(puzzle in small_puzzle()) {
        let settles = |rule: Rule| pruned(&puzzle, &[rule]).is_none_or(|grid| grid.iter().all(|set| set.is_power_of_two()));
        let BraidRating { braid, trial_depth } = BraidRater::default().rate(&puzzle, &Stop::default());
        let depth = [Rule::Naked, Rule::Trial, Rule::DoubleTrial].into_iter().position(settles);
        prop_assert_eq!(trial_depth, depth.or(Some(3)));
        let braids = Rule::ALL.iter().copied().filter(|rule| rule.braid_length().is_some());
        let ladder = [Rule::Naked, Rule::CommonPeers].into_iter().chain(braids);
        prop_assert_eq!(braid, ladder.take_while(|_| trial_depth < Some(2)).position(settles));
    }
}

#[test]
fn a_stop_reaches_into_a_node() {
    for name in ["mrv+singles+double-trial", "mrv+singles+braid-30+general"] {
        // The search itself asks only at its start.
        let asked = std::sync::atomic::AtomicU32::new(0);
        let stop = Stop::default()
            .or_when(move || asked.fetch_add(1, std::sync::atomic::Ordering::Relaxed) > 3);
        let mut solver = name.parse::<Model>().unwrap().solver();
        let answer = solver.solve(&hard(), &Limits::default().with_stop(&stop));
        assert_eq!((answer.is_capped(), answer.nodes, answer.solutions), (true, 1, 0), "{name}");
    }
}
