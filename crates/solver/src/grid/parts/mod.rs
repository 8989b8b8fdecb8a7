//! What a puzzle may have besides its givens: regions in place of boxes, more units, and cages.

mod text;

use super::{BoxShape, Part, PartSet, cell_name};

use text::regions_of_map;
pub use text::split_parts;

/// With the named ones. More would not fit the state of a 25×25 search.
pub const MAX_EXTRA_UNITS: usize = 30;
pub const MAX_SIDE_WITH_CAGES: usize = 16;
/// The first cell of each window of a 9×9 grid.
pub const WINDOWS: [usize; 4] = [10, 14, 46, 50];

/// Its digits differ, and add up to its sum, unless that is 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Cage {
    pub sum: u16,
    length: u8,
    cells: [u8; MAX_SIDE_WITH_CAGES],
}

impl Cage {
    pub fn new(sum: u64, cells: &[usize], side: usize) -> Result<Self, String> {
        if side > MAX_SIDE_WITH_CAGES {
            return Err(format!(
                "cages are for sides up to {MAX_SIDE_WITH_CAGES}, and this side is {side}"
            ));
        } else if !(1..=side).contains(&cells.len()) {
            return Err(format!(
                "a cage has {} cells, and may have 1 to {side}, since its digits differ",
                cells.len()
            ));
        }
        let sum = sum.try_into().map_err(|_| {
            format!("a cage has the sum {sum}, which is past the limit of {}", u16::MAX)
        })?;
        let mut cage = Self { sum, length: cells.len() as u8, cells: [0; MAX_SIDE_WITH_CAGES] };
        for (own, &cell) in cage.cells.iter_mut().zip(cells) {
            *own = in_range(cell, side, "cage")? as u8;
        }
        cage.cells[..cells.len()].sort_unstable();
        Ok(cage)
    }

    #[inline]
    pub fn cells(&self) -> impl ExactSizeIterator<Item = usize> + Clone {
        self.cells[..self.length.into()].iter().map(|&cell| cell.into())
    }

    /// With the sum that it has in a full grid.
    #[must_use]
    pub fn with_sum_in(self, digits: &[u8]) -> Self {
        Self { sum: self.cells().map(|cell| u16::from(digits[cell])).sum(), ..self }
    }

    /// Whether these digits, one for each cell of the grid and each at most 16, are right for it.
    pub(super) fn is_kept_by(&self, digits: &[u8]) -> bool {
        let (set, total) = self.cells().fold((0u32, 0), |(set, total), cell| {
            (set | 1 << digits[cell], total + u16::from(digits[cell]))
        });
        set.count_ones() == self.length.into() && (self.sum == 0 || self.sum == total)
    }
}

fn in_range(cell: usize, side: usize, owner: &str) -> Result<usize, String> {
    let last = side * side - 1;
    if cell <= last {
        Ok(cell)
    } else {
        Err(format!(
            "a {owner} has cell {cell}, which is out of range: cells count from 0 to {last}"
        ))
    }
}

/// Those of a puzzle have been checked, and put in order.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Parts {
    /// Each cell's region. It is empty if the puzzle has boxes.
    pub regions: Vec<u8>,
    pub named: PartSet,
    pub units: Vec<Vec<usize>>,
    pub cages: Vec<Cage>,
}

impl Parts {
    pub const NONE: &Self =
        &Self { regions: Vec::new(), named: PartSet::NONE, units: Vec::new(), cages: Vec::new() };

    pub fn set(&self) -> PartSet {
        let listed = [
            (Part::Regions, self.regions.len()),
            (Part::Units, self.units.len()),
            (Part::Cages, self.cages.len()),
        ];
        listed
            .into_iter()
            .filter(|&(_, count)| count > 0)
            .fold(self.named, |set, (part, _)| set.with(part))
    }

    /// With regions numbered by first appearance, and cells and cages in ascending order.
    pub(super) fn checked(mut self, boxes: BoxShape) -> Result<Self, String> {
        let side = boxes.side();
        if !self.regions.is_empty() {
            self.regions = regions_of_map(&self.regions, side)?;
        } else if !boxes.is_real() {
            return Err(format!(
                "a {side}x{side} puzzle needs regions, since a prime side has no boxes"
            ));
        }
        if self.named.has(Part::Windows) && side != 9 {
            return Err(format!("windows are for 9x9 puzzles, and this is {side}x{side}"));
        } else if self.named.has(Part::Disjoint) && !boxes.is_real() {
            return Err(format!(
                "disjoint groups are places in boxes, and a side of {side} has no boxes"
            ));
        }
        for unit in &mut self.units {
            unit.iter().try_for_each(|&cell| in_range(cell, side, "unit").map(drop))?;
            unit.sort_unstable();
            if let Some(two) = unit.windows(2).find(|two| two[0] == two[1]) {
                return Err(format!("a unit has cell {} twice", two[0]));
            } else if unit.len() != side {
                return Err(format!("a unit has {} cells where {side} are needed", unit.len()));
            }
        }
        let extra = self.extra_units(side);
        if extra > MAX_EXTRA_UNITS {
            return Err(format!("it has {extra} extra units, and the limit is {MAX_EXTRA_UNITS}"));
        }
        let mut is_caged = [false; MAX_SIDE_WITH_CAGES * MAX_SIDE_WITH_CAGES];
        if let Some(cell) = self
            .cages
            .iter()
            .flat_map(Cage::cells)
            .find(|&cell| std::mem::replace(&mut is_caged[cell], true))
        {
            return Err(format!(
                "cages overlap: cell {cell} ({}) is named twice",
                cell_name(cell, side)
            ));
        }
        self.cages.sort_by_key(|cage| cage.cells[0]);
        Ok(self)
    }

    pub(super) fn extra_units(&self, side: usize) -> usize {
        let named = [(Part::Diagonal, 2), (Part::Windows, WINDOWS.len()), (Part::Disjoint, side)];
        self.units.len()
            + named
                .iter()
                .filter(|(part, _)| self.named.has(*part))
                .map(|(_, count)| count)
                .sum::<usize>()
    }

    /// With each cell taken to another, by a rotation or a reflection.
    pub(super) fn moved(&self, to: impl Fn(usize) -> usize) -> Self {
        let mut moved = self.clone();
        for (cell, &region) in self.regions.iter().enumerate() {
            moved.regions[to(cell)] = region;
        }
        for cell in moved.units.iter_mut().flatten() {
            *cell = to(*cell);
        }
        for cage in &mut moved.cages {
            let cells = &mut cage.cells[..cage.length.into()];
            cells.iter_mut().for_each(|cell| *cell = to((*cell).into()) as u8);
            cells.sort_unstable();
        }
        moved
    }

    pub fn has_sums(&self) -> bool {
        self.cages.iter().any(|cage| cage.sum != 0)
    }
}
