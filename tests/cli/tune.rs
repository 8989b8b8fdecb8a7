//! `dokubench tune`. It minimises nodes here, or made-up times, so that no clock chooses the winner.

use crate::support::*;

#[test]
fn tuning_for_nodes_repeats_and_is_measured_on_other_puzzles() {
    with_rising_limits(|scale| {
        let here = Scratch::new();
        let tune = |flags: &str| {
            here.ok(&format!(
                "tune builtin:minimal --take 60 --for nodes --budget {} {flags}",
                60.0 * scale
            ))
            .stdout
        };
        let text = tune("-j 1 -o first");
        tune("-j 3 -o second");
        assert!(here.counts("first") == here.counts("second"));
        let winner = &here.csv("first/summary.csv")[0]["variant"];
        assert!(winner.contains("probe"), "{text}");
        assert_has(&text, &format!("The winner is {winner}. Of the "));
        assert_has(&text, "the other rules need it");

        let report = here.read("first/report.md");
        let command =
            report.split('`').find(|code| code.starts_with("dokubench explain ")).unwrap();
        assert!(command.split(' ').any(|word| word == winner), "{command}");

        let tuned_on = here.ok("convert builtin:minimal --take 60 --sample 30").stdout;
        let measured = here.csv("first/worst.csv");
        assert!(
            !measured.is_empty() && measured.iter().all(|row| !tuned_on.contains(&row["puzzle"]))
        );
        here.ok("check first");
    });
}

#[test]
fn a_users_switches_and_settings_are_tuned_together() {
    let here = Scratch::new();
    here.write("steady.sh", STEADY_WORKER.replace("$1 ${2:--} ${2:--}", "$(($1)) - -"));
    let own = "--solver 'worker:sh steady.sh \"{size} {switches}\"' --switch half=/2 --switch triple=*3 --with size=4000,1000,2000";
    let text =
        here.ok(&format!("tune builtin:unsolvable --take 80 {own} --budget 600 -o run")).stdout;
    assert_has(&text, "The winner is base+half size=1000. Of the 12 variants tried");
    assert_has(&text, "size=1000 in place of size=4000");
    assert_has(&text, "4.0× faster");
    here.refuses("tune builtin:poj3074 --take 1", "two puzzles or more");
    here.refuses("tune --solver cmd:x", "nothing to tune");
}

/// Tunes six switches of a worker whose build logs its switches, and then runs `rest`.
fn tune_with_build(here: &Scratch, code: i32, rest: &str, flags: &str) -> Output {
    here.write("steady.sh", STEADY_WORKER);
    here.write("builds", "");
    let switches = ["a", "b", "c", "d", "e", "f"].map(|name| format!("--switch {name}={name}"));
    let own = format!(
        "--build 'echo {{switches}} >> builds; {rest}; (cat steady.sh; echo; echo : {{switches}}) > {{out}}' \
         --solver 'worker:sh {{out}} 1000 10' {}",
        switches.join(" ")
    );
    here.exits(code, &format!("tune builtin:unsolvable --take 40 {own} {flags}"))
}

#[test]
fn slow_builds_keep_to_the_budget_and_the_parts_left_over_are_not_tried() {
    for goal in ["time", "nodes"] {
        with_rising_limits(|scale| {
            let (here, flags) =
                (Scratch::new(), format!("--for {goal} --budget {} -o run", 7.0 * scale));
            let output = tune_with_build(&here, 0, &format!("sleep {}", 2.0 * scale), &flags);
            // A third build could not end by 80% of the budget.
            assert!(here.read("builds").lines().count() <= 2, "{}", here.read("builds"));
            assert_has(&output.stdout, "not tried, for lack of time");
            assert_eq!(output.stderr.contains("may not repeat"), goal == "nodes");
            here.ok("report run");
        });
    }
}

#[test]
fn a_build_that_outlasts_the_budget_is_stopped() {
    with_rising_limits(|scale| {
        let here = Scratch::new();
        let output = tune_with_build(&here, 2, "sleep 600", &format!("--budget {scale}"));
        assert_has(&output.stderr, "raise --budget");
        assert_eq!(here.read("builds").lines().count(), 1);
    });
}

#[test]
fn a_solver_that_outlasts_the_budget_is_stopped_while_tuning_and_in_the_final_run() {
    with_rising_limits(|scale| {
        let here = Scratch::new();
        let hangs = STEADY_WORKER
            .replace("do read _;", "do read puzzle; [ -e $3 ] && echo >> calls && sleep 600;");
        here.write("hangs.sh", hangs);
        let tune = |flag: &str| {
            format!(
                "tune builtin:unsolvable --take 40 --solver 'worker:sh hangs.sh {{time}} 10 {flag}' \
             --with time=1000,2000 --for nodes --timeout 600 --budget {} -o run",
                3.0 * scale
            )
        };
        here.refuses(&tune("hangs.sh"), "through its first puzzles in time");
        assert_eq!(here.read("calls").lines().count(), 1);
        here.refuses(&tune("run/run.json"), "the winner is time=1000, but there was no time");
    });
}
