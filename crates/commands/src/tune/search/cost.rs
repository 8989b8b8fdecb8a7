//! What a variant costs on the puzzles that are tuned on.

use std::time::{Duration, Instant};

use harness::bench::Bench;
use harness::variant::Variant;
use results::record::Settings;
use solver::Stop;
use solver::grid::Puzzle;
use solver::search::Rule;

use super::space::Point;

/// A variant is stopped once it has cost this many times as much as the leader on the same puzzles.
pub const HOPELESS: u64 = 8;
/// A moment's stall must not put a variant out.
const GRACE: Duration = Duration::from_millis(5);

/// Measures variants on the puzzles that are tuned on, within the budget.
pub struct CostMeter<'a> {
    /// By dataset, in random order.
    pub datasets: &'a [Vec<Puzzle>],
    pub settings: &'a Settings,
    pub is_for_nodes: bool,
    /// The budget counts from here.
    pub start: Instant,
    pub budget: Duration,
    pub stop: &'a Stop,
}

/// What one variant cost on the first puzzles of each dataset.
#[derive(Clone)]
pub struct Score {
    pub point: Point,
    /// Nanoseconds or nodes, by dataset.
    pub totals: Vec<u64>,
    /// How many puzzles of each dataset it got.
    pub size: usize,
    /// Its solving time, or for nodes an estimate that needs no clock.
    pub work: Duration,
    /// All the time that went by, with start-ups and checks.
    pub took: Duration,
}

impl Score {
    /// The geometric mean over the datasets.
    pub fn cost(&self) -> f64 {
        let logs: f64 = self.totals.iter().map(|&total| (total.max(1) as f64).ln()).sum();
        (logs / self.totals.len() as f64).exp()
    }

    /// The seconds of `time` that fall to one puzzle of each dataset.
    pub fn per_puzzle(&self, time: Duration) -> f64 {
        time.as_secs_f64() / self.size as f64
    }
}

impl CostMeter<'_> {
    /// How long it is until this share of the budget has gone by.
    pub fn time_left(&self, share: f64) -> Duration {
        self.budget.mul_f64(share).saturating_sub(self.start.elapsed())
    }

    /// A stop that is also requested once this share of the budget has gone by.
    pub fn stop_at(&self, share: f64) -> Stop {
        let (start, time) = (self.start, self.budget.mul_f64(share));
        self.stop.or_when(move || start.elapsed() >= time)
    }

    /// `None` if it was wrong or failed, went past `bound`, or was not done by the share `end` of the budget.
    pub(super) fn score(
        &self,
        point: &Point,
        variant: &Variant,
        size: usize,
        bound: Option<&Score>,
        end: f64,
    ) -> Option<Score> {
        const CHUNK: usize = 32;
        let (mut totals, mut work) = (Vec::new(), Duration::ZERO);
        let (start, is_timed) = (Instant::now(), !self.is_for_nodes);
        // Outside processes take a while to start, so their times are only judged chunk by chunk.
        let slack = if variant.is_built_in() { GRACE } else { self.settings.timeout() };
        let longest = bound.map_or(self.budget / 4, |bound| bound.work * HOPELESS as u32 + slack);
        let longest = self.time_left(end).min(if is_timed { longest } else { Duration::MAX });
        let stop = self.stop.or_when(move || start.elapsed() >= longest);
        let mut bench = Bench::single(variant, self.settings, &stop);
        for (dataset, puzzles) in self.datasets.iter().enumerate() {
            let most = bound.map_or(u64::MAX, |bound| {
                bound.totals[dataset].saturating_mul(HOPELESS)
                    + if is_timed { GRACE.as_nanos() as u64 } else { 0 }
            });
            let (puzzles, mut total) = (&puzzles[..size.min(puzzles.len())], 0);
            bench.restart();
            let call_length = is_timed.then(|| bench.plan_calls(puzzles)).flatten();
            let length = call_length.unwrap_or(if variant.is_built_in() { 1 } else { CHUNK });
            for chunk in puzzles.chunks(length) {
                // A cap ends a hopeless search in the middle of a puzzle, and needs no clock.
                if !is_timed && variant.outside().is_none() {
                    let cap = self.settings.limits().max_nodes().unwrap_or(u64::MAX);
                    let cap = cap.min((most - total).saturating_add(1));
                    bench.limits = bench.limits.with_max_nodes(cap);
                }
                for checked in bench.solve(chunk) {
                    let nodes = checked.outcome.nodes.or(checked.outcome.guesses);
                    let time = checked.outcome.time_ns.unwrap_or(0);
                    // A capped puzzle would cost more than it shows.
                    let weight = if checked.outcome.was_cut_short() { HOPELESS } else { 1 };
                    if checked.fault.is_some() {
                        return None;
                    }
                    total += weight * if is_timed { time } else { nodes? };
                    work += if is_timed {
                        Duration::from_nanos(time)
                    } else {
                        estimated_time(variant, &chunk[0], nodes?)
                    };
                }
                if total > most || stop.requested() {
                    return None;
                }
            }
            totals.push(total);
        }
        Some(Score { point: point.clone(), totals, size, work, took: start.elapsed() })
    }
}

/// About what so many nodes take on a slow machine.
fn estimated_time(variant: &Variant, puzzle: &Puzzle, nodes: u64) -> Duration {
    let weight = |rule: Rule| match rule {
        Rule::DoubleTrial => 2000,
        Rule::Trial | Rule::Braid2 | Rule::Braid3 => 32,
        Rule::Probe | Rule::Chains => 8,
        _ => 1,
    };
    let per_cell = variant.words().map_or(20, |words| {
        let rules = || words.model.rules.iter();
        2 * rules().count() as u64 * rules().map(weight).max().unwrap_or(1)
    });
    let per_node = puzzle.kind().cells() as u64 * per_cell.max(2) * puzzle.side() as u64 / 9;
    Duration::from_nanos((nodes + 1).saturating_mul(per_node))
}
