//! The reader as a whole: properties over every shape, then particular cases.

mod cases;
mod shapes;

use std::io::{self, Read};

use proptest::collection::vec;
use proptest::prelude::*;
use shapes::{ENCODINGS, Item, SHAPES, encoded};

use super::file_reader::FileReader;
use super::input::Input;
use super::reader::Parsed;
use super::{BATCH, ReadOptions};
use crate::grid::samples::{easy, hard, rng, seeded};
use crate::grid::{Puzzle, Solution};

/// Gives its bytes in reads of these lengths, in turn.
struct Split(io::Cursor<Vec<u8>>, std::iter::Cycle<std::vec::IntoIter<usize>>);

impl Read for Split {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = buffer.len().min(self.1.next().unwrap_or(usize::MAX));
        self.0.read(&mut buffer[..length])
    }
}

fn read_split(bytes: Vec<u8>, splits: Vec<usize>, options: &ReadOptions) -> Result<Parsed, String> {
    let input = Input::new(Split(io::Cursor::new(bytes), splits.into_iter().cycle()));
    let mut reader =
        FileReader::new("file".into(), input, options, false).map_err(|error| error.to_string())?;
    let mut all = Parsed::default();
    while let Some(batch) = reader.next_batch(BATCH).map_err(|error| error.to_string())? {
        all.claims.extend(batch.claims.iter().map(|&(at, claim)| (at + all.puzzles.len(), claim)));
        all.puzzles.extend(batch.puzzles);
        all.rejected.extend(batch.rejected);
    }
    Ok(all)
}

fn solved(puzzle: Puzzle) -> Solution {
    *crate::solver("band").unwrap().solve(&puzzle, &Default::default()).solution().unwrap()
}

/// Isomorphs of two puzzles, one of which has an empty row.
fn puzzles() -> impl Strategy<Value = Vec<Puzzle>> {
    vec(
        any::<u64>().prop_map(|seed| [easy(), hard()][seed as usize % 2].isomorph(&mut rng(seed))),
        1..6,
    )
}

fn items(puzzles: &[Puzzle], blank: char) -> Vec<Item> {
    let cells =
        |text: String| text.chars().map(|c| if c == '.' { blank } else { c }.to_string()).collect();
    puzzles
        .iter()
        .map(|&p| Item { puzzle: cells(p.to_string()), solution: cells(solved(p).to_string()) })
        .collect()
}

fn blanks() -> impl Strategy<Value = char> {
    prop::sample::select(&['.', '0', '-', '*', '_', '?'][..])
}

proptest! {
    #![proptest_config(seeded(3000))]

    #[test]
    fn any_shape_encoding_and_split_reads_back(
        puzzles in puzzles(),
        shape in 0..SHAPES.len(),
        blank in blanks(),
        line_end in prop::sample::select(&["\n", "\r\n", "\r"][..]),
        (encoding, gzip) in (0..ENCODINGS, any::<bool>()),
        splits in vec(1..200usize, 0..5),
    ) {
        let blank = if SHAPES[shape].needs_zeros { '0' } else { blank };
        let text = SHAPES[shape].write(&items(&puzzles, blank)).replace('\n', line_end);
        let read = read_split(encoded(&text, encoding, gzip), splits, &ReadOptions::default());
        prop_assert_eq!(read.as_ref().map(|all| &all.puzzles), Ok(&puzzles), "{}", text);
        for (at, claim) in read.unwrap().claims {
            prop_assert_eq!(claim.answer, Some(solved(puzzles[at])));
        }
    }

    #[test]
    fn one_damaged_cell_is_an_error_or_keeps_the_count(
        puzzles in puzzles(),
        shape in 0..SHAPES.len(),
        blank in blanks(),
        (item, cell, in_solution) in (any::<prop::sample::Index>(), prop_oneof![Just(0), Just(80), 0..81usize], any::<bool>()),
        damage in "|[0-9.]{1,2}|[ -~]|[\t\né…]",
    ) {
        let mut items = items(&puzzles, if SHAPES[shape].needs_zeros { '0' } else { blank });
        let item = &mut items[item.index(puzzles.len())];
        (if in_solution { &mut item.solution } else { &mut item.puzzle })[cell] = damage;
        let text = SHAPES[shape].write(&items);
        if let Ok(all) = read_split(text.clone().into_bytes(), Vec::new(), &ReadOptions::default()) {
            prop_assert_eq!(all.puzzles.len(), puzzles.len(), "{}", text);
        }
    }

    #[test]
    fn arbitrary_bytes_give_puzzles_or_an_error_that_names_the_file(
        puzzles in puzzles(),
        shape in 0..SHAPES.len(),
        edits in vec((any::<prop::sample::Index>(), 0..300usize, prop_oneof![vec(any::<u8>(), 0..9), "[\\[\\]{},:;\"\n#<>.1 -]{0,12}".prop_map(String::into_bytes)]), 1..8),
        skip_bad: bool,
    ) {
        let mut bytes = SHAPES[shape].write(&items(&puzzles, '0')).into_bytes();
        for (at, cut, insert) in edits {
            let at = at.index(bytes.len() + 1);
            bytes.splice(at..bytes.len().min(at + cut * cut / 300), insert);
        }
        match read_split(bytes, vec![50], &ReadOptions { skip_bad, ..ReadOptions::default() }) {
            Ok(all) => prop_assert!(!all.puzzles.is_empty()),
            Err(message) => prop_assert!(message.starts_with("file:"), "{}", message),
        }
    }
}
