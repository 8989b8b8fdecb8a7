//! `dokubench.generate`.

use commands::generate::{Generated, Options, kind_of};
use commands::{Classifier, Workload};
use messages::error::suggestion;
use pyo3::prelude::*;
use solver::generate::Recipe;
use solver::grid::{Puzzle, Symbols};
use solver::search::Difficulty;

use crate::rows::{Input, boxes_of};
use crate::work::{Work, value_error};

/// A puzzle and its solution.
type Row = (String, Option<String>);

/// It returns any warnings too.
#[pyfunction]
pub fn generate(
    py: Python,
    recipe: (u64, String, u64),
    kind: (usize, Option<String>, bool),
    level: Option<&str>,
    without: Option<Input>,
    threads: Option<usize>,
) -> PyResult<(Vec<Row>, Vec<String>)> {
    let ((count, recipe, seed), (side, constraints, has_pencilmarks)) = (recipe, kind);
    let known = Recipe::ALL.into_iter().find(|known| known.name() == recipe);
    let recipe = known.ok_or_else(|| {
        let instead = suggestion(&recipe, Recipe::ALL.map(Recipe::name));
        value_error(format_args!("`{recipe}` is no kind; {instead}"))
    })?;
    let parts =
        constraints.map(|text| text.parse()).transpose().map_err(value_error)?.unwrap_or_default();
    let kind = kind_of(boxes_of(side)?, parts, has_pencilmarks).map_err(value_error)?;
    let (work, levels) =
        (Work::default(), level.map(Difficulty::range).transpose().map_err(value_error)?);
    let classes = |puzzles: Input| -> PyResult<_> {
        let rows = puzzles.rows()?;
        let classes =
            work.map(py, threads, rows.jobs(), Classifier::default, |classifier, range| {
                let puzzles = rows.puzzles(range)?.0;
                let check =
                    |puzzle: &Puzzle| Classifier::check_alike("`without`", puzzle.kind(), &[kind]);
                puzzles.iter().try_for_each(check)?;
                let classes = puzzles.iter().filter_map(|puzzle| classifier.class_of(puzzle));
                Ok(classes.map(|class| (class, 0)).collect())
            });
        Ok(classes?.into_iter().collect())
    };
    let mut workload =
        Workload { threads: threads.map(|threads| threads.min(1024)), ..Workload::default() };
    workload.settings.selection.seed = seed;
    let options = Options {
        recipe,
        kind,
        workload,
        count,
        levels,
        without: without.map(classes).transpose()?,
        with_solutions: true,
    };
    let mut rows = Vec::new();
    let mut sink = |Generated { puzzle, solution, .. }| {
        let solution = solution.map(|solution| Symbols::PLAIN.text(solution.digits()));
        rows.push((puzzle.to_string(), solution));
        Ok(())
    };
    work.detached(py, || commands::generate::generate(&options, &mut sink, &work))?;
    Ok((rows, work.warnings()))
}
