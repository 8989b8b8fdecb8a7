//! Two `lib:` solvers for `duels.sh`. The slower one searches a tenth of the puzzles twice.
#![allow(unsafe_code)]

#[path = "../examples/library.rs"]
mod library;

use std::hint::black_box;

macro_rules! solver {
    ($name:ident, $again_in_ten:literal) => {
        #[unsafe(no_mangle)]
        pub extern "C" fn $name(
            puzzle: &[u8; 81],
            limit: usize,
            flags: u32,
            solution: &mut [u8; 81],
            guesses: &mut usize,
        ) -> usize {
            let hash =
                puzzle.iter().fold(0u32, |hash, &cell| hash.wrapping_mul(31) ^ u32::from(cell));
            if hash % 10 < black_box($again_in_ten) {
                // With its digits swapped, the search is new to the branch predictor.
                let twin = puzzle.map(|cell| if cell == b'.' { cell } else { b'1' + b'9' - cell });
                black_box(library::solve(&twin, limit, flags, solution, guesses));
            }
            library::solve(puzzle, limit, flags, solution, guesses)
        }
    };
}

solver!(normal, 0);
solver!(slower, 1);
