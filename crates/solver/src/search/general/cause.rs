//! How the rules tell their causes to a traced search.

use super::state::{PLACED, State};
use crate::grid::members;
pub use crate::search::cause::{Cause, Claim};

/// A rule tells it the cause before each attempt to prune.
pub trait Witness {
    fn note(&mut self, state: &State, cause: impl FnOnce() -> Cause);
}

/// The timed search has this one, so its rules are compiled without their causes.
impl Witness for () {
    #[inline(always)]
    fn note(&mut self, _: &State, _: impl FnOnce() -> Cause) {}
}

impl Claim {
    /// About some places of the first of the units.
    pub(super) fn at(self, state: &State, places: u32, units: &[usize], digits: u32) -> Cause {
        let cells = members(places).map(|place| state.layout.cell_at(units[0], place));
        self.about(cells, units.iter().copied(), digits)
    }
}

/// Why a state is a dead end. `latest` is the cause that the last rule was working on.
pub fn failure_in(state: &State, latest: Option<Cause>) -> Cause {
    let empty = state.cells().iter().position(|&set| set & !PLACED == 0);
    let latest = latest.and_then(|cause| match cause.claim {
        Claim::Sum(total) => Some(Claim::WrongSum(total).about(cause.cells, [], 0)),
        Claim::NoMatching => Some(cause),
        _ => None,
    });
    // A placed cell loses its digit to a sum that cannot be made, which says more.
    let no_candidates = empty
        .filter(|&cell| state.set(cell) != PLACED || latest.is_none())
        .map(|cell| Claim::NoCandidates.about([cell], [], 0));
    let wrong_sum =
        state.wrong_cage.map(|cage| Claim::WrongSum(cage.sum.into()).about(cage.cells(), [], 0));
    let no_place = |unit| {
        let digit =
            members(state.layout.full_set()).find(|&digit| state.places_of(unit, digit) == 0)?;
        Some(Claim::NoPlace.about([], [unit], 1 << digit))
    };
    no_candidates
        .or(wrong_sum)
        .or_else(|| empty.and(latest.clone()))
        .or_else(|| (0..state.layout.unit_count()).find_map(no_place))
        .or(latest)
        .unwrap_or(Claim::Refuted.about([], [], 0))
}
