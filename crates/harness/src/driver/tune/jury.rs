//! What a variant costs on the puzzles that are tuned on.

use std::time::{Duration, Instant};

use results::record::Settings;
use solver::Stop;
use solver::grid::Puzzle;
use solver::search::Rule;

use super::space::Point;
use crate::driver::examiner::Examiner;
use crate::variant::Variant;

/// A variant is stopped once it has cost this many times as much as the leader on the same puzzles.
pub const HOPELESS: u64 = 8;
/// A moment's stall must not put a variant out.
const GRACE: Duration = Duration::from_millis(5);

pub struct Jury<'a> {
    /// By dataset, in random order.
    pub datasets: &'a [Vec<Puzzle>],
    pub settings: &'a Settings,
    pub is_for_nodes: bool,
    pub budget: Duration,
    pub stop: &'a Stop,
}

/// What one variant cost on the first puzzles of each dataset.
#[derive(Clone)]
pub struct Score {
    pub point: Point,
    /// Nanoseconds or nodes, by dataset.
    pub totals: Vec<u64>,
    /// The time that it took, or for nodes an estimate that needs no clock.
    pub work: Duration,
}

impl Score {
    /// The geometric mean over the datasets.
    pub fn cost(&self) -> f64 {
        (self.totals.iter().map(|&total| (total.max(1) as f64).ln()).sum::<f64>()
            / self.totals.len() as f64)
            .exp()
    }
}

impl Jury<'_> {
    /// `None` if it was wrong or failed, or went past `bound`.
    pub(super) fn score(
        &self,
        point: &Point,
        variant: &Variant,
        size: usize,
        bound: Option<&Score>,
    ) -> Option<Score> {
        const CHUNK: usize = 32;
        let mut score = Score { point: point.clone(), totals: Vec::new(), work: Duration::ZERO };
        let (start, is_timed) = (Instant::now(), !self.is_for_nodes);
        // Outside processes take a while to start, so their times are only judged chunk by chunk.
        let slack = if variant.is_built_in() { GRACE } else { self.settings.timeout() };
        let longest = bound.map_or(self.budget / 4, |bound| bound.work * HOPELESS as u32 + slack);
        let stop = self.stop.or_when(move || is_timed && start.elapsed() > longest);
        let mut examiner = Examiner::new(variant, self.settings, &stop);
        for (dataset, puzzles) in self.datasets.iter().enumerate() {
            let most = bound.map_or(u64::MAX, |bound| {
                bound.totals[dataset].saturating_mul(HOPELESS)
                    + if is_timed { GRACE.as_nanos() as u64 } else { 0 }
            });
            let mut total = 0;
            examiner.warm_up(puzzles[0].kind());
            for chunk in puzzles[..size.min(puzzles.len())].chunks(if variant.is_built_in() {
                1
            } else {
                CHUNK
            }) {
                for examined in examiner.examine(chunk) {
                    let (nodes, time) = (
                        examined.outcome.nodes.or(examined.outcome.guesses),
                        examined.outcome.time_ns.unwrap_or(0),
                    );
                    // A capped puzzle would cost more than it shows.
                    let weight = if examined.outcome.was_cut_short() { HOPELESS } else { 1 };
                    total += weight
                        * examined.fault.is_none().then_some(if is_timed {
                            Some(time)
                        } else {
                            nodes
                        })??;
                    score.work += if is_timed {
                        Duration::from_nanos(time)
                    } else {
                        estimated_time(variant, &chunk[0], nodes?)
                    };
                }
                if total > most || stop.requested() {
                    return None;
                }
            }
            score.totals.push(total);
        }
        Some(score)
    }
}

/// About what so many nodes take on a slow machine.
fn estimated_time(variant: &Variant, puzzle: &Puzzle, nodes: u64) -> Duration {
    let rules = variant.words().map(|(model, _)| model.rules);
    let per_cell = rules.map_or(20, |rules| {
        2 * rules.iter().count() as u64 * if rules.contains(Rule::Probe) { 8 } else { 1 }
    });
    Duration::from_nanos(
        (nodes + 1).saturating_mul(
            puzzle.kind().cells() as u64 * per_cell.max(2) * puzzle.side() as u64 / 9,
        ),
    )
}
