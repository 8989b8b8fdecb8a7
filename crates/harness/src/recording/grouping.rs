//! Which group of `--by` a puzzle is in.

use std::cell::LazyCell;
use std::time::Duration;

use corpus::{BATCH, Metadata, ReadOptions, Reader, Source};
use messages::error::{Result, bail};
use messages::words::{excerpt, listed, some_of};
use results::record::{Breakdown, ByBlock, Group, Settings, Sum, Totals};
use solver::grid::Puzzle;
use solver::search::{BraidRater, Grader};
use solver::{Limits, Stop};

use super::Plan;
use crate::flow::{Job, read_options};
use crate::timing::{Outcome, until_timeout};

pub struct Grouping<'a> {
    by: &'a str,
    grader: LazyCell<Grader>,
    braid_rater: LazyCell<BraidRater>,
    timeout: Duration,
    limits: Limits,
}

impl<'a> Grouping<'a> {
    pub fn of(settings: &'a Settings, stop: &Stop) -> Option<Self> {
        Some(Self {
            by: settings.by.as_deref()?,
            grader: LazyCell::new(Grader::default),
            braid_rater: LazyCell::new(BraidRater::default),
            timeout: settings.timeout(),
            limits: Limits::default().with_stop(stop),
        })
    }

    /// Looks at the first puzzles of each file, so that a wrong column is refused before the run.
    pub fn check(plan: &'a Plan, stop: &Stop) -> Result<()> {
        let Some(mut grouping) =
            Self::of(&plan.settings, stop).filter(|_| plan.settings.is_by_column())
        else {
            return Ok(());
        };
        let options = read_options(&plan.settings, stop);
        let take = options.take.or(Some(BATCH as u64));
        for source in plan.sources.iter().filter(|source| !source.is_pipe()) {
            let batch = Reader::open(source, &ReadOptions { take, ..options.clone() })?
                .next_batch()?
                .unwrap_or_default();
            for (puzzle, (_, metadata)) in batch.puzzles.iter().zip(&batch.metadata) {
                grouping.value(puzzle, Some(metadata), source)?;
            }
        }
        Ok(())
    }

    /// `outcomes` is by variant.
    pub fn split(
        &mut self,
        job: &Job,
        blocks: &[usize],
        outcomes: &[&[Outcome]],
        source: &Source,
    ) -> Result<Breakdown> {
        let (mut breakdown, mut metadata) = (Breakdown::default(), job.metadata());
        for (at, puzzle) in job.puzzles().iter().enumerate() {
            let totals = outcomes.iter().map(|all| Totals {
                capped: all[at].was_cut_short().into(),
                nodes: Sum::of_one(all[at].nodes),
                guesses: Sum::of_one(all[at].guesses),
                time_ns: Sum::of_one(all[at].time_ns),
                count_by_block: ByBlock::of_one(blocks[at], all[at].nodes.or(all[at].guesses)),
                time_by_block: ByBlock::of_one(blocks[at], all[at].time_ns),
            });
            let puzzles_by_block = ByBlock::of_one(blocks[at], Some(1));
            let group = Group { puzzles: 1, puzzles_by_block, totals: totals.collect() };
            breakdown.add(&self.value(puzzle, metadata.next(), source)?, &group);
        }
        Ok(breakdown)
    }

    pub fn value(
        &mut self,
        puzzle: &Puzzle,
        metadata: Option<&Metadata>,
        source: &Source,
    ) -> Result<String> {
        let by = self.by;
        match by {
            "clues" => return Ok(puzzle.clues().to_string()),
            "level" => return Ok(self.grader.difficulty(puzzle).name().to_owned()),
            "braid" => {
                let stop = until_timeout(&self.limits, self.timeout).stop;
                let rating = self.braid_rater.braid(puzzle, &stop);
                let otherwise = || if stop.requested() { "unknown" } else { "none" }.to_owned();
                return Ok(rating.map_or_else(otherwise, |rating| rating.to_string()));
            }
            _ => {}
        }
        let place =
            || format!("{}:{}", source.location(), metadata.map_or(1, |metadata| metadata.line));
        let Some(fields) = metadata.and_then(|metadata| metadata.fields.as_ref()) else {
            bail!(
                "{}: there is no column `{by}`, as this is no table with a header; --by also takes clues, level or braid",
                place()
            )
        };
        let Some(value) = fields.get(by.strip_prefix("column:").unwrap_or(by)) else {
            let names = fields.names.iter().map(|name| format!("`{}`", excerpt(name)));
            let names = listed(some_of(names, 12));
            bail!("{}: there is no column `{by}` for --by; it has {names}", place())
        };
        Ok(value.into_owned())
    }
}
