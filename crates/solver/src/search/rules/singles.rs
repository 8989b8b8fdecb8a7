//! The two rules that place digits.
//!
//! A pass places all that it finds at once. If two of those clash, both cells lose the digit, and
//! the next pass fails, as it would have after placing them one by one.

use fearless_simd::prelude::*;

use crate::board::{Board, Triads, any_box, each_triad, majority, rest_of_lines};
use crate::grid::ALL_DIGITS;
use crate::search::state::{OPEN, Pruned, fail_if};
use crate::simd::{DigitSets, fold, unroll};

#[inline(always)]
pub fn naked<S: Simd>(board: &mut Board<S>) -> Pruned {
    fail_if(board.has_cell_without(ALL_DIGITS))?;
    let found = unroll!([k in 9] => {
        let cell = board.0[k];
        let is_single = cell.without_lowest().simd_eq(OPEN);
        board.0[k] = is_single.select(cell & ALL_DIGITS, cell);
        board.0[k].only(is_single)
    });
    board.remove_from_peers(&found);
    Ok(())
}

#[inline(always)]
pub fn hidden<S: Simd>(board: &mut Board<S>) -> Pruned {
    let (held, repeated) = (Triads::union(&board.0), Triads::repeated(&board.0));
    let elsewhere = rest_of_lines(&held);

    let lines = each_triad!(|held, elsewhere| held | elsewhere);
    let everywhere = fold!(&, 3 of lines.rows) & fold!(&, 3 of lines.columns);
    let everywhere = everywhere & fold!(|, 3 of held.rows) & ALL_DIGITS;
    fail_if(any_box(everywhere.simd_ne(ALL_DIGITS)))?;

    let once_in_box = !(majority(held.rows) | fold!(|, 3 of repeated.rows));
    let once =
        each_triad!(|elsewhere, repeated| (!(elsewhere | repeated) | once_in_box) & ALL_DIGITS);
    // A cell that two digits need takes the lower, and the other is left with no place.
    let found = unroll!([k in 9] => (board.0[k] & once.at(k)).lowest());
    board.0 = unroll!([k in 9] => found[k].simd_ne(0).select(found[k], board.0[k]));
    board.remove_from_peers(&found);
    Ok(())
}

/// Both rules, until they stall.
#[inline(always)]
pub fn exhaust<S: Simd>(board: &mut Board<S>) -> Pruned {
    loop {
        let before = *board;
        naked(board)?;
        hidden(board)?;
        if !board.differs_from(&before) {
            return Ok(());
        }
    }
}

/// Forward checking: the failure of `naked`, without its placing.
#[inline(always)]
pub fn forward<S: Simd>(board: &mut Board<S>) -> Pruned {
    fail_if(board.has_cell_without(ALL_DIGITS))
}
