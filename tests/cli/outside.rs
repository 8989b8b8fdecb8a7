//! Outside solvers, good and bad.

use rustix::process::{Pid, Signal, test_kill_process};

use crate::support::*;

/// Forty puzzles, of which only the 25th starts with a 9.
fn with_one_trap() -> Scratch {
    let starting = |nine: bool| EASY.lines().filter(move |line| line.starts_with('9') == nine);
    let lines = starting(false)
        .take(24)
        .chain(starting(true).take(1))
        .chain(starting(false).skip(24).take(15));
    let here = Scratch::new();
    here.write("puzzles", lines.collect::<Vec<_>>().join("\n"));
    here
}

/// Runs one solver alone, and expects the trap to be its only fault.
#[track_caller]
fn assert_caught(here: &Scratch, spec: &str, status: &str, cause: &str) {
    with_rising_limits(|scale| {
        let timeout = if cause == "timeout" { scale } else { 600.0 };
        let run =
            format!("run puzzles -v 'bad={spec}' --timeout {timeout} --per-puzzle -o run --force");
        let output = here.exits(1, &run);
        assert_has(&output.stderr, "bad on puzzles, puzzle 25 (9");
        assert_has(&output.stderr, cause);
        let mut rows = here.csv("run/puzzles.csv");
        assert_eq!(rows.remove(24)["status"], status, "{spec}");
        rows.retain(|row| ["unique", "solved"].contains(&&*row["status"]));
        assert_eq!(rows.len(), 39, "{spec}");
    });
}

#[test]
fn the_examples_work_beside_our_own_variants() {
    let here = Scratch::new();
    here.compile("examples/command.rs", "command");
    here.compile("examples/worker.rs", "worker");
    here.compile("examples/library.rs", "library.so");
    let variants = "-v cmd:./command -v worker:./worker -v lib:library.so#solve -v band";
    let output = here.ok(&format!(
        "run builtin:multi builtin:unsolvable --take 100 {variants} --max-solutions 2 -j 2 -o run"
    ));
    assert_has(&output.stderr, "does less work");
    assert_has(&output.stdout, "start-up, left out");
    let rows = here.csv("run/summary.csv");
    assert_eq!(column(&rows[..4], "solved"), ["100", "0", "0", "0"]);
    assert_eq!(column(&rows[..4], "multiple"), ["0", "100", "100", "100"]);
    assert_eq!(column(&rows[4..], "unsolvable"), ["100"; 4]);
    assert_eq!(
        [&rows[0]["timing"], &rows[0]["guesses_total"], &rows[2]["nodes_total"]],
        ["each", "", ""]
    );
    assert_eq!(rows[1]["guesses_total"], rows[2]["guesses_total"]);
    let entry = &here.json("run/benchmark.json")[0];
    assert!(entry["unit"] == "ns/puzzle" && entry["value"].is_u64(), "it counts nothing");
    assert_eq!(
        here.ok("solve builtin:easy -v lib:library.so#solve").stdout,
        here.ok("solve builtin:easy").stdout
    );
    here.refuses("run -v lib:library.so#slove", "slove");
    here.refuses("run -v cmd:./missing", "cannot start cmd:./missing");
}

#[test]
fn a_library_that_lies_crashes_or_hangs_is_caught_on_that_puzzle() {
    let here = with_one_trap();
    here.compile("tests/data/faulty_library.rs", "faulty.so");
    assert_caught(
        &here,
        "lib:faulty.so#denies",
        "wrong",
        "found 0 solutions, where the right count is 1",
    );
    assert_caught(&here, "lib:faulty.so#overcounts", "wrong", "found 2 solutions");
    assert_caught(&here, "lib:faulty.so#drops_a_given", "wrong", "does not keep the givens");
    assert_caught(&here, "lib:faulty.so#crashes", "failed", "SIGABRT");
    assert_caught(&here, "lib:faulty.so#hangs", "failed", "timeout");
    assert_caught(&here, "lib:faulty.so#only_counts", "wrong", "gave no grid; if it only counts");
    here.ok("run puzzles -v lib,count-only:faulty.so#only_counts -o run --force");
    here.ok("check run --allow-external");
    here.exits(1, "run puzzles -v lib,count-only:faulty.so#overcounts -o run --force");
    here.refuses("solve puzzles -v lib,count-only:faulty.so#only_counts", "add --count");
    here.ok("run puzzles -v lib,flags=3:faulty.so#guesses_its_flags -o run --force");
    assert_eq!(here.csv("run/summary.csv")[0]["guesses_total"], "120");
    here.ok("check run --allow-external");
    here.ok("run puzzles -v lib:faulty.so#babbles -o run --force");
    assert_eq!(here.csv("run/summary.csv")[0]["guesses_total"], "");
}

#[test]
fn a_command_that_misbehaves_is_caught_on_that_puzzle() {
    let here = with_one_trap();
    // It holds all of its output back until the end, as a program with a large buffer would.
    here.write(
        "bad.sh",
        r#"input=$(cat); case "$input" in "") exit;; 9*|*"
9"*) eval "$1";; esac; echo "$input" | "$DOKUBENCH" solve -j 1"#,
    );
    for (misdeed, cause) in [
        ("kill -s SEGV $$", "SIGSEGV"),
        ("echo out of luck >&2; exit 3", "saying: out of luck"),
        ("sleep 600", "timeout"),
        ("yes", "flooded"),
        ("cat /dev/zero", "flooded"),
    ] {
        assert_caught(&here, &format!("cmd:sh bad.sh \"{misdeed}\""), "failed", cause);
    }
}

#[test]
fn a_lone_solver_that_never_finds_a_solution_is_wrong_and_that_is_said_once_with_a_count() {
    let here = with_one_trap();
    let [run, solve] = ["run -o run", "solve"]
        .map(|command| here.exits(1, &format!("{command} puzzles -v 'cmd:sed s/.*/none/'")));
    assert_eq!(here.csv("run/summary.csv")[0]["wrong"], "40");
    assert_eq!(solve.stdout, "wrong\n".repeat(40));
    for errors in [run.stderr, solve.stderr] {
        assert!(errors.matches("wrong answer: it found 0").count() <= 2, "{errors}");
        assert_has(&errors, "40 ");
    }
}

#[test]
fn a_solver_that_fails_on_everything_is_given_up_on() {
    let here = Scratch::new();
    here.write("broken.sh", "echo >> starts; echo dokubench-worker 1; read _; echo nonsense");
    let output = here.exits(1, "run builtin:easy -v 'worker:sh broken.sh' -v band -j 2 -o run");
    assert_has(&output.stderr, "broke the protocol with the line `nonsense`");
    assert_eq!(
        column(&here.csv("run/summary.csv"), "failed"),
        [&EASY.lines().count().to_string(), "0"]
    );
    assert!(here.read("starts").len() < 30);
}

#[test]
fn no_descendant_outlives_us_however_we_end() {
    // `timeout` puts its child in a process group of its own.
    for (ending, wrapper) in [(Signal::INT, ""), (Signal::KILL, ""), (Signal::KILL, "timeout 600 ")]
    {
        let here = Scratch::new();
        here.write(
            "forks.sh",
            "read _ || exit; sleep 600 & echo $! > pid.new; mv pid.new pid; wait",
        );
        let mut child = here.spawn(&format!(
            "run builtin:easy -v 'cmd:{wrapper}sh forks.sh' --timeout 600 -j 1 -o run"
        ));
        wait_until(|| here.path("pid").exists());
        signal(&child, ending);
        assert_eq!(child.wait().unwrap().code(), (ending == Signal::INT).then_some(130));
        let pid: i32 = here.read("pid").trim().parse().unwrap();
        let is_zombie = || {
            std::fs::read_to_string(format!("/proc/{pid}/stat"))
                .is_ok_and(|stat| stat.contains(") Z"))
        };
        wait_until(|| test_kill_process(Pid::from_raw(pid).unwrap()).is_err() || is_zombie());
    }
}

#[test]
fn our_own_search_counts_only_as_far_as_a_claim_needs() {
    let here = Scratch::new();
    here.write("empty", ".".repeat(81));
    let run = "run empty --max-solutions 1000000000000 -o run --force";
    here.ok(&format!("{run} -v 'cmd:{BINARY} solve'"));

    here.write("claims.sh", "echo dokubench-worker 1; while read _ n _; do while [ $((n -= 1)) -ge 0 ]; do read _; echo $1 - 1 - -; done; done");
    let claims = |count: &str| {
        here.exits(1, &format!("{run} -v 'worker,count-only:sh claims.sh {count}'")).stderr
    };
    assert_has(&claims("5"), "found 5 solutions, where the right count is at least 6");
    assert_has(&claims("999999999999"), "could not be checked");
    let output = here.ok("run empty -v 'worker,count-only:sh claims.sh 5' -o run --force");
    assert_has(&output.stderr, "claimed 5 solutions, more than the limit of 2");
}

#[test]
fn a_program_may_take_an_argument_want_spaces_or_print_in_colour() {
    let here = Scratch::new();
    for (spec, script) in [
        ("cmd:sh s {puzzle}", r#"echo "$1" | "$DOKUBENCH" solve"#),
        (
            "cmd,spaces:sh s",
            r#"while read a b; do [ ${#a} = 1 ] && echo "$a$b" | tr -d ' ' | "$DOKUBENCH" solve; done"#,
        ),
        (
            "cmd:sh s",
            r#""$DOKUBENCH" solve | sed "s/[1-9]/$(printf '\033')[32m&$(printf '\033')[0m/g""#,
        ),
    ] {
        here.write("s", script);
        here.ok(&format!("run builtin:easy --take 5 -v '{spec}' -o run --force"));
        assert_eq!(here.csv("run/summary.csv")[0]["solved"], "5", "{spec}");
    }
}

#[test]
fn a_suspended_run_blames_no_solver_for_the_pause() {
    with_rising_limits(|scale| {
        let here = with_one_trap();
        // On the trap it waits until dokubench has been stopped for longer than the time-out.
        here.write(
            "waits.sh",
            r#"while read puzzle; do
        case $puzzle in 9*) touch reached; until [ -e resumed ]; do sleep 0.05; done;; esac
        echo "$puzzle" | "$DOKUBENCH" solve -j 1; done"#,
        );
        let mut child = here.spawn(&format!(
            "run puzzles -v 'cmd:sh waits.sh' --timeout {scale} --repeat 1 -j 1 -o run"
        ));
        wait_until(|| here.path("reached").exists() || child.try_wait().unwrap().is_some());
        assert!(here.path("reached").exists());
        signal(&child, Signal::STOP);
        std::thread::sleep(std::time::Duration::from_secs_f64(scale + 0.2));
        signal(&child, Signal::CONT);
        here.write("resumed", "");
        assert!(child.wait().unwrap().success());
        assert_eq!(here.csv("run/summary.csv")[0]["solved"], "40");
    });
}

#[test]
fn a_batch_program_may_answer_in_any_order_and_its_wrong_grid_is_still_caught() {
    let here = with_one_trap();
    let datasets = "builtin:easy builtin:multi builtin:unsolvable builtin:easy";
    here.write("mixed", here.ok(&format!("convert {datasets} --take 50")).stdout);
    for order in ["sort", "sed -n '1!G;h;$p'"] {
        here.write("any.sh", format!(r#""$DOKUBENCH" solve -j 1 | {order}"#));
        let output = here.ok("run mixed -v 'cmd:sh any.sh' -o run --force");
        assert!(!output.stderr.contains("started again"), "{}", output.stderr);
        let row = &here.csv("run/summary.csv")[0];
        assert_eq!([&row["solved"], &row["unsolvable"], &row["timing"]], ["150", "50", "batch"]);

        let trap = here.piped(0, "solve", here.read("puzzles").lines().nth(24).unwrap()).stdout;
        let spoil = format!("sed '/{}/s/^9/8/'", trap.trim());
        here.write("any.sh", format!(r#""$DOKUBENCH" solve -j 1 | {spoil} | {order}"#));
        assert_caught(&here, "cmd:sh any.sh", "wrong", "not a valid solution");
    }
}

#[test]
fn a_program_may_end_at_more_puzzles_than_there_are_file_descriptors() {
    let here = Scratch::new();
    here.write(
        "quits.sh",
        r#"while read puzzle; do
            answer=$(echo "$puzzle" | "$DOKUBENCH" solve 2>/dev/null); echo "$answer"
            [ "$answer" != "no solution" ] || exit 0
        done"#,
    );
    let solve = "dokubench solve builtin:unsolvable --take 40 -j 1 -v 'cmd:sh quits.sh'";
    assert_eq!(here.shell(0, &format!("ulimit -n 48; {solve}")).stdout, "no solution\n".repeat(40));
}
