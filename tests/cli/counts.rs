//! Exact counts, against a reference that two independent implementations agree on.

use dokubench::{Limits, Puzzle};

use crate::support::*;

#[test]
fn every_reference_count_is_met_also_by_rescan_and_dlx() {
    let rows = ["node-counts", "textbook-node-counts", "chain-node-counts"]
        .map(|name| read_csv(&project_file(&format!("tests/data/{name}.csv"))))
        .concat();
    assert!(rows.len() > 2000);
    for row in rows {
        let puzzle: Puzzle = row["puzzle"].parse().unwrap();
        assert_counts(&row, |name, limits| dokubench::solver(name).unwrap().solve(&puzzle, limits));
    }
}

#[test]
fn awkward_puzzles_get_their_counts_in_few_nodes() {
    for row in read_csv(&project_file("tests/data/awkward-puzzles.csv")) {
        let puzzle: Puzzle = row["puzzle"].parse().unwrap();
        for name in ["lanes", "band"] {
            let mut solver = dokubench::solver(name).unwrap();
            // After 2,048 nodes a stronger search takes over, and it should need few more.
            assert!(solver.solve(&puzzle, &Limits::default()).nodes().unwrap() < 2400, "{row:?}");
            let all = solver.solve(&puzzle, &Limits::default().with_max_solutions(80_000));
            assert_eq!(all.solutions(), row["solutions"].parse().unwrap_or(80_000), "{row:?}");
        }
    }
}

#[test]
fn built_in_datasets_are_what_their_names_say() {
    let here = Scratch::new();
    here.ok("run -v mrv+singles -v mrv+singles+locked -o run");
    let rows = here.csv("run/summary.csv");
    let number = |dataset: &str, variant: usize, name: &str| -> f64 {
        let row = rows
            .iter()
            .filter(|row| row["dataset"] == format!("builtin:{dataset}"))
            .nth(variant)
            .unwrap();
        row[name].parse::<f64>().unwrap() / row["puzzles"].parse::<f64>().unwrap()
    };
    for (dataset, name) in [
        ("easy", "no_guess"),
        ("easy", "unique"),
        ("minimal", "unique"),
        ("hard", "unique"),
        ("multi", "multiple"),
        ("unsolvable", "unsolvable"),
    ] {
        assert_eq!(number(dataset, 0, name), 1.0, "{dataset}");
    }
    assert_eq!(number("unsolvable", 0, "no_guess"), 0.0);
    assert!(number("hard", 1, "nodes_total") >= 100.0);

    let mut band = dokubench::solver("band").unwrap();
    for line in include_str!("../../datasets/minimal.txt").lines().take(100) {
        for (cell, _) in line.match_indices(char::is_numeric) {
            let fewer = format!("{}.{}", &line[..cell], &line[cell + 1..]);
            assert_eq!(band.solve(&fewer.parse().unwrap(), &Limits::default()).solutions(), 2);
        }
    }
}

#[test]
fn generate_repeats_the_built_in_datasets_on_any_number_of_threads() {
    let here = Scratch::new();
    for (kind, count) in
        [("easy", 20), ("minimal", 20), ("hard", 1), ("multi", 20), ("unsolvable", 20)]
    {
        let built_in = here.ok(&format!("convert builtin:{kind} --take {count}")).stdout;
        assert_eq!(
            here.ok(&format!("generate --kind {kind} -n {count} --seed 1 -j 3")).stdout,
            built_in
        );
    }
    for (name, flag) in [
        ("16x16", "--size 16"),
        ("pencilmarks", "--pencilmarks"),
        ("killer", "--constraints cages"),
        ("jigsaw", "--constraints regions"),
    ] {
        let built_in = here.ok(&format!("convert builtin:{name} --take 2")).stdout;
        assert_eq!(here.ok(&format!("generate {flag} -n 2 --seed 1")).stdout, built_in);
    }
    assert_ne!(here.ok("generate --kind easy -n 1 --seed 2").stdout, EASY[..82]);
}
