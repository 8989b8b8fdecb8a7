//! `lib:` solvers that misbehave on any puzzle that starts with a 9, and one that only prints.
#![allow(unsafe_code, missing_docs)]

#[path = "../../examples/library.rs"]
mod library;

macro_rules! solver {
    ($name:ident, |$solution:pat_param| $misbehave:expr) => {
        #[unsafe(no_mangle)]
        pub extern "C" fn $name(
            puzzle: &[u8; 81],
            limit: usize,
            flags: u32,
            solution: &mut [u8; 81],
            _: &mut usize,
        ) -> usize {
            let solutions = library::solve(puzzle, limit, flags, solution, &mut 0);
            let $solution = (solution, solutions);
            if puzzle[0] == b'9' { $misbehave } else { solutions }
        }
    };
}

solver!(denies, |_| 0);
solver!(overcounts, |_| 2);
solver!(crashes, |_| std::process::abort());
solver!(hangs, |_| loop {
    std::thread::park();
});
solver!(drops_a_given, |(solution, solutions)| {
    // Swapping two digits everywhere keeps the grid valid.
    solution.iter_mut().filter(|digit| **digit >= b'8').for_each(|digit| *digit ^= 1);
    solutions
});
solver!(babbles, |(_, solutions)| {
    println!("thinking hard");
    solutions
});
solver!(only_counts, |(solution, solutions)| {
    solution.fill(0);
    solutions
});

#[unsafe(no_mangle)]
pub extern "C" fn guesses_its_flags(
    puzzle: &[u8; 81],
    limit: usize,
    flags: u32,
    solution: &mut [u8; 81],
    guesses: &mut usize,
) -> usize {
    *guesses = flags as usize;
    library::solve(puzzle, limit, flags, solution, &mut 0)
}
