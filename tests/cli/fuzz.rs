//! `fuzz`, and `generate --against`.

use crate::support::*;

fn solver(flags: &str) -> String {
    format!(
        "--build 'cc -O2 -shared -fPIC -DFEWEST -DHIDDEN {flags} -o {{out}} s.c' --solver 'lib:{{out}}#solve'"
    )
}

#[test]
#[ignore = "needs cc"]
fn a_bug_in_one_puzzle_of_ten_thousand_is_found_and_written_with_its_answer() {
    let here = Scratch::with_c_solver();
    let output = here.exits(1, &format!("fuzz {} -o failures.txt", solver("-DWRONG=10000")));
    assert_has(&output.stdout, "wrong answer: it found 0 solutions");
    let stated: Vec<String> = here
        .read("failures.txt")
        .lines()
        .filter(|line| !line.starts_with('#'))
        .map(|line| format!("{line}\n"))
        .collect();
    assert_eq!(here.ok("solve failures.txt --count").stdout, stated.concat());
    here.exits(1, &format!("run failures.txt {} -o run", solver("-DWRONG=10000")));
    assert_eq!(here.csv("run/summary.csv")[0]["wrong"], stated.len().to_string());
    here.refuses("fuzz band failures.txt -o failures.txt", "would replace the dataset");
}

#[test]
#[ignore = "needs cc"]
fn a_right_solver_passes_and_a_crash_is_shrunk() {
    let here = Scratch::with_c_solver();
    assert_has(
        &here.ok(&format!("fuzz {} --budget 2 -o none.txt", solver(""))).stdout,
        "made no mistake on",
    );
    assert!(!here.path("none.txt").exists());
    assert_has(
        &here.exits(1, &format!("fuzz {} -o crash.txt", solver("-DCRASH"))).stdout,
        "SIGABRT",
    );
    let puzzles = here.ok("convert crash.txt").stdout;
    assert!(
        puzzles.lines().all(|puzzle| puzzle.starts_with("12") && puzzle.matches('.').count() < 15),
        "{puzzles}"
    );
}

#[test]
fn a_hang_is_a_failure_and_our_engines_have_none_on_any_kind() {
    let here = Scratch::new();
    here.write("hangs.sh", r#"while read puzzle; do case $puzzle in [1-5]*) sleep 600;; esac; echo $puzzle | "$DOKUBENCH" solve 2>&1; done"#);
    assert_has(
        &here.exits(1, "fuzz 'cmd,each:sh hangs.sh' --budget 3 --timeout 0.5").stdout,
        "timeout",
    );
    here.ok("fuzz auto builtin:hard builtin:16x16 builtin:pencilmarks --take 5 --budget 0.5");
}

#[test]
fn puzzles_against_a_solver_have_one_solution_and_cost_it_more_than_they_began_with() {
    let here = Scratch::new();
    let nodes = |flags: &str| {
        here.write(
            "rated.csv",
            here.piped(0, "rate -v mrv", here.ok(&format!("generate -n 4 {flags}")).stdout).stdout,
        );
        let rows = here.csv("rated.csv");
        assert_eq!(column(&rows, "solutions"), ["1"; 4]);
        column(&rows, "nodes").iter().map(|nodes| nodes.parse().unwrap_or(100_000)).sum::<u64>()
    };
    assert!(nodes("--kind hard --against mrv --budget 1") > nodes("--kind minimal"));
    here.refuses("generate --against mrv", "needs --kind hard");
}
