//! `dokubench rate`, and finding isomorphs with `convert`.

use crate::support::*;

fn rated(here: &Scratch, arguments: &str) -> Vec<Row> {
    here.write("rated.csv", here.ok(&format!("rate {arguments}")).stdout);
    here.csv("rated.csv")
}

fn samples() -> [&'static str; 2] {
    <[_; 2]>::try_from(SAMPLES.lines().collect::<Vec<_>>()).unwrap()
}

#[test]
fn a_table_keeps_its_own_columns_and_a_taken_name_gets_a_prefix() {
    let (here, [first, _]) = (Scratch::new(), samples());
    let zeros = first.replace('.', "0");
    here.write("own.csv", format!("Level;quiz;note\nhard;{zeros};\" a; \"\"b\"\"\"\n"));
    let text = here.ok("rate own.csv").stdout;
    assert_has(&text, "Level,quiz,note,clues,solutions,dokubench_level,nodes,guesses\n");
    assert_has(&text, &format!("hard,{zeros},\" a; \"\"b\"\"\",36,1,naked,1,0\n"));
}

#[test]
fn rows_can_be_joined_to_a_damaged_input_by_line() {
    let (here, [first, second]) = (Scratch::new(), samples());
    here.write("lines.txt", format!("A title\n{first}\n{}\n\n{second}\n", &first[1..]));
    let rows = rated(&here, "lines.txt --skip-bad");
    assert_eq!(column(&rows, "line"), ["2", "5"]);
    assert_eq!(column(&rows, "puzzle"), [first, second]);

    here.ok("run lines.txt --skip-bad -v mrv+singles+locked --per-puzzle -o run");
    let counted = here.csv("run/puzzles.csv");
    for name in ["line", "nodes", "guesses"] {
        assert_eq!(column(&counted, name), column(&rows, name));
    }
}

#[test]
fn a_range_of_levels_keeps_just_those_rows() {
    let here = Scratch::new();
    let mut all = rated(&here, "builtin:minimal --take 200");
    all.retain(|row| ["locked", "pairs", "triples"].contains(&row["level"].as_str()));
    assert!(!all.is_empty());
    assert_eq!(rated(&here, "builtin:minimal --take 200 --level locked..triples"), all);
    here.refuses("rate builtin:easy --level probe..naked", "the easier level goes first");
    here.refuses("rate builtin:easy --level tough", "`tough` is no level");
}

#[test]
fn isomorphs_give_one_row_with_a_geometric_mean() {
    let here = Scratch::new();
    here.ok("run builtin:hard --take 1 --isomorphs 4 -v mrv+singles+locked --per-puzzle -o run");
    let counted = here.csv("run/puzzles.csv");
    let product: f64 = counted.iter().map(|row| row["nodes"].parse::<f64>().unwrap()).product();
    let rows = rated(&here, "builtin:hard --take 1 --isomorphs 4");
    assert_eq!(column(&rows, "nodes"), [format!("{:.2}", product.powf(0.25))]);
}

#[test]
fn isomorphs_are_found_within_and_between_datasets() {
    let here = Scratch::new();
    here.write("mixed.txt", here.ok("convert builtin:minimal --take 10 --isomorphs 3").stdout);
    here.write("train.txt", here.ok("convert builtin:minimal --take 4").stdout);
    let mixed = here.read("mixed.txt");
    let firsts: Vec<&str> = mixed.lines().step_by(3).collect();

    let unique = here.ok("convert mixed.txt --unique");
    assert_eq!(unique.stdout.lines().collect::<Vec<_>>(), firsts);
    assert_has(&unique.stderr, "dropped 20 puzzles");
    let fresh = here.ok("convert mixed.txt --unique --without train.txt");
    assert_eq!(fresh.stdout.lines().collect::<Vec<_>>(), firsts[4..]);
    assert_has(&fresh.stderr, "dropped 12 puzzles isomorphic to one of the other dataset");

    let rows = rated(&here, "mixed.txt --canonical");
    assert_eq!(column(&rows, "canonical").chunk_by(|a, b| a == b).count(), 10);
    here.refuses("convert builtin:16x16 --unique", "for classic 9x9");
    here.refuses("rate builtin:pencilmarks --canonical", "for classic 9x9");
}

#[test]
fn standard_input_is_only_one_side_of_without() {
    let here = Scratch::new();
    let puzzles = here.ok("convert builtin:minimal --take 3").stdout;
    for arguments in ["--without -", "--without train=-", "test=- --without -"] {
        here.refuses(&format!("convert {arguments}"), "can be given only once");
    }
    here.write("stdin", &puzzles);
    assert_eq!(here.piped(0, "convert stdin --without -", &puzzles[82..]).stdout, puzzles[..82]);
}
