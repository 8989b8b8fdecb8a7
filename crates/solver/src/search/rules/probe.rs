//! Failed-literal probing on the cells with two candidates.

use fearless_simd::prelude::*;

use super::singles;
use crate::board::{Board, Stored};
use crate::grid::{ALL_DIGITS, members};
use crate::search::state::{OPEN, Pruned};
use crate::simd::{DigitSets, unroll};

#[inline(always)]
pub fn probe<S: Simd>(board: &mut Board<S>) -> Pruned {
    let mut cells = board.store();
    // What a successful probe placed cannot fail a probe of its own.
    let mut cleared = Stored::ZERO;
    for cell in members(board.cells_with_two(ALL_DIGITS)) {
        for digit in members(cells.get(cell) & ALL_DIGITS & !cleared.get(cell)) {
            let mut trial = *board;
            trial.place(cell, 1 << digit);
            if singles::exhaust(&mut trial).is_err() {
                cells.set(cell, cells.get(cell) ^ 1 << digit);
                *board = cells.load(board.simd());
                // The cheaper rules usually take it a long way from here.
                return Ok(());
            }
            let (known, after) = (cleared.load(board.simd()).0, trial.0);
            cleared = Board(unroll!([k in 9] => known[k] | after[k].only(after[k].simd_lt(OPEN))))
                .store();
        }
    }
    Ok(())
}
