//! Locked candidates: a digit that one unit confines to a triad leaves the other unit of that triad.

use fearless_simd::prelude::*;

use crate::board::{Board, Triads, any_box, each_triad, rest_of_lines};
use crate::grid::ALL_DIGITS;
use crate::search::state::{Pruned, fail_if};
use crate::simd::fold;

#[inline(always)]
pub fn pointing<S: Simd>(board: &mut Board<S>) -> Pruned {
    let held = Triads::union(&board.0);
    fail_if(any_box((fold!(|, 3 of held.rows) & ALL_DIGITS).simd_ne(ALL_DIGITS)))?;
    let beside = held.rest_of_box();
    board.remove_from_triads(&rest_of_lines(&each_triad!(|beside| !beside & ALL_DIGITS)));
    Ok(())
}

#[inline(always)]
pub fn claiming<S: Simd>(board: &mut Board<S>) -> Pruned {
    let held = Triads::union(&board.0);
    let elsewhere = rest_of_lines(&held);
    let confined = each_triad!(|elsewhere| !elsewhere & ALL_DIGITS);
    let missing = each_triad!(|confined, held| confined & !held);
    fail_if(any_box((fold!(|, 3 of missing.rows) | fold!(|, 3 of missing.columns)).simd_ne(0)))?;
    board.remove_from_triads(&confined.rest_of_box());
    Ok(())
}
