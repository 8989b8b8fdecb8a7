//! A dataset's digest: of its parsed puzzles, in order, so that line ends and shapes do not change it.
//!
//! It is a polynomial in the puzzles' XXH3 hashes, so parts can be digested apart and then joined.

use serde::{Deserialize, Serialize};
use solver::grid::Puzzle;
use xxhash_rust::xxh3::xxh3_64;

const BASE: u64 = 0x9e37_79b9_7f4a_7c15;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Contents {
    pub puzzles: u64,
    #[serde(with = "hex")]
    pub digest: u64,
}

impl Contents {
    pub fn of(puzzles: &[Puzzle], digest: bool) -> Self {
        let add = |digest: u64, puzzle: &Puzzle| {
            let of_parts =
                if puzzle.has_parts() { xxh3_64(puzzle.parts().to_string().as_bytes()) } else { 0 };
            digest.wrapping_mul(BASE).wrapping_add(xxh3_64(puzzle.values()) ^ of_parts)
        };
        let digest = if digest { puzzles.iter().fold(0, add) } else { 0 };
        Self { puzzles: puzzles.len() as u64, digest }
    }

    pub fn append(&mut self, next: Self) {
        // An exponent has 32 bits, and a count may have more.
        let high = BASE.wrapping_pow(1 << 16).wrapping_pow((next.puzzles >> 16) as u32);
        let power = high.wrapping_mul(BASE.wrapping_pow(next.puzzles as u32 & 0xffff));
        let shifted = self.digest.wrapping_mul(power);
        *self = Self {
            puzzles: self.puzzles + next.puzzles,
            digest: shifted.wrapping_add(next.digest),
        };
    }
}

/// As text, since many JSON tools round integers this large.
mod hex {
    use serde::{Deserialize, Deserializer, Serializer, de::Error};

    pub fn serialize<S: Serializer>(digest: &u64, out: S) -> Result<S::Ok, S::Error> {
        out.collect_str(&format_args!("{digest:016x}"))
    }

    pub fn deserialize<'a, D: Deserializer<'a>>(from: D) -> Result<u64, D::Error> {
        u64::from_str_radix(&String::deserialize(from)?, 16).map_err(Error::custom)
    }
}
