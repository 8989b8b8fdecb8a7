//! The reader as a whole: properties over every shape, then particular cases.

mod cases;
mod grids;
mod kinds;
mod replies;
mod shapes;

use std::io::{self, Read};

use proptest::collection::vec;
use proptest::prelude::*;
use solver::grid::{Kind, Puzzle};
use solver::samples::{any_kind, easy, hard, rng, seeded};

use super::file_reader::{FileReader, Parsed};
use super::{BATCH, Metadata, ReadOptions, Source};
use shapes::{ENCODINGS, Item, SHAPES, encoded};

/// Gives its bytes in reads of these lengths, in turn.
struct Split(io::Cursor<Vec<u8>>, std::iter::Cycle<std::vec::IntoIter<usize>>);

impl Read for Split {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = buffer.len().min(self.1.next().unwrap_or(usize::MAX));
        self.0.read(&mut buffer[..length])
    }
}

fn read_split(bytes: Vec<u8>, splits: Vec<usize>, options: &ReadOptions) -> Result<Parsed, String> {
    read_all(Split(io::Cursor::new(bytes), splits.into_iter().cycle()), options)
}

fn read_bytes(bytes: impl Into<Vec<u8>>) -> Result<Parsed, String> {
    read_split(bytes.into(), Vec::new(), &ReadOptions::default())
}

fn read_all(bytes: impl Read + Send + 'static, options: &ReadOptions) -> Result<Parsed, String> {
    let source = Source::of_bytes("file", bytes);
    let mut reader = FileReader::open(&source, options).map_err(|error| error.to_string())?;
    let mut all = Parsed::default();
    while let Some(batch) = reader.next_batch(BATCH).map_err(|error| error.to_string())? {
        all.metadata.extend(
            batch.metadata.into_iter().map(|(at, stated)| (at + all.puzzles.len(), stated)),
        );
        all.puzzles.extend(batch.puzzles);
        all.rejected.extend(batch.rejected);
    }
    Ok(all)
}

fn solved(puzzle: &Puzzle) -> Puzzle {
    let outcome = solver::samples::solver("exact+singles").solve(puzzle, &Default::default());
    Puzzle::new(puzzle.kind().of_solutions(), outcome.digits().unwrap())
}

/// Isomorphs of two classic puzzles, one of which has an empty row, or of one of another kind.
fn puzzles() -> impl Strategy<Value = Vec<Puzzle>> {
    let usual = any_kind().prop_filter("usual", |kind| kind.boxes().is_usual());
    let kinds = prop_oneof![3 => Just(Kind::CLASSIC), 1 => usual];
    (kinds, vec(any::<u64>(), 1..6)).prop_map(|(kind, seeds)| {
        let original = |seed: u64| match kind {
            Kind::CLASSIC => [easy(), hard()][seed as usize % 2].clone(),
            _ => Puzzle::patterned(kind, 0, kind.side().div_ceil(4)),
        };
        seeds.into_iter().map(|seed| original(seed).isomorph(&mut rng(seed))).collect()
    })
}

/// Some shapes have no room for the nine marks of a cell.
fn shape_for(puzzles: &[Puzzle], shape: usize) -> &'static shapes::FileShape {
    let fits = SHAPES[shape].has_whole_words || puzzles[0].kind() != Kind::Pencilmarks;
    &SHAPES[if fits { shape } else { 0 }]
}

fn items(puzzles: &[Puzzle], blank: char, shape: &shapes::FileShape) -> Vec<Item> {
    let cell = |c: char| match c.to_digit(36).filter(|_| shape.needs_numbers) {
        Some(number) => number.to_string(),
        None if c == '.' => if shape.needs_numbers { '0' } else { blank }.to_string(),
        None => c.to_string(),
    };
    let cells = |grid: &Puzzle| grid.to_string().chars().map(cell).collect();
    puzzles
        .iter()
        .map(|puzzle| Item { puzzle: cells(puzzle), solution: cells(&solved(puzzle)) })
        .collect()
}

fn blanks() -> impl Strategy<Value = char> {
    prop::sample::select(&['.', '0', '-', '*', '_', '?', 'x', '+', '#', '·'][..])
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn any_shape_encoding_and_split_reads_back(
        puzzles in puzzles(),
        shape in 0..SHAPES.len(),
        blank in blanks(),
        line_end in prop::sample::select(&["\n", "\r\n", "\r"][..]),
        (encoding, gzip) in (0..ENCODINGS, any::<bool>()),
        splits in vec(1..200usize, 0..5),
    ) {
        let shape = shape_for(&puzzles, shape);
        let text = shape.write(&items(&puzzles, blank, shape)).replace('\n', line_end);
        let read = read_split(encoded(&text, encoding, gzip), splits, &ReadOptions::default());
        prop_assert_eq!(read.as_ref().map(|all| &all.puzzles), Ok(&puzzles), "{}", text);
        for (at, stated) in read.unwrap().metadata {
            prop_assert_eq!(stated.answer, Metadata::answer(&solved(&puzzles[at])).answer);
        }
    }

    #[test]
    fn one_damaged_cell_is_an_error_or_keeps_the_count(
        puzzles in puzzles(),
        shape in 0..SHAPES.len(),
        blank in blanks(),
        (item, cell, in_solution) in (any::<prop::sample::Index>(), prop_oneof![Just(0), Just(729), 0..729usize], any::<bool>()),
        damage in "|[0-9.]{1,2}|[ -~]|[\t\né…]",
    ) {
        let shape = shape_for(&puzzles, shape);
        let mut items = items(&puzzles, blank, shape);
        let item = &mut items[item.index(puzzles.len())];
        let cells = if in_solution { &mut item.solution } else { &mut item.puzzle };
        let last = cells.len() - 1;
        cells[if cell == 729 { last } else { cell % last }] = damage;
        let text = shape.write(&items);
        if let Ok(all) = read_bytes(text.clone()) {
            prop_assert_eq!((all.puzzles.len(), all.puzzles[0].kind()), (puzzles.len(), puzzles[0].kind()), "{}", text);
        }
    }

    #[test]
    fn arbitrary_bytes_give_puzzles_or_an_error_that_names_the_file(
        puzzles in puzzles(),
        shape in 0..SHAPES.len(),
        edits in vec((any::<prop::sample::Index>(), 0..300usize, prop_oneof![vec(any::<u8>(), 0..9), "[\\[\\]{},:;\"\n#<>.1 -]{0,12}".prop_map(String::into_bytes)]), 1..8),
        skip_bad: bool,
    ) {
        let shape = shape_for(&puzzles, shape);
        let mut bytes = shape.write(&items(&puzzles, '0', shape)).into_bytes();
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
