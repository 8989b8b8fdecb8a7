//! Datasets that are probably not what their user meant to measure.

use serde::{Deserialize, Serialize};
use solver::grid::Puzzle;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Degenerate {
    AllFull,
    AllEmpty,
}

impl Degenerate {
    /// Those that hold for `puzzles` too.
    pub(super) fn narrow(possible: &mut Vec<Self>, puzzles: &[Puzzle]) {
        possible.retain(|degenerate| match degenerate {
            Self::AllFull => puzzles.iter().all(Puzzle::is_full),
            Self::AllEmpty => puzzles.iter().all(|puzzle| puzzle.clues() == 0),
        });
    }

    pub fn warning(self, dataset: &str) -> String {
        match self {
            Self::AllFull => format!(
                "Every puzzle of {dataset} is a full grid, with nothing to solve. These may be its answers."
            ),
            Self::AllEmpty => format!(
                "Every puzzle of {dataset} is an empty grid. Its givens may be in a form that is not read."
            ),
        }
    }
}
