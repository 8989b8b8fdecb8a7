//! Parts under a column's name or a key.

use std::collections::HashSet;

use solver::grid::{Cage, Part, Parts, Puzzle};

use super::{PLAIN_FORM, Read};
use crate::tree::Tree;
use crate::words::excerpt;

/// The starts of names of constraints that are not read. To pass over one would be to solve another puzzle.
pub const FOREIGN: [&str; 21] = [
    "thermo",
    "arrow",
    "kropki",
    "whitedot",
    "blackdot",
    "sandwich",
    "whisper",
    "germanwhisper",
    "renban",
    "palindrome",
    "betweenline",
    "littlekiller",
    "knight",
    "antiknight",
    "antiking",
    "nonconsecutive",
    "inequalit",
    "greaterthan",
    "skyscraper",
    "quadruple",
    "xv",
];
const IGNORE: &str = "if that name means something else here, give it to --ignore";

/// What a name stands for.
#[derive(Clone, PartialEq)]
pub enum Named {
    Part(Part),
    /// One diagonal alone, which rises or falls from the left.
    Diagonal {
        rises: bool,
    },
    Foreign(String),
    /// `constraints`, which may list or hold any of the others.
    Several,
}

impl Named {
    pub fn of(name: &str) -> Option<Self> {
        let plain = name.trim().to_ascii_lowercase().replace(['_', ' '], "");
        let is_foreign = |start: &&str| plain.replace('-', "").starts_with(start);
        match plain.as_str() {
            "regionmap" => Some(Self::Part(Part::Regions)),
            "killercage" => Some(Self::Part(Part::Cages)),
            "extraregion" => Some(Self::Part(Part::Units)),
            "disjointgroups" => Some(Self::Part(Part::Disjoint)),
            "diagonal+" | "diagonal-" => Some(Self::Diagonal { rises: plain.ends_with('+') }),
            "constraints" => Some(Self::Several),
            _ if FOREIGN.iter().any(is_foreign) => Some(Self::Foreign(excerpt(name))),
            _ => Part::ALL.into_iter().find(|part| part.word() == plain).map(Self::Part),
        }
    }

    /// Adds the parts that these values hold.
    pub fn add_all(puzzle: Puzzle, values: &[(Self, Tree)]) -> Read {
        let (mut parts, side, values) =
            (puzzle.parts().clone(), puzzle.side(), Self::unpacked(values)?);
        let mut diagonals = [false; 2];
        for (name, value) in values.iter().filter(|(_, value)| value.says_something()) {
            match (name, value) {
                (Self::Several, _) => {}
                (Self::Diagonal { rises }, _) => diagonals[usize::from(*rises)] = true,
                // Words and single figures there mean something else, such as an arrow's direction.
                (Self::Foreign(_), Tree::Text(text))
                    if !value.is_true()
                        && text
                            .split(|c: char| !c.is_ascii_digit() && c != '.')
                            .filter(|number| !number.is_empty())
                            .count()
                            < 2 => {}
                (Self::Foreign(name), _) => {
                    return Err(format!(
                        "`{name}` is not read: dokubench stops at units and sums; {IGNORE}"
                    ));
                }
                (Self::Part(Part::Cages), _) if !parts.cages.is_empty() => {
                    return Err("the puzzle is given cages twice".to_owned());
                }
                (Self::Part(Part::Diagonal | Part::Windows | Part::Disjoint), _)
                    if value.number() > Some(1) => {}
                // A number there only counts them, as a table of ratings might.
                (Self::Part(Part::Regions | Part::Cages | Part::Units), Tree::Text(text))
                    if text.len() < 4 && text.parse::<u16>().is_ok() => {}
                (Self::Part(Part::Regions), _) => parts.regions = value.map(side)?,
                (Self::Part(Part::Cages), Tree::Items(cages)) => {
                    parts.cages =
                        cages.iter().map(|(_, cage)| cage.cage(side)).collect::<Result<_, _>>()?
                }
                (Self::Part(Part::Cages), Tree::Text(text)) => {
                    let cages = Parts::parse(&format!("+cages={text}"), side);
                    parts.cages = cages
                        .map_err(|cause| format!("`cages` is not read in this form: {cause}"))?
                        .cages
                }
                (Self::Part(Part::Units), Tree::Items(units)) => {
                    parts.units =
                        units.iter().map(|(_, unit)| unit.cells(side)).collect::<Result<_, _>>()?
                }
                (Self::Part(Part::Units), Tree::Text(text))
                    if text.starts_with(char::is_numeric) =>
                {
                    parts.units = Parts::parse(&format!("+units={text}"), side)?.units
                }
                // It may be a unit of time.
                (Self::Part(Part::Units), _) => {}
                (Self::Part(named), _) if value.is_true() => parts.named = parts.named.with(*named),
                (Self::Part(named), _) => {
                    return Err(format!("`{}` must be true or false; {IGNORE}", named.word()));
                }
            }
        }
        match diagonals {
            [true, true] => parts.named = parts.named.with(Part::Diagonal),
            [true, _] => parts.units.push((0..side).map(|row| row * (side + 1)).collect()),
            [_, true] => parts.units.push((1..=side).map(|row| row * (side - 1)).collect()),
            _ => {}
        }
        puzzle.with_parts(parts)
    }

    /// With what each `constraints` holds in its place: words for parts, or an object with parts as its keys.
    fn unpacked(values: &[(Self, Tree)]) -> Result<Vec<(Self, Tree)>, String> {
        let named = |name: &str| {
            Self::of(name)
                .filter(|named| *named != Self::Several)
                .unwrap_or_else(|| Self::Foreign(excerpt(name)))
        };
        let of_words = |text: &str| {
            let is_plain = |word: &str| {
                word.parse::<f64>().is_ok()
                    || ["", "classic", "standard", "normal", "none", "row", "column", "box", "boxe"]
                        .contains(&word.to_ascii_lowercase().trim_end_matches('s'))
            };
            let words = text
                .split([',', '+', ' ', ';', '[', ']', '\'', '"'])
                .filter(|word| !is_plain(word));
            Vec::from_iter(words.map(|word| (named(word), Tree::Text("true".to_owned()))))
        };
        let mut all = Vec::new();
        for (name, value) in values {
            match (name, value) {
                (Self::Several, Tree::Text(text)) if value.says_something() => {
                    all.extend(of_words(text))
                }
                (Self::Several, Tree::Items(items)) => {
                    for item in items {
                        match item {
                            (key, Tree::Text(text)) if key.is_empty() => all.extend(of_words(text)),
                            (key, _) if key.is_empty() => return Err("a list of objects under `constraints` is not read; give `cages`, `regions` and the like as keys".to_owned()),
                            (key, value) => all.push((named(key), value.clone())),
                        }
                    }
                }
                _ => all.push((name.clone(), value.clone())),
            }
        }
        Ok(all)
    }

    /// Whether these values have cages that reach the last row or column of this side, and so need no grid.
    pub fn fill_grid(values: &[(Self, Tree)], side: usize) -> bool {
        let values = Self::unpacked(values).unwrap_or_default();
        let mut cages = values
            .iter()
            .filter(|(name, _)| *name == Self::Part(Part::Cages))
            .flat_map(|(_, cages)| cages.items());
        cages.any(|(_, cage)| {
            cage.cage(side)
                .map_or(side == 9, |cage| cage.cells().any(|cell| cell / side == side - 1))
        })
    }
}

/// The cell that `R1C1` and its like name.
pub fn cell_of_name(name: &str, side: usize) -> Option<usize> {
    let (row, column) = name.strip_prefix(['R', 'r'])?.split_once(['C', 'c'])?;
    let line = |text: &str| text.parse::<usize>().ok()?.checked_sub(1).filter(|&line| line < side);
    Some(line(row)? * side + line(column)?)
}

impl Tree {
    /// A byte for each cell, from characters or from numbers, in rows or not.
    fn map(&self, side: usize) -> Result<Vec<u8>, String> {
        let words: Vec<&str> = self
            .texts()
            .into_iter()
            .flat_map(|text| text.split(|c: char| !c.is_ascii_alphanumeric()))
            .filter(|word| !word.is_empty())
            .collect();
        if words.iter().any(|word| word.len() > 3 && cell_of_name(word, side).is_none())
            || words.iter().all(|word| word.len() == 3)
        {
            return Ok(words.concat().into_bytes());
        }
        let number = |word: &&str| {
            word.parse().ok().or(word
                .bytes()
                .next()
                .filter(|_| word.len() == 1)
                .map(|letter| letter | 0x80))
        };
        let map: Option<Vec<u8>> = words.iter().map(number).collect();
        let is_map = |map: &Vec<u8>| {
            (1..2 * side * side).contains(&map.len())
                && HashSet::<&u8>::from_iter(map).len() < 2 * side
        };
        map.filter(is_map).ok_or_else(|| {
            "`regions` must be a map, with a symbol or a number for each cell; lists of cells are not read".to_owned()
        })
    }

    /// Those of a list, or of an object with `cells`.
    fn cells(&self, side: usize) -> Result<Vec<usize>, String> {
        let cell = |(_, cell): &(String, Self)| {
            let numbers =
                cell.items().iter().map(|(key, at)| at.number().filter(|_| key.is_empty()));
            match numbers.collect::<Option<Vec<u64>>>().as_deref() {
                Some(&[row, column]) if row.max(column) < side as u64 => {
                    Ok(row as usize * side + column as usize)
                }
                Some([row, column]) => Err(format!(
                    "the cell [{row}, {column}] is out of range: rows and columns count from 0 to {}",
                    side - 1
                )),
                _ => cell_of_name(&cell.text(), side).ok_or_else(|| {
                    format!("a cell in this form is not read; give [row, column] from 0, or R1C1 to R{side}C{side}")
                }),
            }
        };
        self.at("cells").unwrap_or(self).items().iter().map(cell).collect()
    }

    /// A cage of f-puzzles has a `value`. If it has no sum, any other keys are colours, such as `fontC`.
    fn cage(&self, side: usize) -> Result<Cage, String> {
        let sum = match self.at("sum").or(self.at("value")) {
            Some(sum) if sum.says_something() => sum.number(),
            Some(_) => Some(0),
            None => self
                .items()
                .iter()
                .all(|(key, _)| key == "cells" || key.ends_with('C'))
                .then_some(0),
        };
        match (sum, self.at("cells")) {
            (Some(sum), Some(cells)) => Cage::new(sum, &cells.cells(side)?, side),
            _ => Err(format!(
                "a cage in this form is not read; give an object with a number `sum` and `cells`, or write the puzzle as in {PLAIN_FORM}"
            )),
        }
    }
}
