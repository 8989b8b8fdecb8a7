//! The last grid of a reply, and the grids that a program prints.

use proptest::sample::select;
use solver::grid::{Part, PartSet, Symbols};

use super::*;
use crate::{Offer, OfferReader, PrintedGrids};

/// What comes first, before a row, between its cells, after it, between rows, and last. `#` is the row's number.
const FORMS: [[&str; 6]; 19] = [
    ["", "", " ", "", "\n", ""],
    ["", "", ", ", "", ", ", ""],
    ["", "", " ", "", "\n\n", ""],
    ["<answer>", "", " ", "", "\n", "</answer><|eot_id|>"],
    ["```text\n", "| ", " | ", " |", "\n+---+---+\n", "\n```"],
    ["tensor([", "[", ", ", "]", ",\n        ", "], device='cuda:0')"],
    ["[", "[", ". ", ".]", "\n ", "]"],
    ["[\n", "[\n", ",\n", "\n]", ",\n", "\n]"],
    ["\n", "- **Row #:** ", ", ", "", "\n", ""],
    ["\n", "#. ", " ", " ✓ (sum is 45)", "\n", "\n"],
    ["\n|   | C1 | C2 |\n|---|:-:|\n", "| R# | **", "** | **", "** |", "\n", ""],
    ["\\boxed{\\begin{array}{|cc|} \\hline ", "", " & ", "", " \\\\ ", " \\end{array}}"],
    ["<table>", "<tr><td>", "</td><td>", "</td></tr>", "\n", "</table>"],
    ["{\"answer\": \"", "", " ", "", "\\n", "\"}"],
    ["\n", "Row #: ", " ", " ✓ (1-9)", "\n", "\n"],
    ["\n", "", " ", " - has 1-9", "\n", "\n"],
    ["\n", "", "-", "", "\n", "\n"],
    ["\\begin{array}{|*{9}{c|}}\\hline ", "", " & ", "", " \\\\ \\cline{1-9} ", "\\end{array}"],
    ["\n", "Row # = ", ", ", " → 45", "\n", "\n"],
];
const SENTENCES: [&str; 14] = [
    "Row sums: 45, 45, 45, 45, 45, 45, 45, 45, 45.",
    "Filled: (1,3)=4, (1,4)=6, (1,6)=8, (1,7)=9, (1,8)=1, (1,9)=2, (2,2)=7.",
    "Let me think.",
    "Row 1 lacks 3 and 4, so r1c2 = 3.",
    "Each row, column and 3×3 box has the digits 1-9 once.",
    "So the digits are 1, 2, 3, 4 here.",
    "Column 2: 4, 3, 2, 1",
    "1. Check the rows.\n2. Check the columns.",
    "It took 12.3456789012345678901234 seconds, at 1767225599876543.",
    "Hmm... is that right?",
    "<think>x < y</think>",
    "### Step 2",
    "答案如下。",
    "Thanks\n---",
];

/// The form after the last of `FORMS` is one word.
fn written(digits: &[u8], side: usize, form: usize) -> String {
    let Some([first, before, between, after, between_rows, last]) = FORMS.get(form) else {
        return Symbols::PLAIN.text(digits).replace('.', "0");
    };
    let rows = digits.chunks(side).zip(1..).map(|(row, number): (&[u8], usize)| {
        let cells = Vec::from_iter(row.iter().map(u8::to_string)).join(between);
        format!("{}{cells}{after}", before.replace('#', &number.to_string()))
    });
    format!("{first}{}{last}", Vec::from_iter(rows).join(between_rows))
}

fn last_grid(text: &str, kind: Kind) -> Option<Vec<u8>> {
    match OfferReader::default().read(text, kind, Symbols::PLAIN).unwrap() {
        Offer::Grid { grid, .. } => Some(grid.values().to_vec()),
        _ => None,
    }
}

fn prose() -> impl Strategy<Value = String> {
    let word = "[a-z]{2,9}( [a-z]{3,9}| [1-9] [a-z]{3,5}){1,6}[.!?]";
    let sentence = prop_oneof![select(&SENTENCES[..]).prop_map(str::to_owned), word];
    vec((sentence, select(&["\n", "\n\n", "\r\n"][..])), 0..5)
        .prop_map(|all| all.into_iter().map(|(sentence, gap)| sentence + gap).collect())
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn prose_and_earlier_grids_change_no_answer(
        (side, seed) in (select(&[4, 6, 9, 16][..]), any::<u64>()),
        forms in [0..=FORMS.len(), 0..=FORMS.len()],
        [before, between, after] in [prose(), prose(), prose()],
        mistakes in vec((any::<prop::sample::Index>(), 0..=4u8), 0..3),
        (has_draft, is_inline) in any::<(bool, bool)>(),
    ) {
        let kind = Kind::of_side(side).unwrap();
        let draft = Puzzle::patterned(kind, 0, 0).isomorph(&mut rng(seed));
        let mut answer = draft.isomorph(&mut rng(!seed)).values().to_vec();
        for (cell, digit) in mistakes {
            answer[cell.index(side * side)] = digit;
        }
        let draft = if has_draft { written(draft.values(), side, forms[0]) } else { String::new() };
        let (lead, end) = if is_inline { ("So my answer is ", ". Done, in 3 steps") } else { ("Final answer:\n", "") };
        let reply = |digits: &[u8]| format!("{before}Draft:\n{draft}\n{between}{lead}{}{end}\n{after}", written(digits, side, forms[1]));
        let (whole, cut) = (reply(&answer), reply(&answer[..answer.len() - side]));
        prop_assert_eq!(last_grid(&whole, kind), Some(answer), "{}", whole);
        prop_assert_eq!(last_grid(&cut, kind), None, "{}", cut);
    }
}

#[test]
fn a_first_row_that_counts_up_is_a_header_only_if_the_grid_has_no_room_for_it() {
    let (kind, grid) = (Kind::of_side(4).unwrap(), "1 2 3 4\n\n3 4 1 2\n\n2 1 4 3\n\n4 3 2 1\n");
    let digits = Some(Vec::from_iter(grid.bytes().filter(u8::is_ascii_digit).map(|c| c - b'0')));
    for text in [grid.to_owned(), format!("1 2 3 4\n\n{grid}"), format!("{grid}\n2 4 1 3 it is")] {
        assert_eq!(last_grid(&text, kind), digits, "{text}");
    }
    assert_eq!(last_grid(&format!("{grid}\nOr else:\n1 2 3 4\n3 4"), kind), None);
}

#[test]
fn rows_may_have_any_words_before_them_unless_they_only_check_a_grid() {
    let (kind, draft) =
        (Kind::CLASSIC, Puzzle::patterned(Kind::CLASSIC, 0, 0).isomorph(&mut rng(1)));
    let labelled = |label: &str, digits: &[u8]| {
        let row = |(row, number): (&[u8], u8)| {
            format!("{} {row:?}\n", label.replace('#', &number.to_string()))
        };
        String::from_iter(digits.chunks(9).zip(1..).map(row))
    };
    let after_draft = |text: &str| last_grid(&format!("{draft}\nNext:\n{text}"), kind);
    let answer = draft.isomorph(&mut rng(2));
    for label in [
        "Row # is",
        "Row # (final):",
        "The #th row:",
        "Zeile #:",
        "第#行：",
        "grid[#] =",
        "{\"row\": #, \"values\":",
    ] {
        let text = labelled(label, answer.values());
        assert_eq!(after_draft(&text).as_deref(), Some(answer.values()), "{text}");
        let cut = text[..text.len() - 10].trim_end_matches(|c: char| !c.is_ascii_digit());
        assert_eq!(after_draft(cut), None, "{cut}");
    }
    let columns = Vec::from_iter((0..81).map(|at| draft.values()[at % 9 * 9 + at / 9]));
    let counting = [1, 2, 3, 4, 5, 6, 7, 8, 9].repeat(9);
    for (label, digits) in
        [("Spalte #:", &columns[..]), ("Box #:", answer.values()), ("Row # has", &counting)]
    {
        assert_eq!(
            after_draft(&labelled(label, digits)).as_deref(),
            Some(draft.values()),
            "{label}"
        );
    }
    assert_eq!(after_draft(&format!("Answer{answer}")).as_deref(), Some(answer.values()));
}

#[test]
fn a_printed_jigsaw_is_not_held_to_classic_boxes() {
    let kind = Kind::CLASSIC.with_parts(PartSet::NONE.with(Part::Regions));
    // Each row is the one above it, moved by one cell, so every box repeats a digit.
    let digits = Vec::from_iter((0..81).map(|cell: u8| (cell / 9 + cell + 4) % 9 + 1));
    let (mut reader, text) = (PrintedGrids::new(kind), written(&digits, 9, 0));
    let found = Vec::from_iter(
        ["123456789"].into_iter().chain(text.lines()).flat_map(|line| reader.line(line)),
    );
    assert_eq!(Vec::from_iter(found.iter().map(|grid| grid.digits())), [digits]);
}
