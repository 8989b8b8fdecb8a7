//! Knuth's dancing links. It walks the same tree as the model's `exact`.
//!
//! The columns are the cells, then each (unit, digit). A row is a (cell, digit), and has four
//! links side by side, so that only the vertical links need storing. With extra units, rows differ in length,
//! and are rings.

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
    /// By link, the next of its row, and the number of that row. They are kept only with extra units.
    rings: Vec<(u16, u16)>,
    /// With extra units, the columns that the chosen rows have covered, in order.
    covered: Vec<u16>,
    grid: Vec<u8>,
    solution: Vec<u8>,
}

impl Solver for Dlx {
    fn solve(&mut self, puzzle: &Puzzle, limits: &Limits) -> Answer {
        let (mut tracker, layout) = (Tracker::new(limits), puzzle.layout());
        // The tracker knows why a search halted.
        let _ = match self.build(puzzle, &layout) {
            _ if !layout.cages.is_empty() => return Answer::UNSUPPORTED,
            Err(Obstacle::TooManyLinks) => return Answer::UNSUPPORTED,
            Err(Obstacle::GivensClash) => tracker.visit(),
            Ok(()) if layout.has_more => self.visit::<true>(&mut tracker),
            Ok(()) => self.visit::<false>(&mut tracker),
        };
        tracker.answer_with(&self.solution)
    }
}

enum Obstacle {
    GivensClash,
    /// Only a nearly empty grid of the largest sides has so many.
    TooManyLinks,
}

#[inline(always)]
fn columns_of(layout: &Layout, cell: usize, digit: usize) -> [u16; 4] {
    let [row, column, square] = layout.units_of(cell);
    let of_unit = |unit: usize| (layout.cells() + unit * layout.side + digit) as u16;
    [cell as u16, of_unit(row), of_unit(column), of_unit(square)]
}

fn more_columns_of(layout: &Layout, cell: usize, digit: usize) -> impl Iterator<Item = u16> {
    layout
        .more_homes(cell)
        .iter()
        .map(move |home| (layout.cells() + usize::from(home.unit) * layout.side + digit) as u16)
}

impl Dlx {
    /// Builds the matrix that the givens leave.
    fn build(&mut self, puzzle: &Puzzle, layout: &Layout) -> Result<(), Obstacle> {
        let givens =
            layout.givens_by_unit(|cell| puzzle.candidates(cell)).ok_or(Obstacle::GivensClash)?;
        let mut covered = [false; COLUMN_SLOTS];
        self.grid.resize(layout.cells(), 0);
        for cell in (0..layout.cells()).filter(|&cell| puzzle.candidates(cell).is_power_of_two()) {
            let digit = puzzle.candidates(cell).trailing_zeros() as usize;
            self.grid[cell] = digit as u8 + 1;
            columns_of(layout, cell, digit)
                .into_iter()
                .chain(more_columns_of(layout, cell, digit))
                .for_each(|column| covered[usize::from(column)] = true);
        }
        self.root = (layout.cells() + layout.unit_count() * layout.side) as u16;
        let mut last = self.root;
        for head in (0..=self.root).filter(|&head| !covered[usize::from(head)]) {
            *self.link(head) = Link { up: head, down: head, column: head };
            self.column(last).right = head;
            (self.column(head).left, self.column(head).size) = (last, 0);
            last = head;
        }
        self.rows.clear();
        self.rings.clear();
        self.covered.clear();
        let mut end = usize::from(self.root) + 4;
        for cell in (0..layout.cells()).filter(|&cell| !covered[cell]) {
            for digit in members(puzzle.candidates(cell) & !layout.seen_from(cell, &givens)) {
                let first = end;
                end += 4 + layout.more_homes(cell).len();
                if end > LINK_SLOTS {
                    return Err(Obstacle::TooManyLinks);
                }
                for (link, column) in (first..).zip(columns_of(layout, cell, digit)) {
                    self.append(link as u16, column);
                }
                if layout.has_more {
                    for (link, column) in (first + 4..).zip(more_columns_of(layout, cell, digit)) {
                        self.append(link as u16, column);
                    }
                    self.rings.resize(first, (0, 0));
                    self.rings.extend(
                        (first + 1..end)
                            .chain([first])
                            .map(|next| (next as u16, self.rows.len() as u16)),
                    );
                }
                self.rows.push((cell as u16, digit as u8 + 1));
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn append(&mut self, link: u16, column: u16) {
        let up = std::mem::replace(&mut self.link(column).up, link);
        self.link(up).down = link;
        *self.link(link) = Link { up, down: column, column };
        self.column(column).size += 1;
    }

    /// Calls `act` on the other links of a row.
    #[inline(always)]
    fn across<const RINGS: bool>(&mut self, link: u16, mut act: impl FnMut(&mut Self, u16)) {
        if RINGS {
            let mut other = self.rings[usize::from(link)].0;
            while other != link {
                act(self, other);
                other = self.rings[usize::from(other)].0;
            }
        } else {
            for offset in [1, 2, 3] {
                act(self, link ^ offset);
            }
        }
    }

    fn visit<const RINGS: bool>(&mut self, tracker: &mut Tracker) -> Result<(), Halt> {
        tracker.visit()?;
        let Some(column) = self.smallest_column() else {
            return tracker.record_digits(&mut self.solution, self.grid.iter().copied());
        };
        self.cover::<RINGS>(column);
        let mut row = self.link(column).down;
        while row != column {
            let number =
                if RINGS { self.rings[usize::from(row)].1 } else { (row - self.root) / 4 - 1 };
            let (cell, digit) = self.rows[usize::from(number)];
            self.grid[usize::from(cell)] = digit;
            let (chosen, start) = (row, self.covered.len());
            row = self.link(row).down;
            tracker.guesses += u64::from(row != column);
            if RINGS {
                self.across::<true>(chosen, |this, other| {
                    this.covered.push(this.links[other.into()].column)
                });
                (start..self.covered.len()).for_each(|at| self.cover::<true>(self.covered[at]));
                self.visit::<true>(tracker)?;
                (start..self.covered.len())
                    .rev()
                    .for_each(|at| self.uncover::<true>(self.covered[at]));
                self.covered.truncate(start);
            } else {
                let others = [
                    self.link(chosen ^ 1).column,
                    self.link(chosen ^ 2).column,
                    self.link(chosen ^ 3).column,
                ];
                others.into_iter().for_each(|other| self.cover::<false>(other));
                self.visit::<false>(tracker)?;
                others.into_iter().rev().for_each(|other| self.uncover::<false>(other));
            }
        }
        self.uncover::<RINGS>(column);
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

    #[inline(always)]
    fn cover<const RINGS: bool>(&mut self, head: u16) {
        let Column { left, right, .. } = *self.column(head);
        self.column(left).right = right;
        self.column(right).left = left;
        let mut row = self.link(head).down;
        while row != head {
            self.across::<RINGS>(row, |this, other| {
                let Link { up, down, column } = *this.link(other);
                this.link(up).down = down;
                this.link(down).up = up;
                this.column(column).size -= 1;
            });
            row = self.link(row).down;
        }
    }

    #[inline(always)]
    fn uncover<const RINGS: bool>(&mut self, head: u16) {
        let mut row = self.link(head).up;
        while row != head {
            self.across::<RINGS>(row, |this, other| {
                let Link { up, down, column } = *this.link(other);
                this.link(up).down = other;
                this.link(down).up = other;
                this.column(column).size += 1;
            });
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
