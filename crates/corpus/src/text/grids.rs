//! Gathering rows into grids.
//!
//! A row of dashes or of empty fields may be an empty row of a grid, or may lie between grids. The
//! style of the rows around it usually tells. Where it does not, the rows are kept until the whole
//! block shows one regular layout.

use super::labels::{self, Labels, Rows};
use super::row::{Row, Shape, Style, candidate_marks};
use crate::collector::Collector;
use crate::diagnose::{in_words, spelled};
use crate::notation::Notation;

/// Enough rows to show a layout, with no more kept than that.
const MAX_ROWS_IN_DOUBT: usize = 2000;
const WIDEST_GAP: usize = 3;

pub struct GridRows {
    notation: Notation,
    rows: Rows,
    /// Of the last row that had both a given and a blank.
    style: Option<Style>,
    /// Bit n is set if a blank line followed row n of this grid.
    gaps: u32,
    /// A line that was skipped, with what is wrong with it if it was meant as this grid's first row.
    skipped_above: Option<(u64, String)>,
    /// An `.sdk` file's `[State]` is a game in progress, not another puzzle.
    skip_next: bool,
    /// A grid ended right before these rows, so any gap at their start is one between grids.
    follows_grid: bool,
    labels: Labels,
}

fn is_doubtful((_, row): &(u64, Option<Row>)) -> bool {
    row.as_ref().is_some_and(|row| row.doubtful)
}

impl GridRows {
    pub fn new(notation: Notation) -> Self {
        let (rows, style, gaps, skipped_above, skip_next, follows_grid, labels) =
            Default::default();
        Self { notation, rows, style, gaps, skipped_above, skip_next, follows_grid, labels }
    }

    pub fn is_idle(&self) -> bool {
        self.rows.is_empty()
    }

    pub fn is_between_grids(&self) -> bool {
        self.rows.iter().all(is_doubtful)
    }

    fn in_doubt(&self) -> bool {
        self.rows.first().is_some_and(is_doubtful)
    }

    pub fn after_title(&mut self, title: &str) {
        self.skip_next = title.eq_ignore_ascii_case("[state]");
    }

    pub fn after_doubtful_title(&mut self, line: u64, cause: String) {
        self.skipped_above = Some((line, cause));
    }

    /// The shape of a line, less any labels.
    pub fn shape_of(&mut self, line: &str) -> Shape {
        self.labels.strip(line, &mut self.rows, &self.notation)
    }

    pub fn row(&mut self, line: u64, row: Row, collector: &mut Collector) {
        let starts_grid = self.is_between_grids();
        if !row.doubtful {
            // The right label is strong evidence against the next size, which takes it for a cell.
            collector.marks_in_rows +=
                row.marks.len() * if self.labels.are_on_rows() { 3 } else { 1 };
            self.style = row.style.blank.map(|_| row.style).or(self.style);
            if starts_grid {
                let style = self.style;
                self.rows.retain(|(_, above)| {
                    above.as_ref().is_some_and(|row| Some(row.style) == style)
                });
            }
        } else if !starts_grid && self.style != Some(row.style) {
            return;
        }
        self.push(line, Some(row), collector);
    }

    /// It keeps its place, so that `--skip-bad` loses only its own grid.
    pub fn bad_row(&mut self, line: u64, cause: String, collector: &mut Collector) {
        if self.in_doubt() || self.rows.iter().all(|(_, row)| row.is_some()) {
            collector.damaged(line, cause);
        }
        self.push(line, None, collector);
    }

    fn push(&mut self, line: u64, row: Option<Row>, collector: &mut Collector) {
        self.rows.push((line, row));
        if self.in_doubt() {
            if self.rows.len() == MAX_ROWS_IN_DOUBT {
                self.resolve(false, collector);
            }
        } else if self.rows.len() == self.notation.side()
            && !self.labels.remove_from(&mut self.rows, &self.notation)
        {
            self.labels.end_grid();
            self.emit(0, collector);
            self.follows_grid = true;
            self.rows.clear();
            self.gaps = 0;
        }
    }

    /// Blank lines may follow every band or every row. Anywhere else, one ends the grid.
    pub fn blank_line(&mut self, collector: &mut Collector) {
        let rows = self.rows.len();
        self.follows_grid &= rows > 0;
        if rows == 0 || self.in_doubt() {
            return;
        }
        let gap_after = |row: usize| self.gaps >> row & 1 == 1;
        let is_due =
            |step: usize| rows == step || rows > step && gap_after(step) && gap_after(rows - step);
        if is_due(1) || is_due(self.notation.kind.boxes().rows()) {
            self.gaps |= 1 << rows;
        } else {
            self.interrupt(collector);
        }
    }

    /// Something that is no part of a grid has come.
    pub fn interrupt(&mut self, collector: &mut Collector) {
        if self.in_doubt() {
            self.resolve(true, collector);
        }
        if let (Some(&(first, _)), Some(&(last, _))) = (self.rows.first(), self.rows.last())
            && self.rows.iter().all(|(_, row)| row.is_some())
        {
            let side = self.notation.side();
            match (self.skipped_above.take(), self.rows.len()) {
                (Some((line, cause)), rows) if line + 1 == first && rows + 1 == side => {
                    collector.damaged(line, cause)
                }
                (_, rows) => collector.damaged(
                    first,
                    format!(
                        "a grid ends after {} where {} are needed (lines {first} to {last})",
                        spelled(rows, "row"),
                        in_words(side)
                    ),
                ),
            }
        }
        self.rows.clear();
        (self.gaps, self.follows_grid) = (0, false);
        self.labels.end_grid();
    }

    /// Finds the one way to cut the rows into grids with equal gaps of doubtful rows between them.
    fn resolve(&mut self, at_end: bool, collector: &mut Collector) {
        let side = self.notation.side();
        let needed = self.rows.iter().rposition(|row| !is_doubtful(row)).map_or(0, |last| last + 1);
        let leading = self.rows.iter().take_while(|row| is_doubtful(row)).count();
        let mut layouts: Vec<Vec<usize>> = Vec::new();
        for (lead, gap) in
            (0..=leading.min(needed)).flat_map(|lead| (0..=WIDEST_GAP).map(move |gap| (lead, gap)))
        {
            let starts: Vec<usize> = (lead..needed).step_by(side + gap).collect();
            let gaps_fit = (lead..needed)
                .all(|at| (at - lead) % (side + gap) < side || is_doubtful(&self.rows[at]));
            let ends_fit =
                !at_end || starts.last().is_none_or(|last| last + side <= self.rows.len());
            let lead_fits = leading < lead + side && (lead == gap || !self.follows_grid);
            if gaps_fit && ends_fit && lead_fits && !layouts.contains(&starts) {
                layouts.push(starts);
            }
        }
        // Many grids that each have an empty row after them are no coincidence.
        let is_gapped = |starts: &Vec<usize>| starts.len() >= 4 && starts[1] - starts[0] > side;
        if layouts.iter().any(is_gapped) {
            layouts.retain(is_gapped);
        } else if !at_end {
            // Until now the grids have been whole, so one starts at the first row.
            layouts.truncate(1);
        }
        let mut used = self.rows.len();
        match &layouts[..] {
            _ if needed == 0 => {}
            [starts] => {
                let whole =
                    starts.iter().take_while(|&&start| start + side <= self.rows.len()).count();
                starts[..whole].iter().for_each(|&start| self.emit(start, collector));
                used = starts.get(whole).copied().unwrap_or(used);
            }
            _ => collector.damaged(
                self.rows[0].0,
                "the rows from here on do not fall into grids in just one way, since an \
                 empty row could be in a grid or between two; write its blanks as 0",
            ),
        }
        self.rows.drain(..used);
        self.follows_grid = false;
    }

    fn emit(&mut self, start: usize, collector: &mut Collector) {
        let rows = self.rows[start..][..self.notation.side()].iter().map(|(_, row)| row.as_ref());
        let (Some(rows), false) =
            (rows.collect::<Option<Vec<&Row>>>(), std::mem::take(&mut self.skip_next))
        else {
            return;
        };
        let (line, longest) = (self.rows[start].0, rows.iter().map(|row| row.marks.len()).max());
        let mut marks = Vec::new();
        for row in rows {
            if Some(row.marks.len()) == longest {
                marks.extend(&row.marks);
            } else if row.style.blank.is_some() {
                return collector.damaged(
                    line,
                    "this candidate grid has a blank, where a cell must list its digits",
                );
            } else {
                // In a candidate grid, a row of givens lists one digit in each cell.
                marks.extend(row.marks.chunks(1).flat_map(candidate_marks));
            }
        }
        match self.notation.grid_or_cause(&marks) {
            Ok(grid) => match labels::taken_for_cells(&grid) {
                Some(cause) => collector.damaged(line, cause),
                None => collector.lone_grid(line, grid),
            },
            Err(cause) => collector.damaged(line, cause),
        }
    }
}
