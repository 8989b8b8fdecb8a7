//! Pruning rules of the user's own.

use dokubench::{Contradiction, Grid, Plan, Rule};

use crate::support::*;

const WING: &str = "--rule 'wing=./rule.so#prune'";

#[test]
#[ignore = "needs cc"]
fn the_xy_wing_as_a_users_rule_has_the_counts_of_ours_on_every_kind() {
    let here = Scratch::with_library("examples/rule.c");
    here.write("tall", here.ok("generate --box 4x2 -n 8").stdout);
    let variants =
        "-v degree+singles+locked+xy-wing -v degree+singles+locked+wing -v degree+singles+locked";
    here.ok(&format!("run builtin:hard builtin:pencilmarks builtin:16x16 tall --box 4x2 --take 8 {WING} {variants} --per-puzzle -o run"));
    let rows = here.csv("run/puzzles.csv");
    let counts = |row: &Row| [row["nodes"].clone(), row["guesses"].clone()];
    assert_eq!(rows.len(), 4 * 8 * 4);
    assert!(
        rows.chunks(4).all(
            |rows| counts(&rows[0]) == counts(&rows[1]) && counts(&rows[2]) == counts(&rows[3])
        )
    );
    assert!(rows.chunks(4).any(|rows| counts(&rows[1]) != counts(&rows[2])));
}

#[test]
#[ignore = "needs cc"]
fn a_rules_name_works_wherever_ours_do() {
    let here = Scratch::with_library("examples/rule.c");
    let output =
        here.ok(&format!("ablate builtin:hard --take 40 {WING} --rules locked,wing -o run"));
    assert_has(&output.stdout, "With a call that does nothing, mrv+singles+no-op is");
    assert!(!output.stderr.contains("order of the cells"), "{}", output.stderr);
    assert!(
        here.csv("run/rules.csv").iter().any(|row| row["rule"] == "wing" && row["removed"] != "0")
    );
    assert!(
        here.csv("run/payoff.csv")
            .iter()
            .any(|row| row["change"] == "add wing" && row["from"] == "mrv+singles+locked")
    );
    here.refuses("check run", "rule.so#prune");
    here.ok("check run --allow-external");
    let duel =
        format!("duel mrv+singles mrv+singles+wing builtin:hard --take 5 {WING} {SURE_TO_PASS}");
    assert_has(&here.ok(&duel).stdout, "timed 5 of 5");
    let explained = here.ok(&format!(
        "explain builtin:hard --index 2 {WING} -v mrv+singles -v mrv+singles+wing -o page.html"
    ));
    assert_has(&explained.stdout, "calls of wing remove");
    here.refuses(&format!("run {WING} -v mrv+wing"), "type `mrv+singles+wing`");
    here.refuses("run --rule 'probe=./rule.so#prune'", "one of our words");
    here.refuses("run --rule 'wing=./rule.so#prun'", "prun");
}

#[test]
#[ignore = "needs cc"]
fn a_rule_that_is_unsound_crashes_or_hangs_is_caught() {
    let here = Scratch::with_library("tests/data/faulty_rules.c");
    let run = |symbol: &str, flags: &str| {
        format!("run builtin:hard --rule 'bad=./rule.so#{symbol}' {flags} -o run --force")
    };
    for (symbol, flags, cause) in [
        (
            "rarely",
            "",
            "which holds that digit in a solution. The grid before it, row by row, was: ",
        ),
        ("sets", "--take 3", "bad set the bit of 1 in r2c4"),
        ("denies", "--take 3", "found a contradiction in a grid that has a solution"),
        ("crashes", "--take 3", "SIGABRT"),
    ] {
        let output = here.exits(1, &run(symbol, flags));
        assert_has(&output.stderr, cause);
        assert_has(&output.stdout, "bad makes the solver wrong or fail");
        assert!(!output.stdout.contains("× fewer"), "{}", output.stdout);
    }
    with_rising_limits(|scale| {
        let output = here.exits(1, &run("hangs", &format!("--take 1 --timeout {}", 0.3 * scale)));
        assert_has(&output.stderr, "timeout");
    });
    assert_has(
        &here.ok(&run("partial", "--take 50")).stderr,
        "the result of bad depends on the order of the cells",
    );
    let explain =
        "explain builtin:hard --index 1 --rule 'bad=./rule.so#crashes' -v mrv+singles+bad";
    assert_has(&here.exits(1, explain).stderr, "SIGABRT");
}

#[test]
fn a_rule_in_rust_is_credited_and_checked() {
    struct Lowest;
    impl Rule for Lowest {
        fn prune(&mut self, grid: &mut Grid) -> Result<(), Contradiction> {
            let open = grid
                .units()
                .flatten()
                .map(|&cell| usize::from(cell))
                .find(|&cell| grid.candidates(cell).count_ones() > 1);
            open.into_iter()
                .for_each(|cell| grid.remove(cell, 1 << grid.candidates(cell).trailing_zeros()));
            Ok(())
        }
    }
    let here = Scratch::new();
    here.write("p.txt", here.ok("convert builtin:hard --take 5").stdout);
    let plan = Plan::new().dataset(here.path("p.txt")).unwrap().rule("lowest", || Lowest).unwrap();
    let run = plan.ablate("mrv+singles", &["lowest"]).unwrap().run_into(here.path("run")).unwrap();
    let faults: Vec<_> =
        run.summaries().map(|summary| (summary.variant(), summary.faults())).collect();
    assert_eq!(faults, [("mrv+singles", 0), ("mrv+singles+lowest", 5), ("mrv+singles+no-op", 0)]);
    assert_has(&here.read("run/report.md"), "The rule lowest changes answers");
}

#[test]
fn a_rule_with_no_vector_form_is_compared_on_the_general_search() {
    let here = Scratch::new();
    here.ok("run builtin:poj3074 -v mrv+singles -v mrv+singles+common-peers -o run");
    let step = &here.csv("run/payoff.csv")[0];
    assert_eq!([&step["change"], &step["from"]], ["add common-peers", "mrv+singles"]);
    assert_eq!(here.csv("run/summary.csv")[0]["spec"], "mrv+singles+general");
}
