//! Puzzles that any solver of their kind can do at once.

use std::collections::HashMap;
use std::sync::{LazyLock, Mutex, PoisonError};

use super::Generator;
use crate::engines::Auto;
use crate::grid::{Cage, Kind, Part, PartSet, Parts, Puzzle};
use crate::random::{Purpose, Rng};
use crate::{Limits, Solver};

impl Puzzle {
    /// It lacks one digit in each row and column. Each `number` under its side gives another solution.
    pub fn trivial(kind: Kind, number: usize) -> Self {
        Self::patterned(kind, number, 1)
    }

    /// It is easy, and has one solution. A solver that ignores its parts finds none, or one of very many.
    pub fn needing_parts(kind: Kind) -> Self {
        const MANY: u64 = 1000;
        const MAX_NODES: u64 = 100_000;
        let (mut puzzle, mut auto) = (Self::patterned(kind, kind.side() / 2, 0), Auto::default());
        let mut count = |puzzle: &Self, most| {
            let answer = auto.solve(
                puzzle,
                &Limits::default().with_max_solutions(most).with_max_nodes(MAX_NODES),
            );
            if answer.is_capped() { most } else { answer.solutions }
        };
        let mut order: Vec<usize> = (0..kind.cells()).collect();
        Rng::new(Purpose::Generate, 0, [u64::MAX, 1]).shuffle(&mut order);
        for (done, cell) in order.into_iter().enumerate().take(kind.cells() * 5 / 6) {
            let digit = std::mem::take(&mut puzzle.values_mut()[cell]);
            if count(&puzzle, 2) > 1 {
                puzzle.values_mut()[cell] = digit;
            } else if done >= kind.side()
                && count(&puzzle.without_parts(), MANY).is_multiple_of(MANY)
            {
                break;
            }
        }
        puzzle
    }

    /// A grid that is always the same for its kind, less so many cells of each row.
    pub fn patterned(kind: Kind, number: usize, blanks: usize) -> Self {
        if !kind.parts().is_empty() {
            return patterned_with_parts(kind, number, blanks);
        }
        let (side, boxes) = (kind.side(), kind.boxes());
        let value = |cell: usize| {
            let (row, column) = (cell / side, cell % side);
            let shift = row % boxes.rows() * boxes.columns() + row / boxes.rows();
            let is_blank = (column + side - shift) % side < blanks;
            if is_blank { 0 } else { ((shift + column + number) % side) as u8 + 1 }
        };
        let values: Vec<u8> = (0..kind.cells()).map(value).collect();
        let puzzle = Self::new(kind.of_solutions(), &values);
        if kind == Kind::Pencilmarks { puzzle.as_pencilmarks() } else { puzzle }
    }
}

fn patterned_with_parts(kind: Kind, number: usize, blanks: usize) -> Puzzle {
    let (mut grid, side) = (sample_grid(kind), kind.side());
    grid.values_mut()
        .iter_mut()
        .for_each(|digit| *digit = ((usize::from(*digit) - 1 + number) % side) as u8 + 1);
    let resummed = |cage: &Cage| cage.with_sum_in(grid.values());
    let parts =
        Parts { cages: grid.parts().cages.iter().map(resummed).collect(), ..grid.parts().clone() };
    let mut puzzle = grid.with_parts(parts).expect("other sums keep the parts valid");
    for (cell, digit) in puzzle.values_mut().iter_mut().enumerate() {
        *digit *= u8::from((cell % side + side - cell / side) % side >= blanks);
    }
    puzzle
}

/// Whether a grid is known that has all the parts of this kind.
pub fn has_grid(kind: Kind) -> bool {
    kind.parts().is_empty() || sample_grid(kind).kind() == kind
}

/// A full grid with a kind's parts, or with fewer if no grid is found that has them all.
fn sample_grid(kind: Kind) -> Puzzle {
    static GRIDS: LazyLock<Mutex<HashMap<Kind, Puzzle>>> = LazyLock::new(Mutex::default);
    let make = |&kind: &Kind| {
        let fewer = (0..=Part::ALL.len()).map(|dropped| {
            let extra =
                kind.parts().iter().filter(|&part| !matches!(part, Part::Regions | Part::Cages));
            let dropped = PartSet::from_iter(extra.take(dropped));
            kind.with_parts(kind.parts().iter().filter(|&part| !dropped.has(part)).collect())
        });
        let grid_of = |kind| {
            Generator::new(kind, Rng::new(Purpose::Generate, 0, [u64::MAX, 2])).grid_with_parts()
        };
        fewer.into_iter().find_map(grid_of).expect("regions and cages alone always have a grid")
    };
    GRIDS
        .lock()
        .unwrap_or_else(PoisonError::into_inner)
        .entry(kind)
        .or_insert_with_key(make)
        .clone()
}
