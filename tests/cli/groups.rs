//! `run --by`, and outside solvers that search as a variant does.

use crate::support::*;

const VARIANTS: &str = "-v mrv+singles -v mrv+singles+locked";

/// With a `score` that has too many values to be a group each, and a `name` for each row.
fn with_table() -> Scratch {
    let here = Scratch::new();
    let puzzles = here.ok("convert builtin:minimal --take 120").stdout;
    let row = |(at, puzzle)| format!("{puzzle},{at}.5,n{at},{}\n", ["<a>", "=b"][at % 2]);
    let rows: String = puzzles.lines().enumerate().map(row).collect();
    here.write("table.csv", format!("puzzle,score,name,source\n{rows}"));
    here
}

#[test]
fn groups_have_the_totals_of_their_puzzles() {
    let here = with_table();
    here.write("rated.csv", here.ok("rate table.csv").stdout);
    let rated = here.csv("rated.csv");
    for by in ["clues", "level"] {
        here.ok(&format!("run table.csv -v mrv+singles+locked --by {by} -o {by}"));
        let groups = here.csv(&format!("{by}/breakdown.csv"));
        assert!(groups.len() > 3);
        for group in groups {
            let own = rated.iter().filter(|row| row[by] == group["group"]);
            let nodes: Vec<u64> = own.map(|row| row["nodes"].parse().unwrap()).collect();
            assert_eq!(group["puzzles"], nodes.len().to_string());
            assert_eq!(group["nodes_total"], nodes.iter().sum::<u64>().to_string());
        }
    }
    let header =
        "dataset,by,group,variant,puzzles,capped,nodes_total,guesses_total,time_total_ns\n";
    assert!(here.read("clues/breakdown.csv").starts_with(header));
}

#[test]
fn the_chart_of_groups_has_the_solvers_of_the_other_charts() {
    let here = with_table();
    let variants: String = (0..14).map(|n| format!(" -v solver{n:02}=mrv+singles")).collect();
    here.ok(&format!("run table.csv {variants} --by source -o run"));
    // The order of the legend sets each solver's colour and line.
    let legend = |chart: &str| -> Vec<String> {
        let svg = here.read(&format!("run/charts/01-table-csv--{chart}.svg"));
        svg.split(">solver").skip(1).map(|rest| rest[..2].to_owned()).collect()
    };
    assert_eq!(legend("groups-cost").len(), 12);
    assert_eq!(legend("groups-cost"), legend("latency"));
}

#[test]
fn ranges_of_a_column_survive_shards() {
    let here = with_table();
    let plan = format!("run table.csv {VARIANTS} --by score");
    here.ok(&format!("{plan} -o whole"));
    here.merge_shards(&plan);
    assert!(here.counts("merged") == here.counts("whole"));
    let rows = here.csv("merged/breakdown.csv");
    assert_eq!((rows[0]["group"].as_str(), rows[0]["puzzles"].as_str()), ("[0, 5)", "5"));
}

/// It claims `$1` nodes and ns for a puzzle that starts with a blank, and `$2` for any other.
const BY_START: &str = r#"echo dokubench-worker 1
while read _ count _; do while [ $((count -= 1)) -ge 0 ]; do read puzzle
case $puzzle in .*) echo "0 - $1 -";; *) echo "0 - $2 -";; esac; done; done"#;

/// Unsolvable puzzles, with a column that says how each starts.
fn with_starts() -> (Scratch, Vec<String>) {
    let here = Scratch::new();
    let puzzles = here.ok("convert builtin:unsolvable --take 200").stdout;
    let start = |puzzle: &str| if puzzle.starts_with('.') { "blank" } else { "given" };
    let rows: String =
        puzzles.lines().map(|puzzle| format!("{puzzle},{}\n", start(puzzle))).collect();
    here.write("table.csv", format!("puzzle,start\n{rows}"));
    here.write("start.sh", BY_START);
    (here, puzzles.lines().map(str::to_owned).collect())
}

#[test]
fn groups_answer_their_question_also_from_shards() {
    let (here, puzzles) = with_starts();
    let given = puzzles.iter().filter(|puzzle| !puzzle.starts_with('.')).count();
    let plan = |other: &str| {
        format!(r#"run table.csv --by start -v 'mine=worker:sh start.sh "1000 1" "{other} 1"'"#)
    };
    here.merge_shards(&plan("5000"));
    let answer = format!(
        "The time of mine changes with start: 5.00 µs ±1% on the {given} puzzles with start given, \
         but 1.00 µs ±1% on the {} puzzles with start blank.",
        200 - given
    );
    assert_has(&here.read("merged/report.md"), &answer);
    let even = here.ok(&format!("{} -o even", plan("1020"))).stdout;
    assert_has(&even, "There is no clear change with start in the time of mine.");
}

#[test]
fn the_hardest_puzzles_are_those_of_all_solvers_and_time_breaks_ties() {
    let (here, puzzles) = with_starts();
    let given = (1..).zip(&puzzles).filter(|(_, puzzle)| !puzzle.starts_with('.'));
    let header: String = given.take(4).map(|(index, _)| format!(" Puzzle {index} |")).collect();
    let (by_nodes, by_time) = (r#""9000 1" "1000 8""#, r#""1000 1" "2000 1""#);
    for (first, last) in [(by_nodes, r#""1000 2" "1000 1""#), (by_time, r#""1000 1" "1000 1""#)] {
        here.ok(&format!("run table.csv -v 'a=worker:sh start.sh {first}' -v 'b=worker:sh start.sh {last}' -o run --force"));
        assert_has(&here.read("run/report.md"), &header);
    }
    assert_eq!(column(&here.csv("run/worst.csv"), "index")[..4], ["1", "2", "3", "4"]);
}

#[test]
fn only_numbers_are_joined_and_only_groups_of_some_size_have_intervals() {
    let here = with_table();
    for by in ["source", "score", "name"] {
        here.ok(&format!("run table.csv {VARIANTS} --by {by} -o {by}"));
    }
    let chart = |by: &str| here.read(&format!("{by}/charts/01-table-csv--groups-nodes.svg"));
    assert!(chart("score").contains("<polyline") && !chart("source").contains("<polyline"));
    assert_has(&chart("source"), "95% intervals. Each group has a size of 60");
    assert_has(&chart("name"), "from 1 to 71");
    // The rarest of many texts become one group.
    let rows = here.csv("name/breakdown.csv");
    assert_eq!((rows.len(), &*rows[99]["group"], &*rows[99]["puzzles"]), (100, "other", "71"));
    assert_has(&here.read("name/report.md"), "It is unclear, as that takes two groups");
}

#[test]
fn a_columns_text_stays_text() {
    let here = with_table();
    here.ok("ablate table.csv --rules locked,probe --by source -o run");
    let mut groups: Vec<String> =
        here.csv("run/breakdown.csv").iter().map(|row| row["group"].clone()).collect();
    groups.dedup();
    assert_eq!(groups, ["<a>", "'=b"]);
    let page = here.read("run/report.html");
    assert!(page.contains("&lt;a&gt;") && !page.contains("<a>"));
}

#[test]
fn a_column_that_cannot_group_is_refused_before_the_run() {
    let here = with_table();
    here.refuses("run table.csv --by rating -o run", "it has `puzzle`, `score`");
    here.refuses("run builtin:easy --by score -o run", "no table with a header");
    assert!(!here.path("run/run.json").exists());
}

#[test]
fn an_outside_solver_that_searches_as_a_variant_is_told_its_next_rule() {
    let here = Scratch::new();
    let report = |served: &str| {
        let worker = format!("-v 'mine=worker:{BINARY} worker {served}'");
        here.ok(&format!("run builtin:hard --take 40 {VARIANTS} {worker} -o run --force"));
        here.read("run/report.md")
    };
    let twin = report("mrv+singles");
    assert_has(&twin, "on every puzzle");
    assert_has(&twin, "locked candidates");
    assert!(!report("degree+singles").contains("on every puzzle"));
}
