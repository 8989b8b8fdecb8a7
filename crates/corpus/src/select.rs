//! Which puzzles a run solves: take, sample, shard and isomorphs, in that order.

use std::collections::BTreeMap;
use std::fmt;
use std::str::FromStr;
use std::sync::OnceLock;

use serde::{Deserialize, Serialize};
use solver::grid::{Puzzle, Symbols};
use solver::random::{Purpose, Rng};

use super::file_reader::Parsed;
use super::sample::{self, Key};
use super::{BATCH, Damage, Metadata, Reader};
use crate::error::Result;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Selection {
    pub take: Option<u64>,
    pub sample: Option<u64>,
    pub isomorphs: Option<u32>,
    pub seed: u64,
    pub shard: Option<Shard>,
    /// The sample lacks the puzzles that a sample of this size has, as `tune` has used those.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub tuned_on: u64,
}

fn is_zero(count: &u64) -> bool {
    *count == 0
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
        let chosen = [self.take, self.sample]
            .into_iter()
            .flatten()
            .fold(puzzles, u64::min)
            .saturating_sub(self.tuned_on);
        let dealt = |Shard { part, of }| chosen / of + u64::from(chosen % of >= part);
        self.shard.map_or(chosen, dealt).saturating_mul(self.copies())
    }

    /// Such a sample is not kept in memory, if the dataset can be counted first.
    pub fn has_large_sample(&self) -> bool {
        self.sample.is_some_and(|size| size > 20_000) && self.tuned_on == 0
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

impl Id {
    pub fn applied_to(self, puzzle: &Puzzle, seed: u64) -> Puzzle {
        match self.isomorph {
            0 => puzzle.clone(),
            number => {
                puzzle.isomorph(&mut Rng::new(Purpose::Isomorph, seed, [self.index, number.into()]))
            }
        }
    }
}

/// Some of the selected puzzles, in order.
#[derive(Default)]
pub struct Batch {
    /// How many selected puzzles come before these.
    pub first: u64,
    pub ids: Vec<Id>,
    /// By position, ascending.
    pub metadata: Vec<(usize, Metadata)>,
    /// The puzzles as the dataset has them.
    pub originals: Vec<Puzzle>,
    /// The symbols that the dataset is written in.
    pub symbols: Symbols,
    isomorph_seed: Option<u64>,
    isomorphs: OnceLock<Vec<Puzzle>>,
}

impl Batch {
    /// The puzzles to solve. Isomorphs are made here, by whichever thread first needs them.
    pub fn puzzles(&self) -> &[Puzzle] {
        let Some(seed) = self.isomorph_seed else { return &self.originals };
        self.isomorphs.get_or_init(|| {
            let pairs = self.originals.iter().zip(&self.ids);
            pairs.map(|(puzzle, id)| id.applied_to(puzzle, seed)).collect()
        })
    }
}

/// With its index. Most puzzles have no metadata.
type Entry = (u64, Puzzle, Option<Box<Metadata>>);

pub struct Selector {
    pub reader: Reader,
    selection: Selection,
    /// Selected puzzles before this one are passed over: a resumed run has them already.
    skip: u64,
    /// The sample so far, unless its largest key is known beforehand.
    sample: BTreeMap<Key, Entry>,
    largest_key: Option<Key>,
    /// The puzzles of this shard that wait for a batch, the next one last.
    waiting: Vec<Entry>,
    /// The batch being filled.
    batch: Batch,
    batch_length: usize,
    dealt: u64,
    /// How many selected puzzles, isomorphs included, have been put in batches or skipped.
    position: u64,
}

impl Selector {
    /// `total` is how many puzzles the reader will give, if that is known.
    pub fn new(
        reader: Reader,
        selection: Selection,
        total: Option<u64>,
        skip: u64,
        batch_length: usize,
    ) -> Self {
        let large = selection.sample.filter(|_| selection.has_large_sample()).zip(total);
        let largest_key =
            large.map(|(size, total)| sample::largest_key(size, total, selection.seed));
        Self {
            reader,
            selection,
            skip,
            sample: BTreeMap::new(),
            largest_key,
            waiting: Vec::new(),
            batch: Batch::default(),
            batch_length,
            dealt: 0,
            position: 0,
        }
    }

    /// Reads a little more. It gives any batch that is then ready, and any damaged lines that were
    /// skipped. `None` at the end.
    pub fn step(&mut self) -> Result<Option<(Option<Batch>, Vec<Damage>)>> {
        let Selection { sample, isomorphs, shard, seed, .. } = self.selection;
        let is_as_read = sample.is_none()
            && isomorphs.is_none()
            && shard.is_none()
            && self.batch_length == BATCH;
        self.fill_batch();
        if self.batch.ids.len() == self.batch_length || (is_as_read && !self.batch.ids.is_empty()) {
            return Ok(Some((self.take_batch(), Vec::new())));
        }
        let before = self.reader.contents().puzzles;
        let Some(Parsed { puzzles, metadata, rejected }) = self.reader.next_batch()? else {
            if self.sample.is_empty() {
                return Ok(self.take_batch().map(|batch| (Some(batch), Vec::new())));
            }
            let mut sample: Vec<Entry> = std::mem::take(&mut self.sample)
                .into_values()
                .skip(self.selection.tuned_on as usize)
                .collect();
            sample.sort_by_key(|&(index, ..)| index);
            self.deal(sample.into_iter());
            return Ok(Some((None, Vec::new())));
        };
        let indices = before + 1..before + 1 + puzzles.len() as u64;
        if is_as_read && self.position >= self.skip {
            self.position += puzzles.len() as u64;
            let ids = indices.map(|index| Id { index, isomorph: 0 }).collect();
            self.batch = Batch { ids, metadata, originals: puzzles, ..Batch::default() };
            return Ok(Some((self.take_batch(), rejected)));
        }
        let mut metadata = metadata.into_iter().peekable();
        let entries = indices.zip(puzzles).enumerate().map(|(at, (index, puzzle))| {
            let stated = metadata.next_if(|&(position, _)| position == at);
            (index, puzzle, stated.map(|(_, stated)| Box::new(stated)))
        });
        match (sample, self.largest_key) {
            (_, Some(largest)) => {
                self.deal(entries.filter(|entry| sample::key(entry.0, seed) <= largest))
            }
            (Some(size), None) => entries.for_each(|entry| self.offer_to_sample(entry, size)),
            (None, None) => self.deal(entries),
        }
        Ok(Some((None, rejected)))
    }

    fn take_batch(&mut self) -> Option<Batch> {
        let batch = Some(std::mem::take(&mut self.batch)).filter(|batch| !batch.ids.is_empty())?;
        let isomorph_seed = self.selection.isomorphs.map(|_| self.selection.seed);
        let (first, symbols) = (self.position - batch.ids.len() as u64, self.reader.symbols);
        Some(Batch { first, symbols, isomorph_seed, ..batch })
    }

    fn offer_to_sample(&mut self, entry: Entry, size: u64) {
        let key = sample::key(entry.0, self.selection.seed);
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

    fn fill_batch(&mut self) {
        let (batch, copies) = (&mut self.batch, self.selection.copies());
        while batch.ids.len() < self.batch_length
            && let Some(&(index, ref puzzle, ref stated)) = self.waiting.last()
        {
            let copy = self.position % copies;
            if self.position >= self.skip {
                batch
                    .metadata
                    .extend(stated.as_deref().map(|stated| (batch.ids.len(), stated.clone())));
                let isomorph = self.selection.isomorphs.map_or(0, |_| copy as u32 + 1);
                batch.ids.push(Id { index, isomorph });
                batch.originals.push(puzzle.clone());
            }
            self.position += 1;
            if copy + 1 == copies {
                self.waiting.pop();
            }
        }
    }
}
