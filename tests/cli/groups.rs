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
    here.ok(&format!("{plan} --shard 1/2 -o first"));
    here.ok(&format!("{plan} --shard 2/2 -o second"));
    here.ok("merge first second -o merged");
    assert!(here.counts("merged") == here.counts("whole"));
    let rows = here.csv("merged/breakdown.csv");
    assert_eq!((rows[0]["group"].as_str(), rows[0]["puzzles"].as_str()), ("[0, 5)", "5"));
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
fn the_rarest_of_many_texts_become_one_group() {
    let here = with_table();
    here.ok("run table.csv -v band --by name -o run");
    let rows = here.csv("run/breakdown.csv");
    assert_eq!((rows.len(), &*rows[49]["group"], &*rows[49]["puzzles"]), (50, "other", "71"));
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
