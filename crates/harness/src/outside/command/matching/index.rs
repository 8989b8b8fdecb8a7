//! Finding a grid that solves a puzzle among very many, without trying each.
//!
//! The grids are sorted, so a puzzle that we find to have one solution needs only a binary search.
//! For any other, sets of bits rule out a whole block of grids in a few steps.

use std::ops::Range;

use solver::engines::Auto;
use solver::grid::{Parts, Puzzle, Solution, cells_in, members, sets_with_sum};
use solver::{Limits, Solver};

const WORDS: usize = 16;
const BLOCK: usize = 64 * WORDS;

/// A bit for each grid of a block.
type Bits = [u64; WORDS];

/// Some of the grids of an index.
pub struct GridSet(Vec<Bits>);

pub struct Index<'a> {
    grids: &'a [Solution],
    puzzles: &'a [Puzzle],
    /// The numbers of the grids that could solve a puzzle, in the order of their digits.
    sorted: Vec<usize>,
    /// By cell and digit, the grids that have it.
    having: Vec<GridSet>,
    /// By puzzle, where in `sorted` its solutions can be, once that has been asked.
    ranges: Vec<Option<Range<usize>>>,
    solver: Auto,
}

impl GridSet {
    fn empty(grids: usize) -> Self {
        Self(vec![[0; WORDS]; grids.div_ceil(BLOCK)])
    }

    fn flip(&mut self, at: usize) {
        self.0[at / BLOCK][at % BLOCK / 64] ^= 1 << (at % 64);
    }
}

impl<'a> Index<'a> {
    /// There is at least one puzzle, and all have the same side.
    pub fn new(grids: &'a [Solution], puzzles: &'a [Puzzle]) -> Self {
        let (kind, side) = (puzzles[0].kind(), puzzles[0].side());
        // Regions differ from puzzle to puzzle, so the rows stand in for them.
        let regions = (0..kind.cells()).map(|cell| (cell / side) as u8).collect();
        let any = Puzzle::empty(kind.of_solutions())
            .with_parts(Parts { regions, ..Parts::default() })
            .expect("rows are regions");
        let mut sorted: Vec<usize> =
            (0..grids.len()).filter(|&at| grids[at].solves(&any)).collect();
        sorted.sort_by_key(|&at| grids[at].digits());
        let mut having: Vec<GridSet> =
            (0..kind.cells() * side).map(|_| GridSet::empty(sorted.len())).collect();
        for (at, &grid) in sorted.iter().enumerate() {
            for (cell, &digit) in grids[grid].digits().iter().enumerate() {
                having[cell * side + usize::from(digit) - 1].flip(at);
            }
        }
        let ranges = vec![None; puzzles.len()];
        Self { grids, puzzles, sorted, having, ranges, solver: Auto::default() }
    }

    pub fn set_of(&self, has: impl Fn(usize) -> bool) -> GridSet {
        let mut set = GridSet::empty(self.sorted.len());
        (0..self.sorted.len()).filter(|&at| has(self.sorted[at])).for_each(|at| set.flip(at));
        set
    }

    /// Takes a grid that solves the puzzle out of the set.
    pub fn take(&mut self, number: usize, set: &mut GridSet) -> Option<usize> {
        let (range, puzzle) = (self.range(number), &self.puzzles[number]);
        let solves = |&at: &usize| self.grids[self.sorted[at]].solves(puzzle);
        let at = if range.len() < self.sorted.len() {
            let words = &set.0.as_flattened()[range.start / 64..range.end.div_ceil(64)];
            let near = cells_in(words.iter().copied()).map(|at| range.start / 64 * 64 + at);
            near.filter(|at| range.contains(at)).find(solves)
        } else {
            self.allowed_by(puzzle, set, number).find(solves)
        }?;
        set.flip(at);
        Some(self.sorted[at])
    }

    fn range(&mut self, puzzle: usize) -> Range<usize> {
        let Self { grids, puzzles, sorted, ranges, solver, .. } = self;
        let find = || {
            // A longer search would cost more than trying every grid.
            let limits =
                Limits::default().with_max_solutions(2).with_max_nodes(sorted.len() as u64 / 8 + 1);
            let outcome = solver.solve(&puzzles[puzzle], &limits);
            if outcome.is_capped() || outcome.solutions > 1 {
                return 0..sorted.len();
            }
            outcome.solution.map_or(0..0, |only| {
                sorted.partition_point(|&at| grids[at].digits() < only.digits())
                    ..sorted.partition_point(|&at| grids[at].digits() <= only.digits())
            })
        };
        ranges[puzzle].get_or_insert_with(find).clone()
    }

    /// The places of the grids in the set whose every digit is possible in its cell and its cage.
    /// Puzzles start at different blocks, or they would all compete for the first grids.
    fn allowed_by(
        &self,
        puzzle: &Puzzle,
        set: &GridSet,
        start: usize,
    ) -> impl Iterator<Item = usize> {
        let (side, mut digits) = (puzzle.side(), puzzle.all_candidates());
        for cage in puzzle.parts().cages.iter().filter(|cage| cage.sum != 0) {
            let sets = sets_with_sum(side, cage.cells().len(), cage.sum.into());
            let possible = sets.iter().fold(0, |all, set| all | set);
            cage.cells().for_each(|cell| digits[cell] &= possible);
        }
        let mut cells: Vec<usize> =
            (0..digits.len()).filter(|&cell| (digits[cell].count_ones() as usize) < side).collect();
        cells.sort_by_key(|&cell| digits[cell].count_ones());
        (start..start + set.0.len()).map(|block| block % set.0.len()).flat_map(move |block| {
            let mut bits = set.0[block];
            for &cell in &cells {
                if bits.iter().fold(0, |all, word| all | word) == 0 {
                    break;
                }
                let mut allowed = [0; WORDS];
                for digit in members(digits[cell]) {
                    let having = &self.having[cell * side + digit].0[block];
                    (0..WORDS).for_each(|word| allowed[word] |= bits[word] & having[word]);
                }
                bits = allowed;
            }
            cells_in(bits.into_iter()).map(move |at| block * BLOCK + at)
        })
    }
}
