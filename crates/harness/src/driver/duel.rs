//! Is one solver slower than another? `docs/ci.md` explains the design.
//!
//! A first pair of processes times a random sample of the puzzles, and its answers are checked. Fresh
//! pairs then time that sample again, because each process has its own memory layout, and so its own speed.
//! Both sides run on one core, and take short turns so that they share its noise.

use std::ops::Range;
use std::time::{Duration, Instant};

use corpus::error::Result;
use corpus::{Selection, Source};
use results::analysis::{Decision, DuelTimes, Judgement, Retiming, SideTimes, Threshold};
use results::record::{Settings, Timing};
use solver::grid::{Kind, Puzzle};
use solver::random::{Purpose, Rng};
use solver::{Limits, Stop};

use super::{Event, Feed, Job, Referee, Stage, read_options};
use crate::timing::{Budget, Measurement, Policy, Runner, Scheduler, Task, ThisThread};
use crate::variant::Variant;

/// For each look at the result: the parts of the budget for new puzzles, and for the pairs.
const LOOKS: [(f64, f64); 2] = [(1.0 / 6.0, 1.0 / 6.0), (1.0 / 4.0, 5.0 / 12.0)];
const PAIRS: usize = 12;
/// With fewer, the variation between processes is unknown.
const MIN_PAIRS: usize = 4;
/// How often a pair times each block, if the budget allows.
const PASSES: u32 = 3;
const BLOCK_NS: f64 = 1e6;
const LONGEST_BLOCK: usize = 2048;
/// A duel holds its puzzles in memory: this many classic ones for each second of its budget.
const PUZZLES_PER_SECOND: f64 = 5000.0;

/// The puzzles that the settings select, in random order, or a sample if they are very many.
pub struct DuelPuzzles {
    puzzles: Vec<Puzzle>,
    kind: Kind,
    selected: u64,
}

struct CopyPuzzles;

impl Stage for CopyPuzzles {
    type Output = Vec<Puzzle>;

    fn work(&mut self, job: Job) -> Vec<Puzzle> {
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
        let mut all = Self { puzzles: Vec::new(), kind, selected: 0 };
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

    /// By dataset, as many puzzles as the shortest duel would hold.
    pub fn of_each(
        sources: &[Source],
        kinds: &[Kind],
        settings: &Settings,
    ) -> Result<Vec<Vec<Puzzle>>> {
        let read =
            |(source, &kind)| Ok(Self::read(source, kind, settings, Duration::ZERO)?.puzzles);
        sources.iter().zip(kinds).map(read).collect()
    }
}

pub struct Duel<'a> {
    /// The old and the new, each an outside solver or served by a worker process.
    pub sides: &'a [Variant; 2],
    /// Whether they are two builds of one built-in variant.
    pub is_one_variant: bool,
    pub settings: &'a Settings,
    pub threshold: Threshold,
    /// How long to spend on solving, at most.
    pub budget: Duration,
}

/// A wrong answer or failure that ends a duel, with its verdict.
type Fault = (Decision, String);

/// A duel under way.
struct Contest<'a> {
    duel: &'a Duel<'a>,
    puzzles: Vec<Puzzle>,
    kind: Kind,
    limits: Limits,
    referee: Referee,
    rng: Rng,
    /// The blocks that have been timed, and the wall time of one pass over them all.
    blocks: Vec<Range<usize>>,
    pass_time: Duration,
    times: DuelTimes,
}

type Runners = [Box<dyn Runner>; 2];

impl Duel<'_> {
    pub fn judge(&self, dataset: &str, name: &str, puzzles: &DuelPuzzles) -> Judgement {
        let (unjudged, start) = (Judgement::new(dataset, name, "time"), Instant::now());
        // A thread of its own keeps the pinning from outlasting the duel.
        let measure = || self.measure(puzzles, &unjudged);
        let measured = std::thread::scope(|scope| scope.spawn(measure).join());
        let measured = measured.unwrap_or_else(|panic| std::panic::resume_unwind(panic));
        let judgement = measured.unwrap_or_else(|(decision, reason)| Judgement {
            decision,
            reason,
            ..unjudged
        });
        Judgement { took: start.elapsed(), ..judgement }
    }

    fn measure(&self, puzzles: &DuelPuzzles, unjudged: &Judgement) -> Result<Judgement, Fault> {
        pin_to_this_core();
        let limits = self.settings.limits();
        let mut contest = Contest {
            duel: self,
            puzzles: puzzles.puzzles.clone(),
            kind: puzzles.kind,
            referee: Referee::new(self.sides, self.settings, &limits.stop),
            limits,
            rng: Rng::new(Purpose::TimingOrder, self.settings.selection.seed, [0, 1]),
            blocks: Vec::new(),
            pass_time: Duration::ZERO,
            times: DuelTimes {
                selected: puzzles.selected,
                is_same_search: self.is_one_variant,
                ..DuelTimes::default()
            },
        };
        let mut judgement = unjudged.clone();
        for (new_puzzles, pairs) in LOOKS {
            contest.add_puzzles(self.budget.mul_f64(new_puzzles))?;
            if contest.times.has_enough_puzzles() {
                contest.time_again(self.budget.mul_f64(pairs))?;
            }
            judgement = self.threshold.judge(&contest.times, LOOKS.len(), unjudged);
            if judgement.decision != Decision::Inconclusive {
                break;
            }
        }
        Ok(judgement)
    }
}

impl Contest<'_> {
    /// Takes in more puzzles, until there are none left or `budget` is spent.
    fn add_puzzles(&mut self, budget: Duration) -> Result<(), Fault> {
        if self.times.puzzles as usize == self.puzzles.len() {
            return Ok(());
        }
        // Earlier pairs did not see the new puzzles.
        self.times.pairs.clear();
        let (mut runners, start) = (self.fresh_pair(), Instant::now());
        while (self.times.puzzles as usize) < self.puzzles.len() && start.elapsed() < budget {
            let (block, began) = (self.next_block(&runners), Instant::now());
            let (puzzles, measurements) =
                self.measure(&mut runners, std::slice::from_ref(&block), 1);
            let took = began.elapsed();
            let old_faults = self.check(&puzzles, &measurements, true)?;
            if !old_faults.is_empty() {
                self.leave_out(block.start, old_faults);
                continue;
            }
            self.pass_time += took;
            self.times.blocks.push(side_times(&measurements));
            self.times.puzzles = block.end as u64;
            self.blocks.push(block);
        }
        Ok(())
    }

    /// The change on trial may be what mends these puzzles. Their positions count from `first`.
    fn leave_out(&mut self, first: usize, old_faults: Vec<(usize, String)>) {
        for (at, cause) in old_faults.into_iter().rev() {
            self.puzzles.swap_remove(first + at);
            self.times.selected -= 1;
            self.times.old_faults.get_or_insert((0, cause)).0 += 1;
        }
    }

    /// About a millisecond's worth, but growing, so that there are never very many blocks.
    fn next_block(&self, runners: &Runners) -> Range<usize> {
        let (done, kind) = (self.times.puzzles as usize, self.kind);
        let length = if runners.iter().any(|runner| runner.timing(kind) == Timing::Batch) {
            (done / 4).max(8)
        } else {
            let total: SideTimes = self.times.blocks.iter().copied().sum();
            let by_time = BLOCK_NS * done as f64 / total.old.max(total.new).max(1.0);
            (by_time as usize).min(4 * done).min(LONGEST_BLOCK).max(done / 16).max(1)
        };
        done..self.puzzles.len().min(done + length)
    }

    /// Each fresh pair times all the blocks, or every few of them if that would overrun `budget`.
    fn time_again(&mut self, budget: Duration) -> Result<(), Fault> {
        let affordable = budget.div_duration_f64(self.pass_time);
        let passes = if affordable >= f64::from(PASSES) * PAIRS as f64 { PASSES } else { 1 };
        let splits =
            (1..=PAIRS.min(self.blocks.len())).filter(|parts| PAIRS.is_multiple_of(*parts));
        let fits = |parts: &usize| (PAIRS / parts) as f64 <= affordable;
        let parts = splits.clone().find(fits).or(splits.max()).unwrap_or(1);
        let mut spent = Duration::ZERO;
        for pair in 0..PAIRS {
            if pair % parts == 0 && pair >= MIN_PAIRS && spent > 2 * budget {
                break;
            }
            let chosen = (pair % parts..self.blocks.len()).step_by(parts);
            let blocks: Vec<_> = chosen.clone().map(|at| self.blocks[at].clone()).collect();
            let (mut runners, start) = (self.fresh_pair(), Instant::now());
            let (puzzles, measurements) = self.measure(&mut runners, &blocks, passes);
            spent += start.elapsed();
            if let Some((_, cause)) = self.check(&puzzles, &measurements, false)?.pop() {
                let reason = format!("the old side is unsteady, as it first got right {cause}");
                return Err((Decision::Inconclusive, reason));
            }
            let first = chosen.map(|at| self.times.blocks[at]).sum();
            self.times.pairs.push(Retiming { first, again: side_times(&measurements) });
        }
        Ok(())
    }

    fn fresh_pair(&self) -> Runners {
        let settings = self.duel.settings;
        self.duel.sides.each_ref().map(|side| {
            let mut runner = side.runner(settings.timeout());
            runner.warm_up(self.kind, settings.warmup(), &self.limits);
            runner
        })
    }

    /// It returns the blocks' puzzles in one list. Both sides get equally many passes.
    fn measure(
        &mut self,
        runners: &mut Runners,
        blocks: &[Range<usize>],
        passes: u32,
    ) -> (Vec<Puzzle>, Vec<Measurement>) {
        let (mut puzzles, mut joined, mut measurements) = (Vec::new(), Vec::new(), Vec::new());
        for block in blocks {
            joined.push(puzzles.len()..puzzles.len() + block.len());
            puzzles.extend_from_slice(&self.puzzles[block.clone()]);
        }
        let policy = Policy { fixed_passes: Some(passes), ..Policy::default() };
        let task = Task {
            puzzles: &puzzles,
            blocks: &joined,
            bins: &vec![0; joined.len()],
            dataset_size: self.times.selected,
            limits: &self.limits,
        };
        Scheduler::new(&policy, &Budget::new(&policy), &ThisThread).measure(
            runners,
            &task,
            &mut self.rng,
            &mut measurements,
        );
        self.referee.keep_later_faults(&puzzles, &mut measurements);
        (puzzles, measurements)
    }

    /// Returns the old side's faults, by position. Solutions are counted only the first time. Later,
    /// only grids and failures are looked at.
    fn check(
        &mut self,
        puzzles: &[Puzzle],
        measurements: &[Measurement],
        is_first: bool,
    ) -> Result<Vec<(usize, String)>, Fault> {
        let outcomes = [0, 1].map(|side| &measurements[side].outcomes[..]);
        let truths = if is_first {
            self.referee.truths(puzzles, &outcomes)
        } else {
            vec![None; puzzles.len()]
        };
        let mut old_faults = Vec::new();
        for (at, (puzzle, truth)) in puzzles.iter().zip(truths).enumerate() {
            let (old, new) = (&outcomes[0][at], &outcomes[1][at]);
            if let Some(fault) = self.referee.fault(1, puzzle, new, truth) {
                let name = &self.duel.sides[1].name;
                return Err((
                    Decision::Fail,
                    format!("{name} (the new side) on {puzzle}: {fault}"),
                ));
            } else if let Some(fault) = self.referee.fault(0, puzzle, old, truth) {
                old_faults.push((at, format!("{puzzle}: {fault}")));
            } else {
                self.times.is_old_capped |= old.was_cut_short();
                self.times.is_new_capped |= new.was_cut_short();
                self.times.is_same_search &= (old.nodes, &old.ending) == (new.nodes, &new.ending);
            }
        }
        Ok(old_faults)
    }
}

fn side_times(measurements: &[Measurement]) -> SideTimes {
    SideTimes { old: measurements[0].total_ns as f64, new: measurements[1].total_ns as f64 }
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
