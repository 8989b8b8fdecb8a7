//! The user's own code: pruning rules, which both searches call when all others have stalled, and a branching.

mod branching;

use std::sync::Arc;

pub use branching::{Branch, UserBranching, fault_in_alternatives};

use super::state::{Pruned, fail_if};
use crate::grid::Layout;

pub trait Prune {
    /// `candidates` has a set for each cell in reading order, with bit `d - 1` for digit `d`. It may
    /// only clear bits. It returns false if the grid has no solution.
    fn prune(&mut self, candidates: &mut [u32], layout: &Layout) -> bool;
}

/// Each search makes an instance of its own.
#[derive(Clone)]
pub enum Maker {
    Rule(Arc<dyn Fn() -> Box<dyn Prune> + Send + Sync>),
    Branching(Arc<dyn Fn() -> Box<dyn Branch> + Send + Sync>),
}

#[derive(Default)]
pub struct UserCode {
    pub rules: Vec<Box<dyn Prune>>,
    pub branching: Option<UserBranching>,
}

impl UserCode {
    pub fn made_by<'a>(makers: impl IntoIterator<Item = &'a Maker>) -> Self {
        let mut code = Self::default();
        for maker in makers {
            match maker {
                Maker::Rule(make) => code.rules.push(make()),
                Maker::Branching(make) => code.branching = Some(UserBranching::new(make())),
            }
        }
        code
    }
}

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
