//! Chains, braids and trials: how far logic goes, ratings by braids, and nodes that take too long.

use rustix::process::Signal;

use crate::support::*;

#[test]
fn the_suite_of_techniques_says_how_far_each_goes() {
    let here = Scratch::new();
    let output = here.ok("run builtin:minimal --take 200 --suite techniques -o run");
    let rows = here.csv("run/summary.csv");
    let solved = Vec::from_iter(rows.iter().map(|row| row["no_guess"].parse::<u32>().unwrap()));
    assert!(solved.is_sorted() && solved[0] < solved[6] && solved[7] == 200, "{solved:?}");
    let share = format!("{:.1}", f64::from(solved[0]) / 2.0);
    for text in [output.stdout.replace('\n', " "), here.read("run/report.md")] {
        assert_has(&text, "How far does logic go?");
        assert_has(
            &text,
            &format!("singles solves {share}% of the puzzles. The furthest is up-to-trial"),
        );
        assert!(!text.contains("as written"));
    }
    assert_has(&here.read("run/logic.tex"), &format!("singles & {share}\\%"));
    assert_has(&here.read("run/rules.tex"), "hidden quads & ");
    for dataset in ["16x16", "killer", "jigsaw", "pencilmarks"] {
        here.ok(&format!(
            "run builtin:{dataset} --take 1 --max-nodes 20 --suite techniques -o {dataset}"
        ));
    }
    here.refuses("run builtin:16x16 -v mrv+singles+templates", "for sides up to 9");
    here.refuses("run -v mrv+singles+braid-31", "from `braid-2` to `braid-30`");
}

#[test]
fn a_comparison_of_branchings_holds_only_for_the_puzzles_as_written() {
    let here = Scratch::new();
    let warns = |flags: &str| {
        let output =
            here.ok(&format!("run builtin:hard --take 4 -v mrv+singles {flags} -o run --force"));
        output.stdout.replace('\n', " ").contains("only for the puzzles as written")
    };
    assert!(warns("-v first+singles+locked") && warns("-v mrv+singles+lcv"));
    assert!(!warns("-v first+singles --isomorphs 2") && !warns("-v mrv+singles+locked"));
}

#[test]
fn a_braid_rating_is_the_length_with_which_no_guess_is_needed() {
    let here = Scratch::new();
    here.write(
        "p.txt",
        here.ok("convert builtin:minimal --take 60").stdout
            + &here.ok("convert builtin:multi --take 1").stdout,
    );
    here.write("rated.csv", here.ok("rate p.txt --braids").stdout);
    let rated = here.csv("rated.csv");
    assert!(
        here.read("rated.csv")
            .starts_with("line,puzzle,clues,solutions,level,nodes,guesses,braid,trial_depth\n")
    );
    assert_eq!([&rated[60]["braid"], &rated[60]["trial_depth"]], ["", "3"]);
    here.ok("run p.txt -v mrv+singles+braid-3 --by braid -o run");
    for group in here.csv("run/breakdown.csv") {
        let rating = group["group"].replace("none", "");
        assert_eq!(
            rated.iter().filter(|row| row["braid"] == rating).count().to_string(),
            group["puzzles"]
        );
        assert_eq!(
            group["guesses_total"] == "0",
            rating.parse().is_ok_and(|length: u32| length <= 3)
        );
    }
}

/// One node of `double-trial` takes minutes on it.
fn with_a_nearly_empty_grid() -> Scratch {
    let here = Scratch::new();
    here.write("p.txt", format!("123456789ABCDEFGHIJKLMNOP{}", ".".repeat(600)));
    here
}

#[test]
fn a_time_out_reaches_into_a_node() {
    let (here, slow) =
        (with_a_nearly_empty_grid(), "p.txt -v mrv+singles+double-trial --timeout 0.2");
    for command in ["run", "solve", "explain"] {
        assert_has(
            &here.exits(1, &format!("{command} {slow}")).stderr,
            "--timeout gives it longer",
        );
    }
    here.ok(&format!("run {slow} --on-timeout capped -o run"));
    assert_eq!(here.csv("run/summary.csv")[0]["capped"], "1");
    here.ok("ablate p.txt --rules double-trial --timeout 0.2 --on-timeout capped -o ablation");
    let rated = here.ok("rate p.txt --braids --max-solutions 1 --timeout 0.2");
    assert!(rated.stdout.ends_with(",,\n"), "{}", rated.stdout);
    assert_has(&rated.stderr, "cut off on 1 puzzle");
}

#[test]
fn ctrl_c_reaches_into_a_node() {
    let here = with_a_nearly_empty_grid();
    let mut child = here.spawn("run p.txt -v mrv+singles+double-trial --timeout 3600 -o run");
    wait_until(|| here.path("run/run.json").exists());
    signal(&child, Signal::INT);
    wait_until(|| child.try_wait().unwrap().is_some());
    assert_has(&here.read("run/report.md"), "incomplete");
}
