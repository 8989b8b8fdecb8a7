//! Telling kinds and symbols apart.

use solver::grid::{Symbols, TextForm};
use solver::samples::puzzle_of;

use super::cases::{assert_refused, read, read_with};
use super::*;

fn of_side(side: usize, seed: u64) -> Puzzle {
    let kind = Kind::of_side(side).unwrap();
    Puzzle::patterned(kind, 0, side / 2).isomorph(&mut rng(seed))
}

fn as_grid(puzzle: &Puzzle) -> String {
    let text = TextForm { grids: true, ..TextForm::default() }.write(std::slice::from_ref(puzzle));
    String::from_utf8(text).unwrap()
}

#[test]
fn every_usual_alphabet_gives_the_same_puzzle() {
    for side in [10, 16, 25] {
        let puzzle = of_side(side, 1);
        for symbols in [Symbols::PLAIN, Symbols::LETTERS, Symbols::FROM_ZERO] {
            let line = symbols.text(puzzle.values());
            for text in
                [line.clone(), line.to_lowercase(), format!("A few of my best\n{line} # hard")]
            {
                assert_eq!(read(&text).unwrap().puzzles, std::slice::from_ref(&puzzle), "{text}");
            }
        }
    }
}

#[test]
fn a_zero_in_doubt_needs_the_symbols() {
    let solution = solved(&of_side(16, 1));
    let hex = Symbols::FROM_ZERO.text(solution.values());
    let both_blanks = of_side(16, 1).to_string().replace('G', ".").replacen('.', "0", 50);
    for text in [&hex, &both_blanks] {
        assert_refused(text, "`0` could be a blank or a digit; settle it with --symbols");
    }
    let with = |symbols: &str| {
        let options =
            ReadOptions { symbols: Some(symbols.parse().unwrap()), ..ReadOptions::default() };
        read_with(&hex, &options).unwrap().puzzles.remove(0)
    };
    assert_eq!(with("0123456789abcdef"), solution);
    assert_eq!(with("123456789ABCDEFG").clues(), 240);
}

#[test]
fn the_first_puzzle_fixes_the_kind() {
    let (large, marks) = (of_side(16, 1), hard().as_pencilmarks());
    assert_refused(&format!("{{A}}\n{large}"), "file:2: a 16x16 puzzle in a dataset of 9x9");
    assert_refused(
        &format!("{large}\n{{A}}\n{{B}}\n{{A}}\n{{B}}"),
        "file:2: a 9x9 puzzle in a dataset of 16x16",
    );
    assert_refused(&format!("{{A}}\n{marks}"), "file:2: a pencilmark puzzle in a dataset of 9x9");
    assert_refused(&format!("{marks}\n{{A}}"), "file:2: a 9x9 puzzle in a dataset of pencilmark");
    for side in [4, 6, 12, 16, 25] {
        let spaced = as_grid(&of_side(side, 1)).replace(|c| c != '\n' && side < 9 && c == '.', "0");
        let spaced: String = spaced.chars().flat_map(|c| [c, ' ']).collect();
        assert_refused(&format!("{{A}}\n{spaced}"), "file:2: a row of");
    }
}

#[test]
fn a_damaged_classic_line_never_passes_for_a_smaller_puzzle() {
    let skipping = ReadOptions { skip_bad: true, ..ReadOptions::default() };
    for side in [4, 6, 8] {
        let piece = of_side(side, 1);
        let cause = format!("{} cells where 81 are needed", side * side);
        assert_refused(&format!("{piece}\n{{A}}\n"), &format!("file:1: {cause}"));
        assert_refused(&format!("{{A}}\n{piece}\n"), &format!("file:2: {cause}"));
        assert_eq!(read_with(&format!("{piece}\n{{A}}\n"), &skipping).unwrap().puzzles, [easy()]);
        assert_refused(&hard().to_string()[81 - side * side..], "file:1:");
    }
}

#[test]
fn small_puzzles_are_not_the_rows_of_a_large_one() {
    let lines: String = (0..32).map(|seed| format!("{}\n", of_side(4, seed))).collect();
    assert_eq!(read(&lines).unwrap().puzzles.len(), 32);
    assert_refused(&lines.replacen('1', "5", 1), "file:1: the character '5'");

    let mut sparse = of_side(16, 1);
    sparse.values_mut()[..32].iter_mut().filter(|value| **value > 4).for_each(|value| *value = 0);
    assert_eq!(read(&as_grid(&sparse)).unwrap().puzzles, [sparse]);
}

#[test]
fn damage_in_the_only_puzzle_is_named_in_its_own_terms() {
    let (large, marks) = (of_side(16, 1), hard().as_pencilmarks().to_string());
    assert_refused(&large.to_string()[1..], "file:1: 255 cells where 256 are needed");
    assert_refused(&large.to_string().replacen('1', "Z", 1), "the character 'Z'");
    assert_refused(&as_grid(&large)[17..], "a grid ends after 15 rows where 16 are needed");
    assert_refused(&marks[1..], "728 cells where 729 are needed");
    assert_refused(&marks.replacen("123", "213", 1), "pencilmark 10 is 2, where only 1");
    assert_refused(
        &format!("36{}\n", " .".repeat(35)),
        "file:1: a 36x36 puzzle: sizes above 25x25",
    );
    assert_refused(&"A..1.".repeat(260)[..1296], "sizes above 25x25");
}

#[test]
fn a_candidate_grid_may_have_rows_of_givens_and_rows_with_every_candidate() {
    let mut full_row = solved(&hard());
    full_row.values_mut()[..9].fill(0);
    for puzzle in [full_row.as_pencilmarks(), puzzle_of(Kind::Pencilmarks, 1)] {
        assert_eq!(read(&as_grid(&puzzle)).unwrap().puzzles, [puzzle]);
    }
}

#[test]
fn a_stray_among_spaced_pencilmarks_is_damage() {
    let marks: Vec<String> =
        hard().as_pencilmarks().to_string().chars().map(String::from).collect();
    assert_refused(
        &format!("{}\n… {}\n", marks.join(" "), marks[1..].join(" ")),
        "file:2: the character '…'",
    );
}
