//! A puzzle's canonical form: the least among its isomorphs, so that two puzzles are isomorphs if their forms are equal.

mod classic;

use super::{Kind, Parts, Puzzle};
use classic::RowByRow;

/// Up to this side, every order of the lines can be tried.
const MAX_SMALL_SIDE: usize = 6;

#[derive(Default)]
pub struct Canoniser(RowByRow);

impl Canoniser {
    pub fn takes(kind: Kind) -> bool {
        kind.is_classic() || kind.side() <= MAX_SMALL_SIDE || !kind.parts().is_empty()
    }

    /// `None` for a kind that it does not take.
    pub fn canonical(&mut self, puzzle: &Puzzle) -> Option<Puzzle> {
        match puzzle.classic() {
            Some(cells) => Some(self.0.canonical(cells).into()),
            None if puzzle.has_parts() => least_turn(puzzle),
            None => Self::takes(puzzle.kind()).then(|| least_order(puzzle)),
        }
    }
}

/// Digits are renamed in the order in which they first come.
fn renamed(values: impl Iterator<Item = u8>) -> impl Iterator<Item = u8> {
    let (mut names, mut used) = ([0; 32], 0);
    values.map(move |value| {
        let name = &mut names[usize::from(value)];
        if value != 0 && *name == 0 {
            used += 1;
            *name = used;
        }
        *name
    })
}

fn least_turn(puzzle: &Puzzle) -> Option<Puzzle> {
    let form = |turn| {
        let mut turned = puzzle.turned(turn);
        if !puzzle.parts().has_sums() {
            let values: Vec<u8> = renamed(turned.values().iter().copied()).collect();
            turned.values_mut().copy_from_slice(&values);
        }
        let mut parts: Parts = turned.parts().clone();
        parts.units.sort();
        turned.with_parts(parts).ok()
    };
    (0..puzzle.turns()).filter_map(form).min_by_key(Puzzle::to_string)
}

fn least_order(puzzle: &Puzzle) -> Puzzle {
    let (side, boxes) = (puzzle.side(), puzzle.kind().boxes());
    let (row_orders, column_orders) = (orders(side, boxes.rows()), orders(side, boxes.columns()));
    let mut least = vec![u8::MAX; side * side];
    for turned in
        [0, 4].into_iter().filter(|&turn| turn < puzzle.turns()).map(|turn| puzzle.turned(turn))
    {
        for (rows, columns) in row_orders
            .iter()
            .flat_map(|rows| column_orders.iter().map(move |columns| (rows, columns)))
        {
            let values = turned.values();
            let cells =
                || {
                    renamed(rows.iter().flat_map(|row| {
                        columns.iter().map(move |column| values[row * side + column])
                    }))
                };
            if cells().lt(least.iter().copied()) {
                least = cells().collect();
            }
        }
    }
    Puzzle::new(puzzle.kind(), &least)
}

/// Every order of the lines that keeps each group of them together.
fn orders(side: usize, lines_each: usize) -> Vec<Vec<usize>> {
    (0..side).fold(vec![Vec::new()], |orders, at| {
        let longer = |order: Vec<usize>| {
            let fits = |line: &usize| {
                !order.contains(line)
                    && (at % lines_each == 0 || order[at - 1] / lines_each == line / lines_each)
            };
            Vec::from_iter((0..side).filter(fits).map(|line| [&order[..], &[line]].concat()))
        };
        orders.into_iter().flat_map(longer).collect()
    })
}
