//! `dokubench.score`.

use std::ops::Range;

use commands::score::{Marker, Misfits};
use corpus::OfferReader;
use pyo3::prelude::*;
use results::scores::Grade;
use solver::Limits;

use crate::rows::Input;
use crate::work::{Work, value_error};

/// For each row: its verdict, its cells that are right, its blanks, and its number of solutions up to 2.
type Row = (&'static str, u64, u64, Option<u64>);

#[pyfunction]
pub fn score(
    py: Python,
    puzzles: Input,
    answers: Input,
    boxes: Option<&str>,
    threads: Option<usize>,
) -> PyResult<Vec<Row>> {
    let (work, rows, answers) = (Work::default(), puzzles.rows()?, answers.rows()?);
    if rows.count() != answers.count() {
        return Err(value_error(format_args!(
            "the number of puzzles is {}, and that of answers is {}",
            rows.count(),
            answers.count()
        )));
    }
    let limits = Limits::default().with_stop(&work.stop);
    let boxes = boxes.map(str::parse).transpose().map_err(value_error)?;
    let mark = |(marker, reader): &mut (Marker, OfferReader), range: Range<usize>| {
        let (puzzles, symbols) = rows.puzzles(range.clone())?;
        let puzzles = Vec::from_iter(puzzles.into_iter().map(|puzzle| puzzle.with_boxes(boxes)));
        let solved = marker.solve(&puzzles, &limits);
        let marked = puzzles.iter().zip(&solved).enumerate().map(|(at, (puzzle, answer))| {
            let symbols = symbols.get(at).copied().unwrap_or_default();
            let offer = answers.offer(range.start + at, puzzle, symbols, reader)?;
            let (mark, facts) =
                (marker.mark(puzzle, answer, &offer, &limits), Marker::facts(puzzle, answer));
            let row = (mark.grade.name(), mark.cells_right, facts.blanks, facts.solutions);
            Ok((row, Misfits::of(puzzle, answer, &offer)))
        });
        marked.collect()
    };
    let (scored, each): (Vec<Row>, Vec<_>) =
        work.map(py, threads, rows.jobs(), Default::default, mark)?.into_iter().unzip();
    let right = scored.iter().filter(|row| row.0 == Grade::Right.name()).count();
    let misfits = each.into_iter().fold(Misfits::default(), Misfits::and);
    misfits.check(right as u64, scored.len() as u64, "box=").map_err(value_error)?;
    Ok(scored)
}
