//! `solve`.

use std::io::{BufRead, BufReader, Write};

use dokubench::Solution;

use crate::support::*;

#[test]
fn it_is_a_correct_entry_for_poj_3074() {
    let output = Scratch::new().piped(0, "solve", format!("{SAMPLES}end\n"));
    assert_eq!(
        output.stdout,
        "527389416819426735436751829375692184194538267268174593643217958951843672782965341\n\
         416837529982465371735129468571298643293746185864351297647913852359682714128574936\n"
    );
    assert_eq!(output.stderr, "");
}

#[test]
fn answers_keep_the_order_of_the_input() {
    let here = Scratch::new();
    let puzzles = here.ok("convert builtin:hard builtin:easy --isomorphs 12").stdout;
    here.write("puzzles", &puzzles);
    for flags in ["-j 8", "-j 3 -v band"] {
        let solutions = here.ok(&format!("solve puzzles {flags}")).stdout;
        assert_eq!(solutions.len(), puzzles.len());
        for (puzzle, solution) in puzzles.lines().zip(solutions.lines()) {
            assert!(solution.parse::<Solution>().unwrap().solves(&puzzle.parse().unwrap()));
        }
    }
}

#[test]
fn counts_say_where_the_search_stopped() {
    let here = Scratch::new();
    let ten = "59.....486.8...3.7...2.1.......4.....753.698.....9.......8.3...2.6...7.934.....65";
    let answer = |flags: &str, puzzle: &str| {
        here.piped(0, &format!("solve {flags}"), puzzle).stdout.replace(puzzle, "")
    };
    assert_eq!(answer("--count", ten), ":2+\n");
    assert_eq!(answer("--count --max-solutions 1", ten), ":1+\n");
    assert_eq!(answer("--count --max-solutions 11", ten), ":10\n");
    assert_eq!(answer("--count --max-nodes 1", ten), ":capped\n");
    assert_eq!(answer("--max-nodes 1", ten), "capped\n");
    assert_eq!(answer("--count", &SAMPLES[..81]), format!(":1:{}", answer("", &SAMPLES[..81])));
    assert_eq!(
        [answer("", &"1".repeat(81)), answer("--count", &"1".repeat(81))],
        ["no solution\n", ":0\n"]
    );
}

#[test]
fn each_line_is_answered_before_the_next_is_sent() {
    let mut child = Scratch::new().spawn("solve");
    let (mut input, mut answers) =
        (child.stdin.take().unwrap(), BufReader::new(child.stdout.take().unwrap()).lines());
    for (puzzle, line_end) in
        EASY.lines().zip(["\n", "\r\n", "\n", "\n\n# a comment\n", "\r", "\n"])
    {
        input.write_all(format!("{puzzle}{line_end}").as_bytes()).unwrap();
        assert!(
            answers
                .next()
                .unwrap()
                .unwrap()
                .parse::<Solution>()
                .unwrap()
                .solves(&puzzle.parse().unwrap())
        );
    }
    drop(input);
    assert!(child.wait().unwrap().success());
}

#[test]
fn a_closed_pipe_ends_it_quietly() {
    let here = Scratch::new();
    for command in [
        "solve builtin:easy --isomorphs 1000000",
        "convert builtin:easy --isomorphs 1000000",
        "generate -n 1000000000",
    ] {
        let mut child = here.spawn(command);
        drop(child.stdout.take());
        let output = child.wait_with_output().unwrap();
        assert_eq!((output.status.code(), output.stderr), (Some(0), Vec::new()));
    }
}
