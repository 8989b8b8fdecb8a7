//! A `lib:` solver: a C function with tdoku's signature.
//!
//! ```sh
//! cargo build --release --example library
//! dokubench run -v band -v 'mine=lib:target/release/examples/liblibrary.so#solve'
//! ```
#![allow(unsafe_code)]

mod tiny;

/// `size_t solve(const char *puzzle, size_t limit, uint32_t flags, char *solution, size_t *guesses)`
#[unsafe(no_mangle)]
pub extern "C" fn solve(
    puzzle: &[u8; 81],
    limit: usize,
    _flags: u32,
    solution: &mut [u8; 81],
    guesses: &mut usize,
) -> usize {
    let search = tiny::solve(puzzle, limit as u64);
    if let Some(found) = search.solution {
        solution.copy_from_slice(found.as_bytes());
    }
    *guesses = search.guesses as usize;
    search.solutions as usize
}
