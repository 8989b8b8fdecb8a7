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

/// The text before, for each item, between items and after. `start` gets the side.
pub struct FileShape {
    pub start: fn(usize) -> String,
    pub item: fn(usize, &Item) -> String,
    pub between: &'static str,
    pub end: &'static str,
    pub needs_numbers: bool,
    pub has_whole_words: bool,
}

const fn text(
    start: fn(usize) -> String,
    item: fn(usize, &Item) -> String,
    between: &'static str,
) -> FileShape {
    FileShape { start, item, between, end: "", needs_numbers: false, has_whole_words: true }
}

const fn apart(shape: FileShape) -> FileShape {
    FileShape { has_whole_words: false, ..shape }
}

fn cell_names(side: usize) -> String {
    format!(
        "id,{}\n",
        (0..side * side)
            .map(|cell| format!("r{}c{}", cell / side, cell % side))
            .collect::<Vec<_>>()
            .join(",")
    )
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
    text(|_| String::new(), |_, i| i.puzzle.concat(), "\n"),
    FileShape {
        end: "\nend\n",
        ..text(|_| "My puzzles\n\n# no. 1\n".into(), |_, i| i.puzzle.concat(), "\n\n2006-08-03\n")
    },
    text(|_| String::new(), |n, i| format!("00a{n}f {}  7.2 #{n}\n", i.puzzle.concat()), ""),
    text(|_| String::new(), |_, i| i.puzzle.concat(), ", "),
    text(
        |_| String::new(),
        |_, i| format!("{}:1:{}\n", i.puzzle.concat(), i.solution.concat()),
        "",
    ),
    text(|_| String::new(), |_, i| format!("{}\n{}\n", i.puzzle.concat(), i.solution.concat()), ""),
    text(|_| String::new(), |_, i| format!("{},{}\n", i.solution.concat(), i.puzzle.concat()), ""),
    text(|_| String::new(), |_, i| i.puzzle.join(" "), "\n"),
    text(
        |_| "quizzes,solutions\n".into(),
        |_, i| format!("{},{}\n", i.puzzle.concat(), i.solution.concat()),
        ",\n",
    ),
    text(
        |_| "Mine\t\t\nANSWER\tid\tPuzzle\n".into(),
        |n, i| format!("{}\t{n}\t{}\n", i.solution.concat(), i.puzzle.concat()),
        "",
    ),
    text(
        |_| "Notiz;Puzzle\n".into(),
        |_, i| format!("\"a; \"\"b\"\"\nc\";\"{}\"\n", i.puzzle.concat()),
        "Mehr;\n",
    ),
    text(
        |_| "Nr;Rätsel;Lösung\n".into(),
        |n, i| format!("{n};{};{}\n", i.puzzle.concat(), i.solution.concat()),
        "",
    ),
    apart(text(cell_names, |n, i| format!("{n},{}\n", i.puzzle.join(",")), "")),
    apart(text(|_| String::new(), |_, i| i.puzzle.join(";"), "\n")),
    apart(text(|_| String::new(), |_, i| rows(&i.puzzle, <[_]>::concat).join("\n"), "\n")),
    apart(text(
        |_| String::new(),
        |n, i| format!("Grid {n:02}\n{}\n", rows(&i.puzzle, <[_]>::concat).join("\n")),
        "",
    )),
    apart(text(|_| String::new(), |_, i| rows(&i.puzzle, |row| row.join(",")).join("\n"), "\n\n")),
    apart(text(
        |_| "#A me\n".into(),
        |_, i| format!("[Puzzle]\n{}\n", rows(&i.puzzle, <[_]>::concat).join("\n")),
        "\n",
    )),
    apart(text(|_| String::new(), |_, i| boxed(&i.puzzle, "|", "+-------+-------+-------+"), "\n")),
    apart(text(|_| String::new(), |_, i| boxed(&i.puzzle, "│", "├───────┼───────┼───────┤"), "\n")),
    FileShape {
        needs_numbers: true,
        ..apart(text(
            |_| String::new(),
            |_, i| rows(&i.puzzle, |row| row.join(" ")).join("\n"),
            "\n\n",
        ))
    },
    text(
        |_| String::new(),
        |n, i| {
            format!(
                "{{\"id\": {n}, \"solution\": \"{}\", \"grid\": \"{}\"}}\n",
                i.solution.concat(),
                i.puzzle.concat()
            )
        },
        "",
    ),
    FileShape {
        end: "]}",
        ..text(
            |_| "{\"name\": \"x\", \"puzzles\": [".into(),
            |_, i| format!("\"{}\"", i.puzzle.concat()),
            ",",
        )
    },
    FileShape {
        end: "]",
        needs_numbers: true,
        ..text(|_| "[".into(), |_, i| format!("[{}]", i.puzzle.join(",")), ",\n")
    },
    FileShape {
        end: "]",
        needs_numbers: true,
        has_whole_words: false,
        ..text(
            |_| "[\n".into(),
            |_, i| {
                format!(
                    "{{\"board\": [{}]}}",
                    rows(&i.puzzle, |row| format!("[{}]", row.join(", "))).join(",")
                )
            },
            ",",
        )
    },
    FileShape {
        end: "</opensudoku>",
        ..text(
            |_| "<opensudoku>\n".into(),
            |_, i| format!("<game data=\"{}\"/>\n", i.puzzle.concat()),
            "",
        )
    },
    FileShape {
        end: "</all>",
        ..text(|_| "<all>\n".into(), |_, i| format!("<puzzle>{}</puzzle>\n", i.puzzle.concat()), "")
    },
    FileShape {
        end: "</all>",
        ..text(
            |_| "<all>".into(),
            |n, i| {
                format!(
                    "<one id='{n}'><start>\n{}\n</start><end>{}</end></one>",
                    i.puzzle.concat(),
                    i.solution.concat()
                )
            },
            "\n",
        )
    },
    FileShape {
        end: "}",
        ..text(|_| "{".into(), |n, i| format!("\"day {n}\": \"{}\"", i.puzzle.concat()), ",\n")
    },
    FileShape {
        end: "```\nThat is all.\n",
        ..text(
            |_| "```csv\npuzzle,level\n".into(),
            |n, i| format!("{},{n}\n", i.puzzle.concat()),
            "",
        )
    },
    text(
        |_| String::new(),
        |n, i| format!("2719e30c551826409337845{n} {}\n", i.puzzle.concat()),
        "",
    ),
    apart(text(|_| String::new(), |_, i| labelled(&i.puzzle, "", ",", 1), "\n")),
    apart(text(|_| String::new(), |_, i| labelled(&i.puzzle, "row", "\t", 0), "")),
    apart(text(|_| String::new(), |_, i| labelled(&i.puzzle, " ", "  ", 0), "\n")),
    apart(text(
        |_| String::new(),
        |n, i| format!("puzzle_{n} = {}\n", literal(&i.puzzle, ['[', ']'])),
        "\n",
    )),
    apart(text(
        |_| String::new(),
        |_, i| format!("int grid[9][9] = {}; // hard\n", literal(&i.puzzle, ['{', '}'])),
        "",
    )),
    apart(text(
        |_| String::new(),
        |_, i| format!("problem(P) :- P =\n  {}.\n", literal(&i.puzzle, ['[', ']'])),
        "",
    )),
];

impl FileShape {
    pub fn write(&self, items: &[Item]) -> String {
        let side = items[0].solution.len().isqrt();
        let items: Vec<String> =
            items.iter().enumerate().map(|(number, item)| (self.item)(number, item)).collect();
        (self.start)(side) + &items.join(self.between) + self.end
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
