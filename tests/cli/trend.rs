//! `report` on several runs of one plan. The solvers make up their times.

use crate::support::*;

/// Stores a run for each of `mine`'s claims, with the reference's time beside it.
fn history(here: &Scratch, runs: &[(&str, u64)]) -> String {
    here.write("steady.sh", STEADY_WORKER);
    let store = |(at, (mine, reference)): (usize, &(&str, u64))| {
        let solvers = format!(
            "-v 'mine=worker:sh steady.sh {mine}' -v 'peer=worker:sh steady.sh {reference}'"
        );
        here.ok(&format!("run builtin:unsolvable --take 50 {solvers} --tag v{at} -o {at} --force"));
        here.edit_json(&format!("{at}/run.json"), |run| {
            run["started"] = (1_800_000_000 + at).into()
        });
        at.to_string()
    };
    let mut folders: Vec<String> = runs.iter().enumerate().map(store).collect();
    folders.reverse();
    here.ok(&format!("report {} -o trend --force", folders.join(" "))).stdout
}

#[test]
fn a_slower_machine_is_no_slowdown_and_two_solvers_of_a_user_only_move_apart() {
    let here = Scratch::new();
    let text = history(&here, &[("1000 5", 500), ("4000 5", 2000)]);
    assert_has(
        &text,
        "No: from v0 to v1, no solver's time clearly changed against peer. No count changed.",
    );

    let text =
        history(&here, &[("1000 5", 500), ("1000 6", 500), ("3000 6", 1000), ("1500 6", 500)]);
    assert_has(
        &text,
        "Cannot tell which changed: from v0 to v3, mine and peer moved apart by 1.50× \
         (mine went from 2.00 to 3.00 times as long as peer), mostly at v2.",
    );
    assert_has(&text, "Counts changed for mine at v1.");
    assert_has(&here.read("trend/report.html"), "mine: 250 → 300 nodes");
    assert_eq!(here.read("trend/charts/01-mine--trend.svg").matches("<path").count(), 2);
}

#[test]
fn a_reference_that_slows_down_is_judged_against_a_built_in_variant() {
    let here = Scratch::new();
    here.write("steady.sh", STEADY_WORKER);
    // `band` keeps its first tally, so that no clock decides.
    let mut band = None;
    for (run, time) in [("v0", 1000), ("v1", 2700)] {
        let solvers = format!("-v band -v 'mine=worker:sh steady.sh {time}'");
        here.ok(&format!("run builtin:unsolvable --take 50 {solvers} --tag {run} -o {run}"));
        here.edit_json(&format!("{run}/run.json"), |run| {
            run["started"] = time.into();
            let tallies = &mut run["datasets"][0]["results"]["variants"];
            tallies[0] = band.get_or_insert(tallies[1].clone()).clone();
        });
    }
    let trend = || here.ok("report v0 v1 -o trend --force").stdout;
    assert_has(&trend(), "Yes: from v0 to v1, mine became 2.7× slower");

    here.write("v1/run.json", here.read("v0/run.json"));
    here.edit_json("v1/run.json", |run| {
        run["datasets"][0]["results"]["variants"][1]["interference"]["doubt_ns"] = 40_000.into();
    });
    assert_has(&trend(), "Cannot tell: the times of mine against band are in doubt");
}

#[test]
#[ignore = "needs git"]
fn a_run_stores_the_commit_of_its_working_directory() {
    let here = Scratch::new();
    here.write("solver", "one");
    for step in ["init", "add solver", "commit -m first", "tag -a v1 -m first"] {
        here.git(step);
    }
    let commit = here.git("rev-parse HEAD");
    here.ok("run builtin:poj3074 -v band -o clean");
    assert_has(&here.read("clean/run.json"), &format!("\"commit\":\"{commit}\""));
    here.write("solver", "two");
    here.ok("run builtin:poj3074 -v band -o changed");
    assert_has(
        &here.ok("report clean changed -o trend").stdout,
        &format!("{}-dirty", &commit[..7]),
    );
}

#[test]
fn the_table_names_a_solver_when_several_counts_changed() {
    let here = Scratch::new();
    for run in ["a", "b"] {
        here.ok(&format!("run builtin:easy --take 50 -v mrv+singles -v band -o {run}"));
    }
    here.write(
        "b/run.json",
        here.read("b/run.json").replace("\"solutions\":50,", "\"solutions\":51,"),
    );
    assert_has(&here.ok("report a b -o trend").stdout, "mrv+singles; band");
}
