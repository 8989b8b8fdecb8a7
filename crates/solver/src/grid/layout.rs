//! The units, cages and peers of a grid. Classic Sudoku is the layout with boxes and nothing else.

use std::sync::OnceLock;

use super::parts::WINDOWS;
use super::{
    BoxShape, Cage, LARGEST_SIDE, MAX_EXTRA_UNITS, MAX_SIDE_WITH_CAGES, Part, Parts, members,
};

pub const MAX_UNITS: usize = 3 * LARGEST_SIDE + MAX_EXTRA_UNITS;
/// A power of two, so that a mask stands in for each bounds check.
pub const UNIT_SLOTS: usize = MAX_UNITS.next_power_of_two();
/// A set of cells has so many words at most.
pub const MAX_WORDS: usize = (LARGEST_SIDE * LARGEST_SIDE).div_ceil(64);

/// Cells are numbered in reading order. The units are the rows, the columns, the boxes or regions, and
/// then any others, each with its cells in reading order.
#[derive(Clone)]
pub struct Layout {
    pub boxes: BoxShape,
    pub side: usize,
    pub has_regions: bool,
    /// Whether it has other units, or cages.
    pub has_more: bool,
    /// For each cell, where it lies in its row, its column and its box or region.
    pub homes: Vec<[Home; 3]>,
    pub cages: Vec<Cage>,
    unit_count: usize,
    units: Vec<u16>,
    /// By cell, where it lies in the other units.
    more_homes: Lists<Home>,
    /// By cell. It is empty if there are no cages.
    cage_numbers: Vec<Option<u8>>,
    /// By unit and unit, the positions in the first of the cells that they share.
    overlaps: Vec<u32>,
    segments: Lists<Segment>,
    /// Sets of cells, each of `words` words, by unit and by cell.
    words: usize,
    unit_sets: Vec<u64>,
    peer_sets: Vec<u64>,
    peers: OnceLock<Lists<u16>>,
}

#[derive(Clone, Copy)]
pub struct Home {
    pub unit: u8,
    pub position: u8,
}

/// Where a unit meets another, as the positions in each that lie outside the overlap.
#[derive(Clone, Copy)]
pub struct Segment {
    pub other: u8,
    pub outside: u32,
    pub outside_in_other: u32,
}

/// Many short lists in one allocation, since a layout may be built for each puzzle.
#[derive(Clone)]
struct Lists<T> {
    items: Vec<T>,
    starts: Vec<usize>,
}

impl<T> Lists<T> {
    fn new<I: Iterator<Item = T>>(count: usize, list: impl Fn(usize) -> I) -> Self {
        let (mut items, mut starts) = (Vec::with_capacity(8 * count), vec![0; count + 1]);
        for at in 0..count {
            items.extend(list(at));
            starts[at + 1] = items.len();
        }
        Self { items, starts }
    }

    #[inline(always)]
    fn get(&self, at: usize) -> &[T] {
        &self.items[self.starts[at]..self.starts[at + 1]]
    }
}

impl Layout {
    /// The layout of a puzzle with no parts.
    pub fn of(boxes: BoxShape) -> &'static Self {
        static ALL: [[OnceLock<Box<Layout>>; LARGEST_SIDE + 1]; 13] =
            [const { [const { OnceLock::new() }; LARGEST_SIDE + 1] }; 13];
        ALL[boxes.rows()][boxes.columns()].get_or_init(|| {
            let (side, high, wide) = (boxes.side(), boxes.rows(), boxes.columns());
            let cell = |at: usize| match (at / side / side, at / side % side, at % side) {
                (0, row, column) | (1, column, row) => row * side + column,
                (_, square, at) => {
                    (square / high * high + at / wide) * side + square % high * wide + at % wide
                }
            };
            Box::new(Self::of_units(
                boxes,
                (0..3 * side * side).map(|at| cell(at) as u16).collect(),
                Parts::NONE,
            ))
        })
    }

    pub fn new(boxes: BoxShape, parts: &Parts) -> Self {
        Self::of_units(boxes, parts.unit_cells(boxes), parts)
    }

    fn of_units(boxes: BoxShape, units: Vec<u16>, parts: &Parts) -> Self {
        let side = boxes.side();
        let (cells, unit_count, words) =
            (side * side, units.len() / side, (side * side).div_ceil(64));
        let mut homes = vec![[Home { unit: 0, position: 0 }; 3]; cells];
        let (mut unit_sets, mut extras) = (vec![0u64; unit_count * words], vec![0u32; cells]);
        for (unit, own) in units.chunks(side).enumerate() {
            let family = unit / side;
            for (position, &cell) in own.iter().enumerate() {
                let cell = usize::from(cell);
                unit_sets[unit * words + cell / 64] |= 1 << (cell % 64);
                match homes[cell].get_mut(family) {
                    Some(home) => *home = Home { unit: unit as u8, position: position as u8 },
                    None => extras[cell] |= 1 << (unit - 3 * side),
                }
            }
        }
        let more_homes = Lists::new(cells, |cell| {
            let units = &units;
            members(extras[cell]).map(move |extra| {
                let unit = 3 * side + extra;
                let position =
                    units[unit * side..][..side].partition_point(|&own| usize::from(own) < cell);
                Home { unit: unit as u8, position: position as u8 }
            })
        });
        let (mut overlaps, mut peer_sets) =
            (vec![0; unit_count * unit_count], vec![0; cells * words]);
        for (cell, peers) in peer_sets.chunks_mut(words).enumerate() {
            let all = || homes[cell].iter().chain(more_homes.get(cell));
            all().for_each(|home| {
                let unit = usize::from(home.unit);
                all().for_each(|other| {
                    overlaps[unit * unit_count + usize::from(other.unit)] |= 1 << home.position
                });
                peers
                    .iter_mut()
                    .zip(&unit_sets[unit * words..])
                    .for_each(|(peers, set)| *peers |= set);
            });
            peers[cell / 64] ^= 1 << (cell % 64);
        }
        let mut cage_numbers = vec![None; if parts.cages.is_empty() { 0 } else { cells }];
        for (number, cage) in parts.cages.iter().enumerate() {
            for cell in cage.cells() {
                cage_numbers[cell] = Some(number as u8);
                cage.cells().for_each(|other| {
                    peer_sets[cell * words + other / 64] |= u64::from(other != cell) << (other % 64)
                });
            }
        }
        let segments = Lists::new(unit_count, |unit| {
            let overlap = |unit: usize, other: usize| overlaps[unit * unit_count + other];
            (if unit < 2 * side { 2 * side } else { 0 }..unit_count)
                .filter(move |&other| other != unit && overlap(unit, other) != 0)
                .map(move |other| Segment {
                    other: other as u8,
                    outside: !overlap(unit, other),
                    outside_in_other: !overlap(other, unit),
                })
        });
        Self {
            boxes,
            side,
            has_regions: !parts.regions.is_empty(),
            has_more: unit_count > 3 * side || !parts.cages.is_empty(),
            homes,
            cages: parts.cages.clone(),
            unit_count,
            units,
            more_homes,
            cage_numbers,
            overlaps,
            segments,
            words,
            unit_sets,
            peer_sets,
            peers: OnceLock::new(),
        }
    }

    #[inline(always)]
    pub fn cells(&self) -> usize {
        self.homes.len()
    }

    #[inline(always)]
    pub fn unit_count(&self) -> usize {
        self.unit_count
    }

    /// The set of every digit, or of every position in a unit.
    #[inline(always)]
    pub fn full_set(&self) -> u32 {
        (1 << self.side) - 1
    }

    /// The rows of a box, as a user's rule is told them. Regions count as boxes of one row.
    pub fn box_rows(&self) -> usize {
        if self.has_regions { 1 } else { self.boxes.rows() }
    }

    #[inline(always)]
    pub fn unit(&self, unit: usize) -> &[u16] {
        &self.units[unit * self.side..][..self.side]
    }

    #[inline(always)]
    pub fn cell_at(&self, unit: usize, position: usize) -> usize {
        self.units[unit * self.side + position].into()
    }

    /// Its row, its column, and its box or region.
    #[inline(always)]
    pub fn units_of(&self, cell: usize) -> [usize; 3] {
        let [row, column, square] = self.homes[cell];
        [row.unit.into(), column.unit.into(), square.unit.into()]
    }

    #[inline(always)]
    pub fn more_homes(&self, cell: usize) -> &[Home] {
        if self.has_more { self.more_homes.get(cell) } else { &[] }
    }

    #[inline(always)]
    pub fn all_homes(&self, cell: usize) -> impl Iterator<Item = &Home> {
        self.homes[cell].iter().chain(self.more_homes(cell))
    }

    #[inline(always)]
    pub fn cage_number(&self, cell: usize) -> Option<usize> {
        self.cage_numbers.get(cell)?.map(usize::from)
    }

    /// The positions in `unit` of the cells that it shares with `other`.
    #[inline(always)]
    pub fn overlap(&self, unit: usize, other: usize) -> u32 {
        self.overlaps[unit * self.unit_count + other]
    }

    /// A unit's overlaps with the others, unless both are lines.
    #[inline(always)]
    pub fn segments_of(&self, unit: usize) -> &[Segment] {
        self.segments.get(unit)
    }

    /// The digits that are given in each unit. `None` if two givens clash, in a unit or in a cage.
    #[inline(always)]
    pub fn givens_by_unit(&self, candidates: impl Fn(usize) -> u32) -> Option<[u32; UNIT_SLOTS]> {
        let (mut givens, mut clashes) = ([0; UNIT_SLOTS], 0);
        let given = |cell| Some(candidates(cell)).filter(|digits| digits.is_power_of_two());
        let mut add = |set: &mut u32, digit: u32| {
            clashes |= *set & digit;
            *set |= digit;
        };
        for (cell, digit) in (0..self.cells()).filter_map(|cell| Some((cell, given(cell)?))) {
            self.all_homes(cell).for_each(|home| add(&mut givens[usize::from(home.unit)], digit));
        }
        for cage in &self.cages {
            let mut set = 0;
            cage.cells().filter_map(given).for_each(|digit| add(&mut set, digit));
        }
        (clashes == 0).then_some(givens)
    }

    /// The union of the sets of a cell's units.
    #[inline(always)]
    pub fn seen_from(&self, cell: usize, by_unit: &[u32; UNIT_SLOTS]) -> u32 {
        self.all_homes(cell).fold(0, |all, home| all | by_unit[usize::from(home.unit)])
    }

    #[inline(always)]
    pub fn unit_set(&self, unit: usize) -> &[u64] {
        &self.unit_sets[unit * self.words..][..self.words]
    }

    /// The cells that share a unit or a cage with it, with 64 in each word.
    #[inline(always)]
    pub fn peer_set(&self, cell: usize) -> &[u64] {
        &self.peer_sets[cell * self.words..][..self.words]
    }

    #[inline(always)]
    pub fn peers(&self, cell: usize) -> &[u16] {
        self.peers
            .get_or_init(|| {
                Lists::new(self.cells(), |cell| {
                    cells_in(self.peer_set(cell).iter().copied()).map(|peer| peer as u16)
                })
            })
            .get(cell)
    }
}

impl Parts {
    /// The cells of every unit, one unit after another: rows, columns, boxes or regions, and then the others.
    pub fn unit_cells(&self, boxes: BoxShape) -> Vec<u16> {
        let (side, regular) = (boxes.side(), &Layout::of(boxes).units);
        let mut cells = Vec::with_capacity((3 * side + self.extra_units(side)) * side);
        cells.extend_from_slice(regular);
        let mut filled = [0; 32];
        for (cell, &region) in self.regions.iter().enumerate() {
            let region = usize::from(region);
            cells[(2 * side + region) * side + filled[region]] = cell as u16;
            filled[region] += 1;
        }
        let mut add =
            |unit: &dyn Fn(usize) -> usize| cells.extend((0..side).map(|at| unit(at) as u16));
        if self.named.has(Part::Diagonal) {
            add(&|at| at * (side + 1));
            add(&|at| (at + 1) * (side - 1));
        }
        for first in WINDOWS.into_iter().filter(|_| self.named.has(Part::Windows)) {
            add(&|at| first + at / 3 * 9 + at % 3);
        }
        for position in (0..side).filter(|_| self.named.has(Part::Disjoint)) {
            add(&|square| regular[(2 * side + square) * side + position].into());
        }
        for unit in &self.units {
            add(&|at| unit[at]);
        }
        cells
    }

    /// Whether a full grid, whose digits are in range, has each digit once in every unit and keeps every cage.
    pub(super) fn are_kept_by(&self, boxes: BoxShape, digits: &[u8]) -> bool {
        let is_whole = |unit: &[u16]| {
            unit.iter().fold(1u32, |set, &cell| set | 1 << digits[usize::from(cell)])
                == (2 << boxes.side()) - 1
        };
        self.unit_cells(boxes).chunks(boxes.side()).all(is_whole)
            && self.cages.iter().all(|cage| cage.is_kept_by(digits))
    }
}

/// A set of cells, with 64 in each word.
pub type CellSet = [u64; MAX_SIDE_WITH_CAGES * MAX_SIDE_WITH_CAGES / 64];

pub fn cell_set(cells: impl Iterator<Item = usize>) -> CellSet {
    let mut set = CellSet::default();
    cells.for_each(|cell| set[cell / 64] |= 1 << (cell % 64));
    set
}

/// The cells of a set that is given word by word.
#[inline(always)]
pub fn cells_in(words: impl Iterator<Item = u64>) -> impl Iterator<Item = usize> {
    words.enumerate().flat_map(|(at, word)| members(word).map(move |bit| 64 * at + bit))
}
