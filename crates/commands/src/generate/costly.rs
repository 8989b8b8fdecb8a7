//! `generate --against`: searching for the puzzles that cost one solver most.
//!
//! Each walker swaps a clue of its puzzle, or takes an isomorph, and keeps the change unless it costs much less.

use std::cmp::Reverse;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use harness::bench::Bench;
use harness::flow::in_parallel;
use harness::variant::{Variant, build_all};
use messages::error::{Result, bail};
use results::analysis::Metric;
use results::record::{OnTimeout, Settings};
use solver::generate::{Recipe, generate, neighbour};
use solver::grid::{Kind, Puzzle};
use solver::random::{Purpose, Rng};

use crate::{Observer, Workload};

const MIN_WALKERS: u64 = 4;
const MAX_PUZZLES: u64 = 10_000;
/// A search of ours stops here, so that one puzzle cannot take the whole budget.
const MAX_NODES: u64 = 100_000_000;
/// How long a walker goes before the next gets its turn.
const TURN: Duration = Duration::from_millis(20);

pub struct Options {
    /// It gives the seed and the threads.
    pub workload: Workload,
    pub variant: Variant,
    pub kind: Kind,
    pub count: u64,
    pub budget: Duration,
}

#[derive(Clone)]
pub struct Costly {
    pub puzzle: Puzzle,
    pub cost: u64,
    /// The first of nodes, guesses and time that the solver reports.
    pub unit: Metric,
    /// A wrong answer or a failure, which makes the puzzle the costliest of all.
    pub fault: Option<String>,
}

struct Walker {
    current: Costly,
    best: Costly,
}

/// The costliest puzzle of each of `count` walkers, costliest first.
pub fn costliest(options: &Options, observer: &dyn Observer) -> Result<Vec<Costly>> {
    let &Options { ref workload, ref variant, kind, count, budget } = options;
    if count > MAX_PUZZLES {
        bail!("--against makes at most 10,000 puzzles");
    }
    let settings = Settings {
        max_nodes: MAX_NODES,
        on_timeout: OnTimeout::Capped,
        ..workload.settings.clone()
    };
    variant.check_takes_kind("this search", kind)?;
    build_all([variant], observer)?;
    variant.prepare(&[kind], settings.timeout(), &observer.stop())?;
    let walkers: Vec<Mutex<Option<Walker>>> =
        (0..count.max(MIN_WALKERS)).map(|_| Mutex::default()).collect();
    let (start, stop, seed) = (Instant::now(), observer.stop(), settings.selection.seed);
    let new_bench = || Bench::single(variant, &settings, &stop);
    let turns = (0..).take_while(|&turn| turn < walkers.len() || start.elapsed() < budget);
    let walk = |bench: &mut Bench, turn: usize| {
        let Ok(mut walker) = walkers[turn % walkers.len()].try_lock() else { return };
        let Some(Walker { current, best }) = &mut *walker else {
            let first = cost_of(generate(Recipe::Minimal, kind, seed, turn as u64), bench);
            return *walker = Some(Walker { current: first.clone(), best: first });
        };
        let (began, mut rng) = (Instant::now(), Rng::new(Purpose::Fuzz, seed, [turn as u64, 1]));
        while began.elapsed() < TURN && best.fault.is_none() {
            let changed = if rng.below(4) == 0 {
                Some(current.puzzle.isomorph(&mut rng))
            } else {
                neighbour(&current.puzzle, &mut rng)
            };
            let Some(mut changed) = changed.map(|puzzle| cost_of(puzzle, bench)) else {
                continue;
            };
            // One timing could be a stall or a pause. The solver may remember the puzzle, so it starts again.
            if changed.cost > best.cost && changed.unit == Metric::Time {
                bench.restart();
                changed.cost = changed.cost.min(cost_of(changed.puzzle.clone(), bench).cost);
            }
            if changed.cost > best.cost {
                best.clone_from(&changed);
            }
            // Small steps down are allowed, or the walk would stop on the first hill.
            if changed.cost >= current.cost - current.cost / 10 && changed.cost >= best.cost / 2 {
                *current = changed;
            }
        }
    };
    in_parallel(workload.threads(), &stop, new_bench, turns, walk, &mut |()| Ok(()))?;
    variant.observed()?;
    let mut found: Vec<Costly> =
        walkers.into_iter().filter_map(|walker| Some(walker.into_inner().ok()??.best)).collect();
    found.sort_by_key(|costly| Reverse(costly.cost));
    found.truncate(count as usize);
    Ok(found)
}

fn cost_of(puzzle: Puzzle, bench: &mut Bench) -> Costly {
    let first = bench.solve_one(&puzzle);
    let (cost, unit) = match (first.outcome.nodes, first.outcome.guesses, first.outcome.time_ns) {
        _ if first.fault.is_some() => (u64::MAX, Metric::Nodes),
        (Some(nodes), ..) => (nodes, Metric::Nodes),
        (_, Some(guesses), _) => (guesses, Metric::Guesses),
        (.., time) => (time.unwrap_or(0), Metric::Time),
    };
    Costly { puzzle, cost, unit, fault: first.fault }
}
