//! Pairing a built-in solver's answers with times.

use std::time::Duration;

use results::record::Timing;
use solver::engines::Engine;
use solver::grid::{Kind, Puzzle};
use solver::search::{Model, RuleSet, UserCode};
use solver::{Answer, Limits, Receiver, Solver};

use super::{Ending, Outcome, RunReport, Runner, Stopwatch, WaitClock, until_timeout};

/// An engine's speed depends a little on its place in memory. With a copy for each block, that luck
/// averages out, and shows in the intervals.
const COPIES: usize = 12;

pub struct BuiltIn {
    copies: Vec<Box<dyn Solver>>,
    current: usize,
    engine: Option<Engine>,
    is_pure: bool,
    /// Whether one node can take so long that the node cap is no bound on time.
    has_unbounded_nodes: bool,
    timeout: Option<Duration>,
    rounds: Vec<u64>,
}

impl BuiltIn {
    fn new(solver: Box<dyn Solver>, rules: RuleSet) -> Self {
        Self {
            copies: vec![solver],
            current: 0,
            engine: None,
            is_pure: true,
            has_unbounded_nodes: rules.overlaps(RuleSet::UNBOUNDED),
            timeout: None,
            rounds: Vec::new(),
        }
    }

    pub fn model(model: Model) -> Self {
        Self::new(model.solver(), model.rules)
    }

    pub fn extended(model: Model, code: UserCode) -> Self {
        Self { is_pure: false, ..Self::new(Box::new(model.search(Some(code))), model.rules) }
    }

    pub fn engine(engine: Engine) -> Self {
        Self { engine: Some(engine), ..Self::new(engine.solver(), RuleSet::NONE) }
    }

    /// It applies only where the node cap is not enough.
    pub fn with_timeout(self, timeout: Duration) -> Self {
        Self { timeout: self.has_unbounded_nodes.then_some(timeout), ..self }
    }

    /// It does not time the search.
    pub fn solve(&mut self, puzzle: &Puzzle, limits: &Limits) -> Outcome {
        let solver = &mut self.copies[self.current];
        let Some(timeout) = self.timeout else { return solver.solve(puzzle, limits).into() };
        let own_limits = until_timeout(limits, timeout);
        let answer = solver.solve(puzzle, &own_limits);
        if !answer.is_capped() || !own_limits.stop.requested() || limits.stop.requested() {
            return answer.into();
        }
        let seconds = timeout.as_secs_f64();
        let cause = format!("it was not done within {seconds} s; --timeout gives it longer");
        Outcome { ending: Ending::TimedOut(cause.into()), ..Outcome::default() }
    }
}

impl Runner for BuiltIn {
    fn run(
        &mut self,
        puzzles: &[Puzzle],
        limits: &Limits,
        outcomes: &mut Vec<Outcome>,
    ) -> RunReport {
        let mut watch = Stopwatch::start(WaitClock::OffCore);
        let has_lanes = puzzles.first().is_some_and(|first| self.has_lanes(first.kind()));
        let solver = &mut self.copies[self.current];
        outcomes.resize_with(puzzles.len(), Outcome::default);
        if has_lanes {
            self.rounds.resize(puzzles.len(), 0);
            let mut shares = Shares {
                outcomes,
                rounds: &mut self.rounds,
                watch: Stopwatch::start(WaitClock::OffCore),
                alone: Vec::new(),
            };
            let ((), time) = watch.time(|| solver.solve_batch(puzzles, limits, &mut shares));
            shares.share_out(time.as_nanos() as u64);
        } else if self.timeout.is_some() {
            for (puzzle, outcome) in puzzles.iter().zip(outcomes) {
                let (answer, time) = watch.time(|| self.solve(puzzle, limits));
                *outcome = answer.with_time(time);
            }
        } else {
            for (puzzle, outcome) in puzzles.iter().zip(outcomes) {
                let (answer, time) = watch.time(|| solver.solve(puzzle, limits));
                outcome.set(answer, Some(time.as_nanos() as u64));
            }
        }
        RunReport { removed_wait: watch.waited(), ..RunReport::default() }
    }

    fn timing(&self, kind: Kind) -> Timing {
        if self.has_lanes(kind) { Timing::Shared } else { Timing::Each }
    }

    fn has_lanes(&self, kind: Kind) -> bool {
        self.engine.is_some_and(|engine| engine.shares_work(kind))
    }

    fn is_pure(&self) -> bool {
        self.is_pure
    }

    fn begin_block(&mut self, number: usize) {
        if let Some(engine) = self.engine {
            self.current = number % COPIES;
            self.copies.resize_with(self.copies.len().max(self.current + 1), || engine.solver());
        }
    }
}

/// A batch whose puzzles share rounds of work. Each has the time of its rounds, and of any search
/// for it alone.
struct Shares<'a> {
    outcomes: &'a mut [Outcome],
    rounds: &'a mut [u64],
    watch: Stopwatch,
    /// Positions, each with the nanoseconds of its search alone.
    alone: Vec<(usize, u64)>,
}

impl Receiver for Shares<'_> {
    fn accept(&mut self, at: usize, rounds: u64, answer: Answer) {
        self.outcomes[at].set(answer, None);
        self.rounds[at] = rounds;
    }

    fn finish_alone(&mut self, at: usize, rounds: u64, search: &mut dyn FnMut() -> Answer) {
        let (answer, time) = self.watch.time(search);
        self.accept(at, rounds, answer);
        self.alone.push((at, time.as_nanos() as u64));
    }
}

impl Shares<'_> {
    /// Unless no round was run, the times then add up to `total_ns`.
    fn share_out(self, total_ns: u64) {
        let all_rounds: u64 = self.rounds.iter().sum();
        let alone_ns = self.alone.iter().map(|&(_, time_ns)| time_ns).sum();
        let per_round = total_ns.saturating_sub(alone_ns) as f64 / all_rounds.max(1) as f64;
        let (mut rounds_so_far, mut given) = (0, 0);
        for (outcome, &rounds) in self.outcomes.iter_mut().zip(&*self.rounds) {
            rounds_so_far += rounds as i64;
            let due = (rounds_so_far as f64 * per_round + 0.5) as i64;
            outcome.time_ns = Some((due - given) as u64);
            given = due;
        }
        for (at, time_ns) in self.alone {
            *self.outcomes[at].time_ns.get_or_insert(0) += time_ns;
        }
    }
}
