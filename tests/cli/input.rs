//! Datasets as files: folders, archives, names, damage and stated answers.

use std::io::{Cursor, Write};

use zip::CompressionMethod;
use zip::write::SimpleFileOptions;

use crate::support::*;

fn zip(members: &[(&str, &str)]) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    let stored = SimpleFileOptions::default().compression_method(CompressionMethod::STORE);
    for (name, text) in members {
        archive.start_file(*name, stored).unwrap();
        archive.write_all(text.as_bytes()).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

#[test]
fn each_file_of_a_folder_or_zip_is_a_dataset_with_the_shortest_clear_name() {
    let here = Scratch::new();
    for name in ["a/one", "a/two", "b/one", "a/deeper/three", "x=y"] {
        here.write(name, SAMPLES);
    }
    here.write("a/README.md", "about");
    here.write("a/.hidden", "");
    let archive = zip(&[("data/four", SAMPLES), ("README", "about"), ("__MACOSX/._four", "\0")]);
    here.write("archive", &archive);
    here.piped(0, "run a b/one archive mine=a/two x=y - -v band -o run", SAMPLES);
    assert_eq!(
        column(&here.csv("run/summary.csv"), "dataset"),
        ["a/one", "two", "b/one", "four", "mine", "x=y", "stdin"]
    );
    assert_eq!(here.piped(0, "convert", archive).stdout, SAMPLES);

    here.write("book", zip(&[("[Content_Types].xml", "")]));
    here.refuses("convert book", "workbooks");
    let mut damaged = zip(&[("four", SAMPLES)]);
    damaged[35] ^= 1;
    here.write("damaged", damaged);
    here.refuses("convert damaged", "checksum");
}

#[test]
fn a_large_plain_file_reads_the_same_whatever_interrupts_its_lines() {
    let here = Scratch::new();
    let plain = here.ok("convert builtin:easy --isomorphs 60").stdout;
    let (first, rest) = plain.split_at(82 * 20_000);
    let (second, third) = rest.split_at(82 * 20_001);
    here.write(
        "mixed",
        format!("{first}#{}\n{}{third}", "x".repeat(80), second.replace('\n', "\r\n")),
    );
    here.write("plain", &plain);
    assert!(here.ok("convert mixed -j 4").stdout == plain);
    assert!(here.ok("convert plain --take 30000 -j 4").stdout == plain[..82 * 30_000]);

    let digest = |name: &str| {
        here.ok(&format!("run {name} -v lanes --sample 1 -o run --force"));
        serde_json::from_str::<serde_json::Value>(&here.read("run/run.json")).unwrap()["datasets"]
            [0]["contents"]
            .clone()
    };
    assert_eq!(digest("mixed"), digest("plain"));
    here.write("damaged", format!("{first}{second}x{}", &third[1..]));
    here.refuses("convert damaged -j 4", "damaged:40002: the character 'x' in column 1");
}

#[test]
fn skip_bad_goes_on_and_lists_what_it_skipped() {
    let here = Scratch::new();
    here.write("puzzles", format!("A title\n{}\n{SAMPLES}", &SAMPLES[1..81]));
    let output = here.ok("run puzzles --skip-bad -v band -o run");
    assert_has(&output.stderr, "skipped 1 damaged line");
    assert_has(&output.stderr, "skipped 1 line as a title");
    assert_eq!(
        here.read("run/rejected.csv"),
        "dataset,line,cause\npuzzles,2,80 cells where 81 are needed\n"
    );
    assert_eq!(here.ok("convert puzzles --skip-bad -o list").stdout, SAMPLES);
    assert_eq!(here.read("list/rejected.csv"), here.read("run/rejected.csv"));
}

#[test]
fn wrong_stated_answers_are_the_fault_of_the_dataset() {
    let here = Scratch::new();
    let stated = here.piped(0, "solve --count", SAMPLES).stdout;
    here.write(
        "stated",
        format!("{stated}{}{}:0\n", stated.replace(":1:5", ":1:6"), &SAMPLES[..81]),
    );
    let output = here.ok("run stated -v lanes -o run");
    assert_has(
        &output.stderr,
        "1 wrong of 4 stated answers and 1 wrong of 5 stated counts, first at puzzle 3",
    );
    assert_eq!(column(&here.csv("run/summary.csv"), "wrong"), ["0"]);
}

#[test]
fn our_own_output_reads_back() {
    let here = Scratch::new();
    let puzzles = here.ok("convert builtin:multi builtin:unsolvable builtin:hard --take 5").stdout;
    here.write("#1, \"odd\"", &puzzles);
    here.write("counted", here.piped(0, "solve --count", puzzles.clone()).stdout);
    here.ok("run '#1, \"odd\"' -v band --max-nodes 9 --per-puzzle -o run");
    assert_eq!(here.ok("convert counted").stdout, puzzles);
    assert_eq!(here.ok("convert run/puzzles.csv").stdout, puzzles);
    assert_eq!(
        here.ok("convert run/worst.csv").stdout.lines().collect::<Vec<_>>(),
        column(&here.csv("run/worst.csv"), "puzzle")
    );
    let again = here.ok("run counted run/puzzles.csv -v band --max-solutions 1000 -o again");
    assert!(!again.stderr.contains("stated"), "{}", again.stderr);
}

#[test]
fn damage_in_a_pipe_keeps_the_work_done_before_it() {
    let here = Scratch::new();
    assert_has(
        &here.piped(2, "run - -v band -o run", format!("{SAMPLES}1..\n")).stderr,
        "stdin:3:",
    );
    let run = dokubench::Run::load(here.path("run")).unwrap();
    assert_eq!((run.is_complete(), run.summaries().next().unwrap().puzzles()), (false, 2));
}

#[test]
fn a_pool_is_its_files_one_after_another() {
    let here = Scratch::new();
    let many = here.ok("convert builtin:easy --isomorphs 5").stdout;
    here.write("folder/a", SAMPLES.replace('.', "0"));
    here.write("folder/b.zip", zip(&[("one", &many), ("two", &SAMPLES[..82])]));
    here.write("folder/c", format!("{}\n{SAMPLES}", &SAMPLES[1..81]));
    here.write("joined", format!("{SAMPLES}{many}{}{SAMPLES}", &SAMPLES[..82]));
    for flags in ["", "--take 4100", "--sample 50"] {
        let [pooled, joined] = ["folder --pool --skip-bad", "joined"]
            .map(|what| here.ok(&format!("convert {what} {flags}")).stdout);
        assert!(pooled == joined, "{flags}");
    }
    here.refuses("run folder --pool -o run", "folder/c:1: 80 cells");

    here.ok("run folder folder/b.zip joined --pool --skip-bad -v lanes -o run");
    let rows = here.csv("run/summary.csv");
    assert_eq!(column(&rows, "dataset"), ["folder", "b.zip", "joined"]);
    assert_eq!(column(&rows, "puzzles"), ["5005", "5001", "5005"]);
    assert_has(&here.read("run/rejected.csv"), "folder,1,in folder/c: 80 cells");
    let run: serde_json::Value = serde_json::from_str(&here.read("run/run.json")).unwrap();
    assert_eq!(run["datasets"][0]["contents"], run["datasets"][2]["contents"]);
    here.ok("check run");
    here.write("folder/d", SAMPLES);
    here.refuses("check run", "has changed");
}

#[test]
fn a_dataset_of_full_or_of_empty_grids_gets_a_warning() {
    let here = Scratch::new();
    here.write("full", here.ok("solve builtin:poj3074").stdout);
    here.write("empty", format!("{}\n", ".".repeat(81)));
    here.write("mixed", here.read("full") + &here.read("empty"));
    assert_has(&here.ok("convert full").stderr, "warning: Every puzzle of full is a full grid");
    here.ok("run full empty mixed -v band -o run");
    let report = here.read("run/report.md");
    assert_has(&report, "Every puzzle of full is a full grid");
    assert_has(&report, "Every puzzle of empty is an empty grid");
    assert!(!report.contains("Every puzzle of mixed"));
}

#[test]
fn a_large_sample_of_a_file_is_that_of_a_pipe() {
    let here = Scratch::new();
    here.write("many", here.ok("convert builtin:easy --isomorphs 30").stdout);
    for flags in ["--sample 25000 --seed 3", "--take 29000 --sample 21000 --isomorphs 2"] {
        let of_file = here.ok(&format!("convert many {flags}")).stdout;
        assert!(of_file == here.piped(0, &format!("convert {flags}"), here.read("many")).stdout);
        assert!([25_000, 42_000].contains(&of_file.lines().count()));
    }
}

#[test]
fn a_puzzle_that_is_passed_over_gets_a_note() {
    let record = format!(r#"{{"puzzle": "{}", "spare": "{}"}}"#, &EASY[..81], &EASY[82..163]);
    let output = Scratch::new().piped(0, "convert", record);
    assert_eq!(output.stdout, &EASY[..82]);
    assert_has(&output.stderr, "read `puzzle` and not `spare`");
}

#[test]
fn a_grid_that_could_lie_one_column_further_gets_a_note() {
    let here = Scratch::new();
    here.write("grid.csv", (1..=9).map(|digit| format!(",,,,{digit},,,,,\n")).collect::<String>());
    let output = here.ok("convert grid.csv");
    assert!(output.stdout.starts_with("....1........2...."));
    assert_has(&output.stderr, "an empty column could be a margin");
}
