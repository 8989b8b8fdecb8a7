//! The standard corpora and samples of real files, which are kept in `../shared`.

use crate::support::*;

fn shared(path: &str) -> String {
    project_file("../shared").join(path).display().to_string()
}

#[test]
#[ignore = "needs ../shared"]
fn totals_on_the_standard_corpora_are_exact() {
    let here = Scratch::new();
    let corpora = ["puzzles2_17_clue", "puzzles3_magictour_top1465"]
        .map(|name| shared(&format!("corpora/{name}")));
    here.ok(&format!(
        "run {} -v mrv+singles -v mrv+singles+locked -o run",
        shell_words::join(corpora)
    ));
    let rows = here.csv("run/summary.csv");
    assert_eq!(column(&rows, "nodes_total"), ["565552", "175330", "135972", "56567"]);
    assert_eq!(column(&rows, "guesses_total"), ["259131", "63213", "67375", "27559"]);
    assert_eq!(column(&rows, "no_guess"), ["21905", "37375", "0", "60"]);
}

#[test]
#[ignore = "needs ../shared"]
fn the_17_clue_puzzles_have_their_known_levels_and_no_isomorphs() {
    let here = Scratch::new();
    let rated = here.ok(&format!("rate '{}' --canonical", shared("corpora/puzzles2_17_clue")));
    here.write("rated.csv", rated.stdout);
    let rows = here.csv("rated.csv");
    let levels =
        ["naked", "hidden", "locked", "pairs", "triples", "fish", "xy-wing", "alldiff", "probe"];
    let settled = |last: usize| {
        rows.iter().filter(|row| levels[..=last].contains(&row["level"].as_str())).count()
    };
    assert_eq!(
        (1..levels.len()).map(settled).collect::<Vec<_>>(),
        [21_905, 37_375, 41_591, 41_647, 41_666, 42_783, 42_783, 49_035]
    );
    let forms: std::collections::HashSet<_> = column(&rows, "canonical").into_iter().collect();
    assert_eq!(forms.len(), 49_158);
}

#[test]
#[ignore = "needs ../shared"]
fn tdokus_test_puzzles_get_their_counts() {
    let path = shared("corpora/tdoku_test_puzzles");
    let expected = std::fs::read_to_string(&path).unwrap();
    assert_eq!(expected.lines().count(), 43);
    for variant in ["lanes", "band", "dlx", "mrv+singles+locked"] {
        assert_eq!(
            Scratch::new()
                .ok(&format!("solve '{path}' --count --max-solutions 1000 -v {variant}"))
                .stdout,
            expected
        );
    }
}

#[test]
#[ignore = "needs ../shared"]
fn every_sample_shape_is_read() {
    let here = Scratch::new();
    let expected = std::fs::read_to_string(shared("inputs/three-puzzles.txt")).unwrap();
    let first = &expected[..82];
    let folders = [("read", 40, &*expected), ("more/read", 1, &expected), ("more/first", 1, first)];
    for (folder, too_few, expected) in folders {
        let files = std::fs::read_dir(shared(&format!("inputs/{folder}"))).unwrap();
        let files: Vec<_> = files.map(|entry| entry.unwrap().path()).collect();
        assert!(files.len() > too_few);
        for file in files {
            assert_eq!(
                here.ok(&format!("convert '{}'", file.display())).stdout,
                expected,
                "{file:?}"
            );
            assert_eq!(
                here.piped(0, "convert", std::fs::read(&file).unwrap()).stdout,
                expected,
                "{file:?}"
            );
        }
    }
    let converted = |folder: &str| {
        read_csv(shared(&format!("inputs/{folder}.csv")).as_ref())
            .into_iter()
            .map(|row| {
                let path = shared(&format!("inputs/{folder}/{}", row["file"]));
                (here.ok(&format!("convert '{path}'")).stdout, row)
            })
            .collect::<Vec<_>>()
    };
    for (puzzles, row) in [converted("public"), converted("public-sizes")].concat() {
        assert_eq!(puzzles.lines().count().to_string(), row["puzzles"], "{row:?}");
    }
    let reference = reference_puzzles("any");
    for (puzzles, row) in converted("sizes") {
        assert!(
            puzzles.lines().eq(row["puzzles"].split(' ').map(|name| &reference[name])),
            "{row:?}"
        );
    }
}

#[test]
#[ignore = "needs ../shared"]
fn every_damaged_sample_is_refused_at_its_line() {
    let here = Scratch::new();
    let rows = |folder| {
        read_csv(shared(&format!("inputs/{folder}.csv")).as_ref())
            .into_iter()
            .map(move |row| (folder, row))
    };
    for (folder, row) in rows("refuse").chain(rows("more/refuse")) {
        let path = shared(&format!("inputs/{folder}/{}", row["file"]));
        let message = here.exits(2, &format!("convert '{path}'")).stderr;
        let line = row["line"]
            .split('-')
            .next()
            .filter(|line| !line.is_empty())
            .map(|line| format!(":{line}"));
        assert_has(&message, &format!("{}{}: ", row["file"], line.unwrap_or_default()));
        let cause = match row["file"].as_str() {
            "stray-letter.txt" => "column 41 is no cell",
            "leading-zeros-lost.csv" => "leading zeros were probably dropped",
            _ => &row["cause"],
        };
        assert_has(&message, cause);
    }
}

#[test]
#[ignore = "needs ../shared"]
fn our_own_searches_stop_at_the_node_cap_and_say_what_they_left_open() {
    let here = Scratch::new();
    let hard = format!("'{}' --take 1 --max-nodes 10", shared("corpora/any/25x25-gecode"));
    here.write("rated.csv", here.ok(&format!("rate {hard}")).stdout);
    let rated = here.csv("rated.csv");
    assert_eq!([column(&rated, "solutions"), column(&rated, "level")], [[""], ["search"]]);

    here.write("none.sh", "while read puzzle; do echo 'no solution'; done");
    let output = here.ok(&format!("run {hard} -v 'lazy=cmd:sh none.sh' -o run"));
    assert_has(&output.stderr, "taken on trust (1 of lazy)");
}

#[test]
#[ignore = "needs ../shared"]
fn no_sample_is_misread_in_silence() {
    let here = Scratch::new();
    let three = std::fs::read_to_string(shared("inputs/three-puzzles.txt")).unwrap();
    let rows = read_csv(shared("inputs/silent.csv").as_ref());
    assert_eq!(rows.len(), 17);
    for file in column(&rows, "file") {
        let path = shell_words::quote(&shared(&format!("inputs/silent/{file}"))).into_owned();
        let converted = |flags: &str| here.ok(&format!("convert {path} {flags}")).stdout;
        let widths = || converted("").lines().map(str::len).collect::<Vec<_>>();
        let refused = |cause: &str| here.refuses(&format!("convert {path}"), cause);
        let warned = |warning: &str| {
            for command in ["solve", "rate", "run -v auto -o run --force"] {
                assert_has(&here.ok(&format!("{command} {path}")).stderr, warning);
            }
        };
        match file {
            "candidates-then-answer.txt" => refused(":2: a full grid stands beside"),
            "answer-under-another-key.jsonl" => assert_eq!(widths(), [81, 81]),
            "tall-boxes.json" => {
                warned("try --box 3x2");
                assert_eq!(here.ok(&format!("solve {path} --box 3x2")).stderr, "");
            }
            "empty-16.txt" | "zero-based-16.txt" => assert_eq!(widths(), [256]),
            "pencilmarks-4.txt" => {
                warned("read as 8x8 puzzles, its puzzle cannot be solved, and the givens clash")
            }
            "latin-square.txt" => warned("the givens clash"),
            "comments-taken-for-data.txt" => {
                refused(":4: a HoDoKu line");
                assert_eq!(here.exits(2, &format!("convert {path} --skip-bad")).stdout, "");
            }
            "size-line-in-string.json" | "cell-borders.txt" => {
                assert!(converted("").starts_with("....18.......4.6.295"))
            }
            "angle-heading.txt" => refused("taken for XML"),
            "nan-in-array.jsonl" => assert_eq!(widths(), [36]),
            "one-name-twice.zip" => refused("the name `a.txt`"),
            "data-frame-by-columns.json" => {
                refused("a data frame saved by columns");
                assert_eq!(converted("--column puzzle"), three);
            }
            _ => assert_eq!(converted(""), three, "{file}"),
        }
    }
}

#[test]
#[ignore = "needs ../shared"]
fn each_sample_with_constraints_is_its_puzzle_or_is_refused() {
    let (here, puzzles) = (Scratch::new(), reference_puzzles("more"));
    for row in read_csv(shared("inputs/constraints.csv").as_ref()) {
        let command =
            format!("convert '{}'", shared(&format!("inputs/constraints/{}", row["file"])));
        match (puzzles.get(&row["puzzle"]), row["file"].as_str()) {
            (Some(puzzle), _) => assert_eq!(here.ok(&command).stdout.trim(), puzzle),
            (None, "thermometers.json") => here.refuses(&command, ":1: `thermos` is not read"),
            (None, "cage-overlap.txt") => here.refuses(&command, ":1: cages overlap: cell 1"),
            (None, _) => here.refuses(&command, "is 8, and a region needs 9 cells"),
        }
    }
}

#[test]
#[ignore = "needs ../shared"]
fn every_puzzle_of_the_corpora_with_parts_has_one_solution() {
    let here = Scratch::new();
    here.ok(&format!("run '{}' -v auto --max-nodes 0 -o run", shared("corpora/more")));
    let rows = here.csv("run/summary.csv");
    assert_eq!((rows.len(), column(&rows, "unique")), (8, column(&rows, "puzzles")));
}

#[test]
#[ignore = "needs ../shared"]
fn braids_and_depths_of_trials_are_berthiers() {
    let here = Scratch::new();
    let rated = |name: &str| {
        let rate = format!("rate '{}' --braids", shared(&format!("corpora/rated/{name}")));
        here.write("rated.csv", here.ok(&rate).stdout);
        here.csv("rated.csv")
    };
    let rows = rated("cbg-000.csv");
    assert!(rows.len() == 21_375 && column(&rows, "braid") == column(&rows, "berthier_b"));
    for (depth, count) in [("2", 780), ("3", 500)] {
        let rows = rated(&format!("trial-depth-{depth}"));
        assert_eq!(
            [column(&rows, "trial_depth"), column(&rows, "braid")],
            [vec![depth; count], vec![""; count]]
        );
    }
}

#[test]
#[ignore = "needs ../shared"]
fn each_sample_of_records_gives_what_it_must() {
    let here = Scratch::new();
    for row in read_csv(shared("inputs/records.csv").as_ref()) {
        let (file, path) = (&*row["file"], shared(&format!("inputs/records/{}", row["file"])));
        let command = format!("{} '{path}'", row["command"]);
        let refused = |cause: &str| here.refuses(&command, cause);
        let gives = |text: &str, times: usize| {
            assert_eq!(here.ok(&command).stdout.matches(text).count(), times, "{file}")
        };
        match file {
            "point-zero.csv" => gives("has 3 of 4 right", 1),
            "truth-taken-as-puzzle.json" => gives("has 1 of 1 right", 1),
            "leading-zeros.csv" => refused("leading zeros were probably dropped"),
            "rules-list.json" => refused("`Rules` says `Diagonal`"),
            "variant-column.csv" => refused("`variant` says `diagonal`"),
            "cage-map-columns.csv" => refused("`cage_map` is named for a constraint"),
            "cage-letters.csv" => refused("`cage_letters` is named for a constraint"),
            "null-blank-digits-0-8.json" => refused("the digits may run from 0"),
            "iss-killer.txt" | "cage-lines.txt" => refused("GIVENS+cages=12:0-1-9/7:2-3"),
            "region-lists.json" => refused("`regions` must be a map"),
            "map-above-givens.txt" => refused("line 1 starts a map of regions"),
            "fpuzzles-disjoint.json" => gives("+disjoint\n", 1),
            "units-row.csv" => gives(":1:", 3),
            "hard-killer-12.txt" => {
                let puzzle = std::fs::read_to_string(&path).unwrap();
                let table = format!("puzzle,a\n{},{}\n", puzzle.trim(), "123456789ABC".repeat(12));
                assert_has(&here.piped(0, "score --answer a", table).stdout, "0 of 1 right");
            }
            _ if row["must give"].starts_with("3 right") => gives("has 3 of 3 right", 1),
            _ => gives(":1:", 1),
        }
    }
}
