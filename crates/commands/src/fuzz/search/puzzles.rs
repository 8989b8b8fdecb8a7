//! The puzzles that `fuzz` tries. None should be much harder than the dataset's own, or a solver that is
//! only simple would seem to hang.

use solver::engines::Auto;
use solver::generate::{Recipe, generate, has_grid, spoiled};
use solver::grid::{Kind, Puzzle};
use solver::random::{Purpose, Rng};
use solver::{Limits, Solver, Stop};

use super::LONGEST_JOB;

/// Making a puzzle costs far more than making an isomorph, so each original gives this many.
const ISOMORPHS: usize = 8;
/// A nearly full grid has at most so many blanks. A nearly empty one has at most half as many givens, since
/// three can already cost plain backtracking seconds.
const FEW: usize = 4;
const NODES_FOR_A_GRID: u64 = 1000;

/// It goes on until `stop`.
pub fn of_job(
    dataset: &[Puzzle],
    seed: u64,
    job: usize,
    stop: &Stop,
) -> impl Iterator<Item = Puzzle> {
    let (mut rng, mut auto) = (Rng::new(Purpose::Fuzz, seed, [job as u64, 0]), Auto::default());
    let limits = Limits::default().with_max_solutions(1).with_max_nodes(NODES_FOR_A_GRID);
    let positions = ((job * LONGEST_JOB) as u64..).take_while(|_| !stop.requested());
    positions.flat_map(move |position| {
        let (known, rng) = (&dataset[rng.below(dataset.len())], &mut rng);
        let kind = known.kind();
        let mut grid_less = |blanks: usize, rng: &mut Rng| {
            let grid = full_grid(known, auto.solve(known, &limits).digits());
            with_blanks(grid, blanks, rng)
        };
        let original = match (rng.below(13), quick_recipes(kind)) {
            (0, _) => with_clash(known.clone(), rng),
            (1, _) => with_clash(grid_less(few(rng), rng), rng),
            // A search that misses a clash takes longest where few other givens hem it in.
            (2, _) => with_clash(grid_less(kind.cells() - rng.below(kind.cells() / 5), rng), rng),
            (3, _) => grid_less(few(rng), rng),
            // On larger grids, and with parts, a simple search can take hours to fill an empty grid.
            (4, _) if kind.side() <= 9 && !known.has_parts() => {
                grid_less(kind.cells() - few(rng).div_ceil(2), rng)
            }
            (4..=6, _) => known.clone(),
            (7..=8, _) | (_, []) => spoiled(known, rng),
            (_, recipes) => generate(recipes[rng.below(recipes.len())], kind, seed, position),
        };
        [(); ISOMORPHS].map(|()| original.isomorph(rng))
    })
}

/// It is 0 in one case of three, since wholly full and empty grids often take a path of their own.
fn few(rng: &mut Rng) -> usize {
    rng.below(FEW + 2).saturating_sub(1)
}

/// The puzzle with its solution filled in, or if none is known, another grid of its kind.
fn full_grid(puzzle: &Puzzle, solution: Option<&[u8]>) -> Puzzle {
    let Some(digits) = solution else { return Puzzle::patterned(puzzle.kind(), 0, 0) };
    let mut grid = puzzle.clone();
    digits.iter().enumerate().for_each(|(cell, &digit)| set(&mut grid, cell, digit));
    grid
}

fn with_blanks(mut grid: Puzzle, blanks: usize, rng: &mut Rng) -> Puzzle {
    let mut cells = Vec::from_iter(0..grid.kind().cells());
    rng.shuffle(&mut cells);
    cells[..blanks].iter().for_each(|&cell| set(&mut grid, cell, 0));
    grid
}

/// Two cells of a unit or a cage get the same digit. Where it can, it copies a given into a blank.
fn with_clash(mut puzzle: Puzzle, rng: &mut Rng) -> Puzzle {
    let (layout, mut cells) = (puzzle.layout(), Vec::from_iter(0..puzzle.kind().cells()));
    rng.shuffle(&mut cells);
    cells.sort_by_key(|&cell| puzzle.candidates(cell).count_ones() != 1);
    let first = cells[0];
    let digit = (puzzle.candidates(first).trailing_zeros() as usize % puzzle.side()) as u8 + 1;
    let is_peer = |cell: &usize| layout.peers(first).iter().any(|&peer| usize::from(peer) == *cell);
    let second = cells.into_iter().rfind(is_peer).expect("every cell has peers");
    [first, second].into_iter().for_each(|cell| set(&mut puzzle, cell, digit));
    puzzle
}

/// Gives a cell a digit, or with 0 makes it blank.
fn set(puzzle: &mut Puzzle, cell: usize, digit: u8) {
    if puzzle.kind() == Kind::Pencilmarks {
        for (mark, own) in puzzle.values_mut()[9 * cell..][..9].iter_mut().zip(1..) {
            *mark = if digit == 0 || digit == own { own } else { 0 };
        }
    } else {
        puzzle.values_mut()[cell] = digit;
    }
}

/// Those that make a puzzle of this kind in a moment.
fn quick_recipes(kind: Kind) -> &'static [Recipe] {
    match kind.side() {
        _ if kind == Kind::Pencilmarks => &[Recipe::Easy],
        _ if !has_grid(kind) => &[],
        ..6 => &[Recipe::Easy, Recipe::Minimal, Recipe::Multi],
        6..=9 => &[Recipe::Easy, Recipe::Minimal, Recipe::Multi, Recipe::Unsolvable],
        10..=16 => &[Recipe::Easy],
        _ => &[],
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use solver::grid::{Part, PartSet};

    use super::*;

    #[test]
    fn every_kind_gets_full_and_clashing_grids_and_small_plain_ones_get_empty_grids() {
        let with = |part| Kind::CLASSIC.with_parts(PartSet::from_iter([part]));
        let [four, large] = [4, 25].map(|side| Kind::of_side(side).unwrap());
        let plain = [four, Kind::CLASSIC, Kind::Pencilmarks].map(|kind| (kind, true));
        let others = [large, with(Part::Cages), with(Part::Regions)].map(|kind| (kind, false));
        for (kind, may_be_empty) in plain.into_iter().chain(others) {
            let (dataset, stop) = ([Puzzle::patterned(kind, 0, kind.side() / 2)], Stop::default());
            let shape = |puzzle: Puzzle| {
                assert_eq!(puzzle.to_string().parse().as_ref(), Ok(&puzzle));
                let sets = puzzle.all_candidates();
                let givens = sets.iter().filter(|set| set.is_power_of_two()).count();
                let fill = match (givens, kind.cells() - givens) {
                    (_, 0) => "full",
                    (_, 1..=FEW) => "nearly full",
                    (0, _) if !puzzle.parts().has_sums() => "empty",
                    (1..=FEW, _) if !puzzle.parts().has_sums() => "nearly empty",
                    _ => "ordinary",
                };
                (fill, puzzle.has_clash())
            };
            let puzzles = of_job(&dataset, 0, 0, &stop).step_by(ISOMORPHS).take(150);
            let seen: BTreeSet<_> = puzzles.map(shape).collect();
            for fill in ["full", "nearly full", "ordinary"] {
                assert!(seen.contains(&(fill, true)) && seen.contains(&(fill, false)), "{kind}");
            }
            assert!(!may_be_empty || seen.contains(&("nearly empty", true)));
            for fill in ["empty", "nearly empty"] {
                assert_eq!(seen.contains(&(fill, false)), may_be_empty, "{kind}: {fill}");
            }
        }
    }
}
