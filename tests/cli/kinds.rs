//! Every command on pencilmarks and on other sizes.

use dokubench::Solution;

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
    assert_has(&here.ok(&format!("{run} -o whole")).stdout, "Which rules pay? (16 and pencilmark)");
    // Each dataset gets what it would get alone.
    for dataset in ["16", "6", "builtin:poj3074"] {
        here.ok(&format!(
            "{} -o alone --force",
            run.replace("16 6 pencilmark builtin:poj3074", dataset)
        ));
        let rows_in = |run| {
            Vec::from_iter(here.counts(run).into_iter().filter(|row| row["dataset"] == dataset))
        };
        // A variant has one `timing` for all the datasets of its section.
        let [whole, alone] = ["whole", "alone"].map(|run| {
            Vec::from_iter(rows_in(run).into_iter().map(|mut row| (row.remove("timing"), row).1))
        });
        assert!(whole == alone, "{dataset}");
    }
    here.merge_shards(run);
    assert_eq!(here.counts("merged"), here.counts("whole"));
    assert!(column(&here.csv("whole/summary.csv"), "wrong").iter().all(|&wrong| wrong == "0"));
    assert_has(&here.ok(&format!("{run} -o whole --resume")).stderr, "already complete");
    here.ok("check whole");
    here.ok("report whole");
    assert_has(&here.ok("report whole merged -o trend").stdout, "lanes");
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
    assert!(solution.trim().parse::<Solution>().unwrap().solves(&puzzle.parse().unwrap()));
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
    here.ok(&format!("duel first mrv+singles tall --box 3x2 {SURE_TO_PASS}"));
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
