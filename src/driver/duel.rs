//! Is one solver slower than another? `docs/ci.md` explains the design.
//!
//! A survey times a random sample of the puzzles, and checks the answers. Fresh pairs of processes
//! then time that sample again, because each process has its own memory layout, and so its own speed.
//! Both sides run on one core, and take short turns so that they share its noise.

use std::ops::Range;
use std::time::{Duration, Instant};

use super::{Event, Feed, Job, Referee, Stage, read_options};
use crate::analysis::{Decision, DuelTimes, Judgement, Retiming, SideTimes, Threshold};
use crate::corpus::{Selection, Source};
use crate::error::Result;
use crate::grid::{AnyPuzzle, Kind};
use crate::random::{Purpose, Rng};
use crate::record::{OnTimeout, Settings};
use crate::solver::{Limits, Outcome, Stop, Timing};
use crate::timing::{Runner, Timings};
use crate::variant::Variant;

/// For each look at the result: the parts of the budget for the survey, and for the pairs.
const LOOKS: [(f64, f64); 2] = [(1.0 / 6.0, 1.0 / 6.0), (1.0 / 4.0, 5.0 / 12.0)];
const PAIRS: usize = 12;
/// With fewer, the variation between processes is unknown.
const FEWEST_PAIRS: usize = 4;
/// How often a pair times each turn, if the budget allows.
const PASSES: u32 = 3;
const TURN_NS: f64 = 1e6;
const LONGEST_TURN: usize = 2048;
/// A duel holds its puzzles in memory: this many classic ones for each second of its budget.
const PUZZLES_PER_SECOND: f64 = 5000.0;

/// The puzzles that the settings select, in random order, or a sample if they are very many.
pub struct DuelPuzzles {
    puzzles: Vec<AnyPuzzle>,
    selected: u64,
}

struct CopyPuzzles;

impl Stage for CopyPuzzles {
    type Output = Vec<AnyPuzzle>;

    fn work(&mut self, job: Job) -> Vec<AnyPuzzle> {
        job.puzzles().to_vec()
    }
}

impl DuelPuzzles {
    pub fn read(
        source: &Source,
        kind: Kind,
        settings: &Settings,
        budget: Duration,
    ) -> Result<Self> {
        let most = (budget.as_secs_f64() * PUZZLES_PER_SECOND).clamp(50e3, 2e6) as u64 * 81
            / kind.width().max(81) as u64;
        let selection = settings.selection;
        let sample = selection.sample.or(Some(most.div_ceil(selection.copies())));
        let options = read_options(settings, &Stop::default());
        let feed =
            Feed::new(std::slice::from_ref(source), options, Selection { sample, ..selection });
        let mut all = Self { puzzles: Vec::new(), selected: 0 };
        feed.run(1, || CopyPuzzles, &mut |event| {
            match event {
                Event::Work(puzzles) => all.puzzles.extend(puzzles),
                Event::Finished { contents, .. } => {
                    all.selected = selection.count(contents.puzzles)
                }
                Event::Surveyed { .. } | Event::Skipped { .. } => {}
            }
            Ok(())
        })?;
        Rng::new(Purpose::TimingOrder, selection.seed, [0, 0]).shuffle(&mut all.puzzles);
        Ok(all)
    }
}

pub struct Duel<'a> {
    /// The old and the new, each an outside solver or served by a worker process.
    pub sides: &'a [Variant; 2],
    pub settings: &'a Settings,
    pub threshold: Threshold,
    /// How long to spend on solving, at most.
    pub budget: Duration,
}

/// A duel under way. An error is a side's wrong answer or failure, in words.
struct Measurement<'a> {
    duel: &'a Duel<'a>,
    puzzles: &'a [AnyPuzzle],
    limits: Limits,
    rng: Rng,
    /// The puzzles of each turn that the survey has reached, and the wall time of one pass over all.
    turns: Vec<Range<usize>>,
    pass_time: Duration,
    times: DuelTimes,
}

type Runners = [Box<dyn Runner>; 2];

/// Both sides' outcomes and timings for one turn.
#[derive(Default)]
struct TimedTurn {
    outcomes: [Vec<Outcome>; 2],
    timings: [Timings; 2],
}

impl Duel<'_> {
    pub fn judge(&self, dataset: &str, name: &str, puzzles: &DuelPuzzles) -> Judgement {
        let unjudged = Judgement::new(dataset, name, "time");
        // A thread of its own keeps the pinning from outlasting the duel.
        let measure = || self.measure(puzzles, &unjudged);
        let measured = std::thread::scope(|scope| scope.spawn(measure).join());
        let measured = measured.unwrap_or_else(|panic| std::panic::resume_unwind(panic));
        measured.unwrap_or_else(|reason| Judgement { decision: Decision::Fail, reason, ..unjudged })
    }

    fn measure(&self, puzzles: &DuelPuzzles, unjudged: &Judgement) -> Result<Judgement, String> {
        pin_to_this_core();
        let mut measurement = Measurement {
            duel: self,
            puzzles: &puzzles.puzzles,
            limits: self.settings.limits(),
            rng: Rng::new(Purpose::TimingOrder, self.settings.selection.seed, [0, 1]),
            turns: Vec::new(),
            pass_time: Duration::ZERO,
            times: DuelTimes { selected: puzzles.selected, ..DuelTimes::default() },
        };
        let mut judgement = unjudged.clone();
        for (survey, pairs) in LOOKS {
            measurement.survey(self.budget.mul_f64(survey))?;
            if measurement.times.has_enough_puzzles() {
                measurement.time_again(self.budget.mul_f64(pairs))?;
            }
            judgement = self.threshold.judge(&measurement.times, LOOKS.len(), unjudged);
            if judgement.decision != Decision::Inconclusive {
                break;
            }
        }
        Ok(judgement)
    }
}

impl Measurement<'_> {
    /// Takes in more puzzles, until there are none left or `budget` is spent.
    fn survey(&mut self, budget: Duration) -> Result<(), String> {
        if self.times.puzzles as usize == self.puzzles.len() {
            return Ok(());
        }
        // Earlier pairs did not see the new puzzles.
        self.times.pairs.clear();
        let mut runners = self.fresh_pair();
        let mut referee = Referee::new(self.duel.sides, self.duel.settings, &self.limits.stop);
        let start = Instant::now();
        while (self.times.puzzles as usize) < self.puzzles.len() && start.elapsed() < budget {
            let (range, mut turn) = (self.next_turn(&runners), TimedTurn::default());
            let began = Instant::now();
            self.time_turn(&mut runners, range.clone(), &mut turn, 1)?;
            self.pass_time += began.elapsed();
            while turn.wants_another(1) {
                self.time_turn(&mut runners, range.clone(), &mut turn, 1)?;
            }
            for (at, puzzle) in self.puzzles[range.clone()].iter().enumerate() {
                let both = turn.outcomes.each_ref().map(|outcomes| &outcomes[at]);
                let truth = referee.truth(puzzle, both.into_iter());
                for (side, outcome) in both.into_iter().enumerate() {
                    if let Some(fault) = referee.fault(side, puzzle, outcome, truth) {
                        return Err(self.blame(side, puzzle, &fault));
                    }
                    self.times.has_capped |= outcome.was_cut_short();
                }
            }
            self.times.survey.push(turn.settle());
            self.times.puzzles = range.end as u64;
            self.turns.push(range);
        }
        Ok(())
    }

    /// About a millisecond's worth, but growing, so that there are never very many turns.
    fn next_turn(&self, runners: &Runners) -> Range<usize> {
        let done = self.times.puzzles as usize;
        let length = if runners
            .iter()
            .any(|runner| runner.timing(self.puzzles[0].kind()) == Timing::Batch)
        {
            (done / 4).max(8)
        } else {
            let total: SideTimes = self.times.survey.iter().copied().sum();
            let by_time = TURN_NS * done as f64 / total.old.max(total.new).max(1.0);
            (by_time as usize).min(4 * done).min(LONGEST_TURN).max(done / 16).max(1)
        };
        done..self.puzzles.len().min(done + length)
    }

    /// Each fresh pair times all the turns, or every few of them if that would overrun `budget`.
    fn time_again(&mut self, budget: Duration) -> Result<(), String> {
        let affordable = budget.div_duration_f64(self.pass_time);
        let passes = if affordable >= f64::from(PASSES) * PAIRS as f64 { PASSES } else { 1 };
        let splits = (1..=PAIRS.min(self.turns.len())).filter(|parts| PAIRS.is_multiple_of(*parts));
        let fits = |parts: &usize| (PAIRS / parts) as f64 <= affordable;
        let parts = splits.clone().find(fits).or(splits.max()).unwrap_or(1);
        let mut spent = Duration::ZERO;
        for pair in 0..PAIRS {
            if pair % parts == 0 && pair >= FEWEST_PAIRS && spent > 2 * budget {
                break;
            }
            let chosen: Vec<usize> = (pair % parts..self.turns.len()).step_by(parts).collect();
            let mut turns: Vec<TimedTurn> = chosen.iter().map(|_| TimedTurn::default()).collect();
            let (mut runners, start) = (self.fresh_pair(), Instant::now());
            while turns.iter().any(|turn| turn.wants_another(passes)) {
                for (&at, turn) in chosen.iter().zip(&mut turns) {
                    self.time_turn(&mut runners, self.turns[at].clone(), turn, passes)?;
                }
            }
            spent += start.elapsed();
            self.times.pairs.push(Retiming {
                in_survey: chosen.iter().map(|&at| self.times.survey[at]).sum(),
                again: turns.iter_mut().map(TimedTurn::settle).sum(),
            });
        }
        Ok(())
    }

    fn fresh_pair(&self) -> Runners {
        let settings = self.duel.settings;
        self.duel.sides.each_ref().map(|side| {
            let mut runner = side.runner(settings.timeout());
            runner.warm_up(self.puzzles[0].kind(), settings.warmup(), &self.limits);
            runner
        })
    }

    /// If either side is due another timing, both get one, in random order.
    fn time_turn(
        &mut self,
        runners: &mut Runners,
        range: Range<usize>,
        turn: &mut TimedTurn,
        passes: u32,
    ) -> Result<(), String> {
        if !turn.wants_another(passes) {
            return Ok(());
        }
        let puzzles = &self.puzzles[range];
        for side in self.rng.permutation::<2>() {
            let (runner, mut outcomes) = (&mut runners[side], Vec::new());
            let waits = runner.run(puzzles, &self.limits, &mut outcomes);
            for (outcome, puzzle) in outcomes.iter().zip(puzzles) {
                let is_result =
                    outcome.was_cut_short() && self.duel.settings.on_timeout == OnTimeout::Capped;
                if let Some(cause) = outcome.failure().filter(|_| !is_result) {
                    return Err(self.blame(side, puzzle, &format!("failed: {cause}")));
                }
            }
            let (kept, timings) = (&mut turn.outcomes[side], &mut turn.timings[side]);
            if timings.count() == 0 {
                (*timings, *kept) = (Timings::first(&outcomes, waits), outcomes);
            } else {
                timings.add(kept, &outcomes, waits, runner.timing(self.puzzles[0].kind()));
            }
        }
        Ok(())
    }

    fn blame(&self, side: usize, puzzle: &AnyPuzzle, fault: &str) -> String {
        let (name, role) = (&self.duel.sides[side].name, ["old", "new"][side]);
        format!("{name} (the {role} side) on {puzzle}: {fault}")
    }
}

impl TimedTurn {
    fn wants_another(&self, passes: u32) -> bool {
        self.timings.iter().any(|timings| timings.wants_another(passes))
    }

    fn settle(&mut self) -> SideTimes {
        let [old, new] = [0, 1].map(|side| {
            self.timings[side].settle(&mut self.outcomes[side]);
            self.outcomes[side].iter().filter_map(|outcome| outcome.time_ns).sum::<u64>() as f64
        });
        SideTimes { old, new }
    }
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
