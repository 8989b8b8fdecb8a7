//! Two `lib:` solvers for `duels.sh`, one of which takes 10% longer over every puzzle.
#![allow(unsafe_code, missing_docs)]

#[path = "../examples/library.rs"]
mod library;

use std::time::Instant;

macro_rules! solver {
    ($name:ident, $factor:literal) => {
        #[unsafe(no_mangle)]
        pub extern "C" fn $name(
            puzzle: &[u8; 81],
            limit: usize,
            flags: u32,
            solution: &mut [u8; 81],
            guesses: &mut usize,
        ) -> usize {
            let start = Instant::now();
            let solutions = library::solve(puzzle, limit, flags, solution, guesses);
            let due = start.elapsed().mul_f64($factor);
            while start.elapsed() < due {}
            solutions
        }
    };
}

solver!(normal, 1.0);
solver!(slower, 1.1);
