//! Passes, warm-up, time-outs and intervals. Solvers here make up their times, so no clock is tested.

use std::collections::BTreeSet;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use dokubench::{Limits, Outcome, Plan, Puzzle, Solver};

use crate::support::*;

/// A worker that finds no solutions. `$1` is shell code that may set `$time`, `$count` or `$guesses`
/// from `$line`, from `$seen`, how often any of its processes has had that line, and from `$calls`.
const SCRIPTED: &str = r#"echo dokubench-worker 1; calls=0; : >> log
while read _ puzzles _; do while [ $((puzzles -= 1)) -ge 0 ]; do
    read line; echo "$$ $line" >> log; seen=$(grep -cF "$line" log); calls=$((calls + 1))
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
fn by_default_a_pause_counts_and_is_in_the_histogram() {
    let row = scripted(&Scratch::new(), 0, "time=100; [ $calls != 9 ] || time=50000000000", "");
    assert_eq!(
        [&row["time_total_ns"], &row["max_ns"], &row["retimed"]],
        ["50000000900", "50000000000", "0"]
    );
}

#[test]
fn repeat_gives_the_mean_of_that_many_processes_and_counts_each_puzzle_once() {
    let here = Scratch::new();
    for (passes, total) in [(1, "600"), (2, "450")] {
        let row =
            scripted(&here, 0, "time=$((60 / seen)) guesses=$seen", &format!("--repeat {passes}"));
        assert_eq!([&row["time_total_ns"], &row["guesses_total"]], [total, "10"]);
        let (log, first) = (here.read("log"), here.read("puzzles")[..81].to_owned());
        assert_eq!(
            BTreeSet::from_iter(log.lines().filter(|line| line.ends_with(&first))).len(),
            passes
        );
    }
    assert_eq!(
        scripted(&here, 1, "[ $line$seen != ${third}2 ] || count=1", "--repeat 3")["wrong"],
        "1"
    );
    here.refuses("run --repeat 0", "--repeat");
}

#[test]
fn one_process_gets_all_of_a_short_dataset_and_nothing_of_another() {
    let here = Scratch::new();
    here.write("worker.sh", r#"while read line; do echo "$line" >> "log-$$"; echo "$line"; done | "$DOKUBENCH" worker band"#);
    here.ok("run a=builtin:easy b=builtin:easy --take 40 -v 'worker:sh worker.sh' -j 2 -o run");
    let logs = here.path("").read_dir().unwrap().flatten();
    let logs = logs.filter_map(|file| std::fs::read_to_string(file.path()).ok());
    let puzzles =
        logs.map(|log| log.lines().filter(|line| line.len() == 81 && EASY.contains(line)).count());
    assert_eq!(Vec::from_iter(puzzles.filter(|&count| count > 0)), [40, 40]);
}

#[test]
fn an_interval_does_not_depend_on_the_order_of_the_file() {
    let here = Scratch::new();
    let puzzles = here.ok("convert builtin:unsolvable --take 200").stdout;
    let mut lines: Vec<&str> = puzzles.lines().collect();
    here.write(
        "worker.sh",
        STEADY_WORKER.replace(
            r#"read _; echo "0 - $1"#,
            r#"read line; time=$1; case $line in .*) time=1000;; esac; echo "0 - $time"#,
        ),
    );
    let mut payoffs = Vec::new();
    for _ in 0..2 {
        here.write("puzzles", lines.join("\n"));
        here.ok("run puzzles -v 'a=worker:sh worker.sh 1000' -v 'b=worker:sh worker.sh 3000' -o run --force");
        payoffs.push(here.csv("run/payoff.csv").remove(0));
        lines.sort();
    }
    assert_eq!(payoffs[0], payoffs[1]);
    assert_ne!(payoffs[0]["time_low"], payoffs[0]["time_high"]);
}

#[test]
fn a_duel_fails_a_pause_or_a_cache_and_passes_equals_that_both_pause() {
    let here = Scratch::new();
    here.write(
        "worker.sh",
        r#"echo dokubench-worker 1; calls=0 had=
while read _ puzzles _; do while [ $((puzzles -= 1)) -ge 0 ]; do
    read line; time=1000 calls=$((calls + 1))
    case $1$((calls % 45)) in pause0) time=45000;; esac
    case "$1 $had" in cache*$line*) time=1;; cache*) time=2000 had=$had$line;; esac
    echo "0 - $time - -"
done; done"#,
    );
    for (exit, old, new) in [(1, "plain", "pause"), (1, "plain", "cache"), (0, "pause", "pause")] {
        let sides = format!("'old=worker:sh worker.sh {old}' 'new=worker:sh worker.sh {new}'");
        here.exits(exit, &format!("duel {sides} builtin:unsolvable --take 70"));
    }
}

#[test]
fn a_first_call_is_not_timed_and_warmup_gives_a_jit_longer() {
    let here = Scratch::new();
    let row = scripted(&here, 0, "[ $calls = 1 ] || time=100", "");
    assert_eq!(row["time_total_ns"], "1000");
    with_rising_limits(|scale| {
        let row = scripted(&here, 0, "[ $calls -le 10 ] || time=100", &format!("--warmup {scale}"));
        assert_eq!(row["time_total_ns"], "1000");
    });
}

#[test]
fn a_time_out_counts_with_the_time_that_it_used() {
    with_rising_limits(|scale| {
        let (here, flags) = (Scratch::new(), format!("--timeout {scale} -v band"));
        let row = scripted(&here, 1, "time=0; [ $line != $third ] || sleep 600", &flags);
        let total = (scale * 1e9).to_string();
        assert_eq!([&row["failed"], &row["timed_out"], &row["time_total_ns"]], ["1", "1", &total]);
        let payoff = &here.csv("run/payoff.csv")[0];
        assert!(
            payoff["time_factor"].parse::<f64>().unwrap() > 1.0 && payoff["timed_out_from"] == "1"
        );
        assert_has(
            &here.read("run/report.html"),
            &format!("≥{}", messages::words::duration(scale * 1e8)),
        );
    });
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

/// It solves a whole batch at once, and gives its nth puzzle the hours that its function says.
struct Batched(Box<dyn Solver>, fn(u64, &Puzzle) -> Option<u64>);

impl Solver for Batched {
    fn solve(&mut self, puzzle: &Puzzle, limits: &Limits) -> Outcome {
        self.0.solve(puzzle, limits)
    }

    fn solve_batch(&mut self, puzzles: &[Puzzle], limits: &Limits, outcomes: &mut Vec<Outcome>) {
        for (n, puzzle) in (0..).zip(puzzles) {
            let outcome = self.solve(puzzle, limits);
            outcomes.push(match self.1(n, puzzle) {
                Some(hours) => outcome.with_time(Duration::from_secs(hours * 3600)),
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
    let plan = plan.solver("untimed", || Batched(band(), |_, _| None))?;
    let plan = plan.solver("even", || Batched(band(), |_, _| Some(7)))?;
    plan.solver("uneven", || Batched(band(), |n, _| Some(n % 9)))?.run_into(here.path("run"))?;
    let rows = here.csv("run/summary.csv");
    assert_eq!(column(&rows, "timing"), ["each", "batch", "batch", "shared"]);
    assert_eq!(column(&rows, "multiple"), ["1000"; 4]);
    assert!(rows[1]["ns_per_puzzle"].parse::<u64>().is_ok() && rows[1]["p50_ns"].is_empty());
    Ok(())
}

#[test]
fn a_library_solver_gains_nothing_from_a_cache() -> Result<(), dokubench::Error> {
    // A puzzle that any instance has seen costs it nothing.
    static SEEN: Mutex<BTreeSet<String>> = Mutex::new(BTreeSet::new());
    let mine = || {
        Batched(band(), |_, puzzle| Some(SEEN.lock().unwrap().insert(puzzle.to_string()).into()))
    };
    let run = Plan::new().dataset("builtin:easy")?.solver("mine", mine)?.run()?;
    assert_eq!(run.summaries().next().unwrap().time(), Duration::from_secs(1000 * 3600));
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
