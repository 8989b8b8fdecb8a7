//! The grids in free text: a model's reply, or the prompt that it was given.
//!
//! Rows of cells that follow one another form a block. A block is a grid if it has a grid's cells,
//! once any labels are taken off. No choice here depends on whether the grid is right.

use solver::grid::Puzzle;

use super::cells::{Piece, counts_up, pieces};
use super::labelled::{LabelledRows, is_check_of, names_other_unit};
use crate::notation::{Notation, number_of};

/// So many stray rows may touch a grid at each end, and so many marks may label a row.
const MAX_STRAYS: usize = 2;
const LONGEST_LABEL: usize = 3;

pub struct Prose<'a> {
    notation: &'a Notation,
    /// In order. `None` is a grid that is cut short, or has cells too many or out of range.
    pub grids: Vec<Option<Puzzle>>,
    /// Whether the text has more than cells and their decoration.
    pub has_words: bool,
    block: Vec<Row>,
    /// How many marks the block has.
    length: usize,
    labelled: LabelledRows,
}

struct Row {
    marks: Vec<u8>,
    is_beside_words: bool,
    /// A blank line or a remark follows, so a grid may end here.
    has_gap: bool,
}

impl<'a> Prose<'a> {
    pub fn of(text: &str, notation: &'a Notation) -> Self {
        let mut prose = Self {
            notation,
            grids: Vec::new(),
            has_words: false,
            block: Vec::new(),
            length: 0,
            labelled: LabelledRows::default(),
        };
        text.trim_end().lines().for_each(|line| prose.line(line));
        // Where the text itself breaks off, more than a row and its label is the start of a grid.
        let breaks_off = text.trim_end().ends_with(|c: char| c.is_ascii_digit());
        prose.close(if breaks_off { notation.side() + 2 } else { 2 * notation.side() });
        if breaks_off && prose.labelled.has_begun_a_grid() {
            prose.grids.push(None);
        }
        prose
    }

    fn line(&mut self, line: &str) {
        let (pieces, side) = (pieces(line, self.notation), self.notation.side());
        let is_beside_words =
            pieces.iter().any(|piece| matches!(piece, Piece::Word | Piece::Markup));
        self.has_words |= is_beside_words;
        // After a row, the words and numbers of its line are a remark on it.
        let (mut has_row, mut is_remark, mut has_label) = (false, false, false);
        let may_have_labels = is_beside_words && !names_other_unit(line);
        if !line.trim().is_empty() {
            self.labelled.begin_line();
        }
        for piece in pieces {
            has_label |= may_have_labels && matches!(piece, Piece::Word);
            match piece {
                Piece::Markup => {}
                Piece::Word if has_row => is_remark = true,
                Piece::Word => self.close(2 * side),
                Piece::Cells(marks) if is_remark && marks.len() < side => {}
                Piece::Cells(marks) if marks.len() != side && !has_symbols(&marks) => {}
                Piece::Cells(marks) => {
                    if std::mem::take(&mut is_remark) {
                        self.close(2 * side);
                    }
                    has_row |= marks.len() >= side;
                    if marks.len() == side
                        && std::mem::take(&mut has_label)
                        && let Some(whole) = self.labelled.add(&marks)
                    {
                        self.add_labelled(&whole);
                        continue;
                    }
                    self.length += marks.len();
                    self.block.push(Row { marks, is_beside_words, has_gap: false });
                }
                Piece::Grid(marks) if has_symbols(&marks) => {
                    self.close(2 * side);
                    self.add(&marks);
                    self.labelled = LabelledRows::default();
                }
                Piece::Grid(_) => {}
            }
        }
        if is_remark || line.trim().is_empty() {
            self.gap();
        }
    }

    fn gap(&mut self) {
        let cells = self.notation.kind.cells();
        let is_new =
            self.block.last_mut().is_some_and(|row| !std::mem::replace(&mut row.has_gap, true));
        if is_new
            && (cells..3 * cells).contains(&self.length)
            && !(self.length == cells && has_header(&Vec::from_iter(&self.block)))
            && self.marks_of(&self.block).is_some()
        {
            self.close(0);
        }
    }

    /// Ends the block. If it is no grid, it takes `least` digits to be a failed one.
    fn close(&mut self, least: usize) {
        let (block, cells) = (std::mem::take(&mut self.block), self.notation.kind.cells());
        let after_gaps = (1..block.len()).rev().take(2 * cells).filter(|&at| block[at - 1].has_gap);
        let is_short = |&start: &usize| {
            start == 0
                || block[start..].iter().map(|row| row.marks.len()).sum::<usize>() < 3 * cells
        };
        let may_fit = std::mem::take(&mut self.length) >= cells;
        let mut starts = [0].into_iter().chain(after_gaps).take_while(|at| may_fit && is_short(at));
        let marks = || block.iter().flat_map(|row| &row.marks);
        let digits =
            || marks().filter_map(|&mark| self.notation.value(mark)).filter(|&digit| digit > 0);
        // A list such as that of the rows' sums has few different digits.
        let different = digits().fold(0u32, |all, digit| all | 1 << digit).count_ones() as usize;
        let is_attempt = digits().count() >= least && 2 * different > self.notation.side();
        match starts.find_map(|start| self.marks_of(&block[start..])) {
            Some(marks) => marks.chunks(cells).for_each(|marks| self.add(marks)),
            None if is_attempt && self.are_cells(marks()) => self.grids.push(None),
            None => {}
        }
    }

    fn add(&mut self, marks: &[u8]) {
        if self.are_cells(marks.iter()) {
            self.grids.push(self.notation.grid(marks).ok());
        }
    }

    fn add_labelled(&mut self, marks: &[u8]) {
        let earlier = self.grids.last().and_then(Option::as_ref);
        let both = earlier.zip(self.notation.grid(marks).ok());
        if !both.is_some_and(|(earlier, grid)| is_check_of(earlier, &grid)) {
            self.add(marks);
        }
    }

    /// Marks that are largely out of range are some other number, such as a time stamp.
    fn are_cells<'m>(&self, marks: impl Iterator<Item = &'m u8> + Clone) -> bool {
        marks.clone().filter(|&&mark| self.notation.value(mark).is_none()).count() * 4
            <= marks.count()
    }

    /// The marks of one or more whole grids, for which the likeliest strays are left out.
    fn marks_of(&self, rows: &[Row]) -> Option<Vec<u8>> {
        let side = self.notation.side();
        // A row with no digit is a ruler, unless the other rows have its mark for a blank.
        let full_rows = rows.iter().filter(|row| has_symbols(&row.marks));
        let mut is_used = [false; 256];
        full_rows.flat_map(|row| &row.marks).for_each(|&mark| is_used[usize::from(mark)] = true);
        let rows = Vec::from_iter(rows.iter().filter(|row| is_used[usize::from(row.marks[0])]));
        let cost = |at: usize| {
            let length = rows[at].marks.len();
            let is_like =
                |other| rows.get(other).is_some_and(|row: &&Row| row.marks.len() == length);
            let is_odd = length != side && !is_like(at + 1) && !is_like(at.wrapping_sub(1));
            let is_header = if at == 0 { has_header(&rows) } else { counts_up(&rows[at].marks) };
            if is_odd || is_header { Some(1) } else { rows[at].is_beside_words.then_some(3) }
        };
        let without = |(before, after): (usize, usize)| {
            let end = rows.len().checked_sub(after).filter(|&end| end > before)?;
            let cost: usize = (0..before).chain(end..rows.len()).map(cost).sum::<Option<_>>()?;
            let marks =
                |rows: &[&Row]| Vec::from_iter(rows.iter().flat_map(|row| row.marks.clone()));
            // More than this after a grid is the start of another.
            (marks(&rows[end..]).len() < 2 * side).then_some(())?;
            let has_labels = rows[(before + end) / 2].marks.len() == side + 1;
            let marks = marks(&rows[before..end]);
            let is_bare = marks.len().is_multiple_of(side * side) && !has_labels;
            Some((cost, if is_bare { marks } else { without_labels(&marks, side)? }))
        };
        let ways = (0..=MAX_STRAYS).flat_map(|after| (0..=MAX_STRAYS).map(move |at| (at, after)));
        ways.filter_map(without).min_by_key(|&(cost, _)| cost).map(|(_, marks)| marks)
    }

    /// The one puzzle of a prompt. Full grids do not count, nor does an example that is then solved.
    pub fn puzzle(&self) -> Option<Result<Puzzle, String>> {
        let is_solved = |at: usize, puzzle: &Puzzle| {
            let next = self.grids.get(at + 1).and_then(Option::as_ref);
            next.is_some_and(|grid| puzzle.is_solved_by(grid.values()))
        };
        let grids =
            self.grids.iter().enumerate().filter_map(|(at, grid)| Some((at, grid.as_ref()?)));
        let mut puzzles =
            grids.filter(|&(at, grid)| grid.clues() > 0 && !grid.is_full() && !is_solved(at, grid));
        let (_, first) = puzzles.next()?;
        Some(match puzzles.all(|(_, other)| other == first) {
            true => Ok(first.clone()),
            false => Err("this text holds several puzzles, where one belongs".to_owned()),
        })
    }
}

fn has_symbols(marks: &[u8]) -> bool {
    marks.iter().any(|&mark| mark.is_ascii_alphabetic() || number_of(mark).is_some())
}

/// Whether the first row numbers the columns. A grid's own row would not clash with those below.
fn has_header(rows: &[&Row]) -> bool {
    let clashes = |row: &&Row| row.marks.iter().zip(&rows[0].marks).any(|(own, top)| own == top);
    counts_up(&rows[0].marks) && rows[1..].iter().any(clashes)
}

/// The cells of a grid whose rows each start with their number, or with a bullet.
fn without_labels(marks: &[u8], side: usize) -> Option<Vec<u8>> {
    let width = (1..=LONGEST_LABEL).find(|width| marks.len() == side * (side + width))?;
    let rows = || marks.chunks(side + width);
    let is_label = |at: usize| {
        let column = Vec::from_iter(rows().map(|row| row[at]));
        counts_up(&column) || !has_symbols(&column)
    };
    (0..width).all(is_label).then(|| rows().flat_map(|row| row[width..].to_vec()).collect())
}
