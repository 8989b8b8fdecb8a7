//! What a solver can do, which decides how it is checked, timed and reported.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "StoredAbilities")]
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

impl Abilities {
    pub const ALL: Self = Self { counts_solutions: true, gives_grid: true, timing: Timing::Each };

    /// Whether its times say which puzzles were slow.
    pub fn times_each_puzzle(self) -> bool {
        self.timing != Timing::Batch
    }
}

impl Timing {
    pub fn name(self) -> &'static str {
        match self {
            Self::Each => "each",
            Self::Shared => "shared",
            Self::Batch => "batch",
        }
    }
}

/// A run may have only `timing`, where `batch` also means a solver that does not count.
#[derive(Deserialize)]
struct StoredAbilities {
    counts_solutions: Option<bool>,
    gives_grid: Option<bool>,
    timing: Timing,
}

impl From<StoredAbilities> for Abilities {
    fn from(StoredAbilities { counts_solutions, gives_grid, timing }: StoredAbilities) -> Self {
        Self {
            counts_solutions: counts_solutions.unwrap_or(timing != Timing::Batch),
            gives_grid: gives_grid.unwrap_or(true),
            timing,
        }
    }
}
