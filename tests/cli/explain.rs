//! `dokubench explain`.

use serde_json::Value;

use crate::support::*;

const PUZZLE: &str =
    "4.....8.5.3..........7......2.....6.....8.4......1.......6.3.7.5..2.....1.4......";

fn trees(here: &Scratch, arguments: &str) -> Vec<Value> {
    here.ok(&format!("explain {arguments} --json trees.json"));
    let json: Value = serde_json::from_str(&here.read("trees.json")).unwrap();
    json["variants"].as_array().unwrap().clone()
}

#[test]
fn trees_have_the_nodes_and_guesses_that_run_counts_on_every_kind() {
    let here = Scratch::new();
    let variants = "-v mrv+singles -v degree+singles+locked+alldiff --max-nodes 3000";
    for dataset in ["builtin:hard", "builtin:16x16", "builtin:pencilmarks"] {
        here.ok(&format!("run {dataset} --take 3 {variants} --per-puzzle -o run --force"));
        let third = &here.csv("run/puzzles.csv")[4..];
        let trees = trees(&here, &format!("{dataset} --index 3 {variants}"));
        assert_eq!(trees.len(), 2);
        for (tree, row) in trees.iter().zip(third) {
            let nodes = tree["nodes"].as_array().unwrap();
            assert_eq!(tree["name"], *row["variant"]);
            assert_eq!(nodes.len().to_string(), row["nodes"]);
            assert!(nodes[0]["parent"].is_null());
            assert!((1..nodes.len()).all(|at| nodes[at]["parent"].as_u64().unwrap() < at as u64));
            if row["status"] != "capped" {
                let guesses = nodes.iter().filter(|node| node["choice"]["guess"] == true);
                assert_eq!(guesses.count().to_string(), row["guesses"]);
            }
        }
    }
}

#[test]
fn the_terminal_says_where_two_searches_part() {
    let output = Scratch::new().ok(&format!("explain {PUZZLE} -v mrv+naked -v mrv+singles"));
    assert_has(
        &output.stdout.replace('\n', " "),
        "hidden singles put 1 in r8c6, its only place in box 8; without that, `mrv+naked` guesses \
         8 in r7c2, with 618 nodes below that guess and 674 nodes below the start.",
    );
}

#[test]
fn a_page_of_a_hundred_thousand_nodes_is_small() {
    let here = Scratch::new();
    let output = here.ok(&format!("explain {PUZZLE} -v first -v mrv -o page.html"));
    assert_has(&output.stdout, "100,000");
    let page = here.read("page.html");
    assert!(page.len() < 5_000_000, "{} bytes", page.len());
}

#[test]
fn what_cannot_be_explained_is_refused_with_the_cause() {
    let here = Scratch::new();
    here.write("two.txt", SAMPLES);
    here.refuses("explain two.txt", "choose one with --index N");
    here.refuses("explain two.txt --index 3", "has only 2 puzzles");
    here.refuses("explain two.txt --index 1 -o trees.png", "writes .html or .svg");
    here.refuses("explain two.txt --index 1 -v lanes", "no tree to show");
    here.refuses("explain two.txt --index 1 --json two.txt", "which this command reads");
    here.refuses(&format!("explain {}", &PUZZLE[1..]), "80 cells where 81 are needed");
}

#[test]
fn a_report_gives_a_command_for_its_hardest_puzzles_that_works() {
    let here = Scratch::new();
    here.ok("run builtin:hard --take 20 -v mrv+singles -v mrv+singles+locked -o run");
    let report = here.read("run/report.md");
    let command = report.split('`').find_map(|code| code.strip_prefix("dokubench explain "));
    let trees = trees(&here, command.expect(&report));
    assert_eq!(trees.len(), 2);
    for tree in trees {
        let (name, nodes) = (tree["name"].as_str().unwrap(), tree["nodes"].as_array().unwrap());
        assert_has(&report.replace(',', ""), &format!("| {name} | {} nodes ", nodes.len()));
    }
}

#[test]
fn the_terminal_gives_the_reason_for_a_removal() {
    let output =
        Scratch::new().ok(&format!("explain {PUZZLE} -v mrv+singles -v mrv+singles+locked"));
    assert_has(
        &output.stdout.replace('\n', " "),
        "remove 7 from r2c1, as box 3 must have its 7 in r2c7 or r2c9, within row 2;",
    );
}

#[test]
fn the_picture_in_the_readme_is_what_its_command_draws() {
    let here = Scratch::new();
    here.ok("explain builtin:minimal --index 341 -v guessing=mrv -v with-singles=mrv+singles \
             -v and-locked=mrv+singles+locked -v and-alldiff=mrv+singles+locked+alldiff -o trees.svg");
    expect_test::expect_file![project_file("docs/trees.svg")].assert_eq(&here.read("trees.svg"));
}
