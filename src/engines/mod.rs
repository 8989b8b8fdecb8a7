//! Solvers with designs of their own.
//!
//! `lanes` and `band` walk the same tree: both prune with `prune` until nothing changes, and branch
//! as `choose` says. They differ in what a vector lane holds: a puzzle, or a box of one puzzle.

mod band;
mod choose;
mod dlx;
mod lanes;
mod prune;
#[cfg(test)]
mod tests;

pub use band::Band;
pub use dlx::Dlx;

use crate::grid::Kind;
use crate::solver::{AnySolver, Outcome, Timing};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Engine {
    Dlx,
    Lanes,
    Band,
}

impl Engine {
    pub const ALL: [Self; 3] = [Self::Dlx, Self::Lanes, Self::Band];

    pub fn name(self) -> &'static str {
        match self {
            Self::Dlx => "dlx",
            Self::Lanes => "lanes",
            Self::Band => "band",
        }
    }

    pub fn summary(self) -> &'static str {
        match self {
            Self::Dlx => "Knuth's dancing links, on the tree of exact",
            Self::Lanes => "our engine for many puzzles at once, one in each SIMD lane",
            Self::Band => "our engine for one puzzle at a time, spread across the SIMD lanes",
        }
    }

    /// Raise this whenever a change moves the engine's node or guess counts.
    pub fn revision(self) -> u32 {
        match self {
            Self::Dlx => 1,
            Self::Lanes | Self::Band => 1,
        }
    }

    pub fn takes(self, kind: Kind) -> bool {
        self == Self::Dlx || kind.side() == 9
    }

    pub fn timing(self) -> Timing {
        if self == Self::Lanes { Timing::Shared } else { Timing::Each }
    }

    /// With fewer puzzles at once than this, it is not at its full speed.
    pub fn full_load(self) -> usize {
        if self == Self::Lanes { 1024 } else { 1 }
    }

    pub fn solver(self) -> Box<dyn AnySolver> {
        match self {
            Self::Dlx => Box::new(Dlx::new()),
            Self::Lanes => lanes::at_level(crate::simd::level()),
            Self::Band => Box::new(Band::new(crate::simd::level())),
        }
    }
}

fn only_nine_by_nine() -> Outcome {
    Outcome::failed("it takes only 9x9 puzzles")
}
