//! Cutting a long search in two. Clauses are learnt for one half at a time, so fewer of them are needed.

use super::formula::Literal;
use super::order::Order;
use super::state::State;
use super::trail::Trail;

/// The whole gets this many times as long as a part, as a split holds up the search for a solution that is near.
const PATIENCE_AT_FIRST: u64 = 10;
const CANDIDATES_TRIED: usize = 50;

/// In conflicts. A part that takes longer is split again.
pub struct Patience(pub u64);

impl Default for Patience {
    fn default() -> Self {
        Self(1000)
    }
}

impl Patience {
    pub fn has_run_out(&self, conflicts: u64, part_begun_at: u64) -> bool {
        conflicts >= PATIENCE_AT_FIRST * self.0 && conflicts - part_begun_at >= self.0
    }
}

/// The active candidate that settles most both when it is placed and when it is removed. `None` if the grid is full.
pub fn best_split(state: &mut State, order: &Order) -> Option<Literal> {
    let tried = order.best(CANDIDATES_TRIED, &state.trail);
    let (level, before) = (state.trail.level(), spare_members(&state.trail));
    let mut settled_by = |literal: Literal| {
        state.trail.decide(literal);
        let after = state.propagate().map_or(0, |()| spare_members(&state.trail));
        state.trail.backtrack(level);
        before - after
    };
    tried.into_iter().max_by_key(|&literal| settled_by(literal) * settled_by(!literal))
}

/// Those that the open groups have, beyond the one that each needs.
fn spare_members(trail: &Trail) -> u64 {
    let open = (0..trail.formula.groups).filter_map(|group| trail.possible(group));
    open.map(|members| u64::from(members.count_ones()) - 1).sum()
}
