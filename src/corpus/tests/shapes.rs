//! Writers of every shape that the reader claims to know.

use std::io::Write;

use flate2::Compression;
use flate2::write::GzEncoder;

/// A puzzle and its solution, with the text of each cell.
pub struct Item {
    pub puzzle: Vec<String>,
    pub solution: Vec<String>,
}

fn rows(cells: &[String], row: impl Fn(&[String]) -> String) -> Vec<String> {
    cells.chunks(9).map(row).collect()
}

fn boxed(cells: &[String], bar: &str, ruler: &str) -> String {
    let triads = |row: &[String]| {
        row.chunks(3).map(|triad| triad.join(" ")).collect::<Vec<_>>().join(&format!(" {bar} "))
    };
    let bands = rows(cells, |row| format!("{bar} {} {bar}\n", triads(row)));
    format!(
        "{ruler}\n{}",
        bands.chunks(3).map(|band| format!("{}{ruler}\n", band.concat())).collect::<String>()
    )
}

/// The text before, for each item, between items and after; and whether blanks must be zeros.
pub struct Shape {
    pub start: fn() -> String,
    pub item: fn(usize, &Item) -> String,
    pub between: &'static str,
    pub end: &'static str,
    pub needs_zeros: bool,
}

const fn text(
    start: fn() -> String,
    item: fn(usize, &Item) -> String,
    between: &'static str,
) -> Shape {
    Shape { start, item, between, end: "", needs_zeros: false }
}

fn cell_names() -> String {
    format!(
        "id,{}\n",
        (0..81).map(|cell| format!("r{}c{}", cell / 9, cell % 9)).collect::<Vec<_>>().join(",")
    )
}

pub const SHAPES: &[Shape] = &[
    text(String::new, |_, i| i.puzzle.concat(), "\n"),
    Shape {
        end: "\nend\n",
        ..text(|| "My puzzles\n\n# no. 1\n".into(), |_, i| i.puzzle.concat(), "\n\n2006-08-03\n")
    },
    text(String::new, |n, i| format!("00a{n}f {}  7.2 #{n}\n", i.puzzle.concat()), ""),
    text(String::new, |_, i| i.puzzle.concat(), ", "),
    text(String::new, |_, i| format!("{}:1:{}\n", i.puzzle.concat(), i.solution.concat()), ""),
    text(String::new, |_, i| format!("{}\n{}\n", i.puzzle.concat(), i.solution.concat()), ""),
    text(String::new, |_, i| format!("{},{}\n", i.solution.concat(), i.puzzle.concat()), ""),
    text(String::new, |_, i| i.puzzle.join(" "), "\n"),
    text(
        || "quizzes,solutions\n".into(),
        |_, i| format!("{},{}\n", i.puzzle.concat(), i.solution.concat()),
        ",\n",
    ),
    text(
        || "Mine\t\t\nANSWER\tid\tPuzzle\n".into(),
        |n, i| format!("{}\t{n}\t{}\n", i.solution.concat(), i.puzzle.concat()),
        "",
    ),
    text(
        || "Notiz;Puzzle\n".into(),
        |_, i| format!("\"a; \"\"b\"\"\nc\";\"{}\"\n", i.puzzle.concat()),
        "Mehr;\n",
    ),
    text(
        || "Nr;Rätsel;Lösung\n".into(),
        |n, i| format!("{n};{};{}\n", i.puzzle.concat(), i.solution.concat()),
        "",
    ),
    text(cell_names, |n, i| format!("{n},{}\n", i.puzzle.join(",")), ""),
    text(String::new, |_, i| i.puzzle.join(";"), "\n"),
    text(String::new, |_, i| rows(&i.puzzle, <[_]>::concat).join("\n"), "\n"),
    text(
        String::new,
        |n, i| format!("Grid {n:02}\n{}\n", rows(&i.puzzle, <[_]>::concat).join("\n")),
        "",
    ),
    text(String::new, |_, i| rows(&i.puzzle, |row| row.join(",")).join("\n"), "\n\n"),
    text(
        || "#A me\n".into(),
        |_, i| format!("[Puzzle]\n{}\n", rows(&i.puzzle, <[_]>::concat).join("\n")),
        "\n",
    ),
    text(String::new, |_, i| boxed(&i.puzzle, "|", "+-------+-------+-------+"), "\n"),
    text(String::new, |_, i| boxed(&i.puzzle, "│", "├───────┼───────┼───────┤"), "\n"),
    text(
        String::new,
        |n, i| {
            format!(
                "{{\"id\": {n}, \"solution\": \"{}\", \"grid\": \"{}\"}}\n",
                i.solution.concat(),
                i.puzzle.concat()
            )
        },
        "",
    ),
    Shape {
        end: "]}",
        ..text(
            || "{\"name\": \"x\", \"puzzles\": [".into(),
            |_, i| format!("\"{}\"", i.puzzle.concat()),
            ",",
        )
    },
    Shape {
        end: "]",
        needs_zeros: true,
        ..text(|| "[".into(), |_, i| format!("[{}]", i.puzzle.join(",")), ",\n")
    },
    Shape {
        end: "]",
        needs_zeros: true,
        ..text(
            || "[\n".into(),
            |_, i| {
                format!(
                    "{{\"board\": [{}]}}",
                    rows(&i.puzzle, |row| format!("[{}]", row.join(", "))).join(",")
                )
            },
            ",",
        )
    },
    Shape {
        end: "</opensudoku>",
        ..text(
            || "<opensudoku>\n".into(),
            |_, i| format!("<game data=\"{}\"/>\n", i.puzzle.concat()),
            "",
        )
    },
];

impl Shape {
    pub fn write(&self, items: &[Item]) -> String {
        let items: Vec<String> =
            items.iter().enumerate().map(|(number, item)| (self.item)(number, item)).collect();
        (self.start)() + &items.join(self.between) + self.end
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
