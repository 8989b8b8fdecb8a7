//! Tables one below another. Whatever does not fit a page goes on the next, under the same header.

use crate::document::Table;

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

impl Sheet {
    /// `what` follows "dokubench's". `about` says how to read the figures.
    pub fn new(what: &str, about: &str) -> Self {
        let text = format!(
            "% dokubench's {what}. It needs \\usepackage{{booktabs}}; \\input it in a table environment.\n% {about}\n{START}"
        );
        Self { text, lines: 0, pages: 0 }
    }

    /// The last key column is set to the left, and a line sets any unranked rows apart.
    pub fn add(&mut self, Table { header, rows, key_columns, unranked, .. }: &Table) {
        let columns: String =
            (1..=header.len()).map(|at| if at == *key_columns { 'l' } else { 'r' }).collect();
        let (ranked, around) = (rows.len() - unranked, height(header) + LINES_AROUND_A_TABLE);
        let mut rows = rows.iter().enumerate().peekable();
        while let Some(&(first, row)) = rows.peek() {
            if self.lines + around + height(row) > MAX_LINES {
                self.turn_page();
            } else if self.lines > 0 {
                self.text += "\n\\bigskip\n";
            }
            self.lines += around;
            self.text += &format!(
                "\\begin{{tabular}}{{{columns}}}\n\\toprule\n{} \\\\\n",
                header.join(" & ")
            );
            while let Some((at, row)) =
                rows.next_if(|&(at, row)| at == first || self.lines + height(row) <= MAX_LINES)
            {
                if at == first || at == ranked {
                    self.text += "\\midrule\n";
                }
                self.text += &format!("{} \\\\\n", row.join(" & "));
                self.lines += height(row);
            }
            self.text += "\\bottomrule\n\\end{tabular}\n";
        }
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
