//! `dokubench tune`. It minimises nodes here, or made-up times, so that no clock chooses the winner.

use crate::support::*;

#[test]
fn tuning_for_nodes_repeats_and_is_measured_on_other_puzzles() {
    let here = Scratch::new();
    let tune = |flags: &str| {
        here.ok(&format!("tune builtin:minimal --take 60 --for nodes --budget 5 {flags}"))
            .stdout
            .replace('\n', " ")
    };
    let text = tune("-j 1 -o first");
    tune("-j 3 -o second");
    assert!(here.counts("first") == here.counts("second"));
    let winner = &here.csv("first/summary.csv")[0]["variant"];
    assert!(winner.contains("probe"), "{text}");
    assert_has(&text, &format!("The winner is {winner}. Of the "));
    assert_has(&text, "the other rules need it");

    let tuned_on = here.ok("convert builtin:minimal --take 60 --sample 30").stdout;
    let measured = here.csv("first/worst.csv");
    assert!(!measured.is_empty() && measured.iter().all(|row| !tuned_on.contains(&row["puzzle"])));
    here.ok("check first");
}

#[test]
fn a_users_switches_and_settings_are_tuned_together() {
    let here = Scratch::new();
    here.write("steady.sh", STEADY_WORKER.replace("$1 ${2:--} ${2:--}", "$(($1)) - -"));
    let own = "--solver 'worker:sh steady.sh \"{size} {switches}\"' --switch half=/2 --switch triple=*3 --with size=4000,1000,2000";
    let text = here
        .ok(&format!("tune builtin:unsolvable --take 80 {own} --budget 600 -o run"))
        .stdout
        .replace('\n', " ");
    assert_has(&text, "The winner is base+half size=1000. Of the 12 variants tried");
    assert_has(&text, "size=1000 in place of size=4000");
    assert_has(&text, "4.0× faster");
    here.refuses("tune builtin:poj3074 --take 1", "two puzzles or more");
    here.refuses("tune --solver cmd:x", "nothing to tune");
}
