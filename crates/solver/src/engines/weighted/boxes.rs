//! A grid whose boxes are N×N, for N of 3 or 4, laid out as the 9×9 board is: a vector for each cell
//! of a box, a box in each lane, and a digit in each bit. 16×16 fills all of it.
//!
//! It prunes as `band` does, by the segments where a line crosses a box: see `prune`.

use std::ops::{Index, IndexMut};

use fearless_simd::prelude::*;

use crate::board::{BoxLanes, next_band, next_stack};
use crate::simd::DigitSets;

/// By row and column within the box.
pub type BoxCells<S, const N: usize> = [[BoxLanes<S>; N]; N];

/// The same in memory, where single cells can be read and written.
#[derive(Clone, Copy)]
#[repr(align(32))]
pub struct StoredCells<const N: usize>([[[u16; 16]; N]; N]);

/// Where a cell lies: its row and column within its box, and its lane.
pub type Slot = (usize, usize, usize);

pub struct Candidate {
    pub slot: Slot,
    /// As a set.
    pub digit: u16,
}

/// Works out a value for each cell of a box: `each_cell!(simd, |row, column| ...)`.
macro_rules! each_cell {
    ($simd:expr, |$row:pat_param, $column:pat_param| $value:expr) => {{
        let mut cells = [[BoxLanes::splat($simd, 0); N]; N];
        for (row, line) in cells.iter_mut().enumerate() {
            for (column, cell) in line.iter_mut().enumerate() {
                let ($row, $column) = (row, column);
                *cell = $value;
            }
        }
        cells
    }};
}
pub(crate) use each_cell;

/// Folds a value for each of `0..N`, or each of them but one, with an operator such as `|=`.
macro_rules! over {
    ($op:tt, $at:ident => $value:expr) => { over!($op, $at after N - 1, N => $value) };
    ($op:tt, $at:ident but $own:expr => $value:expr) => { over!($op, $at after $own, N - 1 => $value) };
    ($op:tt, $at:ident after $last:expr, $count:expr => $value:expr) => {{
        let mut all = { let $at = ($last + 1) % N; $value };
        for step in 1..$count {
            let $at = ($last + 1 + step) % N;
            all $op $value;
        }
        all
    }};
}
pub(crate) use over;

/// Works out a value for each row and each column of a box: `each_segment!(simd, |way, at| ...)`,
/// where `way` is 0 for a row.
macro_rules! each_segment {
    ($simd:expr, |$way:ident, $at:ident| $value:expr) => {{
        let mut segments = [[BoxLanes::splat($simd, 0); N]; 2];
        for $at in 0..N {
            segments[0][$at] = {
                let $way = 0;
                $value
            };
            segments[1][$at] = {
                let $way = 1;
                $value
            };
        }
        segments
    }};
}
pub(crate) use each_segment;

/// Cell `along` of a segment.
#[inline(always)]
pub fn in_segment<S: Simd, const N: usize>(
    cells: &BoxCells<S, N>,
    way: usize,
    at: usize,
    along: usize,
) -> BoxLanes<S> {
    if way == 0 { cells[at][along] } else { cells[along][at] }
}

/// The value of the box that lies `step` further along a row or a column, wrapping round.
#[inline(always)]
pub fn further<S: Simd, const N: usize>(
    boxes: BoxLanes<S>,
    way: usize,
    step: usize,
) -> BoxLanes<S> {
    match (way, step) {
        (_, 0) => boxes,
        (0, 1) => next_stack::<S, N, 1>(boxes),
        (0, 2) => next_stack::<S, N, 2>(boxes),
        (0, _) => next_stack::<S, N, 3>(boxes),
        (_, 1) => next_band::<S, N, 1>(boxes),
        (_, 2) => next_band::<S, N, 2>(boxes),
        _ => next_band::<S, N, 3>(boxes),
    }
}

#[inline(always)]
pub fn slot_of<const N: usize>(cell: usize) -> Slot {
    slot_at::<N>(cell / (N * N), cell % (N * N))
}

#[inline(always)]
pub fn slot_at<const N: usize>(row: usize, column: usize) -> Slot {
    (row % N, column % N, row / N * 4 + column / N)
}

impl<const N: usize> StoredCells<N> {
    pub const ZERO: Self = Self([[[0; 16]; N]; N]);

    pub fn from_cells(candidates: impl Fn(usize) -> u32) -> Self {
        let mut stored = Self::ZERO;
        (0..N.pow(4)).for_each(|cell| stored[slot_of::<N>(cell)] = candidates(cell) as u16);
        stored
    }

    /// In reading order.
    pub fn cells(&self) -> impl Iterator<Item = u32> {
        (0..N.pow(4)).map(|cell| self[slot_of::<N>(cell)].into())
    }

    #[inline(always)]
    pub fn of<S: Simd>(cells: &BoxCells<S, N>) -> Self {
        let mut stored = Self::ZERO;
        for (lanes, cell) in stored.0.as_flattened_mut().iter_mut().zip(cells.as_flattened()) {
            *lanes = cell.to_array();
        }
        stored
    }

    #[inline(always)]
    pub fn load<S: Simd>(&self, simd: S) -> BoxCells<S, N> {
        each_cell!(simd, |row, column| BoxLanes::load_array_ref(simd, &self.0[row][column]))
    }
}

impl<const N: usize> Index<Slot> for StoredCells<N> {
    type Output = u16;

    #[inline(always)]
    fn index(&self, (row, column, lane): Slot) -> &u16 {
        &self.0[row][column][lane]
    }
}

impl<const N: usize> IndexMut<Slot> for StoredCells<N> {
    #[inline(always)]
    fn index_mut(&mut self, (row, column, lane): Slot) -> &mut u16 {
        &mut self.0[row][column][lane]
    }
}

/// Sweeps until nothing changes. False if some cell is left with no candidates.
#[inline(always)]
pub fn propagate<S: Simd, const N: usize>(simd: S, cells: &mut BoxCells<S, N>) -> bool {
    let box_lanes = if N == 4 { 0xffff } else { 0x0777 };
    let all_digits = (u32::MAX >> (32 - N * N)) as u16;
    loop {
        let before = *cells;
        let held = each_segment!(simd, |way, at| over!(|=, k => in_segment(&before, way, at, k)));
        let singles = each_cell!(simd, |row, column| before[row][column].if_single());
        let needed = each_segment!(simd, |way, at| {
            let in_box = over!(|=, other but at => held[way][other]);
            let in_line = over!(|=, step but 0 => further::<S, N>(held[way][at], way, step));
            !(in_box & in_line) | over!(|=, k => in_segment(&singles, way, at, k))
        });
        let lost = each_segment!(simd, |way, at| {
            over!(|=, other but at => needed[way][other])
                | over!(|=, step but 0 => further::<S, N>(needed[way][at], way, step))
        });
        let (mut least, mut changes) = (BoxLanes::splat(simd, 1), BoxLanes::splat(simd, 0));
        *cells = each_cell!(simd, |row, column| {
            let forced = (needed[0][row] & needed[1][column] & all_digits).lowest();
            let left = before[row][column] & !(lost[0][row] | lost[1][column]);
            let left = forced.simd_eq(0).select(left, left & forced);
            least = least.min(left);
            changes |= left ^ before[row][column];
            left
        });
        if least.simd_eq(0).to_bitmask() & box_lanes != 0 {
            return false;
        }
        if changes.simd_eq(0).all_true() {
            return true;
        }
    }
}
