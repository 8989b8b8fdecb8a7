//! The grid as a row of vectors, and what units and sums both do to it.

use std::ops::{Index, IndexMut};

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

impl Index<u8> for Grid {
    type Output = u16;

    #[inline(always)]
    fn index(&self, cell: u8) -> &u16 {
        &self.cells.0[usize::from(cell)]
    }
}

impl IndexMut<u8> for Grid {
    #[inline(always)]
    fn index_mut(&mut self, cell: u8) -> &mut u16 {
        &mut self.cells.0[usize::from(cell)]
    }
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

/// Removals from any cell of the grid. They can be gathered and made together, because
/// reading the grid as vectors just after writing one cell is slow.
pub struct Removals<'a, S: Simd> {
    unseen: &'a Unseen,
    /// By cell, the digits that it may keep.
    kept: Vectors<S>,
}

impl<'a, S: Simd> Removals<'a, S> {
    #[inline(always)]
    pub fn none(simd: S, unseen: &'a Unseen) -> Self {
        Self { unseen, kept: [u16x32::splat(simd, u16::MAX); 3] }
    }

    /// Each of these digits is in one of the cells, so it leaves any cell that sees all its places there.
    #[inline(always)]
    pub fn confine(&mut self, cells: &[u8], digits: u16, grid: &Grid) {
        let simd = self.kept[0].token();
        let mut kept = [u16x32::splat(simd, !digits); 3];
        for &cell in cells {
            let own = u16x32::splat(simd, grid[cell]);
            let unseen = load(simd, &self.unseen[usize::from(cell)]);
            unroll!(for third in 3 {
                kept[third] |= unseen[third] & own
            });
        }
        unroll!(for third in 3 {
            self.kept[third] &= kept[third]
        });
    }

    #[inline(always)]
    pub fn apply(self, grid: &mut Grid) {
        let before = load(self.kept[0].token(), &grid.cells);
        store(unroll!([third in 3] => before[third] & self.kept[third]), &mut grid.cells);
    }
}
