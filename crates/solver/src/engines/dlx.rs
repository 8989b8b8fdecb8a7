//! Knuth's dancing links. It walks the same tree as the model's `exact`.
//!
//! The columns are the cells, then each (unit, digit). A row is a (cell, digit), and has four
//! links side by side, so that only the vertical links need storing.

use crate::fixed::FixedArray;
use crate::grid::{Layout, Puzzle, members};
use crate::tracker::{Halt, Tracker};
use crate::{Answer, Limits, Solver};

/// An empty 25×25 grid just fits.
const LINK_SLOTS: usize = 1 << 16;
const COLUMN_SLOTS: usize = 4096;

#[derive(Clone, Copy, Default)]
struct Link {
    up: u16,
    down: u16,
    column: u16,
}

#[derive(Clone, Copy, Default)]
struct Column {
    left: u16,
    right: u16,
    size: u16,
}

#[derive(Default)]
pub struct Dlx {
    links: FixedArray<Link, LINK_SLOTS>,
    columns: FixedArray<Column, COLUMN_SLOTS>,
    /// The head of the list of columns. The column heads come before it, and the rows after it.
    root: u16,
    /// Each row's cell and digit.
    rows: Vec<(u16, u8)>,
    grid: Vec<u8>,
    solution: Vec<u8>,
}

impl Solver for Dlx {
    fn solve(&mut self, puzzle: &Puzzle, limits: &Limits) -> Answer {
        let mut tracker = Tracker::new(limits);
        // The tracker knows why a search halted.
        let _ = if self.build(puzzle) { self.visit(&mut tracker) } else { tracker.visit() };
        tracker.answer_with(&self.solution)
    }
}

fn columns_of(layout: &Layout, cell: usize, digit: usize) -> [u16; 4] {
    let [row, column, square] = layout.units_of(cell);
    let of_unit = |unit: usize| (layout.cells() + unit * layout.side + digit) as u16;
    [cell as u16, of_unit(row), of_unit(column), of_unit(square)]
}

impl Dlx {
    /// Builds the matrix that the givens leave. False if two of them clash.
    fn build(&mut self, puzzle: &Puzzle) -> bool {
        let layout = puzzle.layout();
        let Some(givens) = layout.givens_by_unit(|cell| puzzle.candidates(cell)) else {
            return false;
        };
        let mut covered = [false; COLUMN_SLOTS];
        self.grid.resize(layout.cells(), 0);
        for cell in (0..layout.cells()).filter(|&cell| puzzle.candidates(cell).is_power_of_two()) {
            let digit = puzzle.candidates(cell).trailing_zeros() as usize;
            self.grid[cell] = digit as u8 + 1;
            for column in columns_of(layout, cell, digit) {
                covered[usize::from(column)] = true;
            }
        }
        self.root = 4 * layout.cells() as u16;
        let mut last = self.root;
        for head in (0..=self.root).filter(|&head| !covered[usize::from(head)]) {
            *self.link(head) = Link { up: head, down: head, column: head };
            self.column(last).right = head;
            (self.column(head).left, self.column(head).size) = (last, 0);
            last = head;
        }
        self.rows.clear();
        for cell in (0..layout.cells()).filter(|&cell| !covered[cell]) {
            for digit in members(puzzle.candidates(cell) & !layout.seen_from(cell, &givens)) {
                self.rows.push((cell as u16, digit as u8 + 1));
                self.append_row(columns_of(layout, cell, digit));
            }
        }
        true
    }

    fn append_row(&mut self, columns: [u16; 4]) {
        for (link, column) in (self.root + 4 * self.rows.len() as u16..).zip(columns) {
            let up = std::mem::replace(&mut self.link(column).up, link);
            self.link(up).down = link;
            *self.link(link) = Link { up, down: column, column };
            self.column(column).size += 1;
        }
    }

    fn visit(&mut self, tracker: &mut Tracker) -> Result<(), Halt> {
        tracker.visit()?;
        let Some(column) = self.smallest_column() else {
            return tracker.record_digits(&mut self.solution, self.grid.iter().copied());
        };
        self.cover(column);
        let mut row = self.link(column).down;
        while row != column {
            let (cell, digit) = self.rows[usize::from(row - self.root) / 4 - 1];
            self.grid[usize::from(cell)] = digit;
            let others =
                [self.link(row ^ 1).column, self.link(row ^ 2).column, self.link(row ^ 3).column];
            row = self.link(row).down;
            tracker.guesses += u64::from(row != column);
            others.into_iter().for_each(|other| self.cover(other));
            self.visit(tracker)?;
            others.into_iter().rev().for_each(|other| self.uncover(other));
        }
        self.uncover(column);
        Ok(())
    }

    fn smallest_column(&mut self) -> Option<u16> {
        let (mut best, mut least) = (None, u16::MAX);
        let mut head = self.column(self.root).right;
        while head != self.root && least > 0 {
            let Column { right, size, .. } = *self.column(head);
            if size < least {
                (best, least) = (Some(head), size);
            }
            head = right;
        }
        best
    }

    fn cover(&mut self, head: u16) {
        let Column { left, right, .. } = *self.column(head);
        self.column(left).right = right;
        self.column(right).left = left;
        let mut row = self.link(head).down;
        while row != head {
            for offset in [1, 2, 3] {
                let Link { up, down, column } = *self.link(row ^ offset);
                self.link(up).down = down;
                self.link(down).up = up;
                self.column(column).size -= 1;
            }
            row = self.link(row).down;
        }
    }

    fn uncover(&mut self, head: u16) {
        let mut row = self.link(head).up;
        while row != head {
            for offset in [3, 2, 1] {
                let Link { up, down, column } = *self.link(row ^ offset);
                self.link(up).down = row ^ offset;
                self.link(down).up = row ^ offset;
                self.column(column).size += 1;
            }
            row = self.link(row).up;
        }
        let Column { left, right, .. } = *self.column(head);
        self.column(left).right = head;
        self.column(right).left = head;
    }

    fn link(&mut self, index: u16) -> &mut Link {
        &mut self.links[index.into()]
    }

    fn column(&mut self, head: u16) -> &mut Column {
        &mut self.columns[head.into()]
    }
}
