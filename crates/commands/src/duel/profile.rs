//! `duel --profile`: the functions whose instruction counts changed most.

use std::collections::BTreeSet;

use harness::variant::Variant;
use messages::error::{Error, Result};
use messages::words::{counted, ratio};
use results::analysis::FunctionCounts;
use solver::Limits;
use solver::grid::Puzzle;

const MAX_FUNCTIONS: usize = 10;
/// A change of less than one in so many of the old side's instructions is left out.
const LEAST_CHANGE: u64 = 200;

/// The functions, the largest rise first, and a sentence about them.
pub fn changed_functions(
    sides: &[Variant; 2],
    dataset: &str,
    puzzles: &[Puzzle],
    limits: &Limits,
) -> Result<(Vec<FunctionCounts>, String)> {
    let count = |side: &Variant| {
        let outside = side.outside().ok_or_else(|| Error::new("it is not an outside solver"));
        let counts = outside.and_then(|outside| outside.count_instructions(puzzles, limits));
        counts.map_err(|cause| {
            Error::new(format_args!(
                "There is no profile of {}: {cause}. The verdict stands.",
                side.name
            ))
        })
    };
    let (old, new) = (count(&sides[0])?, count(&sides[1])?);
    let [old_total, new_total]: [u64; 2] = [&old, &new].map(|side| side.values().sum());
    let both = |name: &String| {
        let [old, new] = [&old, &new].map(|side| side.get(name).copied().unwrap_or(0));
        FunctionCounts { name: name.clone(), old, new }
    };
    let mut functions =
        Vec::from_iter(BTreeSet::from_iter(old.keys().chain(new.keys())).into_iter().map(both));
    let rise = |function: &FunctionCounts| i128::from(function.new) - i128::from(function.old);
    functions.retain(|function| function.new.abs_diff(function.old) > old_total / LEAST_CHANGE);
    functions.sort_by_key(|function| -rise(function).abs());
    functions.truncate(MAX_FUNCTIONS);
    functions.sort_by_key(|function| -rise(function));

    let place =
        format!("Under Callgrind, on {} of {dataset},", counted(puzzles.len() as u64, "puzzle"));
    let sentence = match functions.is_empty() {
        true => format!("{place} each function runs about as many instructions as before."),
        false => format!(
            "{place} it runs {}× as many instructions. Their counts changed most in these functions:",
            ratio(new_total as f64 / old_total as f64)
        ),
    };
    Ok((functions, sentence))
}
