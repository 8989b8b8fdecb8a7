//! A puzzle as a picture.

use maud::{Markup, html};
use solver::grid::{Kind, Puzzle, Symbols};

const CELL: usize = 20;

pub fn grid(puzzle: &Puzzle) -> Markup {
    let (side, boxes, length) = (puzzle.side(), puzzle.kind().boxes(), puzzle.side() * CELL);
    let lines = |rows: usize, columns: usize| {
        let across = (0..=side).step_by(rows).map(|at| format!("M0 {}h{length}", at * CELL));
        let down = (0..=side).step_by(columns).map(|at| format!("M{} 0v{length}", at * CELL));
        across.chain(down).collect::<String>()
    };
    // Pencilmarks lie three by three in their cell.
    let has_pencilmarks = puzzle.kind() == Kind::Pencilmarks;
    let place = |at: usize| match has_pencilmarks {
        true => (at / 9 % 9 * CELL + at % 3 * 6 + 4, at / 81 * CELL + at % 9 / 3 * 6 + 6),
        false => (at % side * CELL + 10, at / side * CELL + 15),
    };
    let shown = puzzle.values().iter().enumerate().filter(|&(_, &value)| value != 0);
    html! {
        svg.large[side > 9 || has_pencilmarks] viewBox=(format!("-1 -1 {0} {0}", length + 2)) role="img" aria-label=(puzzle)
            font-size=(if has_pencilmarks { 6 } else { 14 }) text-anchor="middle" fill="currentColor" {
            path d=(lines(1, 1)) stroke="currentColor" stroke-opacity="0.25" {}
            path d=(lines(boxes.rows(), boxes.columns())) stroke="currentColor" stroke-width="1.5" stroke-linecap="square" {}
            @for (at, &value) in shown {
                text x=(place(at).0) y=(place(at).1) { (Symbols::PLAIN.text(&[value])) }
            }
        }
    }
}
