//! `leaderboard.csv`, `leaderboard.tex`, and the ranking in words. The solvers make up their times.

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
fn a_stored_run_is_compared_against_another_variant() {
    let here = Scratch::new();
    here.ok("run builtin:hard --take 40 -v mrv+hidden -v mrv+singles -v band -v own=mrv+singles+probe -o run");
    let (stored, before) = (here.read("run/run.json"), here.csv("run/payoff.csv"));
    here.refuses("report run --reference bnad", "`bnad` is not a variant of run");
    assert_has(&here.ok("report run --reference mrv+hidden+naked").stdout, "against mrv+singles");
    assert!(here.read("run/run.json") == stored);
    let rows = here.csv("run/payoff.csv");
    assert_eq!(rows[..2], before[..2]);
    assert_eq!(column(&rows[2..], "from"), ["mrv+hidden", "band", "own"]);
    assert_eq!(column(&rows[2..], "to"), ["mrv+singles"; 3]);
    let score = |row: &Row| ["wins", "ties", "losses"].map(|name| row[name].clone());
    let [wins, ties, losses] = score(&before[1]);
    assert_eq!(score(&rows[2]), score(&before[0]));
    assert_eq!(score(&rows[3]), [""; 3]);
    assert_eq!(score(&rows[4]), [losses, ties, wins]);
    let nodes = ["nodes_low", "nodes_factor", "nodes_high"]
        .map(|name| rows[3][name].parse::<f64>().unwrap());
    assert!(nodes[0] < nodes[1] && nodes[1] < nodes[2], "{nodes:?}");
    let board = here.csv("run/leaderboard.csv");
    assert!(
        board
            .iter()
            .any(|row| row["variant"] == "mrv+singles" && row["relative_time"] == "1.000000")
    );
}

/// The answers for workers that each claim a time, and may claim a count.
fn race(here: &Scratch, solvers: &[(&str, &str)], flags: &str) -> String {
    here.write("steady.sh", STEADY_WORKER);
    let solvers =
        solvers.iter().map(|(name, claims)| format!("-v '{name}=worker:sh steady.sh {claims}' "));
    let run = format!(
        "run builtin:unsolvable --take 60 {} {flags} -j 1 -o run --force",
        String::from_iter(solvers)
    );
    here.ok(&run).stdout
}

#[test]
fn two_or_three_outside_solvers_are_compared_with_each_other() {
    let here = Scratch::new();
    let two = race(&here, &[("b", "6000"), ("a", "1000")], "");
    assert_has(&two, "a puzzle. Head to head, a is 6.0× faster than b (6.00–6.00).");
    let three = race(&here, &[("c", "6000"), ("a", "1000"), ("b", "1020")], "-v band");
    assert_has(
        &three,
        "Of the outside solvers, a is 1.02× faster than b (1.02–1.02), which is unclear, and 6.0× faster than c \
         (6.00–6.00); b is 5.9× faster than c (5.88–5.88).",
    );
}

#[test]
fn solvers_within_three_percent_share_a_rank() {
    let here = Scratch::new();
    race(&here, &[("a", "1000"), ("b", "1020"), ("c", "1060")], "");
    assert_eq!(column(&here.csv("run/leaderboard.csv")[..3], "rank"), ["1", "1", "3"]);
}

#[test]
fn charts_with_long_names_have_titles_that_differ() {
    let here = Scratch::new();
    let [a, b] = ["x-wing", "xy-wing"]
        .map(|own| format!("mrv+singles+locked+{own}+swordfish+alldiff+probe"));
    here.ok(&format!("run builtin:easy --take 10 -v {a} -v {b} -v band -o run"));
    assert_has(&here.read("run/charts/00--scatter-1.svg"), "+x-wing+");
    assert_has(&here.read("run/charts/00--scatter-2.svg"), "+xy-wing+");
    assert_has(
        &here.read("run/report.html"),
        "<title>dokubench report: 3 solvers on builtin:easy, 20",
    );
}

#[test]
fn shards_merge_to_the_sample_of_the_whole() {
    let here = Scratch::new();
    here.ok("run builtin:easy -v band -o whole");
    here.merge_shards("run builtin:easy -v band");
    let sample = |run: &str| -> Vec<u64> {
        let run = here.json(&format!("{run}/run.json"));
        let sample = run["datasets"][0]["results"]["sample"].as_array().unwrap();
        sample.iter().map(|puzzle| puzzle[0].as_u64().unwrap()).collect()
    };
    assert_eq!(sample("whole"), sample("merged"));
    assert_eq!(sample("whole").len(), 300);
    assert!((120..180).contains(&sample("whole").iter().filter(|&&index| index <= 500).count()));
}

#[test]
#[ignore = "needs pdflatex"]
fn the_latex_tables_compile_and_fit_their_pages_with_every_solver_whatever_the_names() {
    let (here, _) = ranked();
    let datasets = String::from_iter((1..=13).map(|at| format!("set-{at}=builtin:minimal ")));
    here.ok(&format!("ablate {datasets} --take 10 -o ablation"));
    let rows = |file: &str| here.read(file).matches("mrv+singles").count();
    assert!(rows("ablation/leaderboard.tex") >= 64 * 5 && rows("ablation/logic.tex") == 64 * 4);
    for run in ["run", "ablation"] {
        let table = ["leaderboard", "rules", "logic"].map(|name| {
            format!(r"\begin{{table}}\centering\input{{{run}/{name}}}\caption{{Times}}\end{{table}}\clearpage")
        });
        let table = format!(r"{}\input{{{run}/logic}}", table.concat());
        let paper = format!(
            r"\documentclass{{article}}\usepackage{{booktabs}}\begin{{document}}{table}\end{{document}}"
        );
        here.write("paper.tex", paper);
        let log = here.shell(0, "pdflatex -halt-on-error -no-shell-escape paper").stdout;
        assert!(!log.contains("Overfull") && !log.contains("too large"), "{log}");
    }
}

#[test]
fn a_lone_solver_is_not_set_against_itself() {
    let text = Scratch::new().ok("run builtin:hard --take 50 -v mrv+singles --max-nodes 5").stdout;
    assert_has(&text, "why it has no rank");
    assert!(!text.contains("against mrv+singles"), "{text}");
}
