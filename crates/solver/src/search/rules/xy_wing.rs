//! The XY-wing: whichever digit a pivot {x,y} takes, one of its wings {x,z} and {y,z} becomes z.

use fearless_simd::prelude::*;

use crate::board::{Board, PEER_MASKS};
use crate::grid::{ALL_DIGITS, PEER_SETS, members};
use crate::search::state::Pruned;
use crate::simd::unroll;

#[inline(always)]
pub fn xy_wing<S: Simd>(board: &mut Board<S>) -> Pruned {
    let (simd, cells) = (board.simd(), board.store());
    let pairs = board.cells_with_two(ALL_DIGITS);
    let digits_of = |cell| {
        let digits = cells.get(cell) & ALL_DIGITS;
        (digits.trailing_zeros() as usize, digits.ilog2() as usize)
    };
    let mut pairs_with = [0u128; 9];
    for cell in members(pairs) {
        let (x, y) = digits_of(cell);
        pairs_with[x] |= 1 << cell;
        pairs_with[y] |= 1 << cell;
    }
    for pivot in members(pairs) {
        let (x, y) = digits_of(pivot);
        let wings = PEER_SETS[pivot] & (pairs_with[x] ^ pairs_with[y]);
        let y_wings = wings & pairs_with[y];
        if y_wings == 0 {
            continue;
        }
        for x_wing in members(wings & pairs_with[x]) {
            let z = cells.get(x_wing) & ALL_DIGITS & !(1 << x);
            for y_wing in members(y_wings & pairs_with[z.trailing_zeros() as usize]) {
                let (a, b) = (PEER_MASKS[x_wing].load(simd), PEER_MASKS[y_wing].load(simd));
                board.remove(&unroll!([k in 9] => a.0[k] & b.0[k] & z));
            }
        }
    }
    Ok(())
}
