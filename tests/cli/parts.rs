//! Killers, jigsaws and extra units.

use crate::support::*;

fn givens_and_map(name: &str) -> (String, String) {
    let puzzle = &reference_puzzles("more")[name];
    puzzle.split_once("+regions=").map(|(givens, map)| (givens.into(), map.into())).unwrap()
}

#[test]
fn every_reference_count_is_met() {
    assert!(assert_reference_counts("more") > 500);
}

#[test]
fn every_reference_puzzle_is_read_back_in_any_wrapping() {
    let here = Scratch::new();
    for puzzle in reference_puzzles("more").values() {
        for text in [
            format!("{puzzle}\r\n"),
            format!("7 {puzzle} # hard\n"),
            format!("id,puzzle\n7,\"{puzzle}\"\n"),
            format!("[{{\"puzzle\": \"{puzzle}\"}}]"),
            here.piped(0, "solve --count", &**puzzle).stdout,
        ] {
            assert_eq!(here.piped(0, "convert", &*text).stdout.trim(), puzzle, "{text}");
        }
    }
}

#[test]
fn public_forms_give_the_plain_form() {
    let here = Scratch::new();
    let read = |text: String| here.piped(0, "convert", text).stdout.trim().to_owned();
    for name in ["regions-9-1", "regions-7-1"] {
        let ((givens, map), plain) = (givens_and_map(name), &reference_puzzles("more")[name]);
        let letters: String = map.bytes().map(|digit| char::from(digit + 48)).collect();
        let numbers: Vec<u8> = map.bytes().map(|digit| digit - b'1').collect();
        for text in [
            format!("{givens}|{map}"),
            format!("{givens} {letters}"),
            format!(r#"{{"layout": "{map}", "puzzle": "{givens}"}}"#),
            format!(r#"{{"about": {{"regions": "{map}"}}, "puzzle": "{givens}"}}"#),
            format!(r#"{{"puzzle": "{givens}", "constraints": {{"regions": {numbers:?}}}}}"#),
            format!("regions,puzzle\n{map},{givens}"),
            format!(r#"{{"regions": {numbers:?}, "puzzle": "{givens}", "thermos": []}}"#),
            format!(r#"<all><game puzzle="{givens}" regions="{map}"/></all>"#),
        ] {
            assert_eq!(&read(text.clone()), plain, "{text}");
        }
        assert_eq!(read(format!("{givens}|{map}|X")), format!("{plain}+diagonal"));
    }
    let (empty, first) = (".".repeat(81), EASY.lines().next().unwrap());
    assert_eq!(read(format!("puzzle,arrow,windows,units\n{first},up,10,ms")), first);
    assert_eq!(
        read(format!(r#"{{"puzzle": "{first}", "time": {{"value": 3, "units": "ms"}}}}"#)),
        first
    );
    assert_eq!(read(format!("{first}||H")), format!("{first}+windows"));
    assert_eq!(
        here.piped(0, "convert --constraints disjoint,diagonal", first).stdout.trim(),
        format!("{first}+diagonal+disjoint")
    );

    let rows: Vec<String> = (0..9)
        .map(|row| {
            format!("45:{}", Vec::from_iter((0..9).map(|at| (9 * row + at).to_string())).join("-"))
        })
        .collect();
    let killer = format!("{empty}+cages={}", rows.join("/"));
    assert_eq!(read(">>>>j<<<<".repeat(9)), killer);
    let numbers: String = (0..81).map(|cell| format!("{}:", 45 * 256 + cell / 9)).collect();
    assert_eq!(read(format!("3x3::k:{numbers}")), killer);
    assert_eq!(
        read(r#"{"cages": [{"cells": [[8, 8], [8, 7]], "sum": 3}]}"#.into()),
        format!("{empty}+cages=3:79-80")
    );
}

#[test]
fn bad_parts_are_refused_with_their_line_and_cause() {
    let (here, empty, (givens, map)) =
        (Scratch::new(), ".".repeat(81), givens_and_map("regions-9-1"));
    let many = vec!["0-1-2-3-4-5-6-7-8"; 31].join("/");
    for (line, cause) in [
        (format!("{empty}+cages=3:0-1/4:1-2"), "cages overlap: cell 1"),
        (format!("{empty}+cages=3:0-81"), "cell 81, which is out of range"),
        (format!("{empty}+cages=3:0-x"), "no list of cells"),
        (format!("{empty}+units=0-1-2"), "a unit has 3 cells where 9"),
        (format!("{empty}+units={many}"), "the limit is 30"),
        (format!("{empty}+thermo=0-1-2"), "`thermo` is not read"),
        (format!("{}+diagonal", &givens[1..]), "80 cells where 81"),
        (format!("{givens}|2{}", &map[1..]), "is 8, and a region needs 9"),
        (format!("{givens}||Q"), "`Q` stands for no extra units"),
        (format!("><{}", &">>>>j<<<<".repeat(9)[2..]), "go round in a loop"),
        (format!("^{}", &">>>>j<<<<".repeat(9)[1..]), "points out of the grid"),
        (format!("{givens} +diagonal"), "must follow the givens with no space"),
        (format!("{givens} +sandwiches=1"), "`sandwiches` is not read"),
        (format!("{empty}+cages=3:0,1/7:2,3"), "write `-` between cells"),
        (format!("{empty}+cages=3:0-1 7:2-3"), "`/` between cages"),
        (format!(r#"{{"puzzle": "{givens}", "diagonal": true}}"#), "JSON from its start"),
        (".Thermo~R1C1~R1C2".to_owned(), "with `Thermo`, is not read"),
    ] {
        here.write("p", format!("{givens}+regions={map}\n{line}\n"));
        let error = here.exits(2, "convert p").stderr;
        assert!(error.contains("p:2: ") && error.contains(cause), "{line}\n{error}");
    }
    for (text, cause) in [
        (format!(r#"{{"puzzle": "{givens}", "arrows": [[0, 1]]}}"#), "`arrows` is not read"),
        (format!("puzzle,thermos\n{givens},0-1-2"), "`thermos` is not read"),
        (
            format!(r#"{{"puzzle": "{givens}", "cages": [{{"sum": 3, "cells": [[9, 0]]}}]}}"#),
            "out of range",
        ),
        (
            format!(r#"{{"puzzle": "{givens}", "constraints": [{{"type": "thermo"}}]}}"#),
            "is not read",
        ),
        (
            format!(r#"{{"puzzle": "{givens}", "constraints": ["diagonal", "knights"]}}"#),
            "`knights` is not read",
        ),
        (format!("{EASY}{givens}+diagonal"), "put one like it first"),
    ] {
        assert_has(&here.piped(2, "convert", text).stderr, cause);
    }
    assert_eq!(here.piped(0, "solve", format!("{empty}+cages=99:0-1")).stdout, "no solution\n");
}

#[test]
fn a_dataset_may_mix_parts_and_plain_puzzles() {
    let (here, puzzles) = (Scratch::new(), reference_puzzles("more"));
    let nines =
        puzzles.iter().filter(|(name, _)| name.contains("-9")).map(|(_, puzzle)| puzzle.as_str());
    here.write("p", Vec::from_iter(EASY.lines().take(2).chain(nines)).join("\n"));
    here.ok("run p --isomorphs 2 --max-nodes 3000 -o whole");
    for shard in 1..=2 {
        here.ok(&format!("run p --isomorphs 2 --max-nodes 3000 --shard {shard}/2 -o {shard}"));
    }
    here.ok("merge 1 2 -o merged");
    assert_eq!(here.counts("merged"), here.counts("whole"));
    here.ok("check whole");
    assert!(column(&here.csv("whole/summary.csv"), "wrong").iter().all(|&wrong| wrong == "0"));
    here.refuses("run p -v lanes -o refused", "use auto");
    here.refuses("run p -v dlx -o refused", "cannot express a sum");
    assert_eq!(
        here.piped(0, "convert --unique", here.ok("convert p --isomorphs 3").stdout)
            .stdout
            .lines()
            .count(),
        here.read("p").lines().count()
    );
}

#[test]
fn the_other_commands_take_killers_and_jigsaws() {
    let here = Scratch::new();
    for (dataset, rule, level) in
        [("builtin:killer", "innies", ",innies,"), ("builtin:jigsaw", "leftovers", ",locked,")]
    {
        here.ok(&format!("ablate {dataset} --take 5 --max-nodes 2000 -o run --force"));
        assert!(column(&here.csv("run/ablation.csv"), "rule").contains(&rule));
        assert_has(&here.ok(&format!("rate {dataset} --take 40")).stdout, level);
        here.ok(&format!("explain {dataset} --index 1 --max-nodes 500 -o page.html"));
    }
    here.write("p", here.ok("generate --constraints regions,cages --size 7 -n 3").stdout);
    here.ok("run p -o prime");
    here.ok("check prime");
    here.refuses("generate --size 7", "add --constraints regions");
    here.refuses("generate --size 6 --constraints windows", "for 9x9");
}

#[test]
fn an_outside_solver_gets_the_parts_and_is_told_if_it_ignores_them() {
    let here = Scratch::new();
    here.write("diagonal", here.ok("generate --constraints diagonal -n 3").stdout);
    here.write("plain.sh", "cut -c 1-81 | \"$DOKUBENCH\" solve");
    for dataset in ["builtin:killer", "builtin:jigsaw", "diagonal"] {
        let ours = format!("-v 'cmd:{BINARY} solve' -v 'worker:{BINARY} worker auto'");
        here.ok(&format!("run {dataset} --take 3 {ours} --repeat 1 -o run --force"));
        here.refuses(&format!("run {dataset} -v 'cmd,batch:sh plain.sh' -o refused"), "ignore");
    }
}

#[test]
#[ignore = "needs cadical"]
fn a_sat_solver_counts_the_solutions_of_every_reference_puzzle() {
    let here = Scratch::new();
    for puzzle in reference_puzzles("more").values() {
        let count = |variant: &str| {
            here.piped(0, &format!("solve --count --timeout 60 -v {variant}"), &**puzzle).stdout
        };
        assert_eq!(count("sat:cadical"), count("auto"));
    }
}
