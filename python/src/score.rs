//! `dokubench.score`.

use corpus::OfferReader;
use harness::driver::Judge;
use pyo3::prelude::*;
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
    work.map(py, threads, rows.jobs(), <(Judge, OfferReader)>::default, |(judge, reader), range| {
        let (puzzles, symbols) = rows.puzzles(range.clone())?;
        let solved = judge.solve(&puzzles, &limits);
        let marked = puzzles.iter().zip(&solved).enumerate().map(|(at, (puzzle, answer))| {
            let offer = answers.offer(
                range.start + at,
                puzzle,
                symbols.get(at).copied().unwrap_or_default(),
                reader,
            );
            let (mark, facts) =
                (judge.mark(puzzle, answer, &offer, &limits), Judge::facts(puzzle, answer));
            (mark.grade.name(), mark.cells_right, facts.blanks, facts.solutions)
        });
        Ok(marked.collect())
    })
}
