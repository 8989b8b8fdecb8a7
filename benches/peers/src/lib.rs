//! The `sudoku` crate as a `lib:` solver: `lib:libsudoku_peer.so#solve`. It counts no guesses.

use sudoku::Sudoku;

#[unsafe(no_mangle)]
pub extern "C" fn solve(
    puzzle: &[u8; 81],
    limit: usize,
    _flags: u32,
    solution: &mut [u8; 81],
    _guesses: &mut usize,
) -> usize {
    let digits = puzzle.map(|cell| cell.saturating_sub(b'0'));
    let Ok(sudoku) = Sudoku::from_bytes(digits) else { return 0 };
    let mut first = [[0; 81]];
    let count = sudoku.solutions_up_to_buffer(&mut first, limit);
    *solution = first[0].map(|digit| b'0' + digit);
    count
}
