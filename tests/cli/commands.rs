//! `cmd:` and `sat:` solvers in the forms that people write them.

use crate::support::*;

/// Puzzles with one, many and no solutions, of which the last has none. `$trap` is the eighth.
fn with_puzzles() -> (Scratch, String) {
    let here = Scratch::new();
    let puzzles = here
        .ok("convert builtin:unsolvable builtin:easy builtin:multi builtin:unsolvable --take 5")
        .stdout;
    here.write("puzzles", &puzzles);
    (here, puzzles[82 * 7..][..81].to_owned())
}

/// `script` is a shell script, in which `solve` is a filter and `$trap` is set. `answer` prints the answer
/// to `$line`, and remembers it, as most of these tests' time would go on starting `solve`.
fn script(here: &Scratch, trap: &str, script: &str) {
    let functions = r#"solve() { "$DOKUBENCH" solve -j 1 "$@"; }
        answer() { [ -e "to$line" ] || { echo $line | solve > $$ 2> /dev/null; mv $$ "to$line"; }; cat "to$line"; }"#;
    here.write("s", format!("trap={trap}; {functions}\n{script}"));
}

const RUN: &str = "run puzzles --max-solutions 1 --per-puzzle -j 1 -o run --force";

#[track_caller]
fn assert_right(here: &Scratch, spec: &str, timing: &str) -> Output {
    let output = here.ok(&format!("{RUN} -v '{spec}'"));
    let row = &here.csv("run/summary.csv")[0];
    assert_eq!(
        [&row["solved"], &row["unsolvable"], &row["timing"]],
        ["10", "10", timing],
        "{}",
        here.read("s")
    );
    output
}

#[test]
fn output_is_read_as_people_print_it_whether_buffered_or_not() {
    let (here, trap) = with_puzzles();
    for each_answer in [
        r#"echo "$answer""#,
        r#"echo "$line"; echo "Solved: $answer."; echo 123456789; echo "0.0123456""#,
        r#"[ "$answer" = "no solution" ] || echo "$answer""#,
        r#"echo "$line" | fold -w 9; echo "$answer" | fold -w 9 | sed 's/[1-9]\{3\}/& | /g'; echo"#,
        r#"echo "  1 2 3 4 5 6 7 8 9"; echo "$answer" | fold -w 9 | sed 's/[1-9]/ &/g' | nl"#,
        r#"printf '\033[32m%s\033[0m\r\n' "$answer""#,
    ] {
        let body = format!("while read line; do answer=$(answer); {each_answer}; done");
        script(&here, &trap, &format!("echo Solver 1.0; {body}; echo done; echo"));
        assert_right(&here, "cmd:sh s", "each");
        assert_right(&here, "cmd,batch:sh s", "batch");
    }
}

#[test]
fn each_option_and_placeholder_works_and_is_named_when_it_is_missing() {
    let (here, trap) = with_puzzles();
    for (spec, timing, body) in [
        ("cmd,end:sh s", "batch", "cat > in; tail -n 1 in | grep -q end && solve in"),
        ("cmd,zeros:sh s", "batch", "cat > in; ! grep -qF . in && solve in"),
        ("cmd,grids:sh s", "batch", "cat > in; ! grep -q .......... in && solve in"),
        ("cmd,count-first:sh s", "batch", "read count; head -n $count | solve"),
        ("cmd,each:sh s", "each", "head -n 1 | solve"),
        (
            "cmd,zeros,grids,count-first:sh s",
            "batch",
            "read n; head -n $((9 * n)) | grep -x '[0-9]\\{9\\}' | solve",
        ),
        ("cmd:sh s {input}", "batch", r#"solve "${1:?}""#),
        ("cmd:sh s {input} {output}", "batch", r#"echo working; solve "${1:?}" > "${2:?}""#),
    ] {
        script(&here, &trap, body);
        assert_right(&here, spec, timing);
        with_rising_limits(|scale| {
            let run = format!("{RUN} -v 'cmd:sh s' --timeout {}", 10.0 * scale);
            let complaint = here.exits(1, &run).stderr;
            assert_has(&complaint, &format!("It works as `{spec}`."));
            assert_has(&complaint, "It was sent `.345");
        });
    }
}

#[test]
fn a_slow_program_that_answers_line_by_line_stays_alive_and_has_latencies() {
    with_rising_limits(|scale| {
        let (here, trap) = with_puzzles();
        script(
            &here,
            &trap,
            &format!(
                "while read line; do [ $line != $trap ] || sleep {}; sleep 0.01; echo $line >> lines; answer; done",
                1.0 + scale / 2.0
            ),
        );
        assert_right(&here, "cmd:sh s", "each");
        assert_eq!(here.read("lines").matches(&trap).count(), 1);
        assert_eq!(here.csv("run/worst.csv")[0]["puzzle"], trap);
        let row = &here.csv("run/summary.csv")[0];
        assert!(row["startup_ns"].parse::<u64>().is_ok() && row["p50_ns"].parse::<u64>().is_ok());
    });
}

#[test]
fn a_program_that_buffers_gets_a_whole_dataset_in_each_call_and_all_stop_at_one_solution() {
    let here = Scratch::new();
    here.write(
        "s",
        r#"input=$(cat); echo "$input" | wc -l >> calls; echo "$input" | "$DOKUBENCH" solve -j 1"#,
    );
    here.ok("run builtin:easy --isomorphs 6 -v 'cmd:sh s' -v band -o run");
    let calls = here.read("calls");
    let long: Vec<u32> =
        calls.lines().map(|lines| lines.parse().unwrap()).filter(|&lines| lines > 300).collect();
    // One more line marks the end.
    assert!(long.ends_with(&[6001; 3]) && long.len() <= 4, "{long:?}");
    let rows = here.csv("run/summary.csv");
    assert_eq!([column(&rows, "max_solutions"), column(&rows, "solved")], [["1"; 2], ["6000"; 2]]);
    assert!(rows[0]["ns_low"].parse::<f64>().is_ok());
}

#[test]
fn liars_crashes_and_hangs_are_caught_in_every_form() {
    let (here, trap) = with_puzzles();
    let next = r#"$(sed -n 9p puzzles | solve)"#;
    for (misdeed, status) in [
        (format!("echo {next}; continue"), "wrong"),
        (format!("echo {next} | tr 1 2 | fold -w 9; continue"), "wrong"),
        ("kill -s SEGV $$".to_owned(), "failed"),
        ("sleep 600".to_owned(), "failed"),
    ] {
        let body =
            format!("while read line; do if [ $line = $trap ]; then {misdeed}; fi; answer; done");
        script(&here, &trap, &format!("{body} < ${{1:-/dev/stdin}} > ${{2:-/dev/stdout}}"));
        for spec in ["cmd:sh s", "cmd,each:sh s", "cmd:sh s {input} {output}"] {
            with_rising_limits(|scale| {
                let timeout = if misdeed.starts_with("sleep") { 0.5 * scale } else { 600.0 };
                here.exits(1, &format!("{RUN} -v '{spec}' --timeout {timeout}"));
                let mut rows = here.csv("run/puzzles.csv");
                rows.retain(|row| ["wrong", "failed"].contains(&&*row["status"]));
                let faults = ["index", "status"].map(|name| column(&rows, name));
                assert_eq!(faults, [["8"], [status]], "{spec}: {misdeed}");
            });
        }
    }
}

#[test]
fn a_program_that_ends_early_by_itself_is_started_again() {
    let (here, trap) = with_puzzles();
    for (body, warning) in [
        ("for n in 1 2 3 4 5 6; do read line || exit 0; answer; done", ""),
        (
            "while read line; do answer | grep -v no || { echo none; exit 1; }; done",
            "(exit status: 1)",
        ),
    ] {
        script(&here, &trap, body);
        assert_has(&assert_right(&here, "cmd:sh s", "each").stderr, warning);
        assert_has(&assert_right(&here, "cmd,batch:sh s", "batch").stderr, warning);
    }
}

#[test]
fn a_time_out_can_be_a_result() {
    let (here, trap) = with_puzzles();
    script(&here, &trap, "while read line; do [ $line != $trap ] || sleep 600; answer; done");
    with_rising_limits(|scale| {
        here.ok(&format!(
            "{RUN} -v 'cmd:sh s' --timeout {scale} --on-timeout capped --max-nodes 0"
        ));
        let row = &here.csv("run/summary.csv")[0];
        assert_eq!([&row["capped"], &row["failed"], &row["solved"]], ["1", "0", "9"]);
    });
    assert_eq!(here.csv("run/leaderboard.csv")[0]["rank"], "");
}

#[test]
fn a_slow_program_that_buffers_gets_time_for_its_whole_batch() {
    with_rising_limits(|scale| {
        let (here, trap) = with_puzzles();
        script(
            &here,
            &trap,
            &format!("cat > in; cat in >> seen; sleep $(({scale} * $(wc -l < in)))e-1; solve in"),
        );
        here.ok(&format!(
            "run puzzles --take 16 -v 'cmd:sh s' --timeout {} --repeat 1 -j 1 -o run",
            0.6 * scale
        ));
        assert_eq!(here.read("seen").matches(&trap).count(), 1);
    });
}

#[test]
fn a_bad_exit_after_right_answers_is_a_warning() {
    let (here, trap) = with_puzzles();
    script(&here, &trap, "solve; echo leaked >&2; exit 7");
    for (spec, timing) in [("cmd:sh s", "each"), ("cmd,batch:sh s", "batch")] {
        assert_has(
            &assert_right(&here, spec, timing).stderr,
            "ended badly (exit status: 7), saying: leaked",
        );
    }
}

#[test]
fn mistakes_in_a_spec_get_a_hint() {
    let here = Scratch::new();
    here.write("poj", "");
    here.refuses("run -v ./poj", "`cmd:./poj`");
    here.refuses("run -v poj", "`cmd:./poj`");
    here.refuses("run -v 'N=1 ./poj'", "`cmd:env N=1 ./poj`; no shell");
    here.refuses("run -v ./mine.so", "`lib:./mine.so#SYMBOL`");
    here.refuses("run -v 'cmd:N=1 ./poj'", "no shell runs");
    here.refuses("run -v 'cmd:~/poj'", "no shell runs");
    here.refuses("run -v cmd:poj", "write `./poj`");
    here.refuses("run -v cmd,flags=1:./poj", "an option of lib:");
    here.refuses("run -v cmd,zeroes:./poj", "the nearest is `zeros`");
    here.refuses("run -v 'lib,flags=x:a.so#f'", "whole number");
    assert_has(
        &here.exits(1, "run builtin:poj3074 -v 'cmd:cat | solve' -o run").stderr,
        "no shell runs",
    );
}

#[test]
fn running_out_of_file_descriptors_is_our_error() {
    let run = r#"ulimit -n 40; dokubench run builtin:easy -v "worker:$DOKUBENCH worker band" --repeat 32 -o run"#;
    assert_has(&Scratch::new().shell(2, run).stderr, "ran out of file descriptors");
}

#[test]
fn convert_writes_the_same_forms() {
    let here = Scratch::new();
    let convert = |form: &str| here.ok(&format!("convert builtin:poj3074 --to {form}")).stdout;
    assert_eq!(convert("zeros"), SAMPLES.replace('.', "0"));
    assert!(convert("zeros,grids").starts_with("027380010\n010006735\n"));
    assert_eq!(here.piped(0, "convert", convert("grids")).stdout, SAMPLES);
    assert_eq!(convert("dimacs").matches("\np cnf 729 120").count(), 2);
    assert_eq!(convert("dimacs --encoding minimal").matches("\np cnf 729 88").count(), 2);
    assert!(convert("dimacs --encoding reduced").len() < convert("dimacs").len() / 4);
    here.refuses("convert builtin:easy --to dimacs,zeros", "no other form");
}

#[test]
fn a_sat_solver_is_asked_again_with_a_blocking_clause_and_its_lies_are_caught() {
    let here = Scratch::new();
    here.write("puzzles", SAMPLES);
    // It solves the puzzle in the formula's comment, and has only that one model. A blocking clause
    // is the only one with three negative literals.
    let model = r#"echo s SATISFIABLE; head -n 1 in | cut -c 3- | solve | fold -w 1 | awk '{ print "v", 9 * (NR - 1) + $1 }'"#;
    let honest = format!(
        "cat > in; if grep -q '^-.*-.*-' in; then echo s UNSATISFIABLE; exit 20; fi; {model}; exit 10"
    );
    for (body, exit, column) in [
        (honest.clone(), 0, "unique"),
        (format!("cat > in; {model}"), 1, "failed"),
        (honest.replace("+ $1", "+ $1 % 9 + 1"), 1, "wrong"),
        ("echo s UNSATISFIABLE".to_owned(), 1, "wrong"),
        ("echo s UNKNOWN".to_owned(), 0, "capped"),
        // As Glucose writes its result: the literals alone, and the verdict in the exit code.
        (honest.replace("echo s SATISFIABLE;", "").replace("\"v\", ", ""), 0, "unique"),
        ("kill -s SEGV $$".to_owned(), 1, "failed"),
    ] {
        script(&here, "", &body);
        here.exits(exit, "run puzzles -v 'sat:sh s' -j 1 -o run --force");
        assert_eq!(here.csv("run/summary.csv")[0][column], "2", "{body}");
    }
}

#[test]
fn a_sat_solver_gets_the_reduced_formula_unless_another_is_named() {
    let here = Scratch::new();
    for (option, encoding) in [
        ("", "reduced"),
        (",encoding=reduced", "reduced"),
        (",encoding=extended", "extended"),
        (",encoding=minimal", "minimal"),
    ] {
        script(&here, "", &format!("cat >> 'sent{option}'; echo s UNKNOWN"));
        here.ok(&format!("run builtin:easy --take 1 -v 'sat{option}:sh s' -j 1 -o run --force"));
        let formula =
            here.ok(&format!("convert builtin:easy --take 1 --to dimacs --encoding {encoding}"));
        assert!(here.read(&format!("sent{option}")).contains(&formula.stdout), "{option}");
    }
}

#[test]
#[ignore = "needs qqwing, cadical, minisat, Python, Java, and C and C++ compilers"]
fn real_solvers_and_the_starters_share_one_leaderboard() {
    let here = Scratch::new();
    let example = |name: &str| project_file("examples").join(name).display().to_string();
    here.compile("examples/library.c", "mine.so");
    here.shell(0, "c++ -O2 -o contest \"$PROJECT/examples/contest.cpp\"");
    here.write("odd", format!("{}\n{}\n", "1".repeat(81), ".".repeat(81)));
    let solvers = [
        "readable=cmd:qqwing --solve".to_owned(),
        "one-line=cmd:qqwing --solve --one-line".to_owned(),
        "chatty=cmd,batch:qqwing --solve --puzzle --compact --stats --timer".to_owned(),
        "cadical=sat:cadical".to_owned(),
        "minisat=sat,encoding=minimal:minisat {input} {output}".to_owned(),
        format!("python=worker:python3 {}", shell_words::quote(&example("worker.py"))),
        format!("java=worker:java {}", shell_words::quote(&example("Worker.java"))),
        "c=lib,flags=1:mine.so#solve".to_owned(),
        "contest=cmd,end:./contest".to_owned(),
    ];
    let flags = shell_words::join(solvers.iter().flat_map(|spec| ["-v", spec]));
    here.ok(&format!("run builtin:minimal builtin:multi builtin:unsolvable odd --take 12 {flags} --max-solutions 2 --timeout 60 --repeat 1 -o run"));
    let board = here.csv("run/leaderboard.csv");
    assert!(board.len() == 5 * solvers.len() && board.iter().all(|row| !row["rank"].is_empty()));
    let multiple = ["0", "0", "0", "12", "12", "12", "12", "12", "0"];
    assert_eq!(column(&here.csv("run/summary.csv")[9..18], "multiple"), multiple);
    assert_has(&here.exits(1, "run odd -v sat:minisat -o hint").stderr, "add `{input} {output}`");
}
