//! One puzzle at a time, held in nine vector registers.
//!
//! A sweep prunes all three bands and all three stacks at once, with no branch that depends on the
//! puzzle, so a node costs one or two mispredictions where a scalar solver has dozens.

use fearless_simd::{Level, dispatch, prelude::*};

use super::choose::{self, NODES_BEFORE_HAND_OVER};
use super::prune;
use super::weighted::Weighted;
use crate::board::{
    Board, BoxLanes, CELL_NUMBERS, Stored, Triads, each_triad, line_sums, rest_of_lines,
};
use crate::grid::{ALL_DIGITS, CELLS, Puzzle};
use crate::simd::{DigitSets, unroll};
use crate::tracker::{Halt, Tracker};
use crate::{Answer, Limits, Solver};

pub struct Band {
    level: Level,
    /// The states still to visit, the next one last.
    pending: Vec<Stored>,
    /// Takes over after `NODES_BEFORE_HAND_OVER`.
    stronger: Weighted<3>,
}

impl Band {
    pub fn new(level: Level) -> Self {
        Self { level, pending: Vec::with_capacity(CELLS + 1), stronger: Weighted::new(level) }
    }

    /// Finishes a search that has these states still to visit, the next one last.
    pub fn finish(&mut self, pending: impl Iterator<Item = Stored>, tracker: &mut Tracker) {
        self.pending.clear();
        self.pending.extend(pending);
        self.search_pending(tracker);
    }

    /// It is not generic, so that the search is compiled only once for each level.
    #[inline(never)]
    fn search_pending(&mut self, tracker: &mut Tracker) {
        // The tracker knows why a search halted.
        let _ = dispatch!(self.level, simd => self.search(simd, tracker));
    }

    #[inline(always)]
    fn search<S: Simd>(&mut self, simd: S, tracker: &mut Tracker) -> Result<(), Halt> {
        while let Some(state) = self.pending.pop() {
            let mut board = state.load(simd);
            loop {
                if tracker.nodes_since_solution() >= NODES_BEFORE_HAND_OVER {
                    self.pending.push(board.store());
                    self.hand_over(tracker);
                    return Ok(());
                }
                tracker.visit()?;
                if !propagate(&mut board) {
                    break;
                }
                let Some(cell) = branching_cell(&board) else {
                    tracker.record_solution(&board)?;
                    break;
                };
                tracker.guesses += 1;
                self.pending.push(split(&mut board, cell).store());
            }
        }
        Ok(())
    }

    #[cold]
    fn hand_over(&mut self, tracker: &mut Tracker) {
        if tracker.nodes_since_solution() == tracker.nodes {
            // No solution can be counted twice, so start again, with every candidate that is left.
            let left = Stored::from_cells(|cell| {
                self.pending.iter().fold(0, |all, state| all | state.get(cell))
            });
            self.pending = vec![left];
        }
        let pending = self.pending.iter().map(|state| move |cell| state.get(cell).into());
        let digits = self.stronger.finish(pending, tracker);
        tracker.keep_first(digits);
    }
}

impl Solver for Band {
    fn solve(&mut self, puzzle: &Puzzle, limits: &Limits) -> Answer {
        if !puzzle.kind().fits_board() {
            return Answer::UNSUPPORTED;
        }
        let root = dispatch!(self.level, simd => Board::candidates_of(simd, puzzle).store());
        let mut tracker = Tracker::new(limits);
        self.finish(std::iter::once(root), &mut tracker);
        tracker.answer()
    }
}

/// Sweeps until nothing changes. False if the state has no solution.
#[inline(always)]
fn propagate<S: Simd>(board: &mut Board<S>) -> bool {
    loop {
        let before = *board;
        let held = Triads::union(&board.0);
        let spare = prune::spare(&board.0, &held, &rest_of_lines(&held));
        let (in_box, needed) =
            (prune::spared_in_box(&spare), rest_of_lines(&each_triad!(|spare| !spare)));
        prune::settle(&mut board.0, &spare, &[spare.rows[0].all(ALL_DIGITS); 3]);
        prune::keep_only(&mut board.0, &each_triad!(|in_box, needed| in_box & !needed));
        if board.has_cell_without(u16::MAX) {
            return false;
        }
        if !board.differs_from(&before) {
            return true;
        }
    }
}

/// `None` if the board is solved.
#[inline(always)]
fn branching_cell<S: Simd>(board: &Board<S>) -> Option<usize> {
    let counts = choose::count_box(&board.0);
    let corners = CELL_NUMBERS.load(board.simd()).0[0];
    let keys = choose::least_key(&counts, &line_sums(&counts.open), corners);
    let key = board.0[0].simd_eq(0).select(keys.all(u16::MAX), keys).reduce_min();
    (key < choose::SOLVED).then_some(choose::cell_of(key))
}

/// Gives the cell its lowest digit, and returns the board on which it has the others.
#[inline(always)]
fn split<S: Simd>(board: &mut Board<S>, cell: usize) -> Board<S> {
    let numbers = CELL_NUMBERS.load(board.simd());
    let cell = BoxLanes::splat(board.simd(), cell as u16);
    Board(unroll!([k in 9] => {
        let (digits, chosen) = (board.0[k], numbers.0[k].simd_eq(cell));
        board.0[k] = chosen.select(digits.lowest(), digits);
        chosen.select(digits.without_lowest(), digits)
    }))
}
