//! Every lane's state, laid out for scalar code.
//!
//! In the vectors of `Grids`, one lane's cells lie far apart, and writing them takes 81 stores.
//! A frame keeps them in fours, so that it takes 21.

use fearless_simd::{prelude::*, u8x16};

use super::grids::Cells;
use crate::board::CANDIDATES;
use crate::grid::{ALL_DIGITS, CELLS, Puzzle};
use crate::simd::DigitSets;

const GROUPS: usize = CELLS.div_ceil(4);

/// One lane's candidates, in reading order.
pub type LaneCells = [[u16; 4]; GROUPS];

pub struct Frame<S, V> {
    groups: [[V; 4]; GROUPS],
    simd: S,
}

impl<S: Simd, V: DigitSets<S>> Frame<S, V> {
    pub fn new(simd: S) -> Self {
        Self { groups: [[V::splat(simd, ALL_DIGITS); 4]; GROUPS], simd }
    }

    #[inline(always)]
    pub fn fill_from(&mut self, cells: &Cells<V>) {
        for (group, &four) in self.groups.iter_mut().zip(cells.as_chunks().0) {
            *group = riffle(riffle(four));
        }
    }

    #[inline(always)]
    pub fn copy_to(&self, cells: &mut Cells<V>) {
        for (&group, four) in self.groups.iter().zip(cells.as_chunks_mut().0) {
            *four = riffle(riffle(riffle(group)));
        }
    }

    #[inline(always)]
    pub fn cell(&mut self, lane: usize, cell: usize) -> &mut u16 {
        &mut self.four(lane, cell / 4)[cell % 4]
    }

    #[inline(always)]
    pub fn read_lane(&mut self, lane: usize, cells: &mut LaneCells) {
        for (group, four) in cells.iter_mut().enumerate() {
            *four = *self.four(lane, group);
        }
    }

    #[inline(always)]
    pub fn write_lane(&mut self, lane: usize, cells: &LaneCells) {
        for (group, &four) in cells.iter().enumerate() {
            *self.four(lane, group) = four;
        }
    }

    #[inline(always)]
    pub fn write_puzzle(&mut self, lane: usize, puzzle: &Puzzle) {
        match puzzle.classic() {
            Some(puzzle) => self.write_givens(lane, puzzle),
            None => self.write_pencilmarks(lane, puzzle),
        }
    }

    #[inline(never)]
    fn write_pencilmarks(&mut self, lane: usize, puzzle: &Puzzle) {
        (0..CELLS).for_each(|cell| *self.cell(lane, cell) = puzzle.candidates(cell) as u16);
    }

    /// Looks up the candidates of 16 cells at a time, a byte of each at a time.
    #[inline(always)]
    fn write_givens(&mut self, lane: usize, puzzle: &[u8; CELLS]) {
        let low = u8x16::load_array(self.simd, const { byte_of_candidates(0) });
        let high = u8x16::load_array(self.simd, const { byte_of_candidates(1) });
        for (at, givens) in puzzle.as_chunks().0.iter().enumerate() {
            let givens = u8x16::load_array_ref(self.simd, givens);
            let low = low.swizzle_dyn_within_blocks(givens);
            let (first, second) = low.interleave(high.swizzle_dyn_within_blocks(givens));
            let bytes = first.combine(second).to_array();
            for (group, &[a, b, c, d]) in bytes.as_chunks().0.as_chunks().0.iter().enumerate() {
                let set = u16::from_le_bytes;
                *self.four(lane, 4 * at + group) = [set(a), set(b), set(c), set(d)];
            }
        }
        *self.cell(lane, CELLS - 1) = CANDIDATES[usize::from(puzzle[CELLS - 1])];
    }

    /// The digits of a solved lane.
    #[inline(always)]
    pub fn read_digits(&mut self, lane: usize, digits: &mut [u8; CELLS]) {
        let mut cells = [[0; 4]; GROUPS];
        self.read_lane(lane, &mut cells);
        for (digit, &set) in digits.iter_mut().zip(cells.as_flattened()) {
            // The ninth digit is the one with no bit in the low byte.
            *digit = (set as u8).trailing_zeros() as u8 + 1;
        }
    }

    #[inline(always)]
    fn four(&mut self, lane: usize, group: usize) -> &mut [u16; 4] {
        let vector = &mut self.groups[group][lane / 2 % 4];
        &mut vector.as_mut_slice().as_chunks_mut().0[lane % V::LEN / 8 * 2 + lane % 2]
    }
}

/// The low or the high byte of each set in `CANDIDATES`.
const fn byte_of_candidates(byte: usize) -> [u8; 16] {
    let (mut bytes, mut given) = ([0; 16], 0);
    while given < 16 {
        bytes[given] = CANDIDATES[given].to_le_bytes()[byte];
        given += 1;
    }
    bytes
}

/// A perfect shuffle of the 32 values that four vectors have in each block of eight lanes. Two
/// bring a lane's four cells together, and three more put them back.
#[inline(always)]
fn riffle<S: Simd, V: DigitSets<S>>([a, b, c, d]: [V; 4]) -> [V; 4] {
    [zip(a, c, 0), zip(a, c, 4), zip(b, d, 0), zip(b, d, 4)]
}

/// In each block, four lanes of `even` in turn with four of `odd`, from lane `first` on. It
/// compiles to one instruction, where a zip of whole vectors would take two.
#[inline(always)]
fn zip<S: Simd, V: DigitSets<S>>(even: V, odd: V, first: usize) -> V {
    let each_twice = V::ByteVector::from_fn(
        even.token(),
        #[inline(always)]
        |byte| (2 * (first + byte % 16 / 4) + byte % 2) as u8,
    );
    let even_lanes = V::Mask::from_bitmask(even.token(), u64::MAX / 3);
    even_lanes.select(
        even.swizzle_dyn_within_blocks(each_twice),
        odd.swizzle_dyn_within_blocks(each_twice),
    )
}
