//! `report`.

use std::collections::BTreeMap;
use std::path::Path;

use hdrhistogram::serialization::interval_log::{IntervalLogIterator, LogEntry};

use crate::support::*;

fn files(folder: &Path) -> BTreeMap<String, Vec<u8>> {
    let folders =
        ["", "charts", "hgrm"].map(|inner| std::fs::read_dir(folder.join(inner)).unwrap());
    let paths = folders
        .into_iter()
        .flatten()
        .map(|entry| entry.unwrap().path())
        .filter(|path| path.is_file());
    paths
        .map(|path| {
            (path.strip_prefix(folder).unwrap().display().to_string(), std::fs::read(path).unwrap())
        })
        .collect()
}

#[test]
fn a_copied_run_json_alone_gives_the_same_reports() {
    let here = Scratch::new();
    here.ok("ablate builtin:hard builtin:multi --take 80 --rules locked,x-wing -v lanes --max-nodes 150 -o run");
    here.write("copy/run.json", here.read("run/run.json"));
    here.ok("report copy/run.json");
    let original = files(&here.path("run"));
    assert!(original.len() > 30 && original == files(&here.path("copy")));

    let log = IntervalLogIterator::new(&original["latency.hlog"]).map(Result::unwrap);
    assert_eq!(log.filter(|entry| matches!(entry, LogEntry::Interval(_))).count(), 10);
    let html = here.read("run/report.html").replace("http://www.w3.org/2000/svg", "");
    assert!(!["http", "<script", "src=", "NaN", "inf\""].iter().any(|word| html.contains(word)));
}

#[test]
fn a_run_that_cannot_be_read_says_why() {
    let here = Scratch::new();
    here.ok("run builtin:poj3074 -v band -o run");
    let whole = here.read("run/run.json");
    here.write("cut.json", &whole[..whole.len() / 2]);
    here.refuses("report cut.json", "truncated");
    here.edit_json("run/run.json", |run| {
        run["datasets"][0]["results"]["variants"] = serde_json::json!([])
    });
    here.refuses("report run", "damaged");
    here.edit_json("run/run.json", |run| *run = serde_json::json!({"format_version": 99}));
    here.refuses("report run", "format version 99");
}

#[test]
fn names_stay_text() {
    let here = Scratch::new();
    let name = "=<script>|[x](y)*,\"../../z";
    here.write("puzzles", SAMPLES);
    here.ok("run puzzles -v band -o run");
    here.edit_json("run/run.json", |run| {
        run["datasets"][0]["name"] = name.into();
        run["plan"]["variants"][0]["name"] = name.into();
    });
    here.ok("report run");
    for (file, bytes) in
        files(&here.path("run")).iter().filter(|(file, _)| !file.ends_with(".json"))
    {
        let text = String::from_utf8_lossy(bytes);
        assert!(file.ends_with(".csv") || !text.contains("<script"), "{file}");
        assert!(!file.contains(['<', '|', '=']) && !file.contains(".."), "{file}");
    }
    assert_has(&here.read("run/report.md"), r"\=&lt;script&gt;\|\[x\](y)\*");
    assert_eq!(here.csv("run/summary.csv")[0]["dataset"], format!("'{name}"));
}

#[test]
fn several_runs_stand_side_by_side() {
    let here = Scratch::new();
    here.ok("run builtin:hard --take 9 -v mine=mrv+singles -o before");
    here.ok("run builtin:hard --take 9 -v mine=mrv+singles+probe --max-solutions 1 -o after");
    here.refuses("report before after", "-o DIR");
    here.refuses("report before after -o after --force", "holds another run");
    assert_has(&here.ok("report before after/run.json -o both").stdout, "did not do the same work");
    assert_eq!(column(&here.csv("both/summary.csv"), "run"), ["before", "after"]);
    assert_has(&here.read("both/report.html"), "mine in after");
}

/// `UPDATE_EXPECT=1 cargo test` stores the new output, for a look at the diff.
#[test]
fn the_terminal_output_of_stored_runs() {
    let runs = [
        ("default", "reports/example", ""),
        ("ablation", "tests/data/version-1/ablation", ""),
        ("outside", "tests/data/version-1/outside", "--details"),
        ("unfinished", "tests/data/version-1/unfinished", ""),
    ];
    for (name, stored, flags) in runs {
        let here = Scratch::new();
        here.write("run/run.json", std::fs::read(project_file(stored).join("run.json")).unwrap());
        let output = here.ok(&format!("report run {flags}"));
        assert!(output.stdout.lines().all(|line| line.chars().count() <= 100));
        let all = format!("{}{}", output.stderr, output.stdout);
        assert!(name != "default" || all.lines().count() <= 48);
        expect_test::expect_file![project_file(&format!("tests/data/terminal/{name}.txt"))]
            .assert_eq(&all);
    }
}

#[test]
fn warnings_come_before_the_figures() {
    let here = Scratch::new();
    let both =
        here.shell(0, "dokubench run builtin:poj3074 -v band --shard 1/2 -o run 2>&1").stdout;
    for text in [both, here.read("run/report.html"), here.read("run/report.md")] {
        assert!(text.find("This is shard").unwrap() < text.find("How fast is it?").unwrap());
    }
}

#[test]
fn many_datasets_give_a_small_report_and_whole_csv_files_that_force_clears_away() {
    let here = Scratch::new();
    for (at, puzzles) in EASY.as_bytes().chunks(82 * 3).take(300).enumerate() {
        here.write(&format!("many/{at}"), [b"A title\n", puzzles].concat());
    }
    let output = here.ok("run many -v mrv+hidden -v mrv+singles -v band --repeat 1 -o run");
    assert!(output.stdout.lines().count() + output.stderr.lines().count() < 50);
    assert!(files(&here.path("run")).len() < 600 && here.read("run/report.html").len() < 500_000);
    assert_eq!(here.csv("run/summary.csv").len(), 900);
    assert_eq!(here.csv("run/leaderboard.csv").len(), 903);
    here.ok("run builtin:poj3074 -v band -o run --force");
    assert_eq!(here.path("run/hgrm").read_dir().unwrap().count(), 1);
}
