//! Which puzzles a run solves: take, sample, shard and isomorphs, in that order.

use std::collections::BTreeMap;
use std::fmt;
use std::str::FromStr;
use std::sync::OnceLock;

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::{BATCH, Claim, Damage, Reader};
use crate::error::Result;
use crate::grid::Puzzle;
use crate::random::{Purpose, Rng};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Selection {
    pub take: Option<u64>,
    pub sample: Option<u64>,
    pub isomorphs: Option<u32>,
    pub seed: u64,
    pub shard: Option<Shard>,
}

/// Part `part`, from 1, of `of`. The chosen puzzles are dealt out in turn.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Shard {
    pub part: u64,
    pub of: u64,
}

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let numbers = text.split_once('/').and_then(|(i, n)| i.parse().ok().zip(n.parse().ok()));
        match numbers {
            Some((part, of)) if (1..=of).contains(&part) => Ok(Self { part, of }),
            _ => Err("a shard is I/N, with I from 1 to N"),
        }
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}/{}", self.part, self.of)
    }
}

impl Selection {
    /// How many puzzles are solved, of a dataset that has `puzzles`.
    pub fn count(&self, puzzles: u64) -> u64 {
        let chosen = [self.take, self.sample].into_iter().flatten().fold(puzzles, u64::min);
        let dealt = |Shard { part, of }| chosen / of + u64::from(chosen % of >= part);
        self.shard.map_or(chosen, dealt).saturating_mul(self.copies())
    }

    pub fn copies(&self) -> u64 {
        self.isomorphs.map_or(1, u64::from)
    }
}

/// A puzzle's position in its dataset, from 1, and which isomorph it is, 0 being itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Id {
    pub index: u64,
    pub isomorph: u32,
}

/// Up to a batch of the selected puzzles, in order.
#[derive(Default)]
pub struct Chunk {
    /// How many selected puzzles come before these.
    pub first: u64,
    pub ids: Vec<Id>,
    /// By position, ascending. A puzzle's claim goes with its first isomorph.
    pub claims: Vec<(usize, Claim)>,
    /// The puzzles as the dataset has them.
    pub originals: Vec<Puzzle>,
    isomorph_seed: Option<u64>,
    isomorphs: OnceLock<Vec<Puzzle>>,
}

impl Chunk {
    /// The puzzles to solve. Isomorphs are made here, by whichever thread first needs them.
    pub fn puzzles(&self) -> &[Puzzle] {
        let Some(seed) = self.isomorph_seed else { return &self.originals };
        self.isomorphs.get_or_init(|| {
            let rng = |id: &Id| Rng::new(Purpose::Isomorph, seed, [id.index, id.isomorph.into()]);
            let pairs = self.originals.iter().zip(&self.ids);
            pairs.map(|(puzzle, id)| puzzle.isomorph(&mut rng(id))).collect()
        })
    }
}

type Entry = (u64, Puzzle, Claim);

pub struct Selector {
    pub reader: Reader,
    selection: Selection,
    /// Selected puzzles before this one are passed over: a resumed run has them already.
    skip: u64,
    /// The sample so far, by hash and index.
    sample: BTreeMap<(u64, u64), Entry>,
    /// The puzzles of this shard that wait for a chunk, the next one last.
    waiting: Vec<Entry>,
    dealt: u64,
    /// How many selected puzzles, isomorphs included, have been put in chunks or skipped.
    position: u64,
}

impl Selector {
    pub fn new(reader: Reader, selection: Selection, skip: u64) -> Self {
        let (sample, waiting) = Default::default();
        Self { reader, selection, skip, sample, waiting, dealt: 0, position: 0 }
    }

    /// `None` at the end. `reject` hears of each damaged line that is skipped.
    pub fn next_chunk(
        &mut self,
        reject: &mut impl FnMut(Damage) -> Result<()>,
    ) -> Result<Option<Chunk>> {
        let Selection { sample, isomorphs, shard, seed, .. } = self.selection;
        let all_selected = sample.is_none() && isomorphs.is_none() && shard.is_none();
        let first = self.position.max(self.skip);
        let mut chunk = Chunk { first, isomorph_seed: isomorphs.map(|_| seed), ..Chunk::default() };
        loop {
            self.move_waiting_into(&mut chunk);
            if chunk.ids.len() == BATCH || (all_selected && !chunk.ids.is_empty()) {
                return Ok(Some(chunk));
            }
            let before = self.reader.contents().puzzles;
            let Some(batch) = self.reader.next_batch()? else {
                if self.sample.is_empty() {
                    return Ok((!chunk.ids.is_empty()).then_some(chunk));
                }
                let mut sample: Vec<Entry> =
                    std::mem::take(&mut self.sample).into_values().collect();
                sample.sort_by_key(|&(index, ..)| index);
                self.deal(sample.into_iter());
                continue;
            };
            batch.rejected.into_iter().try_for_each(&mut *reject)?;
            let indices = before + 1..before + 1 + batch.puzzles.len() as u64;
            if all_selected && self.position >= self.skip && !indices.is_empty() {
                self.position += batch.puzzles.len() as u64;
                let ids = indices.map(|index| Id { index, isomorph: 0 }).collect();
                return Ok(Some(Chunk {
                    ids,
                    claims: batch.claims,
                    originals: batch.puzzles,
                    ..chunk
                }));
            }
            let mut claims = batch.claims.into_iter().peekable();
            let entries = indices.zip(batch.puzzles).enumerate().map(|(at, (index, puzzle))| {
                let claim = claims.next_if(|&(position, _)| position == at);
                (index, puzzle, claim.unwrap_or_default().1)
            });
            match sample {
                Some(size) => entries.for_each(|entry| self.offer_to_sample(entry, size)),
                None => self.deal(entries),
            }
        }
    }

    /// The sample is the puzzles with the smallest hashes of (seed, index).
    fn offer_to_sample(&mut self, entry: Entry, size: u64) {
        let key = (xxh3_64_with_seed(&entry.0.to_le_bytes(), self.selection.seed), entry.0);
        if self.sample.len() as u64 == size {
            if self.sample.last_key_value().is_none_or(|(&largest, _)| largest < key) {
                return;
            }
            self.sample.pop_last();
        }
        self.sample.insert(key, entry);
    }

    fn deal(&mut self, entries: impl Iterator<Item = Entry>) {
        let Shard { part, of } = self.selection.shard.unwrap_or(Shard { part: 1, of: 1 });
        for entry in entries {
            if self.dealt % of == part - 1 {
                self.waiting.push(entry);
            }
            self.dealt += 1;
        }
        self.waiting.reverse();
    }

    fn move_waiting_into(&mut self, chunk: &mut Chunk) {
        let copies = self.selection.copies();
        while chunk.ids.len() < BATCH
            && let Some(&(index, puzzle, claim)) = self.waiting.last()
        {
            let copy = self.position % copies;
            if self.position >= self.skip {
                if copy == 0 && claim != Claim::default() {
                    chunk.claims.push((chunk.ids.len(), claim));
                }
                let isomorph = self.selection.isomorphs.map_or(0, |_| copy as u32 + 1);
                chunk.ids.push(Id { index, isomorph });
                chunk.originals.push(puzzle);
            }
            self.position += 1;
            if copy + 1 == copies {
                self.waiting.pop();
            }
        }
    }
}
