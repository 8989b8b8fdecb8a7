//! No command destroys a file, and none starts what a folder names.

use crate::support::*;

const DUEL: &str = "duel 'a=worker:sh w.sh 9' 'b=worker:sh w.sh 9' none.txt";

fn with_inputs() -> Scratch {
    let here = Scratch::new();
    here.write("w.sh", STEADY_WORKER);
    here.write("none.txt", here.ok("convert builtin:unsolvable --take 3").stdout);
    here.write("notes", "mine");
    here
}

#[test]
fn an_input_is_never_written_to_however_it_is_named() {
    let here = with_inputs();
    here.ok("run none.txt -v band -o base");
    here.shell(0, "ln -s none.txt link; ln none.txt twin; touch dokubench.toml");
    here.write("answers.csv", format!("puzzle,answer\n{},\n", &EASY[..81]));
    here.ok("score answers.csv --answer answer -o scores");
    let read_all =
        || ["none.txt", "w.sh", "base/run.json", "scores/scores.csv"].map(|name| here.read(name));
    let before = read_all();
    for command in [
        &format!("{DUEL} --json none.txt"),
        &format!("{DUEL} --markdown link"),
        &format!("{DUEL} --junit twin"),
        &format!("{DUEL} --json w.sh"),
        "check base --json base/run.json",
        "check base --update --junit none.txt",
        "check base --json dokubench.toml",
        "fuzz band none.txt -o link",
        "explain none.txt --index 1 --json twin",
        "score scores/scores.csv --answer answer -o scores",
    ] {
        here.refuses(&format!("{command} --force"), "which this command reads");
    }
    let piped = here.shell(2, "dokubench duel band band - --json none.txt --force < none.txt");
    assert_has(&piped.stderr, "which this command reads");
    assert_eq!(read_all(), before);
}

#[test]
fn a_file_is_replaced_if_dokubench_wrote_it_for_that_purpose_or_with_force() {
    let here = with_inputs();
    here.ok("run none.txt -v band -o base");
    for (exit, command) in [
        (0, format!("{DUEL} --json")),
        (0, format!("{DUEL} --markdown")),
        (0, format!("{DUEL} --junit")),
        (0, "explain none.txt --index 1 -v mrv+singles --json".to_owned()),
        (0, "explain none.txt --index 1 -v mrv+singles -o".to_owned()),
        (1, "fuzz 'worker:sh w.sh 9' builtin:poj3074 --budget 600 -o".to_owned()),
    ] {
        here.write("notes", "mine");
        here.refuses(&format!("{command} notes"), "pass --force");
        assert_eq!(here.read("notes"), "mine");
        here.exits(exit, &format!("{command} notes --force"));
        here.exits(exit, &format!("{command} notes"));
    }
    here.refuses(&format!("{DUEL} --json base/run.json"), "not a verdict");
    here.refuses(&format!("{DUEL} --json v --junit v"), "two forms");
    here.refuses(&format!("{DUEL} --json missing/v"), "cannot write missing/v");
    assert_has(&here.ok(&format!("{DUEL} --json /dev/stdout")).stdout, "\"outcome\": \"pass\"");
}

#[test]
fn a_users_files_in_a_run_folder_are_never_deleted() {
    let here = with_inputs();
    here.ok("run none.txt -v band -o run");
    let own = ["run/rules.csv", "run/puzzles.csv", "run/rejected.csv", "run/charts/01-a--b.svg"];
    own.iter().chain(&["run/report.md"]).for_each(|name| here.write(name, "# dokubench notes\n"));
    here.refuses("report run", "run/report.md, which is not a report that dokubench wrote");
    here.refuses("run none.txt -v band --shard 1/1 -o run --resume", "another plan");
    assert_eq!(here.read("run/report.md"), "# dokubench notes\n");
    here.ok("report run --force");
    here.ok("run none.txt -v lanes -o run --force");
    assert!(own.iter().all(|name| here.read(name) == "# dokubench notes\n"));
}

#[test]
fn every_file_of_a_run_is_known_as_our_own() {
    let here = with_inputs();
    here.ok(
        "ablate builtin:easy --take 40 --rules locked --by clues --per-puzzle --skip-bad -o run",
    );
    here.ok("report run");
    here.ok("run none.txt -v band -o run --force");
    here.ok("run none.txt -v band -o fresh");
    let count = |folder: &str| here.path(folder).read_dir().map_or(0, Iterator::count);
    assert_eq!(
        ["run", "run/charts", "run/hgrm"].map(count),
        ["fresh", "fresh/charts", "fresh/hgrm"].map(count)
    );
}

#[test]
fn a_cell_that_is_carried_over_is_no_formula() {
    let here = Scratch::new();
    let puzzle = EASY[..81].replace('.', "-");
    here.write(
        "a.csv",
        format!("puzzle,answer,@rating\n{puzzle},\"=HYPERLINK(\"\"x\"\")\nand more\",-1.5\n"),
    );
    here.ok("score a.csv --answer answer -o scores");
    here.write("rated.csv", here.ok("rate a.csv").stdout);
    for row in ["scores/scores.csv", "rated.csv"].map(|file| here.csv(file).remove(0)) {
        assert_eq!(
            [&row["puzzle"], &row["answer"], &row["'@rating"]],
            [&puzzle, "'=HYPERLINK(\"x\")\nand more", "-1.5"]
        );
    }
}

#[test]
#[ignore = "needs git"]
fn a_run_starts_nothing_that_its_folder_names() {
    let here = with_inputs();
    here.write(".gitattributes", "* filter=trap\n");
    here.write("dokubench.toml", "build = 'touch started'\n");
    here.git("init; git add --all; git commit -m all");
    here.git("config filter.trap.clean 'touch started; cat'");
    here.git("config core.fsmonitor 'touch started'");
    for (notes, ending) in [("mine", ""), ("ours", "-dirty")] {
        here.write("notes", notes);
        here.ok("run none.txt --solver 'worker:sh w.sh 9' -v auto -o ../run --force");
        assert_has(
            &here.read("../run/run.json"),
            &format!("\"{}{ending}\"", here.git("rev-parse HEAD")),
        );
    }
    assert!(!here.path("started").exists());
}
