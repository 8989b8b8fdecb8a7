//! Solvers with designs of their own.
//!
//! `lanes` and `band` walk the same tree: both prune with `prune` until nothing changes, and branch
//! as `choose` says. They differ in what a vector lane holds: a puzzle, or a box of one puzzle.
//! `auto` says which engine gets which puzzle.

mod auto;
mod band;
mod choose;
mod dlx;
pub mod lanes;
mod learn;
mod parts;
mod prune;
mod weighted;

pub use auto::{Auto, ModelFirst};
pub use band::Band;
pub use choose::NODES_BEFORE_HAND_OVER;
pub use dlx::Dlx;
pub use learn::Learn;
pub use parts::WithParts;
pub use weighted::Weighted;

use crate::Solver;
use crate::grid::{Kind, Part};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Engine {
    Dlx,
    Lanes,
    Band,
    Learn,
    Auto,
}

impl Engine {
    pub const ALL: [Self; 5] = [Self::Dlx, Self::Lanes, Self::Band, Self::Learn, Self::Auto];

    pub fn name(self) -> &'static str {
        match self {
            Self::Dlx => "dlx",
            Self::Lanes => "lanes",
            Self::Band => "band",
            Self::Learn => "learn",
            Self::Auto => "auto",
        }
    }

    pub fn summary(self) -> &'static str {
        match self {
            Self::Dlx => "Knuth's dancing links, on the tree of exact",
            Self::Lanes => "our engine for many puzzles at once, one in each SIMD lane",
            Self::Band => "our engine for one puzzle at a time, spread across the SIMD lanes",
            Self::Learn => {
                "our engine that learns a clause from each dead end, as a SAT solver does"
            }
            Self::Auto => {
                "our fastest engine for the kind of puzzle; on classic 9x9, that is lanes"
            }
        }
    }

    /// Raise this whenever a change moves the engine's node or guess counts.
    pub fn revision(self) -> u32 {
        match self {
            Self::Dlx => 1,
            Self::Lanes | Self::Band | Self::Learn | Self::Auto => 2,
        }
    }

    /// Whether two revisions give the same counts to puzzles of this kind that took one of them at most
    /// `most_nodes`. Those of `lanes` and `band`, and most of those of `auto`, differ only after a hand-over.
    pub fn counts_alike(self, revisions: [u32; 2], kind: Kind, most_nodes: u64) -> bool {
        let unchanged_nodes = match self {
            Self::Lanes | Self::Band => NODES_BEFORE_HAND_OVER,
            Self::Auto => auto::nodes_as_in_revision_one(kind),
            Self::Dlx | Self::Learn => 0,
        };
        revisions[0] == revisions[1]
            || (most_nodes <= unchanged_nodes && matches!(revisions, [1, 2] | [2, 1]))
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|engine| engine.name() == name)
    }

    pub fn takes(self, kind: Kind) -> bool {
        use Part::{Cages, Diagonal, Disjoint, Regions, Units, Windows};
        let parts: &[Part] = match self {
            Self::Lanes | Self::Band => return kind.fits_board(),
            Self::Dlx => &[Regions, Diagonal, Windows, Disjoint, Units],
            Self::Learn | Self::Auto => &[Regions, Diagonal, Windows, Disjoint, Units, Cages],
        };
        kind.parts().iter().all(|part| parts.contains(&part))
    }

    /// Whether it works on many puzzles of this kind at once.
    pub fn shares_work(self, kind: Kind) -> bool {
        self == Self::Lanes || (self == Self::Auto && kind.fits_board())
    }

    pub fn solver(self) -> Box<dyn Solver> {
        match self {
            Self::Dlx => Box::<Dlx>::default(),
            Self::Auto => Box::<Auto>::default(),
            Self::Learn => Box::<Learn>::default(),
            Self::Lanes => lanes::at_level(crate::simd::level()),
            Self::Band => Box::new(Band::new(crate::simd::level())),
        }
    }
}
