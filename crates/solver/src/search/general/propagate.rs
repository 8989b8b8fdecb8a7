//! Applying a set of rules until none changes anything. A rule runs once all before it have stalled.

use fearless_simd::{Level, dispatch};

use super::alldiff::Alldiff;
use super::probe::Probe;
use super::state::{Changes, NO_CHANGES, State};
use super::{Observer, locked, singles, subsets, xy_wing};
use crate::grid::Layout;
use crate::search::state::Pruned;
use crate::search::{Rule, RuleSet};
use crate::simd;

pub struct Propagator {
    rules: RuleSet,
    level: Level,
    /// Each rule beyond singles, with the changes that the rule before it has seen, and it has not.
    later: Vec<(Rule, Changes)>,
    alldiff: Alldiff,
    pub probe: Probe,
}

impl Propagator {
    pub fn new(rules: RuleSet, layout: &Layout) -> Self {
        let later = (rules - RuleSet::SINGLES).iter().map(|rule| (rule, NO_CHANGES)).collect();
        let (alldiff, probe) = (Alldiff::new(layout), Probe::default());
        Self { rules, level: simd::level(), later, alldiff, probe }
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
                self.watch(Rule::Naked, state, &changes, observer)?;
            }
            if self.rules.contains(Rule::Hidden) && !state.short_places.is_empty() {
                self.watch(Rule::Hidden, state, &changes, observer)?;
                continue;
            }
            changes = std::mem::replace(&mut state.changes, NO_CHANGES);
            for at in 0..self.later.len() {
                let (rule, unseen) = &mut self.later[at];
                let (rule, before) = (*rule, state.removals);
                add(&mut changes, &std::mem::replace(unseen, NO_CHANGES));
                self.watch(rule, state, &changes, observer)?;
                if state.removals != before {
                    self.later
                        .get_mut(at + 1)
                        .into_iter()
                        .for_each(|next| add(&mut next.1, &changes));
                    continue 'changed;
                }
            }
            return Ok(());
        }
    }

    #[inline(always)]
    fn watch(
        &mut self,
        rule: Rule,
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

    fn apply(&mut self, rule: Rule, state: &mut State, changes: &Changes) -> Pruned {
        let level = self.level;
        match rule {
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
