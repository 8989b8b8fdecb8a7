//! One puzzle or one answer, from a piece of text.

use std::io::Cursor;

use solver::grid::{Kind, Puzzle, Symbols, parse_plain};

use super::file_reader::FileReader;
use super::notation::Notation;
use super::text::Prose;
use super::{ReadOptions, Source};

/// It may be written in any way that a file could have it. The symbols are those that it is written in.
pub fn puzzle_of_text(text: &str) -> Result<(Puzzle, Symbols), String> {
    // With dots for blanks, a 0 may be a digit.
    let is_plain = || !(text.contains('.') && solver::grid::split_parts(text).0.contains('0'));
    if let Some(puzzle) =
        parse_plain(text.as_bytes()).or_else(|| text.parse().ok()).filter(|_| is_plain())
    {
        return Ok((puzzle, Symbols::PLAIN));
    }
    let source = Source::of_bytes("", Cursor::new(text.to_owned()));
    let read = FileReader::open(&source, &ReadOptions::default()).and_then(|mut reader| {
        let puzzles = reader.next_batch(2)?.unwrap_or_default().puzzles;
        reader.next_batch(1).map(|_| (puzzles, reader.symbols))
    });
    match read {
        Ok((mut puzzles, symbols)) if puzzles.len() == 1 => Ok((puzzles.remove(0), symbols)),
        Ok(_) => Err("it holds several puzzles".to_owned()),
        // The message starts with an empty name of a file, and perhaps a line.
        Err(error) => Err(error
            .to_string()
            .split_once(": ")
            .map_or_else(String::new, |(_, cause)| cause.to_owned())),
    }
}

/// What someone gave as the answer to a puzzle.
#[derive(Clone)]
pub enum Offer {
    Missing,
    Malformed,
    /// It has a digit or 0 for each cell.
    Grid {
        grid: Puzzle,
        is_in_text: bool,
    },
}

/// It keeps the notation of the latest answer.
#[derive(Default)]
pub struct OfferReader(Option<(Kind, Symbols, Notation)>);

impl OfferReader {
    /// The answer is the last grid in the text. `kind` and `symbols` are those of the puzzle.
    pub fn read(&mut self, text: &str, kind: Kind, symbols: Symbols) -> Result<Offer, String> {
        let (kind, text) = (kind.of_solutions(), text.trim());
        self.0.take_if(|known| (known.0, known.1) != (kind, symbols));
        let (.., notation) =
            self.0.get_or_insert_with(|| (kind, symbols, Notation::stated(kind, symbols)));
        let missing = ["", "na", "n/a", "<na>", "nan", "none", "null"];
        if let Some(grid) = notation.plain_word(text.as_bytes()) {
            Ok(Offer::Grid { grid, is_in_text: false })
        } else if missing.iter().any(|word| word.eq_ignore_ascii_case(text)) {
            Ok(Offer::Missing)
        } else if notation.is_rounded_number(text) {
            Err(format!(
                "the answer was saved as a number ({text}), which lost its digits; save it as text"
            ))
        } else {
            let Prose { mut grids, has_words: is_in_text, .. } = Prose::of(text, notation);
            Ok(grids
                .pop()
                .flatten()
                .map_or(Offer::Malformed, |grid| Offer::Grid { grid, is_in_text }))
        }
    }
}
