//! `git:` revisions and `bisect`. The solvers give their nodes as their time, so no clock decides.

use rustix::process::Signal;

use crate::support::*;

const BUILD: &str =
    "--build 'cc -O1 -DWORKER -DFEWEST $(cat flags) -o mine s.c' --solver worker:./mine";

/// A commit for each entry of `flags`, of which the first has the tag `v1`.
fn history(flags: &[&str]) -> (Scratch, Vec<String>) {
    let here = Scratch::with_c_solver();
    here.git("init --initial-branch main");
    let commit = |(at, flags): (usize, &&str)| {
        here.write("flags", flags);
        here.git(&format!(
            "add --all; git commit -q --allow-empty -m 'Step <{at}> $(false)'; git rev-parse HEAD"
        ))
    };
    let commits: Vec<String> = flags.iter().enumerate().map(commit).collect();
    here.git(&format!("tag v1 {}", commits[0]));
    (here, commits)
}

#[test]
#[ignore = "needs cc and git"]
fn bisect_finds_the_first_of_sixteen_commits_that_is_slower_or_wrong() {
    for (bad, fault, reason) in
        [(11, "-DEXTRA", "surely more than 5% slower"), (5, "-DWRONG=7", "wrong answer")]
    {
        let mut flags = [fault; 17];
        flags[..bad].fill("");
        flags[8] = "broken.c";
        let (here, commits) = history(&flags);
        let output = here.exits(1, &format!("bisect v1..HEAD p.txt {BUILD} --json ../found.json"));
        let found = here.json("../found.json");
        assert_eq!(found["commit"], *commits[bad]);
        assert_has(found["reason"].as_str().unwrap(), reason);
        assert_has(&output.stdout, &format!("(Step <{bad}> $(false))"));
        assert_has(&output.stderr, "skipped: cannot build");
        here.ok(&format!("bisect v1..{} p.txt {BUILD} --json ../found.json", commits[bad - 1]));
        assert_has(&here.read("../found.json"), "\"commit\": null");
    }
}

#[test]
#[ignore = "needs cc and git"]
fn bisect_says_when_it_cannot_tell() {
    let (here, _) = history(&["", "broken.c", "broken.c"]);
    assert_has(&here.exits(3, &format!("bisect v1.. p.txt {BUILD}")).stdout, "no commit builds");
    here.refuses(&format!("bisect HEAD~1..HEAD p.txt {BUILD}"), "cannot build");
    here.refuses(&format!("bisect HEAD..v1 p.txt {BUILD}"), "the older revision goes first");
    here.refuses(&format!("duel git:--help git:. p.txt {BUILD}"), "git knows no commit `--help`");
}

#[test]
#[ignore = "needs cc and git"]
fn revisions_are_built_apart_and_the_repository_stays_as_it_was() {
    let (here, _) = history(&["", "-DHIDDEN"]);
    here.git("branch 'odd;$(x)<b>&'");
    here.write("flags", "-DEXTRA");
    // Every file of the repository with its bytes, those of `.git` too.
    let snapshot = || here.shell(0, "find . -type f -exec cksum {} + | sort").stdout;
    let before = snapshot();
    let run =
        format!("run p.txt -v git:v1 -v 'git:odd;$(x)<b>&' -v now=git:. {BUILD} -o ../run --force");
    let first = here.ok(&run);
    assert_has(&first.stdout, "Yes: from git:v1 to now, it became 1.");
    assert_has(&first.stdout, "The largest rise is at now. There it became");
    assert_has(&here.read("../run/report.html"), "git:odd;$(x)&lt;b&gt;&amp;");
    here.exits(1, &format!("duel git:v1 git:. p.txt {BUILD}"));
    here.ok("check ../run --allow-external");

    let started = here.path("../started");
    let mut child = here.spawn(&format!(
        "duel git:v1 git:. p.txt --solver cmd:x --build 'touch mine {}; sleep 600'",
        started.display()
    ));
    wait_until(|| started.exists());
    signal(&child, Signal::KILL);
    child.wait().unwrap();
    assert_eq!(snapshot(), before);
}

#[test]
#[ignore = "needs cc, make and git"]
fn switches_with_no_out_are_each_built_in_a_copy_and_never_taken_from_an_old_build() {
    let (here, _) = history(&[""]);
    here.write("Makefile", "mine: s.c\n\tcc -O1 -DWORKER $(FLAGS) -o mine s.c\n");
    here.ok("run p.txt --build make --solver worker:./mine -o ../run");
    here.ok("ablate p.txt --build 'make FLAGS=\"{switches}\"' --solver worker:./mine --switch fewest=-DFEWEST -o ../run --force");
    assert!(here.csv("../run/payoff.csv")[0]["nodes_factor"].parse::<f64>().unwrap() > 2.0);
}

#[test]
#[ignore = "needs git"]
fn a_rust_solver_is_built_with_the_cargo_settings_of_its_own_revision() {
    let here = Scratch::new();
    here.write("solver/src/main.rs", r#"
        fn main() {
            println!("dokubench-worker 1");
            for _ in std::io::stdin().lines().filter(|line| !line.as_ref().unwrap().starts_with("solve")) {
                println!("0 - {} - -", if cfg!(careful) { 1300 } else { 1000 });
            }
        }"#);
    here.write("solver/Cargo.toml", "[package]\nname = 'mine'\nedition = '2024'\n[workspace]");
    here.git("init; git add --all; git commit -m plain");
    here.write("solver/.cargo/config.toml", "build.rustflags = ['--cfg', 'careful']");
    here.git("add --all; git commit -m careful");
    let output = here.shell(1, "cd solver; unset RUSTFLAGS; export CARGO_TARGET_DIR=elsewhere
        dokubench bisect HEAD~1..HEAD builtin:unsolvable --take 30 --build 'cargo build' --solver worker:target/debug/mine");
    assert_has(&output.stdout, "(careful) against HEAD~1: new ÷ old time is 1.300");
}

#[test]
#[ignore = "needs cc and git"]
fn a_range_is_its_start_and_up_to_eleven_commits_spread_to_its_end() {
    let (here, commits) = history(&[""; 23]);
    let names = |range: &str| {
        here.ok(&format!("run p.txt --take 2 -v git:{range} {BUILD} -o ../run --force"));
        column(&here.csv("../run/summary.csv"), "variant").join(" ")
    };
    let short = |at: usize| format!("git:{}", &commits[at][..8]);
    assert_eq!(names("HEAD~2.."), format!("git:HEAD~2 {} {}", short(21), short(22)));
    assert_eq!(
        names("v1..HEAD"),
        format!("git:v1 {}", Vec::from_iter((2..=22).step_by(2).map(short)).join(" "))
    );
    here.refuses(&format!("duel git:v1 git:v1..HEAD p.txt {BUILD}"), "only `run` takes");
}

#[test]
#[ignore = "needs git"]
fn a_gain_on_one_dataset_does_not_hide_a_loss_on_another() {
    let here = Scratch::new();
    let puzzles = here.ok("convert builtin:unsolvable --isomorphs 2").stdout;
    for (name, is_blank) in [("blank", true), ("given", false)] {
        let those = puzzles.lines().filter(|puzzle| puzzle.starts_with('.') == is_blank);
        here.write(name, Vec::from_iter(those.take(50)).join("\n"));
    }
    let commit = |[blank, given]: [u32; 2]| {
        let reply = format!(
            r#"case $puzzle in .*) echo "0 - {blank} - -";; *) echo "0 - {given} - -";; esac"#
        );
        let serve = format!("while [ $((count -= 1)) -ge 0 ]; do read puzzle; {reply}; done");
        here.write(
            "mine.sh",
            format!("echo dokubench-worker 1\nwhile read _ count _; do {serve}; done"),
        );
        here.git("init -q; git add --all; git commit -qm step");
    };
    [[2000, 2000], [4000, 1000]].into_iter().for_each(commit);
    let text =
        here.ok("run blank given -v git:HEAD~1 -v git:HEAD --solver 'worker:sh mine.sh' -o ../run");
    assert_has(
        &text.stdout,
        "Yes: from git:HEAD~1 to git:HEAD, it became 2.0× slower on blank. On average",
    );
}
