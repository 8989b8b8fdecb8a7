//! The fast path between classic puzzles and plain lines of text: 81 digits or dots, and a line end.

use fearless_simd::{dispatch, prelude::*, u8x32};

use super::{CELLS, Puzzle, Symbols};
use crate::simd;

/// Three overlapping vectors cover a line's cells.
const STARTS: [usize; 3] = [0, 32, CELLS - 32];

/// Parses up to `most` lines that each end in `line_end`. It stops at any other, and says how many.
pub fn parse_plain_lines(
    bytes: &[u8],
    line_end: &[u8],
    most: usize,
    puzzles: &mut Vec<Puzzle>,
) -> usize {
    let before = puzzles.len();
    dispatch!(simd::level(), simd => {
        for line in bytes.chunks_exact(CELLS + line_end.len()).take(most) {
            let ends_so = line[CELLS] == line_end[0] && line.last() == line_end.last();
            // It is filled in place: copying it just after overlapping stores would stall.
            let at = puzzles.len();
            puzzles.push([0; CELLS].into());
            if !(parse(simd, line, puzzles[at].values_mut()) && ends_so) {
                puzzles.pop();
                break;
            }
        }
    });
    puzzles.len() - before
}

/// The puzzle in a word or field, if that is just 81 digits or dots.
pub fn parse_plain(text: &[u8]) -> Option<Puzzle> {
    let mut cells = [0; CELLS];
    let is_plain =
        text.len() == CELLS && dispatch!(simd::level(), simd => parse(simd, text, &mut cells));
    is_plain.then(|| cells.into())
}

#[inline(always)]
fn parse<S: Simd>(simd: S, line: &[u8], cells: &mut [u8]) -> bool {
    let mut largest = u8x32::splat(simd, 0);
    for start in STARTS {
        let text = u8x32::from_slice(simd, &line[start..][..32]);
        let digits = text.simd_eq(b'.').select(u8x32::splat(simd, 0), text - b'0');
        digits.store_slice(&mut cells[start..][..32]);
        largest = largest.max(digits);
    }
    largest.simd_le(9).all_true()
}

/// A line for each puzzle, with `.` for a blank.
pub fn plain_lines(puzzles: &[Puzzle]) -> Vec<u8> {
    let mut bytes = Vec::with_capacity(puzzles.len() * (CELLS + 1));
    dispatch!(simd::level(), simd => {
        for puzzle in puzzles {
            let Some(cells) = puzzle.classic() else {
                Symbols::PLAIN.write(puzzle.values(), &mut bytes);
                bytes.extend(puzzle.parts().to_string().bytes().chain(*b"\n"));
                continue;
            };
            let at = bytes.len();
            bytes.extend([b'\n'; CELLS + 1]);
            let line = &mut bytes[at..];
            for start in STARTS {
                let digits = u8x32::from_slice(simd, &cells[start..][..32]);
                let text = digits.simd_eq(0).select(u8x32::splat(simd, b'.'), digits + b'0');
                text.store_slice(&mut line[start..][..32]);
            }
        }
    });
    bytes
}
