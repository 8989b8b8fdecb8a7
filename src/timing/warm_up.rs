//! Untimed work that gets a solver's first-call costs, and any JIT, out of the way.
//!
//! The puzzles are isomorphs of built-in or regular ones, so that no dataset has them and any
//! solver can do them.

use std::time::{Duration, Instant};

use crate::corpus::Builtin;
use crate::grid::{AnyPuzzle, Kind};
use crate::random::{Purpose, Rng};
use crate::solver::{Limits, Outcome};

/// A weak search gains nothing from going on.
const MOST_NODES: u64 = 2000;
const FIRST_CALL: usize = 3;
/// A solver that takes longer over an easy puzzle is too slow for cold caches to matter.
const QUICK_NS: u64 = 200_000;
const LATER_CALLS: usize = 16;

/// Calls `solve` once on easy puzzles, and then on harder ones until `time` is up or it returns false.
pub fn warm_up(
    kind: Kind,
    time: Duration,
    limits: &Limits,
    mut solve: impl FnMut(&[AnyPuzzle], &Limits) -> bool,
) {
    let limits = &limits.clone().with_max_nodes(MOST_NODES);
    let (start, mut rng) = (Instant::now(), Rng::new(Purpose::WarmUp, 0, [0, 0]));
    let mut isomorphs = |dataset: &str, skip: usize, count: usize| -> Vec<AnyPuzzle> {
        if !kind.is_classic() {
            let puzzle = AnyPuzzle::patterned(kind, 0, kind.side() / 3);
            return (0..count).map(|_| puzzle.isomorph(&mut rng)).collect();
        }
        let text = Builtin::named(dataset).map_or("", |builtin| builtin.text);
        let lines = text.lines().cycle().skip(skip % 1000).take(count);
        lines.filter_map(|line| Some(line.parse::<AnyPuzzle>().ok()?.isomorph(&mut rng))).collect()
    };
    let mut goes_on = solve(&isomorphs("builtin:easy", 0, FIRST_CALL), limits);
    let mut done = 0;
    while goes_on && start.elapsed() < time && !limits.stop.requested() {
        goes_on = solve(&isomorphs("builtin:minimal", done, LATER_CALLS), limits);
        done += LATER_CALLS;
    }
}

/// Calls `solve` once on the easy puzzles, and says whether it is worth doing that again.
pub fn lead_in(
    kind: Kind,
    limits: &Limits,
    mut solve: impl FnMut(&[AnyPuzzle], &Limits) -> Option<Vec<Outcome>>,
) -> bool {
    let mut is_quick = false;
    warm_up(kind, Duration::ZERO, limits, |puzzles, limits| {
        let outcomes = solve(puzzles, limits).unwrap_or_default();
        is_quick =
            outcomes.iter().any(|outcome| outcome.time_ns.is_some_and(|time| time < QUICK_NS));
        false
    });
    is_quick
}
