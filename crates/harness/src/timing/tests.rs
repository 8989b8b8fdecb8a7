//! The scheduler on simulated solvers and a simulated clock, so that every figure is exact.

use std::cell::Cell;
use std::ops::Range;
use std::rc::Rc;

use proptest::prelude::*;
use solver::random::Rng;
use solver::samples::{rng, seeded};

use super::*;

const MICROSECOND: u64 = 1000;
const MILLISECOND: u64 = 1_000_000;

#[derive(Clone, Default)]
struct Computer(Rc<Cell<u64>>);

impl Computer {
    fn work(&self, nanoseconds: u64) {
        self.0.set(self.0.get() + nanoseconds);
    }
}

impl Machine for Computer {
    fn clock(&self) -> Duration {
        Duration::from_nanos(self.0.get())
    }

    fn scramble_branch_predictor(&self) {
        self.work(2 * MILLISECOND);
    }
}

/// The nanoseconds for a puzzle, from its number and from how often the solver has had it before.
type Cost = Rc<dyn Fn(usize, u32) -> u64>;

#[derive(Clone)]
struct Simulated {
    cost: Cost,
    /// What each call costs beyond the times that it reports.
    overhead_ns: u64,
    /// With lanes, each call also takes this long to drain them, which is in the times.
    draining_ns: Option<u64>,
    /// The share of its times that it suspects of being a wait for a core.
    waiting: f64,
}

struct SimulatedRunner {
    solver: Simulated,
    computer: Computer,
    seen: Vec<u32>,
}

fn costing(cost: impl Fn(usize, u32) -> u64 + 'static) -> Simulated {
    Simulated { cost: Rc::new(cost), overhead_ns: 0, draining_ns: None, waiting: 0.0 }
}

fn steady(nanoseconds: u64) -> Simulated {
    costing(move |_, _| nanoseconds)
}

/// Its first cells are its number in base 9, and the rest are blank, which no easy puzzle's are.
fn numbered(number: usize) -> Puzzle {
    let digit =
        |cell: usize| if cell < 6 { (number / 9usize.pow(cell as u32) % 9) as u8 } else { 0 };
    Puzzle::from(std::array::from_fn(digit))
}

fn number_of(puzzle: &Puzzle) -> Option<usize> {
    let (digits, rest) = puzzle.values().split_at(6);
    let number = digits.iter().rfold(0, |number, &digit| 9 * number + usize::from(digit));
    (rest == [0; 75]).then_some(number)
}

impl Runner for SimulatedRunner {
    fn run(&mut self, puzzles: &[Puzzle], _: &Limits, outcomes: &mut Vec<Outcome>) -> RunReport {
        let Simulated { cost, overhead_ns, draining_ns, waiting } = &self.solver;
        let share_ns = draining_ns.unwrap_or(0) / puzzles.len() as u64;
        outcomes.clear();
        for puzzle in puzzles {
            let own_ns = number_of(puzzle).map_or(MICROSECOND, |number| {
                self.seen[number] += 1;
                cost(number, self.seen[number] - 1)
            });
            outcomes.push(Outcome { time_ns: Some(own_ns + share_ns), ..Outcome::default() });
        }
        let total_ns: u64 = outcomes.iter().filter_map(|outcome| outcome.time_ns).sum();
        let wait_ns = (total_ns as f64 * waiting) as u64;
        self.computer.work(total_ns - wait_ns + overhead_ns);
        RunReport { suspected_wait: Duration::from_nanos(wait_ns), ..RunReport::default() }
    }

    fn timing(&self, kind: Kind) -> Timing {
        if self.has_lanes(kind) { Timing::Shared } else { Timing::Each }
    }

    fn has_lanes(&self, _: Kind) -> bool {
        self.solver.draining_ns.is_some()
    }
}

/// A dataset as the scheduler measured it.
struct Simulation {
    /// By solver.
    measurements: Vec<Measurement>,
    cpu_ns: u64,
}

impl Simulation {
    /// The dataset has twelve blocks, and is given in so many tasks.
    fn of(solvers: &[Simulated], size: usize, tasks: usize, policy: &Policy) -> Self {
        let (computer, budget, limits) =
            (Computer::default(), Budget::new(policy), Limits::default());
        let runner = |solver: &Simulated| {
            Box::new(SimulatedRunner {
                solver: solver.clone(),
                computer: computer.clone(),
                seen: vec![0; size],
            }) as _
        };
        let mut runners: Vec<Box<dyn Runner>> = solvers.iter().map(runner).collect();
        let (mut scheduler, mut rng): (_, Rng) =
            (Scheduler::new(policy, &budget, &computer), rng(0));
        let (mut measurements, mut latest) =
            (vec![Measurement::default(); solvers.len()], Vec::new());
        let all: Vec<Puzzle> = (0..size).map(numbered).collect();
        for puzzles in all.chunks(size.div_ceil(tasks)) {
            let length = size.div_ceil(12);
            let block = |start: usize| start..puzzles.len().min(start + length);
            let blocks: Vec<Range<usize>> = (0..puzzles.len()).step_by(length).map(block).collect();
            let task = Task {
                puzzles,
                blocks: &blocks,
                bins: &vec![0; blocks.len()],
                dataset_size: size as u64,
                limits: &limits,
            };
            scheduler.measure(&mut runners, &task, &mut rng, &mut latest);
            for (whole, part) in measurements.iter_mut().zip(&latest) {
                whole.outcomes.extend_from_slice(&part.outcomes);
                whole.total_ns += part.total_ns;
                whole.interference.merge(&part.interference);
            }
        }
        Self { measurements, cpu_ns: computer.0.get() }
    }

    fn usual(solvers: &[Simulated], size: usize) -> Self {
        Self::of(solvers, size, 1, &Policy::default())
    }

    fn passes(&self) -> Vec<u64> {
        let passes =
            |each: &Measurement| 1 + each.interference.retimed / each.outcomes.len() as u64;
        self.measurements.iter().map(passes).collect()
    }

    fn times(&self, solver: usize) -> Vec<u64> {
        self.measurements[solver].outcomes.iter().filter_map(|outcome| outcome.time_ns).collect()
    }

    fn solving_ns(&self) -> u64 {
        self.measurements.iter().map(|each| each.total_ns).sum()
    }
}

#[test]
fn a_quick_solver_gets_three_passes_and_a_slow_one_is_not_repeated() {
    let run = Simulation::usual(&[steady(MICROSECOND), steady(10 * MILLISECOND)], 120);
    assert_eq!(run.passes(), [3, 1]);
    assert_eq!([run.times(0), run.times(1)], [[MICROSECOND; 120], [10 * MILLISECOND; 120]]);
}

#[test]
fn a_long_dataset_costs_only_its_solving() {
    let run = Simulation::of(&[steady(20 * MICROSECOND)], 48_000, 12, &Policy::default());
    assert_eq!((run.passes(), run.cpu_ns), (vec![1], run.solving_ns()));
}

#[test]
fn a_stall_drops_out_and_a_slow_puzzle_stays() {
    let solver = costing(|number, seen| match (number, seen) {
        (3, 0) | (4, 1) | (7, _) => 50 * MILLISECOND,
        _ => MICROSECOND,
    });
    let mut expected = [MICROSECOND; 24];
    expected[7] = 50 * MILLISECOND;
    assert_eq!(Simulation::usual(&[solver], 24).times(0), expected);
}

#[test]
fn a_time_that_is_still_falling_is_in_doubt() {
    let run = Simulation::usual(
        &[costing(|_, seen| 6 * MILLISECOND / (u64::from(seen) + 1)), steady(MILLISECOND)],
        12,
    );
    let doubts = run.measurements.iter().map(|each| each.interference.doubt_ns);
    assert_eq!(doubts.collect::<Vec<_>>(), [12 * MILLISECOND, 0]);
}

#[test]
fn a_wait_that_no_pass_escapes_is_taken_out_unless_the_times_are_made_up() {
    let clocked =
        Simulated { waiting: 0.75, ..costing(|_, seen| 4 * MILLISECOND + u64::from(seen) * 4) };
    let run =
        Simulation::usual(&[clocked, Simulated { waiting: 0.75, ..steady(4 * MILLISECOND) }], 12);
    assert_eq!([run.times(0), run.times(1)], [[MILLISECOND; 12], [4 * MILLISECOND; 12]]);
    assert_eq!(run.measurements[0].interference.waited_ns, 36 * MILLISECOND);
}

#[test]
fn short_turns_fill_the_lanes_so_that_draining_hardly_counts() {
    let lanes = Simulated { draining_ns: Some(40 * MICROSECOND), ..steady(MICROSECOND) };
    let mean =
        |policy| Simulation::of(std::slice::from_ref(&lanes), 1200, 1, &policy).solving_ns() / 1200;
    assert_eq!(mean(Policy { full_lanes: 0, ..Policy::default() }), 1400);
    assert_eq!(mean(Policy::default()), 1040);
}

#[test]
fn slow_puzzles_after_quick_ones_are_not_solved_for_the_sake_of_their_neighbours() {
    let mixed = costing(|number, _| if number < 600 { 5 * MICROSECOND } else { 40 * MILLISECOND });
    let run =
        Simulation::of(&[Simulated { draining_ns: Some(0), ..mixed }], 615, 5, &Policy::default());
    assert!(run.cpu_ns < run.solving_ns() * 5 / 4, "{} of {}", run.cpu_ns, run.solving_ns());
}

#[test]
fn a_solver_that_is_costly_to_call_does_not_use_up_the_passes_of_the_others() {
    let costly = Simulated { overhead_ns: 30 * MILLISECOND, ..steady(100 * MICROSECOND) };
    assert_eq!(Simulation::usual(&[costly, steady(10 * MICROSECOND)], 120).passes(), [1, 3]);
}

#[test]
fn hundreds_of_solvers_all_get_their_passes() {
    let solver = Simulated { overhead_ns: 5 * MICROSECOND, ..steady(6 * MICROSECOND) };
    assert_eq!(Simulation::usual(&vec![solver; 500], 96).passes(), [3; 500]);
}

#[test]
fn passes_that_the_user_asks_for_are_made_whatever_they_cost() {
    let policy = Policy { fixed_passes: Some(9), ..Policy::default() };
    let run = Simulation::of(&[steady(100 * MILLISECOND), steady(1)], 24, 2, &policy);
    assert_eq!(run.passes(), [9, 9]);
}

/// It is slower by some factor from some puzzle on.
type Parts = (u64, u64, usize, u64, Option<u64>);

fn any_parts() -> impl Strategy<Value = Parts> {
    let scale = |most: u32| (0..most).prop_map(|power| 1u64 << power);
    (scale(26), scale(12), 0..400usize, scale(24), prop::option::of(scale(18)))
}

fn from_parts((quick_ns, factor, first_slow, overhead_ns, draining_ns): Parts) -> Simulated {
    let cost = move |number, _| quick_ns * if number < first_slow { 1 } else { factor };
    Simulated { overhead_ns, draining_ns, ..costing(cost) }
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn repeated_work_stays_within_the_budget(
        parts in prop::collection::vec(any_parts(), 1..6),
        size in 1..400usize,
        tasks in 1..20usize,
    ) {
        let (solvers, policy): (Vec<_>, _) = (parts.into_iter().map(from_parts).collect(), Policy::default());
        let run = Simulation::of(&solvers, size, tasks, &policy);
        let once = Simulation::of(&solvers, size, tasks, &Policy { fixed_passes: Some(1), ..policy });
        // The first pass is made whatever it costs. A pass's cost is only foreseen, so it may be a little more.
        let allowed = policy.free_time.as_nanos() as u64 + run.solving_ns() * policy.cost_per_solving as u64;
        let overhead = once.cpu_ns - once.solving_ns().min(once.cpu_ns);
        prop_assert!(run.cpu_ns <= allowed * 11 / 10 + overhead, "{} of {allowed}", run.cpu_ns);
        for (all, first) in run.measurements.iter().zip(&once.measurements) {
            prop_assert!(all.total_ns <= first.total_ns && all.outcomes.len() == size);
        }
    }
}
