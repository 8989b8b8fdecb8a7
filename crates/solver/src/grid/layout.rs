//! The units and peers of a grid of any size, derived once for each box shape.

use std::sync::OnceLock;

use super::{BoxShape, LARGEST_SIDE};

/// A power of two, so that a mask stands in for each bounds check.
pub const UNIT_SLOTS: usize = (3 * LARGEST_SIDE).next_power_of_two();

/// Cells are numbered in reading order. The units are the rows, then the columns, then the boxes,
/// each with its cells in reading order.
pub struct Layout {
    pub boxes: BoxShape,
    pub side: usize,
    /// For each cell, where it lies in its row, its column and its box.
    pub homes: Vec<[Home; 3]>,
    /// For each cell, where its row crosses its box, and where its column does.
    pub segments: Vec<[Segment; 2]>,
    /// The segments of a row, of a column and of a box.
    segments_by_unit: [Vec<u32>; 3],
    units: Vec<u16>,
    peers: Vec<Vec<u16>>,
}

#[derive(Clone, Copy)]
pub struct Home {
    pub unit: u8,
    pub position: u8,
}

/// The cells that a line and a box share, as sets of positions in each.
#[derive(Clone, Copy)]
pub struct Segment {
    pub in_line: u32,
    pub in_box: u32,
}

impl Layout {
    pub fn of(boxes: BoxShape) -> &'static Self {
        static ALL: [[OnceLock<Layout>; 13]; 13] = [const { [const { OnceLock::new() }; 13] }; 13];
        ALL[boxes.rows()][boxes.columns()].get_or_init(|| Self::new(boxes))
    }

    fn new(boxes: BoxShape) -> Self {
        let (side, high, wide) = (boxes.side(), boxes.rows(), boxes.columns());
        let homes_of = |cell: usize| {
            let (row, column) = (cell / side, cell % side);
            let square = (row / high * high + column / wide, row % high * wide + column % wide);
            [(row, column), (side + column, row), (2 * side + square.0, square.1)]
                .map(|(unit, position)| Home { unit: unit as u8, position: position as u8 })
        };
        let homes: Vec<[Home; 3]> = (0..side * side).map(homes_of).collect();
        let mut units = vec![0; 3 * side * side];
        for (cell, homes) in homes.iter().enumerate() {
            for home in homes {
                units[usize::from(home.unit) * side + usize::from(home.position)] = cell as u16;
            }
        }
        let run = |first: usize, count: usize| ((1u32 << count) - 1) << first;
        let first_column = (0..high).fold(0, |set, row| set | 1 << (row * wide));
        let segments_of = |cell: usize| {
            let (row, column) = (cell / side, cell % side);
            [
                Segment {
                    in_line: run(column / wide * wide, wide),
                    in_box: run(row % high * wide, wide),
                },
                Segment {
                    in_line: run(row / high * high, high),
                    in_box: first_column << (column % wide),
                },
            ]
        };
        let across = || (0..high).map(|at| run(at * wide, wide));
        let segments_by_unit = [
            across().collect(),
            (0..wide).map(|at| run(at * high, high)).collect(),
            across().chain((0..wide).map(|at| first_column << at)).collect(),
        ];
        let segments = (0..side * side).map(segments_of).collect();
        let mut layout =
            Self { boxes, side, homes, segments, segments_by_unit, units, peers: Vec::new() };
        let cells = || 0..layout.cells();
        let peers_of = |cell| {
            cells().filter(|&other| layout.are_peers(cell, other)).map(|peer| peer as u16).collect()
        };
        layout.peers = cells().map(peers_of).collect();
        layout
    }

    #[inline(always)]
    pub fn cells(&self) -> usize {
        self.homes.len()
    }

    /// The set of every digit, or of every position in a unit.
    #[inline(always)]
    pub fn full_set(&self) -> u32 {
        (1 << self.side) - 1
    }

    #[inline(always)]
    pub fn unit(&self, unit: usize) -> &[u16] {
        &self.units[unit * self.side..][..self.side]
    }

    #[inline(always)]
    pub fn cell_at(&self, unit: usize, position: usize) -> usize {
        self.units[unit * self.side + position].into()
    }

    #[inline(always)]
    pub fn units_of(&self, cell: usize) -> [usize; 3] {
        let [row, column, square] = self.homes[cell];
        [row.unit.into(), column.unit.into(), square.unit.into()]
    }

    /// As sets of positions in the unit.
    #[inline(always)]
    pub fn segments_of(&self, unit: usize) -> &[u32] {
        &self.segments_by_unit[usize::from(unit >= self.side) + usize::from(unit >= 2 * self.side)]
    }

    /// The digits that are given in each unit. `None` if two givens clash.
    #[inline(always)]
    pub fn givens_by_unit(&self, candidates: impl Fn(usize) -> u32) -> Option<[u32; UNIT_SLOTS]> {
        let mut givens = [0; UNIT_SLOTS];
        let cells = (0..self.cells()).map(|cell| (cell, candidates(cell)));
        for (cell, digit) in cells.filter(|(_, digits)| digits.is_power_of_two()) {
            for unit in self.units_of(cell) {
                if givens[unit] & digit != 0 {
                    return None;
                }
                givens[unit] |= digit;
            }
        }
        Some(givens)
    }

    /// The union of the sets of a cell's three units.
    #[inline(always)]
    pub fn seen_from(&self, cell: usize, by_unit: &[u32; UNIT_SLOTS]) -> u32 {
        self.units_of(cell).iter().fold(0, |all, &unit| all | by_unit[unit])
    }

    #[inline(always)]
    pub fn peers(&self, cell: usize) -> &[u16] {
        &self.peers[cell]
    }

    #[inline(always)]
    pub fn are_peers(&self, cell: usize, other: usize) -> bool {
        let (a, b) = (self.units_of(cell), self.units_of(other));
        (cell != other) & ((a[0] == b[0]) | (a[1] == b[1]) | (a[2] == b[2]))
    }
}
