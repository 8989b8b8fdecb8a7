//! Every lane's state, laid out for scalar code.
//!
//! In the vectors of `Grids`, one lane's cells lie far apart, and writing them takes 81 stores.
//! A frame keeps them in eights, so that it takes 11.

use fearless_simd::{prelude::*, u8x16, u16x8};

use super::grids::Cells;
use crate::board::CANDIDATES;
use crate::grid::{ALL_DIGITS, CELLS, Puzzle};
use crate::simd::DigitSets;

const GROUPS: usize = CELLS / 8;
/// The one cell that is in no group.
const LAST: usize = CELLS - 1;

/// One lane's candidates, in reading order.
pub type LaneCells = [u16; CELLS];

pub struct Frame<S, V> {
    groups: [[V; 8]; GROUPS],
    last: V,
    simd: S,
}

impl<S: Simd, V: DigitSets<S>> Frame<S, V> {
    pub fn new(simd: S) -> Self {
        let blank = V::splat(simd, ALL_DIGITS);
        Self { groups: [[blank; 8]; GROUPS], last: blank, simd }
    }

    #[inline(always)]
    pub fn fill_from(&mut self, cells: &Cells<V>) {
        for (group, &eight) in self.groups.iter_mut().zip(cells.as_chunks().0) {
            *group = riffle(riffle(riffle(eight)));
        }
        self.last = cells[LAST];
    }

    #[inline(always)]
    pub fn copy_to(&self, cells: &mut Cells<V>) {
        for (&group, eight) in self.groups.iter().zip(cells.as_chunks_mut().0) {
            *eight = riffle(riffle(riffle(group)));
        }
        cells[LAST] = self.last;
    }

    #[inline(always)]
    pub fn cell(&mut self, lane: usize, cell: usize) -> &mut u16 {
        match cell {
            LAST.. => &mut self.last.as_mut_slice()[lane % V::LEN],
            _ => &mut self.eight(lane, cell / 8)[cell % 8],
        }
    }

    #[inline(always)]
    pub fn read_lane(&mut self, lane: usize, cells: &mut LaneCells) {
        for (group, eight) in cells.as_chunks_mut().0.iter_mut().enumerate() {
            *eight = *self.eight(lane, group);
        }
        cells[LAST] = *self.cell(lane, LAST);
    }

    #[inline(always)]
    pub fn write_lane(&mut self, lane: usize, cells: &LaneCells) {
        for (group, &eight) in cells.as_chunks().0.iter().enumerate() {
            *self.eight(lane, group) = eight;
        }
        *self.cell(lane, LAST) = cells[LAST];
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
            *self.eight(lane, 2 * at) = first.bitcast::<u16x8<S>>().to_array();
            *self.eight(lane, 2 * at + 1) = second.bitcast::<u16x8<S>>().to_array();
        }
        *self.cell(lane, LAST) = CANDIDATES[usize::from(puzzle[LAST])];
    }

    /// The digits of a solved lane.
    #[inline(always)]
    pub fn read_digits(&mut self, lane: usize, digits: &mut [u8; CELLS]) {
        for (at, digits) in digits.as_chunks_mut().0.iter_mut().enumerate() {
            let first = u16x8::load_array(self.simd, *self.eight(lane, 2 * at));
            let second = u16x8::load_array(self.simd, *self.eight(lane, 2 * at + 1));
            // The bits below a digit's own all lie in the low byte.
            let below =
                (first - 1).bitcast::<u8x16<S>>().unzip_low((second - 1).bitcast::<u8x16<S>>());
            *digits = (below.count_ones() + 1).to_array();
        }
        digits[LAST] = self.cell(lane, LAST).trailing_zeros() as u8 + 1;
    }

    #[inline(always)]
    fn eight(&mut self, lane: usize, group: usize) -> &mut [u16; 8] {
        &mut self.groups[group][lane % 8].as_mut_slice().as_chunks_mut().0[lane % V::LEN / 8]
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

/// A perfect shuffle of the 64 values that eight vectors have in each block of eight lanes. Three
/// bring a lane's eight cells together, and three more put them back.
#[inline(always)]
fn riffle<S: Simd, V: DigitSets<S>>([a, b, c, d, e, f, g, h]: [V; 8]) -> [V; 8] {
    [
        zip(a, e, 0),
        zip(a, e, 4),
        zip(b, f, 0),
        zip(b, f, 4),
        zip(c, g, 0),
        zip(c, g, 4),
        zip(d, h, 0),
        zip(d, h, 4),
    ]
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
