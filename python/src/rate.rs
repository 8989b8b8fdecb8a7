//! `dokubench.rate`.

use std::collections::HashMap;
use std::time::Duration;

use commands::Workload;
use commands::rate::{Rater, Ratings};
use harness::variant::Variant;
use pyo3::prelude::*;
use solver::grid::Kind;

use crate::rows::Input;
use crate::work::{Work, value_error};

/// A puzzle's plain form, clues, solutions, level, nodes and guesses, and then its B rating and depth of trials.
type Row = (
    String,
    usize,
    Option<u64>,
    &'static str,
    Option<u64>,
    Option<u64>,
    Option<usize>,
    Option<usize>,
);

#[pyfunction]
pub fn rate(
    py: Python,
    puzzles: Input,
    variant: Option<&str>,
    max_solutions: u64,
    max_nodes: Option<u64>,
    braids: bool,
    threads: Option<usize>,
) -> PyResult<Vec<Row>> {
    let (work, rows) = (Work::default(), puzzles.rows()?);
    let puzzles =
        work.map(py, threads, rows.jobs(), || (), |(), range| Ok(rows.puzzles(range)?.0))?;
    // Each puzzle gets the defaults of its own kind, as it would in a file of that kind.
    let variant = variant.map(Variant::built_in).transpose().map_err(value_error)?;
    let workload =
        Workload { max_solutions: Some(max_solutions), max_nodes, ..Workload::default() };
    let ratings_for = |kind: Kind| {
        let ratings = Ratings::new(variant.as_ref(), "the input", kind, &workload)?;
        // Ctrl-C is the only way to end a long search here, so that no rating is left empty unseen.
        let limits = ratings.limits.clone().with_stop(&work.stop);
        Ok((kind, Ratings { limits, braids, timeout: Duration::MAX, ..ratings }))
    };
    let ratings =
        Kind::distinct(puzzles.iter().map(|puzzle| puzzle.kind())).into_iter().map(ratings_for);
    let ratings: HashMap<Kind, Ratings> =
        ratings.collect::<messages::error::Result<_>>().map_err(value_error)?;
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
                    rating.braids.and_then(|braids| braids.braid),
                    rating.braids.and_then(|braids| braids.trial_depth),
                ))
            });
        Ok(rated.collect())
    })
}
