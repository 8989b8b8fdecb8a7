//! Tables one below another. Whatever does not fit a page goes on the next, under the same header.

use messages::words::shortened;
use results::record::Dataset;

use super::text::narrow;

pub const DATASETS_ACROSS: usize = 4;
/// This fits the text of the `article` class, with room for a caption.
const MAX_LINES: usize = 50;
const LINES_AROUND_A_TABLE: usize = 3;
/// LaTeX can hold back only so many floats.
const MAX_WAITING_PAGES: usize = 12;

const START: &str =
    "\\begingroup\\footnotesize\\setlength{\\tabcolsep}{4pt}\\setlength{\\parindent}{0pt}\n";
const END: &str = "\\par\\endgroup\n";

pub struct Sheet {
    text: String,
    /// The lines on the latest page, and the pages before it.
    lines: usize,
    pages: usize,
}

pub struct Row {
    pub cells: Vec<String>,
    pub has_rule_above: bool,
}

impl From<Vec<String>> for Row {
    fn from(cells: Vec<String>) -> Self {
        Self { cells, has_rule_above: false }
    }
}

impl Sheet {
    /// `what` follows "dokubench's". `about` says how to read the figures.
    pub fn new(what: &str, about: &str) -> Self {
        let text = format!(
            "% dokubench's {what}. It needs \\usepackage{{booktabs}}; \\input it in a table environment.\n% {about}\n{START}"
        );
        Self { text, lines: 0, pages: 0 }
    }

    /// `columns` is as `tabular` takes it.
    pub fn add(&mut self, columns: &str, header: &[String], rows: impl IntoIterator<Item = Row>) {
        let (mut rows, around) =
            (rows.into_iter().peekable(), height(header) + LINES_AROUND_A_TABLE);
        while let Some(first) = rows.peek() {
            if self.lines + around + height(&first.cells) > MAX_LINES {
                self.turn_page();
            } else if self.lines > 0 {
                self.text += "\n\\bigskip\n";
            }
            self.lines += around;
            self.text += &format!(
                "\\begin{{tabular}}{{{columns}}}\n\\toprule\n{} \\\\\n",
                header.join(" & ")
            );
            let mut is_first = true;
            while let Some(row) =
                rows.next_if(|row| is_first || self.lines + height(&row.cells) <= MAX_LINES)
            {
                if std::mem::take(&mut is_first) || row.has_rule_above {
                    self.text += "\\midrule\n";
                }
                self.text += &format!("{} \\\\\n", row.cells.join(" & "));
                self.lines += height(&row.cells);
            }
            self.text += "\\bottomrule\n\\end{tabular}\n";
        }
    }

    /// With a column for each of up to `DATASETS_ACROSS` datasets.
    pub fn add_by_dataset(
        &mut self,
        corner: &str,
        datasets: &[&Dataset],
        rows: impl Iterator<Item = Row>,
    ) {
        let heads = datasets.iter().map(|dataset| narrow(&shortened(&dataset.name, 60)));
        let header = Vec::from_iter([corner.to_owned()].into_iter().chain(heads));
        self.add(&format!("l{}", "r".repeat(datasets.len())), &header, rows);
    }

    /// A float cannot break, so this ends the one that the file is in, and begins another.
    fn turn_page(&mut self) {
        (self.lines, self.pages) = (0, self.pages + 1);
        let flush =
            if self.pages.is_multiple_of(MAX_WAITING_PAGES) { "\\noexpand\\clearpage" } else { "" };
        self.text += &format!(
            "{END}\\makeatletter\\@ifundefined{{@captype}}{{\\bigskip}}{{\\edef\\@tempa{{\\noexpand\\end{{\\@currenvir}}{flush}\
             \\noexpand\\begin{{\\@currenvir}}\\noexpand\\centering}}\\@tempa}}\\makeatother\n{START}"
        );
    }

    pub fn finish(self) -> String {
        self.text + END
    }
}

fn height(cells: &[String]) -> usize {
    1 + cells.iter().map(|cell| cell.matches("\\\\").count()).max().unwrap_or(0)
}
