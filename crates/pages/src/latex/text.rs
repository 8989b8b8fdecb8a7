//! Names and figures as the cells of a LaTeX table.

use messages::words::{lines, printable, rounded, shortened};
use results::analysis::{Bound, Factor};
use results::record::Dataset;

use crate::document::row_of;

const NAME_WIDTH: usize = 20;
const HEAD_WIDTH: usize = 11;

/// At the start of a row. A long one takes several lines.
pub fn name(text: &str) -> String {
    match &lines(&shortened(text, 120), NAME_WIDTH)[..] {
        [line] => escaped(line),
        several => {
            format!(
                "\\begin{{tabular}}[t]{{@{{}}l@{{}}}}{}\\end{{tabular}}",
                joined(several, "\\\\\\ ")
            )
        }
    }
}

/// In a narrow column.
pub fn narrow(text: &str) -> String {
    stacked(&joined(&lines(text, HEAD_WIDTH), "\n"))
}

/// The header of a table with a column for each dataset.
pub fn by_dataset(corner: &str, datasets: &[&Dataset]) -> Vec<String> {
    row_of([corner], datasets.iter().map(|dataset| narrow(&shortened(&dataset.name, 60))))
}

fn joined(lines: &[String], separator: &str) -> String {
    Vec::from_iter(lines.iter().map(|line| escaped(line.trim_end()))).join(separator)
}

pub fn stacked(lines: &str) -> String {
    format!("\\shortstack[r]{{{}}}", lines.replace('\n', "\\\\"))
}

pub fn figure(text: Option<String>) -> String {
    let marks = [
        ("≥", "$\\geq$"),
        ("≤", "$\\leq$"),
        ("~", "$\\sim$"),
        (" ", "\\,"),
        ("µ", "$\\mu$"),
        ("%", "\\%"),
    ];
    marks
        .into_iter()
        .fold(text.unwrap_or_default(), |text, (mark, command)| text.replace(mark, command))
}

pub fn value_of(factor: Option<Factor>) -> String {
    figure(factor.map(|factor| {
        let mark = match factor.bound() {
            Bound::AtLeast => "≥",
            Bound::AtMost => "≤",
            Bound::Exact | Bound::Unknown => "",
        };
        format!("{mark}{}", rounded(factor.value))
    }))
}

pub fn interval_of(factor: Option<Factor>) -> String {
    match factor.and_then(|factor| factor.exact_interval()) {
        Some((low, high)) if low < high => format!("{}--{}", rounded(low), rounded(high)),
        _ => String::new(),
    }
}

/// Text that stays text, and that pdfLaTeX can set with no further package.
fn escaped(text: &str) -> String {
    let each = |character: char| match character {
        '#' | '$' | '%' | '&' | '_' | '{' | '}' => format!("\\{character}"),
        '\\' => "\\textbackslash{}".to_owned(),
        '~' => "\\textasciitilde{}".to_owned(),
        '^' => "\\textasciicircum{}".to_owned(),
        '<' => "\\textless{}".to_owned(),
        '>' => "\\textgreater{}".to_owned(),
        '|' => "\\textbar{}".to_owned(),
        '"' => "\\texttt{\"}".to_owned(),
        '…' => "\\dots{}".to_owned(),
        // These would be taken for an argument of the line break before them.
        '[' | '*' => format!("{{{character}}}"),
        'Ð' | 'Þ' | 'ð' | 'þ' | '×' | '÷' | '\u{80}'..'À' | '\u{100}'.. => {
            format!("(U+{:04X})", u32::from(character))
        }
        _ => character.to_string(),
    };
    let text: String = printable(text).chars().map(each).collect();
    // These pairs would be set as one sign. Three dashes in a row take two passes.
    ["--", "--", "''", "``", "!`", "?`"]
        .into_iter()
        .fold(text, |text, pair| text.replace(pair, &format!("{}{{}}{}", &pair[..1], &pair[1..])))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_stay_text() {
        assert_eq!(escaped("a_b & 50% \\x{é}"), r"a\_b \& 50\% \textbackslash{}x\{é\}");
        assert_eq!(escaped("[qq ---solve 数"), "{[}qq -{}-{}-solve (U+6570)");
    }
}
