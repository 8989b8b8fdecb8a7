//! Which puzzles a slowdown lies in, and which are worth a profile.

use std::time::Duration;

use harness::bench::Bench;
use messages::words::{duration, grouped, listed};
use results::analysis::{Decision, Judgement, Losses, PuzzleTimes};
use results::record::Timing;
use solver::grid::Puzzle;

use super::{Duel, PAIRS, measure, new_pair};
use crate::workload::HeldPuzzles;

/// A program that is timed by the call shows its slow puzzles in so many further pairs, each of at most so long.
const PAIRS_BY_LINE: u64 = 3;
const TIME_BY_LINE: Duration = Duration::from_millis(500);
const MAX_NAMED: usize = 3;
/// The slowest puzzles get this much of the new side's time in a profile, and so do the others.
const PROFILED_NS: f64 = 25e6;

/// What a duel learned of one dataset, beyond its row.
#[derive(Default)]
pub struct Timed {
    pub dataset: String,
    /// New ÷ old time, or zero if that is not known.
    pub ratio: f64,
    /// How many puzzles were timed, and whether that is all of them.
    pub puzzles: u64,
    pub is_whole: bool,
    /// Those that lost most, worst first.
    pub slower: Vec<Puzzle>,
    /// A few that show the loss.
    pub to_profile: Vec<Puzzle>,
}

impl Duel<'_> {
    /// It adds which puzzles a failure lies in.
    pub(super) fn with_losses(
        mut self,
        mut row: Judgement,
        held: &HeldPuzzles,
    ) -> (Judgement, Timed) {
        let (count, has_failed) = (self.times.puzzles as usize, row.decision == Decision::Fail);
        if has_failed && self.has_calls() && self.times_each_puzzle() {
            self.time_line_by_line();
        }
        let losses = has_failed.then(|| Losses::of(&self.by_puzzle)).flatten();
        let worst = losses.map_or(Vec::new(), |losses| {
            row.details.push(losses.sentence);
            losses.worst
        });
        let named = worst.iter().take(MAX_NAMED).filter_map(|&at| {
            let id =
                held.ids[held.puzzles.iter().position(|puzzle| *puzzle == self.puzzles[at])?];
            let [old, new] = self.by_puzzle[at].least.map(duration);
            Some(format!("puzzle {} (from {old} to {new})", grouped(id.index)))
        });
        row.details
            .extend((!worst.is_empty()).then(|| format!("It lost most on {}.", listed(named))));

        let mean_ns = self.times.blocks.iter().map(|block| block.new.max(block.old)).sum::<f64>()
            / count as f64;
        let mut spent = 0.0;
        let slowest = worst.iter().copied().take_while(|&at| {
            spent += self.by_puzzle[at].least[1];
            at == worst[0] || spent < PROFILED_NS
        });
        let others = (0..count)
            .filter(|at| !worst.contains(at))
            .take((PROFILED_NS / mean_ns).ceil() as usize);
        let timed = Timed {
            dataset: row.dataset.clone(),
            ratio: row.ratio.map_or(0.0, |ratio| ratio.value),
            puzzles: count as u64,
            is_whole: self.times.puzzles >= self.times.selected,
            to_profile: slowest.chain(others).map(|at| self.puzzles[at].clone()).collect(),
            slower: worst.iter().map(|&at| self.puzzles[at].clone()).collect(),
        };
        (row, timed)
    }

    pub(super) fn times_each_puzzle(&self) -> bool {
        self.puzzles
            .first()
            .is_some_and(|puzzle| !self.first_pair.timings(puzzle.kind()).contains(&Timing::Batch))
    }

    fn time_line_by_line(&mut self) {
        let share = TIME_BY_LINE.div_duration_f64(self.pass_time).min(1.0);
        let count = (self.times.puzzles as f64 * share).ceil() as usize;
        for number in 0..PAIRS_BY_LINE {
            let mut pair = new_pair(self.sides, self.settings, number, 1);
            let blocks = Vec::from_iter((0..count).map(|at| at / count.div_ceil(PAIRS)));
            measure(&mut pair, self.sides, self.settings, &self.puzzles[..count], &blocks);
            add_times(&mut self.by_puzzle, 0..count, &pair);
        }
    }
}

/// `positions` are those of the puzzles that the pair has just measured.
pub fn add_times(
    by_puzzle: &mut Vec<PuzzleTimes>,
    positions: impl Iterator<Item = usize>,
    pair: &Bench,
) {
    let [old, new] = [0, 1].map(|side| &pair.measurements[side].outcomes);
    for (at, (old, new)) in positions.zip(old.iter().zip(new)) {
        by_puzzle.resize(by_puzzle.len().max(at + 1), PuzzleTimes::default());
        if let Some((old, new)) = old.time_ns.zip(new.time_ns) {
            by_puzzle[at].add([old as f64, new as f64]);
        }
    }
}
