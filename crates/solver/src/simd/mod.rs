//! Vector building blocks that know nothing of grids.
//!
//! Code under `dispatch!` gets the wider instructions only if it is inlined there. That is why
//! vector functions are `#[inline(always)]`, and why they loop with `unroll!` and not closures. Hot code also
//! avoids `array::map`, which a default release build does not inline.

mod level;

use fearless_simd::prelude::*;

pub use level::{available_levels, choose_level, level, level_name};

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

/// Runs vector code in a function of its own, which keeps the wider instructions. Without such
/// cuts, everything would be inlined into one function, slow to compile and too large for the caches.
macro_rules! out_of_line {
    ($simd:expr, $body:expr) => {
        $crate::simd::call_out_of_line(
            $simd,
            #[inline(always)]
            || {
                $crate::simd::align_stack();
                $body
            },
        )
    };
}
pub(crate) use out_of_line;

/// As `out_of_line!`, but only at levels whose vectors are narrower than a board's. There a board does
/// not fit the registers anyway, and inlining it everywhere would be half of the crate's build time.
macro_rules! out_of_line_if_narrow {
    ($level:ty, $simd:expr, $body:expr) => {
        if const { size_of::<<$level as Simd>::u16s>() < 32 } {
            $crate::simd::out_of_line!($simd, $body)
        } else {
            $body
        }
    };
}
pub(crate) use out_of_line_if_narrow;

/// Makes the calling function align its frame. Otherwise the compiler spills vectors to unaligned places, and if one of
/// those happens to span two pages, the function is half as slow again.
#[inline(always)]
pub fn align_stack() {
    #[repr(align(64))]
    struct Aligned(#[expect(dead_code)] u8);
    std::hint::black_box(&mut std::mem::MaybeUninit::<Aligned>::uninit());
}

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
