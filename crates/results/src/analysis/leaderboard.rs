//! Which solver is fastest? Only those that finished every puzzle rightly are ranked.

use super::{Factor, mean_time, speed_up};
use crate::record::{Dataset, Run, Summary};

/// To join a tie, a variant is compared with this many of its fastest members. All pairs would be
/// quadratic.
const MAX_COMPARED: usize = 12;

/// One variant on some datasets. Times and speeds over several are geometric means.
pub struct Standing<'a> {
    pub variant: usize,
    pub name: &'a str,
    /// From 1. Variants share a rank if they are within 3%, or cannot be told apart.
    pub rank: Option<usize>,
    pub is_tied: bool,
    /// Nanoseconds for a puzzle.
    pub time: Option<Factor>,
    /// The reference's time ÷ its own.
    pub speed: Option<Factor>,
    pub guesses_per_puzzle: Option<f64>,
    /// Nodes and dead ends, if the run counted those.
    pub search_per_puzzle: Option<[f64; 2]>,
    /// Counts of puzzles.
    pub capped: u64,
    pub timed_out: u64,
    pub wrong: u64,
    pub failed: u64,
}

/// The ranked from fastest to slowest, then those that were cut short, then those with faults.
pub fn leaderboard<'a>(run: &'a Run, datasets: &[&Dataset]) -> Vec<Standing<'a>> {
    leaderboard_against(run, datasets, run.plan.reference())
}

pub fn leaderboard_against<'a>(
    run: &'a Run,
    datasets: &[&Dataset],
    reference: usize,
) -> Vec<Standing<'a>> {
    let mut all: Vec<Standing> = (0..run.plan.variants.len())
        .map(|variant| standing(run, datasets, variant, reference))
        .collect();
    let order = |standing: &Standing| {
        let time = standing.time.map_or(f64::INFINITY, |time| time.value);
        (standing.wrong + standing.failed > 0, !standing.has_finished(), time)
    };
    all.sort_by(|a, b| order(a).partial_cmp(&order(b)).unwrap_or(std::cmp::Ordering::Equal));

    let mut leader = 0;
    for at in 0..all.iter().take_while(|standing| standing.has_finished()).count() {
        let is_close = |faster: &Standing| {
            speed_up(run, datasets, all[at].variant, faster.variant)
                .is_some_and(|gap| gap.is_close())
        };
        if at > leader && all[leader..at].iter().take(MAX_COMPARED).all(is_close) {
            (all[leader].is_tied, all[at].is_tied) = (true, true);
        } else {
            leader = at;
        }
        all[at].rank = Some(leader + 1);
    }
    all
}

fn standing<'a>(
    run: &'a Run,
    datasets: &[&Dataset],
    variant: usize,
    reference: usize,
) -> Standing<'a> {
    let each = || datasets.iter().map(|dataset| run.summary(dataset, variant));
    let total = |count: fn(&Summary) -> u64| each().map(|summary| count(&summary)).sum::<u64>();
    let guesses: Option<f64> = each().map(|summary| Some(summary.guesses()? as f64)).sum();
    let dead_ends: Option<u64> = each().map(|summary| summary.tally.dead_ends).sum();
    let puzzles = total(|summary| summary.puzzles()).max(1) as f64;
    let speed = speed_up(run, datasets, reference, variant);
    // The reference is exactly as fast as itself, whatever happened to it.
    let itself = |speed| Factor { value: 1.0, capped_from: 0, capped_to: 0, ..speed };
    Standing {
        variant,
        name: &run.plan.variants[variant].name,
        rank: None,
        is_tied: false,
        time: Factor::geometric_mean(each().map(|summary| mean_time(&summary))),
        speed: if variant == reference { speed.map(itself) } else { speed },
        guesses_per_puzzle: guesses.map(|guesses| guesses / puzzles),
        search_per_puzzle: dead_ends
            .filter(|_| run.plan.settings.count_dead_ends)
            .map(|dead_ends| [total(|summary| summary.tally.nodes.total), dead_ends])
            .map(|totals| totals.map(|count| count as f64 / puzzles)),
        capped: total(|summary| summary.capped()),
        timed_out: total(|summary| summary.tally.timed_out),
        wrong: total(|summary| summary.tally.statuses.wrong),
        failed: total(|summary| summary.tally.statuses.failed),
    }
}

impl Standing<'_> {
    fn has_finished(&self) -> bool {
        self.time.is_some() && self.capped + self.wrong + self.failed == 0
    }
}
