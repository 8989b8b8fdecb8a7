//! Puzzles as words of a line, among ids, ratings and comments.

use solver::grid::{CELLS, Puzzle};

use crate::collector::Collector;
use crate::notation::Notation;
use crate::{Metadata, StatedCount, parts};

/// As in `1E+10`, which a spreadsheet makes of a 4×4 puzzle.
const SHORTEST_SUSPECT: usize = 5;

/// The words of a line that are grids, and the first that is a damaged one.
pub struct Scan<'a> {
    line: &'a str,
    notation: &'a Notation,
    grids: Vec<Puzzle>,
    after_first_grid: &'a str,
    /// With its offset in the line.
    suspect: Option<(usize, &'a str)>,
    /// How many cells stand in words that are no grids.
    other_cells: usize,
    /// What is wrong with any parts on the line.
    pub flaw: Option<String>,
}

/// A line of dashes or stars is a ruler, even if it is as long as a puzzle.
pub fn grid_of_word(word: &[u8], notation: &Notation) -> Option<Puzzle> {
    notation.word(word).filter(|_| !word.iter().all(|byte| b"-*_".contains(byte)))
}

fn is_separator(character: char) -> bool {
    character.is_whitespace() || ",;:|\"'`=()[]{}<>#/“”".contains(character)
}

/// A puzzle with parts is one word, though it has characters that otherwise separate words.
fn next_word<'a>(rest: &mut &'a str, notation: &Notation, has_arrows: bool) -> Option<&'a str> {
    let separates = |c: char| !notation.is_cell(c) && is_separator(c);
    // Arrows end at a space. Looking further than they could reach would take quadratic time.
    let ahead = if has_arrows { rest.trim_start() } else { "" };
    let arrows = ahead
        .bytes()
        .take(100)
        .position(|byte| byte.is_ascii_whitespace())
        .or(Some(ahead.len()).filter(|&length| length < 100));
    let killer = arrows.map(|end| &ahead[..end]).filter(|word| word.contains(['<', '>', '^']));
    // Quotes and commas are arrows too, so only its length shows where a quoted killer ends.
    let quoted = ahead.trim_start_matches(|c| separates(c) && c != '>').split_at_checked(CELLS);
    let quoted = quoted.filter(|(word, after)| {
        after.chars().next().is_none_or(|c| separates(c) && !"<>".contains(c))
            && matches!(notation.word_with_parts(word), Some(Ok(_)))
            && !word.contains(['+', ':'])
    });
    let text = rest.trim_start_matches(separates);
    let up_to = |ends: &dyn Fn(char) -> bool| &text[..text.find(ends).unwrap_or(text.len())];
    let short = up_to(&separates);
    let long = (short.contains('+') || short == "3x3").then(|| {
        let long = up_to(&|c| separates(c) && !"=:/".contains(c));
        // A colon that no cell of a cage follows starts a count of solutions.
        let is_count = |&(at, _): &(usize, &str)| {
            let before = long[..at].trim_end_matches(char::is_numeric);
            short != "3x3" && !before.ends_with("cages=") && !before.ends_with('/')
        };
        &long[..long.match_indices(':').find(is_count).map_or(long.len(), |(at, _)| at)]
    });
    let word = quoted
        .map(|(word, _)| word)
        .into_iter()
        .chain(killer)
        .chain(long)
        .find(|word| notation.word_with_parts(word).is_some())
        .unwrap_or(short);
    *rest = &rest[word.as_ptr().addr() - rest.as_ptr().addr() + word.len()..];
    Some(word).filter(|word| !word.is_empty())
}

impl<'a> Scan<'a> {
    pub fn of(line: &'a str, notation: &'a Notation) -> Self {
        let (mut other_marks, mut has_suspect_after_grid) = (0, false);
        let mut scan = Self {
            line,
            notation,
            grids: Vec::new(),
            after_first_grid: "",
            suspect: None,
            other_cells: 0,
            flaw: None,
        };
        let (mut rest, has_arrows) = (line, line.contains(['<', '>', '^']));
        while let Some(word) = next_word(&mut rest, notation, has_arrows) {
            if (word.contains('+') || rest.starts_with(['"', '\'']))
                && scan.flaw.is_none()
                && notation.word_with_parts(word).is_none()
            {
                scan.flaw = parts::stray(word, rest);
            }
            let cells = || word.chars().filter(|&c| notation.is_cell(c)).count();
            if word.len() < SHORTEST_SUSPECT {
                other_marks += word.len();
                scan.other_cells += cells();
                continue;
            }
            let offset = word.as_ptr().addr() - line.as_ptr().addr();
            match grid_of_word(word.as_bytes(), notation) {
                Some(mut grid) => {
                    match notation.parts_beside(&grid, rest).filter(|_| !grid.has_parts()) {
                        Some((Ok(whole), after)) => (grid, rest) = (whole, after),
                        Some((Err(cause), after)) => (scan.flaw, rest) = (Some(cause), after),
                        None => {}
                    }
                    scan.flaw = scan.flaw.or_else(|| parts::cut_off(&grid, rest));
                    if scan.grids.is_empty() {
                        scan.after_first_grid = rest;
                    }
                    scan.grids.push(grid);
                }
                None => {
                    other_marks += cells();
                    scan.other_cells += cells();
                    if notation.is_suspect(word) {
                        scan.suspect.get_or_insert((offset, word));
                        has_suspect_after_grid |= scan.has_grids();
                    }
                }
            }
        }
        // A long number before a puzzle is its id, unless the line has enough for another puzzle.
        let is_id = |(_, word): &mut (usize, &str)| !word.contains(['.', '_', '*', '?']);
        if !has_suspect_after_grid
            && other_marks + 8 < notation.kind.cells()
            && scan.grids.iter().any(|grid| !grid.is_full())
        {
            scan.suspect.take_if(is_id);
        }
        scan
    }

    pub fn has_grids(&self) -> bool {
        !self.grids.is_empty()
    }

    pub fn is_empty(&self) -> bool {
        self.grids.is_empty() && self.suspect.is_none()
    }

    pub fn collect_into(&self, number: u64, collector: &mut Collector) {
        if let Some((offset, word)) = self.suspect {
            return collector
                .damaged(number, self.notation.cause(word, self.line[..offset].chars().count()));
        }
        if self.other_cells >= self.notation.kind.cells() && self.grids.iter().all(Puzzle::is_full)
        {
            let (cells, kind) = (self.other_cells, self.notation.kind);
            let cause = format!(
                "a full grid stands beside {cells} other cells, which are no {kind} puzzle; it seems to be \
                 the answer to a puzzle of another kind, and a dataset holds one kind"
            );
            return collector.damaged(number, cause);
        }
        match (&self.grids[..], self.stated_count(), &self.notation.column) {
            ([puzzle], count @ Some(_), _) => {
                collector.puzzle(number, puzzle.clone(), Metadata { count, ..Metadata::default() })
            }
            ([puzzle, answer], count @ Some(_), _) if answer.is_full() => {
                collector.puzzle(
                    number,
                    puzzle.clone(),
                    Metadata { count, ..Metadata::answer(answer) },
                );
            }
            (grids, _, Some(column)) if grids.iter().filter(|grid| !grid.is_full()).count() > 1 => {
                collector.column_in_doubt(
                    number,
                    format!("there is no header with a column `{column}`"),
                );
            }
            (grids, ..) => collector.grids_side_by_side(number, grids),
        }
        let before = &self.line[..self.line.len() - self.after_first_grid.len()];
        let before = Some(before).filter(|text| text.len() > self.notation.kind.width());
        let words = self.after_first_grid.split(is_separator).chain(before);
        collector.check_fields(number, words.map(|word| ("notes", word)), self.notation);
    }

    /// The count in `PUZZLE:COUNT` or `PUZZLE:COUNT:SOLUTION`.
    fn stated_count(&self) -> Option<StatedCount> {
        let rest = self.after_first_grid.trim_end().strip_prefix(':')?;
        let (count, answer) = rest.split_once(':').unwrap_or((rest, ""));
        if !answer.is_empty() && answer.len() != self.notation.kind.cells() {
            return None;
        }
        match count.strip_suffix('+') {
            Some(least) => least.parse().ok().map(StatedCount::AtLeast),
            None => count.parse().ok().map(StatedCount::Exactly),
        }
    }
}
