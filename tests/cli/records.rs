//! Replies of models, nested records, and constraints in forms that are not ours.

use std::array::from_fn;

use serde_json::{Value, json};

use crate::support::*;

/// The puzzle and the solution that `generate` makes with these flags.
fn made(here: &Scratch, flags: &str) -> (String, String) {
    let table = here.ok(&format!("generate -n 1 --solutions {flags}")).stdout;
    let (puzzle, solution) = table.lines().nth(1).unwrap().split_once(',').unwrap();
    (puzzle.to_owned(), solution.to_owned())
}

fn in_rows(cells: &str) -> String {
    let rows = cells.as_bytes().chunks(cells.len().isqrt());
    Vec::from_iter(rows.map(String::from_utf8_lossy)).join("\n")
}

#[test]
fn the_replies_of_the_manual_get_its_verdicts() {
    let (here, manual) =
        (Scratch::new(), std::fs::read_to_string(project_file("docs/scoring.md")).unwrap());
    here.write("replies.jsonl", std::fs::read(project_file("examples/replies.jsonl")).unwrap());
    let said = here.ok("score replies.jsonl --column doc.prompt --answer resps.0 -o out").stdout;
    assert_has(&manual, &said);
    assert_eq!(
        column(&here.csv("out/scores.csv"), "verdict"),
        ["right", "right", "right", "wrong", "malformed", "missing"]
    );
}

#[test]
fn paths_reach_into_records_and_every_key_is_kept() {
    let here = Scratch::new();
    let (puzzle, solution) = made(&here, "--size 4");
    let mut record =
        json!({"doc": {"puzzle": puzzle}, "target": solution, "resps": [[solution], ["No."]]});
    let first = format!("{record}\n").repeat(4100);
    record["late"] = json!({"tokens": [1, 2], "by": "x"});
    here.write("p", format!("{first}{record}\n"));
    here.ok("score p --column doc.puzzle --answer resps.0 --answer resps.1.0 -o out");
    let last = here.csv("out/scores.csv").pop().unwrap();
    let cells =
        ["late.tokens", "late.by", "resps.0_verdict", "resps.1.0_verdict"].map(|name| &*last[name]);
    assert_eq!(cells, ["1 2", "x", "right", "malformed"]);

    here.write("p", record.to_string());
    assert_has(&here.ok("score p --answer resps.0").stdout, "1 of 1 right");
    assert_eq!(here.ok("convert p").stdout.trim(), puzzle);
    let reply = json!({"text": solution, "constraints": "all kept"});
    let record = json!({"puzzle": puzzle, "reply": reply}).to_string();
    assert_has(&here.piped(0, "score --answer reply", record).stdout, "1 of 1 right");
    here.refuses("score p --answer resps.2", "there is no column `resps.2`");
    here.refuses("score p --column doc.text --answer target", "`doc.text`");
}

#[test]
fn a_prompt_has_one_puzzle_and_a_full_grid_is_never_guessed_to_be_it() {
    let here = Scratch::new();
    let [(puzzle, solution), (other, its)] =
        [1, 2].map(|seed| made(&here, &format!("--seed {seed}")));
    let prompt = format!(
        "Example: {other} gives {its}.\nNow solve:\n{}\nLike this: {its}",
        in_rows(&puzzle)
    );
    let json = json!({"text": prompt, "truth": its, "reply": solution}).to_string();
    for file in [json, format!("text,truth,reply\n\"{prompt}\",{its},{solution}\n")] {
        here.write("p", file);
        assert_has(&here.ok("score p --column text --answer reply").stdout, "1 of 1 right");
        here.refuses("score p --answer reply", "name it with --column");
    }
    here.write("p", json!({"text": format!("Solve {puzzle} and {other}")}).to_string());
    here.refuses("convert p --column text", "several puzzles");
}

#[test]
fn a_quoted_field_is_text_however_long_it_is() {
    let here = Scratch::new();
    let (puzzle, solution) = made(&here, "");
    let text = format!("Well\nend\n```\n#N/A\n{puzzle},\"\"x\"\"\n.Cage~3~R1C1\n");
    for header in ["", "id,cells,note\n", "id,puzzle,note\n"] {
        let file = format!("{header}1,{puzzle},\"{text}\"\n2,{puzzle},\"{text}\"\n");
        assert_eq!(here.piped(0, "convert", file).stdout, format!("{puzzle}\n{puzzle}\n"));
    }
    let (small, its) = made(&here, "--size 4");
    let long = "I am thinking about it at some length, and it is not easy.\n".repeat(6000);
    let json = json!({"puzzle": small, "reply": format!("{long}{its}")}).to_string();
    for file in [json, format!("puzzle,reply\n{puzzle},\"{long}{solution}\"\n")] {
        assert_has(&here.piped(0, "score --answer reply", file).stdout, "1 of 1 right");
    }
}

#[test]
fn a_field_that_may_be_a_constraint_stops_only_a_puzzle_that_needs_one() {
    let here = Scratch::new();
    let ((diagonal, solution), (proper, _)) =
        (made(&here, "--constraints diagonal"), made(&here, ""));
    let (open, scattered) = (&diagonal[..81], "112233445566778899".repeat(4) + "123456789");
    let cages = Vec::from_iter((0..81).map(|cell| cell / 3));
    let regions: [[usize; 9]; 9] = from_fn(|region| from_fn(|at| (9 * region + at + 1) % 81));
    for (name, value) in [
        ("variant", json!("Diagonal")),
        ("type", json!("X")),
        ("isAntiKnight", json!(true)),
        ("about", json!([{"rules": "Digits in a cage add up."}])),
        ("clues", json!([{"sum": 3, "cells": [0, 1]}])),
        ("groups", json!(cages)),
        ("groups", json!([{"total": 8, "cells": [[0, 0], [0, 1]]}])),
        ("shape", json!(regions)),
        ("shape", json!(regions.map(|cells| cells.map(|cell| [cell / 9, cell % 9])))),
        ("sums", json!([[8, [0, 1]]])),
        ("extra_units", json!([[0, 10, 20, 30, 40, 50, 60, 70, 80]])),
        ("diag", json!(true)),
        ("variant", json!("even-odd")),
        ("kind", json!("Asterisk")),
        ("rules", json!("Cells a king's move apart differ.")),
        ("layout", json!(scattered)),
    ] {
        let record = |puzzle: &str| json!({"puzzle": puzzle, name: value}).to_string();
        let outer = json!({"doc": {"puzzle": open}, name: value}).to_string();
        let table = value.as_str().map(|value| format!("puzzle,{name}\n{open},{value}\n"));
        for file in [record(open), outer].into_iter().chain(table) {
            let refused = here.piped(2, "solve --skip-bad", &*file);
            assert_has(&refused.stderr, &format!("--ignore '{name}'"));
            assert_eq!(refused.stdout, "");
            here.piped(0, &format!("solve --ignore {name}"), file);
        }
        here.piped(0, "solve", record(&proper));
    }
    let table = format!("puzzle,variant,a\n{open},diagonal,{solution} has both diagonals\n");
    assert_has(
        &here.piped(0, "score --answer a --constraints diagonal", table).stdout,
        "1 of 1 right",
    );
    let ordinary = json!({"puzzle": open, "guess": solution, "rating": 3.5, "note": "3x3 regions", "killer": false, "symmetry": "diagonal", "x": 1});
    here.piped(0, "solve", ordinary.to_string());
    here.piped(0, "solve", "puzzle,id,note\n1...............,1767225599001122,all seen in 2002\n");
    assert_has(&here.piped(2, "solve", format!("{open} windoku\n")).stderr, "says `windoku`");
}

#[test]
fn parts_on_lines_of_their_own_are_refused_with_the_plain_form() {
    let here = Scratch::new();
    let (jigsaw, killer) =
        (made(&here, "--constraints regions").0, made(&here, "--constraints cages").0);
    let map = String::from_iter(jigsaw.bytes().rev().take(81).map(|digit| char::from(digit + 48)));
    let cages = killer.split_once('=').unwrap().1.replace('/', "\n").replace([':', '-'], " ");
    for (parts, cause) in [(in_rows(&map), "line 11 starts a map"), (cages, "a line for each cage")]
    {
        let error =
            here.piped(2, "convert", format!("{}\n\n{parts}\n", in_rows(&jigsaw[..81]))).stderr;
        assert!(error.contains(cause) && error.contains("GIVENS+cages="), "{error}");
    }
    let arrows = ">>>>j<<<<".repeat(9);
    let slanted = format!("j99999999{}", "9````````".repeat(8));
    let quoted = format!("{arrows}\n`{arrows}`\n`{arrows}\n  '{arrows}',\n{slanted}\n");
    assert_eq!(here.piped(0, "convert", quoted).stdout.matches("+cages=45:").count(), 5);
}

#[test]
fn answers_that_fit_other_boxes_or_were_saved_as_numbers_stop_the_scoring() {
    let here = Scratch::new();
    let (puzzle, solution) = made(&here, "--size 6 --box 3x2");
    for puzzle in [puzzle, format!("{}{}", &solution[..1], ".".repeat(35))] {
        here.write("p", format!("puzzle,a\n{puzzle},{solution}\n"));
        here.refuses("score p --answer a", "3x2");
        here.refuses("score p --answer a --box 2x3", "3x2");
        assert_has(&here.ok("score p --answer a --box 3x2").stdout, "1 of 1 right");
    }
    here.write("p", format!("puzzle,a\n{},4.15693728762841e+80\n", made(&here, "").0));
    here.refuses("score p --answer a", "p:2: the answer was saved as a number");
}

#[test]
fn a_reply_that_is_an_object_is_judged_by_its_one_text_with_a_grid() {
    let here = Scratch::new();
    let (puzzle, solution) = made(&here, "");
    let score = |code, reply: Value| {
        here.piped(
            code,
            "score --column q --answer a",
            json!({"q": puzzle, "a": reply}).to_string(),
        )
    };
    let stamped =
        json!({"text": solution, "time": 1_767_225_599_123u64, "usage": {"tokens": 4690}});
    assert_has(&score(0, stamped).stdout, "1 of 1 right");
    let both = json!({"content": puzzle, "reasoning": solution});
    assert_has(&score(2, both).stderr, "`a.content` and `a.reasoning` could each hold the answer");
    let from_zero = Vec::from_iter(solution.bytes().map(|digit| digit - b'1'));
    assert_has(&score(2, json!(from_zero)).stderr, "would be right if their digits ran from 0");
    let frame = json!({"q": {"0": puzzle, "1": puzzle}, "a": {"0": solution, "1": solution}});
    let refused = here.piped(2, "score --column q --answer a", frame.to_string());
    assert_has(&refused.stderr, "saved by columns");
}

#[test]
fn a_record_whose_puzzle_is_inside_a_prompt_is_never_dropped() {
    let here = Scratch::new();
    let (puzzle, other) = (made(&here, "").0, made(&here, "--seed 1").0);
    let records = [other, format!("Solve this Sudoku: {puzzle}")].map(|text| json!({"text": text}));
    here.write("train", format!("{}\n{}\n", records[0], records[1]));
    here.write("test", puzzle);
    here.refuses("convert test --without train", "train:2: `text` has a puzzle inside other text");
    assert_eq!(here.ok("convert test --without train --column text").stdout, "");
}

#[test]
fn digits_from_zero_are_refused_with_advice_that_works() {
    let here = Scratch::new();
    for side in [4, 6, 9] {
        let solution = made(&here, &format!("--size {side}")).1;
        let puzzle = format!("{}{}", &solution[..2 * side], ".".repeat(side * (side - 2)));
        for blank in [Value::Null, json!(-1)] {
            let cell = |c: char| c.to_digit(10).map_or(blank.clone(), |digit| json!(digit - 1));
            here.write("p", json!([Vec::from_iter(puzzle.chars().map(cell))]).to_string());
            let advice = format!("--symbols {}", &"012345678"[..side]);
            here.refuses("convert p", &advice);
            assert_eq!(here.ok(&format!("convert p {advice}")).stdout.trim(), puzzle);
        }
    }
}

#[test]
fn f_puzzles_are_read_as_far_as_their_constraints_are_ours() {
    let here = Scratch::new();
    let grid = || {
        let mut grid = vec![vec![json!({}); 4]; 4];
        (grid[0][0], grid[0][1]) = (json!({"value": 1, "given": true}), json!({"value": 2}));
        grid
    };
    let file = |mut keys: Value, grid: Vec<Vec<Value>>| {
        (keys["size"], keys["title"], keys["grid"]) = (json!(4), json!("Mine"), json!(grid));
        keys.to_string()
    };
    let read =
        |file: String| here.piped(0, "convert", file).stdout.trim().replace("1...............", "");
    let cages = json!([{"cells": ["R1C1", "R2C1"], "value": "3"}, {"cells": ["R4C3", "R4C4"]}]);
    for (keys, parts) in [
        (json!({"diagonal+": true, "diagonal-": true, "antiking": false}), "+diagonal"),
        (json!({"diagonal+": true}), "+units=3-6-9-12"),
        (json!({"diagonal-": true, "disjointgroups": true}), "+disjoint+units=0-5-10-15"),
        (json!({"extraregion": [{"cells": ["R1C1", "R1C4", "R4C1", "R4C4"]}]}), "+units=0-3-12-15"),
        (json!({"killercage": cages}), "+cages=3:0-4/0:14-15"),
    ] {
        assert_eq!(read(file(keys, grid())), parts);
    }
    assert_eq!(
        read(json!({"grid": grid(), "killercage": cages}).to_string()),
        "+cages=3:0-4/0:14-15"
    );
    let mut jigsaw = grid();
    (jigsaw[0][2], jigsaw[1][1]) = (json!({"region": 0}), json!({"region": 1}));
    assert_eq!(read(file(json!({}), jigsaw)), "+regions=1112122233443344");
    for name in ["odd", "thermometer", "line"] {
        let error =
            here.piped(2, "convert", file(json!({name: [{"cell": "R2C2"}]}), grid())).stderr;
        assert!(error.contains(&format!("`{name}` ")) && error.contains("is not read"), "{error}");
    }
}

#[test]
fn a_search_for_leaks_reads_subfolders_and_refuses_another_kind() {
    let here = Scratch::new();
    let [classic, diagonal, tall] =
        ["", "--constraints diagonal", "--size 6 --box 3x2"].map(|flags| made(&here, flags).0);
    std::fs::create_dir_all(here.path("train/more")).unwrap();
    here.write("train/a", made(&here, "--seed 5").0);
    for (name, puzzle) in [
        ("train/more/b", &classic),
        ("classic", &classic),
        ("diagonal", &diagonal),
        ("tall", &tall),
    ] {
        here.write(name, puzzle);
    }
    assert_eq!(here.ok("convert classic --without train").stdout, "");
    assert!(here.ok("rate classic --seen-in train --pool").stdout.ends_with(",1\n"));
    here.write("bare", &diagonal[..81]);
    here.refuses("rate diagonal --seen-in bare", "bare is read as 9x9 puzzles");
    here.refuses("convert classic --without diagonal", "none can be an isomorph");
    here.refuses("generate --size 4 --without classic", "none can be an isomorph");
    assert_eq!(here.ok("convert diagonal --without bare --constraints diagonal").stdout, "");
    assert_ne!(here.ok("generate -n 1 --size 6 --box 3x2 --without tall").stdout.trim(), tall);
}
