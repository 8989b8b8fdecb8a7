//! The rules that look far ahead: templates, chains, braids and trials.
//!
//! Each costs far more than a copy of the candidates. So it has one form, which reads a plain grid on
//! which singles have stalled, and both searches call that.

mod braid;
mod chains;
mod copies;
mod forcing;
mod lanes;
mod templates;
mod trial;

use super::state::{Pruned, fail_if};
use super::{Cause, Claim, Rule};
use crate::Stop;
use crate::grid::Layout;
use braid::Braids;
use chains::Chains;
use copies::Copies;
use templates::Templates;
use trial::DoubleTrial;

/// A search for braids up to this length costs little more than one for shorter ones.
pub const QUICK_BRAID: usize = 4;

#[derive(Default)]
pub struct DeepRules {
    /// What the latest rule removes: cells, each with a digit from 0.
    pub removals: Vec<(usize, usize)>,
    /// Since `prepare`, the greatest length below which there was no braid.
    pub longest_braid: usize,
    /// Whether a rule was cut off. The search must then end.
    pub was_stopped: bool,
    stop: Stop,
    copies: Copies,
    /// The removals, as positions in `copies`.
    refuted: Vec<usize>,
    chains: Chains,
    braids: Braids,
    double_trial: DoubleTrial,
    templates: Templates,
}

impl DeepRules {
    /// Gets ready for a puzzle, so that what the rules do does not depend on the puzzles before it.
    pub fn prepare(&mut self, stop: &Stop) {
        (self.stop, self.was_stopped, self.longest_braid) = (stop.clone(), false, 0);
        self.double_trial.start = 0;
        self.templates.forget();
    }

    /// Finds some of what a rule removes, if it removes anything. It fails only if it was stopped.
    pub fn find(&mut self, rule: Rule, grid: &[u32], layout: &Layout) -> Pruned {
        let Self { removals, copies, refuted, stop, .. } = self;
        removals.clear();
        refuted.clear();
        if grid.iter().all(|digits| digits.is_power_of_two()) {
            return Ok(());
        } else if rule == Rule::Templates {
            self.templates.find(grid, layout, removals);
            return Ok(());
        }
        copies.load(grid, layout, if rule == Rule::Chains { 2 } else { layout.side });
        if let Some(longest) = rule.braid_length() {
            for length in self.longest_braid.clamp(2, longest.min(QUICK_BRAID))..=longest {
                self.braids.search(copies, length, stop);
                refuted.extend(self.braids.found.iter().map(|braid| braid[0]));
                if !refuted.is_empty() {
                    self.longest_braid = self.longest_braid.max(length);
                    break;
                }
            }
        } else if rule == Rule::Chains {
            self.chains.refute(copies, refuted);
        } else {
            trial::refute(copies, grid, &layout.cages, refuted);
            if rule == Rule::DoubleTrial && refuted.is_empty() {
                removals.extend(self.double_trial.refute_one(copies, grid, layout, stop));
            }
        }
        removals.extend(refuted.iter().map(|&at| copies.candidates[at].cell_and_digit()));
        self.was_stopped = stop.requested();
        fail_if(self.was_stopped)
    }

    /// Of one of the latest removals.
    pub fn cause(&mut self, rule: Rule, removal: usize, grid: &[u32], layout: &Layout) -> Cause {
        let assumed = match self.refuted.get(removal) {
            Some(_) if rule.braid_length().is_some() => &self.braids.found[removal][..],
            Some(candidate) => std::slice::from_ref(candidate),
            None if rule == Rule::DoubleTrial => return Claim::DoubleTrial.about([], [], 0),
            None => return Claim::NoTemplate.about([], [], 1 << self.removals[removal].1),
        };
        forcing::cause(&mut self.copies, assumed, grid, layout)
    }
}
