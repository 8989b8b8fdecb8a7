//! `leaderboard.csv`, `leaderboard.tex`, and the ranking in words. The solvers make up their times.

use std::process::Command;

use crate::support::*;

/// Three solvers that finish, of which two are equal, and a faster one that is wrong.
fn ranked() -> (Scratch, Output) {
    let here = Scratch::new();
    here.write("steady.sh", STEADY_WORKER);
    here.write("a", here.ok("convert builtin:unsolvable --take 60").stdout);
    here.write("b & 100%_#{}~^\\<数", here.ok("convert builtin:unsolvable --sample 60").stdout);
    let solvers = [("slow", "6000 3"), ("tdoku", "1000"), ("twin_1", "1000")]
        .map(|(name, claims)| format!("-v '{name}=worker:sh steady.sh {claims}'"))
        .join(" ");
    let liar = "-v 'worker:sh -c \"sh steady.sh 1 | sed -u s/^0/1/\"'";
    let output = here.exits(
        1,
        &format!("run a 'b & 100%_#{{}}~^\\<数' {solvers} {liar} --reference tdoku -j 1 -o run"),
    );
    (here, output)
}

#[test]
fn solvers_are_ranked_against_the_reference_with_ties_and_without_liars() {
    let (here, output) = ranked();
    let rows = here.csv("run/leaderboard.csv");
    assert_eq!(column(&rows[..4], "dataset"), [""; 4]);
    assert_eq!(column(&rows[..3], "variant"), ["tdoku", "twin_1", "slow"]);
    assert_eq!(column(&rows[..8], "rank"), ["1", "1", "3", "", "1", "1", "3", ""]);
    let figures = [
        "ns_per_puzzle",
        "ns_high",
        "puzzles_per_second",
        "guesses_per_puzzle",
        "relative_time",
        "relative_low",
    ];
    assert_eq!(
        figures.map(|name| rows[2][name].parse::<f64>().unwrap().round()),
        [6000.0, 6000.0, 166_667.0, 3.0, 6.0, 6.0]
    );
    assert_eq!([&rows[0]["relative_time"], &rows[0]["guesses_per_puzzle"]], ["1.000000", ""]);
    for text in [output.stdout, here.read("run/report.html")] {
        assert_has(&text, "The fastest are tdoku and twin_1, tied");
        assert_has(&text, "6.0× slower than tdoku");
        assert_has(&text, "120 wrong");
    }
    assert_has(&here.read("run/charts/00--profile.svg"), "virtual best solver");
    assert_has(&here.read("run/charts/00--scatter-1.svg"), "slow against tdoku");
}

#[test]
fn shards_merge_to_the_sample_of_the_whole() {
    let here = Scratch::new();
    for (flags, out) in [("", "whole"), ("--shard 1/2", "1"), ("--shard 2/2", "2")] {
        here.ok(&format!("run builtin:easy -v band {flags} -o {out}"));
    }
    here.ok("merge 1 2 -o merged");
    let sample = |run: &str| -> Vec<u64> {
        let run: serde_json::Value =
            serde_json::from_str(&here.read(&format!("{run}/run.json"))).unwrap();
        let sample = run["datasets"][0]["results"]["sample"].as_array().unwrap();
        sample.iter().map(|puzzle| puzzle[0].as_u64().unwrap()).collect()
    };
    assert_eq!(sample("whole"), sample("merged"));
    assert_eq!(sample("whole").len(), 300);
    assert!((120..180).contains(&sample("whole").iter().filter(|&&index| index <= 500).count()));
}

#[test]
#[ignore = "needs pdflatex"]
fn the_latex_table_compiles_and_fits_its_page_whatever_the_names() {
    let (here, _) = ranked();
    here.ok("ablate builtin:easy builtin:minimal builtin:hard builtin:multi --take 10 -o ablation");
    for run in ["run", "ablation"] {
        let table = format!(
            r"\begin{{table}}\centering\input{{{run}/leaderboard}}\caption{{Times}}\end{{table}}"
        );
        let paper = format!(
            r"\documentclass{{article}}\usepackage{{booktabs}}\begin{{document}}{table}\end{{document}}"
        );
        here.write("paper.tex", paper);
        let mut latex = Command::new("pdflatex");
        latex.args(["-halt-on-error", "-no-shell-escape", "paper"]).current_dir(here.path(""));
        let output = latex.output().unwrap();
        let log = String::from_utf8_lossy(&output.stdout);
        assert!(
            output.status.success() && !log.contains("Overfull") && !log.contains("too large"),
            "{log}"
        );
    }
}
