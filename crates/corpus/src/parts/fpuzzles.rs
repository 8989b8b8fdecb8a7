//! The JSON of f-puzzles: a `size`, a `grid` with an object for each cell, and a key for each constraint.

use solver::grid::{BoxShape, Kind, Parts, Puzzle, cell_name};

use super::{Named, Read};
use crate::notation::Notation;
use crate::tree::Tree;

/// Keys that hold no rule. The last five are drawings.
const OTHER_KEYS: [&str; 10] = [
    "grid",
    "solution",
    "highlightConflicts",
    "disabledlogic",
    "truecandidatesoptions",
    "cage",
    "circle",
    "line",
    "rectangle",
    "text",
];

/// `None` if the object is not in this form.
pub fn read(object: &Tree, notation: &Notation) -> Option<Read> {
    let rows = object.at("grid")?.items();
    let cells = Vec::from_iter(rows.iter().flat_map(|(_, row)| row.items()).map(|(_, cell)| cell));
    let has_givens = cells.iter().any(|cell| cell.at("given").is_some());
    let size = object.at("size").and_then(Tree::number).map(|size| size as usize);
    let side = size.or(has_givens.then_some(rows.len()))?;
    let is_object = |cell: &&Tree| matches!(cell, Tree::Items(keys) if keys.iter().all(|(key, _)| !key.is_empty()));
    if cells.is_empty() || !cells.iter().all(is_object) {
        return None;
    }
    let is_square = rows.len() == side && rows.iter().all(|(_, row)| row.items().len() == side);
    Some(match BoxShape::usual_or_rows(side).filter(|_| is_square) {
        Some(boxes) => grid(&cells, boxes).and_then(|grid| with_parts(grid, object, notation)),
        None => Err(format!(
            "`grid` must have `size` rows and columns, from 4 to 25, and `size` is {side}"
        )),
    })
}

/// A cell names its region only where that is not its box. A value that is not given is a player's.
fn grid(cells: &[&Tree], boxes: BoxShape) -> Read {
    let side = boxes.side();
    let box_of = |at: usize| at / side / boxes.rows() * boxes.rows() + at % side / boxes.columns();
    let (mut givens, mut regions) = (Vec::new(), Vec::new());
    for (at, cell) in cells.iter().enumerate() {
        let number = |key: &str, range: std::ops::Range<usize>| {
            let number =
                cell.at(key).and_then(Tree::number).filter(|&n| range.contains(&(n as usize)));
            let (first, last) = (range.start, range.end - 1);
            let wrong = || format!("`{key}` of {} must be {first} to {last}", cell_name(at, side));
            number.map(|number| number as u8).ok_or_else(wrong)
        };
        if cell.at("givenPencilMarks").is_some_and(Tree::says_something) {
            return Err("`givenPencilMarks` is not read: dokubench stops at units and sums".into());
        }
        let is_given = cell.at("given").is_some_and(Tree::is_true);
        givens.push(if is_given { number("value", 1..side + 1)? } else { 0 });
        let has_region = cell.at("region").is_some();
        regions.push(if has_region { number("region", 0..side)? } else { box_of(at) as u8 });
    }
    if boxes.is_real() && (0..cells.len()).all(|at| usize::from(regions[at]) == box_of(at)) {
        regions.clear();
    }
    Puzzle::new(Kind::Givens(boxes), &givens).with_parts(Parts { regions, ..Parts::default() })
}

/// Any key that is not known, and is true or a list, is a constraint.
fn with_parts(grid: Puzzle, object: &Tree, notation: &Notation) -> Read {
    let part = |(key, value): &(String, Tree)| {
        let is_set =
            matches!(value, Tree::Text(text) if text == "true") || !value.items().is_empty();
        let is_other = OTHER_KEYS.contains(&key.as_str()) || notation.is_aside(key);
        let named = Named::of(key).unwrap_or_else(|| Named::Foreign(key.clone()));
        (is_set && !is_other).then(|| (named, value.clone()))
    };
    Named::add_all(grid, &Vec::from_iter(object.items().iter().filter_map(part)))
}
