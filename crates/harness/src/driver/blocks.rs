//! Cutting a dataset into blocks, the independent samples behind every interval for a time.
//!
//! Noise is shared within a turn, so no turn crosses from one block to the next. The isomorphs of a
//! puzzle are one sample, so they stay in one block.

use std::ops::Range;

use corpus::{BATCH, Selection};
use results::record::BINS;

use super::Job;

/// A dataset has about this many, unless that would make them shorter or longer than the limits.
pub const BLOCKS: u64 = 12;
/// Where each block starts a program anew. An interval needs five.
pub const FEW_BLOCKS: u64 = 6;
const SHORTEST: u64 = 8;
const LONGEST: u64 = BATCH as u64;

/// The part of a block that lies in one job.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Block {
    /// Positions in the job.
    pub range: Range<usize>,
    /// Which of the stored totals it adds to.
    pub bin: usize,
}

pub fn blocks_of(job: &Job, selection: &Selection, count: u64) -> Vec<Block> {
    let copies = selection.copies();
    let originals = (job.expected / copies).div_ceil(count).clamp(SHORTEST, LONGEST);
    let length = originals * copies;
    // Shards use different bins, and so do the ever longer blocks of a pipe.
    let offset = originals + selection.shard.map_or(0, |shard| shard.part % BINS as u64 * BLOCKS);
    let (mut blocks, mut start) = (Vec::new(), 0);
    while start < job.range.len() {
        let position = job.first() + start as u64;
        let left = (job.range.len() - start).min((length - position % length) as usize);
        let bin = (position / length + offset) as usize % BINS;
        blocks.push(Block { range: start..start + left, bin });
        start += left;
    }
    blocks
}
