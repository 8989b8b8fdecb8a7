//! Puzzles and settings for the tests of every layer.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use crate::Solver;
use crate::engines::Engine;
use crate::grid::{BoxShape, CELLS, Kind, Part, PartSet, Puzzle};
use crate::random::{Purpose, Rng};
use crate::search::Model;

pub fn easy() -> Puzzle {
    ".2738..1..1...6735.......293.5692.8...........6.1745.364.......9518...7..8..6534."
        .parse()
        .unwrap()
}

pub fn hard() -> Puzzle {
    "8..........36......7..9.2...5...7.......457.....1...3...1....68..85...1..9....4.."
        .parse()
        .unwrap()
}

/// An engine or a variant of the model, by name.
pub fn solver(name: &str) -> Box<dyn Solver> {
    Engine::named(name).map_or_else(|| name.parse::<Model>().unwrap().solver(), Engine::solver)
}

/// Property tests are seeded, so that a failure repeats.
pub fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(3074), failure_persistence: None, ..Config::default() }
}

pub fn rng(seed: u64) -> Rng {
    Rng::new(Purpose::Generate, seed, [u64::MAX; 2])
}

/// An isomorph of a built-in classic puzzle, with none, one or many solutions.
pub fn classic_puzzle() -> impl Strategy<Value = Puzzle> {
    let sets = [
        include_str!("../../../datasets/minimal.txt"),
        include_str!("../../../datasets/hard.txt"),
        include_str!("../../../datasets/multi.txt"),
        include_str!("../../../datasets/unsolvable.txt"),
    ];
    (0..sets.len(), any::<prop::sample::Index>(), any::<u64>()).prop_map(
        move |(set, line, seed)| {
            let start = line.index(sets[set].len() / (CELLS + 1)) * (CELLS + 1);
            sets[set][start..start + CELLS].parse::<Puzzle>().unwrap().isomorph(&mut rng(seed))
        },
    )
}

/// Every side, with boxes either way round, and pencilmarks.
pub fn any_kind() -> impl Strategy<Value = Kind> {
    let turned = |kind: Kind| BoxShape::new(kind.boxes().columns(), kind.boxes().rows());
    let kinds = Kind::all().flat_map(|kind| [kind, kind.with_boxes(turned(kind))]);
    prop::sample::select(kinds.collect::<Vec<_>>())
}

/// Random clues of a grid, of which one may be wrong. It has none, one or many solutions.
pub fn puzzle_of(kind: Kind, seed: u64) -> Puzzle {
    let mut rng = rng(seed);
    let grid = Puzzle::patterned(kind.of_solutions(), 0, 0).isomorph(&mut rng);
    let mut puzzle = Puzzle::empty(kind);
    // About the fewest clues with which a search stays short.
    let percent = match kind {
        Kind::Pencilmarks => 42,
        _ => 30 + kind.side(),
    } + rng.below(10);
    for (at, value) in puzzle.values_mut().iter_mut().enumerate() {
        match kind {
            _ if rng.below(100) >= percent => {}
            Kind::Givens(_) | Kind::Constrained(..) => *value = grid.values()[at],
            Kind::Pencilmarks if *value != grid.values()[at / 9] => *value = 0,
            Kind::Pencilmarks => {}
        }
    }
    if rng.below(3) == 0 {
        let (cell, digit) = (rng.below(kind.cells()), rng.below(kind.side()) as u8 + 1);
        match kind {
            Kind::Givens(_) | Kind::Constrained(..) => puzzle.values_mut()[cell] = digit,
            Kind::Pencilmarks => {
                puzzle.values_mut()[9 * cell + usize::from(grid.values()[cell]) - 1] = 0;
            }
        }
    }
    puzzle
}

pub fn any_puzzle() -> impl Strategy<Value = Puzzle> {
    (any_kind(), any::<u64>()).prop_map(|(kind, seed)| puzzle_of(kind, seed))
}

/// Classic or with pencilmarks.
pub fn nine_by_nine() -> impl Strategy<Value = Puzzle> {
    let pencilmarks = any::<u64>().prop_map(|seed| puzzle_of(Kind::Pencilmarks, seed));
    prop_oneof![3 => classic_puzzle(), 1 => pencilmarks]
}

/// With any parts, on a side up to 10. It has none, one or many solutions.
pub fn puzzle_with_parts() -> impl Strategy<Value = Puzzle> {
    let sides = prop::sample::select(&[4, 5, 6, 7, 9, 9, 9, 9, 9, 10][..]);
    (sides, prop::sample::subsequence(&Part::ALL[..], 1..=2), any::<u64>()).prop_map(
        |(side, parts, seed)| {
            let (boxes, mut rng) = (BoxShape::usual_or_rows(side).unwrap(), rng(seed));
            let parts = PartSet::from_iter(
                parts.into_iter().chain((!boxes.is_real()).then_some(Part::Regions)),
            );
            let mut puzzle = Puzzle::patterned(Kind::Constrained(boxes, parts), rng.below(side), 0)
                .isomorph(&mut rng);
            let percent = if parts.has(Part::Cages) { 12 } else { 22 } + side + rng.below(10);
            puzzle
                .values_mut()
                .iter_mut()
                .for_each(|digit| *digit *= u8::from(rng.below(100) < percent));
            let mut parts = puzzle.parts().clone();
            parts.cages.retain(|_| rng.below(12) > 0);
            parts.cages.iter_mut().for_each(|cage| cage.sum *= u16::from(rng.below(12) > 0));
            match (rng.below(5), parts.cages.first_mut()) {
                (0, Some(cage)) => cage.sum += 1,
                (1, _) => puzzle.values_mut()[rng.below(side * side)] = 1,
                _ => {}
            }
            puzzle.with_parts(parts).unwrap()
        },
    )
}
