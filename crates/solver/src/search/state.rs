//! The model's state on 9×9: a board whose cells hold their candidates and an `OPEN` flag.

use fearless_simd::prelude::*;

use crate::board::{
    Board, BoxLanes, CELL_NUMBERS, EVERY_CELL, PEER_MASKS, Triads, each_triad, rest_of_lines,
    swap_columns_and_boxes, swap_rows_and_boxes,
};
use crate::grid::{ALL_DIGITS, Puzzle};
use crate::simd::{DigitSets, unroll};

/// Set in a cell until a digit is placed there.
pub const OPEN: u16 = 1 << 15;

/// The state has no solution.
pub struct Contradiction;

pub type Pruned = Result<(), Contradiction>;

#[inline(always)]
pub fn fail_if(failed: bool) -> Pruned {
    if failed { Err(Contradiction) } else { Ok(()) }
}

impl<S: Simd> Board<S> {
    /// The state with the givens placed, unless two of them clash.
    #[inline(always)]
    pub(super) fn with_givens(simd: S, puzzle: &Puzzle) -> Result<Self, Contradiction> {
        let cells = Self::candidates_of(simd, puzzle).0;
        let givens = unroll!([k in 9] => cells[k].if_single());
        let open = EVERY_CELL.load(simd).0;
        let mut board =
            Self(unroll!([k in 9] => cells[k] | open[k].only(givens[k].simd_eq(0)) & OPEN));
        board.remove_from_peers(&givens);
        fail_if(board.has_cell_without(u16::MAX))?;
        Ok(board)
    }

    #[inline(always)]
    pub(super) fn candidates(&self) -> [BoxLanes<S>; 9] {
        unroll!([k in 9] => self.0[k] & ALL_DIGITS)
    }

    /// The candidates of the rows, of the columns and of the boxes, with a unit in each lane.
    #[inline(always)]
    pub(super) fn units(&self) -> [[BoxLanes<S>; 9]; 3] {
        let boxes = self.candidates();
        [swap_rows_and_boxes(&boxes), swap_columns_and_boxes(&boxes), boxes]
    }

    /// Removes digits that are laid out as `units` gives them.
    #[inline(always)]
    pub(super) fn remove_from_units(&mut self, [rows, columns, boxes]: &[[BoxLanes<S>; 9]; 3]) {
        self.remove(&swap_rows_and_boxes(rows));
        self.remove(&swap_columns_and_boxes(columns));
        self.remove(boxes);
    }

    /// Places one digit, given as a set.
    #[inline(always)]
    pub(super) fn place(&mut self, cell: usize, digit: u16) {
        let simd = self.simd();
        let (peers, numbers) = (PEER_MASKS[cell].load(simd), CELL_NUMBERS.load(simd));
        let digit = BoxLanes::splat(simd, digit);
        self.0 = unroll!([k in 9] => {
            numbers.0[k].simd_eq(cell as u16).select(digit, self.0[k] & !(peers.0[k] & digit))
        });
    }

    /// Takes each cell's `digits` from its peers. Two peers with the same digit both lose it.
    #[inline(always)]
    pub(super) fn remove_from_peers(&mut self, digits: &[BoxLanes<S>; 9]) {
        let placed = Triads::union(digits);
        let (in_line, in_box) = (rest_of_lines(&placed), placed.rest_of_box());
        self.remove_from_triads(&each_triad!(|in_line, in_box| in_line | in_box));
    }

    #[inline(always)]
    pub(super) fn remove_from_triads(&mut self, digits: &Triads<BoxLanes<S>>) {
        self.remove(&unroll!([k in 9] => digits.at(k)));
    }

    #[inline(always)]
    pub(super) fn remove(&mut self, digits: &[BoxLanes<S>; 9]) {
        self.0 = unroll!([k in 9] => self.0[k] & !digits[k]);
    }
}
