//! Passes, warm-up, time-outs and intervals. Solvers here make up their times, so no clock is tested.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use dokubench::{Limits, Outcome, Plan, Puzzle, Solver};

use crate::support::*;

/// A worker that finds no solutions. `$1` is shell code that may set `$time`, `$count` or `$guesses`
/// from `$line`, from `$seen`, how often it has had that line, and from `$calls`.
const SCRIPTED: &str = r#"echo dokubench-worker 1; calls=0; : >> log
while read _ puzzles _; do while [ $((puzzles -= 1)) -ge 0 ]; do
    read line; echo "$line" >> log; seen=$(grep -cF "$line" log); calls=$((calls + 1))
    time=1000000000000 count=0 guesses=0; eval "$1"; echo "$count - $time - $guesses"
done; done"#;

/// Runs a scripted worker on ten puzzles, in which `$third` is the third. It gives the summary's row.
#[track_caller]
fn scripted(here: &Scratch, exit: i32, script: &str, flags: &str) -> Row {
    let puzzles = here.ok("convert builtin:unsolvable --take 10").stdout;
    here.write("puzzles", &puzzles);
    here.write("log", "");
    here.write("script", format!("third={}; {script}", &puzzles[164..245]));
    here.write("worker.sh", SCRIPTED);
    here.exits(
        exit,
        &format!("run puzzles -v 'worker:sh worker.sh \". ./script\"' -j 1 {flags} -o run --force"),
    );
    here.csv("run/summary.csv").remove(0)
}

#[test]
fn by_default_a_stall_drops_out_and_a_slow_puzzle_stays() {
    let here = Scratch::new();
    let stalls = "time=100; [ $line$seen != ${third}1 ] || time=50000000";
    let row = scripted(&here, 0, stalls, "");
    assert_eq!([&row["puzzles"], &row["time_total_ns"], &row["in_doubt"]], ["10", "1000", "false"]);
    assert!((20..=50).contains(&row["retimed"].parse::<u32>().unwrap()));

    let row = scripted(&here, 0, "time=100; [ $line != $third ] || time=50000000", "");
    assert_eq!([&row["time_total_ns"], &row["max_ns"]], ["50000900", "50000000"]);
}

#[test]
fn repeat_times_each_puzzle_that_often_and_counts_it_once() {
    let here = Scratch::new();
    for (passes, total) in [(1, "600"), (4, "150")] {
        let row =
            scripted(&here, 0, "time=$((60 / seen)) guesses=2", &format!("--repeat {passes}"));
        assert_eq!([&row["time_total_ns"], &row["guesses_total"]], [total, "20"]);
        assert_eq!(here.read("log").matches(&here.read("puzzles")[..81]).count(), passes);
    }
    here.refuses("run --repeat 0", "--repeat");
}

#[test]
fn a_time_that_never_settles_is_marked_on_its_own_row() {
    let here = Scratch::new();
    let row = scripted(&here, 0, "time=$((40000000 / seen))", "-v first+hidden");
    assert_eq!(row["in_doubt"], "true");
    assert_has(&here.read("run/report.html"), "in doubt");
}

#[test]
fn a_luckier_search_or_a_wrong_answer_in_a_later_pass_is_no_gain() {
    let here = Scratch::new();
    let row = scripted(&here, 0, "time=$((60 / seen)) guesses=$seen", "--repeat 3");
    assert_eq!([&row["time_total_ns"], &row["guesses_total"]], ["600", "10"]);
    let row = scripted(&here, 1, "[ $line$seen != ${third}2 ] || count=1", "--repeat 3");
    assert_eq!(row["wrong"], "1");
}

#[test]
fn a_first_call_is_not_timed_and_warmup_gives_a_jit_longer() {
    let here = Scratch::new();
    let row = scripted(&here, 0, "[ $calls = 1 ] || time=100", "--repeat 1");
    assert_eq!(row["time_total_ns"], "1000");
    let row = scripted(&here, 0, "[ $calls -le 10 ] || time=100", "--repeat 1 --warmup 3");
    assert_eq!(row["time_total_ns"], "1000");
}

#[test]
fn a_time_out_counts_with_the_time_that_it_used() {
    let here = Scratch::new();
    let row = scripted(&here, 1, "time=0; [ $line != $third ] || sleep 600", "--timeout 2 -v band");
    assert_eq!(
        [&row["failed"], &row["timed_out"], &row["time_total_ns"]],
        ["1", "1", "2000000000"]
    );
    let payoff = &here.csv("run/payoff.csv")[0];
    assert!(payoff["time_factor"].parse::<f64>().unwrap() > 1.0 && payoff["timed_out_from"] == "1");
    assert_has(&here.read("run/report.html"), "≥200 ms");
}

#[test]
fn every_time_has_an_interval_from_200_puzzles_up_but_not_from_200_isomorphs() {
    let here = Scratch::new();
    let variants = format!("-v band -v lanes -v 'cmd:{BINARY} solve -j 1' -o run --force");
    let bounds = || {
        [("summary", "ns_low"), ("payoff", "time_high")].into_iter().flat_map(|(file, name)| {
            here.csv(&format!("run/{file}.csv"))
                .into_iter()
                .map(move |row| row[name].parse::<f64>().is_ok())
        })
    };
    here.ok(&format!("run builtin:easy --take 200 {variants}"));
    assert_eq!(bounds().collect::<Vec<_>>(), [true; 5]);
    here.piped(0, &format!("run - {variants}"), EASY.repeat(5));
    assert_eq!(bounds().collect::<Vec<_>>(), [true; 5]);
    here.ok(&format!("run builtin:easy --take 1 --isomorphs 20000 {variants}"));
    assert_eq!(bounds().collect::<Vec<_>>(), [false; 5]);
}

/// It solves a whole batch at once, and gives the nth puzzle the time that its function says.
struct Batched(Box<dyn Solver>, fn(u64) -> Option<u64>);

impl Solver for Batched {
    fn solve(&mut self, puzzle: &Puzzle, limits: &Limits) -> Outcome {
        self.0.solve(puzzle, limits)
    }

    fn solve_batch(&mut self, puzzles: &[Puzzle], limits: &Limits, outcomes: &mut Vec<Outcome>) {
        for (n, puzzle) in (0..).zip(puzzles) {
            let outcome = self.solve(puzzle, limits);
            outcomes.push(match self.1(n) {
                Some(time) => outcome.with_time(Duration::from_micros(time)),
                None => outcome,
            });
        }
    }
}

/// It counts solutions rightly, but panics while its flag is set.
struct Plain(Box<dyn Solver>, Arc<AtomicBool>);

impl Solver for Plain {
    fn solve(&mut self, puzzle: &Puzzle, limits: &Limits) -> Outcome {
        assert!(!self.1.load(Ordering::SeqCst), "this panic is part of the test");
        self.0.solve(puzzle, limits)
    }
}

fn band() -> Box<dyn Solver> {
    dokubench::solver("band").unwrap()
}

#[test]
fn a_library_solver_is_labelled_by_how_its_times_come_about() -> Result<(), dokubench::Error> {
    let here = Scratch::new();
    let plan =
        Plan::new().dataset("builtin:multi")?.solver("plain", || Plain(band(), Arc::default()))?;
    let plan = plan.solver("untimed", || Batched(band(), |_| None))?;
    let plan = plan.solver("even", || Batched(band(), |_| Some(7)))?;
    plan.solver("uneven", || Batched(band(), Some))?.run_into(here.path("run"))?;
    let rows = here.csv("run/summary.csv");
    assert_eq!(column(&rows, "timing"), ["each", "batch", "batch", "shared"]);
    assert_eq!(column(&rows, "multiple"), ["1000"; 4]);
    assert!(rows[1]["ns_per_puzzle"].parse::<u64>().is_ok() && rows[1]["p50_ns"].is_empty());
    Ok(())
}

#[test]
fn a_plan_whose_run_failed_can_run_again() -> Result<(), dokubench::Error> {
    let panics = Arc::new(AtomicBool::new(true));
    let flag = panics.clone();
    let plan = Plan::new()
        .dataset("builtin:poj3074")?
        .solver("mine", move || Plain(band(), flag.clone()))?;
    assert!(std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| plan.run())).is_err());
    panics.store(false, Ordering::SeqCst);
    let run = plan.run()?;
    assert!(run.is_complete() && run.summaries().all(|summary| summary.puzzles() == 2));
    Ok(())
}
