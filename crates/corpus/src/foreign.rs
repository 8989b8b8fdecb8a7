//! Text that is about Sudoku, but in a form that is not read. It is refused by its true name.

use std::collections::BTreeMap;

use solver::grid::MAX_SIDE_WITH_CAGES;

use crate::parts::{PLAIN_FORM, neighbours_in_map};
use crate::words::excerpt;

const LINES_LOOKED_AT: usize = 100;

/// The cause, if a file that starts with `head`, and has no puzzle, is of a known form.
pub fn file(head: &str) -> Option<&'static str> {
    let is_comment = |line: &&str| line.is_empty() || *line == "c" || line.starts_with("c ");
    let lines: Vec<&str> =
        head.lines().map(str::trim).filter(|line| !is_comment(line)).take(8).collect();
    let is_clause = |line: &&str| {
        let literal =
            line.strip_suffix(" 0").and_then(|literal| literal.trim().parse::<i16>().ok());
        literal.is_some_and(|literal| literal != 0)
    };
    match lines.first()? {
        first if first.starts_with("version https://git-lfs.github.com/") => {
            Some("this is a Git LFS pointer: fetch the file itself, with `git lfs pull`")
        }
        first
            if first.starts_with("p cnf ") || (lines.len() > 3 && lines.iter().all(is_clause)) =>
        {
            Some("DIMACS is not read; give the puzzles that the clauses were made from")
        }
        _ => None,
    }
}

/// The cause, if a file starts with regions or cages on lines of their own, which could pass for
/// titles or for puzzles. Text with quotes has fields, and those are checked by their names.
pub fn parts_in_lines(head: &[u8]) -> Option<String> {
    let head = String::from_utf8_lossy(&head[..head.len().min(8 << 10)]);
    let lines = head.lines().zip(1..).filter(|(line, _)| line.contains(char::is_alphanumeric));
    let (lines, numbers): (Vec<&str>, Vec<u64>) =
        lines.take_while(|(line, _)| !line.contains('"')).unzip();
    let starts_map = |side: usize| {
        let row = |line: &&str| {
            let words = Vec::from_iter(
                line.split(|c: char| c.is_whitespace() || ",|".contains(c))
                    .filter(|word| !word.is_empty()),
            );
            let symbols = if words.len() == side { words.join(" ") } else { words.concat() };
            let is_row = words.len() == side || symbols.len() == side;
            (is_row
                && words.concat().chars().all(|c| c.is_ascii_alphanumeric())
                && symbols.len() < 3 * side)
                .then_some(symbols)
        };
        let is_map = |rows: &[Option<String>]| {
            let rows = rows.iter().map(Option::as_deref).collect::<Option<Vec<_>>>();
            rows.and_then(|rows| neighbours_in_map(&rows.join("\n"), side)) >= Some(side * side / 3)
        };
        Vec::from_iter(lines.iter().take(LINES_LOOKED_AT).map(row)).windows(side).position(is_map)
    };
    let what = match (6..=12).find_map(starts_map) {
        Some(at) => format!("line {} starts a map of regions or cages", numbers[at]),
        None => lists_cages(&lines).then(|| "this killer has a line for each cage".to_owned())?,
    };
    Some(format!(
        "{what}, a form that is not read; write each puzzle on one line, as in {PLAIN_FORM}"
    ))
}

/// Whether the first or the last numbers of some lines add up as all the digits of a grid do, and
/// the other numbers name each of its cells once, so that they are all equally common.
fn lists_cages(lines: &[&str]) -> bool {
    let numbers = |line: &&str| -> Vec<usize> {
        let words = line.split(|c: char| !c.is_ascii_digit());
        words.filter_map(|word| word.parse::<u16>().ok()).map(usize::from).collect()
    };
    let lines = Vec::from_iter(lines.iter().map(numbers).filter(|line| line.len() > 1));
    let adds_up = |skipped: usize, split: fn(&[usize]) -> (&usize, &[usize])| {
        let (mut total, mut counts) = (0, BTreeMap::<usize, usize>::new());
        lines.iter().skip(skipped).any(|line| {
            let (sum, cells) = split(line);
            total += sum;
            cells.iter().for_each(|&cell| *counts.entry(cell).or_default() += 1);
            let is_whole = |side: usize| {
                let shapes = [(side * side, 1), (side, side), (side, 2 * side)];
                total == side * side * (side + 1) / 2
                    && shapes.iter().any(|&(all, each)| {
                        counts.len() == all && counts.values().all(|&count| count == each)
                    })
            };
            (4..=MAX_SIDE_WITH_CAGES).any(is_whole)
        })
    };
    // Givens in rows may come first.
    (0..20).any(|at| {
        adds_up(at, |line| (&line[0], &line[1..]))
            || adds_up(at, |line| (&line[line.len() - 1], &line[..line.len() - 1]))
    })
}

/// The cause, if this is `:TECHNIQUE:DIGITS:PUZZLE:DELETED:...`, and it has more than givens.
pub fn hodoku_line(line: &str) -> Option<String> {
    let mut fields = line.strip_prefix(':')?.split(':').skip(2);
    let (puzzle, deleted) = (fields.next()?, fields.next()?.trim());
    let is_candidate =
        |word: &str| word.len() == 3 && word.bytes().all(|byte| byte.is_ascii_digit());
    let extra = match deleted.split(' ').any(is_candidate) {
        true => format!("deleted candidates ({})", excerpt(deleted)),
        false => puzzle.contains('+').then(|| "placed digits (+)".to_owned())?,
    };
    (puzzle.len() >= 81)
        .then(|| format!("a HoDoKu line with {extra} is not read; export it as a candidate grid"))
}

/// The cause, if this is a line that gives constraints in a form that is not read: `.Thermo~R1C1~R1C2`.
pub fn constraint_line(line: &str) -> Option<String> {
    let mut constraints =
        line.strip_prefix('.')?.split('.').filter_map(|piece| Some(piece.split_once('~')?.0));
    let name =
        constraints.find(|name| name.len() > 3 && name.chars().all(|c| c.is_ascii_alphabetic()))?;
    Some(format!(
        "the form of this line, with `{}`, is not read; cages, regions and extra units are read in a form such as {PLAIN_FORM}",
        excerpt(name)
    ))
}
