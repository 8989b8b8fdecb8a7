//! What a solver can do, which decides how it is checked, timed and reported.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Abilities {
    /// If not, it stops at the first solution, and says nothing about uniqueness.
    pub counts_solutions: bool,
    pub gives_grid: bool,
    pub timing: Timing,
}

/// How a variant's time for one puzzle comes about, from the finest to the coarsest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Timing {
    /// A clock around every puzzle.
    Each,
    /// A batch's time, split by how much of the work each puzzle was.
    Shared,
    /// A batch's time, split evenly.
    Batch,
}

impl Default for Abilities {
    fn default() -> Self {
        Self::ALL
    }
}

impl Abilities {
    pub const ALL: Self = Self { counts_solutions: true, gives_grid: true, timing: Timing::Each };

    /// Whether its times say which puzzles were slow.
    pub fn times_each_puzzle(self) -> bool {
        self.timing != Timing::Batch
    }
}
