//! `dokubench.solve`.

use std::ops::Range;

use harness::bench::{Bench, Checked};
use harness::timing::Outcome;
use numpy::IntoPyArray;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyList, PyString};
use results::record::{Settings, Status};
use solver::grid::Kind;

use crate::functions::{Functions, variant_of};
use crate::rows::{Input, OutputArray, Writer};
use crate::work::{Work, value_error};

struct Solved {
    status: Status,
    /// The solutions, the nodes and the guesses.
    counts: [u64; 3],
    text: Option<Box<str>>,
}

/// With an array of puzzles, the solutions are written to `grids`, and the counts are arrays too.
#[pyfunction]
pub fn solve<'py>(
    py: Python<'py>,
    puzzles: Input,
    mut grids: Option<OutputArray>,
    variant: &str,
    functions: Functions,
    limits: (u64, u64),
    threads: Option<usize>,
) -> PyResult<Bound<'py, PyDict>> {
    let (work, rows, is_array) = (Work::default(), puzzles.rows()?, grids.is_some());
    let variant = variant_of(variant, functions, &work).map_err(value_error)?;
    let (max_solutions, max_nodes) = limits;
    let settings =
        Settings { max_solutions: max_solutions.max(1), max_nodes, ..Settings::default() };
    let writers = grids
        .as_mut()
        .map(|grids| grids.writers(rows.job_length()))
        .transpose()?
        .unwrap_or_default();
    let jobs =
        rows.jobs().zip(writers.into_iter().map(Some).chain(std::iter::repeat_with(|| None)));
    let new_state = || Bench::single(&variant, &settings, &work.stop);
    let solve = |bench: &mut Bench, (range, mut writer): (Range<usize>, Option<Writer>)| {
        let (puzzles, symbols) = rows.puzzles(range.clone())?;
        for (row, puzzle) in
            range.clone().zip(&puzzles).filter(|(_, puzzle)| puzzle.kind() != Kind::CLASSIC)
        {
            variant.check_takes_kind(&format!("row {row}"), puzzle.kind())?;
        }
        let mut solved = Vec::with_capacity(puzzles.len());
        let mut accept = |_, Checked { outcome, status, fault, .. }: Checked<&Outcome>| {
            let at = solved.len();
            if let Some(fault) = fault.filter(|_| variant.extended().is_some()) {
                work.raise(value_error(format!("row {}: {fault}", range.start + at)));
            }
            let digits = outcome.digits().filter(|_| !status.is_fault());
            if let (Some(write), Some(digits)) = (&mut writer, digits) {
                write(at, digits);
            }
            let text =
                digits.zip(symbols.get(at)).map(|(digits, symbols)| symbols.text(digits).into());
            let counts =
                [outcome.solutions, outcome.nodes.unwrap_or(0), outcome.guesses.unwrap_or(0)];
            solved.push(Solved { status, counts, text });
        };
        // A bench takes one kind at a time.
        puzzles
            .chunk_by(|a, b| a.kind() == b.kind())
            .for_each(|alike| bench.solve_each(alike, &mut accept));
        Ok(solved)
    };
    let solved = work.map(py, threads, jobs, new_state, solve)?;

    let columns = PyDict::new(py);
    let names = Vec::from_iter(
        Status::ALL.iter().map(|&status| (status, PyString::new(py, status.name()))),
    );
    let texts = solved.iter().map(|each| each.text.as_deref());
    columns.set_item("solution", (!is_array).then(|| Vec::from_iter(texts)))?;
    let name_of = |each: &Solved| {
        names.iter().find(|(status, _)| *status == each.status).map(|(_, name)| name)
    };
    columns.set_item("status", PyList::new(py, solved.iter().map(name_of))?)?;
    for (at, name) in ["solutions", "nodes", "guesses"].into_iter().enumerate() {
        let counts = Vec::from_iter(solved.iter().map(|each| each.counts[at] as i64));
        if is_array {
            columns.set_item(name, counts.into_pyarray(py))?
        } else {
            columns.set_item(name, counts)?
        }
    }
    Ok(columns)
}
