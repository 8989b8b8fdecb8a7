//! Text that is about Sudoku, but in a form that is not read. It is refused by its true name.

use crate::words::excerpt;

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
        "a constraint string with `{}` is not read; dokubench stops at units and sums, as in GIVENS+cages=12:0-1-9/7:2-3",
        excerpt(name)
    ))
}
