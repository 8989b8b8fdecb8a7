//! Vector building blocks that the solvers share.
//!
//! Code under `dispatch!` gets the wider instructions only if it is inlined there. That is why
//! vector functions are `#[inline(always)]`, and why they loop with `unroll!` and not closures.

mod board;
mod level;
mod lines;
mod triads;

pub use board::{
    Board, BoxLanes, CANDIDATES, CELL_NUMBERS, EVERY_CELL, PEER_MASKS, Stored, any_box, boxes_in,
};
#[cfg(test)]
pub use level::available_levels;
pub use level::{level, level_name, requested_level};
pub use lines::{
    line_sums, next_band, next_stack, rest_of_lines, swap_bits_and_vectors, swap_columns_and_boxes,
    swap_rows_and_boxes,
};
pub(crate) use triads::each_triad;
pub use triads::{Triads, majority};

use fearless_simd::{prelude::*, u8x16, u8x32};

/// A vector of digit sets, of any width.
pub trait DigitSets<S: Simd>: SimdInt<S, Element = u16> {
    #[inline(always)]
    fn all(self, value: u16) -> Self {
        Self::splat(self.token(), value)
    }

    #[inline(always)]
    fn without_lowest(self) -> Self {
        self & (self - 1)
    }

    #[inline(always)]
    fn lowest(self) -> Self {
        self & !(self - 1)
    }

    /// The sets that have one digit, and zero in the other lanes.
    #[inline(always)]
    fn if_single(self) -> Self {
        // Twice the lowest digit, less the whole set, which any second digit takes below zero.
        (self ^ (self - 1)).saturating_sub(self - 1)
    }

    /// The lanes that `mask` picks, and zero in the others.
    #[inline(always)]
    fn only(self, mask: Self::Mask) -> Self {
        fearless_simd::Select::select(mask, self, self.all(0))
    }
}

impl<S: Simd, V: SimdInt<S, Element = u16>> DigitSets<S> for V {}

/// Looks up a number for each count under 16. The first number must be zero, and 16 gets that too.
#[inline(always)]
pub fn by_count<S: Simd>(table: [u8; 16], counts: BoxLanes<S>) -> BoxLanes<S> {
    let table = u8x16::load_array(counts.simd, table);
    table.combine(table).swizzle_dyn_within_blocks((counts & 15).bitcast::<u8x32<S>>()).bitcast()
}

/// Runs vector code in a function of its own, which keeps the wider instructions. Without such
/// cuts, everything would be inlined into one function, slow to compile and too large for the caches.
macro_rules! out_of_line {
    ($simd:expr, $body:expr) => {
        $crate::simd::call_out_of_line(
            $simd,
            #[inline(always)]
            || $body,
        )
    };
}
pub(crate) use out_of_line;

#[inline(never)]
pub fn call_out_of_line<S: Simd, R>(simd: S, body: impl FnOnce() -> R) -> R {
    simd.vectorize(body)
}

/// A loop over `0..3` or `0..9`, written out so that its vectors stay in registers.
/// `unroll!([i in 3] => value)` makes an array, and `unroll!(for i in 3 { .. })` runs a block.
macro_rules! unroll {
    ([$i:ident in 3] => $value:expr) => { $crate::simd::unroll!($i, $value, 0 1 2) };
    ([$i:ident in 9] => $value:expr) => { $crate::simd::unroll!($i, $value, 0 1 2 3 4 5 6 7 8) };
    (for $i:ident in $count:tt $body:block) => { let _: [(); $count] = $crate::simd::unroll!([$i in $count] => $body); };
    ($i:ident, $value:expr, $($index:literal)*) => { [$({ let $i: usize = $index; $value }),*] };
}
pub(crate) use unroll;

/// Folds an array of three or nine vectors with a binary operator or method, as a shallow tree.
macro_rules! fold {
    ($op:tt, 3 of $array:expr) => {{
        let [a, b, c] = $array;
        fold!(@ $op, a, b, c)
    }};
    ($op:tt, 9 of $array:expr) => {{
        let [a, b, c, d, e, f, g, h, i] = $array;
        fold!(@ $op, fold!(@ $op, a, b, c), fold!(@ $op, d, e, f), fold!(@ $op, g, h, i))
    }};
    (@ $method:ident, $a:expr, $b:expr, $c:expr) => { $a.$method($b).$method($c) };
    (@ $op:tt, $a:expr, $b:expr, $c:expr) => { ($a $op $b $op $c) };
}
pub(crate) use fold;
