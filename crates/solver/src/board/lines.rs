//! Shuffles that carry a board's values along its rows and columns.

use fearless_simd::{prelude::*, u8x32, u64x4};

use super::{BoxLanes, Triads};
use crate::simd::{fold, out_of_line_if_narrow, unroll};

/// For each triad, the union of the two others on its line.
#[inline(always)]
pub fn rest_of_lines<S: Simd>(triads: &Triads<BoxLanes<S>>) -> Triads<BoxLanes<S>> {
    out_of_line_if_narrow!(S, triads.rows[0].simd, {
        let Triads { rows, columns } = triads;
        Triads {
            rows: unroll!([r in 3] => next_stack::<S, 3, 1>(rows[r]) | next_stack::<S, 3, 2>(rows[r])),
            columns: unroll!([c in 3] => next_band::<S, 3, 1>(columns[c]) | next_band::<S, 3, 2>(columns[c])),
        }
    })
}

/// For each triad, the sum of the two others on its line.
#[inline(always)]
pub fn line_sums<S: Simd>(triads: &Triads<BoxLanes<S>>) -> Triads<BoxLanes<S>> {
    let Triads { rows, columns } = triads;
    Triads {
        rows: unroll!([r in 3] => next_stack::<S, 3, 1>(rows[r]) + next_stack::<S, 3, 2>(rows[r])),
        columns: unroll!([c in 3] => next_band::<S, 3, 1>(columns[c]) + next_band::<S, 3, 2>(columns[c])),
    }
}

/// Gives each box the value of the box `STEP` stacks to its right, wrapping round after `N`.
#[inline(always)]
pub fn next_stack<S: Simd, const N: usize, const STEP: usize>(boxes: BoxLanes<S>) -> BoxLanes<S> {
    let sources = const {
        let mut sources = [0; 32];
        let mut byte = 0;
        while byte < 32 {
            let stack = byte / 2 % 4;
            let source = if stack == N { N } else { (stack + STEP) % N };
            sources[byte] = (byte % 16 / 8 * 8 + source * 2 + byte % 2) as u8;
            byte += 1;
        }
        sources
    };
    boxes.swizzle_dyn_within_blocks(u8x32::load_array(boxes.simd, sources))
}

/// Gives each box the value of the box `STEP` bands below it, wrapping round after `N`.
#[inline(always)]
pub fn next_band<S: Simd, const N: usize, const STEP: usize>(boxes: BoxLanes<S>) -> BoxLanes<S> {
    let bands = bands_of(boxes).to_array();
    let moved = [
        bands[STEP % N],
        bands[(STEP + 1) % N],
        bands[(STEP + 2) % N],
        bands[if N == 4 { (STEP + 3) % 4 } else { 3 }],
    ];
    u64x4::load_array(boxes.simd, moved).bitcast()
}

#[inline(always)]
fn bands_of<S: Simd>(boxes: BoxLanes<S>) -> u64x4<S> {
    boxes.bitcast()
}

/// Turns a box in each lane into a row in each lane, and back. Row `r` is in lane `r / 3 × 4 + r % 3`.
#[inline(always)]
pub fn swap_rows_and_boxes<S: Simd>(cells: &[BoxLanes<S>; 9]) -> [BoxLanes<S>; 9] {
    out_of_line_if_narrow!(S, cells[0].simd, {
        unroll!([k in 9] => {
            let (stack, column) = (k as u32 / 3, k % 3);
            let parts = unroll!([r in 3] => {
                (bands_of(cells[3 * r + column]) >> (16 * stack) & 0xffff) << (16 * r as u32)
            });
            fold!(|, 3 of parts).bitcast()
        })
    })
}

/// Turns a box in each lane into a column in each lane, and back. Column `c` is in lane
/// `c % 3 × 4 + c / 3`.
#[inline(always)]
pub fn swap_columns_and_boxes<S: Simd>(cells: &[BoxLanes<S>; 9]) -> [BoxLanes<S>; 9] {
    out_of_line_if_narrow!(S, cells[0].simd, {
        unroll!([k in 9] => {
            let (row, band) = (k / 3, k % 3);
            let [a, b, c] = unroll!([column in 3] => bands_of(cells[3 * row + column])[band]);
            u64x4::load_array(cells[0].simd, [a, b, c, 0]).bitcast()
        })
    })
}

/// Transposes the 9×9 bit matrix in each lane: the digits of each cell become the places of each
/// digit, and back. It swaps the two base-3 figures of the indices one after the other.
#[inline(always)]
pub fn swap_bits_and_vectors<S: Simd>(sets: &[BoxLanes<S>; 9]) -> [BoxLanes<S>; 9] {
    out_of_line_if_narrow!(S, sets[0].simd, {
        let halfway = unroll!([k in 9] => fold!(|, 3 of unroll!([low in 3] => {
            (sets[k / 3 * 3 + low] >> (k as u32 % 3) & 0b001_001_001) << low as u32
        })));
        unroll!([k in 9] => fold!(|, 3 of unroll!([high in 3] => {
            (halfway[high * 3 + k % 3] >> (k as u32 / 3 * 3) & 0b111) << (3 * high as u32)
        })))
    })
}
