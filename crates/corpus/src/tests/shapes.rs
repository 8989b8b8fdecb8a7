//! Writers of every shape that the reader knows.

use std::io::Write;

use flate2::Compression;
use flate2::write::GzEncoder;
use solver::grid::BoxShape;

/// A puzzle and its solution, with the text of each cell.
pub struct Item {
    pub puzzle: Vec<String>,
    pub solution: Vec<String>,
}

fn rows(cells: &[String], row: impl Fn(&[String]) -> String) -> Vec<String> {
    cells.chunks(cells.len().isqrt()).map(row).collect()
}

fn boxed(cells: &[String], bar: &str, ruler: &str) -> String {
    let boxes = BoxShape::usual(cells.len().isqrt()).unwrap();
    let segments = |row: &[String]| {
        row.chunks(boxes.columns())
            .map(|segment| segment.join(" "))
            .collect::<Vec<_>>()
            .join(&format!(" {bar} "))
    };
    let bands = rows(cells, |row| format!("{bar} {} {bar}\n", segments(row)));
    format!(
        "{ruler}\n{}",
        bands
            .chunks(boxes.rows())
            .map(|band| format!("{}{ruler}\n", band.concat()))
            .collect::<String>()
    )
}

/// The text before, for each item, between items and after.
///
/// In `item`, `PUZZLE`, `SOLUTION` and `{n}` stand for its two grids and its number. In `start`,
/// `NAMES` stands for a name for each cell.
pub struct FileShape {
    start: &'static str,
    item: &'static str,
    between: &'static str,
    end: &'static str,
    /// It writes the puzzle. The solution is always one word.
    cells: fn(&[String]) -> String,
    pub needs_numbers: bool,
    pub has_whole_words: bool,
}

type Text = &'static str;

const fn text(start: Text, item: Text, between: Text, end: Text) -> FileShape {
    let cells = <[String]>::concat;
    FileShape { start, item, between, end, cells, needs_numbers: false, has_whole_words: true }
}

fn lines(cells: &[String], between: &str) -> String {
    rows(cells, |row| row.join(between)).join("\n")
}

fn labelled(cells: &[String], corner: &str, between: &str, first: usize) -> String {
    let rows = rows(cells, |row| row.join(between));
    let labels: Vec<String> = (first..).take(rows.len()).map(|label| label.to_string()).collect();
    let rows = labels.iter().zip(&rows).map(|(label, row)| format!("{label}{between}{row}\n"));
    format!("{corner}{between}{}\n{}", labels.join(between), rows.collect::<String>())
}

fn literal(cells: &[String], [open, close]: [char; 2]) -> String {
    let rows = rows(cells, |row| format!("{open}{}{close}", row.join(", ")));
    format!("{open}{}{close}", rows.join(",\n    "))
}

pub const SHAPES: &[FileShape] = &[
    text("", "PUZZLE", "\n", ""),
    text("My puzzles\n\n# no. 1\n", "PUZZLE", "\n\n2006-08-03\n", "\nend\n"),
    text("", "00a{n}f PUZZLE  7.2 #{n}\n", "", ""),
    text("", "PUZZLE", ", ", ""),
    text("", "PUZZLE:1:SOLUTION\n", "", ""),
    text("", "PUZZLE\nSOLUTION\n", "", ""),
    text("", "SOLUTION,PUZZLE\n", "", ""),
    FileShape { cells: |cells| cells.join(" "), ..text("", "PUZZLE", "\n", "") },
    text("quizzes,solutions\n", "PUZZLE,SOLUTION\n", ",\n", ""),
    text("Mine\t\t\nANSWER\tid\tPuzzle\n", "SOLUTION\t{n}\tPUZZLE\n", "", ""),
    text("Notiz;Puzzle\n", "\"a; \"\"b\"\"\nc\";\"PUZZLE\"\n", "Mehr;\n", ""),
    text("Nr;Rätsel;Lösung\n", "{n};PUZZLE;SOLUTION\n", "", ""),
    text("id,NAMES\n", "{n},PUZZLE\n", "", "").apart(|cells| cells.join(",")),
    text("", "PUZZLE", "\n", "").apart(|cells| cells.join(";")),
    text("", "PUZZLE", "\n", "").apart(|cells| lines(cells, "")),
    text("", "Grid 0{n}\nPUZZLE\n", "", "").apart(|cells| lines(cells, "")),
    text("", "PUZZLE", "\n\n", "").apart(|cells| lines(cells, ",")),
    text("#A me\n", "[Puzzle]\nPUZZLE\n", "\n", "").apart(|cells| lines(cells, "")),
    text("", "PUZZLE", "\n", "").apart(|cells| boxed(cells, "|", "+-------+-------+-------+")),
    text("", "PUZZLE", "\n", "").apart(|cells| boxed(cells, "│", "├───────┼───────┼───────┤")),
    text("", "PUZZLE", "\n\n", "").apart(|cells| lines(cells, " ")).in_numbers(),
    text("", "{\"id\": {n}, \"solution\": \"SOLUTION\", \"grid\": \"PUZZLE\"}\n", "", ""),
    text("{\"name\": \"x\", \"puzzles\": [", "\"PUZZLE\"", ",", "]}"),
    FileShape { cells: |cells| cells.join(","), ..text("[", "[PUZZLE]", ",\n", "]") }.in_numbers(),
    text("[\n", "{\"board\": [PUZZLE]}", ",", "]")
        .apart(|cells| rows(cells, |row| format!("[{}]", row.join(", "))).join(","))
        .in_numbers(),
    text("<opensudoku>\n", "<game data=\"PUZZLE\"/>\n", "", "</opensudoku>"),
    text("<all>\n", "<puzzle>PUZZLE</puzzle>\n", "", "</all>"),
    text(
        "<all>",
        "<one id='{n}'><start>\nPUZZLE\n</start><end>SOLUTION</end></one>",
        "\n",
        "</all>",
    ),
    text("{", "\"day {n}\": \"PUZZLE\"", ",\n", "}"),
    text("```csv\npuzzle,level\n", "PUZZLE,{n}\n", "", "```\nThat is all.\n"),
    text("", "2719e30c551826409337845{n} PUZZLE\n", "", ""),
    text("", "PUZZLE", "\n", "").apart(|cells| labelled(cells, "", ",", 1)),
    text("", "PUZZLE", "", "").apart(|cells| labelled(cells, "row", "\t", 0)),
    text("", "PUZZLE", "\n", "").apart(|cells| labelled(cells, " ", "  ", 0)),
    text("", "puzzle_{n} = PUZZLE\n", "\n", "").apart(|cells| literal(cells, ['[', ']'])),
    text("", "int grid[9][9] = PUZZLE; // hard\n", "", "")
        .apart(|cells| literal(cells, ['{', '}'])),
    text("", "problem(P) :- P =\n  PUZZLE.\n", "", "").apart(|cells| literal(cells, ['[', ']'])),
];

impl FileShape {
    const fn apart(self, cells: fn(&[String]) -> String) -> Self {
        Self { cells, has_whole_words: false, ..self }
    }

    const fn in_numbers(self) -> Self {
        Self { needs_numbers: true, ..self }
    }

    pub fn write(&self, items: &[Item]) -> String {
        let side = items[0].solution.len().isqrt();
        let names = (0..side * side).map(|cell| format!("r{}c{}", cell / side, cell % side));
        let start = self.start.replace("NAMES", &Vec::from_iter(names).join(","));
        let items = items.iter().enumerate().map(|(number, item)| {
            self.item
                .replace("{n}", &number.to_string())
                .replace("SOLUTION", &item.solution.concat())
                .replace("PUZZLE", &(self.cells)(&item.puzzle))
        });
        start + &Vec::from_iter(items).join(self.between) + self.end
    }
}

pub const ENCODINGS: usize = 5;

pub fn encoded(text: &str, encoding: usize, gzip: bool) -> Vec<u8> {
    let marked = || "\u{feff}".encode_utf16().chain(text.encode_utf16());
    let bytes = match encoding {
        0 | 1 => text.as_bytes().to_vec(),
        2 => format!("\u{feff}{text}").into_bytes(),
        3 => marked().flat_map(u16::to_le_bytes).collect(),
        _ => marked().flat_map(u16::to_be_bytes).collect(),
    };
    if !gzip {
        return bytes;
    }
    let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(&bytes).unwrap();
    encoder.finish().unwrap()
}
