//! Searching for the puzzles that cost one solver most.
//!
//! Each walker swaps a clue of its puzzle, or takes an isomorph, and keeps the change unless it costs much less.

use std::cmp::Reverse;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use corpus::error::Result;
use results::record::{Settings, Status};
use solver::Stop;
use solver::generate::{Recipe, generate, neighbour};
use solver::grid::{Kind, Puzzle};
use solver::random::{Purpose, Rng};

use super::examiner::Examiner;
use super::in_parallel;
use crate::variant::Variant;

const MIN_WALKERS: u64 = 4;
/// How long a walker goes before the next gets its turn.
const TURN: Duration = Duration::from_millis(20);

pub struct Adversary<'a> {
    pub variant: &'a Variant,
    pub settings: &'a Settings,
    pub kind: Kind,
    pub budget: Duration,
    pub threads: usize,
}

#[derive(Clone)]
pub struct Costly {
    pub puzzle: Puzzle,
    pub cost: u64,
    /// `nodes`, `guesses` or `ns`: the first that the solver reports.
    pub unit: &'static str,
    /// A wrong answer or a failure, which makes the puzzle the costliest of all.
    pub fault: Option<String>,
}

struct Walker {
    current: Costly,
    best: Costly,
}

impl Adversary<'_> {
    /// The costliest puzzle of each of `count` walkers, costliest first.
    pub fn search(&self, count: u64) -> Result<Vec<Costly>> {
        let walkers: Vec<Mutex<Option<Walker>>> =
            (0..count.max(MIN_WALKERS)).map(|_| Mutex::default()).collect();
        let (start, stop, seed) = (Instant::now(), Stop::default(), self.settings.selection.seed);
        let new_examiner = || {
            let mut examiner = Examiner::new(self.variant, self.settings, &stop);
            examiner.warm_up(self.kind);
            examiner
        };
        let mut turns = 0..;
        let next = |_: &_| {
            Ok(turns.next().filter(|&turn| turn < walkers.len() || start.elapsed() < self.budget))
        };
        let walk = |examiner: &mut Examiner, turn: usize| {
            let Ok(mut walker) = walkers[turn % walkers.len()].try_lock() else { return };
            let Some(Walker { current, best }) = &mut *walker else {
                let first =
                    cost_of(generate(Recipe::Minimal, self.kind, seed, turn as u64), examiner);
                return *walker = Some(Walker { current: first.clone(), best: first });
            };
            let (began, mut rng) =
                (Instant::now(), Rng::new(Purpose::Fuzz, seed, [turn as u64, 1]));
            while began.elapsed() < TURN && best.fault.is_none() {
                let changed = if rng.below(4) == 0 {
                    Some(current.puzzle.isomorph(&mut rng))
                } else {
                    neighbour(&current.puzzle, &mut rng)
                };
                let Some(changed) = changed.map(|puzzle| cost_of(puzzle, examiner)) else {
                    continue;
                };
                if changed.cost > best.cost {
                    best.clone_from(&changed);
                }
                // Small steps down are allowed, or the walk would stop on the first hill.
                if changed.cost >= current.cost - current.cost / 10 && changed.cost >= best.cost / 2
                {
                    *current = changed;
                }
            }
        };
        in_parallel(self.threads, &stop, new_examiner, next, walk, &mut |()| Ok(()))?;
        self.variant.observed()?;
        let mut found: Vec<Costly> = walkers
            .into_iter()
            .filter_map(|walker| Some(walker.into_inner().ok()??.best))
            .collect();
        found.sort_by_key(|costly| Reverse(costly.cost));
        found.truncate(count as usize);
        Ok(found)
    }
}

fn cost_of(puzzle: Puzzle, examiner: &mut Examiner) -> Costly {
    let first = examiner.examine_one(&puzzle);
    let (cost, unit) = match (first.outcome.nodes, first.outcome.guesses, first.outcome.time_ns) {
        _ if first.fault.is_some() => (u64::MAX, ""),
        (Some(nodes), ..) => (nodes, "nodes"),
        (_, Some(guesses), _) => (guesses, "guesses"),
        (.., time) if first.status == Status::Capped => (time.unwrap_or(0), "ns"),
        // One timing could be a stall of the machine.
        (.., time) => (time.min(examiner.examine_one(&puzzle).outcome.time_ns).unwrap_or(0), "ns"),
    };
    Costly { puzzle, cost, unit, fault: first.fault }
}
