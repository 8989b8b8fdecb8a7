//! Where to branch. Each cell gets a key that ends in its number, and the least key wins.

use fearless_simd::prelude::*;

use super::state::OPEN;
use crate::board::{
    Board, BoxLanes, CELL_NUMBERS, PEER_MASKS, Stored, Triads, boxes_in, line_sums, majority,
    swap_columns_and_boxes, swap_rows_and_boxes,
};
use crate::grid::{ALL_DIGITS, CELLS, UNITS, members};
use crate::simd::{DigitSets, fold, out_of_line, unroll};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Branching {
    First,
    Mrv,
    Degree,
    Widest,
    Exact,
}

impl Branching {
    pub const ALL: [Self; 5] = [Self::First, Self::Mrv, Self::Degree, Self::Widest, Self::Exact];

    pub fn named(word: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|known| known.word() == word)
    }

    pub fn word(self) -> &'static str {
        match self {
            Self::First => "first",
            Self::Mrv => "mrv",
            Self::Degree => "degree",
            Self::Widest => "widest",
            Self::Exact => "exact",
        }
    }

    /// Its name in a sentence.
    pub fn phrase(self) -> &'static str {
        match self {
            Self::First => "cells in reading order",
            Self::Mrv => "fewest candidates first",
            Self::Degree => "ties to the most open peers",
            Self::Widest => "most candidates first",
            Self::Exact => "fewest choices first",
        }
    }

    /// Where it guesses.
    pub fn summary(self) -> &'static str {
        match self {
            Self::First => "the first open cell",
            Self::Mrv => "the open cell with the fewest candidates",
            Self::Degree => "the cell with the fewest candidates, and then the most open peers",
            Self::Widest => "the open cell with the most candidates",
            Self::Exact => "the cell or the digit with the fewest choices (Algorithm X)",
        }
    }

    /// The alternatives at a state, or `None` if every cell is placed. `stored` is the same state.
    #[inline(always)]
    pub(super) fn choose<S: Simd>(self, board: &Board<S>, stored: &Stored) -> Option<Alternatives> {
        let cells = &board.0;
        let cell = match self {
            Self::First => least_open_cell(board, [BoxLanes::splat(board.simd(), 0); 9]),
            Self::Mrv | Self::Exact => {
                least_open_cell(board, unroll!([k in 9] => cells[k].count_ones()))
            }
            Self::Widest => least_open_cell(board, unroll!([k in 9] => cells[k].count_zeros())),
            Self::Degree => {
                let peers = open_peers(board);
                least_open_cell(board, unroll!([k in 9] => (cells[k].count_ones() << 5) - peers[k]))
            }
        }?;
        let digits = stored.get(cell) & ALL_DIGITS;
        let (simd, bound) = (board.simd(), digits.count_ones() as usize);
        if self == Self::Exact
            && let Some((unit, digit)) =
                out_of_line!(simd, scarcest_digit(&stored.load(simd), bound))
        {
            let holds = |&place: &usize| stored.get(UNITS[unit][place].into()) & digit != 0;
            let untried = (0..9).filter(holds).fold(0, |places, place| places | 1 << place);
            return Some(Alternatives { untried, of: Subject::Digit { unit: unit as u8, digit } });
        }
        Some(Alternatives { untried: digits, of: Subject::Cell(cell as u8) })
    }
}

/// For each cell, the next that is open at the root. The entry after the last cell has the first.
pub struct OpenCells([Option<u8>; CELLS + 1]);

impl OpenCells {
    pub fn of(root: &Stored) -> Self {
        let mut next = [None; CELLS + 1];
        for cell in (0..CELLS).rev() {
            next[cell] = next[CELLS];
            if root.get(cell) & OPEN != 0 {
                next[CELLS] = Some(cell as u8);
            }
        }
        Self(next)
    }

    /// The choice of `first`, if nothing but branching places digits.
    #[inline(always)]
    pub fn after(&self, last_placed: usize, state: &Stored) -> Option<Alternatives> {
        let cell = self.0[last_placed]?;
        Some(Alternatives { untried: state.get(cell.into()) & ALL_DIGITS, of: Subject::Cell(cell) })
    }
}

/// The digits of a cell, or the places of a digit in a unit.
#[derive(Clone, Copy)]
pub struct Alternatives {
    untried: u16,
    of: Subject,
}

#[derive(Clone, Copy)]
enum Subject {
    Cell(u8),
    Digit { unit: u8, digit: u16 },
}

impl Alternatives {
    pub const NONE: Self = Self { untried: 0, of: Subject::Cell(0) };

    /// They only keep count, for a branching that has the alternatives itself.
    pub fn unnamed(count: usize) -> Self {
        Self { untried: (1 << count) - 1, ..Self::NONE }
    }

    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.untried == 0
    }

    /// Takes the next cell and digit. There must be one.
    #[inline(always)]
    pub fn take(&mut self) -> (usize, u16) {
        let next = self.untried & self.untried.wrapping_neg();
        self.untried ^= next;
        self.meaning_of(next)
    }

    /// Takes the first of those whose digit is a candidate of the fewest open peers.
    #[inline(always)]
    pub fn take_least_constraining<S: Simd>(&mut self, board: &Board<S>) -> (usize, u16) {
        let (mut best, mut fewest) = (0, u16::MAX);
        for member in members(self.untried) {
            let (cell, digit) = self.meaning_of(1 << member);
            let peers = PEER_MASKS[cell].load(board.simd()).0;
            // A placed peer never has the digit.
            let count = fold!(+, 9 of unroll!([k in 9] => (board.0[k] & peers[k] & digit).min(1)))
                .reduce_sum();
            if count < fewest {
                (best, fewest) = (1 << member, count);
            }
        }
        self.untried ^= best;
        self.meaning_of(best)
    }

    #[inline(always)]
    fn meaning_of(&self, next: u16) -> (usize, u16) {
        match self.of {
            Subject::Cell(cell) => (cell.into(), next),
            Subject::Digit { unit, digit } => {
                (UNITS[usize::from(unit)][next.trailing_zeros() as usize].into(), digit)
            }
        }
    }
}

/// The first open cell of least rank. A rank has up to nine bits.
#[inline(always)]
fn least_open_cell<S: Simd>(board: &Board<S>, ranks: [BoxLanes<S>; 9]) -> Option<usize> {
    let numbers = CELL_NUMBERS.load(board.simd());
    let never = BoxLanes::splat(board.simd(), u16::MAX);
    let keys = unroll!([k in 9] => {
        board.0[k].simd_ge(OPEN).select(ranks[k] << 7 | numbers.0[k], never)
    });
    let least = fold!(min, 9 of keys).reduce_min();
    (least != u16::MAX).then_some(usize::from(least & 127))
}

#[inline(always)]
fn open_peers<S: Simd>(board: &Board<S>) -> [BoxLanes<S>; 9] {
    let open = unroll!([k in 9] => board.0[k] >> 15);
    let triads = Triads::sum(&open);
    let (in_box, in_line) = (fold!(+, 3 of triads.rows), line_sums(&triads));
    unroll!([k in 9] => in_box + in_line.rows[k / 3] + in_line.columns[k % 3] - open[k])
}

/// The first (unit, unplaced digit) with the fewest places, if it has fewer than `bound`.
#[inline(always)]
fn scarcest_digit<S: Simd>(board: &Board<S>, bound: usize) -> Option<(usize, u16)> {
    if bound == 0 {
        return None;
    }
    let views = [swap_rows_and_boxes(&board.0), swap_columns_and_boxes(&board.0), board.0];
    let counts = unroll!([view in 3] => PlaceCounts::new(&views[view]));
    for places in 0..bound {
        for (view, counts) in counts.iter().enumerate() {
            let digits = counts.unplaced_with(places);
            let lanes = boxes_in(digits.simd_ne(0));
            let unit_in = |lane: usize| match view {
                1 => lane % 4 * 3 + lane / 4,
                _ => lane / 4 * 3 + lane % 4,
            };
            if let Some(lane) = members(lanes).min_by_key(|&lane| unit_in(lane)) {
                return Some((view * 9 + unit_in(lane), 1 << digits[lane].trailing_zeros()));
            }
        }
    }
    None
}

/// How many places each digit has in each lane's unit, one vector for each bit of the count.
struct PlaceCounts<S: Simd> {
    bits: [BoxLanes<S>; 4],
    unplaced: BoxLanes<S>,
}

impl<S: Simd> PlaceCounts<S> {
    #[inline(always)]
    fn new(cells: &[BoxLanes<S>; 9]) -> Self {
        let odd = unroll!([r in 3] => cells[3 * r] ^ cells[3 * r + 1] ^ cells[3 * r + 2]);
        let pairs = Triads::repeated(cells).rows;
        let (odd_pairs, carry) = (fold!(^, 3 of pairs), majority(odd));
        let (fours, more_fours) = (majority(pairs), odd_pairs & carry);
        let placed = fold!(|, 9 of unroll!([k in 9] => cells[k].only(cells[k].simd_lt(OPEN))));
        Self {
            bits: [fold!(^, 3 of odd), odd_pairs ^ carry, fours ^ more_fours, fours & more_fours],
            unplaced: !placed & ALL_DIGITS,
        }
    }

    #[inline(always)]
    fn unplaced_with(&self, places: usize) -> BoxLanes<S> {
        let mut digits = self.unplaced;
        for (bit, &plane) in self.bits.iter().enumerate() {
            digits &= if places >> bit & 1 == 1 { plane } else { !plane };
        }
        digits
    }
}
