//! Parts under a column's name or a key.

use solver::grid::{Cage, Part, Parts, Puzzle};

use super::Read;
use crate::words::excerpt;

/// The starts of names of constraints that are not read. To pass over one would be to solve another puzzle.
const FOREIGN: [&str; 25] = [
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
    "killercage",
    "antiknight",
    "antiking",
    "nonconsecutive",
    "inequalit",
    "greaterthan",
    "skyscraper",
    "quadruple",
    "xv",
    "extraregion",
    "diagonal+",
    "diagonal-",
    "disjointgroups",
];
const RENAME: &str = "if that name means something else here, rename it";
/// A value under such a name has at most so many items, at all depths together.
const MAX_ITEMS: usize = 4096;

/// The value of a column or key, as it was written.
#[derive(Clone)]
pub enum Tree {
    Text(String),
    /// The items of an array have empty keys.
    Items(Vec<(String, Tree)>),
}

/// What a name stands for.
#[derive(Clone, PartialEq)]
pub enum Named {
    Part(Part),
    Foreign(String),
    /// `constraints`, which may list or hold any of the others.
    Several,
}

impl Named {
    pub fn of(name: &str) -> Option<Self> {
        let plain = name.trim().to_ascii_lowercase().replace(['_', ' '], "");
        let is_foreign =
            |start: &&str| plain.starts_with(start) || plain.replace('-', "").starts_with(start);
        match plain.parse() {
            Ok(part) => Some(Self::Part(part)),
            Err(_) if plain == "regionmap" => Some(Self::Part(Part::Regions)),
            Err(_) if plain == "constraints" => Some(Self::Several),
            Err(_) => FOREIGN.iter().any(is_foreign).then(|| Self::Foreign(excerpt(name))),
        }
    }

    /// Adds the parts that these values hold.
    pub fn add_all(puzzle: Puzzle, values: &[(Self, Tree)]) -> Read {
        let (mut parts, side, values) =
            (puzzle.parts().clone(), puzzle.side(), Self::unpacked(values)?);
        for (name, value) in values.iter().filter(|(_, value)| value.says_something()) {
            match (name, value) {
                (Self::Several, _) => {}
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
                        "`{name}` is not read: dokubench stops at units and sums; {RENAME}"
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
                (Self::Part(Part::Regions), _) => parts.regions = value.map()?,
                (Self::Part(Part::Cages), Tree::Items(cages)) => {
                    parts.cages =
                        cages.iter().map(|(_, cage)| cage.cage(side)).collect::<Result<_, _>>()?
                }
                (Self::Part(Part::Cages), Tree::Text(text)) => {
                    parts.cages = Parts::parse(&format!("+cages={text}"), side)?.cages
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
                    return Err(format!("`{}` must be true or false; {RENAME}", named.word()));
                }
            }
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

impl Tree {
    pub fn push(&mut self, key: &str, item: Self) {
        if let Self::Items(items) = self
            && items.len() < MAX_ITEMS
        {
            items.push((excerpt(key), item));
        }
    }

    fn is_true(&self) -> bool {
        matches!(self, Self::Text(text) if ["true", "yes", "1"].contains(&text.to_ascii_lowercase().as_str()))
    }

    pub fn says_something(&self) -> bool {
        match self {
            Self::Text(text) => !["", "0", "false", "no", "none", "null", "nan", "[]"]
                .contains(&text.to_ascii_lowercase().as_str()),
            Self::Items(items) => !items.is_empty(),
        }
    }

    fn items(&self) -> &[(String, Self)] {
        if let Self::Items(items) = self { items } else { &[] }
    }

    fn number(&self) -> Option<u64> {
        if let Self::Text(text) = self {
            text.strip_suffix(".0").unwrap_or(text).parse().ok()
        } else {
            None
        }
    }

    pub fn texts(&self) -> Vec<&str> {
        match self {
            Self::Text(text) => vec![text],
            Self::Items(items) => items.iter().flat_map(|(_, item)| item.texts()).collect(),
        }
    }

    /// A byte for each cell, from characters or from numbers, in rows or not.
    fn map(&self) -> Result<Vec<u8>, String> {
        let words: Vec<&str> = self
            .texts()
            .into_iter()
            .flat_map(|text| text.split(|c: char| !c.is_ascii_alphanumeric()))
            .filter(|word| !word.is_empty())
            .collect();
        if words.iter().any(|word| word.len() > 2) {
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
        map.filter(|map| !map.is_empty())
            .ok_or_else(|| "`regions` must have a symbol or a number for each cell".to_owned())
    }

    fn cells(&self, side: usize) -> Result<Vec<usize>, String> {
        let cell = |(_, cell): &(String, Self)| match cell
            .items()
            .iter()
            .map(|(key, at)| at.number().filter(|_| key.is_empty()))
            .collect::<Option<Vec<u64>>>()
            .as_deref()
        {
            Some(&[row, column]) if row.max(column) < side as u64 => {
                Ok(row as usize * side + column as usize)
            }
            Some([row, column]) => Err(format!(
                "the cell [{row}, {column}] is out of range: rows and columns count from 0 to {}",
                side - 1
            )),
            _ => Err("a cell must be given as [row, column], from 0".to_owned()),
        };
        self.items().iter().map(cell).collect()
    }

    fn cage(&self, side: usize) -> Result<Cage, String> {
        let under =
            |name: &str| self.items().iter().find(|(key, _)| key == name).map(|(_, value)| value);
        match (under("sum").and_then(Self::number), under("cells")) {
            (Some(sum), Some(cells)) => Cage::new(sum, &cells.cells(side)?, side),
            _ => Err("a cage must be an object with a number `sum`, and `cells`".to_owned()),
        }
    }
}
