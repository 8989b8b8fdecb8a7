//! Every command on pencilmarks and on other sizes.

use dokubench::{AnyPuzzle, AnySolver, Limits, Outcome, Plan, Puzzle, Solver};

use crate::support::*;

/// A file for each of `16`, `6` and `pencilmark`, with all reference puzzles of that kind.
fn with_datasets() -> Scratch {
    let (here, rows) = (Scratch::new(), read_csv(&project_file("tests/data/any-puzzles.csv")));
    for (name, start) in [("16", "16x16"), ("6", "6x6"), ("pencilmark", "pencilmark")] {
        let own = rows.iter().filter(|row| row["name"].starts_with(start));
        here.write(name, own.map(|row| row["puzzle"].clone() + "\n").collect::<String>());
    }
    here
}

#[test]
fn every_reference_count_is_met_also_by_rescan_and_dlx() {
    assert!(assert_reference_counts("any") > 600);
}

#[test]
fn auto_is_lanes_on_pencilmarks_and_times_each_puzzle_of_other_sizes() {
    let here = with_datasets();
    here.ok("run pencilmark -v auto -v lanes -o marks");
    let rows = here.csv("marks/summary.csv");
    assert_eq!(column(&rows, "timing"), ["shared"; 2]);
    assert_eq!(rows[0]["nodes_total"], rows[1]["nodes_total"]);
    here.ok("run 16 6 -v auto -o sizes");
    assert_eq!(column(&here.csv("sizes/summary.csv"), "timing"), ["each"; 2]);
}

#[test]
fn each_reference_puzzle_reads_back_alone_in_every_form() {
    let here = Scratch::new();
    for (name, puzzle) in reference_puzzles("any") {
        let line = puzzle + "\n";
        assert_eq!(here.piped(0, "convert", line.as_str()).stdout, line, "{name}");
        // A candidate grid cannot say that a cell has no candidates.
        if !name.contains("without") {
            let grid = here.piped(0, "convert --to zeros,grids", line.as_str()).stdout;
            assert_eq!(here.piped(0, "convert", grid).stdout, line, "{name}");
        }
    }
}

#[test]
fn a_mixed_run_survives_shards_and_is_a_baseline() {
    let here = with_datasets();
    let run =
        "run 16 6 pencilmark builtin:poj3074 --isomorphs 2 --sample 4 --per-puzzle --count-rules";
    assert_has(&here.ok(&format!("{run} -o whole")).stdout, "(16x16, 6x6, pencilmark and 9x9)");
    for part in 1..=2 {
        here.ok(&format!("{run} --shard {part}/2 -o part-{part}"));
    }
    here.ok("merge part-1 part-2 -o merged");
    assert_eq!(here.counts("merged"), here.counts("whole"));
    assert!(column(&here.csv("whole/summary.csv"), "wrong").iter().all(|&wrong| wrong == "0"));
    assert_has(&here.ok(&format!("{run} -o whole --resume")).stderr, "already complete");
    here.ok("check whole");
    here.ok("report whole");

    assert_has(&here.read("whole/run.json"), "\"format_version\":2");
    here.ok("run builtin:poj3074 -v band -o classic");
    assert_has(&here.read("classic/run.json"), "\"format_version\":1");
}

#[test]
fn a_variant_that_cannot_take_a_kind_is_refused_with_one_that_can() {
    let here = with_datasets();
    for command in ["run pencilmark 16 -v lanes -o run", "solve 16 -v band", "duel dlx lanes 16"] {
        here.refuses(command, "takes only 9x9 puzzles, and 16 has 16x16 puzzles; use auto");
    }
    here.compile("examples/library.rs", "classic.so");
    here.refuses("run pencilmark -v lib:classic.so#solve -o run", "cannot take pencilmark puzzles");
    assert!(!here.path("run").exists());
    here.ok("run pencilmark -v lanes -v band -v dlx -o run");
}

#[test]
fn outside_solvers_get_the_plain_form() {
    let here = with_datasets();
    let solvers =
        ["cmd:BIN solve", "cmd,batch,grids,zeros:BIN solve", "worker:BIN worker exact+singles"];
    let flags = solvers.map(|spec| format!("-v '{}'", spec.replace("BIN", BINARY))).join(" ");
    here.write("marks", here.read("pencilmark").lines().take(3).collect::<Vec<_>>().join("\n"));
    here.ok(&format!("run 16 6 marks {flags} --max-solutions 1 --max-nodes 0 -j 1 -o run"));
    assert_eq!(
        column(&here.csv("run/summary.csv"), "solved"),
        [["3"; 3], ["4"; 3], ["3"; 3]].concat()
    );
}

#[test]
fn solve_answers_in_the_symbols_of_its_input() {
    let here = Scratch::new();
    let puzzle = &reference_puzzles("any")["16x16-unique-1"];
    let solution = here.piped(0, "solve", puzzle.as_str()).stdout;
    assert!(puzzle.parse::<AnyPuzzle>().unwrap().is_solved_by(
        &solution.trim().chars().map(|c| c.to_digit(17).unwrap() as u8).collect::<Vec<_>>()
    ));
    for (symbols, flag) in [
        ("0123456789abcdef", ""),
        ("ABCDEFGHIJKLMNOP", ""),
        ("QWERTYUIOPASDFGH", "--symbols QWERTYUIOPASDFGH"),
    ] {
        let written = |text: &str| -> String {
            let symbol = |c: char| {
                c.to_digit(17).map_or(c, |digit| symbols.as_bytes()[digit as usize - 1].into())
            };
            text.chars().map(symbol).collect()
        };
        assert_eq!(
            here.piped(0, &format!("solve {flag}"), written(puzzle)).stdout,
            written(&solution)
        );
    }
    here.refuses(
        "convert builtin:easy --symbols ABCD",
        "is for 4x4 puzzles, but builtin:easy has 9x9",
    );
}

#[test]
fn the_box_flag_reaches_every_command() {
    let here = Scratch::new();
    here.write("tall", here.ok("generate --size 6 --box 3x2 -n 30").stdout);
    let unique =
        |flag: &str| here.ok(&format!("solve tall --count {flag}")).stdout.matches(":1:").count();
    assert!(unique("") < 30 && unique("--box 3x2 --isomorphs 2") == 60);
    here.ok("run tall --box 3x2 -o run");
    assert!(column(&here.csv("run/summary.csv"), "unique").iter().all(|&count| count == "30"));
    here.ok("check run");
    here.ok("duel first mrv+singles tall --box 3x2 --budget 1 --threshold 100000");
    here.refuses("run tall --box 2x4", "--box 2x4 is for 8x8 puzzles, but tall has 6x6");
}

#[test]
fn generated_puzzles_are_what_their_recipe_says() {
    let here = Scratch::new();
    for flags in ["--size 6", "--size 10", "--pencilmarks"] {
        for (recipe, count) in
            [("easy", "1"), ("minimal", "1"), ("multi", "2+"), ("unsolvable", "0")]
        {
            let puzzles = here.ok(&format!("generate {flags} --kind {recipe} -n 2")).stdout;
            let answers = here.piped(0, "solve --count -v dlx", puzzles).stdout;
            let counts: Vec<_> =
                answers.lines().map(|line| line.split(':').nth(1).unwrap()).collect();
            assert_eq!(counts, [count; 2], "{flags} {recipe}");
        }
    }
    here.refuses("generate --size 4 --kind hard", "no 4x4 puzzle is hard");
    here.refuses("generate --size 7", "not a prime");
    here.refuses("generate --size 16 --pencilmarks", "a pencilmark puzzle is 9x9");
}

#[test]
fn a_library_user_can_add_a_solver_for_any_kind() {
    /// It fills each cell with its lowest candidate.
    struct Hasty;
    impl AnySolver for Hasty {
        fn solve(&mut self, puzzle: &AnyPuzzle, _: &Limits) -> Outcome {
            let lowest = |cell| puzzle.candidates(cell).trailing_zeros() as u8 + 1;
            Outcome::new(1, None)
                .with_digits(&(0..puzzle.side().pow(2)).map(lowest).collect::<Vec<_>>())
        }
    }
    impl Solver for Hasty {
        fn solve(&mut self, _: &Puzzle, _: &Limits) -> Outcome {
            Outcome::new(0, None)
        }
    }
    let here = with_datasets();
    let plan = Plan::new().dataset(here.path("6")).unwrap().variant("dlx").unwrap();
    let run = plan.clone().any_solver("hasty", || Hasty).unwrap().run().unwrap();
    assert_eq!(run.summaries().map(|summary| summary.faults()).collect::<Vec<_>>(), [0, 5]);
    let refusal = plan.solver("hasty", || Hasty).unwrap().run().unwrap_err();
    assert_has(&refusal.to_string(), "hasty takes only classic 9x9 puzzles");
}
