//! Files that are easy to misread.

use std::io::{Read, repeat};

use super::*;
use crate::StatedCount;

/// `A` and `B` stand for two puzzles, and `a` and `b` for their solutions, each in braces.
pub fn filled(template: &str) -> String {
    let (a, b) = (easy(), hard());
    let parts = [
        ("{A}", a.to_string()),
        ("{B}", b.to_string()),
        ("{a}", solved(&a).to_string()),
        ("{b}", solved(&b).to_string()),
    ];
    parts.iter().fold(template.to_owned(), |text, (name, grid)| text.replace(name, grid))
}

pub fn read_with(template: &str, options: &ReadOptions) -> Result<Parsed, String> {
    read_split(filled(template).into_bytes(), Vec::new(), options)
}

pub fn read(template: &str) -> Result<Parsed, String> {
    read_with(template, &ReadOptions::default())
}

fn read_column(template: &str, column: &str) -> Result<Parsed, String> {
    read_with(template, &ReadOptions { column: Some(column.into()), ..ReadOptions::default() })
}

#[track_caller]
pub fn assert_reads(template: &str, expected: &str) {
    let puzzles = read(template).unwrap().puzzles;
    assert_eq!(
        puzzles.iter().map(Puzzle::to_string).collect::<String>(),
        filled(expected),
        "{template}"
    );
}

#[track_caller]
pub fn assert_refused(template: &str, expected: &str) {
    let message = read(template).err().unwrap_or_else(|| panic!("read without error: {template}"));
    assert!(message.contains(expected), "{message}");
}

pub fn grid(puzzle: Puzzle, blank: &str, between: &str) -> String {
    let cells: Vec<String> =
        puzzle.to_string().chars().map(|c| c.to_string().replace('.', blank)).collect();
    cells.chunks(9).map(|row| row.join(between) + "\n").collect()
}

#[test]
fn a_full_grid_is_an_answer_only_where_the_file_alternates_from_its_start() {
    assert_reads("{A}\n{a}\n{B}\n{b}\n", "{A}{B}");
    assert_reads("{B}\n{A}\n{a}\n", "{B}{A}{a}");
    assert_reads("{A}\n{b}\n", "{A}{b}");
    assert_reads("{a}\n{a}\n{b}\n", "{a}{a}{b}");
    assert_reads("{A}\n{a}\n{B}\n{b}\n{A}\n{b}\n", "{A}{B}{A}");
    assert_reads("{a}:1:{a}\n", "{a}");
}

#[test]
fn stated_counts_are_exact_unless_the_search_was_cut_short() {
    let counts = |template| {
        read(template)
            .unwrap()
            .metadata
            .into_iter()
            .map(|(_, stated)| stated.count.unwrap())
            .collect::<Vec<_>>()
    };
    let expected = [StatedCount::Exactly(0), StatedCount::AtLeast(2)];
    assert_eq!(counts("{A}:0\n{B}:2+\n{A}:capped\n"), expected);
    assert_eq!(
        counts("puzzle,status,solutions\n{A},unsolvable,0\n{B},multiple,2\n{A},failed,\n"),
        expected
    );
}

#[test]
fn two_puzzle_columns_need_a_name() {
    for template in ["left,right\n{A},{B}\n", "{\"id\": 1, \"left\": \"{A}\", \"right\": \"{B}\"}"]
    {
        assert_refused(
            template,
            "`left` and `right` could each be the puzzle; name one with --column",
        );
        assert_eq!(read_column(template, "RIGHT").unwrap().puzzles, [hard()]);
        assert!(read_column(template, "middle").err().unwrap().contains("no column `middle`"));
    }
}

#[test]
fn numbered_cell_columns_may_come_in_any_order() {
    let names: [fn(usize) -> String; 2] =
        [|cell| format!("c{cell}"), |cell| format!("r{}c{}", cell / 9 + 1, cell % 9 + 1)];
    for name in names {
        let mut columns: Vec<_> =
            (0..81).map(|cell| (name(cell), hard().values()[cell].to_string())).collect();
        columns.sort_by(|a, b| b.cmp(a));
        let (header, row): (Vec<_>, Vec<_>) = columns.into_iter().unzip();
        let ruler = ["-"; 81].join(",");
        assert_reads(&format!("{}\n{ruler}\n{}\n", header.join(","), row.join(",")), "{B}");
    }
    assert_reads("| id | puzzle |\n|---|:--|\n| 1 | {A} |\n", "{A}");
}

#[test]
fn a_spreadsheet_error_is_no_comment() {
    assert_refused("{A}\n#N/A\n{B}\n", "file:2: a spreadsheet's error, #N/A");
    assert_refused("puzzle,solution\n{A},{a}\n#REF!,{b}\n", "file:3: a spreadsheet's error");
    assert_reads("id,puzzle\n1,{A}\n#N/A,{B}\n", "{A}{B}");
}

#[test]
fn an_answer_never_stands_in_for_a_missing_puzzle() {
    assert_refused("puzzle,solution\n,{a}\n", "file:2: the puzzle's field is empty");
    assert_refused("puzzle,solution\n{A},{a}\nn/a,{b}\n", "file:3:");
    assert_refused("[{\"puzzle\": null, \"solution\": \"{a}\"}]", "file:1:");
    assert_refused("3.807E+78,{a}\n", "file:1: a spreadsheet");
}

#[test]
fn damage_that_could_pass_for_a_title_is_found() {
    assert_refused("{A}\n17...\n{B}\n", "file:2:");
    assert_refused(
        &format!("{{A}}\n{}\n", hard().to_string().replace("...", "…")),
        "file:2: the character '…'",
    );
    assert_refused("{A}\n170000", "file:2: 6 cells");
    assert_refused("{A}\nend\n{B}\n", "file:3: a puzzle comes after the `end` on line 2");
    assert_refused("puzzle,note\n{A},\"open\n{B},x\n{A},\"y\"\n", "file:2: a quote is not closed");
    assert_refused(&easy().to_string().replacen('.', "x", 20), "the character 'x' in column 1");
    assert_refused(
        &format!("{}x{}", &filled("{a}")[..40], &filled("{a}")[41..]),
        "'x' in column 41",
    );
}

#[test]
fn titles_that_could_pass_for_damage_are_skipped() {
    for title in [
        "-".repeat(81),
        "=".repeat(40),
        "2024-01-15".into(),
        "12".into(),
        "[1] Easy".into(),
        "Level 1.2, part 3".into(),
    ] {
        assert_reads(&format!("{title}\n{{A}}\n{title}\n{{B}}\n"), "{A}{B}");
    }
}

#[test]
fn a_long_identifier_is_no_damaged_puzzle() {
    assert_reads("123456789012345678901234567890ab {A}\n", "{A}");
    assert_reads("{A} 2719e30c5518264093378451\n", "{A}");
    assert_reads("271903015518264093378451 {A}\n", "{A}");
    assert_reads("hash,cells\n2719e30c5518264093378451,{A}\n", "{A}");
    let zeros = easy().to_string().replace('.', "0");
    assert_refused(&format!("{} {} {{B}}\n", &zeros[..40], &zeros[41..]), "file:1: 40 cells");
    assert_refused(&format!("{{B}} {}\n", &zeros[..40]), "file:1: 40 cells");
}

#[test]
fn json_may_have_what_its_writers_let_through() {
    let record =
        format!("\", \"rating\": NaN, \"puzzle\": {}}}", easy().to_string().replace('.', "0"));
    let bytes = [b"{\"note\": \"R\xe4tsel", record.as_bytes()].concat();
    assert_eq!(read_bytes(bytes).unwrap().puzzles, [easy()]);
}

#[test]
fn an_element_may_have_its_answer_as_an_attribute() {
    assert_reads(
        "<all><p solution='{a}'><![CDATA[{A}]]></p><p solution='{b}'>{B}</p></all>",
        "{A}{B}",
    );
}

#[test]
fn coordinates_are_no_puzzle() {
    for (place, count) in [("[0, 2]", 28), ("[0, 2, 3]", 27), ("[1, 1]", 8)] {
        let givens = vec![place; count].join(", ");
        assert_reads(&format!("[{{\"givens\": [{givens}], \"board\": \"{{A}}\"}}]"), "{A}");
    }
}

#[test]
fn text_with_no_puzzles_is_named_for_what_it_is() {
    for (text, cause) in [
        ("version https://git-lfs.github.com/spec/v1\nsize 164000018\n", "a Git LFS pointer"),
        ("c givens\np cnf 729 1\n1 2 3 4 5 6 7 8 9 0\n", "DIMACS is not read"),
        ("133 0\n148 0\n167 0\n215 0\n", "DIMACS is not read"),
        ("{A}\n:0000:x:{B}:411 512::\n", "file:2: a HoDoKu line with deleted candidates (411 512)"),
        ("<html><p>Not found</p></html>", "web pages and workbooks"),
        (" \n", "no puzzles: it is empty"),
        ("\nNot found\nTry again\n", "only 2 lines of other text; it starts with `Not found`"),
        ("Puzzle\tSolution\n", "it starts with `Puzzle Solution`"),
        ("{\"error\": 404}", "only JSON with no grid"),
        ("<error>Denied</error>", "only XML with no grid"),
    ] {
        assert_refused(text, cause);
    }
    assert_reads(":0000:x:{B}:::\n", "{B}");
}

#[test]
fn an_empty_spreadsheet_row_may_be_in_a_grid_or_between_two() {
    let mut top_empty = hard();
    top_empty.values_mut()[..9].fill(0);
    let (a, b, gap) = (grid(top_empty.clone(), "", ","), grid(hard(), "", ","), ",,,,,,,,\n");
    assert_reads(&format!("{a}{b}"), &format!("{top_empty}{{B}}"));
    assert_reads(&format!("{b}{gap}{a}{gap}{b}"), &format!("{{B}}{top_empty}{{B}}"));
    assert_reads(
        &format!("{b}{gap}{a}{gap}").repeat(300),
        &format!("{{B}}{top_empty}").repeat(300),
    );
    assert_refused(&format!("{a}{gap}"), "in just one way");
}

#[test]
fn skipping_damage_loses_only_the_damaged_puzzle() {
    let options = ReadOptions { skip_bad: true, ..ReadOptions::default() };
    let short_row = grid(easy(), ".", "").replacen("...6735", "..6735", 1);
    let grids = format!("{}{short_row}{}", grid(easy(), ".", ""), grid(hard(), ".", ""));
    let json = "{\"puzzle\": \"{A}\"}\n{\"puzzle\": oops}\n{\"puzzle\": \"{B}\"}\n";
    for (template, line) in
        [("{A}\n{A}1\n{B}\n", 2), (&grids, 11), (json, 2), ("{A}\n{a}1\n{B}\n{b}\n", 2)]
    {
        let all = read_with(template, &options).unwrap();
        assert_eq!(all.puzzles, [easy(), hard()], "{template}");
        assert_eq!(all.rejected.iter().map(|damage| damage.line).collect::<Vec<_>>(), [line]);
    }
}

#[test]
fn endless_lines_and_deep_nesting_are_refused() {
    for (start, filler) in
        [("", b'1'), ("[\"", b'a'), ("[[", b'7'), ("<opensudoku><game data=\"", b'0'), ("[", b'[')]
    {
        let endless = start.as_bytes().chain(repeat(filler));
        let message = read_all(endless, &ReadOptions::default()).err().unwrap();
        assert!(message.starts_with("file:1:") && message.contains("limit"), "{message}");
    }
}

#[test]
fn a_json_array_on_one_line_may_be_longer_than_any_line() {
    let count = crate::input::LONGEST_LINE / 80;
    let array = format!("[{}]", vec![format!("\"{}\"", easy()); count].join(","));
    assert_eq!(read_bytes(array).unwrap().puzzles.len(), count);
}

#[test]
fn other_formats_are_refused_by_name() {
    for (bytes, name) in [
        (&b"\xd0\xcf\x11\xe0\xa1\xb1"[..], "workbook"),
        (b"\x7fELF\x02\x01\x01\0", "binary"),
        (b"BZh91AY", "bzip2"),
    ] {
        let message = read_bytes(bytes).err().unwrap();
        assert!(message.contains(name), "{message}");
    }
}

#[test]
fn utf_16_without_a_mark_is_refused_with_the_cure() {
    for to_bytes in [u16::to_le_bytes, u16::to_be_bytes] {
        let bytes: Vec<u8> = filled("{A}\n").encode_utf16().flat_map(to_bytes).collect();
        let message = read_bytes(bytes).err().unwrap();
        assert!(message.ends_with("byte order mark; if it is text, save it as UTF-8"), "{message}");
    }
}

#[test]
fn damage_in_xml_is_named_at_its_line() {
    assert_refused("\n<all\n>\n<!--\n-->\n<p>{A}</p\n>\n<p>{B}1</p></all>", "file:8: 82 cells");
}

#[test]
fn an_answer_is_never_taken_for_a_puzzle_whatever_it_is_called() {
    let chat = |puzzle: &str, answer: &str| {
        format!(r#"{{"messages": [{{"content": "{puzzle}"}}, {{"content": "{answer}"}}]}}"#) + "\n"
    };
    assert_reads(&(chat("{A}", "{a}") + &chat("{B}", "{b}")), "{A}{B}");
    assert_reads(r#"{"ideal": "{a}", "input": [{"text": "{A}"}]}"#, "{A}");
    assert_reads(r#"[{"puzzle": "{A}"}, {"puzzle": "{a}"}]"#, "{A}{a}");
    assert_refused(&format!("{{A}} {{a}}\n{} {{b}}\n", "12,".repeat(81)), "file:2: a full grid");
}

#[test]
fn a_data_frame_by_columns_is_read_from_one_column() {
    let [puzzles, guesses] =
        [r#""puzzle": {"0": "{A}", "1": "{B}"}"#, r#""guess": {"0": "{b}", "1": "{a}"}"#];
    for frame in [format!("{{{puzzles}, {guesses}}}"), format!("{{{guesses}, {puzzles}}}")] {
        assert_refused(&frame, "saved by columns");
        assert_eq!(read_column(&frame, "puzzle").unwrap().puzzles, [easy(), hard()]);
    }
    assert_reads(r#"{"easy": {"0": "{A}"}, "hard": {"0": "{B}"}}"#, "{A}{B}");
}

#[test]
fn a_column_is_found_beside_an_object_that_holds_another_grid() {
    for record in
        [r#"{"q": "{A}", "was": {"grid": "{B}"}}"#, r#"{"was": {"grid": "{B}"}, "q": "{A}"}"#]
    {
        assert_eq!(read_column(record, "q").unwrap().puzzles, [easy()]);
    }
    for lacking in [r#"{"was": {"grid": "{B}"}}"#, r#"{"a": {"q": "{A}"}, "b": {"grid": "{B}"}}"#] {
        let message = read_column(lacking, "q").err().unwrap();
        assert!(message.contains("no column `q`"), "{message}");
    }
}

#[test]
fn xml_may_have_references_and_any_declared_encoding() {
    let spelled = filled("{A}").replace('.', "&#46;");
    assert_reads(&format!("<all><game>{spelled}</game><game>{{B}}</game></all>"), "{A}{B}");
    assert_reads(&format!("<all><game data='{spelled}'/></all>"), "{A}");
    let large = Puzzle::patterned(Kind::of_side(16).unwrap(), 0, 8);
    for space in [" ", "&#32;"] {
        let numbers = large.values().iter().map(u8::to_string).collect::<Vec<_>>().join(space);
        let spelled = numbers.replace('1', "&#49;");
        assert_reads(&format!("<all><game>{spelled}</game></all>"), &large.to_string());
    }
    let start = b"<?xml version='1.0' encoding='ISO-8859-1'?><all by='R\xe4tsel'><?xml version='1.0' encoding='koi8-r'?>";
    let latin = [start, filled("<game>{A}</game></all>").as_bytes()].concat();
    assert_eq!(read_split(latin, vec![7], &ReadOptions::default()).unwrap().puzzles, [easy()]);
}

#[test]
fn a_key_that_says_not_solved_holds_the_puzzle() {
    for key in ["unsolved", "not_solved", "notSolved"] {
        assert_reads(&r#"{"solved": "{a}", "KEY": "{A}"}"#.replace("KEY", key), "{A}");
    }
}
