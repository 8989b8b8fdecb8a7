//! The scheduler on simulated solvers and a simulated clock, so that every figure is exact.

use std::cell::Cell;
use std::collections::HashMap;
use std::rc::Rc;
use std::sync::Arc;

use proptest::prelude::*;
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

/// The nanoseconds for a puzzle.
type Cost = Rc<dyn Fn(Call) -> u64>;

/// One puzzle, as an instance of a solver meets it.
#[derive(Clone, Copy)]
struct Call {
    number: usize,
    /// How often the instance has had this puzzle before, and how many puzzles in all.
    seen: u32,
    before: u64,
    /// A new draw for each call, below 1,000.
    luck: usize,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Form {
    BuiltIn,
    /// It lasts from turn to turn, and times each puzzle.
    Library,
    /// It answers line by line, or can be called.
    Lines,
    /// It can only be called.
    Buffered,
}

/// What passing a line to a program and back adds to a puzzle.
const ROUND_TRIP: u64 = 100 * MICROSECOND;

#[derive(Clone)]
struct Simulated {
    form: Form,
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
    seen: HashMap<usize, u32>,
    before: u64,
}

/// A built-in solver, whose cost follows from a puzzle's number and from how often it has had it.
fn costing(cost: impl Fn(usize, u32) -> u64 + 'static) -> Simulated {
    with_habit(Form::BuiltIn, move |call| cost(call.number, call.seen))
}

fn with_habit(form: Form, cost: impl Fn(Call) -> u64 + 'static) -> Simulated {
    Simulated { form, cost: Rc::new(cost), overhead_ns: 0, draining_ns: None, waiting: 0.0 }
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

impl SimulatedRunner {
    fn new(solver: &Simulated, computer: &Computer) -> Self {
        Self { solver: solver.clone(), computer: computer.clone(), seen: HashMap::new(), before: 0 }
    }

    fn solve(
        &mut self,
        puzzles: &[Puzzle],
        added_ns: u64,
        outcomes: &mut Vec<Outcome>,
    ) -> RunReport {
        let Simulated { cost, overhead_ns, waiting, .. } = &self.solver;
        let mut luck = rng(self.computer.0.get());
        outcomes.clear();
        for puzzle in puzzles {
            let own_ns = number_of(puzzle).map_or(MICROSECOND, |number| {
                let seen = self.seen.entry(number).or_default();
                *seen += 1;
                cost(Call { number, seen: *seen - 1, before: self.before, luck: luck.below(1000) })
            });
            self.before += 1;
            outcomes.push(Outcome { time_ns: Some(own_ns + added_ns), ..Outcome::default() });
        }
        let total_ns = total_of(outcomes);
        let wait_ns = (total_ns as f64 * waiting) as u64;
        self.computer.work(total_ns - wait_ns + overhead_ns);
        RunReport { suspected_wait: Duration::from_nanos(wait_ns), ..RunReport::default() }
    }
}

fn total_of(outcomes: &[Outcome]) -> u64 {
    outcomes.iter().filter_map(|outcome| outcome.time_ns).sum()
}

impl Runner for SimulatedRunner {
    fn run(&mut self, puzzles: &[Puzzle], _: &Limits, outcomes: &mut Vec<Outcome>) -> RunReport {
        let draining_ns = self.solver.draining_ns.unwrap_or(0) / puzzles.len() as u64;
        self.solve(
            puzzles,
            if self.solver.form == Form::Lines { ROUND_TRIP } else { draining_ns },
            outcomes,
        )
    }

    fn call(
        &mut self,
        puzzles: &[Puzzle],
        _: &Limits,
        outcomes: &mut Vec<Outcome>,
    ) -> Option<RunReport> {
        matches!(self.solver.form, Form::Lines | Form::Buffered).then(|| {
            let report = Self::new(&self.solver, &self.computer).solve(puzzles, 0, outcomes);
            let share = total_of(outcomes) / puzzles.len() as u64;
            outcomes.iter_mut().for_each(|outcome| outcome.time_ns = Some(share));
            report
        })
    }

    fn is_pure(&self) -> bool {
        self.solver.form == Form::BuiltIn
    }

    fn timing(&self, kind: Kind) -> Timing {
        match self.solver.form {
            Form::Buffered => Timing::Batch,
            _ if self.has_lanes(kind) => Timing::Shared,
            _ => Timing::Each,
        }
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
    /// The dataset has twelve blocks. It is given in so many tasks, unless a program needs longer ones.
    fn of(solvers: &[Simulated], size: usize, tasks: usize, policy: &Policy) -> Self {
        let (computer, limits, mut rng) = (Computer::default(), Limits::default(), rng(0));
        let instances = |solver: &Simulated| {
            let (solver, computer) = (solver.clone(), computer.clone());
            Instances::new(
                move || Box::new(SimulatedRunner::new(&solver, &computer)),
                Duration::ZERO,
            )
        };
        let mut instances: Vec<Instances> = solvers.iter().map(instances).collect();
        let budget = Arc::new(Budget::new(policy));
        let mut scheduler = Scheduler::on(Box::new(computer.clone()), policy.clone(), budget);
        let (mut measurements, mut latest) =
            (vec![Measurement::default(); solvers.len()], Vec::new());
        let all: Vec<Puzzle> = (0..size).map(numbered).collect();
        let call_length =
            instances.iter_mut().filter_map(|each| each.plan_calls(&all, &limits)).max();
        let length = call_length.unwrap_or(size.div_ceil(tasks));
        for (puzzles, first) in all.chunks(length).zip((0..).step_by(length)) {
            let blocks = Vec::from_iter((0..puzzles.len()).map(|at| at % 12));
            let task =
                Task { blocks: &blocks, first, dataset_size: size as u64, ..Task::of(puzzles) };
            scheduler.measure(&mut instances, &task, &limits, &mut rng, &mut latest);
            for (whole, part) in measurements.iter_mut().zip(&latest) {
                whole.outcomes.extend_from_slice(&part.outcomes);
                whole.total_ns += part.total_ns;
                whole.calls_ns.extend(&part.calls_ns);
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
    let warming_up_ns = 3 * MICROSECOND;
    assert_eq!((run.passes(), run.cpu_ns), (vec![1], run.solving_ns() + warming_up_ns));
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
fn a_suspected_wait_is_taken_out() {
    let waiting = Simulated { waiting: 0.75, ..with_habit(Form::Library, |_| 4 * MILLISECOND) };
    let run = Simulation::usual(&[waiting], 12);
    assert_eq!(run.times(0), [MILLISECOND; 12]);
    assert_eq!(run.measurements[0].interference.waited_ns, 36 * MILLISECOND);
}

/// What a puzzle costs a solver with no habit.
const PLAIN: u64 = 50 * MICROSECOND;

type Habit = fn(Call) -> u64;

/// Each with how far from a stopwatch it may come out.
const HABITS: [(&str, Habit, f64); 8] = [
    ("none", |_| PLAIN, 0.001),
    ("extra work", |call| PLAIN * (1 + u64::from(call.before * 15 % 100 < 15)), 0.01),
    ("frequent pauses", |call| PLAIN * if call.before % 97 == 96 { 98 } else { 1 }, 0.01),
    ("rare pauses", |call| PLAIN * if call.before % 450 == 449 { 451 } else { 1 }, 0.01),
    ("a cache", |call| if call.seen > 0 { 1 } else { 2 * PLAIN }, 0.001),
    ("a random search", |call| PLAIN * if call.luck < 250 { 5 } else { 1 }, 0.1),
    ("a heavy tail", |call| PLAIN * if call.number % 100 == 7 { 40 } else { 1 }, 0.001),
    ("warming up", |call| PLAIN * if call.before < 600 { 10 } else { 1 }, 0.01),
];

#[test]
fn a_solver_with_any_habit_gets_the_time_of_a_stopwatch() {
    for ((name, habit, tolerance), size) in
        HABITS.into_iter().flat_map(|habit| [(habit, 700), (habit, 10_000)])
    {
        let call =
            |number| Call { number, seen: 0, before: number as u64, luck: number * 377 % 1000 };
        let stopwatch: u64 = (0..size).map(|number| habit(call(number))).sum();
        let forms = [Form::Library, Form::Lines, Form::Buffered];
        for (form, fixed_passes) in
            forms.into_iter().flat_map(|form| [(form, None), (form, Some(2))])
        {
            let policy = Policy { fixed_passes, ..Policy::default() };
            let run = Simulation::of(&[with_habit(form, habit)], size, 5, &policy);
            let ratio = run.times(0).iter().sum::<u64>() as f64 / stopwatch as f64;
            assert!(
                (ratio - 1.0).abs() < tolerance,
                "{name}, {size}, {form:?}, {fixed_passes:?}: {ratio}"
            );
        }
    }
}

#[test]
fn a_pause_is_in_the_times_of_the_puzzles_and_a_round_trip_is_not() {
    for form in [Form::Library, Form::Lines] {
        let mut times = Simulation::usual(&[with_habit(form, HABITS[3].1)], 700).times(0);
        times.sort();
        assert!(
            times[698].abs_diff(PLAIN) < 10 && times[699].abs_diff(451 * PLAIN) < 1000,
            "{form:?}"
        );
    }
}

#[test]
fn only_the_first_call_of_a_long_dataset_is_repeated_and_a_slow_program_gets_lines() {
    let calls = |form, each_ns| {
        Simulation::usual(&[with_habit(form, move |_| each_ns)], 3000).measurements[0]
            .calls_ns
            .len()
    };
    assert_eq!(calls(Form::Buffered, MILLISECOND), 3);
    assert_eq!(calls(Form::Buffered, 20 * MILLISECOND), 3 + 2);
    assert_eq!(calls(Form::Lines, 20 * MILLISECOND), 0);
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
    // A second pass over the slow ones would cost 600 ms.
    assert!(
        run.cpu_ns < run.solving_ns() + 400 * MILLISECOND,
        "{} of {}",
        run.cpu_ns,
        run.solving_ns()
    );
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
