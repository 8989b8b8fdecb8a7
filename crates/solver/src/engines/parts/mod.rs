//! The engine of `auto` for 9×9 puzzles with regions, extra units or cages.
//!
//! A grid is a row of 96 lanes, with a cell in each of the first 81. For each cell there is a mask of
//! the lanes that it does not see, so every shape of unit or cage is pruned by the same few vector
//! operations. The search branches where dead ends have lately been, and `learn` finishes it if it seems lost.

mod areas;
mod cells;
mod propagate;
mod shape;
mod sums;

use std::cell::LazyCell;

use fearless_simd::{Level, dispatch, prelude::*};

use super::Learn;
use crate::grid::{ALL_DIGITS, CELLS, Puzzle, members};
use crate::simd::out_of_line;
use crate::tracker::{Halt, Tracker};
use crate::{Answer, Limits, Solver};
use cells::{ALL_CELLS, Grid, LANES, Lanes};
use propagate::propagate;
use shape::Shape;

/// After so many nodes with no solution, `learn` takes over. On the hardest known killers it needs nearly as
/// many nodes, at ten times the cost, so this lies beyond what they take.
const NODES_BEFORE_LEARNING: u64 = 1 << 19;

pub struct WithParts {
    level: Level,
    nodes_before_learning: u64,
    learn: LazyCell<Learn>,
    shape: Box<Shape>,
    /// The second branches that are still to be tried, each with its cell and the digits that it keeps.
    forks: Vec<(Grid, usize, u16)>,
}

/// How often each cell has had a part in a dead end. Later ones count for more.
struct Blame {
    by_cell: [f32; CELLS],
    step: f32,
}

impl WithParts {
    pub fn new(level: Level) -> Self {
        Self {
            level,
            nodes_before_learning: NODES_BEFORE_LEARNING,
            learn: LazyCell::new(Learn::default),
            shape: Box::default(),
            forks: Vec::new(),
        }
    }

    /// With an earlier or later hand-over to `learn`.
    pub fn learning_after(self, nodes_before_learning: u64) -> Self {
        Self { nodes_before_learning, ..self }
    }

    #[inline(always)]
    fn search<S: Simd>(
        &mut self,
        simd: S,
        puzzle: &Puzzle,
        tracker: &mut Tracker,
    ) -> Result<(), Halt> {
        let Self { shape, forks, .. } = self;
        let mut grid = Grid { cells: Lanes([ALL_DIGITS; LANES]), open: ALL_CELLS };
        for (digits, &given) in grid.cells.0.iter_mut().zip(puzzle.values()) {
            *digits = if given == 0 { ALL_DIGITS } else { 1 << (given - 1) };
        }
        out_of_line!(simd, shape.load(simd, puzzle.parts()));
        forks.clear();
        let mut blame = Blame { by_cell: [1.0; CELLS], step: 1.0 };
        let (mut pending, mut latest) = (shape.all_from(0), 0);
        loop {
            tracker.visit()?;
            let was_open = grid.open;
            let pruned = loop {
                let pruned = out_of_line!(simd, propagate(simd, shape, &mut grid, pending));
                // Most puzzles fall to the sums that are quickest to find, so the root adds the others only when it stalls.
                let is_stalled_root = tracker.nodes == 1 && pruned.is_ok() && grid.open != 0;
                match is_stalled_root.then(|| out_of_line!(simd, shape.strengthen())).flatten() {
                    Some(more) => pending = more,
                    None => break pruned,
                }
            };
            match pruned {
                Ok(()) if grid.open == 0 => {
                    if let Some(digits) = tracker.first_solution() {
                        digits
                            .iter_mut()
                            .zip(grid.cells.0)
                            .for_each(|(digit, set)| *digit = set.trailing_zeros() as u8 + 1);
                    }
                    tracker.count_solution()?;
                }
                Ok(()) => {
                    if tracker.nodes == 1 {
                        shape.sums.iter().for_each(|sum| blame.suspect(sum.cells()));
                    }
                    latest = blame.worst(&grid);
                    let digits = grid.cells.0[latest];
                    let tried = digits & digits.wrapping_neg();
                    tracker.guesses += 1;
                    forks.push((grid, latest, digits ^ tried));
                    grid.cells.0[latest] = tried;
                    pending = shape.around(latest);
                    continue;
                }
                Err(cells) => blame.add(was_open, &grid, cells, latest),
            }
            if tracker.nodes_since_solution() >= self.nodes_before_learning {
                return self.hand_over(puzzle, tracker);
            }
            let Some((saved, cell, digits)) = forks.pop() else { return Ok(()) };
            (grid, latest, pending) = (saved, cell, shape.around(cell));
            grid.cells.0[cell] = digits;
        }
    }

    #[cold]
    fn hand_over(&mut self, puzzle: &Puzzle, tracker: &mut Tracker) -> Result<(), Halt> {
        let (layout, mut first) = (puzzle.layout(), Vec::new());
        let ending = self.forks.iter().rev().try_for_each(|&(grid, cell, digits)| {
            let mut cells = grid.cells.0.map(u32::from);
            cells[cell] = digits.into();
            self.learn.search(&layout, &cells[..CELLS], tracker, &mut first)
        });
        tracker.keep_first(&first);
        ending
    }
}

impl Solver for WithParts {
    /// The puzzle must be 9×9, with givens.
    fn solve(&mut self, puzzle: &Puzzle, limits: &Limits) -> Answer {
        let mut tracker = Tracker::new(limits);
        // The tracker knows why a search halted.
        let _ = dispatch!(self.level, simd => self.search(simd, puzzle, &mut tracker));
        tracker.answer()
    }
}

impl Blame {
    /// At a dead end, so many steps go to the cells of the failed unit or sum, to those that were forced
    /// on the way, and to the cell of the latest branch.
    const FOR_FAILED: f32 = 1.0;
    const FOR_FORCED: f32 = 3.0;
    const FOR_BRANCH: f32 = 0.4;
    const USUAL_OPEN: u32 = 50;
    const FOR_SUM: f32 = 12.0;
    const GROWTH: f32 = 1.001;
    const LARGEST_STEP: f32 = 1e20;

    /// Before there are any dead ends, the cells of short sums are the likeliest to cause them.
    fn suspect(&mut self, sum: &[u8]) {
        let share = Self::FOR_SUM / sum.len().pow(2) as f32;
        sum.iter().for_each(|&cell| self.by_cell[usize::from(cell)] += share);
    }

    #[inline(always)]
    fn add(&mut self, was_open: u128, grid: &Grid, failed: u128, latest: usize) {
        // A dead end in a grid that is still open rules out more.
        let weight =
            self.step * (was_open.count_ones().pow(5) as f32 / Self::USUAL_OPEN.pow(5) as f32);
        let forced = was_open ^ grid.open;
        for (cells, steps) in [
            (failed, Self::FOR_FAILED),
            (forced, Self::FOR_FORCED),
            (1 << latest, Self::FOR_BRANCH),
        ] {
            let share = weight * steps / cells.count_ones().max(1) as f32;
            members(cells).for_each(|cell| self.by_cell[cell] += share);
        }
        self.step *= Self::GROWTH;
        if self.step > Self::LARGEST_STEP {
            self.by_cell
                .iter_mut()
                .for_each(|blame| *blame = *blame / Self::LARGEST_STEP + f32::EPSILON);
            self.step /= Self::LARGEST_STEP;
        }
    }

    /// The open cell with the most blame for each guess that it needs.
    #[inline(always)]
    fn worst(&self, grid: &Grid) -> usize {
        // A key is a score with its cell in the lowest bits, so that vector code can find the greatest.
        let mut best = 0;
        for (cell, (digits, blame)) in grid.cells.0.iter().zip(&self.by_cell).enumerate() {
            let guesses = digits.count_ones() - 1;
            let key = ((blame / guesses as f32).to_bits() | 127) ^ cell as u32;
            best = best.max(if guesses == 0 { 0 } else { key });
        }
        (!best % 128) as usize
    }
}
