//! What a table's header and first row say about its columns.

use std::ops::Range;

use solver::grid::{Part, Puzzle};

use super::delimited::mark_in_field;
use super::fields::{Field, grid_in_field, puzzle_in_prompt, unguarded};
use crate::columns::{self, Holds};
use crate::notation::Notation;
use crate::parts::{Named, is_map_under, neighbours_in_map, unread};
use crate::tree::Tree;
use crate::words::counted;
use crate::{Metadata, StatedCount, diagnose};

/// A grid is in one column, or in one for each cell, which are listed in the order of their cells.
pub struct Header {
    notation: Notation,
    puzzle: Vec<usize>,
    answer: Option<Vec<usize>>,
    /// The columns that are named for a constraint.
    suspects: Vec<usize>,
    count: Option<usize>,
    /// The column of our own `puzzles.csv` that says how far its count can be trusted.
    status: Option<usize>,
    /// The columns that hold parts.
    parts: Vec<(usize, Named)>,
    pub width: usize,
    /// Whether a name in the header vouches for the columns.
    pub is_named: bool,
}

fn holds(field: &str, notation: &Notation) -> Holds {
    match grid_in_field(field, notation) {
        Some(grid) if grid.is_full() => Holds::FullGrid,
        None if !notation.is_suspect(unguarded(field)) => Holds::Other,
        _ => Holds::Puzzle,
    }
}

/// A column holds parts if its name says so, or if it has a map of regions.
fn named_parts(names: &[String], row: &[Field], notation: &Notation) -> Vec<(usize, Named)> {
    let named = |(at, name): (usize, &String)| {
        let has_map =
            row.get(at).is_some_and(|field| is_map_under(name, unguarded(field), notation.side()));
        Some((at, Named::of(name).or(has_map.then_some(Named::Part(Part::Regions)))?))
    };
    names
        .iter()
        .enumerate()
        .filter(|(_, name)| !notation.is_aside(name))
        .filter_map(named)
        .collect()
}

/// Whether a line could be the header of a table with a column for each cell.
pub fn names_cells(names: &[String], notation: &Notation) -> bool {
    let is_name = |name: &&String| {
        mark_in_field(name, notation).and_then(|mark| notation.value(mark)).is_none()
    };
    let cells = notation.kind.cells();
    names.len() >= cells && names.iter().filter(is_name).count() > cells / 2
}

impl Header {
    /// `None` if `names` turns out not to be the header of `row`.
    pub fn of(
        names: &[String],
        row: &[Field],
        notation: &Notation,
    ) -> Result<Option<Self>, String> {
        let is_suspect = |&at: &usize| {
            unread(&Puzzle::empty(notation.kind), [(&*names[at], "1")], notation).is_some()
        };
        let suspects = || (0..names.len()).filter(is_suspect).collect();
        let mut places = cell_columns(names, notation);
        if !places.is_empty() && row.len() >= notation.kind.cells() {
            if places.len() > 1 && columns::names_answer(&names[places[0].start]) {
                places.swap(0, 1);
            }
            return Ok(Some(Self {
                notation: notation.clone(),
                puzzle: in_cell_order(names, &places[0]),
                answer: places.get(1).map(|place| in_cell_order(names, place)),
                suspects: suspects(),
                count: None,
                status: None,
                parts: named_parts(names, row, notation),
                width: names.len(),
                is_named: true,
            }));
        }
        let is_named = names.iter().any(|name| {
            columns::puzzle_rank(name) > 0
                || notation.is_answer_to_score(name)
                || notation.is_wanted(name)
        });
        if row.len() < 2 || (row.len() != names.len() && !is_named) {
            return Ok(None);
        }
        let name_at = |at: usize| names.get(at).map_or("", String::as_str);
        let parts = named_parts(names, row, notation);
        let has_scored = names.iter().any(|name| notation.is_answer_to_score(name));
        let is_part =
            |at: usize| notation.is_aside(name_at(at)) || parts.iter().any(|&(own, _)| own == at);
        let columns: Vec<_> = row
            .iter()
            .enumerate()
            .map(|(at, field)| {
                (name_at(at), if is_part(at) { Holds::Other } else { holds(field, notation) })
            })
            .collect();
        let find = |test: fn(&str) -> bool| names.iter().position(|name| test(name));
        let mut chosen =
            columns::choose(&columns, notation.column.as_deref(), notation.is_scoring())?;
        if chosen.is_none() && has_scored && notation.column.is_none() {
            chosen = Some(find(columns::names_puzzle).ok_or(columns::NO_PUZZLE)?);
        }
        let is_data = |at: usize| {
            columns[at].1 != Holds::Other || neighbours_in_map(&row[at], notation.side()).is_some()
        };
        if chosen.is_none() && (0..row.len()).any(is_data) {
            let fields = names.iter().zip(row).map(|(name, field)| (&**name, &**field));
            unread(&Puzzle::empty(notation.kind), fields, notation).map_or(Ok(()), Err)?;
        }
        Ok(chosen.map(|puzzle| Self {
            notation: notation.clone(),
            puzzle: vec![puzzle],
            answer: columns::answer_beside(&columns, puzzle)
                .filter(|_| !has_scored)
                .map(|at| vec![at]),
            suspects: suspects(),
            count: find(columns::names_count),
            status: find(|name| name == "status"),
            parts,
            width: names.len(),
            is_named,
        }))
    }

    /// Whether a row that holds no puzzle is a title, with its one piece of text in any column.
    pub fn is_title(&self, row: &[Field]) -> bool {
        let mut filled = row.iter().filter(|field| !field.is_empty());
        let is_text = |field: &Field| {
            holds(field, &self.notation) == Holds::Other && field.chars().any(char::is_alphabetic)
        };
        filled.next().is_some_and(|field| {
            is_text(field) && !field.split(' ').any(|word| self.notation.is_suspect(word))
        }) && filled.next().is_none()
    }

    /// The names and values in a row that could be a constraint. Most are plainly none.
    pub fn other_fields<'a>(
        &'a self,
        names: &'a [String],
        row: &'a [Field],
    ) -> impl Iterator<Item = (&'a str, &'a str)> {
        let may_be = |&at: &usize| {
            let is_number = row[at].len() < 16 && !row[at].contains(char::is_alphabetic);
            let is_bare = self.puzzle == [at] && row[at].len() == self.notation.kind.width();
            !is_bare && (!is_number || self.suspects.contains(&at))
        };
        (0..names.len().min(row.len())).filter(may_be).map(|at| (&*names[at], &*row[at]))
    }

    pub fn read(&self, row: &[Field]) -> Result<(Puzzle, Metadata), String> {
        if self.puzzle.len() > 1 && row.iter().skip(self.width).any(|field| !field.is_empty()) {
            return Err(format!("{} fields where the header has {}", row.len(), self.width));
        }
        let mut puzzle = self.grid_at(row, &self.puzzle).or_else(|cause| {
            let text = row.get(self.puzzle[0]).filter(|_| self.is_named && self.puzzle.len() == 1);
            text.and_then(|text| puzzle_in_prompt(text, &self.notation)).unwrap_or(Err(cause))
        })?;
        if !self.parts.is_empty() {
            let value = |(at, name): &(usize, Named)| {
                Some((name.clone(), Tree::Text(unguarded(row.get(*at)?).to_owned())))
            };
            puzzle = Named::add_all(puzzle, &Vec::from_iter(self.parts.iter().filter_map(value)))?;
        }
        let answer = self.answer.as_ref().and_then(|place| match self.grid_at(row, place) {
            Ok(grid) if grid.clues() > 0 => Some(Metadata::answer(&grid)),
            // Words such as "no solution" are no answer.
            Err(_)
                if row
                    .get(place[0])
                    .is_some_and(|field| holds(field, &self.notation) == Holds::Puzzle) =>
            {
                Some(Metadata::damaged_answer())
            }
            _ => None,
        });
        Ok((puzzle, Metadata { count: self.stated_count(row), ..answer.unwrap_or_default() }))
    }

    fn stated_count(&self, row: &[Field]) -> Option<StatedCount> {
        let count = row.get(self.count?)?.parse().ok()?;
        match self.status.and_then(|at| row.get(at)).map(Field::as_ref) {
            Some("multiple" | "solved" | "capped") => Some(StatedCount::AtLeast(count)),
            Some("wrong" | "failed") => None,
            _ => Some(StatedCount::Exactly(count)),
        }
    }

    fn grid_at(&self, row: &[Field], place: &[usize]) -> Result<Puzzle, String> {
        if place.iter().any(|&at| at >= row.len()) {
            let fields = counted(row.len() as u64, "field");
            return Err(format!("the row ends after {fields}, short of the puzzle"));
        }
        let notation = &self.notation;
        let mark = |&at: &usize| {
            mark_in_field(&row[at], notation).ok_or_else(|| {
                format!("field {} is no cell: {}", at + 1, notation.what_a_cell_is())
            })
        };
        match *place {
            [at] if row[at].is_empty() => Err("the puzzle's field is empty".into()),
            [at] if row[at].contains(' ') && row[at].contains(char::is_lowercase) => {
                grid_in_field(&row[at], notation).ok_or_else(|| diagnose::only_text(&row[at]))
            }
            [at] => grid_in_field(&row[at], notation)
                .ok_or_else(|| notation.cause(unguarded(&row[at]), 0)),
            _ => {
                let mut marks = Vec::with_capacity(place.len());
                place.iter().try_for_each(|at| mark(at).map(|mark| marks.push(mark)))?;
                notation.grid_or_cause(&marks)
            }
        }
    }
}

/// Names such as `c17` or `r2c9` say which cell a column holds, wherever it stands: a sort by name
/// puts `c10` before `c2`. Other columns are taken from left to right.
fn in_cell_order(names: &[String], place: &Range<usize>) -> Vec<usize> {
    let numbers = |at: usize| -> Vec<usize> {
        names[at]
            .split(|c: char| !c.is_ascii_digit())
            .filter_map(|part| part.parse().ok())
            .collect()
    };
    let mut sorted: Vec<usize> = place.clone().collect();
    sorted.sort_by_key(|&at| numbers(at));
    let count_from = |first: usize| (first..).zip(&sorted).all(|(n, &at)| numbers(at) == [n]);
    let are_rows_first = names[place.start].starts_with(['r', 'R'])
        && sorted.windows(2).all(|two| numbers(two[0]) < numbers(two[1]));
    if count_from(0) || count_from(1) || are_rows_first { sorted } else { place.clone().collect() }
}

/// The runs of a grid's worth of columns whose names are numbered alike, such as `c0` to `c80` or
/// `A1` to `I9`.
fn cell_columns(names: &[String], notation: &Notation) -> Vec<Range<usize>> {
    let cells = notation.kind.cells();
    if !names_cells(names, notation) {
        return Vec::new();
    }
    if names.len() == cells {
        return vec![Range { start: 0, end: cells }];
    }
    let is_numbered = |name: &String| name.contains(|c: char| c.is_ascii_digit());
    let stem = |name: &String| name.replace(|c: char| c.is_ascii_digit(), "");
    let alike = |a: &String, b: &String| {
        is_numbered(a)
            && is_numbered(b)
            && (stem(a) == stem(b) || stem(a).len() + stem(b).len() == 2)
    };
    let (mut start, mut places) = (0, Vec::new());
    for run in names.chunk_by(alike) {
        if run.len() % cells == 0 {
            places.extend(
                (start..start + run.len()).step_by(cells).map(|first| first..first + cells),
            );
        }
        start += run.len();
    }
    places
}
