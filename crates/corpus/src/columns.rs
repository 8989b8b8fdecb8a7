//! Which column of a table, or key of an object, holds the puzzle.

use crate::words::{excerpt, listed};

/// What a column holds in the row at hand.
#[derive(Clone, Copy, PartialEq)]
pub enum Holds {
    /// A grid with blanks, or a damaged one.
    Puzzle,
    FullGrid,
    Other,
}

const PUZZLE_NAMES: &[&str] = &["puzzle", "quiz", "quizzes", "question", "problem", "mission"];
const VAGUE_NAMES: &[&str] = &["sudoku", "given", "board", "grid", "input", "clue", "initial"];
const ANSWER_NAMES: &[&str] = &["solution", "answer", "solved"];

fn plain(name: &str) -> String {
    name.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

pub fn names_answer(name: &str) -> bool {
    let name = plain(name);
    let has_any = |words: &[&str]| words.iter().any(|word| name.contains(word));
    has_any(ANSWER_NAMES) && !has_any(&["unsolved", "notsolved"])
}

pub fn names_count(name: &str) -> bool {
    let names = ["solutions", "solutioncount", "numsolutions", "nsolutions"];
    names.contains(&plain(name).as_str())
}

/// How surely a name means the puzzle: 0 not at all, up to `CERTAIN`.
pub fn puzzle_rank(name: &str) -> u8 {
    let name = plain(name);
    let is = |word: &&str| name == *word || name.strip_suffix('s') == Some(word);
    if names_answer(&name) {
        0
    } else if PUZZLE_NAMES.iter().any(is) {
        CERTAIN
    } else {
        u8::from(PUZZLE_NAMES.iter().chain(VAGUE_NAMES).any(|word| name.contains(word)))
    }
}

pub const CERTAIN: u8 = 2;

/// Whether a name surely means the puzzle.
pub fn names_puzzle(name: &str) -> bool {
    puzzle_rank(name) == CERTAIN
}

pub fn is_named(name: &str, wanted: &str) -> bool {
    let (name, wanted) = (name.trim(), wanted.trim());
    name.eq_ignore_ascii_case(wanted)
        || (!name.is_ascii() && name.to_lowercase() == wanted.to_lowercase())
}

/// Whether the field at `path` is the one that `name` names, or lies within that.
pub fn covers(name: &str, path: &str) -> bool {
    is_named(path, name) || path.match_indices('.').any(|(end, _)| is_named(&path[..end], name))
}

pub const NO_PUZZLE: &str = "no column or key here holds just a puzzle; name it with --column, which also finds a puzzle inside a prompt";

/// The puzzle's column, if there is one. `wanted` is the user's `--column`. Among answers that are
/// being scored, a full grid is the puzzle only if its name says so.
pub fn choose(
    columns: &[(&str, Holds)],
    wanted: Option<&str>,
    is_scoring: bool,
) -> Result<Option<usize>, String> {
    let names =
        |among: &[usize]| listed(among.iter().map(|&i| format!("`{}`", excerpt(columns[i].0))));
    let those = |keep: &dyn Fn(&str, Holds) -> bool| -> Vec<usize> {
        (0..columns.len()).filter(|&i| keep(columns[i].0, columns[i].1)).collect()
    };
    let grids = those(&|_, holds| holds != Holds::Other);
    if let Some(wanted) = wanted {
        return match those(&|name, _| is_named(name, wanted)).first() {
            None if !grids.is_empty() => {
                Err(format!("there is no column `{wanted}`; grids are in {}", names(&grids)))
            }
            found => Ok(found.copied()),
        };
    }
    let is_answer = |name: &str, holds| {
        names_answer(name) || (is_scoring && holds == Holds::FullGrid && !names_puzzle(name))
    };
    let mut rivals = those(&|name, holds| holds != Holds::Other && !is_answer(name, holds));
    if rivals.is_empty() && !grids.is_empty() {
        // Only an answer is whole: the puzzle beside it is damaged, and must not be passed over.
        let named = those(&|name, holds| puzzle_rank(name) > 0 && holds == Holds::Other);
        return Ok(named.into_iter().rev().max_by_key(|&i| puzzle_rank(columns[i].0)));
    }
    let merit = |&i: &usize| {
        let (name, holds) = columns[i];
        (names_puzzle(name), holds == Holds::Puzzle, puzzle_rank(name))
    };
    let best = rivals.iter().map(merit).max();
    rivals.retain(|i| Some(merit(i)) == best);
    match rivals[..] {
        [] | [_] => Ok(rivals.pop()),
        _ => Err(format!("{} could each be the puzzle; name one with --column", names(&rivals))),
    }
}

/// The column that states the answer to the puzzle in column `puzzle`.
pub fn answer_beside(columns: &[(&str, Holds)], puzzle: usize) -> Option<usize> {
    let others = || (0..columns.len()).filter(|&i| i != puzzle);
    let is_named_answer = |&i: &usize| names_answer(columns[i].0);
    let is_full = |&i: &usize| columns[i].1 == Holds::FullGrid;
    // With a second puzzle in the row, there is no telling whose answer it is.
    if others().any(|i| columns[i].1 == Holds::Puzzle && !is_named_answer(&i)) {
        return None;
    }
    let named =
        others().filter(is_named_answer).rev().max_by_key(|&i| columns[i].1 != Holds::Other);
    named.or_else(|| others().find(is_full))
}
