//! Untimed work that gets a solver's first-call costs, and any JIT, out of the way.
//!
//! The puzzles are isomorphs of built-in or regular ones, so that no dataset has them and any
//! solver can do them.

use std::ops::Range;
use std::time::{Duration, Instant};

use corpus::Builtin;
use solver::Limits;
use solver::grid::{Kind, Puzzle, parse_plain};
use solver::random::{Purpose, Rng};

/// A weak search gains nothing from going on.
const MAX_NODES: u64 = 2000;
const EASY_PUZZLES: usize = 3;
const LATER_PUZZLES: usize = 16;

/// Calls `solve` once on easy puzzles, and then on harder ones until `time` is up or it returns false.
pub fn warm_up(
    kind: Kind,
    time: Duration,
    limits: &Limits,
    mut solve: impl FnMut(&[Puzzle], &Limits) -> bool,
) {
    let limits = &limits.clone().with_max_nodes(MAX_NODES);
    let (start, rng) = (Instant::now(), &mut Rng::new(Purpose::WarmUp, 0, [0, 0]));
    let mut goes_on = solve(&isomorphs(kind, "builtin:easy", 0..EASY_PUZZLES, rng), limits);
    let mut done = 0;
    while goes_on && start.elapsed() < time && !limits.stop.requested() {
        goes_on =
            solve(&isomorphs(kind, "builtin:minimal", done..done + LATER_PUZZLES, rng), limits);
        done = (done + LATER_PUZZLES) % 1000;
    }
}

/// Isomorphs of these lines of the dataset, or for another kind, as many of a regular puzzle.
fn isomorphs(kind: Kind, dataset: &str, lines: Range<usize>, rng: &mut Rng) -> Vec<Puzzle> {
    if !kind.is_classic() {
        let puzzle = Puzzle::patterned(kind, 0, kind.side() / 3);
        return lines.map(|_| puzzle.isomorph(rng)).collect();
    }
    let text = Builtin::named(dataset).map_or("", |builtin| builtin.text);
    let lines = text.lines().cycle().skip(lines.start).take(lines.len());
    lines.filter_map(|line| Some(parse_plain(line.as_bytes())?.isomorph(rng))).collect()
}
