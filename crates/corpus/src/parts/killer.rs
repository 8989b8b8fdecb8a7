//! The two forms in which killer puzzles are passed around: by arrows, and by numbers.

use std::collections::BTreeMap;

use solver::grid::{CELLS, Cage, Kind, Part, PartSet, Parts, Puzzle, cell_name};

use super::Read;
use crate::words::excerpt;

/// Each with the rows and columns that it goes.
const ARROWS: [(u8, isize, isize); 8] = [
    (b'<', 0, -1),
    (b'>', 0, 1),
    (b'^', -1, 0),
    (b'v', 1, 0),
    (b'`', -1, -1),
    (b'\'', -1, 1),
    (b',', 1, -1),
    (b'.', 1, 1),
];
/// The character of each sum, from 0.
const SUMS: &[u8] = b"0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghij";
/// With fewer arrows, not counting `v`, `.` and `,`, a word is something else.
const MIN_ARROWS: usize = 8;

/// `None` if the word is not meant as either form.
pub fn word(word: &str) -> Option<Read> {
    let count = |marks: &[u8]| word.bytes().filter(|byte| marks.contains(byte)).count();
    let is_mark =
        |byte: u8| byte.is_ascii_alphanumeric() || ARROWS.iter().any(|arrow| arrow.0 == byte);
    if let Some(rest) = word.strip_prefix("3x3:") {
        Some(by_numbers(rest))
    } else if count(b"<>^`'") >= MIN_ARROWS
        && count(SUMS) > 0
        && word.len().abs_diff(CELLS) < 9
        && word.bytes().filter(|&byte| !is_mark(byte)).count() < 3
    {
        Some(by_arrows(word.as_bytes()))
    } else {
        None
    }
}

fn puzzle_of(cages: impl Iterator<Item = (u64, Vec<usize>)>, named: PartSet) -> Read {
    let cages = cages.map(|(sum, cells)| Cage::new(sum, &cells, 9)).collect::<Result<_, _>>()?;
    Puzzle::empty(Kind::CLASSIC).with_parts(Parts { cages, named, ..Parts::default() })
}

fn by_arrows(marks: &[u8]) -> Read {
    if marks.len() != CELLS {
        return Err(format!(
            "a killer by arrows has {} characters where {CELLS} are needed",
            marks.len()
        ));
    }
    let name = |cell: usize| cell_name(cell, 9);
    let mut cages: BTreeMap<usize, Vec<usize>> = BTreeMap::new();
    for start in 0..CELLS {
        let (mut cell, mut steps) = (start, 0..CELLS);
        while let Some(&(_, down, right)) = ARROWS.iter().find(|arrow| arrow.0 == marks[cell]) {
            let moved = |line: usize, by| line.checked_add_signed(by).filter(|&line| line < 9);
            let (row, column) = moved(cell / 9, down)
                .zip(moved(cell % 9, right))
                .ok_or_else(|| format!("the arrow in {} points out of the grid", name(cell)))?;
            steps.next().ok_or_else(|| {
                format!("the arrows from {} go round in a loop, and reach no sum", name(start))
            })?;
            cell = row * 9 + column;
        }
        cages.entry(cell).or_default().push(start);
    }
    let summed = |(head, cells): (usize, Vec<usize>)| match SUMS
        .iter()
        .position(|&mark| mark == marks[head])
    {
        Some(sum) => Ok((sum as u64, cells)),
        None => Err(format!("the character in {} is neither an arrow nor a sum", name(head))),
    };
    let cages = cages.into_iter().map(summed).collect::<Result<Vec<_>, _>>()?;
    puzzle_of(cages.into_iter().filter(|(sum, cells)| *sum > 0 || cells.len() > 1), PartSet::NONE)
}

/// What follows `3x3:`.
fn by_numbers(text: &str) -> Read {
    let (named, numbers) = match text.split_once(":k:") {
        Some(("", numbers)) => (PartSet::NONE, numbers),
        Some(("d", numbers)) => (PartSet::NONE.with(Part::Diagonal), numbers),
        _ => {
            return Err(format!(
                "a killer by numbers starts with `3x3::k:` or `3x3:d:k:`, and this with `3x3:{}`",
                excerpt(text)
            ));
        }
    };
    let numbers: Vec<&str> = numbers.split_terminator(':').collect();
    if numbers.len() != CELLS {
        return Err(format!(
            "a killer by numbers has {} numbers where {CELLS} are needed",
            numbers.len()
        ));
    }
    let mut cages: BTreeMap<u64, Vec<usize>> = BTreeMap::new();
    for (cell, number) in numbers.into_iter().enumerate() {
        let number = number
            .parse()
            .map_err(|_| format!("`{}` is no number, in a killer by numbers", excerpt(number)))?;
        cages.entry(number).or_default().push(cell);
    }
    puzzle_of(
        cages.into_iter().map(|(number, cells)| (number / 256, cells)).filter(|&(sum, _)| sum > 0),
        named,
    )
}
