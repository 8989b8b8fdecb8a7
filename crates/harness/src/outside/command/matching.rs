//! Which grid in a program's output answers which puzzle.
//!
//! Positions cannot tell, as banners and messages come and go. So a grid is credited only to a
//! puzzle that it solves, and only in the order of the puzzles.

use corpus::PrintedGrids;
use solver::grid::{PartSet, Puzzle, Solution};

/// It ends at the last puzzle that has a grid. `None` is a puzzle that the program passed over.
#[derive(Default)]
pub struct Answers {
    pub grids: Vec<Option<Solution>>,
    /// How many lines came after the last grid.
    pub lines_after: usize,
}

impl Answers {
    pub fn of(puzzles: &[Puzzle], lines: &[String]) -> Self {
        let parts =
            puzzles.iter().fold(PartSet::NONE, |all, puzzle| all.union(puzzle.kind().parts()));
        let kind = puzzles.first().map(Puzzle::kind).unwrap_or_default().with_parts(parts);
        let (mut reader, mut answers, mut strays) =
            (PrintedGrids::new(kind), Self::default(), Vec::new());
        for line in lines.iter().map(Some).chain([None]) {
            let grids = match line {
                Some(line) => reader.line(line),
                None => reader.finish(),
            };
            answers.lines_after = if grids.is_empty() {
                answers.lines_after + usize::from(line.is_some())
            } else {
                0
            };
            grids.into_iter().for_each(|grid| answers.add(grid, puzzles, &mut strays));
        }
        let rest = &puzzles[answers.grids.len()..];
        answers.pass_over(&rest[..rest.len().min(strays.len())], &mut strays);
        answers
    }

    fn add(&mut self, grid: Solution, puzzles: &[Puzzle], strays: &mut Vec<Solution>) {
        let (answered, rest) = puzzles.split_at(self.grids.len());
        let is_repeat = answered.last().is_some_and(|previous| grid.solves(previous));
        match rest.iter().position(|puzzle| grid.solves(puzzle)) {
            Some(skipped) if skipped == 0 || !is_repeat => {
                self.pass_over(&rest[..skipped], strays);
                self.grids.push(Some(grid));
            }
            _ if is_repeat || rest.iter().any(|puzzle| is_echo(&grid, puzzle)) => {}
            _ => strays.push(grid),
        }
    }

    /// Each grid that solves nothing is the wrong answer of the puzzle here that it is most like.
    fn pass_over(&mut self, puzzles: &[Puzzle], strays: &mut Vec<Solution>) {
        let mut grids = vec![None; puzzles.len()];
        for grid in strays.drain(..).take(puzzles.len()) {
            let changed = |&at: &usize| {
                puzzles[at].cells_changed_in(grid.digits()) * 1000 / puzzles[at].clues().max(1)
            };
            if let Some(at) =
                (0..puzzles.len()).filter(|&at| grids[at].is_none()).min_by_key(changed)
            {
                grids[at] = Some(grid);
            }
        }
        self.grids.extend(grids);
    }
}

/// Only a full puzzle can be taken for an answer.
pub fn is_echo(grid: &Solution, puzzle: &Puzzle) -> bool {
    grid.digits() == puzzle.values() && !grid.solves(puzzle)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use solver::grid::TextForm;
    use solver::samples::{any_kind, classic_puzzle, puzzle_of, seeded};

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
}
