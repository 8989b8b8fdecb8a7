//! Cutting a dataset into blocks, the independent samples behind every interval for a time.
//!
//! Noise is shared within a turn, so no turn has puzzles of two blocks. A puzzle's block follows from
//! the puzzle itself, so the order of the file makes no difference, and its isomorphs stay together.

use corpus::Selection;
use xxhash_rust::xxh3::xxh3_64;

use crate::flow::Job;

/// A dataset has this many, unless they would be shorter than `SHORTEST` on average.
const BLOCKS: u64 = results::record::BLOCKS as u64;
const SHORTEST: u64 = 8;
/// A larger dataset is dealt to the blocks in stripes, which keeps turns long. Each block then has ten
/// or more stripes, from all over the file.
const LARGE: u64 = 1 << 18;
const STRIPE: u64 = 2048;

/// The block of each puzzle.
pub fn blocks_of(job: &Job, selection: &Selection) -> Vec<usize> {
    let (copies, first) = (selection.copies(), job.first());
    let originals = job.expected / copies;
    if originals > LARGE {
        let stripe = STRIPE.next_multiple_of(copies);
        let mut blocks = Vec::with_capacity(job.range.len());
        while blocks.len() < job.range.len() {
            let number = (first + blocks.len() as u64) / stripe;
            let end = ((number + 1) * stripe - first) as usize;
            blocks.resize(end.min(job.range.len()), (number % BLOCKS) as usize);
        }
        return blocks;
    }
    let count = originals.div_ceil(SHORTEST).clamp(1, BLOCKS);
    let hashes = job.batch.originals[job.range.clone()].iter().map(|puzzle| {
        // Killers differ only in their cages.
        let parts = puzzle.has_parts().then(|| xxh3_64(puzzle.parts().to_string().as_bytes()));
        xxh3_64(puzzle.values()) ^ parts.unwrap_or(0)
    });
    hashes.map(|hash| (hash % count) as usize).collect()
}
