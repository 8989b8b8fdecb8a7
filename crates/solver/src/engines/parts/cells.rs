//! The grid as a row of vectors, and what units and sums both do to it.

use fearless_simd::{prelude::*, u16x32};

use crate::grid::CELLS;
use crate::simd::unroll;

pub const LANES: usize = 96;
pub const ALL_CELLS: u128 = (1 << CELLS) - 1;

#[derive(Clone, Copy)]
#[repr(align(64))]
pub struct Lanes(pub [u16; LANES]);

/// By cell: all ones in its own lane, and in those of the cells that are not its peers.
pub type Unseen = [Lanes; CELLS];

#[derive(Clone, Copy)]
pub struct Grid {
    pub cells: Lanes,
    /// The cells whose digit has not yet been taken from their peers.
    pub open: u128,
}

pub struct Unit {
    pub cells: [u8; 9],
    pub set: u128,
}

/// An error has the cells of the unit or sum that failed.
pub type Pruned = Result<(), u128>;

type Vectors<S> = [u16x32<S>; 3];

#[inline(always)]
pub fn load<S: Simd>(simd: S, lanes: &Lanes) -> Vectors<S> {
    unroll!([third in 3] => u16x32::from_slice(simd, &lanes.0[32 * third..][..32]))
}

#[inline(always)]
pub fn store<S: Simd>(vectors: Vectors<S>, lanes: &mut Lanes) {
    unroll!(for third in 3 {
        vectors[third].store_slice(&mut lanes.0[32 * third..][..32])
    });
}

/// The cells in whose lanes two grids are equal.
#[inline(always)]
pub fn equal<S: Simd>(a: Vectors<S>, b: Vectors<S>) -> u128 {
    let [low, middle, high] = unroll!([third in 3] => a[third].simd_eq(b[third]).to_bitmask());
    (u128::from(low | middle << 32) | u128::from(high) << 64) & ALL_CELLS
}

/// Each of these digits is in one of the cells, so it leaves any cell that sees all its places there.
#[inline(always)]
pub fn confine<S: Simd>(simd: S, unseen: &Unseen, cells: &[u8], digits: u16, grid: &mut Grid) {
    let mut allowed = [u16x32::splat(simd, !digits); 3];
    for &cell in cells {
        let (own, unseen) = (
            u16x32::splat(simd, grid.cells.0[usize::from(cell)]),
            load(simd, &unseen[usize::from(cell)]),
        );
        unroll!(for third in 3 {
            allowed[third] |= unseen[third] & own
        });
    }
    let before = load(simd, &grid.cells);
    store(unroll!([third in 3] => before[third] & allowed[third]), &mut grid.cells);
}
