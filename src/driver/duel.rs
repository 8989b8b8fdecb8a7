//! Is one solver slower than another? `docs/ci.md` explains the design.
//!
//! A process keeps its luck with memory layout for life, so the samples are fresh pairs of
//! processes. Both run on one core, and take turns at short batches so that they share its noise.

use std::time::{Duration, Instant};

use super::workload::{TimedBatch, workload};
use super::{Judge, read_options};
use crate::analysis::{Judgement, Outcome, Rule};
use crate::corpus::{Reader, Selection, Selector, Source};
use crate::error::Result;
use crate::grid::Puzzle;
use crate::random::{Purpose, Rng};
use crate::record::Settings;
use crate::solver::{Ending, Limits, Solver, Stop, Timing};
use crate::stats::median;
use crate::variant::Variant;
use crate::words::grouped;

const PAIRS: usize = 12;
/// One side's time for one pass over the workload, and for one batch of it, in nanoseconds.
const PASS_NS: f64 = 10e6;
const BATCH_NS: f64 = 1e6;
const REPEATS: usize = 5;
/// How long to spend finding out what each puzzle costs.
const CALIBRATION: Duration = Duration::from_millis(1500);
const MOST_PUZZLES: u64 = 50_000;

/// The puzzles that the settings select, or a sample if they would be very many.
pub fn puzzles_for_duel(source: &Source, settings: &Settings) -> Result<Vec<Puzzle>> {
    let copies = settings.selection.copies();
    let sample = settings.selection.sample.or(Some(MOST_PUZZLES.div_ceil(copies)));
    let reader = Reader::open(source, &read_options(settings, &Stop::default()))?;
    let mut selector = Selector::new(reader, Selection { sample, ..settings.selection }, 0);
    let mut puzzles = Vec::new();
    while let Some(chunk) = selector.next_chunk(&mut |_| Ok(()))? {
        puzzles.extend(chunk.puzzles());
    }
    Ok(puzzles)
}

pub struct Duel<'a> {
    /// The old and the new, each an outside solver or served by a worker process.
    pub sides: &'a [Variant; 2],
    pub settings: &'a Settings,
    pub rule: Rule,
}

type Pair = [Box<dyn Solver>; 2];

impl Duel<'_> {
    pub fn judge(&self, dataset: &str, name: &str, puzzles: &[Puzzle]) -> Judgement {
        // A thread of its own keeps the pinning from outlasting the duel.
        let fought = std::thread::scope(|scope| scope.spawn(|| self.fight(puzzles)).join());
        let fought = fought.unwrap_or_else(|panic| std::panic::resume_unwind(panic));
        let (outcome, reason) = fought.unwrap_or_else(|fault| (Outcome::Fail, fault));
        Judgement {
            dataset: dataset.to_owned(),
            variant: name.to_owned(),
            measure: "time",
            outcome,
            reason,
        }
    }

    fn fight(&self, puzzles: &[Puzzle]) -> Result<(Outcome, String), String> {
        pin_to_this_core();
        let mut rng = Rng::new(Purpose::TimingOrder, self.settings.selection.seed, [0, 0]);
        let (costs, capped) = self.calibrate(puzzles, &mut rng)?;
        // A program that starts anew for each batch needs long ones.
        let by_batch = self.sides.iter().any(|side| side.timing() == Timing::Batch);
        let batches = workload(&costs, PASS_NS, if by_batch { PASS_NS } else { BATCH_NS });

        let mut samples = Vec::new();
        let (outcome, mut reason) = loop {
            for _ in 0..PAIRS {
                samples.push(self.sample(&batches, &mut rng)?);
            }
            let verdict = self.rule.judge(&samples);
            if verdict.0 != Outcome::Inconclusive || samples.len() > PAIRS {
                break verdict;
            }
        };
        let timed: usize = batches.iter().map(|batch| batch.puzzles.len()).sum();
        reason += &format!(
            "; timed {} of {} puzzles",
            grouped(timed as u64),
            grouped(puzzles.len() as u64)
        );
        if capped {
            reason += "; some were capped, so this is not the time to finish them";
        }
        Ok((outcome, reason))
    }

    fn fresh_pair(&self) -> Pair {
        self.sides.each_ref().map(|side| side.solver(self.settings.timeout()))
    }

    /// Checks the answers on as many puzzles as time allows, in random order, and notes their costs
    /// and whether any was capped.
    fn calibrate(
        &self,
        puzzles: &[Puzzle],
        rng: &mut Rng,
    ) -> Result<(Vec<(Puzzle, f64)>, bool), String> {
        let mut puzzles = puzzles.to_vec();
        rng.shuffle(&mut puzzles);
        let limits = self.settings.limits();
        let (mut pair, mut judge) = (self.fresh_pair(), Judge::new(self.sides, &limits));
        let (start, mut costs, mut capped) = (Instant::now(), Vec::new(), false);
        while costs.len() < puzzles.len() && start.elapsed() < CALIBRATION {
            let batch = &puzzles[costs.len()..];
            let batch = &batch[..batch.len().min((costs.len() / 2).clamp(8, 2048))];
            let outcomes = pair.each_mut().map(|solver| solve(solver.as_mut(), batch, &limits));
            for (at, puzzle) in batch.iter().enumerate() {
                let both = [&outcomes[0][at], &outcomes[1][at]];
                let truth = judge.truth(puzzle, both.into_iter());
                for (side, outcome) in both.into_iter().enumerate() {
                    if let Some(fault) = judge.fault(side, puzzle, outcome, truth) {
                        return Err(self.blame(side, puzzle, &fault));
                    }
                    capped |= outcome.is_capped();
                }
                costs.push((
                    *puzzle,
                    both.iter().filter_map(|outcome| outcome.time_ns).max().unwrap_or(0).max(1)
                        as f64,
                ));
            }
        }
        Ok((costs, capped))
    }

    /// The log of new ÷ old in a fresh pair. Each batch counts with its median over the repeats, so
    /// that an interruption drops out and a slow puzzle does not.
    fn sample(&self, batches: &[TimedBatch], rng: &mut Rng) -> Result<f64, String> {
        let (mut pair, limits) = (self.fresh_pair(), self.settings.limits());
        let mut times = vec![[[0.0; REPEATS]; 2]; batches.len()];
        for repeat in 0..REPEATS {
            for (batch, times) in batches.iter().zip(&mut times) {
                for side in rng.permutation::<2>() {
                    for (outcome, puzzle) in solve(pair[side].as_mut(), &batch.puzzles, &limits)
                        .iter()
                        .zip(&batch.puzzles)
                    {
                        if let Ending::Failed(cause) = &outcome.ending {
                            return Err(self.blame(side, puzzle, &format!("failed: {cause}")));
                        }
                        times[side][repeat] += outcome.time_ns.unwrap_or(0) as f64;
                    }
                }
            }
        }
        let [old, new] = [0, 1].map(|side| {
            let medians = times
                .iter_mut()
                .zip(batches)
                .map(|(times, batch)| batch.weight * median(&mut times[side]));
            medians.sum::<f64>()
        });
        Ok((new / old).ln())
    }

    fn blame(&self, side: usize, puzzle: &Puzzle, fault: &str) -> String {
        format!(
            "{} (the {} side) on {puzzle}: {fault}",
            self.sides[side].name,
            ["old", "new"][side]
        )
    }
}

fn solve(
    solver: &mut dyn Solver,
    puzzles: &[Puzzle],
    limits: &Limits,
) -> Vec<crate::solver::Outcome> {
    let mut outcomes = Vec::new();
    solver.solve_batch(puzzles, limits, &mut outcomes);
    outcomes
}

/// Children inherit it. Where pinning is not possible the duel is only noisier.
fn pin_to_this_core() {
    #[cfg(target_os = "linux")]
    {
        use rustix::thread::{CpuSet, sched_getcpu, sched_setaffinity};
        let mut cores = CpuSet::new();
        cores.set(sched_getcpu());
        let _ = sched_setaffinity(None, &cores);
    }
}
