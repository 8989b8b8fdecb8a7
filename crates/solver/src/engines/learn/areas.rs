//! The sums of a puzzle: its cages, and those that follow from the rule of 45.

use crate::grid::{CellSet, Layout, cell_set, cells_in};

/// The digits of the first cells, less those of the second, make the total.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Equation {
    pub added: CellSet,
    pub taken: CellSet,
    pub total: i32,
}

impl Equation {
    /// The sum of both. They may share only cells that cancel.
    fn plus(self, other: Self) -> Self {
        let (added, taken) = (or(self.added, other.added), or(self.taken, other.taken));
        Self {
            added: without(added, taken),
            taken: without(taken, added),
            total: self.total + other.total,
        }
    }

    fn negated(self) -> Self {
        Self { added: self.taken, taken: self.added, total: -self.total }
    }

    /// With the givens moved into the total.
    pub fn of_open_cells(mut self, cells: &[u32]) -> Self {
        for (set, sign) in [(&mut self.added, 1), (&mut self.taken, -1)] {
            for cell in cells_in((*set).into_iter()).filter(|&cell| cells[cell].is_power_of_two()) {
                set[cell / 64] ^= 1 << (cell % 64);
                self.total -= sign * (cells[cell].ilog2() as i32 + 1);
            }
        }
        self
    }

    pub fn size(&self) -> u32 {
        count(self.added) + count(self.taken)
    }
}

/// A cage with no sum has the total 0.
pub fn of_cages(layout: &Layout) -> impl Iterator<Item = Equation> {
    layout.cages.iter().map(|cage| Equation {
        added: cell_set(cage.cells()),
        total: cage.sum.into(),
        ..Equation::default()
    })
}

/// Each area, less the cages that lie in it wholly, mostly, or at all. An area is a unit, or adjacent rows or columns.
/// Only sums that are no longer than a unit are kept, and the shortest come first.
pub fn of_areas(layout: &Layout, cells: &[u32]) -> Vec<Equation> {
    let cages = Vec::from_iter(of_cages(layout).filter(|cage| cage.total != 0));
    let (side, mut found) = (layout.side, Vec::new());
    for first in 0..layout.unit_count() {
        let end = if first < 2 * side { (first / side + 1) * side } else { first + 1 };
        let mut area = Equation::default();
        for unit in first..end {
            area.added =
                or(area.added, cell_set(layout.unit(unit).iter().map(|&cell| cell.into())));
            area.total += (side * (side + 1) / 2) as i32;
            let mut rests = [area; 3];
            for cage in &cages {
                let (size, outside) = (cage.size(), count(without(cage.added, area.added)));
                for (rest, is_in) in
                    rests.iter_mut().zip([outside == 0, 2 * outside < size, outside < size])
                {
                    if is_in {
                        *rest = rest.plus(cage.negated());
                    }
                }
            }
            let rests = rests
                .into_iter()
                .filter(|&rest| rest != area)
                .map(|rest| rest.of_open_cells(cells));
            found.extend(
                rests
                    .filter(|rest| rest.size() <= side as u32)
                    .map(|rest| rest.max(rest.negated())),
            );
        }
    }
    found.sort_unstable_by_key(|&sum| (sum.size(), sum));
    found.dedup();
    found
}

/// Splits cells into few sets, in each of which all cells see each other.
pub fn pieces(layout: &Layout, mut cells: CellSet) -> Vec<CellSet> {
    let seen = |cell: usize, among: CellSet| -> CellSet {
        std::array::from_fn(|at| among[at] & layout.peer_set(cell).get(at).unwrap_or(&0))
    };
    let mut pieces = Vec::new();
    while count(cells) > 0 {
        let (mut piece, mut rest) = (CellSet::default(), cells);
        while let Some(cell) =
            cells_in(rest.into_iter()).max_by_key(|&cell| count(seen(cell, rest)))
        {
            piece[cell / 64] |= 1 << (cell % 64);
            rest = seen(cell, rest);
        }
        cells = without(cells, piece);
        pieces.push(piece);
    }
    pieces
}

fn count(set: CellSet) -> u32 {
    set.iter().map(|word| word.count_ones()).sum()
}

fn or(first: CellSet, second: CellSet) -> CellSet {
    std::array::from_fn(|at| first[at] | second[at])
}

fn without(first: CellSet, second: CellSet) -> CellSet {
    std::array::from_fn(|at| first[at] & !second[at])
}
