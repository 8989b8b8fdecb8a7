//! `dokubench.rate`.

use std::collections::HashMap;

use harness::driver::{Rater, Ratings};
use harness::variant::Variant;
use pyo3::prelude::*;
use results::record::Settings;
use solver::grid::Kind;

use crate::rows::Input;
use crate::work::{Work, value_error};

/// A puzzle's plain form, clues, solutions, level, nodes and guesses.
type Row = (String, usize, Option<u64>, &'static str, Option<u64>, Option<u64>);

#[pyfunction]
pub fn rate(
    py: Python,
    puzzles: Input,
    variant: Option<&str>,
    max_solutions: u64,
    max_nodes: Option<u64>,
    threads: Option<usize>,
) -> PyResult<Vec<Row>> {
    let (work, rows) = (Work::default(), puzzles.rows()?);
    let puzzles =
        work.map(py, threads, rows.jobs(), || (), |(), range| Ok(rows.puzzles(range)?.0))?;
    // Each puzzle gets the defaults of its own kind, as it would in a file of that kind.
    let ratings_for = |kind: Kind| {
        let variant = Variant::built_in(variant.unwrap_or(Ratings::usual_variant(&[kind])))?;
        variant.check_takes_kind("the input", kind)?;
        let usual = Settings::default().fitted_to(&[kind]);
        let limits =
            Settings { max_solutions, max_nodes: max_nodes.unwrap_or(usual.max_nodes), ..usual }
                .limits()
                .with_stop(&work.stop);
        Ok((
            kind,
            Ratings {
                variant,
                limits,
                levels: None,
                seen_in: None,
                canonical: false,
                isomorphs: None,
                seed: 0,
            },
        ))
    };
    let ratings =
        Kind::distinct(puzzles.iter().map(|puzzle| puzzle.kind())).into_iter().map(ratings_for);
    let ratings: HashMap<Kind, Ratings> =
        ratings.collect::<corpus::error::Result<_>>().map_err(value_error)?;
    work.map(py, threads, rows.jobs(), HashMap::new, |raters, range| {
        let rated =
            puzzles[range].iter().take_while(|_| !work.stop.requested()).filter_map(|puzzle| {
                let rating = raters
                    .entry(puzzle.kind())
                    .or_insert_with_key(|kind| Rater::new(&ratings[kind]))
                    .rate(puzzle, 0)?;
                let count = |at: usize| rating.counts.map(|counts| counts[at].round() as u64);
                Some((
                    puzzle.to_string(),
                    puzzle.clues(),
                    rating.solutions,
                    rating.level.name(),
                    count(0),
                    count(1),
                ))
            });
        Ok(rated.collect())
    })
}
