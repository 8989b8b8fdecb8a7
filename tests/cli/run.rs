//! `run`: its files, flags and refusals.

use crate::support::*;

#[test]
fn a_run_leaves_its_files_with_the_promised_columns() {
    let here = Scratch::new();
    let output = here.ok("run builtin:poj3074 --per-puzzle --max-solutions 1 --details");
    assert_has(&output.stdout, "add hidden singles");
    let folder = std::fs::read_dir(here.path("reports")).unwrap().next().unwrap().unwrap().path();
    let header = |name: &str| {
        std::fs::read_to_string(folder.join(name)).unwrap().lines().next().unwrap().to_owned()
    };
    assert_eq!(
        header("summary.csv"),
        "dataset,variant,puzzles,unique,multiple,solved,unsolvable,capped,wrong,failed,nodes_total,nodes_geomean,\
         nodes_p50,nodes_p99,nodes_max,guesses_total,no_guess,time_total_ns,ns_per_puzzle,p50_ns,p90_ns,p99_ns,\
         p999_ns,max_ns,timing,spec,max_solutions,max_nodes,threads,ns_low,ns_high,timed_out,\
         retimed,waited_ns,in_doubt,startup_ns,peak_memory_bytes,dead_ends_total"
    );
    assert_eq!(
        header("payoff.csv"),
        "dataset,change,from,to,nodes_factor,time_factor,time_low,time_high,wins,ties,losses,capped_from,capped_to,\
         timed_out_from,timed_out_to,guesses_factor,nodes_low,nodes_high"
    );
    assert_eq!(
        header("leaderboard.csv"),
        "dataset,variant,rank,ns_per_puzzle,ns_low,ns_high,puzzles_per_second,guesses_per_puzzle,\
         relative_time,relative_low,relative_high"
    );
    assert_eq!(header("histograms.csv"), "dataset,variant,metric,low,high,count");
    assert_eq!(header("worst.csv"), "dataset,variant,index,isomorph,puzzle,nodes,time_ns");
    assert_eq!(
        header("puzzles.csv"),
        "dataset,index,isomorph,puzzle,variant,status,solutions,nodes,guesses,time_ns,line"
    );

    // `first` takes 154 nodes for one sample, and is capped on the other.
    let first = &read_csv(&folder.join("summary.csv"))[0];
    let figures = ["solved", "capped", "nodes_total", "nodes_p50", "nodes_max"]
        .map(|name| first[name].as_str());
    assert_eq!(figures, ["1", "1", "100154", "154", "100000"]);
    assert!((first["nodes_geomean"].parse::<f64>().unwrap() - 154e5f64.sqrt()).abs() < 0.01);
    assert_has(&output.stdout, "≥50,077");
}

#[test]
fn everything_but_times_is_the_same_on_any_number_of_threads() {
    let here = Scratch::new();
    let plan = "builtin:multi builtin:hard -v mrv -v mrv+singles -v lanes --max-nodes 300 --sample 150 --isomorphs 30 --per-puzzle --count-rules";
    for threads in [1, 2, 8] {
        here.ok(&format!("run {plan} -j {threads} -o {threads}"));
    }
    assert_eq!(here.csv("1/puzzles.csv").len(), 2 * 150 * 30 * 3);
    assert!(here.counts("1") == here.counts("2") && here.counts("1") == here.counts("8"));
}

#[test]
fn a_sample_is_in_file_order_nested_and_seeded() {
    let here = Scratch::new();
    let sample = |flags: &str| -> Vec<usize> {
        let puzzles = here.ok(&format!("convert builtin:easy {flags}")).stdout;
        puzzles.lines().map(|line| EASY.find(line).unwrap() / 82).collect()
    };
    let (few, many) = (sample("--sample 10"), sample("--sample 50"));
    assert!(many.len() == 50 && many.is_sorted() && few.iter().all(|index| many.contains(index)));
    assert_ne!(few, sample("--sample 10 --seed 1"));
    assert_eq!(sample("--take 5 --sample 50"), [0, 1, 2, 3, 4]);
}

#[test]
fn pay_offs_follow_from_the_rows_of_each_puzzle() {
    let here = Scratch::new();
    here.ok("run builtin:minimal -v a=mrv+naked+hidden -v b=mrv+singles+locked --reference mrv+singles --per-puzzle -o run");
    let nodes: Vec<u64> =
        column(&here.csv("run/puzzles.csv"), "nodes").iter().map(|n| n.parse().unwrap()).collect();
    let total = |side: usize| nodes.chunks(2).map(|pair| pair[side]).sum::<u64>() as f64;
    let payoffs = here.csv("run/payoff.csv");
    assert_eq!(
        [column(&payoffs, "change"), column(&payoffs, "to")],
        [["add locked", "reference"], ["b", "a"]]
    );
    assert_eq!(payoffs[0]["nodes_factor"], format!("{:.6}", total(0) / total(1)));
    assert_eq!(
        payoffs[0]["wins"],
        nodes.chunks(2).filter(|pair| pair[1] < pair[0]).count().to_string()
    );
    assert_eq!(payoffs[0]["wins"], payoffs[1]["losses"]);
}

#[test]
fn bad_usage_names_its_cause_and_leaves_nothing_behind() {
    let here = Scratch::new();
    here.write("empty", "");
    here.write("damaged", format!("{SAMPLES}{}\n", &SAMPLES[..80]));
    here.refuses("run -v mrv+singels -o run", "`mrv+singles`");
    here.refuses("run -v mrv+x-wing -o run", "type `mrv+singles+x-wing`");
    here.refuses("run -v a=mrv -v a=first -o run", "both named `a`");
    here.refuses("run --suite lader -o run", "`ladder`");
    here.refuses("run builtin:hrd -o run", "`builtin:hard`");
    here.refuses("run --reference band -o run", "not a variant of this run");
    here.refuses("run --max-solutions 0 -o run", "--max-solutions");
    here.refuses("run missing -o run", "cannot read missing");
    here.refuses("run empty -o run", "empty: no puzzles");
    here.refuses("run builtin:easy damaged -o run", "damaged:3: 80 cells");
    here.refuses("run -o empty/run", "cannot create the folder empty/run");
    assert!(!here.path("run").exists());
}

#[test]
fn force_replaces_only_our_own_files_and_only_for_good_input() {
    let here = Scratch::new();
    here.ok("run builtin:poj3074 -v band --per-puzzle -o run");
    here.write("run/charts/mine.svg", "mine");
    here.refuses("run builtin:poj3074 -o run", "--force");
    here.refuses("run run/worst.csv -o run --force", "which this command reads");
    here.refuses("run run/charts/mine.svg -o run --force", "no puzzles");
    assert!(here.path("run/puzzles.csv").exists());

    here.ok("run builtin:easy -v lanes -o run --force");
    assert_eq!(here.read("run/charts/mine.svg"), "mine");
    assert!(!here.path("run/puzzles.csv").exists());
    assert_eq!(std::fs::read_dir(here.path("run/hgrm")).unwrap().count(), 1);
}

#[test]
fn help_list_and_completions_name_what_there_is() {
    let here = Scratch::new();
    assert_has(&here.ok("").stdout, "Examples:");
    assert_has(&here.ok("--version").stdout, env!("CARGO_PKG_VERSION"));
    assert_has(&here.ok("completions bash").stdout, "--max-solutions");
    let list = here.ok("list").stdout;
    ["widest", "xy-wing", "rescan", "band", "classic", "builtin:poj3074"]
        .iter()
        .for_each(|name| assert_has(&list, name));
}
