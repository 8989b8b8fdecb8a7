//! The promise that stored runs keep opening.
//!
//! Commit f019b61 stored `tests/data/version-1`, commit 95ead7e `version-2`, and commit 00c4b89
//! `version-3`.

use crate::support::*;

const VERSIONS: [&str; 3] =
    ["tests/data/version-1", "tests/data/version-2", "tests/data/version-3"];

fn with_stored_runs() -> Scratch {
    let here = Scratch::new();
    here.shell(0, "cp -R \"$PROJECT\"/tests/data/version-[1-3]/. .");
    here
}

/// Also with the C solver and the C rule that the runs of version 3 name.
fn with_stored_runs_and_c_code() -> Scratch {
    let here = with_stored_runs();
    here.write("s.c", include_str!("../data/switched.c"));
    here.compile("examples/rule.c", "wing.so");
    here
}

/// Every cell of the CSV files that the release wrote for `stored` is as it was, in its place.
#[track_caller]
fn assert_same_tables(here: &Scratch, now: &str, stored: &str) {
    let folders = VERSIONS.map(|version| project_file(version).join(stored));
    let files = folders.iter().find_map(|folder| folder.read_dir().ok()).unwrap();
    let tables =
        files.map(|entry| entry.unwrap().path()).filter(|path| !path.ends_with("run.json"));
    for then in tables {
        let rows = |path| -> Vec<csv::StringRecord> {
            let mut reader = csv::ReaderBuilder::new().has_headers(false).from_path(path).unwrap();
            reader.records().map(Result::unwrap).collect()
        };
        let now = rows(here.path(now).join(then.file_name().unwrap()));
        let then = rows(then);
        assert_eq!(then.len(), now.len());
        for (then, now) in then.iter().zip(&now) {
            assert!(then.iter().eq(now.iter().take(then.len())), "{then:?} became {now:?}");
        }
    }
}

#[test]
fn every_stored_run_opens_whole() {
    let here = with_stored_runs();
    let runs: [&[&str]; 3] = [
        &["ablation", "outside", "merged", "unfinished"],
        &["kinds", "grouped", "programs", "stopped"],
        &["parts", "switches", "rule", "tuned", "paused", "paused-rule", "halted"],
    ];
    for run in runs.concat() {
        here.ok(&format!("report {run}"));
        assert_same_tables(&here, run, run);
    }
    let report = here.read("outside/report.html");
    assert_has(&report, "exit status: 9");
    assert_has(&report, "found 0 solutions, where the right count is 1");
    assert_has(&here.read("unfinished/report.html"), "incomplete");
    assert_has(&here.read("switches/report.html"), "Which switches pay?");
    assert_has(&here.read("tuned/report.html"), "Of the 138 variants tried");
}

#[test]
fn stored_runs_are_still_baselines() {
    let here = with_stored_runs();
    for run in ["ablation", "merged", "kinds", "grouped", "parts", "tuned"] {
        here.ok(&format!("check {run}"));
    }
    assert_has(
        &here.exits(1, "check programs --update --allow-external").stdout,
        "3 passed, 1 failed",
    );

    here.compile("examples/library.rs", "library.so");
    let verdict = here.exits(1, "check outside --update --allow-external").stdout;
    assert_has(&verdict, "11 passed, 1 failed");
}

/// The first release did not store the line of each puzzle, so its rows have none.
#[track_caller]
fn assert_same_counts(here: &Scratch, from_stored: &str, other: &str) {
    let [stored, mut other] = [from_stored, other].map(|run| here.counts(run));
    let lacks_line = |row: &Row| row.get("line").is_some_and(String::is_empty);
    for (_, row) in stored.iter().zip(&mut other).filter(|(row, _)| lacks_line(row)) {
        row.insert("line".to_owned(), String::new());
    }
    assert!(stored == other, "{from_stored}");
}

/// Two stored shards give the stored `whole`, and so does the first with a new shard of `plan`.
#[track_caller]
fn assert_merges(here: &Scratch, shards: &str, whole: &str, plan: &str) {
    here.ok(&format!("merge {shards}-1 {shards}-2 -o old --force"));
    assert_same_tables(here, "old", whole);
    here.ok(&format!("{plan} --shard 2/2 -o new-shard --force"));
    here.ok(&format!("merge {shards}-1 new-shard -o mixed --force"));
    assert_same_counts(here, "old", "mixed");
}

/// Beside a program, a stored run keeps the limit of two solutions that was the default.
#[track_caller]
fn assert_resumes(here: &Scratch, run: &str, plan: &str) {
    here.ok(&format!("{plan} --resume -o {run}"));
    here.ok(&format!("{plan} --max-solutions 2 -o whole --force"));
    assert_same_counts(here, run, "whole");
}

#[test]
fn stored_shards_merge_with_each_other_and_with_new_ones() {
    let here = with_stored_runs();
    for (shards, whole, plan) in [
        ("shard", "merged", "puzzles.txt -v mrv+singles -v lanes"),
        ("grouped", "grouped", "sixes.csv marks.csv --box 3x2 -v mrv+singles -v auto --by rating"),
        ("parts", "parts", "killers.txt jigsaws.txt --take 12 -v mrv+singles -v auto"),
    ] {
        assert_merges(&here, shards, whole, &format!("run {plan} --per-puzzle"));
    }
}

#[test]
fn unfinished_stored_runs_resume_and_keep_their_rows() {
    let here = with_stored_runs();
    for (run, has_lines, plan) in [
        ("unfinished", false, "puzzles.txt -v mrv+singles -v lanes -v 'cmd:sh stalls.sh'"),
        ("stopped", true, "sixes.txt -v mrv+singles -v auto -v 'cmd:sh waits.sh' --by clues"),
        (
            "paused",
            true,
            "jigsaws.txt killers.txt -v mrv+singles -v 'cmd:sh pauses.sh killers.txt'",
        ),
    ] {
        let file = format!("{run}/puzzles.csv");
        let then = here.read(&file);
        assert_resumes(&here, run, &format!("run {plan} --per-puzzle"));
        let (now, kept) = (here.read(&file), then.lines().count() - 1);
        assert!(kept > 0 && now.len() > then.len());
        assert!(now.lines().zip(then.lines()).all(|(now, then)| now.starts_with(then)));
        let without_line = now.lines().filter(|row| row.ends_with(',')).count();
        assert_eq!(without_line, if has_lines { 0 } else { kept }, "{run}");
    }
}

#[test]
fn a_stored_run_on_two_kinds_resumes_with_the_default_suite_that_it_had() {
    let here = with_stored_runs();
    let then = here.csv("halted/summary.csv");
    assert_eq!(column(&then, "puzzles"), [["27"; 6], ["0"; 6]].concat());
    here.ok("run more-nines.txt killers.txt --resume -o halted");

    let suite = column(&then[..6], "variant").join(" -v ");
    here.ok(&format!("run more-nines.txt killers.txt -v {suite} -o whole"));
    let [resumed, whole] = ["halted", "whole"].map(|run| here.csv(&format!("{run}/summary.csv")));
    for name in ["dataset", "variant", "puzzles", "unique", "nodes_total", "guesses_total"] {
        assert_eq!(column(&resumed, name), column(&whole, name));
    }
}

#[test]
#[ignore = "needs cc"]
fn stored_shards_with_switches_merge_and_are_a_baseline() {
    let here = with_stored_runs_and_c_code();
    assert_has(&here.ok("check switches --allow-external").stdout, "4 passed");
    let solver = "--build 'cc -O1 -DWORKER {switches} -o {out} s.c' --solver 'worker:{out}'";
    let switches = "--switch fewest=-DFEWEST --switch hidden=-DHIDDEN";
    assert_merges(
        &here,
        "switches",
        "switches",
        &format!("ablate nines.txt --take 12 {solver} {switches}"),
    );
}

#[test]
#[ignore = "needs cc"]
fn stored_runs_with_a_rule_in_c_are_baselines_and_resume() {
    let here = with_stored_runs_and_c_code();
    assert_has(&here.ok("check rule --allow-external").stdout, "3 passed");

    let variants = "-v mrv+singles+wing -v 'cmd:sh pauses.sh more-nines.txt'";
    let plan = format!("run more-nines.txt --rule 'wing=./wing.so#prune' {variants}");
    assert_eq!(here.csv("paused-rule/summary.csv")[0]["puzzles"], "17");
    assert_resumes(&here, "paused-rule", &plan);
}

#[test]
#[ignore = "needs cadical"]
fn a_stored_sat_solver_keeps_the_encoding_that_was_the_default() {
    let (here, plan) = (Scratch::new(), "run builtin:poj3074 -v sat:cadical");
    for part in 1..=2 {
        here.ok(&format!("{plan} --shard {part}/2 -o {part}"));
    }
    here.edit_json("1/run.json", |run| {
        run["plan"]["variants"][0]["launch"]["spec"] = "sat:cadical".into();
        (run["format_version"], run["complete"]) = (3.into(), false.into());
    });
    here.ok(&format!("{plan} --shard 1/2 --resume -o 1"));
    assert_has(&here.read("1/run.json"), "sat,encoding=extended:cadical");
    here.refuses("merge 1 2 -o both", "another encoding");
}
