//! The leaderboard as LaTeX, for `\input` in a paper.

use std::fmt::Write;

use corpus::words::{lines, printable, rounded, shortened};
use results::analysis::{Bound, Factor, Standing, leaderboard as standings};
use results::record::{Dataset, Run};

use super::page::{rank, search_figures, why_unranked};
use super::phrases;

/// These fit the text of the `article` class, with room for a caption.
const MAX_LINES: usize = 50;
const LINES_AROUND_A_TABLE: usize = 6;
const MAX_DATASETS: usize = 12;
const DATASETS_ACROSS: usize = 4;
const NAME_WIDTH: usize = 20;
const HEAD_WIDTH: usize = 11;

pub fn leaderboard(run: &Run) -> String {
    let datasets = run.measured();
    let mut board = standings(run, &datasets);
    let shown =
        if datasets.len() > 1 { &datasets[..datasets.len().min(MAX_DATASETS)] } else { &[] };
    let tables =
        1 + usize::from(run.plan.settings.count_dead_ends) + shown.len().div_ceil(DATASETS_ACROSS);
    let mut room = MAX_LINES / tables - LINES_AROUND_A_TABLE;
    board.retain(|standing| {
        let height =
            name_lines(standing).len().max(lines(&why_unranked(standing), HEAD_WIDTH).len());
        let fits = height <= room;
        room = room.saturating_sub(height);
        fits
    });
    let is_partial = board.len() < run.plan.variants.len() || datasets.len() > MAX_DATASETS;
    let reference = shortened(&run.plan.variants[run.plan.reference()].name, 24);
    let reference = escaped_lines(&lines(&reference, HEAD_WIDTH));
    let mut text = String::from(
        "% dokubench's leaderboard. It needs \\usepackage{booktabs}; \\input it in a table environment.\n\
         % Figures over several datasets are geometric means. = marks a tie, and $\\sim$ a time in doubt.\n",
    );
    if is_partial {
        text += "% Some solvers or datasets are left out: leaderboard.csv has them all.\n";
    }
    text +=
        "\\begingroup\\footnotesize\\setlength{\\tabcolsep}{4pt}\\setlength{\\parindent}{0pt}\n";
    let header = [
        "Rank",
        "Solver",
        &stacked(&format!("Time $\\div$ that of\n{reference}")),
        &stacked("95\\%\ninterval"),
        &stacked("Puzzles\na second"),
        &stacked("Guesses\na puzzle"),
    ];
    text += &tabular("rlrrrr", &header.map(str::to_owned), &board, overall_row);
    if run.plan.settings.count_dead_ends {
        let header =
            ["Solver".to_owned(), stacked("Nodes\na puzzle"), stacked("Dead ends\na puzzle")];
        let row = |standing: &Standing| {
            std::iter::once(name(standing))
                .chain(search_figures(standing).map(|text| figure(Some(text))))
                .collect()
        };
        text += &format!("\n\\bigskip\n{}", tabular("lrr", &header, &board, row));
    }
    for datasets in shown.chunks(DATASETS_ACROSS) {
        text += &format!("\n\\bigskip\n{}", by_dataset(run, &board, datasets));
    }
    text + "\\par\\endgroup\n"
}

fn overall_row(standing: &Standing) -> Vec<String> {
    let relative = standing
        .speed
        .filter(|speed| standing.wrong == 0 && speed.bound() != Bound::Unknown)
        .map(Factor::inverse);
    let interval = match relative.and_then(|relative| relative.interval()) {
        _ if standing.rank.is_none() => format!(
            "\\emph{{{}}}",
            stacked(&escaped_lines(&lines(&why_unranked(standing), HEAD_WIDTH)))
        ),
        Some((low, high)) if low < high => format!("{}--{}", rounded(low), rounded(high)),
        _ => String::new(),
    };
    let at_least = if standing.capped > 0 { "≥" } else { "" };
    let mark = |relative: Factor| match relative.bound() {
        Bound::AtLeast => "≥",
        Bound::AtMost => "≤",
        Bound::Exact | Bound::Unknown => "",
    };
    vec![
        rank(standing).replace('–', "--"),
        name(standing),
        figure(relative.map(|relative| format!("{}{}", mark(relative), rounded(relative.value)))),
        interval,
        figure(standing.time.filter(|_| standing.wrong == 0).map(phrases::rate)),
        figure(
            standing.guesses_per_puzzle.map(|guesses| format!("{at_least}{}", rounded(guesses))),
        ),
    ]
}

fn by_dataset(run: &Run, board: &[Standing], datasets: &[&Dataset]) -> String {
    let boards: Vec<_> = datasets.iter().map(|dataset| standings(run, &[dataset])).collect();
    let head = |dataset: &&Dataset| {
        stacked(&escaped_lines(&lines(&shortened(&dataset.name, 30), HEAD_WIDTH)))
    };
    let header: Vec<String> =
        std::iter::once("Time a puzzle".to_owned()).chain(datasets.iter().map(head)).collect();
    let row = |overall: &Standing| {
        let each = boards.iter().flatten().filter(|here| here.variant == overall.variant);
        let cells = each.map(|here| match figure(here.time.map(phrases::time)) {
            _ if here.wrong > 0 => "\\emph{wrong}".to_owned(),
            _ if here.failed > here.timed_out => "\\emph{failed}".to_owned(),
            time if here.rank == Some(1) => format!("\\textbf{{{time}}}"),
            time => time,
        });
        std::iter::once(name(overall)).chain(cells).collect()
    };
    tabular(&format!("l{}", "r".repeat(datasets.len())), &header, board, row)
}

fn tabular(
    columns: &str,
    header: &[String],
    board: &[Standing],
    row: impl Fn(&Standing) -> Vec<String>,
) -> String {
    let mut text =
        format!("\\begin{{tabular}}{{{columns}}}\n\\toprule\n{} \\\\\n", header.join(" & "));
    for (at, standing) in board.iter().enumerate() {
        if at == 0 || standing.rank.is_none() && board[at - 1].rank.is_some() {
            text += "\\midrule\n";
        }
        let _ = writeln!(text, "{} \\\\", row(standing).join(" & "));
    }
    text + "\\bottomrule\n\\end{tabular}\n"
}

fn name(standing: &Standing) -> String {
    match &name_lines(standing)[..] {
        [line] => escaped(line),
        several => format!(
            "\\begin{{tabular}}[t]{{@{{}}l@{{}}}}{}\\end{{tabular}}",
            escaped_lines(several).replace('\n', "\\\\\\ ")
        ),
    }
}

fn name_lines(standing: &Standing) -> Vec<String> {
    lines(&shortened(standing.name, 80), NAME_WIDTH)
}

fn escaped_lines(lines: &[String]) -> String {
    lines.iter().map(|line| escaped(line.trim_end())).collect::<Vec<_>>().join("\n")
}

fn stacked(lines: &str) -> String {
    format!("\\shortstack[r]{{{}}}", lines.replace('\n', "\\\\"))
}

fn figure(text: Option<String>) -> String {
    let marks =
        [("≥", "$\\geq$"), ("≤", "$\\leq$"), ("~", "$\\sim$"), (" ", "\\,"), ("µ", "$\\mu$")];
    marks
        .into_iter()
        .fold(text.unwrap_or_default(), |text, (mark, command)| text.replace(mark, command))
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
