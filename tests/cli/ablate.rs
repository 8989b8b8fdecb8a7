//! `ablate`.

use crate::support::*;

#[test]
fn factors_follow_from_the_totals_of_the_subsets() {
    let here = Scratch::new();
    let output = here.ok("ablate builtin:hard --take 60 --rules locked,probe -o run");
    assert_has(&output.stdout, "The best set is");
    let summary = here.csv("run/summary.csv");
    assert_eq!(
        column(&summary, "variant"),
        ["mrv+singles", "mrv+singles+locked", "mrv+singles+probe", "mrv+singles+locked+probe"]
    );
    let [none, locked, probe, both] =
        [0, 1, 2, 3].map(|row| summary[row]["nodes_total"].parse::<f64>().unwrap());
    let rows = here.csv("run/ablation.csv");
    assert_eq!(rows.len(), 2 * 2 * 3);
    let expected = [
        ("add-one", none / locked),
        ("leave-one-out", probe / both),
        ("shapley", (none / locked * probe / both).sqrt()),
    ];
    for (row, (method, factor)) in rows.iter().zip(expected) {
        assert_eq!([&row["rule"], &row["metric"], &row["method"]], ["locked", "nodes", method]);
        let [low, found, high] =
            ["low", "factor", "high"].map(|name| row[name].parse::<f64>().unwrap());
        assert!((found - factor).abs() < 1e-5 && low < found && found < high, "{row:?}");
    }
    assert_eq!(
        column(&here.csv("run/rules.csv"), "rule")[..6],
        ["naked", "hidden", "naked", "hidden", "pointing", "claiming"]
    );
    assert_has(&here.read("run/report.md"), "depend on the order of application");
}

#[test]
fn isomorphs_of_one_puzzle_are_too_little_data_for_an_interval() {
    let here = Scratch::new();
    here.ok("ablate builtin:hard --take 1 --isomorphs 200 --rules locked -o run");
    assert_eq!(column(&here.csv("run/ablation.csv"), "low"), [""; 6]);
}

#[test]
fn beyond_eight_rules_it_samples_and_says_so() {
    let rules =
        "pointing,claiming,naked-pair,hidden-pair,naked-triple,x-wing,xy-wing,alldiff,probe";
    assert_has(
        &Scratch::new().ok(&format!("ablate builtin:poj3074 --rules {rules} -o run")).stderr,
        "sampled orders",
    );
}

#[test]
fn rules_that_cannot_be_credited_are_refused() {
    let here = Scratch::new();
    here.refuses("ablate --rules hidden", "overlaps the base");
    here.refuses("ablate --rules locked,pointing", "overlaps");
    here.refuses("ablate --rules xwing", "the nearest is `x-wing`");
    here.refuses("ablate --base mrv --rules x-wing", "needs `singles`");
    here.refuses("ablate --base lanes", "takes no rules");
}

#[test]
fn a_few_capped_puzzles_leave_the_gains_on_the_rest() {
    let here = Scratch::new();
    let ablate = "ablate builtin:hard --take 60 --rules hidden-pair,alldiff --max-nodes 130 --per-puzzle -o run";
    let text = here.ok(ablate).stdout;
    let rows = here.csv("run/puzzles.csv");
    let finished = rows.chunks(4).filter(|sets| sets.iter().all(|row| row["status"] != "capped"));
    let (mut count, mut nodes) = (0, [0.0; 4]);
    for sets in finished {
        count += 1;
        nodes
            .iter_mut()
            .zip(sets)
            .for_each(|(sum, row)| *sum += row["nodes"].parse::<f64>().unwrap());
    }
    assert_has(&text, &format!("that every set finished: {count} of 60"));
    assert_has(
        &text,
        &format!("{:.2}× fewer*", (nodes[0] / nodes[2] * nodes[1] / nodes[3]).sqrt()),
    );
    assert!(!text.split("Which solver").next().unwrap().contains("both capped"), "{text}");
}
