//! Every variant's time on a fixed number of puzzles, for the charts that compare puzzle by puzzle.

use serde::{Deserialize, Serialize};

/// A dataset's sample is its puzzles with the smallest keys, so shards merge to the same one.
pub const SAMPLE_SIZE: usize = 300;

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(into = "SampledAsList")]
pub struct Sampled {
    pub index: u64,
    pub isomorph: u32,
    /// By variant.
    pub times_ns: Vec<u64>,
    /// The variants that were capped, wrong or failed on it.
    pub unfinished: Vec<usize>,
}

/// As a list, it takes no line of its own in `run.json`. Serde reads any struct from a list.
type SampledAsList = (u64, u32, Vec<u64>, Vec<usize>);

/// A cheap scrambling, as it is done for every puzzle.
#[inline]
pub fn sample_key(index: u64, isomorph: u32) -> u64 {
    let mixed = (index ^ u64::from(isomorph) << 40).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    (mixed ^ mixed >> 32).wrapping_mul(0xd134_2543_de82_ef95)
}

impl Sampled {
    /// `None` if the variant did not finish it rightly.
    pub fn time_to_finish(&self, variant: usize) -> Option<u64> {
        (!self.unfinished.contains(&variant)).then(|| self.times_ns[variant].max(1))
    }
}

pub(super) fn merge(ours: &mut Vec<Sampled>, theirs: &[Sampled]) {
    if !theirs.is_empty() {
        ours.extend_from_slice(theirs);
        ours.sort_by_key(|puzzle| sample_key(puzzle.index, puzzle.isomorph));
        ours.truncate(SAMPLE_SIZE);
    }
}

impl From<Sampled> for SampledAsList {
    fn from(puzzle: Sampled) -> Self {
        (puzzle.index, puzzle.isomorph, puzzle.times_ns, puzzle.unfinished)
    }
}
