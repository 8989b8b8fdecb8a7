//! The promise that stored runs keep opening.
//!
//! Commit f019b61 stored `tests/data/version-1`, and commit 95ead7e `tests/data/version-2`.

use std::process::Command;

use crate::support::*;

const VERSIONS: [&str; 2] = ["tests/data/version-1", "tests/data/version-2"];

fn with_stored_runs() -> Scratch {
    let here = Scratch::new();
    let stored = VERSIONS.map(|version| project_file(version).join("."));
    assert!(
        Command::new("cp").arg("-R").args(stored).arg(here.path("")).status().unwrap().success()
    );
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
    for run in
        ["ablation", "outside", "merged", "unfinished", "kinds", "grouped", "programs", "stopped"]
    {
        here.ok(&format!("report {run}"));
        assert_same_tables(&here, run, run);
    }
    let report = here.read("outside/report.html");
    assert_has(&report, "exit status: 9");
    assert_has(&report, "found 0 solutions, where the right count is 1");
    assert_has(&here.read("unfinished/report.html"), "incomplete");
}

#[test]
fn stored_runs_are_still_baselines() {
    let here = with_stored_runs();
    here.ok("check ablation");
    here.ok("check merged");
    here.ok("check kinds");
    here.ok("check grouped");
    assert_has(
        &here.exits(1, "check programs --update --allow-external").stdout,
        "3 passed, 1 failed",
    );

    here.compile("examples/library.rs", "library.so");
    let verdict = here.exits(1, "check outside --update --allow-external").stdout;
    assert_has(&verdict, "11 passed, 1 failed");
}

#[test]
fn stored_shards_merge_with_each_other_and_with_new_ones() {
    let here = with_stored_runs();
    here.ok("merge shard-1 shard-2 -o old");
    assert_same_tables(&here, "old", "merged");

    here.ok("run puzzles.txt -v mrv+singles -v lanes --per-puzzle --shard 2/2 -o new-shard");
    here.ok("merge shard-1 new-shard -o mixed");
    assert!(here.counts("mixed") == here.counts("old"));
}

#[test]
fn an_unfinished_stored_run_resumes() {
    let here = with_stored_runs();
    let plan =
        "run puzzles.txt -v mrv+singles -v lanes -v 'cmd:sh stalls.sh' --per-puzzle --resume";
    let rows_then = here.read("unfinished/puzzles.csv");
    here.ok(&format!("{plan} -o unfinished"));
    here.ok(&format!("{plan} -o whole"));
    // The stored rows have no `line`, so the resumed ones have none either.
    let mut whole = here.counts("whole");
    whole.iter_mut().for_each(|row| drop(row.remove("line")));
    assert!(here.counts("unfinished") == whole);
    assert!(here.read("unfinished/puzzles.csv").starts_with(&rows_then));
}

#[test]
fn stored_shards_of_other_kinds_merge_with_their_groups() {
    let here = with_stored_runs();
    here.ok("merge grouped-1 grouped-2 -o old");
    assert_same_tables(&here, "old", "grouped");

    let plan = "run sixes.csv marks.csv --box 3x2 -v mrv+singles -v auto --by rating --per-puzzle";
    here.ok(&format!("{plan} --shard 2/2 -o new-shard"));
    here.ok("merge grouped-1 new-shard -o mixed");
    assert!(here.counts("mixed") == here.counts("old"));
}

#[test]
fn an_unfinished_stored_run_of_another_kind_resumes_with_its_groups() {
    let here = with_stored_runs();
    let plan = "run sixes.txt -v mrv+singles -v auto -v 'cmd:sh waits.sh' --by clues --per-puzzle --resume";
    let rows_then = here.read("stopped/puzzles.csv");
    assert!((10..180).contains(&rows_then.lines().count()));
    here.ok(&format!("{plan} -o stopped"));
    here.ok(&format!("{plan} -o whole"));
    assert!(here.counts("stopped") == here.counts("whole"));
    assert!(here.read("stopped/puzzles.csv").starts_with(&rows_then));
}
