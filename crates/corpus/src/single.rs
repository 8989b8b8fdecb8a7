//! One puzzle or one answer, from a piece of text that holds nothing else.

use std::io::Cursor;
use std::sync::OnceLock;

use solver::grid::{Kind, Puzzle, Symbols, parse_plain};

use super::ReadOptions;
use super::detect::Arrival;
use super::file_reader::FileReader;
use super::input::Input;
use super::notation::Notation;
use super::text::grid_in_field;

/// It may be written in any way that a file could have it. The symbols are those that it is written in.
pub fn puzzle_of_text(text: &str) -> Result<(Puzzle, Symbols), String> {
    // With dots for blanks, a 0 may be a digit.
    let is_plain = || !(text.contains('.') && solver::grid::split_parts(text).0.contains('0'));
    if let Some(puzzle) =
        parse_plain(text.as_bytes()).or_else(|| text.parse().ok().filter(|_| is_plain()))
    {
        return Ok((puzzle, Symbols::PLAIN));
    }
    let input = Ok(Input::new(Cursor::new(text.to_owned())));
    let read = FileReader::new(
        String::new(),
        input,
        &OnceLock::new(),
        &ReadOptions::default(),
        Arrival::default(),
    )
    .and_then(|mut reader| {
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
    /// A digit or 0 for each cell.
    Grid(Puzzle),
}

/// It keeps the notation of the latest answer.
#[derive(Default)]
pub struct OfferReader(Option<(Kind, Symbols, Notation)>);

impl OfferReader {
    /// `kind` and `symbols` are those of the puzzle.
    pub fn read(&mut self, text: &str, kind: Kind, symbols: Symbols) -> Offer {
        let (kind, text) = (kind.of_solutions(), text.trim());
        self.0.take_if(|known| (known.0, known.1) != (kind, symbols));
        let (.., notation) =
            self.0.get_or_insert_with(|| (kind, symbols, Notation::stated(kind, symbols)));
        // Python writes a list of rows with quotes, or as tuples.
        match grid_in_field(text, notation)
            .or_else(|| grid_in_field(&text.replace(['\'', '"', '(', ')'], " "), notation))
        {
            Some(grid) => Offer::Grid(grid),
            None if ["", "na", "n/a", "<na>", "nan", "none", "null"]
                .iter()
                .any(|word| word.eq_ignore_ascii_case(text)) =>
            {
                Offer::Missing
            }
            None => Offer::Malformed,
        }
    }
}
