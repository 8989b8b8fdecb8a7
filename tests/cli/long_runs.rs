//! Interruptions, `--resume`, shards and `merge`.

use rustix::process::Signal;

use crate::support::*;

/// A plan whose solver stalls at the 300th puzzle until a file `go` exists.
fn stalling(here: &Scratch) -> &'static str {
    here.write("puzzles", &EASY[..82 * 400]);
    here.write(
        "stalls.sh",
        format!(
            r#"while read line; do
            [ "$line" != {} ] || [ -e go ] || {{ touch stalled; sleep 600; }}
            echo "$line"; done | "$DOKUBENCH" worker band"#,
            &EASY[82 * 299..][..81]
        ),
    );
    "run puzzles -v mrv+singles -v lanes -v 'worker:sh stalls.sh' --timeout 600 -j 1 --per-puzzle --by clues --resume"
}

fn done(here: &Scratch, run: &str) -> u64 {
    dokubench::Run::load(here.path(run)).map_or(0, |run| run.summaries().next().unwrap().puzzles())
}

#[test]
fn a_stopped_run_resumes_to_the_counts_of_an_unbroken_one() {
    for ending in [Signal::INT, Signal::TERM, Signal::KILL] {
        let here = Scratch::new();
        let plan = stalling(&here);
        let mut child = here.spawn(&format!("{plan} -o broken"));
        wait_until(|| here.path("stalled").exists() && done(&here, "broken") > 0);
        here.refuses(&format!("{plan} -o broken"), "another dokubench is writing");
        signal(&child, ending);
        let status = child.wait().unwrap();
        if ending != Signal::KILL {
            assert_eq!(status.code(), Some(130));
            assert_has(&here.read("broken/report.html"), "incomplete");
        }
        assert!((1..300).contains(&done(&here, "broken")));
        here.write("broken/puzzles.csv", here.read("broken/puzzles.csv") + "a row that was cut o");

        here.refuses("check broken --allow-external", "incomplete");
        here.refuses(&format!("{plan} -o broken --seed 1"), "--seed is 1, not 0");
        here.write("puzzles", &EASY[..82 * 399]);
        here.refuses(&format!("{plan} -o broken"), "has changed");
        stalling(&here);
        here.write("go", "");
        here.ok(&format!("{plan} -o broken"));
        here.ok(&format!("{plan} -o whole"));
        assert!(here.counts("broken") == here.counts("whole"));

        let finished = here.read("broken/run.json");
        assert_has(&here.ok(&format!("{plan} -o broken")).stderr, "already complete");
        assert_eq!(here.read("broken/run.json"), finished);
    }
}

#[test]
fn an_endless_search_can_be_interrupted() {
    for variant in ["first", "lanes", "dlx", "mrv+rescan"] {
        let here = Scratch::new();
        here.write("empty", format!("{}\n", ".".repeat(81)).repeat(50));
        let mut child = here.spawn(&format!(
            "run empty -v {variant} --max-nodes 0 --max-solutions 1000000000000 -o run"
        ));
        wait_until(|| here.path("run/run.json").exists());
        signal(&child, Signal::INT);
        assert_eq!(child.wait().unwrap().code(), Some(130));
        assert_eq!(here.csv("run/summary.csv")[0]["puzzles"], "0");
    }
}

#[test]
fn a_run_that_cannot_write_more_resumes_once_it_can() {
    let here = Scratch::new();
    let plan = "run builtin:easy -v band --sample 700 --isomorphs 7 --per-puzzle --resume";
    let limited = here.shell(2, &format!("ulimit -f 400; dokubench {plan} -o broken"));
    assert_has(&limited.stderr, "cannot write broken/puzzles.csv");
    here.ok(&format!("{plan} -o broken"));
    here.ok(&format!("{plan} -o whole"));
    assert!(here.counts("broken") == here.counts("whole"));
}

#[test]
fn merged_shards_equal_the_unsharded_run() {
    let here = Scratch::new();
    here.write("few", format!("{SAMPLES}1..\n"));
    let plan = "ablate few builtin:multi --rules locked,xy-wing -v lanes --sample 90 --isomorphs 3 --per-puzzle --skip-bad";
    here.ok(&format!("{plan} -o whole"));
    for part in 1..=4 {
        here.ok(&format!("{plan} --shard {part}/4 -o shards/{part}"));
    }
    here.ok("merge shards/3 shards/1 shards/4/run.json shards/2 -o merged");
    assert!(here.counts("merged") == here.counts("whole"));
    here.ok("check merged");
}

#[test]
fn merge_names_every_shard_that_does_not_fit() {
    let here = Scratch::new();
    let shard =
        |name: &str, flags: &str| here.ok(&format!("run builtin:easy -v band {flags} -o {name}"));
    for (name, flags) in [
        ("a", "--shard 1/4"),
        ("b", "--shard 1/4"),
        ("c", "--shard 2/4 --take 5"),
        ("d", "--shard 3/4"),
    ] {
        shard(name, flags);
    }
    here.edit_json("d/run.json", |run| run["complete"] = false.into());
    let problems = here.exits(2, "merge a b c d -o merged").stderr;
    for problem in [
        "shard 1/4 is doubled: a and b",
        "c (shard 2/4) is from another plan",
        "d (shard 3/4) is unfinished",
        "shard 4/4 is missing",
    ] {
        assert_has(&problems, problem);
    }
    shard("e", "--shard 1/2");
    shard("f", "--shard 2/2");
    here.edit_json("f/run.json", |run| run["environments"][0]["cpu"] = "an abacus".into());
    assert_has(&here.ok("merge e f -o merged").stderr, "CPUs differ");
}

#[test]
fn a_file_that_was_changed_and_put_back_cannot_be_resumed() {
    let here = Scratch::new();
    let [first, original, changed] = [0, 1, 2].map(|part| &EASY[82 * 20 * part..][..82 * 20]);
    for (name, puzzles) in [("first", first), ("second", original), ("changed", changed)] {
        here.write(name, puzzles);
    }
    // The worker starts after both files have been surveyed, and before either is read again.
    here.write(
        "meddles.sh",
        r#"[ ! -e changed ] || mv changed second; exec "$DOKUBENCH" worker band"#,
    );
    let plan = "run first second -v 'worker:sh meddles.sh' -j 1 --resume -o run";
    here.refuses(plan, "second changed while it was being read");
    here.write("second", original);
    here.refuses(plan, "second was changed while the stopped run read it");
}
