//! Applying a set of rules until none changes anything. A rule runs once all before it have stalled.

use fearless_simd::{Level, dispatch};

use super::alldiff::Alldiff;
use super::cause::Witness;
use super::leftovers::Leftovers;
use super::probe::Probe;
use super::state::{CELLS, Changes, NO_CHANGES, PLACES, State};
use super::sums::Sums;
use super::{Observer, locked, singles, subsets, xy_wing};
use crate::grid::Layout;
use crate::search::deep::DeepRules;
use crate::search::state::{Pruned, fail_if};
use crate::search::user::{self, Reason, UserCode};
use crate::search::{Rule, RuleSet};
use crate::{Stop, simd};

pub struct Propagator {
    rules: RuleSet,
    level: Level,
    /// Each rule beyond singles, with the changes that the rule before it has seen, and it has not.
    later: Vec<(Rule, Changes)>,
    /// If not, those changes are all empty.
    has_unseen: bool,
    alldiff: Alldiff,
    probe: Probe,
    leftovers: Leftovers,
    sums: Sums,
    pub deep: DeepRules,
    pub user: UserCode,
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
            has_unseen: false,
            alldiff: Alldiff::default(),
            probe: Probe::default(),
            leftovers: Leftovers::default(),
            sums: Sums::default(),
            deep: DeepRules::default(),
            user: UserCode::default(),
            grids: Default::default(),
        }
    }

    /// Gets ready for a puzzle.
    pub fn prepare(&mut self, layout: &Layout, stop: &Stop) {
        self.probe.rewind();
        if self.rules.overlaps(RuleSet::DEEP) {
            self.deep.prepare(stop);
        }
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
        state.clear_short_sets();
        if result.is_err() && std::mem::take(&mut self.has_unseen) {
            self.later.iter_mut().for_each(|(_, unseen)| *unseen = NO_CHANGES);
        }
        result
    }

    /// Whether both singles are applied as one. An observer must see each by itself.
    pub fn exhausts_singles(&self, observer: &Option<&mut dyn Observer>) -> bool {
        observer.is_none() && self.rules.includes(RuleSet::SINGLES)
    }

    fn repeat(&mut self, state: &mut State, observer: &mut Option<&mut dyn Observer>) -> Pruned {
        let mut changes = NO_CHANGES;
        'changed: loop {
            if self.exhausts_singles(observer) {
                singles::exhaust(state)?;
            }
            if self.rules.contains(Rule::Naked) && state.has_short_sets(CELLS) {
                self.watch(Reason::Rule(Rule::Naked), state, &changes, observer)?;
            }
            if self.rules.contains(Rule::Hidden) && state.has_short_sets(PLACES) {
                self.watch(Reason::Rule(Rule::Hidden), state, &changes, observer)?;
                continue;
            }
            fail_if(state.wrong_cage.is_some())?;
            dispatch!(self.level, _simd => changes = std::mem::replace(state.changes(), NO_CHANGES));
            for at in 0..self.later.len() {
                let (rule, unseen) = &mut self.later[at];
                let (rule, before) = (*rule, state.removals);
                if at > 0 && self.has_unseen {
                    dispatch!(self.level, _simd => add(&mut changes, &std::mem::replace(unseen, NO_CHANGES)));
                }
                self.watch(Reason::Rule(rule), state, &changes, observer)?;
                if state.removals != before {
                    if let Some((_, unseen)) = self.later.get_mut(at + 1) {
                        dispatch!(self.level, _simd => add(unseen, &changes));
                        self.has_unseen = true;
                    }
                    continue 'changed;
                }
            }
            self.has_unseen = false;
            let before = state.removals;
            for at in 0..self.user.rules.len() {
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
        let Some(observer) = observer else { return self.apply(rule, state, changes, &mut ()) };
        let (removals, placements) = (state.removals, state.placements);
        observer.before_rule(rule, state);
        let result = self.apply(rule, state, changes, observer);
        let removed = state.removals - removals;
        observer.after_rule(
            rule,
            state,
            result.is_err() || removed > 0 || state.placements > placements,
            removed,
        );
        result
    }

    #[inline(never)]
    fn apply_deep(&mut self, rule: Rule, state: &mut State, why: &mut impl Witness) -> Pruned {
        let (layout, [grid, _]) = (state.layout, &mut self.grids);
        state.write_candidates(grid);
        self.deep.find(rule, grid, layout)?;
        for at in 0..self.deep.removals.len() {
            let (cell, digit) = self.deep.removals[at];
            why.note(state, || self.deep.cause(rule, at, grid, layout));
            state.remove_digits(cell, 1 << digit);
        }
        Ok(())
    }

    fn call_user_rule(&mut self, at: usize, state: &mut State) -> Pruned {
        let [before, after] = &mut self.grids;
        state.write_candidates(before);
        after.resize(before.len(), 0);
        user::call(self.user.rules[at].as_mut(), state.layout, before, after)?;
        for cell in (0..before.len()).filter(|&cell| before[cell] != after[cell]) {
            state.keep_digits(cell, after[cell])?;
        }
        Ok(())
    }

    fn apply(
        &mut self,
        reason: Reason,
        state: &mut State,
        changes: &Changes,
        why: &mut impl Witness,
    ) -> Pruned {
        let rule = match reason {
            Reason::Rule(rule) => rule,
            Reason::User(at) => return self.call_user_rule(at.into(), state),
        };
        let level = self.level;
        if RuleSet::FOR_PARTS.contains(rule) && !self.rules.contains(Rule::Naked) {
            singles::forward(state)?;
        }
        macro_rules! subsets {
            ($function:ident, $size:literal) => {
                dispatch!(level, simd => subsets::$function::<_, $size>(simd, state, changes, why))
            };
        }
        match rule {
            Rule::Lcv | Rule::Innies => {}
            Rule::CommonPeers => locked::common_peers(state, changes, why)?,
            Rule::Leftovers => self.leftovers.apply(state, why)?,
            Rule::Bounds | Rule::Combinations | Rule::Permutations | Rule::Required => {
                self.sums.apply(rule, state, changes, why)?
            }
            Rule::Forward => singles::forward(state)?,
            Rule::Naked => singles::naked(state, why)?,
            Rule::Hidden => singles::hidden(state, why)?,
            Rule::Pointing => {
                dispatch!(level, simd => locked::pointing(simd, state, changes, why))?
            }
            Rule::Claiming => {
                dispatch!(level, simd => locked::claiming(simd, state, changes, why))?
            }
            Rule::NakedPair => subsets!(naked, 2),
            Rule::NakedTriple => subsets!(naked, 3),
            Rule::NakedQuad => subsets!(naked, 4),
            Rule::HiddenPair => subsets!(hidden, 2),
            Rule::HiddenTriple => subsets!(hidden, 3),
            Rule::HiddenQuad => subsets!(hidden, 4),
            Rule::XWing => subsets!(fish, 2),
            Rule::Swordfish => subsets!(fish, 3),
            Rule::Jellyfish => subsets!(fish, 4),
            Rule::XyWing => xy_wing::xy_wing(state, why),
            Rule::Alldiff => self.alldiff.apply(state, changes, why)?,
            Rule::Probe => self.probe.apply(state, why),
            _ => self.apply_deep(rule, state, why)?,
        }
        Ok(())
    }
}

#[inline(always)]
fn add(changes: &mut Changes, more: &Changes) {
    changes.iter_mut().zip(more).for_each(|(digits, more)| *digits |= more);
}
