//! Grids in rows, with labels, spaces for blanks, or damage.

use super::cases::{assert_reads, assert_refused, grid, read_with};
use super::*;

fn with_row_labels(rows: &str, label: impl Fn(usize) -> String) -> String {
    rows.lines().enumerate().map(|(at, row)| format!("{}{row}\n", label(at))).collect()
}

#[test]
fn labels_are_never_cells() {
    let (empty, zeros, spaced) =
        (grid(hard(), "", ","), grid(hard(), "0", ","), grid(hard(), ".", " "));
    let letter = |at: usize| char::from(b'A' + at as u8);
    for text in [
        format!(",1,2,3,4,5,6,7,8,9\n{}", with_row_labels(&empty, |at| format!("{},", at + 1))),
        format!(",A,B,C,D,E,F,G,H,I\n{}", with_row_labels(&empty, |at| format!("r{},", at + 1))),
        format!(
            ",1,2,3,4,5,6,7,8,9,\n{}",
            with_row_labels(&empty, |at| format!("{}.0,", at + 1)).replace('\n', ",\n")
        ),
        format!("0,1,2,3,4,5,6,7,8\n{zeros}"),
        with_row_labels(&zeros, |at| format!("{at},")),
        format!(
            "    1 2 3 4 5 6 7 8 9\n  +------------------\n{}",
            with_row_labels(&spaced, |at| format!("{} | ", letter(at)))
        ),
    ] {
        assert_reads(&text.repeat(2), "{B}{B}");
    }
}

#[test]
fn an_empty_last_column_is_not_taken_for_a_closing_delimiter() {
    for emptied_rows in [1, 4, 9] {
        let mut puzzle = easy();
        (0..emptied_rows).for_each(|row| puzzle.values_mut()[9 * row + 8] = 0);
        let rows = with_row_labels(&grid(puzzle.clone(), "", ","), |at| format!("{},", at + 1));
        let table = format!(",1,2,3,4,5,6,7,8,9\n{}\n{rows}", ["---"; 10].join(","));
        let markdown: String =
            table.lines().map(|row| format!("| {} |\n", row.replace(',', " | "))).collect();
        for text in [rows, markdown] {
            assert_reads(&text, &puzzle.to_string());
        }
    }
    let mut starts_with_one = easy();
    starts_with_one.values_mut()[0] = 1;
    assert_reads(
        &grid(starts_with_one.clone(), "", ",").replace('\n', ",\n"),
        &starts_with_one.to_string(),
    );
}

#[test]
fn the_margins_of_a_sheet_are_no_cells() {
    let in_sheet = |puzzle: Puzzle, left: usize, right: usize| -> String {
        let [before, after] = [left, right].map(|fields| ",".repeat(fields));
        grid(puzzle, "", ",").lines().map(|row| format!("{before}{row}{after}\n")).collect()
    };
    for (left, right) in [(1, 0), (1, 1), (0, 3), (3, 0), (2, 5)] {
        let empty_row = ",".repeat(left + 8 + right) + "\n";
        let [first, second] = [easy(), hard()].map(|puzzle| in_sheet(puzzle, left, right));
        assert_reads(&first, "{A}");
        let quoted = |row: &str| format!("\"{}\"\r", row.replace(',', "\";\""));
        assert_reads(&first.lines().map(quoted).collect::<String>(), "{A}");
        assert_reads(&format!("{first}{empty_row}{second}{empty_row}"), "{A}{B}");
        assert_reads(&format!("{empty_row}{first}{empty_row}{second}"), "{A}{B}");
    }
    let mut sparse = Puzzle::empty(Kind::CLASSIC);
    (0..9).for_each(|row| sparse.values_mut()[9 * row + 4] = row as u8 + 1);
    assert_reads(&in_sheet(sparse.clone(), 0, 0), &sparse.to_string());
    assert_reads(&in_sheet(sparse.clone(), 0, 1), &sparse.to_string());
    assert_refused(&in_sheet(sparse, 6, 0), "could be a margin or a part of the grid");
    // Read from the first column, its two ones would share a box.
    let mut tight = Puzzle::empty(Kind::CLASSIC);
    (tight.values_mut()[2], tight.values_mut()[12], tight.values_mut()[72]) = (1, 1, 2);
    assert_reads(&in_sheet(tight.clone(), 1, 0), &tight.to_string());
}

#[test]
fn grids_with_something_beside_them_are_no_larger_grids() {
    let [first, second] = [easy(), hard()].map(|puzzle| grid(puzzle, ".", ","));
    let side_by_side: String = first
        .lines()
        .zip(second.lines())
        .map(|(left, right)| format!("{left},{right}\n"))
        .collect();
    let with_ids: String =
        (1..=10).map(|id| with_row_labels(&second, |_| format!("{},", id % 8 + 2))).collect();
    for (text, boxes) in [(side_by_side.repeat(2), "3x6"), (with_ids, "2x5")] {
        assert_refused(&text, &format!("beside them, and if not, pass --box {boxes}"));
        let options = ReadOptions { boxes: boxes.parse().ok(), ..ReadOptions::default() };
        assert!(read_with(&text, &options).is_ok());
    }
    assert_refused("{A}{B}{A}{B}\n", "do not look like 18x18 puzzles");
    for padded in ["{A}~\n", "~{A}\n", "{B}~\n", "~{B}\n"] {
        assert_refused(&padded.replace('~', &".".repeat(19)), "do not look like 10x10 puzzles");
    }
    let with_gap = grid(easy(), "", ",")
        .lines()
        .map(|row| row.replacen(',', ",,", 1) + "\n")
        .collect::<String>();
    assert_refused(&format!("{with_gap},,,,,,,,,\n"), "do not look like 10x10 puzzles");
}

#[test]
fn a_row_of_full_width_digits_is_no_title() {
    let rows = grid(easy(), "", ",").replacen("2,7,3,8", "２,７,３,８", 1);
    assert_refused(&format!("{rows},,,,,,,,\n"), "file:1: ２ is no cell");
}

#[test]
fn a_line_of_sizes_is_a_title() {
    assert_reads("9 9 3 3\n{A}\n9,9,3,3\n{B}\n", "{A}{B}");
    assert_refused("{A}\n1 0 3 4\n", "as if of a 4x4 puzzle");
}

#[test]
fn arrays_are_read_as_programs_print_them() {
    let nested = |blank: &str, between: &str, rows: &str| {
        format!("[[{}]]", grid(hard(), blank, between).trim_end().replace('\n', rows))
    };
    for text in [
        nested("0", " ", "]\n ["),
        nested("0", ". ", ".]\n ["),
        nested("None", ", ", "],\n ["),
        format!("board = {}", nested("'.'", ", ", "], [")),
        format!("problem(1, {}).", nested("_", ",", "],\n[")),
        format!("A = [{}];", grid(hard(), "0", " ").trim_end().replace('\n', ";\n")),
        grid(hard(), "NaN", "  "),
        grid(hard(), "0", ".000000000000000000e+00 "),
    ] {
        assert_reads(&text, "{B}");
    }
}

#[test]
fn a_labelled_grid_is_not_taken_for_the_next_size() {
    let puzzle = Puzzle::patterned(Kind::of_side(8).unwrap(), 0, 2);
    let rows = puzzle
        .values()
        .chunks(8)
        .map(|row| row.iter().map(|value| format!(",{value}")).collect::<String>() + "\n");
    let rows = with_row_labels(&rows.collect::<String>(), |at| (at + 1).to_string());
    assert_reads(&format!(",1,2,3,4,5,6,7,8\n{rows}"), &puzzle.to_string());
}

#[test]
fn a_first_row_that_counts_up_is_a_row() {
    let (top, mut puzzle) = (solved(&hard()), solved(&hard()));
    let renamed = |digit: u8| top.values().iter().position(|&own| own == digit).unwrap() as u8 + 1;
    puzzle.values_mut().iter_mut().for_each(|digit| *digit = renamed(*digit));
    puzzle.values_mut()[40..60].fill(0);
    assert_reads(&grid(puzzle.clone(), "0", ",").repeat(2), &puzzle.to_string().repeat(2));
}

#[test]
fn a_damaged_row_is_named_and_is_never_a_title() {
    let rows = grid(hard(), "0", ",");
    assert_refused(&format!("N/A{}", &rows[1..]), "file:1: N/A is no cell");
    assert_refused(&format!("{}12{}", &rows[..18], &rows[19..]), "file:2: 12 is no cell");
    assert_refused(&format!("{rows}9,8,,,,6,1,,,9\n"), "file:10: a row of ten cells");
    assert_refused(&format!("{rows}\n5 . 1 . 3\n"), "file:11: a row of five cells");
    let sparse = grid(hard(), "", ",");
    assert_refused(&format!("l{sparse}"), "file:1: the character 'l'");
    assert_refused(&sparse.replacen('\n', "\nl", 1), "file:2: the character 'l'");
    let labelled = with_row_labels(&sparse, |at| format!("{at},"));
    assert_refused(&format!(",0,1,2,3,4,5,6,7,\n{labelled}"), "file:");
    let from_one = with_row_labels(&sparse, |at| format!("{},", at + 1));
    assert_refused(
        &format!(",,2,3,4,5,6,7,8,9\n{from_one}"),
        "file:1: this grid's first row and column look like labels",
    );
    let skips_a_label = with_row_labels(&rows, |at| format!("{},", at + at / 4));
    assert_refused(&skips_a_label, "file:5: this grid's rows have labels");
}

proptest! {
    #![proptest_config(seeded(30))]

    #[test]
    fn spaces_in_a_boxed_grid_are_blanks(
        puzzles in puzzles().prop_filter("of givens", |all| all[0].kind() != Kind::Pencilmarks),
        (margin, between) in prop::sample::select(&[("", ""), (" ", " "), (" ", "  "), ("", "  ")][..]),
    ) {
        let boxes = puzzles[0].kind().boxes();
        let row = |cells: &[char]| {
            let segment = |cells: &[char]| cells.iter().map(char::to_string).collect::<Vec<_>>().join(between);
            let segments = cells.chunks(boxes.columns()).map(|cells| format!("{margin}{}{margin}|", segment(cells)));
            format!("|{}\n", segments.collect::<String>())
        };
        let write = |puzzle: &Puzzle| {
            let cells: Vec<char> = puzzle.to_string().replace('.', " ").chars().collect();
            let bands = cells.chunks(boxes.side() * boxes.rows());
            bands.map(|band| "+-----------\n".to_owned() + &band.chunks(boxes.side()).map(row).collect::<String>()).collect::<String>() + "\n"
        };
        let text: String = puzzles.iter().map(write).collect();
        let read = read_bytes(text.clone());
        prop_assert_eq!(read.map(|all| all.puzzles), Ok(puzzles), "{}", text);
    }
}
