//! Random regions, units and cages, with a full grid that fits them.

use super::Generator;
use crate::grid::{Cage, Layout, Part, PartSet, Parts, Puzzle};
use crate::search::{Branching, RuleSet, Search};
use crate::{Limits, Solver};

/// So many searches for a grid, each of so many nodes. Every few, the regions get less wild.
const TRIES: usize = 200;
const NODES_FOR_GRID: u64 = 2000;
const TRIES_BEFORE_TAMING: usize = 4;
/// A cage aims for one of these sizes.
const CAGE_SIZES: [usize; 6] = [2, 2, 3, 3, 4, 5];
/// A hard puzzle is the costliest of so many minimal ones.
const RIVALS: usize = 30;

impl Generator {
    /// `None` if none is found, as where no grid has all the named parts.
    pub(super) fn grid_with_parts(&mut self) -> Option<Puzzle> {
        let (wanted, side) = (self.kind.parts(), self.kind.side());
        let named: PartSet = wanted.iter().filter(|&part| PartSet::NAMED.has(part)).collect();
        let limits = Limits::default().with_max_solutions(1).with_max_nodes(NODES_FOR_GRID);
        let mut search =
            Search::new(Branching::Exact, RuleSet::strong_for(self.kind) - RuleSet::READING_SUMS);
        let grid = (0..TRIES).find_map(|tried| {
            let swaps =
                self.kind.cells().checked_shr((tried / TRIES_BEFORE_TAMING) as u32).unwrap_or(0);
            let regions = if wanted.has(Part::Regions) { self.regions(swaps) } else { Vec::new() };
            let mut puzzle = Puzzle::empty(self.kind)
                .with_parts(Parts { regions, named, ..Parts::default() })
                .ok()?;
            // One unit may hold its digits in any order, which varies the grid and loses none.
            let (layout, mut digits) = (puzzle.layout(), Vec::from_iter(1..=side as u8));
            self.rng.shuffle(&mut digits);
            for (&cell, digit) in
                layout.unit(self.rng.below(layout.unit_count())).iter().zip(digits)
            {
                puzzle.values_mut()[usize::from(cell)] = digit;
            }
            for _ in 0..side / 2 {
                let cell = super::any_position(&puzzle, false, &mut self.rng);
                super::set_random_clue(&mut puzzle, cell, &mut self.rng);
            }
            let solution = search.solve(&puzzle, &limits).solution?;
            puzzle.values_mut().copy_from_slice(solution.digits());
            Some(puzzle)
        })?;
        let mut parts = grid.parts().clone();
        if wanted.has(Part::Units) {
            parts.units = (0..2).map(|_| self.unit_in(&grid)).collect();
        }
        if wanted.has(Part::Cages) {
            parts.cages = self.cages_in(&grid)?;
        }
        grid.with_parts(parts).ok()
    }

    /// Boxes, after so many exchanges of two cells that leave every region in one piece.
    fn regions(&mut self, swaps: usize) -> Vec<u8> {
        let (layout, side) = (Layout::of(self.kind.boxes()), self.kind.side());
        let mut map: Vec<u8> = layout.homes.iter().map(|homes| homes[2].unit).collect();
        let (mut done, mut tries) = (0, 0..100 * swaps);
        while done < swaps && tries.next().is_some() {
            let first = self.rng.below(map.len());
            let touches = |cell: usize, region: u8| {
                map[cell] != region && neighbours(cell, side).any(|other| map[other] == region)
            };
            let partners = Vec::from_iter(
                (0..map.len())
                    .filter(|&cell| touches(cell, map[first]) && touches(first, map[cell])),
            );
            let Some(&second) = partners.get(self.rng.below(partners.len())) else { continue };
            map.swap(first, second);
            if is_in_one_piece(&map, first, side) && is_in_one_piece(&map, second, side) {
                done += 1;
            } else {
                map.swap(first, second);
            }
        }
        map
    }

    /// A random cell for each digit.
    fn unit_in(&mut self, grid: &Puzzle) -> Vec<usize> {
        let places =
            |digit: u8| (0..grid.values().len()).filter(move |&cell| grid.values()[cell] == digit);
        (1..=grid.side() as u8)
            .filter_map(|digit| places(digit).nth(self.rng.below(grid.side())))
            .collect()
    }

    /// They cover the grid, and each is in one piece.
    fn cages_in(&mut self, grid: &Puzzle) -> Option<Vec<Cage>> {
        let (side, digits) = (grid.side(), grid.values());
        let (mut is_caged, mut cages) = (vec![false; digits.len()], Vec::new());
        // In reading order, few cells are left alone between finished cages.
        while let Some(first) = is_caged.iter().position(|&is_caged| !is_caged) {
            let mut cells = vec![first];
            for _ in 1..CAGE_SIZES[self.rng.below(CAGE_SIZES.len())] {
                let fits = |&next: &usize| {
                    !is_caged[next] && cells.iter().all(|&cell| digits[cell] != digits[next])
                };
                let free = Vec::from_iter(
                    cells.iter().flat_map(|&cell| neighbours(cell, side)).filter(fits),
                );
                cells.extend(free.get(self.rng.below(free.len())));
            }
            cells.iter().for_each(|&cell| is_caged[cell] = true);
            cages.push(Cage::new(0, &cells, side).ok()?.with_sum_in(digits));
        }
        Some(cages)
    }

    pub(super) fn hard_with_parts(&mut self) -> Puzzle {
        let mut rivals = Vec::from_iter((0..RIVALS).map(|_| self.minimal()));
        // The first goes last, where it wins a tie.
        rivals.rotate_left(1);
        let limits = Limits::default().with_max_nodes(super::NODES_FOR_PROOF);
        let cost = |puzzle: &Puzzle| self.strong.solve(puzzle, &limits).nodes;
        rivals.into_iter().max_by_key(cost).expect("there is one at least")
    }

    pub(super) fn multi_with_parts(&mut self) -> Puzzle {
        let mut puzzle = self.minimal();
        while self.solutions(&puzzle) != Some(2) {
            puzzle = super::loosened(&puzzle, &mut self.rng);
        }
        puzzle
    }

    pub(super) fn unsolvable_with_parts(&mut self) -> Puzzle {
        let puzzle = self.minimal();
        let solution =
            self.counter.solve(&puzzle, &Limits::default().with_max_solutions(1)).solution;
        let spoiled = (0..TRIES).find_map(|_| {
            let (mut spoiled, cell) =
                (puzzle.clone(), super::any_position(&puzzle, false, &mut self.rng));
            super::set_random_clue(&mut spoiled, cell, &mut self.rng);
            (!solution.as_ref()?.solves(&spoiled)).then_some(spoiled)
        });
        spoiled.unwrap_or_else(|| self.unsolvable_with_parts())
    }
}

fn neighbours(cell: usize, side: usize) -> impl Iterator<Item = usize> {
    let (row, column) = (cell / side, cell % side);
    let around = [
        (row.wrapping_sub(1), column),
        (row + 1, column),
        (row, column.wrapping_sub(1)),
        (row, column + 1),
    ];
    around
        .into_iter()
        .filter(move |&(row, column)| row.max(column) < side)
        .map(move |(row, column)| row * side + column)
}

/// Whether the region of a cell is connected.
fn is_in_one_piece(map: &[u8], start: usize, side: usize) -> bool {
    let (mut reached, mut at) = (vec![start], 0);
    while let Some(&cell) = reached.get(at) {
        for next in neighbours(cell, side) {
            if map[next] == map[start] && !reached.contains(&next) {
                reached.push(next);
            }
        }
        at += 1;
    }
    reached.len() == side
}
