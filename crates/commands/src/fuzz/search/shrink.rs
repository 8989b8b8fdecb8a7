//! Making a puzzle that a solver fails on as simple as it can be.

use std::time::{Duration, Instant};

use harness::bench::Bench;
use harness::timing::Ending;
use harness::variant::Variant;
use results::record::Status;
use solver::engines::Auto;
use solver::grid::{Puzzle, members};
use solver::{Answer, Limits, Solver, Stop};

use super::{Failure, Trial};

/// Fills in one blank after another for at most `time`, as long as the solver goes wrong in the same way.
pub fn shrunk(variant: &Variant, trial: Trial, time: Duration) -> Failure {
    let (Trial { puzzle, checked, settings }, start) = (trial, Instant::now());
    let stop = Stop::default().or_when(move || start.elapsed() > time);
    let (mut auto, limits) = (Auto::default(), Limits::default().with_stop(&stop));
    let mut failure = Failure {
        right_answer: auto.solve(&puzzle, &limits),
        puzzle,
        cause: checked.fault.unwrap_or_default(),
        max_solutions: settings.max_solutions,
        fails_alone: true,
    };
    // There is no time to see the hang even once more.
    if matches!(checked.outcome.ending, Ending::TimedOut(_)) && time < settings.timeout() {
        return failure;
    }
    let mut bench = Bench::single(variant, settings, &stop).strict();
    let is_right_alone = bench.solve_one(&failure.puzzle).fault.is_none();
    failure.fails_alone = !is_right_alone || stop.requested();
    let mut has_shrunk = failure.fails_alone;
    while std::mem::take(&mut has_shrunk) {
        for cell in (0..failure.puzzle.kind().cells()).take_while(|_| !stop.requested()) {
            for puzzle in filled_in(&failure.puzzle, cell, &failure.right_answer) {
                let again = bench.solve_one(&puzzle);
                let is_alike = (again.status == Status::Wrong) == (checked.status == Status::Wrong);
                let Some(cause) = again.fault.filter(|_| is_alike) else { continue };
                let right_answer = auto.solve(&puzzle, &limits);
                // A stop can look like a fault.
                if !stop.requested() {
                    (failure, has_shrunk) =
                        (Failure { puzzle, cause, right_answer, ..failure }, true);
                }
                break;
            }
        }
    }
    failure
}

/// The ways to fill a blank: from the solution, or if there is none, with any digit that adds no clash.
fn filled_in(puzzle: &Puzzle, cell: usize, answer: &Answer) -> Vec<Puzzle> {
    let open = puzzle.candidates(cell);
    if open.is_power_of_two() {
        return Vec::new();
    }
    let layout = puzzle.layout();
    let of_peers = layout.peers(cell).iter().map(|&peer| puzzle.candidates(peer.into()));
    let taken = of_peers.filter(|set| set.is_power_of_two()).fold(0, |all, set| all | set);
    let digits = answer.digits().map_or(open & !taken, |solution| 1 << (solution[cell] - 1));
    members(digits).map(|digit| puzzle.with_given(cell, digit as u8 + 1)).collect()
}
