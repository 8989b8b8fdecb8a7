//! A clue is a given, or in a pencilmark puzzle a candidate that is ruled out. Either way it has a
//! position in the plain form.

use crate::grid::{Kind, Puzzle};
use crate::random::Rng;

/// What stands at a position that has no clue.
fn free_value(kind: Kind, at: usize) -> u8 {
    if kind == Kind::Pencilmarks { (at % 9) as u8 + 1 } else { 0 }
}

pub fn has_clue(puzzle: &Puzzle, at: usize) -> bool {
    puzzle.values()[at] != free_value(puzzle.kind(), at)
}

pub fn without_clue(puzzle: &Puzzle, at: usize) -> Puzzle {
    let mut fewer = puzzle.clone();
    fewer.values_mut()[at] = free_value(puzzle.kind(), at);
    fewer
}

/// One that has a clue, or one that has none.
pub fn any_position(puzzle: &Puzzle, with_clue: bool, rng: &mut Rng) -> usize {
    loop {
        let at = rng.below(puzzle.values().len());
        if has_clue(puzzle, at) == with_clue {
            return at;
        }
    }
}

/// Puts a clue there that clashes with no other, if there is one.
pub fn set_random_clue(puzzle: &mut Puzzle, at: usize, rng: &mut Rng) -> bool {
    let value = if puzzle.kind() == Kind::Pencilmarks {
        (puzzle.candidates(at / 9).count_ones() > 2).then_some(0)
    } else {
        let mut digits: Vec<u8> = (1..=puzzle.side() as u8).collect();
        rng.shuffle(&mut digits);
        let layout = puzzle.layout();
        let (peers, values) = (layout.peers(at), puzzle.values());
        digits
            .into_iter()
            .find(|&digit| peers.iter().all(|&peer| values[usize::from(peer)] != digit))
    };
    value.map(|value| puzzle.values_mut()[at] = value).is_some()
}
