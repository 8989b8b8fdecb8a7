//! Branchings of the user's own.

use crate::support::*;

fn flags(symbols: &[&str]) -> String {
    String::from_iter(
        symbols.iter().map(|symbol| format!("--branch 'my-{symbol}=./rule.so#{symbol}' ")),
    )
}

#[test]
#[ignore = "needs cc"]
fn mrv_and_exact_as_a_users_functions_have_our_counts() {
    let here = Scratch::with_library("tests/data/branchings.c");
    here.write("tall", here.ok("generate --box 4x2 -n 8").stdout);
    let pairs = [("mrv", "branch", ""), ("exact", "exact", "+locked"), ("exact", "exact", "+lcv")];
    let variants = pairs.map(|(ours, theirs, more)| {
        format!("-v {ours}+singles{more} -v my-{theirs}+singles{more}")
    });
    here.ok(&format!(
        "run builtin:hard builtin:pencilmarks builtin:16x16 tall --box 4x2 --take 6 --max-nodes 2000 {} {} --per-puzzle -o run",
        flags(&["branch", "exact"]),
        variants.join(" ")
    ));
    let mut rows = here.csv("run/puzzles.csv");
    rows.retain(|row| !row["variant"].ends_with("no-op"));
    let counts = |row: &Row| [row["nodes"].clone(), row["guesses"].clone()];
    assert_eq!(rows.len(), 4 * 6 * 6);
    assert!(rows.chunks(2).all(|rows| counts(&rows[0]) == counts(&rows[1])));
    assert!(rows.chunks(6).any(|rows| counts(&rows[3]) != counts(&rows[5])));
}

#[test]
#[ignore = "needs cc"]
fn a_branchings_name_works_wherever_ours_do() {
    let (here, mine) = (Scratch::with_library("tests/data/branchings.c"), flags(&["exact"]));
    let text =
        here.ok(&format!("run builtin:hard --take 40 {mine} -o run")).stdout.replace('\n', " ");
    assert_has(&text, "The time of your branching includes the cost of calling it");
    assert_has(&text, "only for the puzzles as written");
    assert_eq!(here.csv("run/payoff.csv")[0]["change"], "branch mrv to my-exact");
    here.refuses("check run", "rule.so#exact");
    here.ok("check run --allow-external");
    here.ok(&format!("ablate builtin:hard --take 5 {mine} --base my-exact+singles --rules locked,chains -o ablation"));
    let explained = here.ok(&format!(
        "explain builtin:hard --index 2 {mine} -v exact+singles -v my-exact+singles -o page.html"
    ));
    assert_has(&explained.stdout.replace('\n', " "), "walk the same tree");
    here.refuses(&format!("run {mine} -v my-exact"), "type `my-exact+singles`");
    here.refuses(&format!("run {mine} -v mrv+singles+my-exact"), "goes first");
    here.refuses("run --branch 'degree=./rule.so#exact'", "one of our words");
}

#[test]
#[ignore = "needs cc"]
fn wrong_alternatives_are_a_fault_that_is_shown_with_its_grid() {
    let here = Scratch::with_library("tests/data/branchings.c");
    for (symbol, cause) in [
        ("drops", "neither all the candidates of a cell"),
        ("repeats", "twice"),
        ("strays", "outside the grid"),
        ("refuses", "no alternatives"),
    ] {
        let (mine, variant) = (flags(&[symbol]), format!("my-{symbol}+singles"));
        for command in [
            format!("run builtin:hard --take 3 {mine} -o run --force"),
            format!("solve builtin:hard --take 1 {mine} -v {variant}"),
            format!("explain builtin:hard --index 1 {mine} -v {variant}"),
            format!("duel mrv+singles {variant} builtin:hard --take 3 {mine}"),
        ] {
            let Output { stdout, stderr } = here.exits(1, &command);
            let text = (stdout + &stderr).replace('\n', " ");
            assert_has(&text, cause);
            assert_has(&text, "The grid, row by row, was: ");
        }
    }
    // The last variant is at fault, so it is not the reference.
    let references =
        here.csv("run/payoff.csv").into_iter().filter(|row| row["change"] == "reference");
    assert_eq!(column(&Vec::from_iter(references), "to"), ["mrv+singles+locked"; 2]);
}
