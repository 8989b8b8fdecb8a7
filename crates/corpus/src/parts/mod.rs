//! Regions, extra units and cages, as files give them: in a word, beside the givens, or under a name.

pub mod fpuzzles;
mod killer;
mod named;
mod unread;

use solver::grid::{Kind, Part, PartSet, Parts, Puzzle, split_parts};

use super::columns;
use super::notation::Notation;
use crate::words::excerpt;
pub use named::Named;
pub use unread::{is_unique, neighbours_in_map, unread};

pub const PLAIN_FORM: &str = "GIVENS+cages=12:0-1-9/7:2-3, GIVENS+regions=MAP or GIVENS+diagonal";

/// A puzzle, or what is wrong with it.
pub type Read = Result<Puzzle, String>;

impl Notation {
    /// A word that is meant as a whole puzzle with parts: the plain form, or one of the killer forms.
    pub fn word_with_parts(&self, word: &str) -> Option<Read> {
        if word.len() < 16 {
            return None;
        }
        let (givens, parts) = split_parts(word);
        let name = parts.split(['+', '=']).nth(1).unwrap_or_default();
        if name.len() < 2
            || !name.bytes().all(|byte| byte.is_ascii_alphabetic() || byte == b'-' || byte == b'_')
        {
            return killer::word(word).filter(|_| self.kind.is_classic());
        }
        Some(match self.plain_word(givens.as_bytes()) {
            Some(grid) => Parts::parse(parts, self.side()).and_then(|parts| grid.with_parts(parts)),
            None if givens.len() >= 16
                && (self.is_suspect(givens) || name.parse::<Part>().is_ok()) =>
            {
                Err(self.cause(givens, 0))
            }
            None => return None,
        })
    }

    /// Gives a grid the parts that follow it on its line: a map of regions, Andoku's letter for extra units, or both.
    /// It returns the rest of the line too.
    pub fn parts_beside<'a>(&self, grid: &Puzzle, after: &'a str) -> Option<(Read, &'a str)> {
        let field = |text: &'a str| {
            text.split_at(text.find(|c: char| !c.is_ascii_alphanumeric()).unwrap_or(text.len()))
        };
        let (map, rest) = field(after.trim_start_matches([' ', '\t', '|', ',', ';', ':', '"']));
        let (map, rest) = match after.strip_prefix('|').filter(|rest| rest.starts_with('|')) {
            Some(rest) => ("", rest),
            None if is_map(map, self.side()) => (map, rest),
            None => return None,
        };
        let (letter, rest) = rest
            .strip_prefix('|')
            .map(field)
            .filter(|(word, _)| word.len() == 1 && word.as_bytes()[0].is_ascii_alphabetic())
            .unwrap_or(("", rest));
        if map.is_empty() && letter.is_empty() {
            return None;
        }
        let extra = match letter {
            "" => Ok(""),
            "X" => Ok("+diagonal"),
            "H" => Ok("+windows"),
            "C" => Ok("+disjoint"),
            "P" if self.side() == 9 => Ok(
                "+units=10-11-12-19-20-21-28-29-30/50-51-52-59-60-61-68-69-70/8-16-24-32-40-48-56-64-72",
            ),
            _ => Err(format!(
                "`{}` stands for no extra units that are known; those are X, H, C, and P on 9x9",
                excerpt(letter)
            )),
        };
        let parts = extra.and_then(|extra| Parts::parse(extra, self.side()));
        Some((
            parts.and_then(|parts| grid.with_parts(Parts { regions: map.into(), ..parts })),
            rest,
        ))
    }

    /// The kind of a dataset in this notation.
    pub fn dataset_kind(&self) -> Kind {
        self.kind.with_parts(self.parts)
    }
}

/// Whether a word seems to be a map of regions, if perhaps a damaged one. An answer has few equal cells
/// side by side, and in a puzzle that has many, they are all blanks.
pub fn is_map(word: &str, side: usize) -> bool {
    let (cells, mut counts) = (word.as_bytes(), [0; 256]);
    if cells.len().abs_diff(side * side) > 2 || !cells.iter().all(u8::is_ascii_alphanumeric) {
        return false;
    }
    cells.iter().for_each(|&cell| counts[usize::from(cell)] += 1);
    let equal_pairs =
        |step: usize| cells.iter().zip(&cells[step..]).filter(|(a, b)| a == b).count();
    counts.iter().all(|&count| count < side + side / 2)
        && (equal_pairs(1) + equal_pairs(side)) * 8 >= cells.len() * 5
}

/// Whether a column or key holds a whole map of regions, though its name does not say so.
pub fn is_map_under(name: &str, text: &str, side: usize) -> bool {
    is_map(text, side)
        && text.chars().all(|symbol| text.matches(symbol).count() == side)
        && columns::puzzle_rank(name) == 0
        && !columns::names_answer(name)
}

/// The cause, if a word that is no puzzle names a part, after a `+` or as a key. `rest` is what follows it.
pub fn stray(word: &str, rest: &str) -> Option<String> {
    if let Some(value) = rest.strip_prefix("\":").or(rest.strip_prefix("':")) {
        let is_set = value.trim_start().starts_with(['[', '"', '\'', 't', 'T'])
            && !value.trim_start().starts_with("[]");
        let names_part = Named::of(word).is_some_and(|named| named != Named::Part(Part::Units));
        return (is_set && names_part).then(|| {
            format!(
                "the key `{}` is read only in a file that is JSON from its start",
                excerpt(word)
            )
        });
    }
    let name = word.split('+').skip(1).find(|name| {
        Named::of(name).is_some()
            || (word.starts_with('+') && name.len() > 2 && rest.starts_with('='))
    })?;
    Some(name.parse::<Part>().err().unwrap_or_else(|| format!("`+{name}` must follow the givens with no space, and the whole puzzle must be on one line")))
}

/// The cause, if the rest of a line seems to go on with a puzzle's cages or units, after a wrong separator.
pub fn cut_off(puzzle: &Puzzle, rest: &str) -> Option<String> {
    let next = rest
        .strip_prefix([' ', '\t', ',', ';'])
        .filter(|_| !puzzle.parts().cages.is_empty() || !puzzle.parts().units.is_empty())?
        .trim_start();
    let after = next.trim_start_matches(|c: char| c.is_ascii_digit() || c == ',');
    let goes_on = next.starts_with(char::is_numeric)
        && next.split(|c: char| !c.is_ascii_digit()).next()?.len() <= 3
        && after.strip_prefix(['-', ':', '/'])?.starts_with(char::is_numeric);
    goes_on.then(|| "its parts seem to go on after a space, comma or semicolon; write `-` between cells and `/` between cages, as in 12:0-1-9/7:2-3".to_owned())
}

/// The prime sides of which this text may have jigsaws.
pub fn prime_sides_in(head: &[u8]) -> impl Iterator<Item = usize> {
    let is_named = memchr::memmem::find(&head.to_ascii_lowercase(), b"region").is_some();
    let words = move || {
        head.split(|byte| !byte.is_ascii_alphanumeric())
            .filter_map(|word| str::from_utf8(word).ok())
    };
    [5, 7, 11, 13, 17, 19, 23]
        .into_iter()
        .filter(move |&side| is_named || words().any(|word| is_map(word, side)))
}

/// With the named parts of `--constraints` too. It also refuses a prime side with no regions.
pub fn completed(puzzle: Puzzle, added: PartSet) -> Read {
    if added.is_empty() && puzzle.kind().boxes().is_real() {
        return Ok(puzzle);
    }
    puzzle.with_parts(Parts { named: puzzle.parts().named.union(added), ..puzzle.parts().clone() })
}
