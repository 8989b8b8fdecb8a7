//! Puzzles and settings for the tests of every layer.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::{CELLS, Puzzle};
use crate::random::{Purpose, Rng};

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

/// Property tests are seeded, so that a failure repeats.
pub fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(3074), failure_persistence: None, ..Config::default() }
}

pub fn rng(seed: u64) -> Rng {
    Rng::new(Purpose::Generate, seed, [u64::MAX; 2])
}

/// An isomorph of a built-in puzzle, with none, one or many solutions.
pub fn any_puzzle() -> impl Strategy<Value = Puzzle> {
    let sets = [
        include_str!("../../datasets/minimal.txt"),
        include_str!("../../datasets/hard.txt"),
        include_str!("../../datasets/multi.txt"),
        include_str!("../../datasets/unsolvable.txt"),
    ];
    (0..sets.len(), any::<prop::sample::Index>(), any::<u64>()).prop_map(
        move |(set, line, seed)| {
            let start = line.index(sets[set].len() / (CELLS + 1)) * (CELLS + 1);
            sets[set][start..start + CELLS].parse::<Puzzle>().unwrap().isomorph(&mut rng(seed))
        },
    )
}
