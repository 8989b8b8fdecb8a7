//! Applying a set of rules until none changes anything. The order affects time, never the result.

use fearless_simd::prelude::*;

use super::{Rule, RuleSet, locked, singles};
use crate::board::Board;
use crate::search::state::Pruned;
use crate::simd::{fold, out_of_line, unroll};

/// The four basic rules take turns with no test between them, since a pass costs about as much as
/// a mispredicted branch. An advanced rule runs only when everything before it has stalled.
#[inline(always)]
pub fn propagate<S: Simd, O: RuleCounter>(
    rules: RuleSet,
    board: &mut Board<S>,
    counter: &mut O,
) -> Pruned {
    if rules.is_empty() {
        return Ok(());
    }
    'changed: loop {
        let before = *board;
        macro_rules! apply_inline {
            ($($rule:ident => $function:path),*) => {$(
                if rules.contains(Rule::$rule) {
                    if O::IS_COUNTING { counter.apply(Rule::$rule, board)? } else { $function(board)? }
                }
            )*};
        }
        apply_inline!(
            Naked => singles::naked,
            Hidden => singles::hidden,
            Pointing => locked::pointing,
            Claiming => locked::claiming
        );
        if board.differs_from(&before) {
            continue;
        }
        apply_inline!(Forward => singles::forward);
        for rule in rules.advanced().iter() {
            // A copy goes out of line, so that the board itself can stay in registers.
            let mut pruned = *board;
            counter.apply(rule, &mut pruned)?;
            if pruned.differs_from(board) {
                *board = pruned;
                continue 'changed;
            }
        }
        return Ok(());
    }
}

/// Sees each application of a rule.
pub trait RuleCounter {
    const IS_COUNTING: bool;

    fn apply<S: Simd>(&mut self, rule: Rule, board: &mut Board<S>) -> Pruned;

    /// For a rule that does not work on the board itself.
    #[inline(always)]
    fn applied(&mut self, _: Rule, _removed: usize) {}

    #[inline(always)]
    fn dead_end(&mut self) {}
}

/// The timed search, which pays for no counting.
pub struct Uncounted;

impl RuleCounter for Uncounted {
    const IS_COUNTING: bool = false;

    #[inline(always)]
    fn apply<S: Simd>(&mut self, rule: Rule, board: &mut Board<S>) -> Pruned {
        rule.apply(board)
    }
}

pub struct RuleCounts {
    by_rule: [RuleWork; Rule::ALL.len()],
    pub dead_ends: u64,
}

#[derive(Clone, Copy, Default)]
pub struct RuleWork {
    pub runs: u64,
    /// The runs that changed the state, or found it dead.
    pub changes: u64,
    /// In candidates.
    pub removed: u64,
}

impl Default for RuleCounts {
    fn default() -> Self {
        Self { by_rule: [RuleWork::default(); Rule::ALL.len()], dead_ends: 0 }
    }
}

impl RuleCounts {
    pub fn of(&self, rule: Rule) -> RuleWork {
        self.by_rule[rule as usize]
    }

    pub fn add(&mut self, rule: Rule, has_changed: bool, candidates: u64) {
        let work = &mut self.by_rule[rule as usize];
        work.runs += 1;
        work.changes += u64::from(has_changed);
        work.removed += candidates;
    }
}

impl RuleCounter for RuleCounts {
    const IS_COUNTING: bool = true;

    fn applied(&mut self, rule: Rule, removed: usize) {
        self.add(rule, removed > 0, removed as u64);
    }

    fn dead_end(&mut self) {
        self.dead_ends += 1;
    }

    fn apply<S: Simd>(&mut self, rule: Rule, board: &mut Board<S>) -> Pruned {
        let before = *board;
        let result = rule.apply(board);
        out_of_line!(board.simd(), {
            let (had, has) = (before.candidates(), board.candidates());
            let lost = fold!(+, 9 of unroll!([k in 9] => (had[k] ^ has[k]).count_ones()));
            self.add(
                rule,
                result.is_err() || board.differs_from(&before),
                lost.reduce_sum().into(),
            );
        });
        result
    }
}
