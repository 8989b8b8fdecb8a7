//! Scoring answers, and making test sets.

use crate::support::*;

/// Five puzzles with their solutions. The last is empty, so it has many.
fn solved(here: &Scratch) -> Vec<(String, String)> {
    let made = here.ok("generate -n 5 --solutions").stdout;
    let mut rows: Vec<(String, String)> =
        made.lines().skip(1).map(|row| (row[..81].into(), row[82..].into())).collect();
    rows[4].0 = ".".repeat(81);
    rows
}

/// With one blank of the puzzle filled otherwise.
fn spoiled((puzzle, solution): &(String, String)) -> String {
    let at = puzzle.find('.').unwrap();
    format!(
        "{}{}{}",
        &solution[..at],
        (solution.as_bytes()[at] - b'0') % 9 + 1,
        &solution[at + 1..]
    )
}

#[test]
fn every_row_gets_a_verdict_by_the_rules_of_its_puzzle() {
    let here = Scratch::new();
    let rows = solved(&here);
    let small = [
        rows[0].0.clone(),
        spoiled(&rows[1]),
        format!("\"I think\n{}, or so\"", &rows[2].1[..70]),
        String::new(),
        spoiled(&rows[4]),
    ];
    let lines = rows.iter().zip(&small).enumerate().map(|(at, ((puzzle, solution), small))| {
        format!("{small},{puzzle},{},{solution},{}\n", rows[at % 4].1, at % 2)
    });
    here.write("p.csv", format!("small,board,solution,large,group\n{}", lines.collect::<String>()));

    let said = here.ok("score p.csv --answer small --answer large --by group -o out").stdout;
    assert_has(&said, "large has 5 of 5 right: 100% (95% interval 56.6% to 100%)");
    assert_has(&said, "1 puzzle has several solutions");
    assert_has(&said, "large is right more often than small");
    let scores = here.csv("out/scores.csv");
    assert_eq!(
        column(&scores, "small_verdict"),
        ["wrong", "wrong", "malformed", "missing", "wrong"]
    );
    assert_eq!(
        column(&scores, "small_cells_right"),
        ["0", &(rows[1].0.matches('.').count() - 1).to_string(), "0", "0", "80"]
    );

    assert_has(&here.read("out/report.html"), "Right answers by group");
    assert_has(&said, "The share that is right does not clearly change with group.");

    here.ok("score out/scores.csv --answer large -o again");
    assert_has(&here.read("again/scores.csv"), "large_cells_right,verdict,cells_right\n");
    here.refuses("score p.csv --answer lage --column board", "there is no column `lage`");
    here.refuses("score builtin:easy --answer a", "needs a table");
}

#[test]
fn groups_that_differ_are_named_with_their_sizes() {
    let here = Scratch::new();
    let (puzzle, solution) = &solved(&here)[0];
    let [right, wrong] = [format!("{puzzle},{solution},easy\n"), format!("{puzzle},,hard\n")];
    here.write("p.csv", format!("puzzle,model,set\n{}{}", right.repeat(30), wrong.repeat(10)));
    assert_has(
        &here.ok("score p.csv --answer model --by set").stdout.replace('\n', " "),
        "model is right on 100% of the 30 rows with set easy, but on 0% of the 10 rows with set hard.",
    );
}

#[test]
fn answers_in_json_may_be_arrays_or_absent() {
    let here = Scratch::new();
    let rows = solved(&here);
    let grid: Vec<Vec<u8>> = rows[1]
        .1
        .as_bytes()
        .chunks(9)
        .map(|row| row.iter().map(|digit| digit - b'0').collect())
        .collect();
    let answers = [
        String::new(),
        format!(r#", "answer": {grid:?}"#),
        r#", "answer": null"#.into(),
        r#", "answer": [1, 2]"#.into(),
    ];
    let records = rows
        .iter()
        .zip(answers)
        .map(|((puzzle, _), answer)| format!("{{\"puzzle\": \"{puzzle}\"{answer}}}\n"));
    here.piped(0, "score --answer answer -o out", records.collect::<String>());
    assert_eq!(
        column(&here.csv("out/scores.csv"), "verdict"),
        ["missing", "right", "missing", "malformed"]
    );
}

#[test]
fn a_solver_that_may_miss_gets_a_success_rate() {
    let here = Scratch::new();
    here.write("p", here.ok("convert builtin:unsolvable builtin:easy --take 2").stdout);
    here.write("none.sh", STEADY_WORKER);
    let run = "run p -v 'none=worker:sh none.sh 1000' --force -o run";
    here.exits(1, run);
    let output = here.ok(&format!("{run} --on-wrong count"));
    assert!(
        output.stdout.contains("2 of 4")
            && output.stdout.contains("50.0%")
            && !output.stderr.contains("error"),
        "{}",
        output.stdout
    );
}

#[test]
fn a_test_set_is_of_its_level_and_shares_no_isomorph() {
    let here = Scratch::new();
    for size in [4, 6, 9] {
        here.write("train", here.ok(&format!("generate --size {size} -n 8")).stdout);
        here.write("leaky", here.ok("convert train --take 1 --isomorphs 2").stdout);
        here.write("leaky.csv", here.ok("rate leaky --seen-in train").stdout);
        assert_eq!(column(&here.csv("leaky.csv"), "seen_in"), ["1", "1"]);

        here.write(
            "test.csv",
            here.ok(&format!("generate --size {size} -n 6 --without train --solutions")).stdout,
        );
        here.write("rated.csv", here.ok("rate test.csv --seen-in train").stdout);
        assert_eq!(column(&here.csv("rated.csv"), "seen_in"), [""; 6]);
        assert_has(&here.ok("score rated.csv --answer solution").stdout, "6 of 6 right");
    }
    here.write(
        "rated.csv",
        here.piped(0, "rate", here.ok("generate -n 3 --level locked").stdout).stdout,
    );
    assert_eq!(column(&here.csv("rated.csv"), "level"), ["locked"; 3]);
}

#[test]
fn a_lack_of_puzzles_is_said() {
    let here = Scratch::new();
    assert_has(&here.ok("generate --size 4 -n 100").stderr, "repeat an earlier one");
    here.refuses("generate --size 4 --level search", "that level is too rare");
    // There are 36 minimal 4×4 puzzles, of which no two are isomorphs.
    here.refuses("generate --size 4 -n 100 --level ..", "only 36 of 100");
    let filtered = here.ok("rate builtin:multi --take 3 --level search --max-solutions 1");
    assert_eq!(filtered.stdout.lines().count(), 1);
    assert_has(&filtered.stderr, "left out 3 puzzles");
}

#[test]
fn no_row_drops_out_for_the_way_its_answer_starts() {
    let here = Scratch::new();
    let rows = solved(&here);
    let quoted = format!(
        "\"{:?}\"",
        Vec::from_iter(rows[2].1.as_bytes().chunks(9).map(String::from_utf8_lossy))
    )
    .replace("[\"", "['")
    .replace("\"]", "']")
    .replace("\", \"", "', '");
    let table = |answers: [&str; 4]| {
        answers
            .iter()
            .zip(&rows)
            .fold("answer,puzzle\n".to_owned(), |text, (answer, (puzzle, _))| {
                format!("{text}{answer},{puzzle}\n")
            })
    };
    assert_has(
        &here
            .piped(0, "score --answer answer", table(["# Solution", "// x", &quoted, "no"]))
            .stdout,
        "1 of 4 right",
    );
    assert_has(
        &here.piped(2, "score --answer answer", table(["\"Hmm", "a", "5\" wide", "b"])).stderr,
        "a quote is not closed",
    );
}
