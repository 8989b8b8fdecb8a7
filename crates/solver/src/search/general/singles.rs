//! The two rules that place digits. They are one rule, on the two sides of the state.

use fearless_simd::dispatch;

use super::cause::{Claim, Witness};
use super::state::{CELLS, PLACED, PLACES, State};
use crate::search::state::{Pruned, fail_if};
use crate::simd;

pub fn naked(state: &mut State, why: &mut impl Witness) -> Pruned {
    while let Some(cell) = state.pop_short_set(CELLS) {
        why.note(state, || Claim::OnlyCandidate.about([], [], 0));
        place_only_member(state, cell)?;
    }
    Ok(())
}

pub fn hidden(state: &mut State, why: &mut impl Witness) -> Pruned {
    while let Some(places) = state.pop_short_set(PLACES) {
        why.note(state, || {
            let (unit, digit) = state.unit_and_digit(places);
            Claim::OnlyPlaces.at(state, state.places_of(unit, digit), &[unit], 1 << digit)
        });
        place_only_member(state, places)?;
    }
    Ok(())
}

/// Forward checking: the failure of `naked`, without its placing.
pub fn forward(state: &State) -> Pruned {
    fail_if(state.cells().iter().fold(false, |any, &set| any | (set == 0)))
}

/// Both rules, until they stall.
pub fn exhaust(state: &mut State) -> Pruned {
    if !state.layout.has_more {
        return dispatch!(simd::level(), _simd => state.exhaust_singles());
    }
    while state.has_short_sets(CELLS) || state.has_short_sets(PLACES) {
        naked(state, &mut ())?;
        hidden(state, &mut ())?;
    }
    fail_if(state.wrong_cage.is_some())
}

#[inline(always)]
fn place_only_member(state: &mut State, at: usize) -> Pruned {
    let set = state.set(at);
    fail_if(set == 0)?;
    if set & PLACED == 0 {
        let (cell, digit) = state.candidate(at, set.trailing_zeros() as usize);
        state.place(cell, digit);
    }
    Ok(())
}
