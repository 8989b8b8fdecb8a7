//! A puzzle as a picture.

use maud::{Markup, html};
use solver::grid::{Kind, Layout, Part, Puzzle, Symbols};

const CELL: usize = 20;

/// Whether it lies in an extra unit. Every cell lies in a disjoint group, so those do not count.
pub fn is_shaded(puzzle: &Puzzle, layout: &Layout, cell: usize) -> bool {
    layout.more_homes(cell).len() > usize::from(puzzle.kind().parts().has(Part::Disjoint))
}

pub fn grid(puzzle: &Puzzle) -> Markup {
    let (side, length, layout) = (puzzle.side(), puzzle.side() * CELL, puzzle.layout());
    let corner = |cell: usize| (cell % side * CELL, cell / side * CELL);
    // The edges of the cells at which `group` changes, drawn so far inside them.
    let edges = |group: &dyn Fn(usize) -> Option<usize>, inset: usize| -> String {
        let (near, far) = (inset, CELL - inset);
        let of_cell = |cell: usize| {
            let ((x, y), own) = (corner(cell), group(cell));
            let is_open = |is_inside: bool, other: usize| is_inside && group(other) == own;
            let [up, down] =
                [is_open(y > 0, cell.wrapping_sub(side)), is_open(y + CELL < length, cell + side)];
            let [left, right] =
                [is_open(x > 0, cell.wrapping_sub(1)), is_open(x + CELL < length, cell + 1)];
            let span = |before: bool, after: bool| {
                (if before { 0 } else { near }, if after { CELL } else { far })
            };
            let ((x0, x1), (y0, y1)) = (span(left, right), span(up, down));
            let across = [(up, near), (down, far)]
                .map(|(is_open, at)| (is_open, format!("M{} {}H{}", x + x0, y + at, x + x1)));
            let along = [(left, near), (right, far)]
                .map(|(is_open, at)| (is_open, format!("M{} {}V{}", x + at, y + y0, y + y1)));
            across
                .into_iter()
                .chain(along)
                .filter(move |(is_open, _)| !is_open && own.is_some())
                .map(|(_, path)| path)
        };
        (0..side * side).flat_map(of_cell).collect()
    };
    let lines: String =
        (1..side).map(|at| format!("M0 {0}h{length}M{0} 0v{length}", at * CELL)).collect();
    let shaded = (0..side * side).filter(|&cell| is_shaded(puzzle, &layout, cell)).map(corner);
    let shaded: String = shaded.map(|(x, y)| format!("M{x} {y}h{CELL}v{CELL}h-{CELL}z")).collect();
    // Pencilmarks lie three by three in their cell.
    let has_pencilmarks = puzzle.kind() == Kind::Pencilmarks;
    let place = |at: usize| match has_pencilmarks {
        true => (at / 9 % 9 * CELL + at % 3 * 6 + 4, at / 81 * CELL + at % 9 / 3 * 6 + 6),
        false => (at % side * CELL + 10, at / side * CELL + 15),
    };
    let shown = puzzle.values().iter().enumerate().filter(|&(_, &value)| value != 0);
    html! {
        svg.large[side > 9 || has_pencilmarks || !layout.cages.is_empty()] viewBox=(format!("-1 -1 {0} {0}", length + 2)) role="img" aria-label=(puzzle)
            font-size=(if has_pencilmarks { 6 } else { 14 }) text-anchor="middle" fill="currentColor" {
            @if !shaded.is_empty() { path d=(shaded) fill-opacity="0.12" {} }
            path d=(lines) stroke="currentColor" stroke-opacity="0.25" {}
            path d=(edges(&|cell| Some(layout.units_of(cell)[2]), 0)) stroke="currentColor" stroke-width="1.5" stroke-linecap="square" {}
            @if !layout.cages.is_empty() {
                path d=(edges(&|cell| layout.cage_number(cell), 2)) stroke="currentColor" stroke-width="0.4" stroke-dasharray="1.2 0.8" {}
            }
            @for cage in layout.cages.iter().filter(|cage| cage.sum != 0) {
                @let (x, y) = corner(cage.cells().next().unwrap_or(0));
                text x=(x + 3) y=(y + 7) font-size="5" text-anchor="start" { (cage.sum) }
            }
            @for (at, &value) in shown {
                text x=(place(at).0) y=(place(at).1) { (Symbols::PLAIN.text(&[value])) }
            }
        }
    }
}
