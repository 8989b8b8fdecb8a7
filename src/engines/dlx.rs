//! Knuth's dancing links. It walks the same tree as the model's `exact`.
//!
//! The columns are the 81 cells, then each (unit, digit). A row is a (cell, digit), and has four
//! nodes side by side, so that only the vertical links need storing.

use crate::grid::{CELLS, Puzzle, UNITS};
use crate::solver::{Halt, Limits, Outcome, Solver, Tracker};

const COLUMNS: usize = CELLS + 27 * 9;
/// The head of the list of columns. The column heads come before it, and the rows after it.
const ROOT: usize = COLUMNS;
const FIRST_ROW: usize = COLUMNS + 4;
/// Powers of two, so that a mask stands in for each bounds check.
const NODE_SLOTS: usize = 4096;
const COLUMN_SLOTS: usize = 512;

#[derive(Clone, Copy, Default)]
struct Node {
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

pub struct Dlx {
    nodes: Box<[Node; NODE_SLOTS]>,
    columns: Box<[Column; COLUMN_SLOTS]>,
    /// The column of digit 1 in each of a cell's three units.
    unit_columns: [[usize; 3]; CELLS],
    grid: [u8; CELLS],
}

impl Solver for Dlx {
    fn solve(&mut self, puzzle: &Puzzle, limits: &Limits) -> Outcome {
        let mut tracker = Tracker::new(limits);
        // The tracker knows why a search halted.
        let _ = if self.link(puzzle) { self.visit(&mut tracker) } else { tracker.visit() };
        tracker.outcome()
    }
}

impl Dlx {
    pub fn new() -> Self {
        let mut unit_columns = [[0; 3]; CELLS];
        for (unit, cells) in UNITS.iter().enumerate() {
            for &cell in cells {
                unit_columns[usize::from(cell)][unit / 9] = CELLS + unit * 9;
            }
        }
        Self {
            nodes: Box::new([Node::default(); NODE_SLOTS]),
            columns: Box::new([Column::default(); COLUMN_SLOTS]),
            unit_columns,
            grid: [0; CELLS],
        }
    }

    fn columns_of(&self, cell: usize, digit: usize) -> [usize; 4] {
        let [row, column, square] = self.unit_columns[cell];
        [cell, row + digit, column + digit, square + digit]
    }

    /// Builds the matrix that the givens leave. False if two of them clash.
    fn link(&mut self, puzzle: &Puzzle) -> bool {
        self.grid = puzzle.0;
        let mut covered = [false; COLUMNS];
        for (cell, &given) in puzzle.0.iter().enumerate().filter(|&(_, &given)| given != 0) {
            for column in self.columns_of(cell, usize::from(given) - 1) {
                if std::mem::replace(&mut covered[column], true) {
                    return false;
                }
            }
        }
        let mut last = ROOT as u16;
        for head in (0..=ROOT as u16).filter(|&head| covered.get(usize::from(head)) != Some(&true))
        {
            *self.node(head) = Node { up: head, down: head, column: head };
            self.column(last).right = head;
            (self.column(head).left, self.column(head).size) = (last, 0);
            last = head;
        }
        for cell in (0..CELLS).filter(|&cell| !covered[cell]) {
            for digit in 0..9 {
                let columns = self.columns_of(cell, digit);
                if columns.iter().all(|&column| !covered[column]) {
                    self.append_row(FIRST_ROW + (cell * 9 + digit) * 4, columns);
                }
            }
        }
        true
    }

    fn append_row(&mut self, first_node: usize, columns: [usize; 4]) {
        for (node, column) in (first_node as u16..).zip(columns.map(|column| column as u16)) {
            let up = std::mem::replace(&mut self.node(column).up, node);
            self.node(up).down = node;
            *self.node(node) = Node { up, down: column, column };
            self.column(column).size += 1;
        }
    }

    fn visit(&mut self, tracker: &mut Tracker) -> Result<(), Halt> {
        tracker.visit()?;
        let Some(column) = self.smallest_column() else {
            if let Some(solution) = tracker.first_solution() {
                *solution = self.grid;
            }
            return tracker.count_solution();
        };
        self.cover(column);
        let mut row = self.node(column).down;
        while row != column {
            let choice = (usize::from(row) - FIRST_ROW) / 4;
            self.grid[choice / 9] = (choice % 9) as u8 + 1;
            let others = [1, 2, 3].map(|offset| self.node(row ^ offset).column);
            row = self.node(row).down;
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
        let mut head = self.column(ROOT as u16).right;
        while head != ROOT as u16 && least > 0 {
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
        let mut row = self.node(head).down;
        while row != head {
            for offset in [1, 2, 3] {
                let Node { up, down, column } = *self.node(row ^ offset);
                self.node(up).down = down;
                self.node(down).up = up;
                self.column(column).size -= 1;
            }
            row = self.node(row).down;
        }
    }

    fn uncover(&mut self, head: u16) {
        let mut row = self.node(head).up;
        while row != head {
            for offset in [3, 2, 1] {
                let Node { up, down, column } = *self.node(row ^ offset);
                self.node(up).down = row ^ offset;
                self.node(down).up = row ^ offset;
                self.column(column).size += 1;
            }
            row = self.node(row).up;
        }
        let Column { left, right, .. } = *self.column(head);
        self.column(left).right = head;
        self.column(right).left = head;
    }

    fn node(&mut self, index: u16) -> &mut Node {
        &mut self.nodes[usize::from(index) % NODE_SLOTS]
    }

    fn column(&mut self, head: u16) -> &mut Column {
        &mut self.columns[usize::from(head) % COLUMN_SLOTS]
    }
}
