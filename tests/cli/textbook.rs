//! The heuristics of a course on constraint satisfaction.

use serde_json::Value;

use crate::support::*;

#[test]
fn the_suite_has_the_courses_names_and_counts_the_dead_ends_that_explain_shows() {
    let here = Scratch::new();
    here.write("one", &EASY[..82]);
    let output = here.ok("run one --suite textbook -o run");
    assert_has(&output.stdout, "dead ends");
    assert_has(&here.read("run/leaderboard.tex"), "Dead ends");
    let rows = here.csv("run/summary.csv");
    assert_eq!(
        column(&rows, "variant"),
        ["backtracking", "forward-checking", "AC-3", "MRV", "degree", "LCV"]
    );
    for row in rows {
        assert_eq!([&row["max_solutions"], &row["capped"]], ["1", "0"]);
        here.ok(&format!(
            "explain one -v {} --max-solutions 1 --max-nodes 0 --json tree.json",
            row["spec"]
        ));
        let tree: Value = serde_json::from_str(&here.read("tree.json")).unwrap();
        let nodes = tree["variants"][0]["nodes"].as_array().unwrap();
        let counts =
            [nodes.len(), nodes.iter().filter(|node| node["result"] == "dead-end").count()];
        assert_eq!(
            counts.map(|count| count.to_string()),
            [&*row["nodes_total"], &row["dead_ends_total"]]
        );
    }
}

#[test]
fn its_words_can_be_ablated_and_its_terms_get_our_names() {
    let here = Scratch::new();
    here.ok("ablate builtin:easy --take 5 --base first --rules forward,lcv -o run");
    assert_eq!(
        column(&here.csv("run/summary.csv"), "variant"),
        ["first", "first+forward", "first+lcv", "first+forward+lcv"]
    );
    for (typed, ours) in [
        ("ac3", "first+naked"),
        ("fc", "first+forward"),
        ("backtracking", "first"),
        ("mrv+degree", "degree"),
    ] {
        here.refuses(&format!("run -v {typed}"), &format!("`{ours}`"));
    }
}
