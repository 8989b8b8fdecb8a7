//! Fields that may hold a constraint in a form that is not read.
//!
//! What is passed over cannot change the solution of a puzzle that has exactly one without it. So a
//! rating or a note may say anything beside such a puzzle.

use std::borrow::Cow;
use std::collections::BTreeSet;

use solver::engines::Auto;
use solver::grid::{Part, Puzzle};
use solver::{Limits, Solver};

use super::PLAIN_FORM;
use super::named::{FOREIGN, Named, cell_of_name};
use crate::columns::covers;
use crate::notation::Notation;
use crate::tree::says_something;
use crate::words::excerpt;

/// The starts of words for the parts that can be read, in other forms.
const WORDS: [(&str, Part); 13] = [
    ("cage", Part::Cages),
    ("killer", Part::Cages),
    ("jigsaw", Part::Regions),
    ("irregular", Part::Regions),
    ("squiggl", Part::Regions),
    ("diagonal", Part::Diagonal),
    ("xsudoku", Part::Diagonal),
    ("sudokux", Part::Diagonal),
    ("windoku", Part::Windows),
    ("hypersudoku", Part::Windows),
    ("disjoint", Part::Disjoint),
    ("extraregion", Part::Units),
    ("extraunit", Part::Units),
];
/// The starts of words for other constraints. Unlike `FOREIGN`, they are no error as the name of a field.
const OTHER_WORDS: [&str; 12] = [
    "argyle",
    "centerdot",
    "centredot",
    "evencell",
    "evenodd",
    "futoshiki",
    "girandola",
    "kingsmove",
    "oddcell",
    "oddeven",
    "parity",
    "toroidal",
];
/// Ordinary words, which name a constraint only as a key that is true, or under one of `KEYS_OF_KINDS`.
const KINDS: [(&str, Part); 11] = [
    ("x", Part::Diagonal),
    ("isx", Part::Diagonal),
    ("diag", Part::Diagonal),
    ("hyper", Part::Windows),
    ("nrc", Part::Windows),
    ("color", Part::Disjoint),
    ("colour", Part::Disjoint),
    ("offset", Part::Disjoint),
    ("asterisk", Part::Units),
    ("consecutive", Part::Units),
    ("miracle", Part::Units),
];
const KEYS_OF_KINDS: [&str; 4] = ["variant", "type", "kind", "rule"];
const MAX_NODES: u64 = 10_000;

/// The cause, if one of these names and values seems to be a constraint that the puzzle lacks.
pub fn unread<'a>(
    puzzle: &Puzzle,
    fields: impl IntoIterator<Item = (&'a str, &'a str)>,
    notation: &Notation,
) -> Option<String> {
    let is_aside =
        |name| notation.answers.iter().chain(&notation.ignored).any(|aside| covers(aside, name));
    let mut fields = fields
        .into_iter()
        .filter(|&(name, value)| says_something(value) && !is_aside(name) && name != "symmetry");
    let (name, sign) = fields.find_map(|(name, value)| Some((name, sign(name, value, puzzle)?)))?;
    let keys = name.split('.').take_while(|key| key.parse::<usize>().is_err());
    let name = excerpt(&Vec::from_iter(keys).join("."));
    Some(format!(
        "`{name}` {sign}, but is not read, and the puzzle does not have exactly one solution \
         without it; if it is a constraint, pass --constraints, or write it as in {PLAIN_FORM}; \
         if not, pass --ignore '{name}'"
    ))
}

/// As far as a short search shows.
pub fn is_unique(puzzle: &Puzzle) -> bool {
    let answer = Auto::default().solve(puzzle, &Limits::default().with_max_nodes(MAX_NODES));
    answer.solutions == 1 && !answer.is_capped()
}

fn sign(name: &str, value: &str, puzzle: &Puzzle) -> Option<String> {
    let parts = puzzle.kind().parts();
    let lacks = |part| !parts.has(part) && (part != Part::Diagonal || !parts.has(Part::Units));
    let names_one = |text: &str| {
        let own = WORDS.iter().filter(|(_, part)| lacks(*part)).map(|(word, _)| word);
        word_in(text, own.chain(&FOREIGN).chain(&OTHER_WORDS))
    };
    let is_kind = |text: &str| {
        let text = text.replace('_', "");
        KINDS.iter().any(|&(word, part)| text.eq_ignore_ascii_case(word) && lacks(part))
    };
    let is_set = ["true", "yes", "1"].iter().any(|word| value.eq_ignore_ascii_case(word));
    let is_drawn = || {
        let nested = name.split_once('.').filter(|(key, _)| Named::of(key).is_none());
        let lists_cells = name.contains(".0.cells");
        nested.is_some() && (lists_cells || cell_of_name(value, puzzle.side()).is_some())
    };
    // Any prompt may speak of regions, and mean the boxes.
    let has_no_map = lacks(Part::Regions) && lacks(Part::Units) && lacks(Part::Cages);
    let names_map = || {
        word_in(name, &["region"]).is_some()
            || name.split('.').any(|key| key == "sums")
            || name.ends_with(".sum")
    };
    if names_one(name).is_some()
        || (has_no_map && names_map())
        || (is_set && name.len() > 1 && is_kind(name))
    {
        Some("is named for a constraint".to_owned())
    } else if let Some(at) = names_one(value) {
        let said = value[at..].split([',', '.', '\n', '\r']).next().unwrap_or_default();
        Some(format!("says `{}`", excerpt(said)))
    } else if word_in(name, &KEYS_OF_KINDS).is_some() && is_kind(value) {
        Some(format!("says `{value}`"))
    } else if has_no_map
        && (neighbours_in_map(value, puzzle.side()).is_some()
            || lists_regions(name, value, puzzle.side()))
    {
        Some("has the shape of a map of regions or cages".to_owned())
    } else {
        is_drawn().then(|| "marks cells".to_owned())
    }
}

/// Whether it has the cells of each region: all their numbers, or else the row and column of the very last.
fn lists_regions(name: &str, value: &str, side: usize) -> bool {
    let numbers = || value.split_whitespace().map_while(|word| word.parse::<usize>().ok());
    let mut positions = name.rsplit('.').map(str::parse::<usize>);
    match value.lines().take(side + 1).count() {
        1 => (0..2).all(|_| positions.next() == Some(Ok(side - 1))) && numbers().count() == 2,
        lines => {
            lines == side
                && BTreeSet::from_iter(numbers().filter(|&cell| cell <= side * side)).len()
                    == side * side
        }
    }
}

/// Where one of `words` starts a word of the text. `anti-king` and `isAntiKing` both have `antiking`.
fn word_in<'a>(text: &str, words: impl IntoIterator<Item = &'a &'a str> + Clone) -> Option<usize> {
    let bytes = text.as_bytes();
    bytes.iter().fold(false, |any, byte| any | byte.is_ascii_alphabetic()).then_some(())?;
    let starts_word = |&at: &usize| match (at.checked_sub(1).map(|at| bytes[at]), bytes[at]) {
        (Some(b'a'..=b'z'), own) => own.is_ascii_uppercase(),
        (before, own) => own.is_ascii_alphabetic() && !matches!(before, Some(b'A'..=b'Z')),
    };
    let has = |at: usize, word: &str| {
        let letters =
            bytes[at..].iter().take(2 * word.len()).filter(|byte| !b"-_ '".contains(byte));
        letters.map(u8::to_ascii_lowercase).take(word.len()).eq(word.bytes())
    };
    (0..bytes.len()).filter(starts_word).find(|&at| {
        let first = bytes[at].to_ascii_lowercase();
        words.clone().into_iter().any(|word| word.as_bytes()[0] == first && has(at, word))
    })
}

/// How many pairs of neighbours share a symbol, if the text has the shape of a map.
///
/// A map has a symbol or a number for each cell. Unlike a puzzle or an answer, it repeats them in
/// most rows. Either all are equally common, or many are neighbours. In the latter case, one symbol
/// may be commoner than a region allows, for the cells that are in no cage.
pub fn neighbours_in_map(text: &str, side: usize) -> Option<usize> {
    if !(side * side..20 * side * side).contains(&text.len()) {
        return None;
    }
    let apart = || {
        let words = text.split(|c: char| {
            c.is_whitespace()
                || matches!(c, ',' | ';' | '|' | '/' | '[' | ']' | '(' | ')' | '"' | '\'')
        });
        let words = Vec::from_iter(words.filter(|word| !word.is_empty()));
        let hash = |word: &str| word.bytes().fold(0, |hash: u8, byte| hash.wrapping_mul(31) ^ byte);
        let symbol = |word: &&str| word.parse().unwrap_or(!hash(word));
        if words.len() <= side {
            words.concat().into()
        } else {
            Vec::from_iter(words.iter().map(symbol))
        }
    };
    let cells: Cow<[u8]> =
        if text.len() == side * side { text.as_bytes().into() } else { apart().into() };
    // An answer is the usual field of this length, and this turns it away quickly.
    let has_no_repeat = |row: &[u8]| {
        row.iter().fold(0u64, |all, cell| all | 1 << (cell % 64)).count_ones() as usize == row.len()
    };
    if cells.chunks(side).all(has_no_repeat) {
        return None;
    }
    let mut counts = [0; 256];
    cells.iter().for_each(|&cell| counts[usize::from(cell)] += 1);
    let is_gap = |cell: u8| counts[usize::from(cell)] >= side + side / 2;
    let repeats = |row: &&[u8]| {
        let mut is_seen = [false; 256];
        row.iter()
            .any(|&cell| std::mem::replace(&mut is_seen[usize::from(cell)], true) && !is_gap(cell))
    };
    let pairs = |step: usize| {
        cells.iter().zip(&cells[step..]).filter(|&(a, b)| a == b && !is_gap(*a)).count()
    };
    if cells.len() != side * side || cells.chunks(side).filter(repeats).count() * 2 <= side {
        return None;
    }
    let in_cages = cells.iter().filter(|&&cell| !is_gap(cell)).count();
    let (neighbours, gaps) = (pairs(1) + pairs(side), (0..=u8::MAX).filter(|&cell| is_gap(cell)));
    let are_regions = counts.iter().all(|&count| count == 0 || count == side);
    // An id of 16 characters has some equal neighbours by chance.
    let are_cages = gaps.count() <= 1 && neighbours * 3 >= in_cages && text.len() > 16;
    (are_regions || are_cages).then_some(neighbours)
}
