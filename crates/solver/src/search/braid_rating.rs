//! Denis Berthier's two scales: how long the braids are that a puzzle needs, and how deep the trials.

use super::deep::QUICK_BRAID;
use super::{Branching, Rule, RuleSet, Search};
use crate::grid::Puzzle;
use crate::{Limits, Solver, Stop};

/// A part is `None` if the search for it was stopped.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BraidRating {
    /// The B rating. It is also `None` if no `braid-N` settles the puzzle.
    pub braid: Option<usize>,
    /// 0 if singles settle it, 1 for `trial`, 2 for `double-trial`, and otherwise 3.
    pub trial_depth: Option<usize>,
}

pub struct BraidRater {
    singles: Search,
    /// `locked` is a quick part of `braid-1`. With parts, that is `common-peers`.
    length_one: [Search; 2],
    short_braids: Search,
    all_braids: Search,
    trial: Search,
    double_trial: Search,
}

impl Default for BraidRater {
    fn default() -> Self {
        let search = |rules| Search::new(Branching::First, RuleSet::SINGLES | rules);
        let locked_and = |rule| search(RuleSet::LOCKED | RuleSet::of(&[rule]));
        let short = Rule::ALL.iter().find(|rule| rule.braid_length() == Some(QUICK_BRAID));
        Self {
            singles: search(RuleSet::NONE),
            length_one: [search(RuleSet::LOCKED), locked_and(Rule::CommonPeers)],
            short_braids: locked_and(*short.expect("it is in the table")),
            all_braids: locked_and(Rule::Braid30),
            trial: locked_and(Rule::Trial),
            double_trial: locked_and(Rule::DoubleTrial),
        }
    }
}

impl BraidRater {
    pub fn rate(&mut self, puzzle: &Puzzle, stop: &Stop) -> BraidRating {
        let (braid, depth) = self.with_one_trial(puzzle, stop).unwrap_or_else(|| {
            (None, if settles(&mut self.double_trial, puzzle, stop) { 2 } else { 3 })
        });
        BraidRating { braid, trial_depth: (depth < 3 || !stop.requested()).then_some(depth) }
    }

    /// The first part of `rate`, which is far quicker on the hardest puzzles.
    pub fn braid(&mut self, puzzle: &Puzzle, stop: &Stop) -> Option<usize> {
        self.with_one_trial(puzzle, stop)?.0
    }

    /// The B rating and the depth, if `trial` settles it.
    fn with_one_trial(&mut self, puzzle: &Puzzle, stop: &Stop) -> Option<(Option<usize>, usize)> {
        let rating = |search: &mut Search| {
            settles(search, puzzle, stop).then(|| search.longest_braid(puzzle))
        };
        if settles(&mut self.singles, puzzle, stop) {
            Some((Some(0), 0))
        } else if settles(&mut self.length_one[usize::from(puzzle.has_parts())], puzzle, stop) {
            Some((Some(1), 1))
        } else if let Some(short) = rating(&mut self.short_braids) {
            Some((Some(short), 1))
        } else {
            settles(&mut self.trial, puzzle, stop).then(|| (rating(&mut self.all_braids), 1))
        }
    }
}

/// Whether it solves or refutes the puzzle with no guess.
fn settles(search: &mut Search, puzzle: &Puzzle, stop: &Stop) -> bool {
    !search.solve(puzzle, &Limits::default().with_max_nodes(1).with_stop(stop)).is_capped()
}
