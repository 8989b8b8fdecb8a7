//! `fuzz`, and `generate --against`.

use crate::support::*;

fn solver(flags: &str) -> String {
    format!(
        "--build 'cc -O2 -shared -fPIC -DFEWEST -DHIDDEN {flags} -o {{out}} s.c' --solver 'lib:{{out}}#solve'"
    )
}

/// The puzzles of a list of failures, each with its answer, which is checked.
#[track_caller]
fn stated_rightly(here: &Scratch, file: &str) -> Vec<String> {
    let written = here.read(file);
    let stated =
        Vec::from_iter(written.lines().filter(|line| !line.starts_with('#')).map(str::to_owned));
    assert_eq!(Vec::from_iter(here.ok(&format!("solve {file} --count")).stdout.lines()), stated);
    stated
}

#[track_caller]
fn assert_no_mistake(here: &Scratch, fuzz: &str) {
    with_rising_limits(|scale| {
        assert_has(
            &here.ok(&format!("{fuzz} --budget {}", 2.0 * scale)).stdout,
            "made no mistake on",
        );
    });
}

#[test]
#[ignore = "needs cc"]
fn a_bug_in_one_puzzle_of_ten_thousand_is_found_and_written_with_its_answer() {
    let here = Scratch::with_c_solver();
    with_rising_limits(|scale| {
        let fuzz =
            format!("fuzz {} --budget {} -o failures.txt", solver("-DWRONG=10000"), 20.0 * scale);
        assert_has(&here.exits(1, &fuzz).stdout, "wrong answer: it found 0 solutions");
    });
    let stated = stated_rightly(&here, "failures.txt");
    here.exits(1, &format!("run failures.txt {} -o run", solver("-DWRONG=10000")));
    assert_eq!(here.csv("run/summary.csv")[0]["wrong"], stated.len().to_string());
    here.refuses("fuzz band failures.txt -o failures.txt", "which this command reads");
}

#[test]
#[ignore = "needs cc"]
fn a_right_solver_passes_and_a_crash_is_shrunk() {
    let here = Scratch::with_c_solver();
    assert_no_mistake(&here, &format!("fuzz {} -o none.txt", solver("")));
    assert!(!here.path("none.txt").exists());
    assert_has(
        &here.exits(1, &format!("fuzz {} --budget 600 -o crash.txt", solver("-DCRASH"))).stdout,
        "SIGABRT",
    );
    // A puzzle with no solution keeps the blanks in which every digit would clash.
    let puzzles = here.ok("convert crash.txt").stdout;
    assert!(
        puzzles.lines().all(|puzzle| puzzle.starts_with("12") && puzzle.matches('.').count() < 30),
        "{puzzles}"
    );
}

#[test]
#[ignore = "needs cc"]
fn faults_on_clashing_full_and_empty_grids_are_found_and_written_as_a_dataset() {
    let here = Scratch::with_c_solver();
    for (fault, count) in [("TRUSTING", ":0"), ("HANG", ":0"), ("FULL", ":1:"), ("EMPTY", ":2+")] {
        with_rising_limits(|scale| {
            let limits = format!("--timeout {} --budget {}", 1.5 * scale, 8.0 * scale);
            here.exits(1, &format!("fuzz {} {limits} -o found.txt", solver(&format!("-D{fault}"))));
            let stated = stated_rightly(&here, "found.txt");
            assert!(stated.iter().all(|line| line[81..].starts_with(count)), "{stated:?}");
        });
    }
}

#[test]
fn a_hang_that_outlasts_the_budget_is_reported_and_not_run_again() {
    let here = Scratch::new();
    // It gets through the warm-up, which is a job of three puzzles.
    let hangs = "echo dokubench-worker 1
        while read _ count _; do
            [ $count = 1 ] && echo >> calls && sleep 600
            while [ $((count -= 1)) -ge 0 ]; do read _; echo '0 - 1 - -'; done
        done";
    here.write("hangs.sh", hangs);
    with_rising_limits(|scale| {
        here.write("calls", "");
        let fuzz =
            format!("fuzz 'worker:sh hangs.sh' --budget {scale} --timeout {} -j 1", 2.0 * scale);
        assert_has(&here.exits(1, &fuzz).stdout, "1 failure in 1 puzzle");
        assert_eq!(here.read("calls").lines().count(), 1);
    });
}

#[test]
fn a_slow_solver_is_not_blamed_for_a_stop_and_does_not_pass_untried() {
    let here = Scratch::new();
    // It is right, but pauses for $1 seconds before each job, and stalls on one of over three puzzles.
    let slow = r#"echo dokubench-worker 1
        while read request count rest; do
            echo >> calls; sleep $1; [ $count -gt 3 ] && sleep 600
            { echo $request $count $rest; while [ $((count -= 1)) -ge 0 ]; do read line; echo $line; done; } |
                "$DOKUBENCH" worker auto | tail -n +2
        done"#;
    here.write("slow.sh", slow);
    here.refuses("fuzz 'worker:sh slow.sh 1' --budget 0.5 -j 1", "raise --budget");
    assert!(here.read("calls").lines().count() <= 2, "only the warm-up and one puzzle");
    assert_no_mistake(&here, "fuzz 'worker:sh slow.sh 0'");
}

#[test]
fn a_search_of_ours_with_no_cap_ends_with_the_budget() {
    let here = Scratch::new();
    let output =
        here.command("fuzz first builtin:16x16 --max-nodes 0 --budget 0.5").output().unwrap();
    let text = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
    assert!(text.contains("made no mistake on") || text.contains("raise --budget"), "{text}");
    assert!(!text.contains("on 0 puzzles"), "{text}");
}

#[test]
fn a_hang_is_a_failure_and_our_engines_have_none_on_any_kind() {
    let here = Scratch::new();
    here.write("hangs.sh", r#"while read puzzle; do case $puzzle in [1-5]*) sleep 600;; esac; echo $puzzle | "$DOKUBENCH" solve 2>&1; done"#);
    with_rising_limits(|scale| {
        let limits = format!("--budget {} --timeout {}", 3.0 * scale, 0.5 * scale);
        assert_has(
            &here.exits(1, &format!("fuzz 'cmd,each:sh hangs.sh' {limits}")).stdout,
            "timeout",
        );
    });
    assert_no_mistake(&here, "fuzz auto builtin:hard builtin:16x16 builtin:pencilmarks --take 5");
}

#[test]
fn puzzles_against_a_solver_have_one_solution_and_cost_it_more_than_they_began_with() {
    let here = Scratch::new();
    let nodes = |flags: &str| {
        here.shell(
            0,
            &format!(
                "dokubench generate -n 4 {flags} > made; dokubench rate made -v mrv > rated.csv"
            ),
        );
        let rows = here.csv("rated.csv");
        assert_eq!(column(&rows, "solutions"), ["1"; 4]);
        column(&rows, "nodes").iter().map(|nodes| nodes.parse().unwrap_or(100_000)).sum::<u64>()
    };
    with_rising_limits(|scale| {
        assert!(
            nodes(&format!("--kind hard --against mrv --budget {scale}")) > nodes("--kind minimal")
        );
    });
    here.refuses("generate --against mrv", "needs --kind hard");
}

#[test]
fn a_program_is_heard_on_a_puzzle_with_no_solution_after_an_empty_grid() {
    let here = Scratch::new();
    here.write("p.txt", format!("{}\n11{}\n", ".".repeat(81), ".".repeat(79)));
    here.ok(&format!("run p.txt -v 'cmd:{BINARY} solve' -o run"));
    assert_no_mistake(&here, &format!("fuzz 'cmd:{BINARY} solve'"));
}
