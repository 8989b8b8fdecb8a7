//! One puzzle in nine vectors, with a box in each lane.
//!
//! ```text
//!  vector k holds cell k of every box        lane 4 × band + stack holds one box
//!            0 1 2                                   0  1  2  ·
//!            3 4 5                                   4  5  6  ·
//!            6 7 8                                   8  9 10  ·
//!                                                    ·  ·  ·  ·
//! ```
//!
//! So work inside a box needs no shuffle, and the rest of a line is two shuffles away. The spare
//! lanes (`·`) of a board are zero, and no shuffle moves a spare lane into a box.

mod lines;
mod triads;

use fearless_simd::{mask16x16, prelude::*, u8x16, u8x32, u16x16};

pub use lines::{
    line_sums, next_band, next_stack, rest_of_lines, swap_bits_and_vectors, swap_columns_and_boxes,
    swap_rows_and_boxes,
};

pub(crate) use triads::each_triad;
pub use triads::{Triads, majority};

use crate::grid::{ALL_DIGITS, CELLS, PEER_SETS, Puzzle};
use crate::simd::{DigitSets, fold, unroll};

pub type BoxLanes<S> = u16x16<S>;

#[derive(Clone, Copy)]
pub struct Board<S: Simd>(pub [BoxLanes<S>; 9]);

/// A board in memory, where single cells can be read and written.
#[derive(Clone, Copy)]
#[repr(align(32))]
pub struct Stored([[u16; 16]; 9]);

const BOX_LANES: u64 = 0x0777;

/// Where each cell lies in a flattened board.
const SLOTS: [u8; CELLS] = {
    let mut slots = [0; CELLS];
    let mut cell = 0;
    while cell < CELLS {
        let (row, column) = (cell / 9, cell % 9);
        slots[cell] = ((row % 3 * 3 + column % 3) * 16 + row / 3 * 4 + column / 3) as u8;
        cell += 1;
    }
    slots
};

/// Each cell's own number. Spare lanes have one that is no cell's.
pub const CELL_NUMBERS: Stored = {
    let mut numbers = Stored([[127; 16]; 9]);
    let mut cell = 0;
    while cell < CELLS {
        numbers.set(cell, cell as u16);
        cell += 1;
    }
    numbers
};

/// All ones, but for the spare lanes.
pub const EVERY_CELL: Stored = {
    const X: u16 = u16::MAX;
    Stored([[X, X, X, 0, X, X, X, 0, X, X, X, 0, 0, 0, 0, 0]; 9])
};

/// The candidates of a cell that holds each given, or a blank.
pub const CANDIDATES: [u16; 16] = [ALL_DIGITS, 1, 2, 4, 8, 16, 32, 64, 128, 256, 0, 0, 0, 0, 0, 0];

/// For each cell, a board with all ones in its peers.
pub static PEER_MASKS: [Stored; CELLS] = {
    let mut masks = [Stored::ZERO; CELLS];
    let mut pair = 0;
    while pair < CELLS * CELLS {
        let (cell, other) = (pair / CELLS, pair % CELLS);
        if PEER_SETS[cell] >> other & 1 == 1 {
            masks[cell].set(other, u16::MAX);
        }
        pair += 1;
    }
    masks
};

impl Stored {
    pub const ZERO: Self = Self([[0; 16]; 9]);

    pub fn from_cells(mut value: impl FnMut(usize) -> u16) -> Self {
        let mut stored = Self::ZERO;
        for cell in 0..CELLS {
            stored.set(cell, value(cell));
        }
        stored
    }

    /// It is unrolled, so that every slot is a constant.
    #[inline(always)]
    fn from_givens(givens: &[u8; CELLS]) -> Self {
        let mut stored = Self::ZERO;
        unroll!(for row in 9 {
            for column in 0..9 {
                let cell = row * 9 + column;
                stored.set(cell, givens[cell].into());
            }
        });
        stored
    }

    #[inline(never)]
    fn from_pencilmarks(puzzle: &Puzzle) -> Self {
        Self::from_cells(|cell| puzzle.candidates(cell) as u16)
    }

    #[inline(always)]
    pub fn get(&self, cell: usize) -> u16 {
        self.0.as_flattened()[usize::from(SLOTS[cell])]
    }

    #[inline(always)]
    pub const fn set(&mut self, cell: usize, value: u16) {
        self.0.as_flattened_mut()[SLOTS[cell] as usize] = value;
    }

    #[inline(always)]
    pub fn load<S: Simd>(&self, simd: S) -> Board<S> {
        Board(unroll!([k in 9] => BoxLanes::load_array_ref(simd, &self.0[k])))
    }
}

impl<S: Simd> Board<S> {
    /// What a 9×9 puzzle allows in each cell.
    #[inline(always)]
    pub fn candidates_of(simd: S, puzzle: &Puzzle) -> Self {
        const LOW_BITS: [u8; 16] = [0, 1, 2, 4, 8, 16, 32, 64, 128, 0, 0, 0, 0, 0, 0, 0];
        let Some(puzzle) = puzzle.classic() else {
            return Stored::from_pencilmarks(puzzle).load(simd);
        };
        let givens = Stored::from_givens(puzzle).load(simd).0;
        let blank = EVERY_CELL.load(simd).0[0] & ALL_DIGITS;
        Self(unroll!([k in 9] => {
            let ninth = blank.all(1 << 8).only(givens[k].simd_eq(9));
            givens[k].simd_eq(0).select(blank, by_count(LOW_BITS, givens[k]) | ninth)
        }))
    }

    #[inline(always)]
    pub fn simd(&self) -> S {
        self.0[0].simd
    }

    #[inline(always)]
    pub fn store(&self) -> Stored {
        Stored(unroll!([k in 9] => self.0[k].to_array()))
    }

    #[inline(always)]
    pub fn differs_from(&self, other: &Self) -> bool {
        fold!(|, 9 of unroll!([k in 9] => self.0[k] ^ other.0[k])).simd_ne(0).any_true()
    }

    /// Whether some cell has none of `bits`.
    #[inline(always)]
    pub fn has_cell_without(&self, bits: u16) -> bool {
        any_box(fold!(min, 9 of unroll!([k in 9] => self.0[k] & bits)).simd_eq(0))
    }

    /// Each cell's lowest digit, in reading order.
    #[inline(always)]
    pub fn digits(&self) -> [u8; CELLS] {
        let digits = Board(unroll!([k in 9] => (self.0[k] ^ (self.0[k] - 1)).count_ones())).store();
        let mut cells = [0; CELLS];
        unroll!(for row in 9 {
            unroll!(for column in 9 {
                cells[row * 9 + column] = digits.get(row * 9 + column) as u8;
            });
        });
        cells
    }

    /// The cells that hold exactly two of `bits`, as a set.
    #[inline(always)]
    pub fn cells_with_two(&self, bits: u16) -> u128 {
        let mut cells = 0;
        unroll!(for k in 9 {
            let rest = (self.0[k] & bits).without_lowest();
            let lanes = (rest.simd_ne(0) & rest.without_lowest().simd_eq(0)).to_bitmask();
            unroll!(for band in 3 {
                let stacks = lanes >> (4 * band);
                let spread = stacks & 1 | (stacks & 2) << 2 | (stacks & 4) << 4;
                cells |= u128::from(spread) << (band * 27 + k / 3 * 9 + k % 3);
            });
        });
        cells
    }
}

/// The lanes that `mask` picks, as bits, less the spare ones.
#[inline(always)]
pub fn boxes_in<S: Simd>(mask: mask16x16<S>) -> u64 {
    mask.to_bitmask() & BOX_LANES
}

#[inline(always)]
pub fn any_box<S: Simd>(mask: mask16x16<S>) -> bool {
    boxes_in(mask) != 0
}

/// Looks up a number for each count under 16. The first number must be zero, and 16 gets that too.
#[inline(always)]
pub fn by_count<S: Simd>(table: [u8; 16], counts: BoxLanes<S>) -> BoxLanes<S> {
    let table = u8x16::load_array(counts.simd, table);
    table.combine(table).swizzle_dyn_within_blocks((counts & 15).bitcast::<u8x32<S>>()).bitcast()
}
