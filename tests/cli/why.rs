//! A duel says why a solver got slower. The workers give a multiple of their nodes as their time.
//! It is too short to hold a wait for a core, so none is taken from it.

use serde_json::Value;

use crate::support::*;

/// Builds `old`, and `new` with further flags, and duels them as `kind` solvers. It gives the text and the JSON.
#[track_caller]
fn duel(here: &Scratch, exit: i32, kind: &str, flags: [&str; 2], more: &str) -> (String, Value) {
    let (form, symbol) = if kind == "lib" { ("-shared -fPIC", "#solve") } else { ("-DWORKER", "") };
    for (name, flags) in ["old", "new"].into_iter().zip(flags) {
        here.shell(
            0,
            &format!("cc -O2 {form} {flags} -o {name} \"$PROJECT/tests/data/switched.c\""),
        );
    }
    let sides = format!("'old={kind}:./old{symbol}' 'new={kind}:./new{symbol}'");
    let duel = format!("duel {sides} builtin:easy --take 200 --json v.json {more}");
    (here.exits(exit, &duel).stdout, here.json("v.json"))
}

fn outcomes(verdict: &Value) -> Vec<String> {
    let outcome = |row: &Value| format!("{} {}", row["measure"], row["outcome"]).replace('"', "");
    verdict["rows"].as_array().unwrap().iter().map(outcome).collect()
}

#[test]
#[ignore = "needs cc"]
fn a_worse_choice_is_put_down_to_the_search_and_equal_solvers_get_no_story() {
    let here = Scratch::new();
    let (text, verdict) = duel(&here, 1, "worker", ["-DFEWEST -DHIDDEN", "-DFEWEST"], "");
    assert_has(&text, "slower because it searches");
    assert_has(&text, "each node costs about the same");
    let [time, work] = ["ratio", "work_ratio"].map(|key| verdict["rows"][0][key].as_f64().unwrap());
    assert!((time / work - 1.0).abs() < 0.02, "{verdict}");

    let (text, verdict) = duel(&here, 0, "worker", ["-DFEWEST"; 2], "-o run");
    assert!(
        ["because", "each node", "loss", "lost"].iter().all(|word| !text.contains(word)),
        "{text}"
    );
    assert_eq!(outcomes(&verdict), ["time pass", "startup pass", "memory pass"]);
    assert_eq!(here.read("run/slower.txt"), "");
}

#[test]
#[ignore = "needs cc and valgrind"]
fn a_check_at_each_node_is_put_down_to_dearer_steps_and_is_first_in_the_profile() {
    let here = Scratch::new();
    let (text, verdict) =
        duel(&here, 1, "worker", ["-DFEWEST", "-DFEWEST -DAUDIT"], "--profile=on-failure");
    assert_has(&text, "The search is the same, and each node costs 1.8");
    assert_has(&text, "The loss is spread");
    assert!(
        verdict["functions"][0]["name"] == "audit_grid" && verdict["functions"][0]["old"] == 0,
        "{verdict}"
    );

    let (_, verdict) = duel(
        &here,
        0,
        "lib",
        ["-DFEWEST -DAUDIT", "-DFEWEST"],
        &format!("--profile {SURE_TO_PASS}"),
    );
    let functions = verdict["functions"].as_array().unwrap();
    assert!(functions.last().unwrap()["name"] == "audit_grid" && functions.len() <= 2, "{verdict}");
}

#[test]
fn a_solver_that_cannot_be_profiled_keeps_its_verdict() {
    let duel = format!("duel lanes band builtin:minimal --take 5 --profile {SURE_TO_PASS}");
    assert_has(&Scratch::new().ok(&duel).stdout, "There is no profile of lanes");
}

#[test]
#[ignore = "needs cc"]
fn a_bad_case_is_kept_as_a_dataset_with_the_hardest_first() {
    let here = Scratch::new();
    duel(&here, 0, "worker", ["-DFEWEST"; 2], "");
    here.ok("run builtin:easy --take 200 -v worker:./old --per-puzzle -o plain");
    let mut puzzles = here.csv("plain/puzzles.csv");
    puzzles.sort_by_key(|row| std::cmp::Reverse(row["nodes"].parse::<u64>().unwrap()));

    let tail = format!("-DFEWEST -DTAIL={}", puzzles[2]["nodes"]);
    let (text, _) = duel(&here, 1, "worker", ["-DFEWEST", &tail], "-o run");
    assert_has(&text, "3 of 200 puzzles make all of the loss");
    assert_has(&text, &format!("It lost most on puzzle {} (", puzzles[0]["index"]));
    assert_eq!(
        Vec::from_iter(here.read("run/slower.txt").lines()),
        column(&puzzles[..3], "puzzle")
    );
    assert_eq!(column(&here.csv("run/summary.csv"), "variant"), ["old", "new"]);
    assert_has(&here.read("run/report.html"), "has in full: It got slower, at worst");
    assert_has(&here.read("run/verdict.md"), "3 of 200 puzzles");
}

#[test]
#[ignore = "needs cc"]
fn start_up_and_memory_fail_on_their_own_rows() {
    let here = Scratch::new();
    let (_, slow) = duel(&here, 1, "worker", ["-DFEWEST", "-DFEWEST -DSTART=300"], "");
    assert_eq!(outcomes(&slow), ["time pass", "startup fail", "memory pass"]);
    let (_, large) = duel(&here, 1, "worker", ["-DFEWEST", "-DFEWEST -DHOG=30"], "");
    assert_eq!([&outcomes(&large)[0], &outcomes(&large)[2]], ["time pass", "memory fail"]);
}
