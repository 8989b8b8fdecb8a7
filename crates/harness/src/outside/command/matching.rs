//! Which grid in a program's output answers which puzzle.
//!
//! Positions cannot tell, as banners and messages come and go, and threads finish in any order. So
//! each printed grid is credited to one puzzle that it solves, and as many puzzles as possible get
//! one. The order decides only between puzzles that share a solution, and where a wrong grid belongs.

mod index;

use std::collections::{BTreeSet, HashSet};

use corpus::PrintedGrids;
use solver::grid::{PartSet, Puzzle, Solution};

use index::Index;

/// How many puzzles in a row may be passed over before the order of the output is given up on.
const LOOKAHEAD: usize = 16;
/// About how many times wrong grids are compared with puzzles in all, to find their places.
const COMPARISONS: usize = 1 << 22;
/// Out of order, a grid that breaks more of each thousand clues is no attempt at that puzzle.
const MOST_BROKEN: usize = 250;

/// It ends at the last puzzle that has a grid. `None` is a puzzle that the program passed over.
#[derive(Default)]
pub struct Answers {
    pub grids: Vec<Option<Solution>>,
    /// How many lines came after the last grid.
    pub lines_after: usize,
}

impl Answers {
    pub fn of(puzzles: &[Puzzle], lines: &[String]) -> Self {
        let (printed, lines_after) = grids_in(lines, puzzles);
        let mut owners = credit_in_order(&printed, puzzles);
        credit_the_rest(&printed, puzzles, &mut owners);
        blame(&printed, puzzles, &mut owners);
        let mut grids = vec![None; owners.iter().flatten().max().map_or(0, |last| last + 1)];
        for (grid, owner) in printed.into_iter().zip(owners) {
            if let Some(owner) = owner {
                grids[owner] = Some(grid);
            }
        }
        Self { grids, lines_after }
    }
}

/// The grids that were printed, and how many lines came after the last.
fn grids_in(lines: &[String], puzzles: &[Puzzle]) -> (Vec<Solution>, usize) {
    let parts = puzzles.iter().fold(PartSet::NONE, |all, puzzle| all.union(puzzle.kind().parts()));
    let kind = puzzles.first().map(Puzzle::kind).unwrap_or_default().with_parts(parts);
    let (mut reader, mut grids, mut lines_after) = (PrintedGrids::new(kind), Vec::new(), 0);
    for line in lines.iter().map(Some).chain([None]) {
        let more = match line {
            Some(line) => reader.line(line),
            None => reader.finish(),
        };
        lines_after = if more.is_empty() { lines_after + usize::from(line.is_some()) } else { 0 };
        grids.extend(more);
    }
    (grids, lines_after)
}

/// For each grid, the puzzle that it answers if the program keeps to the order of its input.
fn credit_in_order(grids: &[Solution], puzzles: &[Puzzle]) -> Vec<Option<usize>> {
    let mut next = 0;
    let owner = |grid: &Solution| {
        let is_repeat = puzzles[..next].last().is_some_and(|previous| grid.solves(previous));
        let mut near = puzzles[next..].iter().take(if is_repeat { 1 } else { LOOKAHEAD });
        next += near.position(|puzzle| grid.solves(puzzle))? + 1;
        Some(next - 1)
    };
    grids.iter().map(owner).collect()
}

fn unanswered(puzzles: &[Puzzle], owners: &[Option<usize>]) -> Vec<usize> {
    let mut is_answered = vec![false; puzzles.len()];
    owners.iter().flatten().for_each(|&owner| is_answered[owner] = true);
    (0..puzzles.len()).filter(|&at| !is_answered[at]).collect()
}

/// A puzzle with several solutions may hold the grid that another needs. So a puzzle may take a
/// grid whose owner can take another, and so on. These are the augmenting paths of a bipartite
/// matching, and each round tries a grid only once.
fn credit_the_rest(grids: &[Solution], puzzles: &[Puzzle], owners: &mut [Option<usize>]) {
    let mut waiting = unanswered(puzzles, owners);
    if waiting.is_empty() || !owners.contains(&None) {
        return;
    }
    let mut index = Index::new(grids, puzzles);
    let mut free = index.set_of(|grid| owners[grid].is_none());
    // No grid becomes free again, so a puzzle that found none need not look twice.
    let mut may_find_free = vec![true; puzzles.len()];
    // The first round moves no grid, which leaves few puzzles for the others.
    for round in 0.. {
        let mut untried = index.set_of(|grid| round > 0 && owners[grid].is_some());
        let before = waiting.len();
        waiting.retain(|&first| {
            let (mut path, mut puzzle) = (Vec::new(), first);
            loop {
                if may_find_free[puzzle]
                    && let Some(grid) = index.take(puzzle, &mut free)
                {
                    path.push((grid, puzzle));
                    path.into_iter().for_each(|(grid, puzzle)| owners[grid] = Some(puzzle));
                    return false;
                }
                may_find_free[puzzle] = false;
                if let Some(grid) = index.take(puzzle, &mut untried) {
                    path.push((grid, puzzle));
                    puzzle = owners[grid].expect("only grids with owners are tried");
                } else if let Some((_, earlier)) = path.pop() {
                    puzzle = earlier;
                } else {
                    return true;
                }
            }
        });
        if !owners.contains(&None) || (round > 0 && waiting.len() == before) {
            break;
        }
    }
}

/// A grid that is left over is an echo, or more about the puzzle of a neighbouring grid, or else the
/// wrong answer of the unanswered puzzle that it is most like. If the output is in order, that
/// puzzle must lie between those of its neighbours.
fn blame(grids: &[Solution], puzzles: &[Puzzle], owners: &mut [Option<usize>]) {
    let mut waiting = BTreeSet::from_iter(unanswered(puzzles, owners));
    let echoes: HashSet<&[u8]> =
        puzzles.iter().map(Puzzle::values).filter(|values| !values.contains(&0)).collect();
    let is_in_order = owners.iter().flatten().is_sorted();
    let left_over = owners.iter().filter(|owner| owner.is_none()).count();
    let reach = (COMPARISONS / left_over.max(1)).max(LOOKAHEAD);
    let (mut at, mut previous) = (0, None);
    while at < grids.len() {
        let end = (at..grids.len()).find(|&end| owners[end].is_some()).unwrap_or(grids.len());
        let next = owners.get(end).copied().flatten();
        let is_repeat =
            |at: usize| previous.into_iter().chain(next).any(|own| grids[at].solves(&puzzles[own]));
        let strays: Vec<usize> = (at..end)
            .filter(|&at| !is_repeat(at) && !echoes.contains(grids[at].digits()))
            .collect();
        let start = previous.map_or(0, |previous: usize| previous + 1);
        let places = match is_in_order {
            true => start..next.unwrap_or(start + strays.len()),
            false => 0..puzzles.len(),
        };
        for stray in strays {
            let after = waiting.range(start..places.end).take(reach);
            let before = waiting.range(places.start..start).rev().take(reach);
            let near = after.chain(before).map(|&own| (own, broken(&grids[stray], &puzzles[own])));
            let best = near.min_by_key(|&(_, broken)| broken);
            owners[stray] = best
                .filter(|&(_, broken)| is_in_order || broken <= MOST_BROKEN)
                .and_then(|(own, _)| waiting.take(&own));
        }
        (at, previous) = (end + 1, next);
    }
}

/// How many of each thousand clues and sums the grid does not keep.
fn broken(grid: &Solution, puzzle: &Puzzle) -> usize {
    let sums = puzzle.parts().cages.iter().filter(|cage| cage.sum != 0);
    let wrong_sums = sums.clone().filter(|&cage| cage.with_sum_in(grid.digits()) != *cage).count();
    (puzzle.cells_changed_in(grid.digits()) + wrong_sums) * 1000
        / (puzzle.clues() + sums.count()).max(1)
}

/// Only a full puzzle can be taken for an answer.
pub fn is_echo(grid: &Solution, puzzle: &Puzzle) -> bool {
    grid.digits() == puzzle.values() && !grid.solves(puzzle)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use solver::grid::{Kind, Part, Symbols, TextForm};
    use solver::samples::{any_kind, classic_puzzle, puzzle_of, rng, seeded};

    proptest! {
        #![proptest_config(seeded(200))]

        #[test]
        fn whatever_else_is_printed_each_puzzle_gets_its_own_answer(
            cases in prop_oneof![
                prop::collection::vec((classic_puzzle(), any::<[bool; 2]>()), 1..8),
                // Small puzzles share solutions by chance.
                any_kind().prop_filter("large", |kind| kind.side() > 6).prop_flat_map(|kind| {
                    prop::collection::vec((any::<u64>().prop_map(move |seed| puzzle_of(kind, seed)), any::<[bool; 2]>()), 1..4)
                }),
            ],
            (echoes, grids, zeros) in any::<(bool, bool, bool)>(),
            chatter in prop::sample::select(&["", "Solver 1.0\n", "0.0123456\n", "took 123456789 ns\n", "\n---\n", "123456789\n"][..]),
        ) {
            let form = TextForm { grids, zeros, spaces: false };
            let (mut text, mut expected) = (chatter.to_owned(), Vec::new());
            for (puzzle, [is_skipped, is_doubled]) in &cases {
                let outcome = solver::samples::solver("exact+singles").solve(puzzle, &Default::default());
                let answer = outcome.solution.filter(|_| !is_skipped);
                let echo = echoes.then(|| puzzle.clone()).into_iter();
                let printed: Vec<Puzzle> = echo.chain(answer.iter().flat_map(|grid| vec![Puzzle::new(puzzle.kind().of_solutions(), grid.digits()); 1 + usize::from(*is_doubled)])).collect();
                text += &(String::from_utf8(form.write(&printed)).unwrap() + chatter);
                expected.push(answer);
            }
            let puzzles: Vec<Puzzle> = cases.iter().map(|case| case.0.clone()).collect();
            let mut found = Answers::of(&puzzles, &text.lines().map(str::to_owned).collect::<Vec<_>>()).grids;
            found.resize(puzzles.len(), None);
            prop_assert_eq!(found, expected, "{}", text);
        }
    }

    fn lines_of<'a>(grids: impl IntoIterator<Item = &'a Solution>) -> Vec<String> {
        grids.into_iter().map(|grid| Symbols::PLAIN.text(grid.digits()).to_string()).collect()
    }

    fn answers(puzzles: &[Puzzle], lines: &[String]) -> Vec<Option<Solution>> {
        let mut grids = Answers::of(puzzles, lines).grids;
        assert!(grids.last().is_none_or(Option::is_some));
        grids.resize(puzzles.len(), None);
        grids
    }

    /// Isomorphs of a full grid, each with a share of its cells from `percents`, and their grids.
    fn cases(
        kind: Kind,
        count: usize,
        percents: &[usize],
        seed: u64,
    ) -> (Vec<Puzzle>, Vec<Solution>) {
        let (full, mut rng) =
            (Puzzle::patterned(kind.of_solutions().with_parts(kind.parts()), 0, 0), rng(seed));
        let case = |at: usize| {
            let mut puzzle = full.isomorph(&mut rng);
            let (grid, percent) = (Solution::new(puzzle.values()), percents[at % percents.len()]);
            puzzle
                .values_mut()
                .iter_mut()
                .for_each(|digit| *digit *= u8::from(rng.below(100) < percent));
            (if kind == Kind::Pencilmarks { puzzle.as_pencilmarks() } else { puzzle }, grid)
        };
        (0..count).map(case).unzip()
    }

    fn kinds() -> [Kind; 5] {
        let [killer, jigsaw] = [Part::Cages, Part::Regions]
            .map(|part| Kind::CLASSIC.with_parts(PartSet::NONE.with(part)));
        [Kind::of_side(4).unwrap(), Kind::CLASSIC, Kind::Pencilmarks, killer, jigsaw]
    }

    proptest! {
        #![proptest_config(seeded(40))]

        #[test]
        fn in_any_order_every_puzzle_gets_a_grid_of_its_own_that_solves_it(
            kind in prop::sample::select(kinds().to_vec()),
            (count, seed) in (1..80usize, any::<u64>()),
        ) {
            let (mut puzzles, mut grids) = cases(kind, count, &[60, 0, 30, 5, 100], seed);
            puzzles.extend_from_within(..count / 2);
            grids.extend_from_within(..count / 2);
            let mut lines = lines_of(&grids);
            rng(seed).shuffle(&mut lines);
            let found = answers(&puzzles, &lines);
            prop_assert!(found.iter().zip(&puzzles).all(|(grid, puzzle)| grid.as_ref().is_some_and(|grid| grid.solves(puzzle))));
            let mut used = lines_of(found.iter().flatten());
            used.sort();
            lines.sort();
            prop_assert_eq!(used, lines);
        }

        #[test]
        fn in_any_order_a_wrong_grid_goes_to_its_puzzle_and_not_to_one_that_was_passed_over(
            (seed, is_shuffled) in any::<(u64, bool)>(),
            faults in prop::collection::vec(0..4, 40),
        ) {
            let (puzzles, grids) = cases(Kind::CLASSIC, faults.len(), &[50], seed);
            let answer = |(grid, fault): (&Solution, i32)| {
                let mut digits = grid.digits().to_vec();
                digits.swap(0, usize::from(fault == 1));
                (fault > 0).then(|| Solution::new(&digits))
            };
            // As the marker does, the last puzzle shows that the program went through.
            let faults = faults[1..].iter().copied().chain([2]);
            let expected: Vec<Option<Solution>> = grids.iter().zip(faults).map(answer).collect();
            let mut lines = lines_of(expected.iter().flatten());
            if is_shuffled {
                rng(seed).shuffle(&mut lines);
            }
            prop_assert_eq!(answers(&puzzles, &lines), expected);
        }
    }

    #[test]
    fn of_puzzles_that_share_a_solution_the_one_whose_grid_is_missing_gets_none() {
        let (puzzles, grids) = cases(Kind::CLASSIC, 3, &[50], 0);
        let puzzles = [&puzzles[..]; 3].concat();
        for missing in 0..puzzles.len() {
            let expected: Vec<Option<Solution>> = (0..puzzles.len())
                .map(|at| (at != missing).then(|| grids[at % 3].clone()))
                .collect();
            assert_eq!(answers(&puzzles, &lines_of(expected.iter().flatten())), expected);
        }
    }

    #[test]
    fn the_echo_of_a_full_puzzle_with_no_solution_is_no_answer() {
        let (mut puzzles, grids) = cases(Kind::CLASSIC, 2, &[100], 0);
        puzzles[0].values_mut().swap(0, 1);
        let lines = [puzzles[1].to_string(), puzzles[0].to_string()];
        assert_eq!(answers(&puzzles, &lines), [None, Some(grids[1].clone())]);
    }
}
