//! Applying a set of rules until none changes anything. A rule runs once all before it have stalled.

use fearless_simd::{Level, dispatch};

use super::alldiff::Alldiff;
use super::leftovers::Leftovers;
use super::probe::Probe;
use super::state::{Changes, NO_CHANGES, PLACED, State};
use super::sums::Sums;
use super::{Observer, locked, singles, subsets, xy_wing};
use crate::grid::Layout;
use crate::search::state::{Pruned, fail_if};
use crate::search::user::{self, Reason, UserRules};
use crate::search::{Rule, RuleSet};
use crate::simd;

pub struct Propagator {
    rules: RuleSet,
    level: Level,
    /// Each rule beyond singles, with the changes that the rule before it has seen, and it has not.
    later: Vec<(Rule, Changes)>,
    alldiff: Alldiff,
    probe: Probe,
    leftovers: Leftovers,
    sums: Sums,
    pub user_rules: UserRules,
    /// Each cell's candidates before the call of a user's rule, and after it.
    grids: [Vec<u32>; 2],
}

impl Propagator {
    pub fn new(rules: RuleSet) -> Self {
        let later =
            (rules.pruning() - RuleSet::SINGLES).iter().map(|rule| (rule, NO_CHANGES)).collect();

        Self {
            rules,
            level: simd::level(),
            later,
            alldiff: Alldiff::default(),
            probe: Probe::default(),
            leftovers: Leftovers::default(),
            sums: Sums::default(),
            user_rules: Vec::new(),
            grids: Default::default(),
        }
    }

    /// Gets ready for a puzzle.
    pub fn prepare(&mut self, layout: &Layout) {
        self.probe.rewind();
        if self.rules.contains(Rule::Leftovers) {
            self.leftovers.prepare(layout);
        }
        if self.rules.overlaps(RuleSet::READING_SUMS) {
            self.sums.prepare(layout, self.rules.contains(Rule::Innies));
        }
    }

    pub fn propagate(
        &mut self,
        state: &mut State,
        observer: &mut Option<&mut dyn Observer>,
    ) -> Pruned {
        let result = self.repeat(state, observer);
        state.short_cells.clear();
        state.short_places.clear();
        if result.is_err() {
            self.later.iter_mut().for_each(|(_, unseen)| *unseen = NO_CHANGES);
        }
        result
    }

    fn repeat(&mut self, state: &mut State, observer: &mut Option<&mut dyn Observer>) -> Pruned {
        'changed: loop {
            let mut changes = NO_CHANGES;
            if self.rules.contains(Rule::Naked) && !state.short_cells.is_empty() {
                self.watch(Reason::Rule(Rule::Naked), state, &changes, observer)?;
            }
            if self.rules.contains(Rule::Hidden) && !state.short_places.is_empty() {
                self.watch(Reason::Rule(Rule::Hidden), state, &changes, observer)?;
                continue;
            }
            fail_if(state.wrong_cage.is_some())?;
            changes = std::mem::replace(&mut state.changes, NO_CHANGES);
            for at in 0..self.later.len() {
                let (rule, unseen) = &mut self.later[at];
                let (rule, before) = (*rule, state.removals);
                add(&mut changes, &std::mem::replace(unseen, NO_CHANGES));
                self.watch(Reason::Rule(rule), state, &changes, observer)?;
                if state.removals != before {
                    if let Some((_, unseen)) = self.later.get_mut(at + 1) {
                        add(unseen, &changes);
                    }
                    continue 'changed;
                }
            }
            let before = state.removals;
            for at in 0..self.user_rules.len() {
                self.watch(Reason::User(at as u8), state, &changes, observer)?;
                if state.removals != before {
                    continue 'changed;
                }
            }
            return fail_if(state.wrong_cage.is_some());
        }
    }

    #[inline(always)]
    fn watch(
        &mut self,
        rule: Reason,
        state: &mut State,
        changes: &Changes,
        observer: &mut Option<&mut dyn Observer>,
    ) -> Pruned {
        let Some(observer) = observer else { return self.apply(rule, state, changes) };
        let (removals, placements) = (state.removals, state.placements);
        observer.before_rule(state);
        let result = self.apply(rule, state, changes);
        let removed = state.removals - removals;
        observer.after_rule(
            rule,
            state,
            result.is_err() || removed > 0 || state.placements > placements,
            removed,
        );
        result
    }

    fn call_user_rule(&mut self, at: usize, state: &mut State) -> Pruned {
        let [before, after] = &mut self.grids;
        before.clear();
        before.extend(state.cells().iter().map(|set| set & !PLACED));
        after.resize(before.len(), 0);
        user::call(self.user_rules[at].as_mut(), state.layout, before, after)?;
        for cell in (0..before.len()).filter(|&cell| before[cell] != after[cell]) {
            state.keep_digits(cell, after[cell])?;
        }
        Ok(())
    }

    fn apply(&mut self, reason: Reason, state: &mut State, changes: &Changes) -> Pruned {
        let rule = match reason {
            Reason::Rule(rule) => rule,
            Reason::User(at) => return self.call_user_rule(at.into(), state),
        };
        let level = self.level;
        if RuleSet::FOR_PARTS.contains(rule) && !self.rules.contains(Rule::Naked) {
            singles::forward(state)?;
        }
        match rule {
            Rule::Lcv | Rule::Innies => {}
            Rule::CommonPeers => locked::common_peers(state, changes)?,
            Rule::Leftovers => self.leftovers.apply(state)?,
            Rule::Bounds | Rule::Combinations | Rule::Permutations | Rule::Required => {
                self.sums.apply(rule, state, changes)?
            }
            Rule::Forward => singles::forward(state)?,
            Rule::Naked => singles::naked(state)?,
            Rule::Hidden => singles::hidden(state)?,
            Rule::Pointing => dispatch!(level, simd => locked::pointing(simd, state, changes))?,
            Rule::Claiming => dispatch!(level, simd => locked::claiming(simd, state, changes))?,
            Rule::NakedPair => {
                dispatch!(level, simd => subsets::naked::<_, 2>(simd, state, changes))
            }
            Rule::NakedTriple => {
                dispatch!(level, simd => subsets::naked::<_, 3>(simd, state, changes))
            }
            Rule::HiddenPair => {
                dispatch!(level, simd => subsets::hidden::<_, 2>(simd, state, changes))
            }
            Rule::HiddenTriple => {
                dispatch!(level, simd => subsets::hidden::<_, 3>(simd, state, changes))
            }
            Rule::XWing => dispatch!(level, simd => subsets::fish::<_, 2>(simd, state, changes)),
            Rule::Swordfish => {
                dispatch!(level, simd => subsets::fish::<_, 3>(simd, state, changes))
            }
            Rule::XyWing => xy_wing::xy_wing(state),
            Rule::Alldiff => self.alldiff.apply(state, changes)?,
            Rule::Probe => self.probe.apply(state),
        }
        Ok(())
    }
}

#[inline(always)]
fn add(changes: &mut Changes, more: &Changes) {
    changes.iter_mut().zip(more).for_each(|(digits, more)| *digits |= more);
}
