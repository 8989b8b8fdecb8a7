//! A pruning rule of the user's own. Both searches call it when all other rules have stalled.

use super::state::{Pruned, fail_if};
use crate::grid::Layout;

pub trait Prune {
    /// `candidates` has a set for each cell in reading order, with bit `d - 1` for digit `d`. It may
    /// only clear bits. It returns false if the grid has no solution.
    fn prune(&mut self, candidates: &mut [u32], layout: &Layout) -> bool;
}

pub type UserRules = Vec<Box<dyn Prune>>;

/// One of our rules, or the position of one of the user's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reason {
    Rule(super::Rule),
    User(u8),
}

/// Leaves in `after` what the rule leaves of `before`. A bit that it sets is ignored.
#[inline(always)]
pub(super) fn call(
    rule: &mut dyn Prune,
    layout: &Layout,
    before: &[u32],
    after: &mut [u32],
) -> Pruned {
    after.copy_from_slice(before);
    fail_if(!rule.prune(after, layout))?;
    after.iter_mut().zip(before).for_each(|(left, had)| *left &= had);
    Ok(())
}
