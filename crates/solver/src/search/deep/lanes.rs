//! A set of lanes, with one bit for each.

use fearless_simd::{prelude::*, u64x4};

use crate::grid::cells_in;

/// As it is stored. Work on it goes through vectors, which the compiler would not choose well by itself.
#[derive(Clone, Copy, Default)]
#[repr(align(32))]
pub struct Lanes([u64; 4]);

pub type Vector<S> = u64x4<S>;

impl Lanes {
    pub const COUNT: usize = 256;
    pub const NONE: Self = Self([0; 4]);
    pub const ALL: Self = Self([!0; 4]);

    #[inline(always)]
    pub fn only(lane: usize) -> Self {
        static EACH: [Lanes; Lanes::COUNT] = {
            let (mut each, mut lane) = ([Lanes::NONE; Lanes::COUNT], 0);
            while lane < Lanes::COUNT {
                each[lane].0[lane / 64] = 1 << (lane % 64);
                lane += 1;
            }
            each
        };
        EACH[lane % Self::COUNT]
    }

    pub fn from_fn(has: impl Fn(usize) -> bool) -> Self {
        Self(std::array::from_fn(|word| {
            (0..64).fold(0, |bits, bit| bits | u64::from(has(64 * word + bit)) << bit)
        }))
    }

    #[inline(always)]
    pub fn of<S: Simd>(vector: Vector<S>) -> Self {
        Self(vector.to_array())
    }

    #[inline(always)]
    pub fn load<S: Simd>(&self, simd: S) -> Vector<S> {
        Vector::load_array_ref(simd, &self.0)
    }

    #[inline(always)]
    pub fn add<S: Simd>(&mut self, more: Vector<S>) {
        *self = Self::of(self.load(more.simd) | more);
    }

    #[inline(always)]
    pub fn has(&self, lane: usize) -> bool {
        self.0[lane / 64] >> (lane % 64) & 1 == 1
    }

    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.0 == [0; 4]
    }

    #[inline(always)]
    pub fn iter(self) -> impl Iterator<Item = usize> {
        cells_in(self.0.into_iter())
    }
}

/// Many sets of lanes, turned round so that each lane has a bit for each set.
#[derive(Default)]
pub struct ByLane(Vec<[[u64; 64]; 4]>);

impl ByLane {
    /// Only the `wanted` lanes are sure to be right.
    #[inline(always)]
    pub fn fill(&mut self, sets: &[Lanes], wanted: Lanes) {
        self.0.resize(sets.len().div_ceil(64), [[0; 64]; 4]);
        for (squares, sets) in self.0.iter_mut().zip(sets.chunks(64)) {
            for word in (0..4).filter(|&word| wanted.0[word] != 0) {
                let square = &mut squares[word];
                *square = [0; 64];
                square.iter_mut().zip(sets).for_each(|(row, set)| *row = set.0[word]);
                transpose(square);
            }
        }
    }

    /// The positions of the sets that have this lane, with 64 in each word.
    #[inline(always)]
    pub fn sets_with(&self, lane: usize) -> impl Iterator<Item = u64> {
        self.0.iter().map(move |squares| squares[lane / 64][lane % 64])
    }
}

/// It swaps two quarters of the square of bits, then two of each quarter, and so on.
#[inline(always)]
fn transpose(rows: &mut [u64; 64]) {
    let mut mask = u64::MAX;
    for shift in [32, 16, 8, 4, 2, 1] {
        mask ^= mask << shift;
        for block in rows.chunks_exact_mut(2 * shift) {
            let (low, high) = block.split_at_mut(shift);
            for (low, high) in low.iter_mut().zip(high) {
                let swapped = (*low >> shift ^ *high) & mask;
                (*low, *high) = (*low ^ swapped << shift, *high ^ swapped);
            }
        }
    }
}
