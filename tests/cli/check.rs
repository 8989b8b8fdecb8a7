//! `check` and `duel`. Solvers here report made-up times, so that no test depends on a clock.

use serde_json::{Value, json};

use crate::support::*;

const BASELINE: &str = "project/base/run.json";

fn with_baseline() -> Scratch {
    let here = Scratch::new();
    here.write("project/puzzles", here.ok("convert builtin:hard --take 10").stdout);
    here.ok("run project/puzzles -v mrv+singles -v lanes -o project/base");
    here
}

fn scale_nodes(run: &mut Value, variant: usize, factor: f64) {
    let total = &mut run["datasets"][0]["results"]["variants"][variant]["nodes"]["total"];
    *total = json!((total.as_f64().unwrap() * factor) as u64);
}

#[test]
fn a_baseline_holds_in_another_clone_until_its_dataset_changes() {
    let here = with_baseline();
    std::fs::rename(here.path("project"), here.path("clone")).unwrap();
    here.write("clone/puzzles", here.read("clone/puzzles").replace('\n', "\r\n"));
    assert_has(&here.ok("check clone/base").stdout, "2 passed");
    here.write("clone/puzzles", SAMPLES);
    here.refuses("check clone/base", "has changed");
}

#[test]
fn more_nodes_fail_and_fewer_pass() {
    let here = with_baseline();
    let nodes = here.csv("project/base/summary.csv")[0]["nodes_total"].clone();
    here.edit_json(BASELINE, |run| scale_nodes(run, 0, 0.98));
    here.write("summary", "earlier\n");
    let check = format!("dokubench check {BASELINE} --junit junit.xml --markdown verdict.md");
    let output = here.shell(1, &format!("export GITHUB_STEP_SUMMARY=summary; {check}"));
    assert_has(&output.stdout, "FAIL  puzzles  mrv+singles: nodes rose from");
    assert_has(&here.read("verdict.md").replace(',', ""), &format!("to {nodes} "));
    assert_eq!(here.read("summary"), format!("earlier\n\n{}", here.read("verdict.md")));
    assert_has(&here.read("junit.xml"), r#"tests="2" failures="1""#);
    here.ok(&format!("check {BASELINE} --tolerance 3"));

    here.edit_json(BASELINE, |run| scale_nodes(run, 0, 2.0));
    assert_has(&here.ok(&format!("check {BASELINE} --markdown verdict.md")).stdout, "--update");
    assert_has(&here.read("verdict.md"), " with `check --update`.");
    here.ok(&format!("check {BASELINE} --update"));
    assert!(!here.ok(&format!("check {BASELINE}")).stdout.contains("--update"));
}

#[test]
fn across_revisions_only_answers_count() {
    let here = with_baseline();
    here.edit_json(BASELINE, |run| {
        scale_nodes(run, 1, 0.5);
        run["plan"]["variants"][1]["revision"] = json!(0);
    });
    assert_has(&here.ok("check project/base").stdout, "only its answers");
    here.edit_json(BASELINE, |run| {
        run["datasets"][0]["results"]["variants"][1]["solutions"] = json!(11)
    });
    assert_has(&here.exits(1, "check project/base").stdout, "solutions went from 11 to 10");
}

#[test]
fn a_missing_variant_fails_and_cannot_be_updated_away() {
    let here = with_baseline();
    here.edit_json(BASELINE, |run| run["plan"]["variants"][1]["spec"] = json!("quantum"));
    assert_has(&here.exits(1, "check project/base --update").stdout, "`quantum` is missing");
    here.exits(1, "check project/base");
}

#[test]
fn stored_commands_start_only_when_allowed() {
    let here = Scratch::new();
    here.write("mine.sh", r#"touch started; exec "$DOKUBENCH" worker band"#);
    here.ok("run builtin:poj3074 -v 'worker:sh mine.sh' --shard 1/1 -o run");
    std::fs::remove_file(here.path("started")).unwrap();
    here.refuses("check run", "--allow-external");
    here.refuses(&format!("check run --allow-external --against '{BINARY}'"), "duel");
    here.ok("report run");
    here.ok("merge run -o deeper/merged");
    assert!(!here.path("started").exists());
    here.ok("check deeper/merged --allow-external");
    assert!(here.path("started").exists());
}

#[test]
fn a_pipe_cannot_be_checked() {
    let here = Scratch::new();
    here.piped(0, "run - -v band -o run", SAMPLES);
    here.refuses("check run", "pipe");
}

/// A worker that finds no solutions, and claims that puzzle line `$line` took `$1` nanoseconds.
const CLAIMS: &str = r#"echo >> "starts${#1}"; luck=$(wc -l < "starts${#1}"); echo dokubench-worker 1
while read _ count _; do while [ $((count -= 1)) -ge 0 ]; do read line; eval "time=$1"; echo "0 - $time - -"; done; done"#;

#[test]
fn a_duel_passes_fails_or_admits_doubt() {
    let here = Scratch::new();
    here.write("claims.sh", CLAIMS);
    let duel = |code, time: &str, flags: &str| {
        let sides = format!(r#"'old=worker:sh claims.sh 1000' "new=worker:sh claims.sh '{time}'""#);
        here.exits(code, &format!("duel {sides} builtin:unsolvable {flags}")).stdout
    };
    assert_has(&duel(0, "1040", "--take 20 --budget 600"), "1.040");
    // Slow on one puzzle in twenty, and then by the luck of the process.
    let one = here.ok("convert builtin:unsolvable --take 1").stdout;
    let slow_on_one = format!("1000; [ $line != {} ] || time=5000", one.trim());
    assert_has(&duel(1, &slow_on_one, "--take 20 --budget 600"), "1.200");
    with_rising_limits(|scale| {
        let text = duel(3, "$((luck % 2 * 2000 + 75))", &format!("--take 1 --budget {scale}"));
        assert_has(&text, "too uncertain");
    });
    // Twelve pairs are too few to tell, so it goes on.
    assert!(!duel(1, "$((luck % 2 * 1200 + 800))", "--take 1 --budget 600").contains(" 12 pairs"));
    assert_has(
        &here.exits(1, "duel band 'worker:sh claims.sh 1' builtin:easy").stdout,
        "wrong answer",
    );
}

#[test]
fn against_refuses_a_program_that_is_no_dokubench() {
    let here = Scratch::new();
    here.ok("run builtin:poj3074 -v band -o run");
    for program in ["/bin/ls", "/bin/cat", "run/run.json"] {
        here.refuses(&format!("check run --against {program}"), "does not answer as one");
    }
}

#[test]
fn against_duels_each_variant_with_the_other_build() {
    let here = Scratch::new();
    here.ok("run builtin:unsolvable --take 20 -v band -o run");
    for (code, time) in [(1, 1), (0, 1_000_000_000_000_u64)] {
        here.write_program("old", &format!("#!/bin/sh\nset -- {time}\n{CLAIMS}"));
        assert_has(&here.exits(code, "check run --against old").stdout, "new ÷ old time");
    }
}

#[test]
fn capped_puzzles_excuse_only_the_differences_that_they_can_explain() {
    let here = Scratch::new();
    here.ok("run builtin:hard --take 40 -v band --max-nodes 80 -o base");
    let stored = here.read("base/run.json");
    let capped: u64 = here.csv("base/summary.csv")[0]["capped"].parse().unwrap();
    assert!((5..35).contains(&capped));
    let check = |exit, [capped, unique, unsolvable]: [u64; 3]| {
        here.write("base/run.json", &stored);
        here.edit_json("base/run.json", |run| {
            run["plan"]["variants"][0]["revision"] = json!(0);
            let tally = &mut run["datasets"][0]["results"]["variants"][0];
            tally["solutions"] = json!(unique);
            for (status, count) in
                [("capped", capped), ("unique", unique), ("unsolvable", unsolvable)]
            {
                tally["statuses"][status] = json!(count);
            }
        });
        here.exits(exit, "check base").stdout
    };
    assert_has(&check(0, [capped + 1, 39 - capped, 0]), "no solution count for");
    assert_has(&check(1, [0, 40, 0]), "capped puzzles rose from 0");
    here.write("base/run.json", &stored);
    here.edit_json("base/run.json", |run| run["plan"]["settings"]["max_nodes"] = json!(0));
    here.ok("check base --tolerance 1000");
    here.edit_json("base/run.json", |run| {
        let statuses = &mut run["datasets"][0]["results"]["variants"][0]["statuses"];
        (statuses["unique"], statuses["multiple"]) = (json!(39 - capped), json!(1));
    });
    assert_has(&here.exits(1, "check base --tolerance 1000").stdout, "multiple went from 1 to 0");
}

#[test]
fn verdicts_are_also_json() {
    let here = with_baseline();
    here.write("claims.sh", CLAIMS);
    let rows = || here.json("verdict.json")["rows"].clone();
    here.ok("check project/base --json verdict.json");
    let row = &rows()[1];
    assert_eq!(
        [&row["dataset"], &row["variant"], &row["measure"], &row["outcome"]],
        ["puzzles", "lanes", "counts", "pass"]
    );
    assert_has(row["reason"].as_str().unwrap(), "as before");

    let duel = "duel 'worker:sh claims.sh 1000' 'worker:sh claims.sh 1500' builtin:unsolvable --json verdict.json";
    here.exits(1, &format!("{duel} --take 9 --budget 600"));
    let row = &rows()[0];
    assert_eq!([&row["measure"], &row["outcome"]], ["time", "fail"]);
    assert!(
        ["ratio", "low", "high"].iter().all(|key| (row[key].as_f64().unwrap() - 1.5).abs() < 1e-9)
    );

    // The budget is gone after the first puzzle of each look.
    here.write("claims.sh", CLAIMS.replace("read line;", "read line; sleep 0.05;"));
    assert_has(&here.exits(3, &format!("{duel} --budget 0.1")).stdout, "too few puzzles");
    assert_eq!([&rows()[0]["outcome"], &rows()[0]["low"]], [&json!("inconclusive"), &Value::Null]);
}

#[test]
fn a_stored_plan_with_no_isomorphs_is_damaged() {
    let here = Scratch::new();
    here.ok("run builtin:poj3074 -v band --isomorphs 1 -o baseline");
    here.edit_json("baseline/run.json", |run| run["plan"]["settings"]["isomorphs"] = 0.into());
    here.refuses("check baseline", "its isomorphs do not fit");
}

#[test]
fn a_capped_new_side_never_passes() {
    let duel = "duel mrv+singles first builtin:hard --max-nodes 50 --budget 0.5";
    assert_has(&Scratch::new().exits(3, duel).stdout, "--max-nodes");
}

#[test]
fn a_duel_does_not_fail_the_change_that_mends_a_bug() {
    let here = Scratch::new();
    here.write("claims.sh", CLAIMS);
    let first = here.ok("convert builtin:unsolvable --take 1").stdout;
    here.write(
        "buggy.sh",
        CLAIMS.replace(
            "echo \"0 -",
            &format!("[ $line = {} ] && n=1 || n=0; echo \"$n -", first.trim()),
        ),
    );
    let duel =
        "duel 'worker:sh buggy.sh 1000' 'worker:sh claims.sh 1000' builtin:unsolvable --take 20";
    let output = here.ok(&format!("{duel} --junit junit.xml")).stdout;
    assert_has(&output, "the old side");
    assert_has(&output, "19 puzzles");
    assert_has(&here.read("junit.xml"), " time=\"");
}
