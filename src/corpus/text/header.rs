//! What a table's header and first row say about its columns.

use std::ops::Range;

use super::fields::{cell_in_field, grid_in_field, unguarded};
use crate::corpus::collector::{Claim, StatedCount};
use crate::corpus::columns::{self, Holds};
use crate::corpus::diagnose;
use crate::grid::{CELLS, Puzzle, cell_value};
use crate::words::counted;

/// A grid is in one column, or in 81, which are listed in the order of their cells.
pub struct Layout {
    puzzle: Vec<usize>,
    answer: Option<Vec<usize>>,
    count: Option<usize>,
    /// The column of our own `puzzles.csv` that says how far its count can be trusted.
    status: Option<usize>,
    pub width: usize,
    /// Whether a name in the header vouches for the layout.
    pub is_named: bool,
}

fn holds(field: &str) -> Holds {
    match grid_in_field(field) {
        Some(grid) if grid.is_full() => Holds::FullGrid,
        None if !diagnose::is_suspect(unguarded(field)) => Holds::Other,
        _ => Holds::Puzzle,
    }
}

/// Whether a line could be the header of a table with a column for each cell.
pub fn names_cells(names: &[String]) -> bool {
    names.len() >= CELLS
        && names.iter().filter(|name| cell_in_field(name).is_none()).count() > CELLS / 2
}

impl Layout {
    /// `None` if `names` turns out not to be the header of `row`.
    pub fn of(
        names: &[String],
        row: &[String],
        wanted: Option<&str>,
    ) -> Result<Option<Self>, String> {
        let places = cell_columns(names);
        if let (Some(puzzle), true) = (places.first(), row.len() >= CELLS) {
            let mut grids =
                [0, 1].map(|at| places.get(at).map(|place| in_cell_order(names, place)));
            if columns::names_answer(&names[puzzle.start]) && places.len() > 1 {
                grids.reverse();
            }
            let [puzzle, answer] = grids;
            let layout = |puzzle| Self {
                puzzle,
                answer,
                count: None,
                status: None,
                width: names.len(),
                is_named: true,
            };
            return Ok(puzzle.map(layout));
        }
        let is_named = names.iter().any(|name| {
            columns::puzzle_rank(name) > 0
                || wanted.is_some_and(|wanted| columns::is_named(name, wanted))
        });
        if row.len() < 2 || (row.len() != names.len() && !is_named) {
            return Ok(None);
        }
        let name_at = |at: usize| names.get(at).map_or("", String::as_str);
        let columns: Vec<_> =
            row.iter().enumerate().map(|(at, field)| (name_at(at), holds(field))).collect();
        let find = |test: &dyn Fn(&str) -> bool| names.iter().position(|name| test(name));
        Ok(columns::choose(&columns, wanted)?.map(|puzzle| Self {
            puzzle: vec![puzzle],
            answer: columns::answer_beside(&columns, puzzle).map(|at| vec![at]),
            count: find(&columns::names_count),
            status: find(&|name| name == "status"),
            width: names.len(),
            is_named,
        }))
    }

    /// Whether a row that holds no puzzle is a title, with its one piece of text in any column.
    pub fn is_title(&self, row: &[String]) -> bool {
        let mut filled = row.iter().filter(|field| !field.is_empty());
        let is_text =
            |field: &String| holds(field) == Holds::Other && field.chars().any(char::is_alphabetic);
        filled
            .next()
            .is_some_and(|field| is_text(field) && !field.split(' ').any(diagnose::is_suspect))
            && filled.next().is_none()
    }

    pub fn read(&self, row: &[String]) -> Result<(Puzzle, Claim), String> {
        let swallowed_row = |(at, field): (usize, &String)| {
            field.contains('\n')
                && !self.puzzle.contains(&at)
                && super::Scan::of(field).has_grids()
                && grid_in_field(field).is_none()
        };
        if row.iter().enumerate().any(swallowed_row) {
            return Err("a quote is not closed, and takes in the rows after it".into());
        }
        if self.puzzle.len() == CELLS && row.iter().skip(self.width).any(|field| !field.is_empty())
        {
            return Err(format!("{} fields where the header has {}", row.len(), self.width));
        }
        let puzzle = grid_at(row, &self.puzzle)?;
        let answer = self.answer.as_ref().and_then(|place| match grid_at(row, place) {
            Ok(grid) if grid.givens() > 0 => Some(grid),
            // A damaged answer is a wrong one. Words such as "no solution" are no answer.
            Err(_) if row.get(place[0]).is_some_and(|field| holds(field) == Holds::Puzzle) => {
                Some(Puzzle::EMPTY)
            }
            _ => None,
        });
        Ok((
            puzzle,
            Claim {
                count: self.stated_count(row),
                ..answer.map(Claim::answer).unwrap_or_default()
            },
        ))
    }

    fn stated_count(&self, row: &[String]) -> Option<StatedCount> {
        let count = row.get(self.count?)?.parse().ok()?;
        match self.status.and_then(|at| row.get(at)).map(String::as_str) {
            Some("multiple" | "solved" | "capped") => Some(StatedCount::AtLeast(count)),
            Some("wrong" | "failed") => None,
            _ => Some(StatedCount::Exactly(count)),
        }
    }
}

fn grid_at(row: &[String], place: &[usize]) -> Result<Puzzle, String> {
    if place.iter().any(|&at| at >= row.len()) {
        let fields = counted(row.len() as u64, "field");
        return Err(format!("the row ends after {fields}, short of the puzzle"));
    }
    match *place {
        [at] if row[at].is_empty() => Err("the puzzle's field is empty".into()),
        [at] => grid_in_field(&row[at]).ok_or_else(|| diagnose::cause(unguarded(&row[at]), 0)),
        _ => {
            let mut grid = Puzzle::EMPTY;
            for (cell, &at) in grid.0.iter_mut().zip(place) {
                let stray = || format!("field {} is no cell: a cell is 0 to 9, or empty", at + 1);
                *cell = cell_value(cell_in_field(&row[at]).ok_or_else(stray)?).unwrap_or(0);
            }
            Ok(grid)
        }
    }
}

/// Names such as `c17` or `r2c9` say which cell a column holds, wherever it stands: a sort by name
/// puts `c10` before `c2`. Other columns are taken from left to right.
fn in_cell_order(names: &[String], place: &Range<usize>) -> Vec<usize> {
    let figures = |at: usize| names[at].replace(|c: char| !c.is_ascii_digit(), "").parse().ok();
    let mut sorted: Vec<usize> = place.clone().collect();
    sorted.sort_by_key(|&at| figures(at));
    let are = |number: fn(usize) -> usize| {
        sorted.iter().map(|&at| figures(at)).eq((0..CELLS).map(|cell| Some(number(cell))))
    };
    let row_first = names[place.start].starts_with(['r', 'R']);
    let is_numbered = are(|cell| cell)
        || are(|cell| cell + 1)
        || row_first && are(|cell| 11 + cell / 9 * 10 + cell % 9);
    if is_numbered { sorted } else { place.clone().collect() }
}

/// The runs of 81 columns whose names are numbered alike, such as `c0` to `c80` or `A1` to `I9`.
fn cell_columns(names: &[String]) -> Vec<Range<usize>> {
    if !names_cells(names) {
        return Vec::new();
    }
    if names.len() == CELLS {
        return vec![Range { start: 0, end: CELLS }];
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
        if run.len() % CELLS == 0 {
            places.extend(
                (start..start + run.len()).step_by(CELLS).map(|first| first..first + CELLS),
            );
        }
        start += run.len();
    }
    places
}
