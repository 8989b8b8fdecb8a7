//! The plain form of parts, such as `+diagonal+cages=12:0-1-9/7:2-3`.

use std::fmt;
use std::str::FromStr;

use super::{Cage, Parts};
use crate::grid::{Part, PartSet, Symbols, cell_name};

/// The givens of a plain form, and the parts that follow them.
pub fn split_parts(text: &str) -> (&str, &str) {
    text.split_at(text.find('+').unwrap_or(text.len()))
}

/// Each cell's region, numbered by first appearance, from a map with any one byte for each region.
pub fn regions_of_map(map: &[u8], side: usize) -> Result<Vec<u8>, String> {
    if map.len() != side * side {
        return Err(format!(
            "the map of regions has {} cells where {} are needed",
            map.len(),
            side * side
        ));
    }
    let (mut numbers, mut sizes) = ([None; 256], Vec::with_capacity(side));
    let mut regions = Vec::with_capacity(map.len());
    for (cell, &symbol) in map.iter().enumerate() {
        let region = *numbers[usize::from(symbol)].get_or_insert_with(|| {
            sizes.push((cell, 0));
            sizes.len() - 1
        });
        sizes[region].1 += 1;
        regions.push(region as u8);
    }
    match sizes.iter().filter(|&&(_, size)| size != side).min_by_key(|&&(_, size)| size) {
        Some(&(first, size)) => Err(format!(
            "the size of the region at {} is {size}, and a region needs {side} cells",
            cell_name(first, side)
        )),
        None => Ok(regions),
    }
}

impl Parts {
    /// They may come in any order. They are checked against each other when they are added to a puzzle.
    pub fn parse(text: &str, side: usize) -> Result<Self, String> {
        let mut parts = Self::default();
        for piece in text.split('+').skip(1) {
            let (word, value) = piece.split_once('=').unwrap_or((piece, ""));
            let part: Part = word.parse()?;
            if parts.set().has(part) {
                return Err(format!("`+{word}` comes twice"));
            } else if value.is_empty() != PartSet::NAMED.has(part) {
                return Err(format!(
                    "`+{word}` {}",
                    if value.is_empty() { "needs a value, after `=`" } else { "takes no value" }
                ));
            }
            match part {
                Part::Regions => parts.regions = value.into(),
                Part::Units => {
                    parts.units = value.split('/').map(cells).collect::<Result<_, _>>()?
                }
                Part::Cages => {
                    parts.cages =
                        value.split('/').map(|text| cage(text, side)).collect::<Result<_, _>>()?
                }
                named => parts.named = parts.named.with(named),
            }
        }
        Ok(parts)
    }
}

fn shortened(text: &str) -> String {
    text.chars().take(24).flat_map(char::escape_debug).collect()
}

fn cells(text: &str) -> Result<Vec<usize>, String> {
    let cell = |number: &str| {
        number
            .parse()
            .map_err(|_| format!("`{}` is no list of cells, such as 0-1-9", shortened(text)))
    };
    text.split('-').map(cell).collect()
}

fn cage(text: &str, side: usize) -> Result<Cage, String> {
    match text.split_once(':').and_then(|(sum, rest)| Some((sum.parse().ok()?, rest))) {
        Some((sum, rest)) => Cage::new(sum, &cells(rest)?, side),
        None => Err(format!(
            "`{}` is no cage; write a sum and then cells, such as 12:0-1-9",
            shortened(text)
        )),
    }
}

impl fmt::Display for Parts {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let list = |f: &mut fmt::Formatter, cells: &mut dyn Iterator<Item = usize>| {
            cells
                .enumerate()
                .try_for_each(|(at, cell)| write!(f, "{}{cell}", if at == 0 { "" } else { "-" }))
        };
        let before = |at: usize| if at == 0 { "=" } else { "/" };
        for part in self.set().iter() {
            write!(f, "+{}", part.word())?;
            match part {
                Part::Regions => write!(
                    f,
                    "={}",
                    Symbols::PLAIN
                        .text(&Vec::from_iter(self.regions.iter().map(|region| region + 1)))
                )?,
                Part::Units => {
                    for (at, unit) in self.units.iter().enumerate() {
                        f.write_str(before(at))?;
                        list(f, &mut unit.iter().copied())?;
                    }
                }
                Part::Cages => {
                    for (at, cage) in self.cages.iter().enumerate() {
                        write!(f, "{}{}:", before(at), cage.sum)?;
                        list(f, &mut cage.cells())?;
                    }
                }
                _ => {}
            }
        }
        Ok(())
    }
}

impl FromStr for Part {
    type Err = String;

    fn from_str(word: &str) -> Result<Self, String> {
        Self::ALL.into_iter().find(|part| part.word().eq_ignore_ascii_case(word)).ok_or_else(|| {
            format!(
                "`{}` is not read: dokubench stops at units and sums, which are {}",
                shortened(word),
                Self::ALL.map(Self::word).join(", ")
            )
        })
    }
}

/// Words with commas between them.
impl FromStr for PartSet {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        text.split(',').map(|word| word.trim().parse::<Part>()).collect()
    }
}

impl fmt::Display for PartSet {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&Vec::from_iter(self.iter().map(Part::word)).join(","))
    }
}
