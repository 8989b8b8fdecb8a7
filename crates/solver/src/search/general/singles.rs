//! The two rules that place digits. They are one rule, on the two sides of the state.

use super::state::{PLACED, State};
use crate::search::state::{Pruned, fail_if};

pub fn naked(state: &mut State) -> Pruned {
    while let Some(cell) = state.short_cells.pop() {
        place_only_member(state, cell)?;
    }
    Ok(())
}

pub fn hidden(state: &mut State) -> Pruned {
    while let Some(places) = state.short_places.pop() {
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
    while !(state.short_cells.is_empty() && state.short_places.is_empty()) {
        naked(state)?;
        hidden(state)?;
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
