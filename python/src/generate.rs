//! `dokubench.generate`.

use corpus::error::suggestion;
use harness::driver::{Classifier, Generated, Generation};
use pyo3::prelude::*;
use solver::generate::Recipe;
use solver::grid::Symbols;
use solver::search::Difficulty;

use crate::rows::{Input, boxes_of};
use crate::work::{Work, thread_count, value_error};

/// A puzzle and its solution.
type Row = (String, Option<String>);

/// It returns any warning too.
#[pyfunction]
pub fn generate(
    py: Python,
    recipe: (u64, String, u64),
    kind: (usize, Option<String>, bool),
    level: Option<&str>,
    without: Option<Input>,
    threads: Option<usize>,
) -> PyResult<(Vec<Row>, Option<String>)> {
    let ((count, recipe, seed), (side, constraints, has_pencilmarks)) = (recipe, kind);
    let known = Recipe::ALL.into_iter().find(|known| known.name() == recipe);
    let recipe = known.ok_or_else(|| {
        value_error(format_args!(
            "`{recipe}` is no kind; {}",
            suggestion(&recipe, Recipe::ALL.map(Recipe::name))
        ))
    })?;
    let parts =
        constraints.map(|text| text.parse()).transpose().map_err(value_error)?.unwrap_or_default();
    let kind = Generation::kind_of(boxes_of(side)?, parts, has_pencilmarks).map_err(value_error)?;
    let (work, levels) =
        (Work::default(), level.map(Difficulty::range).transpose().map_err(value_error)?);
    let classes = |puzzles: Input| -> PyResult<_> {
        let rows = puzzles.rows()?;
        let classes =
            work.map(py, threads, rows.jobs(), Classifier::default, |classifier, range| {
                Ok(rows
                    .puzzles(range)?
                    .0
                    .iter()
                    .filter_map(|puzzle| Some((classifier.class_of(puzzle)?, 0)))
                    .collect())
            });
        Ok(classes?.into_iter().collect())
    };
    let generation = Generation {
        recipe,
        kind,
        seed,
        count,
        levels,
        without: without.map(classes).transpose()?,
        with_solutions: true,
    };
    let mut rows = Vec::new();
    let mut sink = work.sink(|Generated { puzzle, solution, .. }| {
        rows.push((
            puzzle.to_string(),
            solution.map(|solution| Symbols::PLAIN.text(solution.digits())),
        ));
        Ok(())
    });
    let warning =
        work.detached(py, || generation.run(thread_count(threads), &work.stop, &mut sink))?;
    Ok((rows, warning))
}
