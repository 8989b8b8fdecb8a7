//! `--build`, `--switch`, `--with` and `dokubench.toml`.

use crate::support::*;

const LIBRARY: &str =
    "--build 'cc -O1 -shared -fPIC {switches} -o {out} s.c' --solver 'lib:{out}#solve'";
const WORKER: &str = "--build 'cc -O1 -DWORKER {switches} -o {out} s.c' --solver 'worker:{out}'";
const SWITCHES: &str = "--switch fewest=-DFEWEST --switch hidden=-DHIDDEN";

fn numbers(rows: &[Row], name: &str) -> Vec<f64> {
    column(rows, name).iter().map(|cell| cell.parse().unwrap()).collect()
}

#[test]
#[ignore = "needs cc"]
fn each_switch_gets_the_credit_that_its_counts_give() {
    let here = Scratch::with_c_solver();
    for (solver, count) in [(LIBRARY, "guesses"), (WORKER, "nodes")] {
        let output = here.ok(&format!("ablate p.txt {solver} {SWITCHES} -o {count}"));
        assert_has(&output.stderr, "building: base+fewest+hidden (4 of 4)");
        assert_has(&output.stdout, "Which switches pay?");
        assert_has(&here.read(&format!("{count}/charts/00--rules.svg")), &format!("fewer {count}"));
        let summary = here.csv(&format!("{count}/summary.csv"));
        assert_eq!(
            column(&summary, "variant"),
            ["base", "base+fewest", "base+hidden", "base+fewest+hidden"]
        );
        let [base, fewest, hidden, both] = numbers(&summary, &format!("{count}_total"))[..] else {
            panic!()
        };
        let by_hand =
            [(base / fewest * hidden / both).sqrt(), (base / hidden * fewest / both).sqrt()];
        let mut credits = here.csv(&format!("{count}/ablation.csv"));
        credits.retain(|row| row["metric"] == count && row["method"] == "shapley");
        assert_eq!(column(&credits, "rule"), ["fewest", "hidden"]);
        assert!(
            numbers(&credits, "factor")
                .iter()
                .zip(by_hand)
                .all(|(ours, theirs)| (ours / theirs - 1.0).abs() < 1e-5)
        );
        let step = &here.csv(&format!("{count}/payoff.csv"))[..1];
        assert_eq!([&step[0]["change"], &step[0]["to"]], ["add fewest", "base+fewest"]);
        assert!((numbers(step, &format!("{count}_factor"))[0] * fewest / base - 1.0).abs() < 1e-5);
    }
    here.refuses("check nodes", "cc -O1 -DWORKER");
    assert_has(&here.ok("check nodes --allow-external").stdout, "4 passed");
    here.ok(&format!("ablate p.txt {WORKER} {SWITCHES} -o nodes --resume"));
    here.refuses(
        &format!("ablate p.txt {} {SWITCHES} -o nodes --resume", WORKER.replace("O1", "O2")),
        "another --build",
    );
}

#[test]
#[ignore = "needs cc"]
fn a_switch_that_changes_an_answer_is_named_and_gets_no_credit() {
    let output = Scratch::with_c_solver().exits(
        1,
        &format!("ablate p.txt {WORKER} --switch fewest=-DFEWEST --switch risky=-DWRONG=5 -o run"),
    );
    assert_has(&output.stderr, "The switch risky changes answers");
    assert!(!output.stderr.contains("The switch fewest"));
    assert_has(&output.stdout, "fewest pays; risky makes the solver wrong or fail");
}

#[test]
fn settings_need_no_build_and_each_value_is_credited() {
    let here = Scratch::new();
    here.write(
        "steady.sh",
        STEADY_WORKER.replace("echo \"0 - $1 ${2:--} ${2:--}\"", "echo \"0 - $(($1 * $2)) - -\""),
    );
    let run = "run builtin:unsolvable --take 60 --solver 'worker:sh steady.sh {size} {cost}' --with size=20,10,60 --with cost=100,400";
    let text = here.ok(&format!("{run} -o run")).stdout;
    assert_has(&text, "The best mix is size=10 cost=100: it is 2.0× faster than size=20 cost=100");
    assert_has(&text, "size=10 pays; size=60 and cost=400 cost more time than they save.");
    assert_has(&text, "4.0× slower");
    assert_eq!(here.csv("run/summary.csv").len(), 6);
    assert_eq!(here.csv("run/payoff.csv")[0]["change"], "set size=10");
    assert_eq!(here.ok("report run").stdout, text);
}

#[test]
fn what_would_measure_the_wrong_thing_is_refused() {
    let here = Scratch::new();
    for (flags, cause) in [
        ("--build make", "need --solver"),
        ("--solver cmd:x --switch a=-DA", "has `{switches}`"),
        ("--solver cmd:x --with cc=a,b", "has `{cc}`"),
        ("--solver 'cmd:{out}'", "needs a --build"),
        ("--solver 'cmd:x {out}' --with out=a", "has a meaning already"),
        ("--solver 'cmd:x {a}' --with a=1,1", "all different"),
        ("--solver mrv", "no outside solver"),
        (
            "--solver cmd:./x --build 'make {switches}' --switch a=A=1",
            "would overwrite one another",
        ),
        ("-v git:main", "needs --solver"),
        (
            "--solver 'cmd:{out}' --build 'echo no such {out} >&2; exit 7'",
            "(exit status: 7):\n  no such /",
        ),
    ] {
        here.refuses(&format!("run builtin:poj3074 {flags} -o run"), cause);
    }
}

#[test]
#[ignore = "needs cc"]
fn a_file_holds_the_flags_of_commands_that_measure() {
    let here = Scratch::with_c_solver();
    let config = "datasets = ['p.txt']\ntake = 40\nbuild = 'cc -O1 -DWORKER {switches} -o {out} s.c'\nsolver = 'worker:{out}'\n\
                  [switches]\nhidden = '-DHIDDEN'\nfewest = '-DFEWEST'\n";
    here.write("dokubench.toml", config);
    let measured = |command: &str| {
        here.ok(&format!("{command} -o run --force"));
        let rows = here.csv("run/summary.csv");
        format!("{} on {}", column(&rows, "variant").join(" "), rows[0]["puzzles"])
    };
    assert_eq!(measured("ablate"), "base base+hidden base+fewest base+hidden+fewest on 40");
    assert_eq!(measured("run --take 5"), "mine on 5");
    assert_eq!(measured("run -v band"), "band on 40");
    assert_eq!(measured("ablate --rules probe"), "mrv+singles mrv+singles+probe on 40");

    here.write("dokubench.toml", config.replace("take", "taek"));
    here.refuses("run", "unknown field `taek`");
    here.ok("solve p.txt");
    here.ok("report run");
}

#[test]
fn counts_that_are_near_a_variants_are_traced_to_their_first_difference() {
    let here = Scratch::new();
    here.write(
        "near.sh",
        r#""$DOKUBENCH" worker mrv+singles | while read a b c nodes _; do
        [ "$nodes" != 5 ] || nodes=6; echo $a $b $c ${nodes:+$nodes -}; done"#,
    );
    let run = "run builtin:minimal --take 60 -v mrv+singles -v 'mine=worker:sh near.sh' --per-puzzle -o run";
    let text = here.ok(run).stdout;
    let rows = here.csv("run/puzzles.csv");
    let fives: Vec<&Row> =
        rows.iter().filter(|row| row["variant"] != "mine" && row["nodes"] == "5").collect();
    let (count, first) = (fives.len(), &fives[0]["index"]);
    assert_has(
        &text,
        &format!(
            "differ on {count} puzzles. The first is puzzle {first} of builtin:minimal, with 6 against 5"
        ),
    );
}
